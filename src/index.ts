// The public names.
export { HowdahError } from "./base/errors.js";
export { Configuration } from "./conf/configuration.js";
export { GenericOptionsParser } from "./conf/generic-options.js";
export { maskSecrets } from "./conf/secrets.js";
export { type Configurable, Configured, type Tool, ToolRunner } from "./conf/tool.js";
export { fixedLengthInput } from "./formats/fixed-length-input.js";
export { generatedInput } from "./formats/generated-input.js";
export { sequenceFileInput } from "./formats/sequence-file/input.js";
export { sequenceFileOutput } from "./formats/sequence-file/output.js";
export { byteLinesInput, keyValueTextInput, nLineInput, textInput } from "./formats/text-input.js";
export { wholeFileInput } from "./formats/whole-file-input.js";
