// A local folder as one .tar.gz. YARN fetches each staged file separately, so a tree of files travels in this form.

/** With `links` at "follow", the archive holds what each symbolic link points to. */
export async function* packFolder(folder: string, links: "keep" | "follow"): AsyncIterable<Buffer> {
  const { Pack } = await import("tar");
  const pack = new Pack({ cwd: folder, gzip: true, portable: true, strict: true, follow: links === "follow" });

  yield* pack.add(".").end();
}
