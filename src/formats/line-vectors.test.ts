import { isUtf8 } from "node:buffer";
import { expect, test } from "vitest";
import { folderWith } from "../../test/support/files.js";
import { readSplits } from "../../test/support/formats.js";
import { vectors } from "../../test/support/vectors.js";
import { fixedLengthInput } from "./fixed-length-input.js";
import { byteLinesInput, keyValueTextInput, nLineInput, textInput } from "./text-input.js";

const FORMATS = {
  TextInputFormat: textInput,
  KeyValueTextInputFormat: keyValueTextInput,
  NLineInputFormat: nLineInput,
  FixedLengthInputFormat: fixedLengthInput,
};

const DELIMITER = "textinputformat.record.delimiter";
const base64 = (value) => Buffer.from(value).toString("base64");

/** Where Hadoop is wrong, and no plain rule gives the right records. */
const CORRECTED = {
  "kv-two-character-separator": "a=b c:d=",
  "kv-chinese-separator": "键=值 a\fb=",
  "kv-with-record-delimiter": "a=1 b=2\nc\t3",
  "nline-with-record-delimiter": "0=a 2=b\nc 6=d\ne\n",
  "max-line-length": "0=ab 25=abc",
};

/** Hadoop's matching of these goes astray or depends on the split. */
function delimitedRecords(bytes, delimiter) {
  const parts = bytes.toString("latin1").split(Buffer.from(delimiter).toString("latin1"));
  if (parts.at(-1) === "") parts.pop();
  let offset = 0;
  return parts.map((part) => {
    const record = [String(offset), base64(Buffer.from(part.replace(offset ? "" : "\xef\xbb\xbf", ""), "latin1"))];
    offset += part.length + Buffer.byteLength(delimiter);
    return record;
  });
}

const REPEATS_ITS_START = /^(.).*\1/s;

test.each(vectors("lines.json"))("reads as Hadoop does: $name", async ({ name, inputs, expected }) => {
  const bytes = Buffer.from(inputs.bytes, "base64");
  const path = `${folderWith({ file: bytes })}/file`;
  const { properties, splitSize } = inputs;
  const delimiter = properties[DELIMITER];
  const read = (format, rejected) => readSplits(format, path, { properties, splitSize: +splitSize, rejected });
  const encoded = (splits) =>
    splits.map(({ start, length, records }) => ({
      start: String(start),
      length: String(length),
      records: records.map(([key, value]) => [typeof key === "number" ? String(key) : base64(key), base64(value)]),
    }));
  const flat = (splits) => splits.flatMap((split) => split.records);
  const format = FORMATS[inputs.format]();

  if (expected.splits.some((split) => split.error)) return expect(read(format)).rejects.toThrow();
  const corrected = CORRECTED[name.split("@")[0]];
  if (corrected) {
    const records = flat(await read(format, []));
    return expect(records.map((record) => record.join("=")).join(" ")).toBe(corrected);
  }
  if (inputs.format === "FixedLengthInputFormat") return expect(encoded(await read(format))).toEqual(expected.splits);

  if (!isUtf8(bytes)) await expect(read(format)).rejects.toThrow("howdah.input.encoding");
  if (inputs.format === "TextInputFormat") {
    for (const lines of isUtf8(bytes) ? [format, byteLinesInput()] : [byteLinesInput()]) {
      const splits = encoded(await read(lines));
      if (REPEATS_ITS_START.test(delimiter ?? "")) expect(flat(splits)).toEqual(delimitedRecords(bytes, delimiter));
      else expect(splits).toEqual(expected.splits);
    }
    return;
  }

  // Lines that are not UTF-8 are set aside. Hadoop's empty first split reads a line that the next reads again.
  const valid = (record) => record.slice(inputs.format === "NLineInputFormat" ? 1 : 0).every(isText);
  const splits = expected.splits
    .filter((split, i) => !(split.length === "0" && expected.splits[i + 1]?.start === "0"))
    .map((split) => ({ ...split, records: split.records.filter(valid) }));
  expect(encoded(await read(format, []))).toEqual(splits);
});

function isText(encoded) {
  return isUtf8(Buffer.from(encoded, "base64"));
}
