// Finds configuration files by name, in the folders that the `hadoop` command would put on its class path.
import { existsSync, statSync } from "node:fs";
import { delimiter, resolve } from "node:path";
import { HowdahError } from "../base/errors.js";

export function searchPath(): string[] {
  const { HADOOP_CONF_DIR, HADOOP_CLASSPATH = "", HADOOP_USER_CLASSPATH_FIRST } = process.env;
  if (HADOOP_CONF_DIR && !(existsSync(HADOOP_CONF_DIR) && statSync(HADOOP_CONF_DIR).isDirectory())) {
    throw new HowdahError(
      "CONF_NOT_FOUND",
      `HADOOP_CONF_DIR is ${HADOOP_CONF_DIR}, which is not a folder. Point it at the one that holds core-site.xml, or unset it.`,
    );
  }
  const classPath = HADOOP_CLASSPATH.split(delimiter);
  const folders = HADOOP_USER_CLASSPATH_FIRST ? [...classPath, HADOOP_CONF_DIR] : [HADOOP_CONF_DIR, ...classPath];
  return folders.filter((folder): folder is string => Boolean(folder));
}

/** The absolute path of `name` in the first of `folders` that has it. */
export function findIn(folders: readonly string[], name: string): string | undefined {
  return folders.map((folder) => resolve(folder, name)).find((path) => existsSync(path));
}
