import { AuthsvcError } from "./errors.js";
import { setback } from "./wording.js";

/** @import { Challenge } from "./types.js" */

const STALE = ["challenge_expired", "challenge_exhausted", "challenge_used", "invalid_challenge"];

/** Holds one challenge for as long as it lasts, and gets another unnoticed. */
export class Challenges {
  #get;
  /** @type {Challenge | undefined} */
  #held;

  /** @param {() => Promise<Challenge>} get */
  constructor(get) {
    this.#get = get;
  }

  /** Lets the backend refuse before anything is drawn. An outage can wait until then. */
  async prepare() {
    await this.use(async () => {}).catch(setback);
  }

  /**
   * @template Reply
   * @param {(challenge: Challenge) => Promise<Reply>} call
   */
  async use(call) {
    try {
      return await call((this.#held ??= await this.#get()));
    } catch (error) {
      if (!(error instanceof AuthsvcError && STALE.includes(error.code))) throw error;
      return call((this.#held = await this.#get()));
    }
  }

  spend() {
    this.#held = undefined;
  }
}
