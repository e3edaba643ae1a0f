// What the layers above use of compression. Importing it loads no library.
export type { Codec } from "./codec.js";
export { codecForPath } from "./codecs.js";
export { refuseCompressed } from "./refuse-compressed.js";
export { type BlockCompressor, prepareTextFiles, spillCompressor } from "./writing.js";
