// Names a process, so that another can later tell whether what it left behind is still in use.
import { existsSync, readFileSync, readlinkSync } from "node:fs";
import { hostname } from "node:os";
import { errorCode } from "./errors.js";

export interface ProcessIdentity {
  /** Where `pid` means this process. */
  readonly host: string;
  readonly pid: number;
  /** Tells apart processes that had the same pid, where the system says when they started. */
  readonly started: string | undefined;
}

function startOf(pid: number): string | undefined {
  const path = `/proc/${pid}/stat`;
  if (!existsSync(path)) return undefined;
  const [state, ...fields] = readFileSync(path, "latin1")
    .replace(/^.*\) /s, "")
    .split(" ");
  return state === "Z" ? "ended" : fields[18];
}

/** Containers can share a host name and a folder, and still not see each other's processes. */
export function thisHost(): string {
  const namespace = "/proc/self/ns/pid";
  return existsSync(namespace) ? `${hostname()} ${readlinkSync(namespace)}` : hostname();
}

export function thisProcess(): ProcessIdentity {
  return { host: thisHost(), pid: process.pid, started: startOf(process.pid) };
}

/** False if that cannot be known, as for a process on another host. */
export function hasEnded({ host, pid, started }: ProcessIdentity): boolean {
  if (host !== thisHost()) return false;
  try {
    process.kill(pid, 0);
    return startOf(pid) !== started;
  } catch (error) {
    return errorCode(error) !== "EPERM";
  }
}
