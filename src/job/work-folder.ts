// Private folders in which the client makes and unpacks bundles. They are all removed when the process exits.
import { mkdirSync, realpathSync } from "node:fs";
import { join } from "node:path";
import { threadId } from "node:worker_threads";
import { ownedFolder, removeFolder, temporaryRoot } from "../fs/scratch.js";

let root: string | undefined;
let folders = 0;

export function newWorkFolder(): string {
  if (root === undefined) {
    const made = realpathSync(ownedFolder(temporaryRoot("bundles"), `${process.pid}-${threadId}-${Date.now()}`));
    process.once("exit", () => removeFolder(made));
    root = made;
  }
  const folder = join(root, String(folders++));
  mkdirSync(folder, { recursive: true });
  return folder;
}

export async function withWorkFolder<T>(work: (folder: string) => Promise<T>): Promise<T> {
  const folder = newWorkFolder();
  try {
    return await work(folder);
  } finally {
    removeFolder(folder);
  }
}
