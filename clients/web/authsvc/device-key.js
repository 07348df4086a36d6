import { AuthsvcError } from "./errors.js";

const ECDSA = { name: "ECDSA", namedCurve: "P-256", hash: "SHA-256" };
const KEY_DATABASE = "authsvc";
const KEY_STORE = "keys";
const KEY_NAME = "device";

/** This browser's key for this origin. Scripts can sign with it, but cannot read it. */
export class DeviceKey {
  #privateKey;

  /** The key in IndexedDB, which the first call makes. */
  static async load() {
    if (!isSecureContext) {
      throw new AuthsvcError("insecure_context", "A device key needs HTTPS, or localhost.");
    }
    try {
      const fresh = await crypto.subtle.generateKey(ECDSA, false, ["sign"]);
      const { privateKey, publicKey } = await keepFirst(fresh);
      return new DeviceKey(privateKey, base64(await crypto.subtle.exportKey("spki", publicKey)));
    } catch (cause) {
      const message = "This browser cannot store a device key. Allow it to keep site data.";
      throw new AuthsvcError("key_storage_unavailable", message, { cause });
    }
  }

  /**
   * @private
   * @param {CryptoKey} privateKey
   * @param {string} publicKey
   */
  constructor(privateKey, publicKey) {
    this.#privateKey = privateKey;
    /** Base64 of the SubjectPublicKeyInfo, as a backend sends it to add this device. */
    this.publicKey = publicKey;
    /** What its owner sees in their list of devices. */
    this.name = nameOfBrowser();
  }

  /** @param {string} message */
  async sign(message) {
    const bytes = new TextEncoder().encode(message);
    return base64(await crypto.subtle.sign(ECDSA, this.#privateKey, bytes));
  }
}

/**
 * The stored pair, or else `fresh`, once stored. One transaction, so that two tabs agree.
 * @param {CryptoKeyPair} fresh
 * @returns {Promise<CryptoKeyPair>}
 */
function keepFirst(fresh) {
  return new Promise((resolve, reject) => {
    const opening = indexedDB.open(KEY_DATABASE);
    opening.onupgradeneeded = () => opening.result.createObjectStore(KEY_STORE);
    opening.onerror = () => reject(opening.error);
    opening.onsuccess = () => {
      const transaction = opening.result.transaction(KEY_STORE, "readwrite", {
        durability: "strict",
      });
      const store = transaction.objectStore(KEY_STORE);
      const stored = store.get(KEY_NAME);
      stored.onsuccess = () => stored.result ?? store.add(fresh, KEY_NAME);
      transaction.oncomplete = () => resolve(stored.result ?? fresh);
      transaction.onabort = () => reject(transaction.error);
      opening.result.close(); // takes effect when the transaction ends
    };
  });
}

function nameOfBrowser() {
  // In each list, a user agent that holds one word may also hold the later ones.
  const browsers = { Edg: "Edge", Firefox: "Firefox", Chrome: "Chrome", Safari: "Safari" };
  const systems = ["iPhone", "iPad", "Android", "Windows", "Mac", "Linux"];
  const agent = navigator.userAgent;
  const browser = Object.entries(browsers).find(([word]) => agent.includes(word))?.[1];
  const system = systems.find((word) => agent.includes(word));
  return [browser ?? "A browser", system].filter(Boolean).join(" on ");
}

/** @param {ArrayBuffer} bytes */
function base64(bytes) {
  return btoa(String.fromCharCode(...new Uint8Array(bytes)));
}
