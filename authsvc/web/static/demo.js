/** The demo's flow: choose a gesture, repeat it, log in with it. */

import {
  Authsvc,
  AuthsvcError,
  DeviceKey,
  FadingInk,
  LeapRecorder,
  PointerRecorder,
} from "./authsvc.js";
import * as backend from "./backend.js";
import * as view from "./view.js";

/** @import { DiscardReason, Point, Trace } from "./authsvc.js" */

const SAMPLES = 5;
const FAIR_SCORE = 2;
// The part of a Leap's view that the pad shows.
const LEAP_VIEW = { heightMm: 400, centreMm: 250 };
/** @type {Record<DiscardReason, string>} */
const DISCARDED = {
  interrupted: "The drawing was interrupted.",
  resized: "The screen changed while you drew.",
  too_short: "That was too slight to be a gesture.",
  too_long: "A gesture can take a minute at most.",
};

const pad = /** @type {HTMLCanvasElement} */ (view.element("pad"));
const ink = new FadingInk(pad);
/** @type {Authsvc} */
let service;
/** @type {backend.Sensor} */
let sensor = "touch";
/** @type {PointerRecorder | LeapRecorder | undefined} */
let recorder;
/** @type {backend.Gesture | undefined} */
let enrolled;
/** @type {(Trace | "redo" | "empty")[]} */
let slots = [];
/** @type {Point[]} */
let points = [];
let queue = Promise.resolve();
let countdown = 0;

/**
 * Runs one action at a time, and shows what goes wrong.
 * @param {() => Promise<void> | void} action
 */
function perform(action) {
  queue = queue
    .then(() => view.showBusy(true))
    .then(action)
    .catch(explain)
    .finally(() => view.showBusy(false));
}

/** @param {unknown} error */
function explain(error) {
  if (!(error instanceof AuthsvcError)) {
    view.say("Something went wrong", "Reload the page to try again.", "bad");
    reportError(error);
  } else if (error.code === "weak_gesture" && error.strength) {
    clearSamples();
    view.showStrength(error.strength);
    view.say("Choose another gesture", error.strength.warning || error.message, "bad");
  } else if (error.sampleIndex !== undefined) {
    redo(error.sampleIndex, forPeople(error));
  } else if (error.code === "throttled" || error.code === "locked") {
    showLockout(error.retryAfter ?? 0);
  } else if (error.code === "invalid_signature") {
    view.say("The device key is gone", "This browser's data was cleared. Start over.", "bad");
  } else if (error.code === "not_enrolled" || error.code === "already_enrolled") {
    perform(async () => begin(await backend.readAccount())); // a restart, or another tab
  } else {
    view.say("That did not work", forPeople(error), "bad");
  }
}

/**
 * The service's message, less the name of the field at fault.
 * @param {AuthsvcError} error
 */
function forPeople(error) {
  return error.message.replace(/^samples\[\d+\]: /, "");
}

/** @param {backend.Sensor} chosen */
async function useSensor(chosen) {
  const next = await startRecorder(chosen);
  recorder?.close();
  [recorder, sensor, points] = [next, chosen, []];
  view.showSensor(sensor);
  begin(await backend.readAccount());
}

/** @param {backend.Sensor} chosen */
function startRecorder(chosen) {
  if (chosen === "touch") return new PointerRecorder(pad, { onGesture, onDiscard, onPoint });
  return LeapRecorder.connect({
    onGesture,
    onDiscard,
    onPoint(point) {
      const scale = pad.clientHeight / LEAP_VIEW.heightMm;
      const x = pad.clientWidth / 2 + point.x * scale;
      onPoint({ ...point, x, y: pad.clientHeight / 2 - (point.y - LEAP_VIEW.centreMm) * scale });
    },
    onDisconnect: () =>
      perform(async () => {
        await useSensor("touch");
        view.say("The Leap has disconnected", "Draw on the screen, or choose Leap again.", "bad");
      }),
  });
}

/** @param {Point} point */
function onPoint(point) {
  points.push(point);
  ink.add(point);
}

/** @param {DiscardReason} reason */
function onDiscard(reason) {
  points = [];
  view.say("Draw it again", DISCARDED[reason], "fair");
}

/** @param {Trace} trace */
function onGesture(trace) {
  const drawn = points.splice(0);
  perform(() => (enrolled ? logIn(trace, drawn) : addSample(trace)));
}

/** @param {backend.Account} account */
function begin(account) {
  enrolled = account.gestures.find(({ name }) => name === sensor);
  stopCountdown();
  clearSamples();
  view.hideResult();
  view.showStrength({ score: enrolled?.strength });
  if (!enrolled) {
    view.say("Choose your gesture", "Draw a word or a doodle of your own, then pause.");
  } else if (account.locked || account.retry_after) {
    showLockout(account.retry_after);
  } else {
    view.say("Welcome back", "Draw your gesture to log in.");
  }
}

// Enrolling

const samples = () => slots.filter((slot) => typeof slot !== "string");
const nextSlot = () => slots.findIndex((slot) => typeof slot === "string");

function clearSamples() {
  slots = Array(SAMPLES).fill("empty");
  showProgress();
}

function showProgress() {
  const states = slots.map((slot, index) => {
    if (typeof slot !== "string") return "drawn";
    return slot === "empty" && index === nextSlot() ? "next" : slot;
  });
  view.showSamples(states, (index) => perform(() => redo(index, "The other samples are kept.")));
  view.showStep(enrolled ? 2 : Math.min(samples().length, 1), enrolled);
}

/**
 * @param {number} index
 * @param {string} reason
 */
function redo(index, reason) {
  slots[index] = "redo";
  showProgress();
  view.say(`Draw sample ${nextSlot() + 1} again`, reason, "fair");
}

/** @param {Trace} trace */
async function addSample(trace) {
  // A challenge for each drawing, so that none runs out while the visitor thinks.
  const challenge = await backend.challenge("enrol", sensor);
  const filled = slots.with(nextSlot(), trace);
  const drawn = filled.filter((slot) => typeof slot !== "string");
  const strength = await service.strength(challenge, drawn).catch((error) => {
    // Its index counts drawings and not slots. The earlier ones have passed, so this one failed.
    error.sampleIndex = undefined;
    throw error;
  });
  view.showStrength(strength);
  if (drawn.length === 1 && strength.score < FAIR_SCORE) {
    return view.say("Too easy to guess", strength.warning, "bad");
  }
  slots = filled;
  showProgress();
  if (drawn.length < SAMPLES) {
    const progress = `${drawn.length} of ${SAMPLES} drawn. Keep to your natural pace.`;
    return view.say("Repeat your gesture", progress);
  }
  await service.enrol(challenge, drawn).catch((error) => {
    // Unless a sample is at fault, the next drawing takes this one's place and tries again.
    if (error.sampleIndex === undefined) slots[filled.indexOf(trace)] = "empty";
    showProgress();
    throw error;
  });
  begin(await backend.readAccount());
  view.showStrength(strength);
  view.say("Enrolled", "Now draw it to log in. Then let a friend try to copy you.", "good");
}

// Logging in

/**
 * @param {Trace} trace
 * @param {Point[]} drawn
 */
async function logIn(trace, drawn) {
  const verdict = await service.verify(await backend.challenge("verify", sensor), trace);
  const account = await backend.readAccount();
  view.showResult(account.attempts.filter(({ gesture }) => gesture === sensor), drawn);
  if (verdict.accepted) {
    view.say("You're in", "That was your gesture, drawn your way. Try again if you like.", "good");
  } else if (verdict.attempts_left > 0) {
    const tries = verdict.attempts_left === 1 ? "1 try" : `${verdict.attempts_left} tries`;
    view.say("Not recognised", `${tries} left before a wait.`, "bad");
  } else {
    showLockout(account.retry_after);
  }
}

/** @param {number} seconds 0 when no wait will help. */
function showLockout(seconds) {
  stopCountdown();
  if (!seconds) return view.say("Locked", "A real app would offer its other way in.", "bad");
  view.say("Too many tries", `Wait ${seconds} s, or start over.`, "bad");
  const end = Date.now() + seconds * 1000;
  view.showWait(sensor, seconds);
  countdown = setInterval(() => {
    const left = Math.ceil((end - Date.now()) / 1000);
    if (left > 0) return view.showWait(sensor, left);
    stopCountdown();
    view.say("Try again", "Draw your gesture to log in.");
  }, 250);
}

function stopCountdown() {
  clearInterval(countdown);
  view.showWait(sensor, 0);
}

view.element("use-touch").onclick = () => perform(() => useSensor("touch"));
view.element("use-leap").onclick = () => perform(() => useSensor("leap"));
view.element("restart").onclick = () => perform(async () => begin(await backend.eraseAccount()));
perform(async () => {
  service = new Authsvc(".", isSecureContext ? await DeviceKey.load() : null);
  await useSensor("touch");
});
