import { execSync } from "node:child_process";
import { defineConfig } from "@playwright/test";
import { FIREFOX_DOWNLOADS } from "./tests/firefox";

/** Not the root, since the site must work from any folder. */
const FOLDER = "/some/folder/";
const PORT = process.env.LIFE_PORT ?? "4178";

/** Returns the program that a variable names, or else the first of these on the path. */
function programFor(variable: string, ...names: string[]): string {
  return (
    process.env[variable] ??
    execSync(`${names.map((name) => `command -v ${name}`).join(" || ")} || true`)
      .toString()
      .trim()
  );
}

export default defineConfig({
  projects: [
    { name: "tests", testDir: "tests", testMatch: "*.test.ts" },
    {
      name: "firefox",
      testDir: "tests",
      testMatch: "*.test.ts",
      grep: /by mouse|editing|a reload keeps|releases/,
      // Playwright drives a stock Firefox through WebDriver BiDi. From 1.65 on it sends a command that Debian's lacks.
      use: {
        browserName: "firefox",
        channel: "moz-firefox",
        permissions: [],
        launchOptions: {
          executablePath: programFor("FIREFOX", "firefox-esr", "firefox"),
          downloadsPath: FIREFOX_DOWNLOADS,
          firefoxUserPrefs: { "dom.events.testing.asyncClipboard": true },
        },
      },
    },
    { name: "screenshots", testDir: "tests", testMatch: "screenshots.ts" },
    { name: "record", testDir: "tests", testMatch: "record-release.ts" },
    { name: "bench", testDir: "bench", testMatch: "*.bench.ts", timeout: 0 },
  ],
  fullyParallel: true,
  forbidOnly: true,
  workers: 2,
  // A browser that crashes fails whichever test it is in. A test that passes only the second time is listed as flaky.
  retries: 1,
  reporter: "list",
  // Generous, since other builds may have the processor.
  timeout: 180_000,
  expect: { timeout: Number(process.env.LIFE_PATIENCE ?? 30_000) },
  use: {
    baseURL: `http://localhost:${PORT}${FOLDER}`,
    viewport: { width: 1440, height: 900 },
    permissions: ["clipboard-read", "clipboard-write"],
    actionTimeout: Number(process.env.LIFE_PATIENCE ?? 30_000),
    launchOptions: { executablePath: programFor("CHROMIUM", "chromium") },
  },
  webServer: { command: `vite preview --base ${FOLDER} --port ${PORT} --strictPort`, port: Number(PORT) },
});
