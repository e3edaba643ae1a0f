// job.split and job.splitmetainfo, from which the application master makes map tasks and places them near their data.
//
// Each map is a CombineFileSplit with one "path": a slash, then our description of the map as base64url. The JVM
// never opens it, and hands it to the task.
import { ByteWriter } from "../../base/byte-writer.js";
import { readVint, vintSize, writeVint } from "../../base/vint.js";
import { inputBytes, type PlannedMap } from "../plan.js";
import { writeField } from "./wire.js";

const SPLIT_CLASS = "org.apache.hadoop.mapred.lib.CombineFileSplit";
const VERSION = 1;
/** Hadoop keeps no more by default. */
const MAX_HOSTS = 10;
/** The total length, a count, one length and a count come before the path. */
const PATH_OFFSET = 8 + 4 + 8 + 4;

export interface StoredSplit {
  readonly path: string;
  readonly length: number;
  readonly hosts: readonly string[];
}

export function storedSplit(map: PlannedMap): StoredSplit {
  const bytesByHost = new Map<string, number>();
  for (const { hosts = [], length } of map.splits) {
    for (const host of hosts) bytesByHost.set(host, (bytesByHost.get(host) ?? 0) + length);
  }
  const described = { ...map, splits: map.splits.map(({ hosts: _, ...split }) => split) };
  return {
    path: `/${Buffer.from(JSON.stringify(described)).toString("base64url")}`,
    length: inputBytes(map),
    hosts: [...bytesByHost.keys()].sort((a, b) => bytesByHost.get(b)! - bytesByHost.get(a)!).slice(0, MAX_HOSTS),
  };
}

/** `body` is one split of job.split without its class name, which is how Pipes delivers it. */
export function mapOf(body: Buffer): PlannedMap {
  const start = PATH_OFFSET + vintSize(body[PATH_OFFSET]!);
  const path = body.toString("latin1", start, start + readVint(body, PATH_OFFSET));
  return JSON.parse(Buffer.from(path.slice(1), "base64url").toString());
}

/** The contents of both files, by name. */
export function splitFiles(stored: readonly StoredSplit[]): Record<"job.split" | "job.splitmetainfo", Buffer> {
  const splits = new ByteWriter();
  splits.text("SPL");
  splits.int32(VERSION);
  const index = new ByteWriter();
  index.text("META-SPL");
  writeVint(index, VERSION);
  writeVint(index, stored.length);
  for (const split of stored) {
    writeVint(index, split.hosts.length);
    for (const host of split.hosts) writeField(index, host);
    writeVint(index, splits.length);
    writeVint(index, split.length);
    writeSplit(splits, split);
  }
  return { "job.split": splits.written(), "job.splitmetainfo": index.written() };
}

function writeSplit(out: ByteWriter, { path, length }: StoredSplit): void {
  const int64 = (value: number): void => {
    out.int32(Math.floor(value / 2 ** 32));
    out.int32(value | 0);
  };
  writeField(out, SPLIT_CLASS);
  int64(length);
  // Three lists of one item: lengths, paths and start offsets.
  out.int32(1);
  int64(length);
  out.int32(1);
  writeField(out, path);
  out.int32(1);
  int64(0);
}
