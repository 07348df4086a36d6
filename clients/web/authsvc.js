/**
 * Gesture login in a browser: the <gesture-pad> element, and the parts that it is made of.
 * It has no dependencies, and the service serves it as /authsvc.js. See docs/browser.md.
 */

export { Authsvc, postJson, requestChallenge } from "./authsvc/calls.js";
export { DeviceKey } from "./authsvc/device-key.js";
export { AuthsvcError } from "./authsvc/errors.js";
export { FadingInk } from "./authsvc/ink.js";
export { LeapRecorder } from "./authsvc/leap.js";
export { GesturePad } from "./authsvc/pad.js";
export { PointerRecorder } from "./authsvc/pointers.js";
export * from "./authsvc/types.js";
