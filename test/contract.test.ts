// The local runner's side of the contract between the runners.
import { test } from "vitest";
import { runCase } from "./support/contract/case.js";
import { CONTRACT } from "./support/contract/index.js";
import { folderWith, readFolder } from "./support/files.js";

test.each(CONTRACT.map((each) => [each.name, each] as const))("%s", async (_name, each) => {
  const folder = folderWith(await each.files());
  const run = await runCase(each, folder, "in", "out");
  const files = Object.entries(readFolder(`${folder}/out`, "base64"));
  await each.check({
    ...run,
    output: Object.fromEntries(files.map(([name, text]) => [name, Buffer.from(text, "base64")])),
  });
});
