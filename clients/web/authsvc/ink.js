/** @import { Point } from "./types.js" */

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
