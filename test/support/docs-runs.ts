// Small inputs and right answers for the jobs in the docs, by the file name on a block's first line.
// docs.test.ts runs a block that is not listed here with Node alone.

interface DocsRun {
  files: Record<string, string>;
  /** The arguments of `howdah`, for each step. */
  commands: string[];
  /** What the commands print or, if nothing, the files in out/ end to end. */
  gives: string;
}

const WORDS = { in: "b a\nb\n" };

/** A job file that gives `fields` to `defineJob`. */
function job(fields: string, imports = "") {
  return `import * as h from "howdah"; ${imports} export default h.defineJob({ ${fields} });`;
}

const COUNTS = "key: h.t.text, value: h.t.long";
const LENGTHS = `${COUNTS}, mapper: (offset, line, context) => context.write(line, line.length)`;

export const DOCS_RUNS: Record<string, DocsRun> = {
  "wordcount.ts": { files: WORDS, commands: ["run wordcount.ts in out"], gives: "a\t1\nb\t2\n" },
  "longest.ts": { files: { in: "ab\n\nabc\nb\n" }, commands: ["run longest.ts in out"], gives: "a\tabc\nb\tb\n" },
  "readings.ts": {
    files: { in: "oslo,3\nrome,20\noslo,11\n" },
    commands: ["run readings.ts in out"],
    gives: "oslo\t[11,3]\nrome\t[20]\n",
  },
  "matches.ts": { files: WORDS, commands: ["run matches.ts -D grep.pattern=a$ in out"], gives: "b a\n" },
  "sales.ts": {
    files: {
      "till.csv": "product,cents\ntea,300\n",
      "orders/1.jsonl": '{"sku":"tea","cents":200}\n{"sku":"jam","cents":-50}\n',
    },
    commands: ["run sales.ts shop=till.csv web=orders/ out/"],
    gives: "tea\t500\njam\t-50\n",
  },
  "quantities.ts": {
    files: { in: "product,quantity\ntea,2\ntea,3\n" },
    commands: ["run quantities.ts in out"],
    gives: '{"key":"tea","value":5}\n',
  },
  "traffic.ts": {
    files: { in: '{"path":"/","bytes":2}\n{"path":"/","bytes":3}\n' },
    commands: ["run traffic.ts in out"],
    gives: "/\t5\n",
  },
  "paragraph-input.ts": {
    files: {
      in: "a\nb\n\n\nc\n",
      "job.ts": job(
        "input: paragraphInput, key: h.t.long, value: h.t.array(h.t.text)",
        'import { paragraphInput } from "./paragraph-input.js";',
      ),
    },
    commands: ["run job.ts in out"],
    gives: '0\t["a","b"]\n6\t["c"]\n',
  },
  "query-output.ts": {
    files: {
      ...WORDS,
      "job.ts": job(`${LENGTHS}, output: queryOutput`, 'import { queryOutput } from "./query-output.js";'),
    },
    commands: ["run job.ts in out"],
    gives: "b=1\nb%20a=3\n",
  },
  "revenue.ts": {
    files: {
      in: "tea\ntea\n",
      "orders.ts": job(`${LENGTHS}, output: h.parquetOutput({ columns: ["product", "cents"] })`),
    },
    commands: ["run orders.ts in orders", "run revenue.ts orders out", "fs text out/part-*"],
    gives: "tea\t6\n",
  },
  "by-count.ts": {
    files: { ...WORDS, "counts.ts": job(`${LENGTHS}, output: h.sequenceFileOutput()`) },
    commands: ["run counts.ts in counts", "run by-count.ts counts out"],
    gives: "3\tb a\n1\tb\n",
  },
  "parquet-counts.ts": {
    files: {
      ...WORDS,
      "rows.ts": job(
        "input: h.parquetInput(), key: h.t.bigint, value: h.t.text, mapper: (n, row, c) => c.write(row.count, row.word)",
      ),
    },
    commands: ["run parquet-counts.ts in counts", "run rows.ts counts out"],
    gives: "1\ta\n2\tb\n",
  },
  "report.ts": {
    files: { "report.xml": '<configuration><property name="report.dir" value="/reports"/></configuration>' },
    commands: ["run report.ts -D report.days=30"],
    gives: "/reports 30 []\n",
  },
  "sort.ts": { files: { in: "c\na\nd\nb\n" }, commands: ["run sort.ts in out"], gives: "a\nb\nc\nd\n" },
  "clicks.ts": {
    files: { "clicks/1.csv": "user,page\n1,/a\n2,/b\n", "users.csv": "id,country\n1,NO\n" },
    commands: ["run clicks.ts left=clicks/ right=users.csv out/"],
    gives: "1\t/a\tNO\n2\t/b\tunknown\n",
  },
  "repeats.ts": {
    files: { in: "a\nb\na\nc\n" },
    commands: ["run repeats.ts in"],
    gives: "2 lines come 1 times\n1 lines come 2 times\n",
  },
  "grep.ts": {
    files: { "logs/a": "ERROR 1\nfine\nERROR 2\n" },
    commands: ["run grep.ts ERROR logs/ out/"],
    gives: "logs/a\t2\n",
  },
  "shout.ts": { files: WORDS, commands: ["run shout.ts in out"], gives: "B\t\nB A\t\n" },
};
