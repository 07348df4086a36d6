/** The hosted page. The server says which step is next, and this shows it. */

import { Authsvc, AuthsvcError, DeviceKey, postJson } from "../authsvc.js";
import { element, notice, pad, show, showApp, showCodes } from "./login-view.js";

/**
 * @typedef {object} Step
 * @property {keyof typeof SCREENS} screen
 * @property {string} title
 * @property {string | null} colour
 * @property {("touch" | "leap")[]} sensors
 * @property {number} min_strength
 * @property {boolean} is_known_device
 * @property {boolean} has_recovery_codes
 * @property {boolean} offers_codes
 * @property {number} retry_after
 * @property {boolean} locked
 */

/**
 * @param {string} name
 * @param {object} [fields]
 */
const call = (name, fields) => postJson(`${location.pathname}/${name}`, fields);
/** @param {string} purpose */
const challenges = (purpose) => () => call("challenge", { purpose });

/** @type {DeviceKey | null} */
let key = null;
/** @type {Authsvc} */
let service;

const SCREENS = {
  /** @param {Step} step */
  async login(step) {
    if (step.locked) return askForCode(step, "Too many tries", "Your gesture is locked.");
    show("drawing", { "use-code": step.screen === "login" && step.has_recovery_codes });
    const again = { sensor: step.sensors[0], retryAfter: step.retry_after };
    element("use-code").onclick = () => askForCode(step, "Use a recovery code", "");
    await pad.logIn(service, challenges("verify"), again).catch(unless("locked"));
    return advance();
  },
  /** @param {Step} step */
  async enrol(step) {
    show("drawing");
    const options = { sensors: step.sensors, minStrength: step.min_strength };
    await pad.enrol(service, challenges("enrol"), options).catch(unless("already_enrolled"));
    return advance();
  },
  /** @param {Step} step */
  new_device: (step) => askForCode(step, "This is a new device", "Your gesture is not set up here."),
  not_enrolled: () => notice("No gesture is set up", "Sign in another way, and set one up there."),
  /** @param {Step} step */
  recovered(step) {
    const drawIt = step.is_known_device ? "Try my gesture again" : "Add this device";
    notice("That code was right", "It cannot be used again. What would you like to do?", {
      [drawIt]: () => perform(() => SCREENS.login(step)),
      "Draw a new gesture": () => perform(() => SCREENS.enrol(step)),
      "Just sign in": () => perform(step.offers_codes ? SCREENS.codes : SCREENS.done),
    });
  },
  async codes() {
    const { codes } = await call("codes");
    showCodes(codes, () => perform(SCREENS.done));
  },
  done: () => leave("finish"),
};

/** @returns {Promise<void>} */
async function advance() {
  /** @type {Step} */
  const step = await call("step", { device_key: key?.publicKey });
  showApp(step.title, step.colour);
  return SCREENS[step.screen](step);
}

/**
 * @param {Step} step
 * @param {string} title
 * @param {string} why
 */
function askForCode(step, title, why) {
  if (!step.has_recovery_codes) return notice(title, `${why} Sign in another way.`);
  const [input, problem] = [/** @type {HTMLInputElement} */ (element("code")), element("code-problem")];
  element("recovery-title").textContent = title;
  element("recovery-text").textContent = `${why} Enter one of the codes that you saved.`;
  problem.textContent = input.value = "";
  show("recovery", { back: !why });
  input.focus();
  element("recovery").onsubmit = (event) => {
    event.preventDefault();
    problem.textContent = "";
    perform(async () => {
      const reply = await call("recover", { code: input.value }).catch(unless("throttled"));
      if (reply.accepted) return advance();
      problem.textContent = reply.retryAfter
        ? `Too many wrong codes. Wait ${Math.ceil(reply.retryAfter / 60)} min, then try again.`
        : "That code is wrong, or has been used.";
    });
  };
}

/** @param {"finish" | "abandon"} how */
async function leave(how) {
  location.replace((await call(how)).redirect);
}

/**
 * For `catch`: gives that one refusal as a result, and throws any other on.
 * @param {string} code
 */
function unless(code) {
  return (/** @type {unknown} */ error) => {
    if (error instanceof AuthsvcError && error.code === code) return error;
    throw error;
  };
}

/**
 * The server remembers a success, so after an outage the page goes on and nobody draws twice.
 * @param {() => unknown} action
 */
async function perform(action) {
  try {
    await action();
  } catch (error) {
    const code = error instanceof AuthsvcError ? error.code : reportError(error);
    const retry = { Continue: () => perform(start) };
    if (code === "cancelled") return;
    if (code === "login_expired") {
      notice("This sign-in has run out", "Go back to where you were signing in, and start again.");
      element("another-way").hidden = true;
    } else if (code === "network") {
      notice("The connection was lost", "Nothing that you did is lost. Continue once it is back.", retry);
    } else if (code === "key_storage_unavailable") {
      notice("This browser keeps no site data", "Allow that, or sign in another way.", retry);
    } else {
      notice("That was interrupted", "Continue, or sign in another way.", retry);
    }
  }
}

async function start() {
  key ??= isSecureContext ? await DeviceKey.load() : null;
  service = new Authsvc("../..", key);
  return advance();
}

element("back").onclick = () => perform(advance);
element("another-way").onclick = () => perform(() => leave("abandon"));
perform(start);
