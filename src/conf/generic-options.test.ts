import { join } from "node:path";
import { afterEach, describe, expect, test, vi } from "vitest";
import { folderWith } from "../../test/support/files.js";
import { vectors } from "../../test/support/vectors.js";
import { HowdahError } from "../base/errors.js";
import { Configuration } from "./configuration.js";
import { GenericOptionsParser } from "./generic-options.js";
import { replacementOf } from "./old-names.js";
import { Configured, ToolRunner } from "./tool.js";

vi.mock("../base/log.js");
const home = process.cwd();
afterEach(() => process.chdir(home));

function enter(files = {}) {
  const folder = folderWith(files);
  process.chdir(folder);
  return folder;
}

function parse(...args) {
  const conf = new Configuration(false);
  const { remainingArgs } = new GenericOptionsParser(conf, args);
  return { properties: Object.fromEntries(conf), remainingArgs };
}

const gives = (properties, ...remainingArgs) => ({ properties, remainingArgs });
const ERROR = "an error";

/** Where howdah's answer is not Hadoop's. Every other hazard is an error. docs/differences.md lists them. */
const OWN_ANSWERS = {
  "doc-D-after-paths": gives({ "mapreduce.job.reduces": "5" }, "in", "out"),
  "option-after-positional": gives({ k: "v" }, "in", "out"),
  "options-around-positional": gives({ a: "1", b: "2" }, "in"),
  "unknown-option-first": gives({ k: "v" }, "-verbose", "in"),
  "unknown-option-later": gives({ k: "v", j: "w" }, "--verbose"),
  "empty-argument": gives({ a: "1" }, ""),
  "fs-repeated": gives({ "fs.defaultFS": "file:///b" }),
  "files-repeated": gives({ tmpfiles: "file:${CWD}/a.txt,file:${CWD}/b.txt" }),
  "archives-repeated": gives({ tmparchives: "file:${CWD}/x.zip,file:${CWD}/y.tar.gz" }),
  "files-space": gives({ tmpfiles: "file:${CWD}/my file.txt" }),
  "D-empty-key": ERROR,
};

function hadoopAnswer({ error, properties, remainingArgs }) {
  if (error) return ERROR;
  // Hadoop also lists a value under its old name, and leaves itself a note that the parser ran.
  const current = Object.entries(properties).filter(([name]) => !replacementOf(name) && !name.endsWith("parser.used"));
  return gives(Object.fromEntries(current), ...remainingArgs);
}

/**
 * Random cases meet two hazards unmarked: Hadoop takes no option after another argument, and only the first -files.
 * This is the line without what Hadoop passed over. The marked cases show what howdah does with that.
 */
function asHadoopSawIt(argv, remainingArgs) {
  const options = argv.slice(0, remainingArgs.length > 0 ? argv.indexOf(remainingArgs[0]) : undefined);
  const again = options.lastIndexOf("-files");
  if (again > options.indexOf("-files")) options.splice(again, 2);
  return [...options, "--", ...remainingArgs];
}

const MEET_HAZARDS = /^random-(25|30|32|36|44|51|52|58|59|61|64|66|76)$/;

test.each(vectors("generic-options.json"))("$name", ({ name, hazard, inputs, expected }) => {
  const argv = MEET_HAZARDS.test(name) ? asHadoopSawIt(inputs.argv, expected.remainingArgs) : inputs.argv;
  const folder = enter(Object.fromEntries(Object.entries(inputs.files ?? {}).map(([file, { text }]) => [file, text])));
  const inFolder = (value) => JSON.parse(JSON.stringify(value).replaceAll("${CWD}", folder));
  const wanted = inFolder(OWN_ANSWERS[name] ?? (hazard ? ERROR : hadoopAnswer(expected)));
  if (wanted === ERROR) expect(() => parse(...inFolder(argv))).toThrow(HowdahError);
  else expect(parse(...inFolder(argv))).toEqual(wanted);
});

test("the options of Streaming and of the file shell pass through", () => {
  const others = ["-file", "a.py", "-input", "in", "-cmdenv", "A=b", "-ls", "-d", "-f"];
  expect(parse(...others, "-Dk=v")).toEqual(gives({ k: "v" }, ...others));
});

test("a program with options of its own can still see where they end", () => {
  expect(new GenericOptionsParser(["-Dk=v", "a", "--", "-b"]).unparsedArgs).toEqual(["a", "--", "-b"]);
});

test("-jt with an address picks YARN", () => {
  expect(parse("-jt", "rm.invalid:8032").properties).toEqual({
    "mapreduce.framework.name": "yarn",
    "yarn.resourcemanager.address": "rm.invalid:8032",
  });
});

test("-libjars takes the packages of a folder", () => {
  const folder = enter({ "lib/a/package.json": "{}", "lib/notes.txt": "" });
  expect(parse("-libjars", "lib/*").properties.tmpjars).toBe(`file:${folder}/lib/a`);
});

test("a cache file may lie below a folder with a comma or a # in its name", () => {
  const folder = enter({ "C#, 100%/a.txt": "" });
  process.chdir(join(folder, "C#, 100%"));
  expect(parse("-files", "a.txt#b,hdfs:///c").properties.tmpfiles).toBe(
    `file:${folder}/C%23%2C 100%25/a.txt#b,hdfs:///c`,
  );
});

test.each([
  [["-D", "k"], /-D takes name=value.*"k"/],
  [["-conf"], /-conf needs a value/],
  [["-conf", "absent.xml"], /-conf names absent.xml, which does not exist/],
  [["-conf", "a.xml,b.xml"], /Repeat -conf/],
  [["-conf", "."], /it is a folder/],
  [["-files", "absent.txt#link"], /-files names absent.txt, which does not exist/],
  [["-files", "*.txt"], /Patterns are not expanded/],
])("%j says what is wrong", (args, message) => {
  enter();
  expect(() => parse(...args)).toThrow(message);
});

describe("ToolRunner", () => {
  class Echo extends Configured {
    async run(args) {
      this.seen = [this.getConf().get("color"), this.getConf().get("size"), args];
      return 3;
    }
  }

  test("gives the tool its options and arguments, and returns its status", async () => {
    const tool = new Echo();
    tool.getConf().set("size", "10");
    expect(await ToolRunner.run(tool, ["in", "-D", "color=red", "out"])).toBe(3);
    expect(tool.seen).toEqual(["red", "10", ["in", "out"]]);
  });

  test("uses the configuration that it is given", async () => {
    const [conf, tool] = [new Configuration(), new Echo()];
    await ToolRunner.run(conf, tool, ["-Dcolor=red"]);
    expect(tool.getConf()).toBe(conf);
    expect(conf.get("color")).toBe("red");
  });

  test("prints the generic options", () => {
    const write = vi.fn();
    ToolRunner.printGenericCommandUsage({ write });
    expect(write).toHaveBeenCalledWith(expect.stringContaining("-libjars"));
  });
});
