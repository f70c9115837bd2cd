import {defineConfig} from "vitest/config";

// Generous, because no test measures time.
const timeouts = {testTimeout: 240_000, hookTimeout: 240_000, expect: {poll: {timeout: 60_000}}};

/** These replace a whole module, so they cannot share a process with other tests. */
const MOCKING = ["test/loaders/paying-once.test.ts"];

export default defineConfig({
  test: {
    maxWorkers: "100%",
    projects: [
      {
        test: {
          ...timeouts,
          name: "node",
          include: ["test/**/*.test.ts"],
          exclude: ["test/{browser,real-model}/**", ...MOCKING],
          // Loading the source and starting a database anew for each file is slow.
          isolate: false,
          unstubEnvs: true,
          restoreMocks: true,
        },
      },
      {test: {...timeouts, name: "node-isolated", include: MOCKING}},
      {
        test: {
          ...timeouts,
          name: "browser",
          include: ["test/browser/**/*.test.ts"],
          globalSetup: "test/support/build-site.ts",
        },
      },
    ],
  },
});
