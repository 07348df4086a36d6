import { styleSheet } from "./pad-style.js";

/** @import { Sensor } from "./drawing-area.js" */
/** @typedef {"good" | "fair" | "bad" | ""} Tone */
/**
 * @typedef {{done(): void, clear(): void, redo(index: number): void, restart(): void,
 *   sensor(sensor: Sensor): void}} Controls
 */

/** @type {[string, Tone][]} */
const RATINGS = [
  ["Very weak", "bad"],
  ["Weak", "bad"],
  ["Fair", "fair"],
  ["Strong", "good"],
  ["Very strong", "good"],
];
const HINTS = {
  touch: "Draw here. The ink fades behind you.",
  leap: "Hold a finger over the Leap, draw, pause, and take your hand away.",
};
const SAMPLE_STATES = { drawn: "drawn. Draw it again", next: "next", redo: "to redo", empty: "to come" };

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Record<string, string>} attributes
 * @param {(string | Node)[]} children
 */
function create(tag, attributes, ...children) {
  const element = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  element.append(...children);
  return element;
}

/** The pad's elements. Text goes in as text only, so that it suits the strictest CSP. */
export class PadView {
  canvas = create("canvas", {
    id: "pad",
    tabindex: "0",
    role: "application",
    "aria-label": "Drawing area. Enter sends a drawing, and Escape clears it",
    "aria-describedby": "hint",
  });
  #title = create("h2", { id: "title" });
  #message = create("p", { id: "message" });
  // Outside the live region, which would read out every second of a countdown.
  #hint = create("p", { id: "hint" });
  #pause = create("i", { id: "pause" });
  #samples = create("div", { id: "samples", role: "group", "aria-label": "Samples" });
  #meter = create("span", { id: "meter", role: "meter", "aria-label": "Strength", "aria-valuemax": "4" });
  #restart = create("button", { type: "button", class: "plain" });
  #sensors = create("div", { id: "sensors", role: "group", "aria-label": "Sensor" });
  #clear = create("button", { type: "button" }, "Clear");
  #done = create("button", { type: "button", class: "main" }, "Done");
  #progress = create("div", { id: "progress" }, this.#samples, this.#meter);
  #frame = create(
    "div",
    { id: "frame" },
    create("div", { id: "prompt", role: "status" }, this.#title, this.#message),
    this.#progress,
    create("div", { id: "area" }, this.canvas, this.#hint, this.#pause, this.#sensors),
    create("div", { id: "controls" }, this.#restart, this.#clear, this.#done),
  );
  /** @type {Controls | undefined} */
  #controls;
  /** @type {Sensor} */
  #sensor = "touch";

  /** @param {HTMLElement} host */
  constructor(host) {
    const root = host.attachShadow({ mode: "open" });
    root.adoptedStyleSheets = [styleSheet()];
    root.append(this.#frame);
    this.#done.onclick = () => this.#controls?.done();
    this.#clear.onclick = () => this.#controls?.clear();
    this.canvas.onkeydown = ({ key }) => {
      if (key === "Enter") this.#controls?.done();
      if (key === "Escape") this.#controls?.clear();
    };
    // It wipes the samples, so it asks first.
    this.#restart.onclick = () => {
      const isSure = this.#restart.dataset.asking === "true";
      this.#askBeforeRestart(!isSure);
      if (isSure) this.#controls?.restart();
    };
  }

  /** @param {Controls} controls */
  reset(controls) {
    this.#controls = controls;
    this.showSamples([]);
    this.showWait(0);
    this.showBusy(true);
  }

  /**
   * @param {string} title
   * @param {string} message
   * @param {Tone} [tone]
   */
  say(title, message, tone = "") {
    [this.#title.textContent, this.#title.dataset.tone] = [title, tone];
    this.#message.textContent = message;
  }

  /** @param {boolean} isBusy */
  showBusy(isBusy) {
    this.#frame.setAttribute("aria-busy", String(isBusy));
  }

  /** @param {boolean} isDrawing */
  showDrawing(isDrawing) {
    this.#pause.getAnimations().forEach((animation) => animation.cancel());
    // Not `disabled`, which would take the keyboard's focus away after each use.
    for (const button of [this.#done, this.#clear]) {
      button.setAttribute("aria-disabled", String(!isDrawing));
    }
  }

  /** @param {number} ms */
  showPause(ms) {
    this.#pause.animate([{ transform: "scaleX(1)" }, { transform: "scaleX(0)" }], ms);
  }

  /** @param {number} seconds */
  showWait(seconds) {
    const left = seconds < 120 ? `${seconds} s` : `${Math.ceil(seconds / 60)} minutes`;
    this.#frame.classList.toggle("waiting", seconds > 0);
    this.#hint.textContent = seconds > 0 ? `Try again in ${left}` : HINTS[this.#sensor];
  }

  /**
   * @param {Sensor[]} offered
   * @param {Sensor} chosen
   */
  showSensors(offered, chosen) {
    const buttons = offered.map((sensor) => {
      const pressed = { type: "button", "aria-pressed": String(sensor === chosen) };
      const button = create("button", pressed, sensor === "touch" ? "Screen" : "Leap");
      button.onclick = () => this.#controls?.sensor(sensor);
      return button;
    });
    this.#sensors.replaceChildren(...(offered.includes("leap") ? buttons : []));
    this.#hint.textContent = HINTS[(this.#sensor = chosen)];
  }

  /** @param {("drawn" | "next" | "redo" | "empty")[]} states None while logging in. */
  showSamples(states) {
    this.#progress.hidden = states.length === 0;
    this.#restart.hidden = !states.includes("drawn");
    this.#askBeforeRestart(false);
    states.forEach((state, index) => {
      // The buttons stay, so that a keyboard's focus does too.
      const button =
        this.#samples.querySelectorAll("button")[index] ??
        this.#samples.appendChild(create("button", { type: "button" }, String(index + 1)));
      button.dataset.state = state;
      button.setAttribute("aria-label", `Sample ${index + 1}, ${SAMPLE_STATES[state]}`);
      button.setAttribute("aria-disabled", String(state !== "drawn"));
      button.onclick = state === "drawn" ? () => this.#controls?.redo(index) : null;
    });
  }

  /** @param {number | undefined} score */
  showStrength(score) {
    const [rating, tone] = RATINGS[score ?? -1] ?? ["Not rated", ""];
    [this.#meter.textContent, this.#meter.dataset.tone] = [rating, tone];
    this.#meter.setAttribute("aria-valuenow", String(score ?? 0));
    this.#meter.setAttribute("aria-valuetext", rating);
  }

  /** @param {boolean} isAsking */
  #askBeforeRestart(isAsking) {
    this.#restart.dataset.asking = String(isAsking);
    this.#restart.textContent = isAsking ? "Wipe all?" : "Start again";
  }
}
