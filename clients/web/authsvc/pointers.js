import { distance, Segmenter } from "./segmenter.js";

/** @import { Point, RecorderOptions, Surface, Track } from "./types.js" */

// People pause for up to 2 s between the strokes of one word.
const POINTER_PAUSE_MS = 2500;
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
    // On an iPad, Scribble swallows quick Pencil strokes unless this is prevented.
    const active = { ...untilClosed, passive: false };
    pad.addEventListener("touchmove", (event) => event.preventDefault(), active);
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

  /** Ends the gesture now, without waiting for the pause. */
  finish() {
    this.#segmenter.end();
  }

  /** Drops the gesture under way, and goes on listening. */
  clear() {
    this.#segmenter.reset();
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
