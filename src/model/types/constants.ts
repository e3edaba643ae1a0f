// BooleanWritable and NullWritable.
import type { DataType } from "./data-type.js";
import { wrongType } from "./mismatch.js";

export const boolean: DataType<boolean> = {
  name: "t.boolean",
  shape: { kind: "boolean" },
  encode(value, out) {
    if (typeof value !== "boolean") throw wrongType("t.boolean", "true or false", value);
    out.byte(value ? 1 : 0);
  },
  decode: (input) => input.byte() === 1,
  hash: (input) => 1 - input.byte(),
  print: (input, out) => out.text(input.byte() === 1 ? "true" : "false"),
};

export const nothing: DataType<null> = {
  name: "t.null",
  shape: { kind: "null" },
  encode(value) {
    if (value !== null) throw wrongType("t.null", "null", value);
  },
  decode: () => null,
  hash: () => 0,
  print: (_input, out) => out.text("(null)"),
};
