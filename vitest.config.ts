import { fileURLToPath } from "node:url";
import { defineConfig } from "vitest/config";

const source = (path: string): string => fileURLToPath(new URL(`src/${path}`, import.meta.url));

export default defineConfig({
  resolve: { alias: { "howdah/testing": source("testing/index.ts"), howdah: source("index.ts") } },
  test: {
    include: ["src/**/*.test.ts", "test/*.test.ts"],
    globalSetup: "test/support/build-first.ts",
    setupFiles: "test/support/setup.ts",
    // Most tests wait on a process or a thread, so no core need be kept for Vitest itself.
    maxWorkers: "100%",
    testTimeout: 120_000,
    hookTimeout: 120_000,
  },
});
