// Whole jobs against the files and counters that Hadoop's local runner gave.
import { expect, test } from "vitest";
import { CounterGroup } from "../src/index.js";
import { programs } from "./jobs/hadoop-programs.js";
import { folderWith, readFolder } from "./support/files.js";
import { runJob } from "./support/run-job.js";
import { vectorPath, vectors } from "./support/vectors.js";

const FAILURES = {
  "sum-overflow": /out of the range of t.int/,
  "wordcount-gbk-input": /not valid utf-8.*howdah.input.encoding/,
  "mapper-throws": /whole number/,
  "subdirectory-not-recursive": /input.dir.recursive/,
  "total-order-wrong-count": /too many keys: 2 reducers need 1/,
  "total-order-unsorted-cuts": /out of order at the key .g./,
};

// Hadoop lists a local folder in the disk's own order, which numbers splits of equal size. howdah lists by name.
const LISTING_ORDER = { "map-only-many-splits": ["b.txt", "a.txt"] };

const cases = vectors("jobs/jobs.json").filter(({ name }) => name !== "doc-output-exists");

test.each(cases)("$name", async ({ name, inputs, expected }) => {
  const folder = inputs.inputFiles.length > 0 ? vectorPath(`jobs/${inputs.directory}/input`) : folderWith();
  const input = LISTING_ORDER[name]?.map((file) => `${folder}/${file}`).join(",") ?? folder;
  const cuts = inputs.partitionFile && {
    "mapreduce.totalorderpartitioner.path": vectorPath(`jobs/${inputs.directory}/${inputs.partitionFile}`),
  };
  const run = runJob(programs[inputs.program], input, { ...inputs.properties, ...cuts });
  if (name in FAILURES) {
    expect(
      (
        await run.then(
          ({ status }) => status.failure,
          (error) => error,
        )
      ).message,
    ).toMatch(FAILURES[name]);
    return;
  }
  const { status, output } = await run;
  expect(status.failure).toBeUndefined();
  expect(output).toEqual(readFolder(vectorPath(`jobs/${inputs.directory}/expected`)));
  expect([status.map.tasks, status.reduce.tasks]).toEqual([expected.maps, expected.reduces]);
  for (const [group, counters] of Object.entries(expected.counters)) {
    for (const [counter, value] of Object.entries(counters)) {
      // Bytes are counted in howdah's own encoding, and a record is spilled only when it is written to disk.
      if (group === CounterGroup.task && ["MAP_OUTPUT_BYTES", "SPILLED_RECORDS"].includes(counter)) continue;
      expect(status.counters.get(group, counter), `${group} ${counter}`).toBe(Number(value));
    }
  }
});
