import { defineConfig } from "vitest/config";

const PATIENT = { poll: { timeout: 30_000, interval: 100 } };

export default defineConfig({
  test: {
    projects: [
      { test: { name: "unit", include: ["test/**/*.test.ts"] } },
      { test: { name: "measure", include: ["measure/*.measure.ts"], fileParallelism: false, testTimeout: 900_000 } },
      { test: { name: "figures", include: ["measure/*.figures.ts"], testTimeout: 600_000, expect: PATIENT } },
      {
        test: {
          name: "browser",
          include: ["e2e/**/*.test.ts"],
          // WebGL runs in software on test machines, so one browser is all that they can carry.
          fileParallelism: false,
          testTimeout: 180_000,
          hookTimeout: 60_000,
          expect: PATIENT,
        },
      },
    ],
  },
});
