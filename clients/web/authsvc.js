/**
 * Gesture login in a browser: two recorders, fading ink, a device key and the service's calls.
 * It has no dependencies, and the service serves it as /authsvc.js. See docs/browser.md.
 */

/**
 * @typedef {{t: number[], x: number[], y: number[], pressure: number[]}} Track
 * @typedef {[number, number, number]} Position
 * @typedef {{id: number, type?: string, palmPosition: Position, wrist?: Position}} LeapHand
 * @typedef {{id: number, handId: number, type?: number, tipPosition?: Position,
 *   btipPosition?: Position}} LeapFinger
 * @typedef {{timestamp: number, hands: LeapHand[], pointables: LeapFinger[]}} LeapFrame
 * @typedef {{width: number, height: number}} Surface
 * @typedef {{sensor: "touch", tracks: Track[], surface?: Surface}
 *   | {format: "leapjs", data: LeapFrame[]}} Trace
 */

/**
 * @typedef {object} Point Where a finger is, for feedback while it draws.
 * @property {number} stroke The same for all points of one unbroken line.
 * @property {number} t Milliseconds, from any origin.
 * @property {number} x CSS pixels from the pad's left, or millimetres right of a Leap.
 * @property {number} y CSS pixels from the pad's top, or millimetres above a Leap.
 * @property {number} [z] Millimetres from a Leap towards the person.
 */

/** @typedef {"interrupted" | "resized" | "too_short" | "too_long"} DiscardReason */

/**
 * @typedef {object} RecorderOptions
 * @property {(trace: Trace) => void} onGesture
 * @property {(point: Point) => void} [onPoint]
 * @property {(reason: DiscardReason) => void} [onDiscard] Ask the person to draw again.
 * @property {number} [pauseMs] A gesture ends after this long with no finger or hand.
 */

/**
 * @typedef {{id: string, token: string, expires_at: string}} Challenge
 * @typedef {{score: number, bits: number, throughput_bps: number | null, provisional: boolean,
 *   warning: string, suggestions: string[], findings: string[]}} Strength
 * @typedef {{name: string, strength: Strength}} Enrolled
 * @typedef {{accepted: true, attempts_left: number, assertion: string}
 *   | {accepted: false, attempts_left: number, attempt: string}} Verdict
 */

/** A refusal by the service, or a failure to reach it. `code` is stable. */
export class AuthsvcError extends Error {
  name = "AuthsvcError";

  /**
   * @param {string} code
   * @param {string} message
   * @param {{status?: number, sample_index?: number, retry_after?: number, strength?: Strength,
   *   cause?: unknown}} [details]
   */
  constructor(code, message, details = {}) {
    super(message, { cause: details.cause });
    this.code = code;
    this.status = details.status;
    /** The sample to draw again, from 0. */
    this.sampleIndex = details.sample_index;
    /** Seconds until the next try. */
    this.retryAfter = details.retry_after;
    /** Why a gesture is too weak. */
    this.strength = details.strength;
  }
}

// Recording

const MAX_DURATION_MS = 60_000;

/**
 * @typedef {object} Source What a segmenter needs to know of its sensor.
 * @property {number} pauseMs Unless the options give another.
 * @property {(points: Point[]) => DiscardReason | undefined} fault Why these make no gesture.
 * @property {() => Trace} takeTrace Gives what is recorded, and forgets it.
 */

/** Decides where one gesture ends and whether it counts, for either sensor. */
class Segmenter {
  #options;
  #source;
  /** @type {Point[]} */
  #points = [];
  #timer = 0;

  /**
   * @param {RecorderOptions} options
   * @param {Source} source
   */
  constructor(options, source) {
    this.#options = options;
    this.#source = source;
  }

  /** @param {Point} point */
  add(point) {
    clearTimeout(this.#timer);
    this.#points.push(point);
    if (point.t - this.#points[0].t > MAX_DURATION_MS) return this.discard("too_long");
    this.#options.onPoint?.(point);
  }

  /** Ends the gesture, unless another point comes first. */
  endAfterPause() {
    clearTimeout(this.#timer);
    this.#timer = setTimeout(() => {
      const fault = this.#source.fault(this.#points);
      if (fault) this.discard(fault);
      else this.#options.onGesture(this.reset());
    }, this.#options.pauseMs ?? this.#source.pauseMs);
  }

  /** @param {DiscardReason} reason */
  discard(reason) {
    if (this.#points.length === 0) return;
    this.reset();
    this.#options.onDiscard?.(reason);
  }

  reset() {
    clearTimeout(this.#timer);
    this.#points = [];
    return this.#source.takeTrace();
  }
}

/**
 * @param {Point} a
 * @param {Point} b
 */
function distance(a, b) {
  return Math.hypot(a.x - b.x, a.y - b.y, (a.z ?? 0) - (b.z ?? 0));
}

const POINTER_PAUSE_MS = 1200;
const TAP_PX = 10;
const TAP_MS = 100;

/**
 * A stray tap must not cost a try.
 * @param {Point[]} points
 */
function isTap([first, ...rest]) {
  return !rest.some((point) => point.t - first.t >= TAP_MS && distance(first, point) >= TAP_PX);
}

/** Records fingers, a pen or a mouse on an element, one track for each contact. */
export class PointerRecorder {
  #pad;
  #segmenter;
  #listening = new AbortController();
  #resizes = new ResizeObserver(() => this.#segmenter.discard("resized"));
  /** @type {Track[]} */
  #tracks = [];
  /** @type {Map<number, Track>} By pointer id, which holds only while the contact lasts. */
  #down = new Map();
  #origin = { t: 0, x: 0, y: 0, zoom: 1 };
  /** @type {Surface | undefined} */
  #surface;
  #earlierStrokes = 0;

  /**
   * @param {HTMLElement} pad
   * @param {RecorderOptions} options
   */
  constructor(pad, options) {
    this.#pad = pad;
    this.#segmenter = new Segmenter(options, {
      pauseMs: POINTER_PAUSE_MS,
      fault: (points) => (isTap(points) ? "too_short" : undefined),
      takeTrace: () => {
        this.#down.clear();
        this.#earlierStrokes += this.#tracks.length;
        return { sensor: "touch", tracks: this.#tracks.splice(0), surface: this.#surface };
      },
    });
    // Otherwise the browser takes the gesture for a scroll, a selection or a long press.
    Object.assign(pad.style, { touchAction: "none", userSelect: "none", webkitUserSelect: "none" });
    const untilClosed = { signal: this.#listening.signal };
    pad.addEventListener("contextmenu", (event) => event.preventDefault(), untilClosed);
    pad.addEventListener("pointerdown", (event) => this.#land(event), untilClosed);
    pad.addEventListener("pointermove", (event) => this.#move(event), untilClosed);
    pad.addEventListener("pointerup", (event) => this.#lift(event), untilClosed);
    pad.addEventListener("pointercancel", (event) => this.#lose(event), untilClosed);
    pad.addEventListener("lostpointercapture", (event) => this.#lose(event), untilClosed);
    const resized = () => this.#segmenter.discard("resized");
    window.addEventListener("resize", resized, untilClosed);
    screen.orientation?.addEventListener("change", resized, untilClosed); // older Safari has none
    this.#resizes.observe(pad);
  }

  /** Stops listening, and drops any gesture under way. */
  close() {
    this.#listening.abort();
    this.#resizes.disconnect();
    this.#segmenter.reset();
  }

  /** @param {PointerEvent} event */
  #land(event) {
    if (event.button !== 0) return;
    this.#lose(event); // a second down means that the up between them never came
    if (this.#tracks.length === 0) {
      const { x, y, width, height } = this.#pad.getBoundingClientRect();
      const zoom = visualViewport?.scale ?? 1;
      this.#origin = { t: event.timeStamp, x, y, zoom };
      // A pad has no area of its own if its content floats, or overflows it.
      this.#surface = width && height ? { width: width * zoom, height: height * zoom } : undefined;
    }
    this.#pad.setPointerCapture(event.pointerId);
    const track = { t: [], x: [], y: [], pressure: [] };
    this.#tracks.push(track);
    this.#down.set(event.pointerId, track);
    this.#sample(event.pointerId, event, event.pressure);
  }

  /** @param {PointerEvent} event */
  #move(event) {
    // The method is missing outside secure contexts, and the list can be empty. On iOS 18.2 its
    // events lack a pointer id, so theirs is never read.
    const coalesced = event.getCoalescedEvents?.() ?? [];
    for (const sample of coalesced.length ? coalesced : [event]) {
      this.#sample(event.pointerId, sample, sample.pressure);
    }
  }

  /** @param {PointerEvent} event */
  #lift(event) {
    const track = this.#down.get(event.pointerId);
    if (!track) return;
    // An up always has pressure 0, but its time tells how long the finger rested at the end.
    this.#sample(event.pointerId, event, track.pressure.at(-1) ?? 0);
    this.#down.delete(event.pointerId);
    if (this.#down.size === 0) this.#segmenter.endAfterPause();
  }

  /** @param {PointerEvent} event */
  #lose(event) {
    if (this.#down.has(event.pointerId)) this.#segmenter.discard("interrupted");
  }

  /**
   * @param {number} pointerId
   * @param {PointerEvent} event
   * @param {number} pressure
   */
  #sample(pointerId, event, pressure) {
    const track = this.#down.get(pointerId);
    if (!track) return;
    const origin = this.#origin;
    const t = event.timeStamp - origin.t;
    const [x, y] = [event.clientX - origin.x, event.clientY - origin.y];
    track.t.push(hundredths(t));
    // On a pinch-zoomed page the same movement covers fewer CSS pixels.
    track.x.push(hundredths(x * origin.zoom));
    track.y.push(hundredths(y * origin.zoom));
    track.pressure.push(hundredths(pressure));
    this.#segmenter.add({ stroke: this.#earlierStrokes + this.#tracks.indexOf(track), t, x, y });
  }
}

/** @param {number} value */
function hundredths(value) {
  return Math.round(value * 100) / 100;
}

const LEAP_URL = "ws://127.0.0.1:6437/v6.json";
const LEAP_GREETING_MS = 5000;
const INDEX_FINGER = 1;
// Well past the loss that the service bridges, so that a hand which comes back stays in the same
// trace. The service then refuses that by name, where each half alone would cost a try.
const LEAP_PAUSE_MS = 2500;
// A hand held in the air trembles by less than a step, and a jump is the tracker's mistake.
const STEP_MM = 10;
const JUMP_MM = 60;
const LEAST_DETOUR_MM = 100;

/** @typedef {RecorderOptions & {url?: string, onDisconnect?: () => void}} LeapOptions */

/**
 * Records a hand over a Leap Motion, from when it comes into view until it has left.
 * The service picks the gesturing hand, and trims the hovering on either side.
 */
export class LeapRecorder {
  #socket;
  #segmenter;
  #listening = new AbortController();
  /** @type {LeapFrame[]} */
  #frames = [];
  #awaitingEmptyView = false;
  #seesHand = false;
  #focused = false;

  /**
   * Resolves once the Leap service has greeted, or rejects with `leap_unavailable`.
   * @param {LeapOptions} options
   * @returns {Promise<LeapRecorder>}
   */
  static connect(options) {
    const url = options.url ?? LEAP_URL;
    return new Promise((resolve, reject) => {
      const socket = new WebSocket(url);
      const refuse = () => {
        clearTimeout(deadline);
        socket.close();
        reject(new AuthsvcError("leap_unavailable", `No Leap service answers at ${url}.`));
      };
      const deadline = setTimeout(refuse, LEAP_GREETING_MS);
      socket.onerror = socket.onclose = refuse;
      socket.onmessage = () => {
        clearTimeout(deadline);
        socket.onerror = socket.onclose = socket.onmessage = null;
        resolve(new LeapRecorder(socket, options));
      };
    });
  }

  /**
   * @private
   * @param {WebSocket} socket
   * @param {LeapOptions} options
   */
  constructor(socket, options) {
    this.#socket = socket;
    /** @param {DiscardReason} reason */
    const onDiscard = (reason) => {
      // The rest of a broken gesture must not pass for a new one.
      this.#awaitingEmptyView ||= reason !== "too_short";
      options.onDiscard?.(reason);
    };
    this.#segmenter = new Segmenter({ ...options, onDiscard }, {
      pauseMs: LEAP_PAUSE_MS,
      // With the hand still in the last frame, it is the sensor that has stopped.
      fault: (points) => (this.#seesHand ? "interrupted" : winds(points) ? undefined : "too_short"),
      takeTrace: () => ({ format: "leapjs", data: this.#frames.splice(0) }),
    });
    const disconnected = () => {
      this.#segmenter.discard("interrupted");
      this.close();
      options.onDisconnect?.();
    };
    const untilClosed = { signal: this.#listening.signal };
    socket.addEventListener("message", ({ data }) => this.#receive(JSON.parse(data)), untilClosed);
    socket.addEventListener("close", disconnected, untilClosed);
    window.addEventListener("focus", () => this.#reportFocus(true), untilClosed);
    window.addEventListener("blur", () => this.#reportFocus(false), untilClosed);
    this.#reportFocus(document.hasFocus());
  }

  /** Disconnects, and drops any gesture under way. */
  close() {
    this.#listening.abort();
    this.#socket.close();
    this.#segmenter.reset();
  }

  /**
   * Leap Motion's service sends frames only to a page that says it has the focus. Ultraleap's
   * bridge sends them to every page, so what is drawn for another site must be dropped here.
   * @param {boolean} focused
   */
  #reportFocus(focused) {
    this.#focused = focused;
    this.#socket.send(JSON.stringify({ focused }));
    if (!focused) this.#segmenter.discard("interrupted");
  }

  /** @param {LeapFrame | {event: {state?: {streaming?: boolean}}}} message */
  #receive(message) {
    if ("event" in message) {
      if (message.event.state?.streaming === false) this.#segmenter.discard("interrupted");
    } else if (!message.hands?.length) {
      this.#awaitingEmptyView = this.#seesHand = false;
    } else if (!this.#focused) {
      this.#awaitingEmptyView = true; // nor may the end of such a gesture pass for one
    } else if (!this.#awaitingEmptyView) {
      this.#seesHand = true;
      this.#frames.push(essentials(message));
      for (const hand of message.hands) {
        if (!this.#awaitingEmptyView) this.#segmenter.add(fingertip(message, hand));
      }
      this.#segmenter.endAfterPause();
    }
  }
}

/**
 * A hand that passes or hovers goes nearly straight, and must not cost a try.
 * @param {Point[]} points
 */
function winds(points) {
  /** @type {Map<number, {origin: Point, last: Point}>} */
  const paths = new Map();
  let detourMm = 0;
  for (const point of points) {
    const path = paths.get(point.stroke);
    const stepMm = path ? distance(path.last, point) : Infinity;
    if (!path || stepMm > JUMP_MM) {
      paths.set(point.stroke, { origin: point, last: point });
    } else if (stepMm >= STEP_MM) {
      detourMm += stepMm - (distance(path.origin, point) - distance(path.origin, path.last));
      path.last = point;
    }
  }
  return detourMm >= LEAST_DETOUR_MM;
}

/**
 * Only what the service reads. The rest of a frame, mostly bones, is many times as large.
 * @param {LeapFrame} frame
 * @returns {LeapFrame}
 */
function essentials({ timestamp, hands, pointables = [] }) {
  return {
    timestamp,
    hands: hands.map(({ id, type, palmPosition, wrist }) => ({ id, type, palmPosition, wrist })),
    pointables: pointables.map(({ id, handId, type, tipPosition, btipPosition }) =>
      btipPosition ? { id, handId, type, btipPosition } : { id, handId, type, tipPosition },
    ),
  };
}

/**
 * @param {LeapFrame} frame
 * @param {LeapHand} hand
 * @returns {Point}
 */
function fingertip({ timestamp, pointables = [] }, hand) {
  const index = pointables.find(({ handId, type }) => handId === hand.id && type === INDEX_FINGER);
  const tip = index?.btipPosition ?? index?.tipPosition;
  // The tracker reports a tip that it has lost at (0, 0, 0).
  const [x, y, z] = tip?.some(Boolean) ? tip : hand.palmPosition;
  return { stroke: hand.id, t: timestamp / 1000, x, y, z };
}

const INK_LIFE_MS = 450;
const INK_WIDTH_PX = 7;

/** A short trail in the canvas's CSS `color`, so that an onlooker never sees the whole gesture. */
export class FadingInk {
  #canvas;
  #context;
  /** @type {(Point & {addedAt: number})[]} */
  #trail = [];

  /** @param {HTMLCanvasElement} canvas Give it a width and a height in CSS. */
  constructor(canvas) {
    this.#canvas = canvas;
    this.#context = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
  }

  /** @param {Point} point In CSS pixels from the canvas's top left. */
  add(point) {
    if (this.#trail.length === 0) requestAnimationFrame(() => this.#paint());
    this.#trail.push({ ...point, addedAt: performance.now() });
  }

  #paint() {
    const [canvas, context, now] = [this.#canvas, this.#context, performance.now()];
    // Setting the size also wipes the canvas.
    canvas.width = canvas.clientWidth * devicePixelRatio;
    canvas.height = canvas.clientHeight * devicePixelRatio;
    context.scale(devicePixelRatio, devicePixelRatio);
    context.strokeStyle = getComputedStyle(canvas).color;
    context.lineCap = "round";
    this.#trail = this.#trail.filter(({ addedAt }) => now - addedAt < INK_LIFE_MS);
    /** @type {Map<number, Point>} */
    const previous = new Map();
    for (const point of this.#trail) {
      const from = previous.get(point.stroke) ?? point;
      previous.set(point.stroke, point);
      context.lineWidth = INK_WIDTH_PX * (1 - (now - point.addedAt) / INK_LIFE_MS);
      context.beginPath();
      context.moveTo(from.x, from.y);
      context.lineTo(point.x + 0.01, point.y); // a line of no length would leave no dot
      context.stroke();
    }
    if (this.#trail.length) requestAnimationFrame(() => this.#paint());
  }
}

// The device key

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

/** @param {ArrayBuffer} bytes */
function base64(bytes) {
  return btoa(String.fromCharCode(...new Uint8Array(bytes)));
}

// Calls

const TIMEOUT_MS = 40_000;
const RESEND_AFTER_MS = 500;

/**
 * Asks your own backend, which holds the API key, for a challenge. The page's cookies go along.
 * @param {string | URL} url Answers with the service's challenge, or with its refusal.
 * @param {object} [fields] Sent as JSON.
 * @returns {Promise<Challenge>}
 */
export function requestChallenge(url, fields = {}) {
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
    return this.#call("enrolments", challenge, { samples, device_key: this.#deviceKey?.publicKey });
  }

  /**
   * A rejection is a verdict and not an error. Only your backend can act on the assertion.
   * @param {Challenge} challenge
   * @param {Trace} trace
   * @returns {Promise<Verdict>}
   */
  verify(challenge, trace) {
    return this.#call("verifications", challenge, { trace });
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
