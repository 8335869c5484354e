import { defineConfig } from "vitest/config";

export default defineConfig({
  test: { dir: "test", testTimeout: 120_000, maxWorkers: "100%", maxConcurrency: 2 },
});
