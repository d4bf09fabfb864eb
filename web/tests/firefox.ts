// Downloads in Firefox, which tells Playwright too little about them to raise an event.

import { mkdirSync, readdirSync, readFileSync, rmSync } from "node:fs";
import { resolve } from "node:path";
import { expect } from "@playwright/test";

/** The folder that Firefox saves to. Each worker process has its own. */
export const FIREFOX_DOWNLOADS = resolve(import.meta.dirname, `../test-results/downloads-${process.pid}`);

/** Calls `start`, and returns the file that then appears. */
export async function downloadInFirefox(start: () => Promise<unknown>): Promise<Buffer> {
  rmSync(FIREFOX_DOWNLOADS, { recursive: true, force: true });
  mkdirSync(FIREFOX_DOWNLOADS, { recursive: true });
  await start();
  let content = Buffer.of();
  // Firefox makes an empty file first, and then renames a `.part` file to it.
  await expect(() => {
    const [name = "", ...others] = readdirSync(FIREFOX_DOWNLOADS);
    content = readFileSync(`${FIREFOX_DOWNLOADS}/${name}`);
    expect([content.length > 0, name.endsWith(".part"), others]).toEqual([true, false, []]);
  }).toPass();
  return content;
}
