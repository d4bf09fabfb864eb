// Tests of each feature of the page, by mouse, by keyboard and by touch.

import { once } from "node:events";
import { readFileSync } from "node:fs";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { cellsAfter, cellsIn, cellsOf, life, liveCells, reportOf, root } from "./command-line";
import { INPUT_METHODS } from "./input-devices";
import { CELL, type Cell, EDITING_VIEW, EMPTY, expect, LIVE_COLOUR, type Site, test } from "./site";

/** Returns the cells near the origin that are drawn alive, if cells are `width` wide and (`middle`, 0) is centred. */
async function cellsOnScreen(site: Site, width = CELL, middle = 0): Promise<Set<string>> {
  const cells = Array.from({ length: 11 * 11 }, (_, at): Cell => [(at % 11) - 5, Math.floor(at / 11) - 5]);
  const colours = await site.coloursAt(cells.map(([x, y]) => [(x - middle) * width, y * width]));
  return new Set(cells.filter((_, at) => colours[at] === LIVE_COLOUR).map((cell) => cell.join(" ")));
}

for (const { method, device, inputFor } of INPUT_METHODS) {
  test.describe(`by ${method}`, () => {
    test.use(device);

    test("it opens on a running gun, and has a gallery to search", async ({ site, page }) => {
      const input = inputFor(site);
      await page.goto("./");
      await site.passes(5);
      await input.press(site.button("Pause"));
      expect(await site.cells()).toBe(cellsAfter("gosper", await site.exact("generation")));
      await input.press(site.button("Patterns"));
      await page.getByRole("searchbox").fill("weekender spaceship");
      await expect(page.locator(".gallery li")).toHaveCount(1);
      await expect(page.locator(".gallery img")).not.toHaveJSProperty("naturalWidth", 0);
      await input.press(site.button("Weekender"));
      await expect(page.getByRole("heading", { level: 1 })).toHaveText("Weekender");
      expect(await site.cells()).toBe(cellsAfter("weekender", 0));
    });

    test("a pattern is picked or typed", async ({ site, page }) => {
      const input = inputFor(site);
      await site.open("glider");
      await input.press(site.button("Patterns"));
      await input.press(page.getByText("Paste or type a pattern"));
      await page.getByLabel("Pattern", { exact: true }).fill("xq4_6frc");
      await input.press(site.button("Open"));
      expect(await site.cells()).toBe(cellsAfter("xq4_6frc", 0));
      if (!(await site.button("Open a file").isVisible())) await input.press(site.button("Patterns"));
      const path = `${root}/tests/cases/gzip-plain.rle.gz`;
      await site.pick(() => input.press(site.button("Open a file")), { name: "a.rle.gz", buffer: readFileSync(path) });
      await expect(site.notice).toContainText("Opened");
      expect(await site.cells()).toBe(cellsAfter(path, 0));
    });

    test("it steps, goes back, plays, jumps and resets", async ({ site }) => {
      const input = inputFor(site);
      await site.open("acorn");
      for (const name of ["Step", "Step", "Step", "Step back"]) await input.press(site.button(name));
      await site.reaches(2);
      expect(await site.cells()).toBe(cellsAfter("acorn", 2));
      for (const name of ["Faster", "Faster", "Faster", "Faster", "Slower", "Play"])
        await input.press(site.button(name));
      await expect(site.page.locator(".speed")).toHaveText("4 a frame");
      await site.passes(100);
      await input.press(site.button("Pause"));
      expect(await site.cells()).toBe(cellsAfter("acorn", await site.exact("generation")));
      await site.page.getByLabel("Go to generation").fill("10^100");
      await input.press(site.button("Go"));
      await site.reaches(10n ** 100n);
      await input.press(site.button("Step back"));
      await site.reaches(10n ** 100n - 1n);
      expect(await site.exact("population")).toBe(reportOf("run", "acorn", "--gens", "9".repeat(100)).population);
      await input.press(site.button("Reset"));
      expect(await site.cells()).toBe(cellsAfter("acorn", 0));
    });

    test("it pans, zooms, fits and follows", async ({ site }) => {
      const input = inputFor(site);
      await site.open("glider", { view: EDITING_VIEW });
      const glider = liveCells(cellsAfter("glider", 0));
      await expect.poll(() => cellsOnScreen(site)).toEqual(glider);
      await input.zoomIn();
      await expect.poll(() => cellsOnScreen(site, 16)).toEqual(glider);
      await input.pan();
      await expect.poll(() => cellsOnScreen(site, 16, 4)).toEqual(glider);
      await input.press(site.button("Fit"));
      await expect(site.figure("scale")).toHaveText("24 px a cell");
      await expect.poll(() => site.coloursAt([[0, 24]])).toEqual([LIVE_COLOUR]);
      await input.press(site.button("Follow"));
      await site.goTo("4e30");
      await site.reaches(4n * 10n ** 30n);
      await expect.poll(() => site.coloursAt([[0, 24]])).toEqual([LIVE_COLOUR]);
    });

    test("it gives the figures, identifies and takes a census", async ({ site, page }) => {
      const input = inputFor(site);
      const fact = (label: string) => site.fact(label);
      await site.open("r-pentomino");
      await input.press(site.button("Inspect"));
      await input.press(site.button("Take a census"));
      await expect(fact("Lifespan")).toHaveText("1,103");
      const objects = reportOf("census", "r-pentomino").objects as { name: string; count: number }[];
      await expect(page.locator("tbody td")).toHaveText(objects.flatMap(({ name, count }) => [name, String(count)]));
      await site.open("lwss", { gen: "1000000001" });
      await input.press(site.button("Inspect"));
      await input.press(site.button("Identify"));
      await expect(fact("Apgcode")).toHaveText("xq4_6frc");
      const { population, bounding_box } = reportOf("run", "lwss", "--gens", "1000000001");
      const box = bounding_box as Record<string, string>;
      await expect(fact("Population")).toHaveText(String(population));
      await expect(fact("From")).toHaveText(`(${BigInt(box.x_min ?? 0).toLocaleString("en")}, ${box.y_min ?? ""})`);
      await input.press(site.button("Step"));
      await expect(fact("Fate")).toHaveText("moves, period 4");
      await expect(fact("Last step")).toContainText("s");
      await expect(page.locator(".curve.large")).toBeVisible();
    });

    test("cells are drawn in any state, erased, undone and redone", async ({ site }) => {
      const input = inputFor(site);
      await site.open(EMPTY, { rule: "WireWorld", view: EDITING_VIEW });
      await input.press(site.button("Draw"));
      await input.press(site.button("State 3"));
      await input.dragCells([0, 0], [5, 2]);
      await input.press(site.button("State 1"));
      await input.clickCell([0, 0]);
      const drawn = cellsIn("#CXRLE Pos=0,0\nx = 6, y = 3, rule = WireWorld\nA5C$5.C$5.C!");
      expect(await site.cells()).toBe(drawn);
      await input.press(site.button("Erase"));
      await input.clickCell([5, 1]);
      await input.press(site.button("Undo"));
      expect(await site.cells()).toBe(drawn);
      await input.press(site.button("Redo"));
      expect(await site.cells()).toBe(cellsIn("#CXRLE Pos=0,0\nx = 6, y = 3, rule = WireWorld\nA5C2$5.C!"));
    });

    test("cells are selected, moved, turned, flipped, copied and pasted", async ({ site }) => {
      const input = inputFor(site);
      await site.open("glider", { view: EDITING_VIEW });
      await input.press(site.button("Select"));
      await input.dragCells([0, 0], [2, 2]);
      await expect(site.figure("selection")).toHaveText("3 × 3");
      await input.dragSelection([1, 1], [-3, 3]);
      expect(await site.cells()).toBe(cellsOf("glider@-4,2"));
      await input.press(site.button("Turn clockwise"));
      await input.press(site.button("Flip top to bottom"));
      expect(await site.cells()).toBe(cellsOf("glider@rot90,flipy,-4,2"));
      await input.press(site.button("Copy"));
      await expect(site.notice).toContainText("Copied the selection");
      await input.press(site.button("Paste"));
      await expect(site.button("Stamp")).toHaveAttribute("aria-pressed", "true");
      await input.clickCell([4, -2]);
      expect(await site.cells()).toBe(cellsOf("glider@rot90,flipy,-4,2", "glider@rot90,flipy,3,-3"));
    });

    test("a built-in is previewed and stamped, and a selection is filled", async ({ site, page }) => {
      const input = inputFor(site);
      await site.open(EMPTY, { view: EDITING_VIEW });
      await input.press(site.button("Patterns"));
      await page.getByRole("searchbox").fill("r-pent");
      await input.press(site.button("Stamp R-pentomino"));
      await expect.poll(() => site.coloursAt([[0, 0]])).toEqual(["0,158,115"]);
      await input.press(site.button("Flip left to right"));
      await input.clickCell([-3, 0]);
      expect(await site.cells()).toBe(cellsOf("r-pentomino@flipx,-4,-1"));
      await input.press(site.button("Select"));
      await input.dragCells([0, -4], [7, 3]);
      await input.press(site.button("Fill at random"));
      const filled = [...liveCells(await site.cells())].filter((cell) => /^[0-7] (-[1-4]|[0-3])$/.test(cell));
      expect(filled.length).toBeGreaterThan(3);
      expect(await site.exact("population")).toBe(String(filled.length + 5));
      await input.press(site.button("Delete"));
      expect(await site.cells()).toBe(cellsOf("r-pentomino@flipx,-4,-1"));
    });

    test("the rule and the edges are changed", async ({ site, page }) => {
      const input = inputFor(site);
      await site.open("acorn");
      await input.press(site.button("Rule"));
      await expect(site.button("Life")).toHaveAttribute("aria-pressed", "true");
      await expect(site.button("LifeHistory")).toHaveAttribute("aria-pressed", "false");
      await input.press(site.button("HighLife"));
      await expect(site.button("HighLife")).toHaveAttribute("aria-pressed", "true");
      await page.getByRole("combobox", { name: "Edges" }).selectOption("Klein bottle");
      await page.getByLabel("Width").fill("30");
      await page.getByLabel("Height").fill("20");
      await input.press(site.button("Set edges"));
      await site.goTo("60");
      await site.reaches(60);
      const start = cellsAfter("acorn", 0).replace("B3/S23", "B36/S23:K30*,20");
      expect(await site.cells()).toBe(cellsIn(life(["run", "-", "--gens", "60", "-o", "-"], start)));
      await page.getByRole("textbox", { name: "Rule" }).fill("B9/S23");
      await input.press(site.button("Apply"));
      await expect(page.locator(".panel .problem")).toContainText("B9");
      await expect(page.locator(".chip")).toHaveText("B36/S23:K30*,20");
    });

    test("it is copied, saved in each format and linked to", async ({ site, page }) => {
      const input = inputFor(site);
      await site.open("pulsar", { gen: "1", view: "3,4,6" });
      await input.press(site.button("Share"));
      const expected = cellsAfter("pulsar", 1);
      const saved = (name: string) => site.download(() => input.press(site.button(name)));
      await input.press(site.button("Copy RLE"));
      await expect(site.notice).toContainText("Copied");
      expect(cellsIn(await site.clipboard())).toBe(expected);
      expect(cellsIn(await saved("Save RLE"))).toBe(expected);
      expect(cellsIn(await saved("Save macrocell"))).toBe(expected);
      const picture = test.info().outputPath("pulsar.png");
      life(["render", "pulsar@gen1", "-o", picture]);
      // Two encoders may compress a picture differently.
      expect(cellsIn(await saved("Save PNG"))).toBe(cellsIn(readFileSync(picture)));
      await page.getByLabel("Frames").fill("");
      const gif = await saved("Save GIF");
      expect(gif.toString("latin1").match(/!\u00f9.{5}\0,/gs)).toHaveLength(3);
      await input.press(site.button("Copy link"));
      await expect(site.notice).toContainText("Copied the link");
      expect(await site.clipboard()).toBe(`${page.url()}#pattern=pulsar&gen=1&view=3,4,6`);
    });

    test("many players are embedded in a page of another site", async ({ site, page }, { project }) => {
      const baseURL = project.use.baseURL ?? "";
      const input = inputFor(site);
      const body = `<!doctype html><meta name="viewport" content="width=device-width"><link rel="icon" href="data:,">
        <script src="${baseURL}life-viewer.js"></script>
        <life-viewer autoplay>
          x = 3, y = 3, rule = B3/S23
          b2o$2o$bo!
        </life-viewer>
        <life-viewer gen="1e9">gosper</life-viewer>
        <life-viewer gen="1e99">gosper</life-viewer>
        <life-viewer>x = 1, y = 1, rule = B9\no!</life-viewer>
        ${"<life-viewer>bo$2bo$3o!</life-viewer>".repeat(12)}`;
      const host = createServer((_, response) => response.setHeader("Content-Type", "text/html").end(body));
      await once(host.listen(0, "127.0.0.1").unref(), "listening");
      await page.goto(`http://127.0.0.1:${(host.address() as AddressInfo).port}/`);
      const viewer = (at: number) => page.locator("life-viewer").nth(at);
      const figure = (at: number, name: string) => viewer(at).locator(`[data-figure=${name}]`);
      await expect(figure(1, "population")).toHaveText("166,666,713");
      await expect(figure(2, "population")).toHaveText("≈1.667e98");
      await expect(viewer(3).getByRole("alert")).toContainText("B9");
      await expect(figure(14, "population")).toHaveText("5");
      await expect(figure(0, "generation")).not.toHaveText("0");
      for (const name of ["Pause", "Reset", "Step", "Step"]) await input.press(viewer(0).getByRole("button", { name }));
      await expect(figure(0, "generation")).toHaveText("2");
      await expect(figure(0, "population")).toHaveText(
        String(reportOf("run", "r-pentomino", "--gens", "2").population),
      );
      expect(page.workers()).toHaveLength(1);
      await page.goto((await viewer(0).getByRole("link").getAttribute("href")) ?? "");
      await site.reaches(2);
      expect(await site.cells()).toBe(cellsAfter("b2o$2o$bo!", 2));
    });
  });
}
