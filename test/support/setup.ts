// Runs before each test file: seeds the property tests and keeps the developer's own setup out.
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import fc from "fast-check";
import { afterAll } from "vitest";

fc.configureGlobal({ seed: Number(process.env.SEED ?? 1) });

if (!process.env.TEST_CLUSTER) {
  for (const name of Object.keys(process.env)) if (name.startsWith("HADOOP_")) delete process.env[name];
}

const state = mkdtempSync(join(tmpdir(), "howdah-state-"));
process.env.XDG_STATE_HOME = state;
afterAll(() => rmSync(state, { recursive: true, force: true }));
