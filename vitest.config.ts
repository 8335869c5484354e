import { defineConfig } from "vitest/config";

export default defineConfig({
  test: {
    dir: "test",
    testTimeout: 120_000,
    // Removing a scratch folder that holds a whole `node_modules` is slow on a busy disk.
    hookTimeout: 120_000,
    maxWorkers: "100%",
    maxConcurrency: 2,
    // Loading the source anew for each file would take longer than most files' tests do.
    isolate: false,
    restoreMocks: true,
    unstubGlobals: true,
    setupFiles: "test/support/setup.ts",
  },
});
