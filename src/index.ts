// The public names.
export { HowdahError } from "./base/errors.js";
export { Configuration } from "./conf/configuration.js";
export { GenericOptionsParser } from "./conf/generic-options.js";
export { maskSecrets } from "./conf/secrets.js";
export { type Configurable, Configured, type Tool, ToolRunner } from "./conf/tool.js";
export { sequenceFileInput } from "./formats/sequence-file/input.js";
export { sequenceFileOutput } from "./formats/sequence-file/output.js";
