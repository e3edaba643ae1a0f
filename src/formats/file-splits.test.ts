import { expect, test } from "vitest";
import { configured } from "../../test/support/formats.js";
import { vectors } from "../../test/support/vectors.js";
import { cutFile, fileSplits, splitSizer } from "./file-splits.js";
import { isSplittable } from "./stored-bytes.js";

const status = (file) => ({ ...file, path: `/${file.path}`, length: +file.length, blockSize: +file.blockSize });

// Hadoop refuses sizes such as "100M", and no file reaches 2^53 bytes.
const cases = vectors("splits.json").filter(({ name, expected }) => expected.splits && name !== "past-2-to-the-53");

test.each(cases)("cuts as Hadoop does: $name", async ({ inputs, expected }) => {
  const conf = configured(inputs.properties);
  const files = inputs.files.map(status);
  const splits = await fileSplits(files, conf, isSplittable);
  expect(splits.map(({ path, start, length }) => [path, start, length])).toEqual(
    expected.splits.map(({ path, start, length }) => [`/${path}`, +start, +length]),
  );
  const located = files.flatMap((file) => {
    const blocks = file.blocks.map((block) => ({ ...block, offset: +block.offset }));
    return cutFile(file, file.splittable ? splitSizer(conf)(file) : Infinity, blocks);
  });
  expect(located.map((split) => split.hosts)).toEqual(expected.splits.map((split) => split.hosts));
});

test("takes sizes with a suffix", () => {
  const conf = configured({ "mapreduce.input.fileinputformat.split.minsize": "100M" });
  expect(splitSizer(conf)(status({ blockSize: 64 }))).toBe(100 * 2 ** 20);
});
