// The files that NodeManagers copy from HDFS into a container's working folder before it starts.
import { preview } from "../../base/display.js";
import { HowdahError } from "../../base/errors.js";
import type { Configuration } from "../../conf/configuration.js";
import { fileSystemFor } from "../../fs/index.js";
import { baseName, parsePath } from "../../fs/path.js";

export interface Wanted {
  /** Its path in the container. */
  readonly link: string;
  /** Qualified. */
  readonly path: string;
  readonly kind: "file" | "archive";
}

export interface Resource extends Wanted {
  readonly uri: string;
  readonly size: number;
  /** A NodeManager refuses the file if this is off by a millisecond. */
  readonly timestamp: number;
}

/** NodeManagers put both names between double quotes in a script, and escape nothing. */
const UNSAFE_IN_SCRIPT = /["$`\\\p{Cc}]/u;

export async function resourceOf(wanted: Wanted, conf: Configuration): Promise<Resource> {
  const { link, path } = wanted;
  const unsafe = [baseName(link), baseName(path)].find((name) => UNSAFE_IN_SCRIPT.test(name));
  if (unsafe) {
    throw new HowdahError(
      "CACHE_BAD_NAME",
      `YARN cannot deliver a file named ${preview(unsafe)}. Give it a name without quotes, dollar signs or backslashes.`,
    );
  }
  const status = await (await fileSystemFor(path, conf)).stat(path);
  if (!status) throw new HowdahError("FILE_NOT_FOUND", `Tasks need ${path}, which does not exist. Check the path.`);
  const { scheme, authority, pathname } = parsePath(path);
  const uri = `${scheme}://${authority}${escaped(pathname)}`;
  return { ...wanted, uri, size: status.length, timestamp: status.modificationTime };
}

function escaped(path: string): string {
  return path.split("/").map(encodeURIComponent).join("/");
}

/** The distributed cache, as job.xml gives it to the application master. */
export function cacheProperties(resources: readonly Resource[]): Record<string, string> {
  const lists = (kind: Wanted["kind"]): [string, string][] => {
    const name = `mapreduce.job.cache.${kind}s`;
    const column = (cell: (resource: Resource) => unknown): string =>
      resources
        .filter((resource) => resource.kind === kind)
        .map(cell)
        .join(",");
    return [
      [name, column(({ uri, link }) => `${uri}#${escaped(link)}`)],
      [`${name}.timestamps`, column(({ timestamp }) => timestamp)],
      [`${name}.filesizes`, column(({ size }) => size)],
      // Not public: a NodeManager shares them among this user's jobs only.
      [`${name}.visibilities`, column(() => false)],
    ];
  };
  return Object.fromEntries([...lists("file"), ...lists("archive")]);
}
