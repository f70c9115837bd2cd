import {defineConfig} from "vitest/config";

// Generous, because no test measures time.
const timeouts = {testTimeout: 240_000, hookTimeout: 240_000, expect: {poll: {timeout: 60_000}}};

export default defineConfig({
  test: {
    maxWorkers: "100%",
    projects: [
      {test: {...timeouts, name: "node", include: ["test/**/*.test.ts"], exclude: ["test/{browser,real-model}/**"]}},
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
