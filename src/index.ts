// The public names.
export { HowdahError } from "./base/errors.js";
