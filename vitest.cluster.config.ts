// The tests that need real Hadoop daemons. `npm run test:cluster` starts a cluster for each project.
import { defineConfig } from "vitest/config";
import base from "./vitest.config.js";

const project = (name: string, include: string) => ({ extends: true as const, test: { name, include: [include] } });

export default defineConfig({
  resolve: base.resolve,
  test: {
    projects: [project("plain", "test/cluster/*.test.ts"), project("secure", "test/cluster/secure/*.test.ts")],
    globalSetup: base.test?.globalSetup,
    setupFiles: base.test?.setupFiles,
    env: { TEST_CLUSTER: "1" },
    // Some tests kill daemons.
    fileParallelism: false,
    testTimeout: 300_000,
    hookTimeout: 300_000,
  },
});
