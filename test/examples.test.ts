// The examples, through `howdah example`, against answers that are worked out here in another way.
import { crc32 } from "node:zlib";
import fc from "fast-check";
import { expect, test } from "vitest";
import { howdah } from "./support/cli.js";
import { folderWith, readFolder } from "./support/files.js";

const SMALL_SPLITS = ["-D", "mapreduce.input.fileinputformat.split.maxsize=700"];
const TWO_REDUCERS = ["-D", "mapreduce.job.reduces=2"];

/** Runs an example whose output folder is `output`, and gives the lines of its parts. */
async function run(folder, args, output = "out") {
  const { status, stderr } = await howdah(folder, ["example", ...args, "--inline"]);
  expect(status, stderr).toBe(0);
  return Object.values(readFolder(`${folder}/${output}`))
    .join("")
    .split("\n")
    .slice(0, -1);
}

const text = (lines) => lines.map((line) => `${line}\n`).join("");
const sample = (arbitrary, numRuns) => fc.sample(arbitrary, { numRuns, seed: 6, unbiased: true });
const word = fc.string({ unit: fc.constantFrom(..."abé"), minLength: 1, maxLength: 3 });
const sentences = sample(fc.array(word, { maxLength: 8 }), 120);
const occurrences = (items, item) => items.filter((each) => each === item).length;
const ranked = (entries) => entries.sort(([a, m], [b, n]) => n - m || (a < b ? -1 : 1));

test("grep", async () => {
  const folder = folderWith({ in: text(sentences.map((words) => words.join(" "))) });
  const tails = sentences.flat().flatMap((each) => (each.length > 1 && each[0] === "a" ? each.slice(1) : []));
  const expected = ranked([...new Set(tails)].map((tail) => [tail, occurrences(tails, tail)]));
  const lines = await run(folder, ["grep", ...TWO_REDUCERS, "in", "out", "(?:^| )a(\\S+)", "1"]);
  expect(lines).toEqual(expected.map(([tail, count]) => `${count}\t${tail}`));
});

test("top-n", async () => {
  const entries = sample(fc.tuple(word, fc.integer({ min: -30, max: 30 })), 300);
  const folder = folderWith({ in: text(entries.map((entry) => entry.join("\t"))) });
  const lines = await run(folder, ["top-n", "-D", "top.n=12", ...SMALL_SPLITS, ...TWO_REDUCERS, "in", "out"]);
  expect(lines).toEqual(
    ranked(entries)
      .slice(0, 12)
      .map((entry) => entry.join("\t")),
  );
});

test("inverted-index", async () => {
  const files = { a: sentences.slice(0, 3).flat(), b: sentences.slice(3, 9).flat(), c: sentences.flat() };
  const folder = folderWith(
    Object.fromEntries(Object.entries(files).map(([name, words]) => [`in/${name}`, words.join(", ").toUpperCase()])),
  );
  const holders = (each) => Object.keys(files).filter((name) => files[name].includes(each));
  const expected = [...new Set(files.c)]
    .sort()
    .map((each) => `${each}\t${JSON.stringify(holders(each).map((name) => `${folder}/in/${name}`))}`);
  expect(await run(folder, ["inverted-index", "in", "out"])).toEqual(expected);
});

test("sessions", async () => {
  const minute = 60_000;
  const clicks = sample(
    fc.tuple(
      fc.constantFrom("ann", "bo"),
      fc.nat(300).map((n) => n * 10 * minute),
    ),
    150,
  );
  const expected = ["ann", "bo"].flatMap((user) => {
    const times = clicks.flatMap(([name, time]) => (name === user ? time : [])).sort((a, b) => a - b);
    const isEdge = (time, side) =>
      !times.some((other) => (other - time) * side > 0 && (other - time) * side <= 30 * minute);
    return [...new Set(times)]
      .filter((time) => isEdge(time, -1))
      .map((start) => {
        const end = times.find((time) => time >= start && isEdge(time, 1));
        return `${user}\t${JSON.stringify({ start, end, clicks: times.filter((time) => time >= start && time <= end).length })}`;
      });
  });
  const folder = folderWith({ in: text(clicks.map((click) => click.join("\t"))) });
  expect(await run(folder, ["sessions", ...SMALL_SPLITS, "in", "out"])).toEqual(expected);
});

test("join", async () => {
  const folder = folderWith({
    orders: "order,customer,product\n1,c2,tea\n2,c9,rice\n3,c1,salt\n4,c2,oil\n",
    customers: 'customer,name,city\nc1,"Ng, A.",Oslo\nc2,Bo,Lima\nc3,Cy,Pune\n',
  });
  expect(await run(folder, ["join", "left=orders", "right=customers", "out"])).toEqual([
    "customer,name,order,product",
    'c1,"Ng, A.",3,salt',
    "c2,Bo,1,tea",
    "c2,Bo,4,oil",
    "c9,,2,rice",
  ]);
});

test("bayes-train and bayes-classify", async () => {
  const labels = ["x", "y", "z"];
  const training = sentences.slice(0, 80).map((words) => [labels[words.join("").length % 3], words]);
  const unseen = sentences.slice(80);
  const vocabulary = new Set(training.flatMap(([, words]) => words));
  const likelihood = (label, words) => {
    const documents = training.filter(([each]) => each === label);
    const seen = documents.flatMap(([, each]) => each);
    const chance = (each) =>
      vocabulary.has(each) ? (occurrences(seen, each) + 1) / (seen.length + vocabulary.size) : 1;
    return words.reduce((product, each) => product * chance(each), documents.length / training.length);
  };
  const expected = unseen.map(
    (words, id) => `${id}\t${ranked(labels.map((label) => [label, likelihood(label, words)]))[0][0]}`,
  );
  const folder = folderWith({
    training: text(training.map(([label, words]) => `${label}\t${words.join(" ")}`)),
    unseen: text(unseen.map((words, id) => `${id}\t${words.join(" ")}`)),
  });
  await run(folder, ["bayes-train", ...TWO_REDUCERS, "training", "counts"], "counts");
  expect(await run(folder, ["bayes-classify", "-files", "counts#model", "unseen", "out"])).toEqual(expected);
  expect(new Set(expected.map((line) => line.at(-1))).size).toBe(3);
});

test("pagerank", async () => {
  const links = { a: "bc", b: "cd", c: "a", d: "", e: "acd" };
  const names = Object.keys(links);
  const chance = (from, to) => (links[from] ? Number(links[from].includes(to)) / links[from].length : 1 / names.length);
  let ranks = names.map(() => 1);
  for (let i = 0; i < 200; i++) {
    ranks = names.map((to) => names.reduce((sum, from, j) => sum + 0.85 * ranks[j] * chance(from, to), 0.15));
  }
  const folder = folderWith({ in: text(names.flatMap((from) => [...links[from]].map((to) => `${from}\t${to}`))) });
  const rows = (await run(folder, ["pagerank", "in", "out"])).map((line) => line.split("\t"));
  const expected = ranked(names.map((name, i) => [name, ranks[i]]));
  expect(rows.map(([rank, name]) => [name, Number(rank)])).toEqual(
    expected.map(([name, rank]) => [name, expect.closeTo(rank, 3)]),
  );
});

test("teragen, terasort and teravalidate", async () => {
  const folder = folderWith();
  const rows = await run(folder, ["teragen", "-D", "teragen.rows=3000", "rows"], "rows");
  expect(new Set(rows.map((row) => row.length))).toEqual(new Set([99]));
  expect(new Set(rows.map((row) => row.slice(0, 10))).size).toBe(3000);
  expect(await run(folder, ["terasort", "rows", "sorted"], "sorted")).toEqual(rows.toSorted());

  const checksum = rows.reduce((sum, row) => sum + crc32(row), 0);
  const report = (misordered) => ["rows\t3000", `misordered\t${misordered}`, `checksum\t${checksum}`];
  expect(await run(folder, ["teravalidate", "sorted", "out"])).toEqual(report(0));
  const descents = rows.filter((row, i) => i > 0 && rows[i - 1] > row).length;
  expect(await run(folder, ["teravalidate", "rows", "before"], "before")).toEqual(report(descents));
});
