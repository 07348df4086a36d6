/** @import { DiscardReason, Point, RecorderOptions, Trace } from "./types.js" */

const MAX_DURATION_MS = 60_000;

/**
 * @typedef {object} Source What a segmenter needs to know of its sensor.
 * @property {number} pauseMs Unless the options give another.
 * @property {(points: Point[]) => DiscardReason | undefined} fault Why these make no gesture.
 * @property {() => Trace} takeTrace Gives what is recorded, and forgets it.
 */

/** Decides where one gesture ends and whether it counts, for either sensor. */
export class Segmenter {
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
    const pauseMs = this.#options.pauseMs ?? this.#source.pauseMs;
    this.#timer = setTimeout(() => this.end(), pauseMs);
    this.#options.onPause?.(pauseMs);
  }

  end() {
    if (this.#points.length === 0) return;
    const fault = this.#source.fault(this.#points);
    if (fault) this.discard(fault);
    else this.#options.onGesture(this.reset());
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
export function distance(a, b) {
  return Math.hypot(a.x - b.x, a.y - b.y, (a.z ?? 0) - (b.z ?? 0));
}
