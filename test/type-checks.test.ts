import { spawnSync } from "node:child_process";
import { join } from "node:path";
import { expect, test } from "vitest";
import { packageFile } from "../src/base/package-files.js";
import { folderWith } from "./support/files.js";

test("types flow to the mapper and reducer, and a wrong key or value does not compile", () => {
  const project = {
    extends: packageFile("tsconfig.json"),
    compilerOptions: { typeRoots: [packageFile("node_modules/@types")] },
    include: [packageFile("test/*type-checks.ts")],
  };
  const folder = folderWith({ "tsconfig.json": JSON.stringify(project) });
  const tsc = spawnSync(packageFile("node_modules/.bin/tsc"), ["-p", join(folder, "tsconfig.json")], {
    encoding: "utf8",
  });
  expect({ status: tsc.status, stdout: tsc.stdout }).toEqual({ status: 0, stdout: "" });
});
