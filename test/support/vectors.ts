// The answers recorded from real Hadoop, described in test/vectors/README.md.
import { readFileSync } from "node:fs";
import { fileURLToPath } from "node:url";

export function vectorPath(name: string) {
  return fileURLToPath(new URL(`../vectors/${name}`, import.meta.url));
}

export function vectors(name: string) {
  return JSON.parse(readFileSync(vectorPath(name), "utf8")).cases;
}
