// `howdah streaming`, with real commands.
import { spawnSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test, vi } from "vitest";
import { howdah, startHowdah } from "./support/cli.js";
import { folderWith, readFolder } from "./support/files.js";

const ARGS = [
  "streaming",
  "-input",
  "in",
  "-output",
  "out",
  "-D",
  "mapreduce.map.maxattempts=1",
  "-D",
  "mapreduce.reduce.maxattempts=1",
];
const LIB = "org.apache.hadoop.mapred.lib";
const NUMBERS = Array.from({ length: 200_000 }, (_, i) => `${i}\n`).join("");
const properties = (values) => Object.entries(values).flatMap(([name, value]) => ["-D", `${name}=${value}`]);

async function stream(files, ...args: string[]) {
  const folder = folderWith(typeof files === "string" ? { in: files } : files);
  const { status, stderr } = await howdah(folder, [...ARGS, ...args]);
  return { folder, status, stderr, output: status === 0 ? readFolder(join(folder, "out"), "latin1") : undefined };
}

const WORDS = "#!/bin/sh\nexec awk '{ for (i = 1; i <= NF; i++) print $i \"\\t1\" }'\n";
const SUMS = `awk '{ n[$1] += $2 } END { for (w in n) print w "\\t" n[w] }'`;

test("counts words with a shipped script, and a combiner that prints its keys in any order", async () => {
  const files = { in: "a b a\nc b a d e f g\n", "bin/words.sh": WORDS };
  const { output, stderr } = await stream(
    files,
    "-file",
    "bin/words.sh",
    "-mapper",
    "words.sh",
    "-combiner",
    SUMS,
    "-numReduceTasks",
    "2",
  );
  expect(output).toEqual({
    _SUCCESS: "",
    "part-00000": "a\t3\nc\t1\ne\t1\ng\t1\n",
    "part-00001": "b\t2\nd\t1\nf\t1\n",
  });
  expect(stderr).toMatch(/mapped +10 records in 7 groups/);
});

test("runs the combiner again and again on output that outgrows its buffer", async () => {
  const mapper = `awk '{ print $1 % 70000 "\\t1" }'`;
  const combiner = `sh -c 'echo combining >&2; cat'`;
  const reducer = `awk '{ total += $2; keys += $1 != last; last = $1 } END { print keys "\\t" total }'`;
  const { output, stderr } = await stream(
    NUMBERS,
    "-D",
    "mapreduce.task.io.sort.mb=1",
    "-mapper",
    mapper,
    "-combiner",
    combiner,
    "-reducer",
    reducer,
  );
  expect(stderr.match(/^combining$/gm).length).toBeGreaterThan(2);
  // The first key, 0, equals awk's unset variable.
  expect(output["part-00000"]).toBe("69999\t200000\n");
});

test("passes bytes that are not UTF-8, and values in input order", async () => {
  const input = Buffer.from("\xe9\t2\r\n\0\n\xe9\t1", "latin1");
  const { output } = await stream({ in: input }, "-mapper", "cat", "-reducer", "cat");
  expect(output["part-00000"]).toBe("\0\t\n\xe9\t2\n\xe9\t1\n");
});

test("partitions and sorts by key fields, with other separators and a combiner", async () => {
  const options = properties({
    "stream.map.output.field.separator": ".",
    "stream.num.map.output.key.fields": 3,
    "map.output.key.field.separator": ".",
    "mapreduce.partition.keypartitioner.options": "-k1,2",
    "mapreduce.job.output.key.comparator.class": `${LIB}.KeyFieldBasedComparator`,
    "mapreduce.partition.keycomparator.options": "-k2,2nr -k3,3n",
    "stream.reduce.input.field.separator": ":",
    "stream.reduce.output.field.separator": ":",
    "mapreduce.output.textoutputformat.separator": ",",
  });
  const input = "11.12.10.2\n11.14.2.3\n11.11.4.1\n11.12.9.1\n11.14.2.2\n";
  const commands = ["-mapper", "cat", "-combiner", "cat", "-reducer", "cat"];
  const { output } = await stream(
    input,
    ...options,
    ...commands,
    "-partitioner",
    `${LIB}.KeyFieldBasedPartitioner`,
    "-numReduceTasks",
    "2",
  );
  expect(output["part-00000"]).toBe("11.11.4,1\n");
  expect(output["part-00001"]).toBe("11.14.2,3\n11.14.2,2\n11.12.9,1\n11.12.10,2\n");
});

test("gives a command the properties, its split and -cmdenv as variables", async () => {
  const names = "my_color map_input_file mapreduce_map_input_length mapreduce_task_ismap GREETING".split(" ");
  const { output, folder } = await stream(
    "abc\n",
    "-D",
    "my.color=red",
    "-cmdenv",
    "GREETING=a b+${c}&",
    "-mapper",
    `printenv ${names.join(" ")}`,
    "-reducer",
    "NONE",
  );
  expect(output["part-00000"].split("\t\n")).toEqual(["red", `file:${folder}/in`, "4", "true", "a b+${c}&", ""]);
});

test("takes counters from stderr, which can be opened by name, and shows the rest", async () => {
  const script =
    "echo reporter:counter:Fruit,Pears,2 >/dev/stderr; echo reporter:status:busy >&2; echo hello >&2; cat /dev/stdin";
  const { output, stderr } = await stream("a\n", "-mapper", `sh -c '${script}'`, "-reducer", `sh -c '${script}'`);
  expect(output["part-00000"]).toBe("a\t\n");
  expect(stderr).toMatch(/hello[\s\S]*Pears\D+4/);
  expect(stderr).not.toContain("reporter:");
});

test.each([
  ["KeyValueTextInputFormat", { "part-00000": "a:b\t\nc:\t\n" }],
  [`${LIB}.NLineInputFormat`, { "part-00000": "0:a\tb\n", "part-00001": "4:c\t\n" }],
])("reads %s", async (format, parts) => {
  const { output } = await stream(
    "a\tb\nc\n",
    "-D",
    "stream.map.input.field.separator=:",
    "-inputformat",
    format,
    "-mapper",
    "cat",
    "-reducer",
    "NONE",
  );
  expect(output).toEqual({ _SUCCESS: "", ...parts });
});

test("as in Hadoop, a mapper with no input is heard and a reducer with none is not", async () => {
  const { output } = await stream(
    "",
    "-mapper",
    "echo a",
    "-reducer",
    "awk 'END { print NR }'",
    "-numReduceTasks",
    "2",
  );
  expect(output).toMatchObject({ "part-00000": "1\t\n", "part-00001": "" });
});

test("keeps its heap flat when one line becomes a million values of one key", async () => {
  const mapper = `awk 'BEGIN { for (i = 0; i < 1000000; i++) print "key\\tsome forty bytes of value, again and again" }'`;
  const { output } = await stream(
    "a\n",
    "-D",
    "howdah.local.heap.mb=24",
    "-mapper",
    mapper,
    "-reducer",
    "awk 'END { print NR }'",
  );
  expect(output["part-00000"]).toBe("1000000\t\n");
});

test.each([
  ["is missing", "no-such-program", /no-such-program was not found/],
  ["has no interpreter", "bad.sh", /status 12[67]\. Check that its #! line/],
  ["exits with an error", "sh -c 'echo oops >&2; exit 3'", /oops[\s\S]*exited with status 3/],
  ["dies in the middle of a line", `sh -c 'printf half; kill -KILL $$'`, /ended by SIGKILL/],
  ["stops reading", "head -1", /exited before it had read its input/],
  ["fails and leaves a child behind", "sh -c 'sleep 600 & exit 3'", /exited with status 3/],
])("fails if a command %s", async (_name, command, message) => {
  for (const role of ["-mapper", "-combiner", "-reducer"]) {
    const commands = Object.entries({ "-mapper": "cat", [role]: command }).flat();
    const { status, stderr } = await stream(
      { in: NUMBERS.slice(0, 400_000), "bad.sh": "#!/no/such/shell\n" },
      "-file",
      "bad.sh",
      ...commands,
    );
    expect([status, stderr]).toEqual([1, expect.stringMatching(message)]);
  }
});

test.each([
  ["leaves little unread", "0\n1\n", []],
  ["is allowed to stop", NUMBERS, ["-D", "stream.minRecWrittenToEnableSkip_=1"]],
])("succeeds if a mapper %s", async (_name, input, options) => {
  const { output } = await stream(
    input,
    ...options,
    "-D",
    "stream.non.zero.exit.is.failure=false",
    "-mapper",
    "sh -c 'head -1; exit 3'",
  );
  expect(output["part-00000"]).toBe("0\t\n");
});

test.each(["a timeout", "SIGINT", "SIGKILL"])("no process outlives %s", async (end) => {
  const folder = folderWith({ in: "a\n" });
  const pidFile = join(folder, "pid");
  const mapper = `sh -c 'trap "" TERM INT; sleep 600 & echo $! >${pidFile}; wait'`;
  const { child, ended } = startHowdah(folder, [
    ...ARGS,
    "-D",
    `mapreduce.task.timeout=${end === "a timeout" ? 1000 : 0}`,
    "-mapper",
    mapper,
  ]);
  const pid = await vi.waitFor(() => /\d+/.exec(readFileSync(pidFile, "utf8"))[0], 60_000);
  if (end !== "a timeout") child.kill(end);
  expect((await ended).status).not.toBe(0);
  await vi.waitFor(() => expect(String(spawnSync("ps", ["-o", "stat=", "-p", pid]).stdout)).toMatch(/^(Z|$)/), 10_000);
});

test.each([
  [["-mapper", "cat", "-lazyOutput"], 2, "does not support -lazyOutput"],
  [["-mapper", "cat", "-io", "typedbytes"], 2, "does not support -io typedbytes"],
  [["-mapper", "awk", "1"], 2, "Put quotes around"],
  [["-reducer", "cat"], 2, "needs a -mapper"],
  [["-mapper", "com.example.WordMapper"], 1, "Java class com.example.WordMapper as -mapper"],
  [["-mapper", "cat", "-partitioner", "com.example.ByDay"], 1, "Java class com.example.ByDay as -partitioner"],
])("refuses %j", async (args, status, message) => {
  expect(await stream("a\n", ...args)).toMatchObject({ status, stderr: expect.stringContaining(message) });
});

test("points out a script that was not shipped", async () => {
  const { status, stderr } = await stream({ in: "a\n", "words.sh": WORDS }, "-mapper", "sh ./words.sh");
  expect([status, stderr]).toEqual([1, expect.stringContaining("Add -file words.sh")]);
});
