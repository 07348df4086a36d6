import { DrawingArea } from "./drawing-area.js";
import { enrol } from "./enrolling.js";
import { logIn } from "./logging-in.js";
import { PadView } from "./pad-view.js";

/** @import { Authsvc } from "./calls.js" */
/** @import { Sensor } from "./drawing-area.js" */
/** @import { Challenge } from "./types.js" */

// So that the module can also be imported where there is no page, as by a server's renderer.
/** @type {typeof HTMLElement} */
const Element = globalThis.HTMLElement ?? Object;

/**
 * <gesture-pad>: the drawing area, and all that a person is told while they enrol or log in.
 * Each task goes on until it succeeds, and rejects only with what the pad cannot mend itself.
 */
export class GesturePad extends Element {
  static observedAttributes = ["colour"];

  /** @type {string[]} The rejected tries since the last success, for the backend to confirm. */
  attempts = [];
  #view = new PadView(this);
  /** @type {DrawingArea | undefined} */
  #area;

  attributeChangedCallback() {
    this.style.setProperty("--gesture-colour", this.getAttribute("colour"));
  }

  disconnectedCallback() {
    this.cancel();
  }

  /**
   * @param {Authsvc} service
   * @param {() => Promise<Challenge>} getChallenge
   * @param {{sensors?: Sensor[], minStrength?: number}} [options]
   */
  enrol(service, getChallenge, { sensors = ["touch"], minStrength = 2 } = {}) {
    return this.#run(sensors, (area) => enrol(area, service, getChallenge, minStrength));
  }

  /**
   * @param {Authsvc} service
   * @param {() => Promise<Challenge>} getChallenge
   * @param {{sensor?: Sensor, retryAfter?: number}} [options]
   */
  logIn(service, getChallenge, { sensor = "touch", retryAfter = 0 } = {}) {
    const app = this.getAttribute("app-name");
    const task = { service, getChallenge, retryAfter, app, attempts: this.attempts };
    return this.#run([sensor], (area) => logIn(area, task));
  }

  /** Ends the task under way, which rejects with `cancelled`. */
  cancel() {
    this.#area?.close();
  }

  /**
   * @template Result
   * @param {Sensor[]} sensors
   * @param {(area: DrawingArea) => Promise<Result>} task
   */
  async #run(sensors, task) {
    this.cancel();
    const area = (this.#area = new DrawingArea(this.#view, sensors));
    try {
      return await Promise.race([task(area), area.closed]);
    } finally {
      area.close();
    }
  }
}

if (globalThis.customElements && !customElements.get("gesture-pad")) {
  customElements.define("gesture-pad", GesturePad);
}
