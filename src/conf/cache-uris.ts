// The URIs that the cache properties hold, "file:/dir/name#link": made from -files, -archives and -libjars, and read back.
import { existsSync, readdirSync, statSync } from "node:fs";
import { basename, join, resolve } from "node:path";
import { HowdahError, UsageError } from "../base/errors.js";
import type { Configuration } from "./configuration.js";
import { clientProperties } from "./properties/client.js";

const REMOTE = /^(hdfs|webhdfs|swebhdfs):\//i;

const FILE_SCHEME = /^file:(\/\/(localhost)?)?(?=\/)/i;

export interface CacheEntry {
  readonly kind: "files" | "archives";
  /** A local path, or one with its scheme. It is not percent-encoded. */
  readonly path: string;
  /** What tasks call it: the link after "#", or else the file's own name. */
  readonly name: string;
}

/** The files and archives of the distributed cache, each once. Two different ones under one name are an error. */
export function cacheEntries(conf: Configuration): CacheEntry[] {
  const byName = new Map<string, CacheEntry>();
  for (const kind of ["files", "archives"] as const) {
    for (const uri of conf.read(clientProperties[kind])) {
      const entry = { kind, ...parseCacheUri(uri) };
      const other = byName.get(entry.name) ?? entry;
      if (other.path !== entry.path || other.kind !== kind) {
        throw new HowdahError(
          "CACHE_NAME_TAKEN",
          `${other.path} and ${entry.path} would both reach tasks as ${entry.name}. ` +
            `Give one of them another name, as in ${entry.path}#other.`,
        );
      }
      byName.set(entry.name, entry);
    }
  }
  return [...byName.values()];
}

/** Reads one item of tmpfiles, tmparchives or tmpjars. */
export function parseCacheUri(uri: string): { path: string; name: string } {
  const [, location = uri, link] = /^([^#]*)#(.*)$/s.exec(uri) ?? [];
  const path = percentDecoded(location.replace(FILE_SCHEME, ""));
  const name = link || basename(path);
  if (!/^\.{0,2}$|[/\\]/.test(name)) return { path, name };
  throw new HowdahError("CACHE_BAD_NAME", `${uri} needs a plain file name after its "#", with no folder.`);
}

/** The URIs for one option's comma-separated list. Local files must exist; the submitter checks the others. */
export function cacheUris(option: string, list: string): string[] {
  return list.split(",").flatMap((item) => {
    if (item === "") throw new UsageError(`${option} has an empty name in "${list}". Put one comma between names.`);
    const isPattern = option === "-libjars" && !REMOTE.test(item) && /(^|\/)\*$/.test(item);
    return isPattern ? librariesIn(existingPath(option, item.slice(0, -1))) : cacheUri(option, item);
  });
}

/** The URI for one file, which may end in "#link". */
export function cacheUri(option: string, item: string): string {
  if (REMOTE.test(item)) return item.replaceAll(",", "%2C");
  const [, name = item, link = ""] = (existsSync(item) ? null : /^(.+)(#[^#]+)$/.exec(item)) ?? [];
  return fileUri(existingPath(option, name)) + link;
}

/** The absolute path of a local file that `option` names by path or by file: URI. */
export function existingPath(option: string, name: string): string {
  const written = name.replace(FILE_SCHEME, "");
  const path = [written, percentDecoded(written)].map((spelling) => resolve(spelling)).find((it) => existsSync(it));
  if (path) return path;
  throw new HowdahError("FILE_NOT_FOUND", `${option} names ${name}, which does not exist.${hint(option, written)}`);
}

function hint(option: string, name: string): string {
  if (/^[\w+.-]+:\//.test(name)) return ` It takes local ${option === "-conf" ? "" : "and HDFS "}files only.`;
  if (name.includes(",")) return ` Repeat ${option} for each file.`;
  if (name.includes("*")) return " Patterns are not expanded: list the files, with commas between them.";
  return ` Relative paths start at ${process.cwd()}.`;
}

function percentDecoded(text: string): string {
  return text.replace(/(%[\da-f]{2})+/gi, (escapes) => Buffer.from(escapes.replaceAll("%", ""), "hex").toString());
}

/** Escapes only what would end the path in a list of URIs, and the escape character itself. */
export function fileUri(path: string): string {
  return `file:${path.replace(/[%,#?\n]/g, encodeURIComponent)}`;
}

/** What "folder/*" stands for: the packages in it, and as in Java its jars. */
function librariesIn(folder: string): string[] {
  const paths = (statSync(folder).isDirectory() ? readdirSync(folder) : [])
    .sort()
    .map((name) => join(folder, name))
    .filter((path) => /\.jar$/i.test(path) || existsSync(join(path, "package.json")));
  if (paths.length > 0) return paths.map(fileUri);
  throw new HowdahError("FILE_NOT_FOUND", `-libjars names ${folder}/*, but that folder holds no package or jar.`);
}
