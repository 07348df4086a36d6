import { AuthsvcError } from "./errors.js";

/** @import { DeviceKey } from "./device-key.js" */
/** @import { Challenge, Enrolled, Strength, Trace, Verdict } from "./types.js" */

const TIMEOUT_MS = 40_000;
const RESEND_AFTER_MS = 500;

/**
 * Asks your own backend, which holds the API key, for a challenge. The page's cookies go along.
 * @param {string | URL} url Answers with the service's challenge, or with its refusal.
 * @param {object} [fields] Sent as JSON.
 * @returns {Promise<Challenge>}
 */
export function requestChallenge(url, fields = {}) {
  return postJson(url, fields);
}

/**
 * Any other JSON `POST` to your own backend, with the same errors.
 * @param {string | URL} url
 * @param {object} [fields]
 */
export function postJson(url, fields = {}) {
  return post(url, JSON.stringify(fields), {});
}

/** The calls that a device makes on a challenge. Each rejects with an `AuthsvcError`. */
export class Authsvc {
  #base;
  #deviceKey;

  /**
   * @param {string | URL} url The service.
   * @param {DeviceKey | null} deviceKey Null only if challenges set `require_device_key` false.
   */
  constructor(url, deviceKey) {
    this.#base = new URL(url, document.baseURI).href.replace(/\/$/, "");
    this.#deviceKey = deviceKey;
  }

  /**
   * Rates the samples so far, on an enrolment's challenge.
   * @param {Challenge} challenge
   * @param {Trace[]} samples
   * @returns {Promise<Strength>}
   */
  strength(challenge, samples) {
    return this.#call("strength", challenge, { samples });
  }

  /**
   * Enrols the gesture and binds it to the device key. A refusal leaves the challenge usable.
   * @param {Challenge} challenge
   * @param {Trace[]} samples
   * @returns {Promise<Enrolled>}
   */
  enrol(challenge, samples) {
    return this.#call("enrolments", challenge, { samples, ...this.#offer() });
  }

  /**
   * A rejection is a verdict and not an error. Only your backend can act on the assertion.
   * @param {Challenge} challenge
   * @param {Trace} trace
   * @returns {Promise<Verdict>}
   */
  verify(challenge, trace) {
    return this.#call("verifications", challenge, { trace, ...this.#offer() });
  }

  #offer() {
    return { device_key: this.#deviceKey?.publicKey, device_name: this.#deviceKey?.name };
  }

  /**
   * @param {string} call
   * @param {Challenge} challenge
   * @param {object} fields
   */
  async #call(call, { token }, fields) {
    const body = JSON.stringify(fields);
    const signature = await this.#deviceKey?.sign(`${token}.${body}`);
    return post(`${this.#base}/v1/device/${call}`, body, {
      Authorization: `Bearer ${token}`,
      ...(signature && { "Device-Signature": signature }),
    });
  }
}

/**
 * Sends the same bytes again if the reply is lost. The service then repeats its first answer.
 * @param {string | URL} url
 * @param {string} body
 * @param {Record<string, string>} headers
 */
async function post(url, body, headers) {
  const send = async () => {
    const response = await fetch(url, {
      method: "POST",
      body,
      headers: { "Content-Type": "application/json", ...headers },
      signal: AbortSignal.timeout(TIMEOUT_MS),
    });
    return { response, text: await response.text() };
  };
  const { response, text } = await send()
    .catch(() => new Promise((resolve) => setTimeout(resolve, RESEND_AFTER_MS)).then(send))
    .catch((cause) => {
      // A browser hides from scripts whether the network or the origin check failed.
      const message = `No answer from ${url}. It is unreachable, or refuses ${location.origin}.`;
      throw new AuthsvcError("network", message, { cause });
    });
  const [reply, status] = [parseJson(text), response.status];
  if (response.ok && reply) return reply;
  if (typeof reply?.code === "string") {
    throw new AuthsvcError(reply.code, reply.detail, { ...reply, status });
  }
  const message = `${url} answered ${status}, with neither a result nor a problem document.`;
  throw new AuthsvcError("unexpected_reply", message, { status });
}

/** @param {string} text */
function parseJson(text) {
  try {
    return JSON.parse(text);
  } catch {
    return null;
  }
}
