import { Challenges } from "./challenges.js";
import { AuthsvcError } from "./errors.js";
import { setback, TAIL } from "./wording.js";

/** @import { Authsvc } from "./calls.js" */
/** @import { DrawingArea } from "./drawing-area.js" */
/** @import { Challenge, Strength, Trace } from "./types.js" */

const SAMPLES = 5;
const CHOOSE = "Write a word or a doodle that your hand knows. Do not use your legal signature.";

/**
 * Takes samples until the service enrols them.
 * @param {DrawingArea} area
 * @param {Authsvc} service
 * @param {() => Promise<Challenge>} getChallenge
 * @param {number} minStrength
 */
export async function enrol(area, service, getChallenge, minStrength) {
  const challenges = new Challenges(getChallenge);
  const samples = new Samples(area);
  samples.restart();
  await challenges.prepare();
  for (;;) {
    const { trace, isTail, redo, restart } = await area.next();
    if (restart) samples.restart();
    if (isTail) samples.redo(samples.latest, TAIL);
    if (redo !== undefined) samples.redo(redo, "The other samples are kept.");
    if (!trace) continue;
    area.say("Checking", "");
    const drawn = samples.add(trace);
    try {
      const strength = await challenges.use((challenge) => service.strength(challenge, drawn));
      area.view.showStrength(strength.score);
      if (drawn.length === 1 && strength.score < minStrength) samples.refuse(strength);
      else if (drawn.length < SAMPLES) samples.encourage(strength, minStrength);
      else return await challenges.use((challenge) => service.enrol(challenge, drawn));
    } catch (error) {
      samples.mend(error);
    }
  }
}

/** The five places, and what is said as they fill. */
class Samples {
  /** The place that was filled last. */
  latest = 0;
  #area;
  /** @type {(Trace | "redo" | "empty")[]} */
  #places = [];

  /** @param {DrawingArea} area */
  constructor(area) {
    this.#area = area;
  }

  restart() {
    this.#places = Array(SAMPLES).fill("empty");
    this.#show();
    this.#area.view.showStrength(undefined);
    this.#area.say("Choose your gesture", CHOOSE);
  }

  /** @param {Trace} trace */
  add(trace) {
    this.#places[(this.latest = this.#next())] = trace;
    this.#show();
    return this.#places.filter((place) => typeof place !== "string");
  }

  /**
   * @param {number} index
   * @param {string} reason
   */
  redo(index, reason) {
    this.#places[index] = "redo";
    this.#show();
    this.#area.say(`Draw sample ${this.#next() + 1} again`, reason, "fair");
  }

  /**
   * @param {Strength} strength
   * @param {number} minStrength
   */
  encourage({ findings, score, warning }, minStrength) {
    const title = `Repeat it: ${this.#next() + 1} of ${SAMPLES}`;
    if (findings.includes("not_repeatable")) {
      this.#area.say(title, "These differ a lot. If one went wrong, tap its number.", "fair");
    } else if (score < minStrength) {
      this.#area.say(title, `${warning} You may want to start again.`, "fair");
    } else {
      this.#area.say(title, "Keep to your natural pace. Tap a number to redraw that sample.");
    }
  }

  /** @param {Strength} strength */
  refuse({ score, warning, suggestions }) {
    this.restart();
    this.#area.view.showStrength(score);
    this.#area.say("Too easy to guess", `${warning} ${suggestions[0] ?? ""}`, "bad");
  }

  /** @param {unknown} error */
  mend(error) {
    const refusal = error instanceof AuthsvcError ? error : undefined;
    const isOdd = ["inconsistent_samples", "duplicate_samples"].includes(refusal?.code ?? "");
    if (isOdd) {
      this.redo(refusal?.sampleIndex ?? this.latest, "It was unlike the others, which are kept.");
    } else if (refusal?.strength?.findings.includes("not_repeatable")) {
      this.redo(this.latest, "These differ too much. Tap any others that went wrong, too.");
    } else if (refusal?.strength) {
      this.refuse(refusal.strength);
    } else {
      const said = setback(error);
      this.#places[this.latest] = "empty";
      this.#show();
      this.#area.say(...said, "bad");
    }
  }

  #next() {
    return this.#places.findIndex((place) => typeof place === "string");
  }

  #show() {
    const next = this.#next();
    this.#area.view.showSamples(
      this.#places.map((place, index) => {
        if (typeof place !== "string") return "drawn";
        return place === "empty" && index === next ? "next" : place;
      }),
    );
  }
}
