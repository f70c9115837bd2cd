import {defineConfig} from "vitest/config";

/** The tests that start no browser, command, server or site build. */
export default defineConfig({
  test: {
    include: ["test/{stats,tables,study,analysis,engine,charts}/**/*.test.ts", "test/architecture.test.ts"],
    isolate: false,
    maxWorkers: "100%",
    testTimeout: 240_000,
  },
});
