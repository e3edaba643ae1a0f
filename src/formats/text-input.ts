// Lines of text, keyed by their byte offsets: the input of a job that names none.
import type { InputFormat } from "../model/input-format.js";
import { textLayout } from "./text/layout.js";
import { decodeLines } from "./text/lines.js";
import { textBlocks, textSplits } from "./text/splits.js";

export function textInput(): InputFormat<number, string> {
  return {
    getSplits: (files, conf) => textSplits(files, conf),
    async *read(split, context) {
      const layout = textLayout(context.conf);
      for await (const block of textBlocks(split, context, layout)) {
        yield decodeLines(block, layout, (bad) => context.reject(bad));
      }
    },
  };
}
