// The form in which pairs pass through the shuffle. Without a comparator it is the pair itself. With one, the key
// follows its sort bytes, which keeps equal keys together, and the value follows the length of those bytes.
import { ByteReader } from "../base/byte-reader.js";
import { ByteWriter } from "../base/byte-writer.js";
import type { KeyFieldOrder } from "./key-order.js";
import type { PairSink } from "./lines.js";
import { Span } from "./span.js";

/** Gives `sink` each pair in its shuffled form. */
export function shuffling(order: KeyFieldOrder | undefined, sink: PairSink): PairSink {
  if (!order) return sink;
  const out = new ByteWriter();
  const shuffledKey = new Span();
  const shuffledValue = new Span();
  return {
    write(key, value) {
      out.length = 0;
      order.encode(key, out);
      const sortBytes = out.length;
      out.copy(key.memory, key.start, key.end);
      const keyEnd = out.length;
      out.size(sortBytes);
      out.copy(value.memory, value.start, value.end);
      sink.write(shuffledKey.over(out.memory, 0, keyEnd), shuffledValue.over(out.memory, keyEnd, out.length));
    },
  };
}

/** Takes pairs in their shuffled form, and gives `sink` each as the mapper printed it. */
export function unshuffling(order: KeyFieldOrder | undefined, sink: PairSink): PairSink {
  if (!order) return sink;
  const reader = new ByteReader();
  const printedKey = new Span();
  const printedValue = new Span();
  return {
    write(key, value) {
      const sortBytes = reader.over(value.memory, value.start, value.end).size();
      printedKey.over(key.memory, key.start + sortBytes, key.end);
      sink.write(printedKey, printedValue.over(value.memory, reader.position, value.end));
    },
  };
}
