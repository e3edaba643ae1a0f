// `howdah fs`: the arguments of Hadoop's file commands. The work is in fs-shell.ts, fs-print.ts and fs-copy.ts.
import type { Command } from "commander";
import { UsageError } from "../base/errors.js";
import type { Configuration } from "../conf/configuration.js";
import { Option } from "./commander.js";

const shell = () => import("./fs-shell.js");
const print = () => import("./fs-print.js");
const copy = () => import("./fs-copy.js");

export function addFsCommand(program: Command, conf: Configuration): void {
  const fs = program.command("fs").description("list, read, copy and remove files on HDFS or on this machine");
  // As in Hadoop, -h means readable sizes, and each command may start with a dash.
  const add = (name: string, usage: string, description: string): Command =>
    fs.command(name).alias(`-${name}`).arguments(usage).description(description).helpOption("--help");

  add("ls", "[paths...]", "list folders and files")
    .option("-R, --recursive", "list everything below them")
    .option("-d, --directory", "list a folder itself, not what it holds")
    .option("-C, --paths-only", "print paths alone")
    .option("-h, --human", "print sizes such as 1.5 GB")
    .action(async (paths, options) => (await shell()).ls(paths, options, conf));
  add("du", "[paths...]", "print the size of each entry of a folder")
    .option("-s, --summary", "print one total for each path")
    .option("-h, --human", "print sizes such as 1.5 GB")
    .action(async (paths, options) => (await shell()).du(paths, options, conf));
  add("cat", "<files...>", "print files as they are stored").action(async (paths) => (await print()).cat(paths, conf));
  add("text", "<files...>", "print files, decompressed, and SequenceFiles as lines").action(async (paths) =>
    (await print()).text(paths, conf),
  );
  add("put", "<paths...>", "copy local files or folders (- is stdin) to the last path")
    .option("-f, --force", "replace files that exist")
    .action(async (paths, options) => (await copy()).put(...sourcesAndTarget(paths, "."), options, conf));
  add("get", "<paths...>", "copy files or folders to the last path, which is local")
    .option("-f, --force", "replace files that exist")
    .action(async (paths, options) => (await copy()).get(...sourcesAndTarget(paths, "."), options, conf));
  add("getmerge", "<paths...>", "join files, or the files of a folder, into the last path, which is local")
    .option("-f, --force", "replace the file if it exists")
    .addOption(hadoopFlag("nl", "add a line break after each file"))
    .action(async (paths, options) => (await copy()).getmerge(...sourcesAndTarget(paths), options, conf));
  add("mkdir", "<folders...>", "make folders")
    .option("-p, --parents", "make their parents too, and accept folders that exist")
    .action(async (paths, options) => (await shell()).mkdir(paths, options, conf));
  add("mv", "<paths...>", "move files or folders to the last path, on the same file system").action(async (paths) =>
    (await shell()).mv(...sourcesAndTarget(paths), conf),
  );
  add("rm", "<paths...>", "remove files")
    .option("-r, --recursive", "remove folders too")
    .addOption(new Option("-R").implies({ recursive: true }).hideHelp())
    .option("-f, --force", "accept paths that do not exist")
    .addOption(hadoopFlag("skipTrash", "remove at once, even if the cluster keeps a trash"))
    .action(async (paths, options) => (await shell()).rm(paths, options, conf));
}

/** A whole word after one dash, which commander's own syntax for flags does not allow. */
function hadoopFlag(name: string, description: string): InstanceType<typeof Option> {
  return Object.assign(new Option(`--${name}`, description), { short: `-${name}`, flags: `-${name}` });
}

function sourcesAndTarget(paths: string[], defaultTarget?: string): [string[], string] {
  if (paths.length > 1) return [paths.slice(0, -1), paths.at(-1)!];
  if (defaultTarget === undefined) throw new UsageError(`Name a destination after ${paths[0]}.`);
  return [paths, defaultTarget];
}
