// Records what a release of the page stores in a browser, and the links that it makes. `releases.test.ts` opens them.

import { readFileSync, writeFileSync } from "node:fs";
import { expect, test } from "./site";
import { dumpStorage, RELEASES } from "./stored-data";

test("record the store and the links", async ({ site, page }) => {
  const upload = (name: string) => ({ name, buffer: readFileSync(`${RELEASES}/${name}`) });
  const links: { fragment: string; cells: string }[] = [];
  async function recordLink(): Promise<void> {
    await site.button("Share").click();
    await site.button("Copy link").click();
    await expect(site.notice).toContainText("Copied");
    links.push({ fragment: new URL(await site.clipboard()).hash, cells: await site.cells() });
  }
  await site.open("gosper", { gen: "100", view: "4,-2,8" });
  await recordLink();
  await site.open("x = 4, y = 1, rule = WireWorld:T20,10\nBA2C!", { gen: "1" });
  await recordLink();
  await site.open("glider");
  await site.drop(upload("Slide.rule"));
  await expect(page.locator(".chip")).toHaveText("Slide");
  await recordLink();
  await site.drop(upload("history.rle"));
  await expect(page.locator(".chip")).toHaveText("LifeHistory");
  await site.goTo("33");
  await site.reaches(33);
  await site.button("Settings").click();
  await page.getByLabel("Dark").check();
  const cells = await site.cells();
  // The new generation is saved within three seconds.
  await page.waitForTimeout(4000);
  const record = { links, cells, storage: await page.evaluate(dumpStorage) };
  writeFileSync(`${process.env.LIFE_RELEASE}/page.json`, JSON.stringify(record) + "\n");
});
