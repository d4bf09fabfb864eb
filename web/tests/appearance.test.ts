// Tests of what the canvas shows, and of accessibility.

import { AxeBuilder } from "@axe-core/playwright";
import { cellsAfter, liveCells } from "./command-line";
import { onEachScreen, PANELS } from "./screens";
import { type Cell, expect, LIVE_COLOUR, test } from "./site";

const WHITE = "255,255,255";

onEachScreen(() => {
  test.use({ reducedMotion: "reduce" });

  test("axe finds no serious violation in any panel, and nothing sticks out", async ({ site, page }) => {
    await site.open("pulsar", { rule: "LifeHistory" });
    await site.paste("nonsense");
    await expect(site.notice).toBeVisible();
    await site.goTo("soon");
    for (const name of ["Select", "Stamp", "Draw", ...PANELS]) {
      await site.button(name).dispatchEvent("click");
      if (name === "Patterns") await page.locator(".gallery img").first().waitFor();
      if (name === "Inspect")
        await site
          .button("Take a census")
          .click()
          .then(() => page.locator("table").waitFor());
      const { violations } = await new AxeBuilder({ page }).analyze();
      const serious = violations.filter(({ impact }) => impact === "serious" || impact === "critical");
      expect(
        serious.map(({ id, nodes }) => `${id}: ${nodes.map((node) => node.html).join()}`),
        name,
      ).toEqual([]);
      const outside = await page
        .locator("button:not(.swatch), input, select")
        .evaluateAll((all) => all.filter((control) => control.getBoundingClientRect().right > innerWidth).length);
      expect(outside, name).toBe(0);
    }
  });
});

for (const deviceScaleFactor of [1, 1.25, 1.5, 3]) {
  test.describe(`at a pixel ratio of ${deviceScaleFactor}`, () => {
    test.use({ deviceScaleFactor, viewport: { width: 800, height: 700 } });

    test("no pixel blends two cells", async ({ site, page }) => {
      await site.open("random:300x300", { view: "150,150,3" });
      await page.mouse.move(400, 350);
      await page.mouse.down();
      await page.mouse.move(407.3, 354.6);
      const diagonal = Array.from({ length: 900 }, (_, at): Cell => [at / 4 - 100, at / 5 - 100]);
      await expect.poll(async () => new Set(await site.coloursAt(diagonal))).toEqual(new Set([WHITE, LIVE_COLOUR]));
      await expect(site.canvas).toHaveJSProperty("width", 800 * deviceScaleFactor);
    });
  });
}

test("a hexagonal rule is drawn on hexagons", async ({ site }) => {
  await site.open("glider", { rule: "B2/S34H", gen: "3", view: "0,0,32" });
  const cells = Array.from({ length: 81 }, (_, at): Cell => [(at % 9) - 4, Math.floor(at / 9) - 4]);
  const shown = async () => {
    // Straight above the middle of a hexagon lies its corner, further out than a square's side.
    const colours = await site.coloursAt(cells.map(([x, y]) => [32 * (x - y / 2), 28 * y - 16]));
    return new Set(cells.filter((_, at) => colours[at] === LIVE_COLOUR).map((cell) => cell.join(" ")));
  };
  await expect.poll(shown).toEqual(liveCells(cellsAfter("glider", 3, "--rule", "B2/S34H")));
});

test("colours follow the theme, and the age of cells", async ({ site, page }) => {
  await site.open("3o!", { view: "1,0,24" });
  const colours = () =>
    site.coloursAt([
      [0, 0],
      [0, 24],
      [48, 48],
    ]);
  await page.keyboard.type("...");
  await expect.poll(colours).toEqual([LIVE_COLOUR, LIVE_COLOUR, WHITE]);
  await page.keyboard.type("a");
  await expect.poll(colours).toEqual([LIVE_COLOUR, "213,94,0", WHITE]);
  await page.emulateMedia({ colorScheme: "dark" });
  await expect.poll(colours).toEqual(["242,244,248", "245,166,35", "16,19,24"]);
  await site.button("Settings").click();
  await page.getByLabel("Light").check();
  await page.reload();
  await expect(page.locator("html")).toHaveAttribute("data-theme", "light");
});

test("with reduced motion the gun waits to be played", async ({ site, page }) => {
  await page.emulateMedia({ reducedMotion: "reduce" });
  await page.goto("./");
  await site.reaches(0);
  expect(await site.cells()).toBe(cellsAfter("gosper", 0));
  await page.keyboard.press("Space");
  await site.passes(0);
});

test("the view follows the pointer while the worker does not answer", async ({ site, page }) => {
  await site.open("block", { view: "0,0,12" });
  await expect.poll(() => site.coloursAt([[0, 0]])).toEqual([LIVE_COLOUR]);
  await page.workers()[0]?.evaluate("setTimeout(() => { for (;;); })");
  await page.mouse.move(600, 400);
  await page.mouse.down();
  await page.mouse.move(700, 450);
  await expect
    .poll(() =>
      site.coloursAt([
        [0, 0],
        [100, 50],
      ]),
    )
    .toEqual([WHITE, LIVE_COLOUR]);
});

test("the site carries the notices of what is built into it", async ({ request }) => {
  expect(await (await request.get("licences.md")).text()).toContain("preact");
  const ofEngine = await (await request.get("licences-of-engine.txt")).text();
  for (const notice of ["num-bigint", "Apache License", "Bitstream"]) expect(ofEngine).toContain(notice);
  expect(ofEngine).not.toContain("ratatui");
});
