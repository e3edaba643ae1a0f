// Picks the file system that holds a path.
import { HowdahError } from "../base/errors.js";
import type { Configuration } from "../conf/configuration.js";
import { inputProperties } from "../conf/properties/input.js";
import type { FileSystem } from "./file-system.js";
import { LocalFileSystem } from "./local.js";
import { isLocal } from "./path.js";

/** `path` is qualified. */
export async function fileSystemFor(path: string, conf: Configuration): Promise<FileSystem> {
  if (isLocal(path)) return new LocalFileSystem(conf.read(inputProperties.localBlockSize));
  if (/^(hdfs|s?webhdfs):/.test(path)) return (await import("./webhdfs/webhdfs.js")).webHdfsFor(path, conf);
  throw new HowdahError(
    "UNKNOWN_FILE_SYSTEM",
    `howdah has no file system for ${path}. Use a local path, or one that starts with hdfs://, webhdfs:// or swebhdfs://.`,
  );
}
