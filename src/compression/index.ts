// What the layers above use of compression. Importing it loads no library.
export { type Bzip2Block, bzip2Blocks } from "./bzip2/blocks.js";
export type { Codec } from "./codec.js";
export { codecForPath } from "./codecs.js";
export { refuseCompressed } from "./refuse-compressed.js";
export { type BlockCompressor, outputCodec, prepareTextFiles, spillCompressor } from "./writing.js";
