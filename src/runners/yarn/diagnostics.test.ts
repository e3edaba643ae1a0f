import { expect, test } from "vitest";
import { explainDiagnostics, reasonForWaiting } from "./diagnostics.js";

const ATTEMPT = "attempt_1_0001_r_000000_3";

test.each([
  [
    "Container [pid=7] is running 9B beyond the 'PHYSICAL' memory limit. Current usage: 2 GB",
    /physical memory. Raise mapreduce.reduce.memory.mb/,
  ],
  [
    "Error: Could not find or load main class org.apache.hadoop.mapred.YarnChild",
    /did not find .*YarnChild.*mapreduce.application.classpath/,
  ],
  [
    "Error: java.io.IOException: pipe child exception\n\tat org.apache.Application\nCaused by: java.io.EOFException",
    /howdah job logs job_1_0001/,
  ],
  [
    "User ann does not have permission to submit application_1_0001 to queue etl",
    /queue etl. Choose another mapreduce.job.queuename/,
  ],
  [
    "Exit code: 1\nLast 4096 bytes of stderr :\nError: bad option\n\n\n",
    /^A container failed, and printed:\nError: bad option$/,
  ],
  ["Something new\n\tat org.apache.Somewhere\n\t... 3 more\nCaused by: this", /^Something new\nCaused by: this$/],
])("explains %j", (diagnostics, message) => {
  expect(explainDiagnostics(diagnostics, "job_1_0001", ATTEMPT).message).toMatch(message);
});

test("says why an application waits", () => {
  expect(reasonForWaiting("[Mon] Skipping AM assignment as cluster resource is empty.  Details : ...")).toMatch(
    /no healthy NodeManager/,
  );
  expect(reasonForWaiting("[Mon] Something new.  Details : AM Partition")).toBe("waiting: Something new.");
});
