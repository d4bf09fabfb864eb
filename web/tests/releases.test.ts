// What earlier releases kept in a browser, and the links that they made, still open. `record-release.ts` recorded them.

import { existsSync, readdirSync, readFileSync } from "node:fs";
import { expect, test } from "./site";
import { RELEASES, restoreStorage, type StoredData } from "./stored-data";

interface Recorded {
  links: { fragment: string; cells: string }[];
  /** The cells that the tab showed when its storage was recorded. */
  cells: string;
  storage: StoredData;
}

const files = readdirSync(RELEASES).map((release) => `${RELEASES}/${release}/page.json`);
const releases = files.filter(existsSync).map((file) => JSON.parse(readFileSync(file, "utf8")) as Recorded);

test("released links show the same cells", async ({ site, page }) => {
  expect(releases).not.toEqual([]);
  for (const { fragment, cells } of releases.flatMap((release) => release.links)) {
    await page.goto("about:blank");
    await page.goto(`./${fragment}`);
    await site.reaches(new URLSearchParams(fragment.slice(1)).get("gen") ?? "");
    expect(await site.cells()).toBe(cells);
  }
});

for (const [number, { cells, storage }] of releases.entries()) {
  test(`the work, settings and rule files of release ${number + 1} are restored`, async ({ site, page }) => {
    // A page of the same origin that runs no script.
    await page.route("**/blank", (route) =>
      route.fulfill({ contentType: "text/html", body: "<link rel=icon href=data:,>" }),
    );
    await page.goto("./blank");
    await page.evaluate(restoreStorage, storage);
    await page.goto("./");
    await site.reaches(33);
    expect(await site.cells()).toBe(cells);
    await site.button("Settings").click();
    await expect(page.getByLabel("Dark")).toBeChecked();
    await site.open("x = 1, y = 1, rule = Slide\nB!", { gen: "5" });
    expect(await site.cells()).toContain("Pos=5,0");
  });
}
