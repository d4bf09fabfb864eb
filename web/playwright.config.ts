import { execSync } from "node:child_process";
import { defineConfig } from "@playwright/test";

/** Not the root, since the site must work from any folder. */
const FOLDER = "/some/folder/";
const PORT = process.env.LIFE_PORT ?? "4178";

export default defineConfig({
  projects: [
    { name: "tests", testDir: "tests", testMatch: "*.test.ts" },
    { name: "screenshots", testDir: "tests", testMatch: "screenshots.ts" },
    { name: "record", testDir: "tests", testMatch: "record-release.ts" },
    { name: "bench", testDir: "bench", testMatch: "*.bench.ts", timeout: 0 },
  ],
  fullyParallel: true,
  forbidOnly: true,
  workers: 2,
  reporter: "list",
  // Generous, since other builds may have the processor.
  timeout: 180_000,
  expect: { timeout: Number(process.env.LIFE_PATIENCE ?? 30_000) },
  use: {
    baseURL: `http://localhost:${PORT}${FOLDER}`,
    viewport: { width: 1440, height: 900 },
    permissions: ["clipboard-read", "clipboard-write"],
    actionTimeout: Number(process.env.LIFE_PATIENCE ?? 30_000),
    launchOptions: { executablePath: process.env.CHROMIUM ?? execSync("command -v chromium").toString().trim() },
  },
  webServer: { command: `vite preview --base ${FOLDER} --port ${PORT} --strictPort`, port: Number(PORT) },
});
