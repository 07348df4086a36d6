import { Challenges } from "./challenges.js";
import { AuthsvcError } from "./errors.js";
import { setback, TAIL } from "./wording.js";

/** @import { Authsvc } from "./calls.js" */
/** @import { DrawingArea } from "./drawing-area.js" */
/** @import { Challenge } from "./types.js" */

/**
 * Takes drawings until one is accepted, and gives its verdict.
 * @param {DrawingArea} area
 * @param {{service: Authsvc, getChallenge: () => Promise<Challenge>, retryAfter: number,
 *   app: string | null, attempts: string[]}} task
 */
export async function logIn(area, { service, getChallenge, retryAfter, app, attempts }) {
  const challenges = new Challenges(getChallenge);
  area.say("Draw your gesture", app ? `To sign in to ${app}.` : "To sign in.");
  await challenges.prepare();
  await sitOut(area, retryAfter);
  for (;;) {
    const { trace, isTail } = await area.next();
    if (isTail) area.say("That was cut in two", TAIL, "fair");
    if (!trace) continue;
    area.say("Checking", "");
    try {
      const verdict = await challenges.use((challenge) => service.verify(challenge, trace));
      challenges.spend();
      if (verdict.accepted) {
        attempts.length = 0;
        area.say("Recognised", "", "good");
        return verdict;
      }
      attempts.push(verdict.attempt);
      const left = verdict.attempts_left;
      if (!left && !verdict.retry_after) throw new AuthsvcError("locked", "Too many tries.");
      area.say("Not recognised", `${left} ${left === 1 ? "try" : "tries"} left before a wait.`, "bad");
      await sitOut(area, verdict.retry_after);
    } catch (error) {
      const isWait = error instanceof AuthsvcError && error.code === "throttled";
      if (isWait) await sitOut(area, error.retryAfter);
      else area.say(...setback(error), "bad");
    }
  }
}

/**
 * @param {DrawingArea} area
 * @param {number} [seconds]
 */
async function sitOut(area, seconds) {
  if (!seconds) return;
  area.say("Too many tries", "You can draw again when the countdown ends.", "bad");
  await area.wait(seconds);
  area.say("Try again", "Draw your gesture to sign in.");
}
