/** Everything that changes the hosted page. Text goes in as text only. */

/** @import { GesturePad } from "../authsvc.js" */

/** @param {string} id */
export const element = (id) => /** @type {HTMLElement} */ (document.getElementById(id));
export const pad = /** @type {GesturePad} */ (element("drawing"));

/**
 * @param {string} title
 * @param {string | null} colour
 */
export function showApp(title, colour) {
  element("app").textContent = title;
  document.title = `Sign in to ${title}`;
  pad.setAttribute("app-name", title);
  document.body.style.setProperty("--gesture-colour", colour);
}

/**
 * @param {"drawing" | "notice" | "recovery" | "codes"} part
 * @param {Record<string, boolean>} [links] Which of the footer's buttons to show.
 */
export function show(part, links = {}) {
  pad.cancel();
  for (const id of ["drawing", "notice", "recovery", "codes"]) element(id).hidden = id !== part;
  const shown = { back: false, "use-code": false, "another-way": true, ...links };
  for (const [id, isShown] of Object.entries(shown)) element(id).hidden = !isShown;
  element(part).querySelector("h2")?.focus(); // so that a screen reader starts there
}

/**
 * @param {string} title
 * @param {string} text
 * @param {Record<string, () => void>} [choices]
 */
export function notice(title, text, choices = {}) {
  element("notice-title").textContent = title;
  element("notice-text").textContent = text;
  const buttons = Object.entries(choices).map(([label, onclick], index) => {
    const className = index === 0 ? "button main" : "button";
    return Object.assign(document.createElement("button"), { textContent: label, className, onclick });
  });
  element("choices").replaceChildren(...buttons);
  show("notice");
}

/**
 * @param {string[]} codes
 * @param {() => void} onSaved
 */
export function showCodes(codes, onSaved) {
  const items = codes.map((code) => Object.assign(document.createElement("li"), { textContent: code }));
  element("code-list").replaceChildren(...items);
  element("saved").onclick = onSaved;
  element("download").onclick = () => {
    const text = `Recovery codes for ${element("app").textContent}\n\n${codes.join("\n")}\n`;
    const href = URL.createObjectURL(new Blob([text], { type: "text/plain" }));
    Object.assign(document.createElement("a"), { href, download: "recovery-codes.txt" }).click();
  };
  show("codes", { "another-way": false });
}
