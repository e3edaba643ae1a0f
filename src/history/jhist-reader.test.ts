import { existsSync, readFileSync } from "node:fs";
import { fileURLToPath } from "node:url";
import fc from "fast-check";
import { expect, test, vi } from "vitest";
import { clusterJhist } from "../../test/support/jhist.js";
import { parseJhist } from "./jhist-reader.js";
import { toCounters } from "./recorded-counters.js";

const vectors = fileURLToPath(new URL("../../../shared/vectors/history/", import.meta.url));

test("reads what Hadoop's JobHistoryParser reads from Hadoop's own files", ({ skip }) => {
  skip(!existsSync(vectors), "the public history files are not part of this repository");
  const { cases } = JSON.parse(readFileSync(`${vectors}manifest.json`, "utf8"));
  expect(cases).toHaveLength(4);
  for (const { inputs, expected } of cases) {
    const job = parseJhist(readFileSync(vectors + inputs.file), inputs.file);
    const times = (subject: any) => ({ startTime: `${subject.startTime}`, finishTime: `${subject.finishTime}` });
    expect(job.damage).toBeUndefined();
    expect(expected).toMatchObject({
      jobId: job.jobId,
      jobName: job.name,
      user: job.user,
      queue: job.queue,
      status: job.state,
      submitTime: `${job.startTime}`,
      finishTime: `${job.finishTime}`,
      totalMaps: `${job.map.tasks}`,
      totalReduces: `${job.reduce.tasks}`,
      tasks: job.tasks.map((task) => ({
        id: task.taskId,
        type: task.kind.toUpperCase(),
        status: task.state,
        ...times(task),
        attempts: task.attempts.map((attempt) => ({
          id: attempt.attemptId,
          status: attempt.state,
          ...times(attempt),
          error: attempt.failure?.message ?? "",
        })),
      })),
    });
    const digits = JSON.stringify(job.counters, (_, value) => (typeof value === "number" ? `${value}` : value));
    expect(JSON.parse(digits)).toEqual(expected.totalCounters ?? {});
    expect(job.failure?.message).toBe(expected.tasks[0].attempts[0].error || undefined);
  }
});

test("keeps each attempt, with its node, counters and failure", () => {
  const job = parseJhist(clusterJhist(), "f");
  expect(job).toMatchObject({ state: "SUCCEEDED", runner: "yarn", counters: { mine: { BIG: 10 } } });
  expect(job.failure).toBeUndefined();
  expect(job.tasks[0]!.attempts).toMatchObject([
    { state: "FAILED", worker: "node1", failure: { message: "pipe" } },
    { state: "SUCCEEDED", counters: { mine: { BIG: 5 } } },
  ]);
});

test("keeps every digit of a counter past 2^53, read or added up", () => {
  const whole = clusterJhist({ big: 2n ** 52n + 1n });
  const withoutTotals = whole.subarray(0, whole.indexOf('{"type":"JOB_FINISHED"'));
  for (const bytes of [whole, withoutTotals])
    expect(parseJhist(bytes, "f").counters.mine!.BIG).toBe("9007199254740994");

  const stderr = vi.spyOn(process.stderr, "write").mockReturnValue(true);
  expect(toCounters({ mine: { BIG: "9007199254740995", small: 1 } }).toJSON()).toEqual({ mine: { small: 1 } });
  expect(stderr).toHaveBeenCalledWith(expect.stringContaining("9007199254740995"));
  stderr.mockRestore();
});

test("shows a cut-off file as far as it goes, and never as finished", () => {
  const whole = clusterJhist();
  for (let length = whole.indexOf("\n\n"); length < whole.length - 1; length += 7) {
    expect(parseJhist(whole.subarray(0, length), "f").state).toBe("RUNNING");
  }
  const job = parseJhist(whole.subarray(0, whole.indexOf("REDUCE_ATTEMPT_FINISHED")), "f");
  expect(job.damage).toMatch(/cut off in line 23/);
  expect(job.tasks.map(({ state }) => state)).toEqual(["SUCCEEDED", "RUNNING"]);
});

test("reads a file whose line ends were changed to CRLF", () => {
  const crlf = Buffer.from(clusterJhist().toString().replaceAll("\n", "\r\n"));
  expect(parseJhist(crlf, "f")).toEqual(parseJhist(clusterJhist(), "f"));
});

test.each([
  ["", "is not a job history file"],
  ['Meta VERSION="1" .\n', "is not a job history file"],
  ["Avro-Binary\n{}\n\0", "mapreduce.jobhistory.jhist.format=json"],
  ["Avro-Json\n{}\n", "ends before it names a job"],
  ["Avro-Json\n{}\n[1]\n", "damaged in line 3"],
])("refuses %j", (text, message) => {
  expect(() => parseJhist(Buffer.from(text), "f")).toThrow(message);
});

test("any mutation gives a sound job or BAD_HISTORY", () => {
  const tokens = clusterJhist({ big: 2n ** 60n })
    .toString()
    .split(/("[^"]*"|\d+)/);
  const strange = fc.constantFrom("null", "[]", "{}", "-1", "1e999", "1e17", "0.5", '"__proto__"', "true", "", "\n");
  const edit = fc.tuple(fc.nat(tokens.length - 1), fc.oneof(strange, fc.constantFrom(...tokens), fc.string()));
  fc.assert(
    fc.property(fc.array(edit, { minLength: 1, maxLength: 4 }), (edits) => {
      const mutated = edits.reduce((all, [at, token]) => all.with(at, token), tokens);
      let job;
      try {
        job = parseJhist(Buffer.from(mutated.join("")), "f");
      } catch (error) {
        expect(error).toMatchObject({ code: "BAD_HISTORY" });
        return;
      }
      expect(JSON.parse(JSON.stringify(job))).toEqual(job);
      for (const { startTime, finishTime = 0 } of [job, ...job.tasks.flatMap((task) => [task, ...task.attempts])]) {
        expect(() => [startTime, finishTime].map((time) => new Date(time).toISOString())).not.toThrow();
      }
    }),
    { numRuns: 1500 },
  );
});
