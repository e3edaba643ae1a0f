// Paths as text. `qualify` turns what a user typed into the form of file-system.ts, which the rest take.
import { posix } from "node:path";
import { HowdahError } from "../base/errors.js";
import type { Configuration } from "../conf/configuration.js";
import { loginName } from "../conf/expansion.js";
import { clientProperties } from "../conf/properties/client.js";

interface PathParts {
  /** In lower case; empty if the path names none. */
  readonly scheme: string;
  readonly authority: string;
  readonly pathname: string;
}

/** A colon starts a scheme only before a slash, so "12:30.log" is a file name. */
export function parsePath(path: string): PathParts {
  const match = /^([a-z][a-z0-9+.-]*):(?:\/\/([^/]*)|(?=\/))/i.exec(path);
  if (!match) return { scheme: "", authority: "", pathname: path };
  return { scheme: match[1]!.toLowerCase(), authority: match[2] ?? "", pathname: path.slice(match[0].length) || "/" };
}

/**
 * Resolves `path` against fs.defaultFS and the working folder, which on a cluster is /user/NAME.
 * Qualify a path once: a qualified local path has no scheme, so it needs `toUri` before it is qualified again.
 */
export function qualify(path: string, conf: Configuration): string {
  if (path === "")
    throw new HowdahError("INVALID_PATH", "A path is empty. Look for a stray comma or an unset variable.");
  const given = parsePath(path);
  const base = parsePath(conf.read(clientProperties.defaultFs));
  const scheme = given.scheme || base.scheme || "file";
  const authority = given.authority || (scheme === base.scheme ? base.authority : "");
  if (scheme !== "file") {
    const absolute = given.pathname.startsWith("/") ? given.pathname : `/user/${userName()}/${given.pathname}`;
    return `${scheme}://${authority}${posix.resolve(absolute)}`;
  }
  if (authority === "" || authority === "localhost") return posix.resolve(given.pathname);
  throw new HowdahError("INVALID_PATH", `${path} names the host "${authority}". A local path starts with file:///.`);
}

/** The user as Hadoop's simple authentication knows them. */
export function userName(): string {
  return process.env.HADOOP_USER_NAME || loginName();
}

export function isLocal(path: string): boolean {
  return path.startsWith("/");
}

/** The path with its scheme, as Hadoop prints it, which means the same under any fs.defaultFS. */
export function toUri(path: string): string {
  return isLocal(path) ? `file:${path}` : path;
}

/** "/" or "hdfs://namenode:8020/". */
export function rootPath(path: string): string {
  return isLocal(path) ? "/" : path.slice(0, path.length - parsePath(path).pathname.length + 1);
}

/** Appends `names` as they are: ".." is not resolved. */
export function joinPath(folder: string, ...names: string[]): string {
  return names.reduce((path, name) => (path.endsWith("/") ? path + name : `${path}/${name}`), folder);
}

/** The root is its own parent. */
export function parentPath(path: string): string {
  return path.slice(0, Math.max(path.lastIndexOf("/"), rootPath(path).length));
}

export function baseName(path: string): string {
  return path.slice(path.lastIndexOf("/") + 1);
}

/** True if `path` is `folder` or lies below it. */
export function contains(folder: string, path: string): boolean {
  return path === folder || path.startsWith(joinPath(folder, ""));
}

/** Orders names by their UTF-8 bytes. */
export function compareNames(a: string, b: string): number {
  let at = 0;
  while (at < a.length && a.charCodeAt(at) === b.charCodeAt(at)) at++;
  return (a.codePointAt(at) ?? -1) - (b.codePointAt(at) ?? -1);
}
