import { Pack } from "tar";
import { expect } from "vitest";
import { folderWith } from "../files.js";
import { type ContractCase, linesIn } from "./case.js";

const JOB = `
import { readFileSync } from "node:fs";
import { defineJob, t } from "howdah";
import shout from "shout";
import greeting from "greeting";

export default defineJob({
  key: t.text,
  value: t.text,
  mapper(_offset, line, context) {
    const [name, file] = line.split("/");
    context.write(line, shout(readFileSync([context.cacheFile(name), file].filter(Boolean).join("/"), "utf8")));
  },
  reducer(key, texts, context) {
    for (const text of texts) context.write(key, greeting + text + context.conf.get("test.suffix"));
  },
});`;

export const sideFiles: ContractCase = {
  name: "cache files, a folder, an archive, a bundled npm package and one in -libjars",
  files: async () => ({
    "in/names": "a b+象.txt\njob.xml\ntables/t\npacked/p\n",
    "job.ts": JOB,
    "a b+象.txt": "file",
    other: "linked",
    "tables/t": "folder",
    "archive.tgz": await new Pack({ cwd: folderWith({ p: "archive" }), gzip: true }).add("p").end().concat(),
    "node_modules/shout/package.json": '{ "name": "shout", "version": "1.0.0" }',
    "node_modules/shout/index.js": "module.exports = (text) => text.toUpperCase();",
    "node_modules/greeting/package.json": '{ "name": "greeting", "version": "1.0.0" }',
    "node_modules/greeting/index.js": 'module.exports = require("fs").readFileSync(__dirname + "/text", "utf8");',
    "node_modules/greeting/text": "hello ",
  }),
  command: (input, output) => [
    ...["run", "job.ts", "-files", "a b+象.txt,other#job.xml,tables", "-archives", "archive.tgz#packed"],
    ...["-libjars", "node_modules/greeting", input, output],
  ],
  properties: { "test.suffix": "\u0001<&>" },
  check({ output }) {
    const texts = { "a b+象.txt": "FILE", "job.xml": "LINKED", "packed/p": "ARCHIVE", "tables/t": "FOLDER" };
    expect(linesIn(output)).toEqual(Object.entries(texts).map(([name, text]) => `${name}\thello ${text}\u0001<&>`));
  },
};
