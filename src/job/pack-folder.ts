// A local folder as one .tar.gz. YARN fetches each staged file separately, so a tree of files travels in this form.
import { createReadStream } from "node:fs";
import { join } from "node:path";
import { removeFolder } from "../fs/scratch.js";
import { newWorkFolder } from "./work-folder.js";

/** With `links` at "follow", the archive holds what each symbolic link points to. */
export async function* packFolder(folder: string, links: "keep" | "follow"): AsyncIterable<Buffer> {
  const { create } = await import("tar");
  const work = newWorkFolder();
  const file = join(work, "packed");
  try {
    // tar's stream cannot be stopped: after a failure or a kill it would go on reading files that are being removed.
    create({ sync: true, file, cwd: folder, gzip: true, portable: true, strict: true, follow: links === "follow" }, [
      ".",
    ]);
    yield* createReadStream(file);
  } finally {
    removeFolder(work);
  }
}
