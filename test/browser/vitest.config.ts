// The tests that need Chromium, which .ci/browser-setup installs. `npm run test:browser` runs them.
import { defineConfig } from "vitest/config";
import base from "../../vitest.config.js";

export default defineConfig({
  resolve: base.resolve,
  test: {
    ...base.test,
    include: ["test/browser/*.test.ts"],
    fileParallelism: false,
    // Nothing waits for a fixed time, so patience costs only when a test fails.
    expect: { poll: { timeout: 40_000 } },
  },
});
