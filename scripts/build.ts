// Builds dist/. A few shared chunks load several times faster than one file per module.
// Rolldown rather than esbuild, which turns each `const` into a `var` that V8 must load again in every hot loop.
import { cpSync, readdirSync, rmSync } from "node:fs";
import { mkdir } from "node:fs/promises";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { build } from "rolldown";

const root = fileURLToPath(new URL("..", import.meta.url));
const dist = join(root, "dist");

await mkdir(dist, { recursive: true });
for (const name of readdirSync(dist)) if (name !== "types") rmSync(join(dist, name), { recursive: true });

await build({
  cwd: root,
  input: {
    index: "./src/index.ts",
    cli: "./src/cli/bin.ts",
    worker: "./src/worker.ts",
    testing: "./src/testing/index.ts",
    "streaming-job": "./src/streaming-job.ts",
    "yarn-task": "./src/yarn-task.ts",
  },
  external: /^[^./]/,
  platform: "node",
  preserveEntrySignatures: "allow-extension",
  output: {
    dir: dist,
    format: "esm",
    comments: false,
    // What every start needs is one file. V8 folds constants only within a module, so that also speeds the engine.
    codeSplitting: { groups: [{ name: "core", test: /src\/index\.ts$|serve-attempts/ }] },
  },
});

// The pages of `howdah ui`. They borrow small functions from modules whose other parts need Node, and drop out.
cpSync(join(root, "src/ui/static"), join(dist, "ui"), { recursive: true });
await build({
  cwd: root,
  input: "./src/ui/pages/main.tsx",
  tsconfig: "./src/ui/pages/tsconfig.json",
  external: /^node:/,
  treeshake: { moduleSideEffects: "no-external" },
  output: { dir: join(dist, "ui"), minify: true },
});
