// Tests of drawing, selecting and stamping as Golly does them, and of searching from the page.

import { cellsAfter, cellsIn, cellsOf, life } from "./command-line";
import { EDITING_VIEW, EMPTY, expect, test } from "./site";

test("a drag from a live cell erases, and Shift draws a line", async ({ site, page }) => {
  await site.open(EMPTY, { view: EDITING_VIEW });
  await site.press("d");
  await page.keyboard.down("Shift");
  await site.trace([0, 0], [3, 9], [6, 0]);
  await page.keyboard.up("Shift");
  await site.trace([4, 0], [9, 0]);
  expect(await site.cells()).toBe(cellsOf("4o!"));
});

test("a selection is clicked, adjusted, shrunk, scrolled, and kept through a pan and an undo", async ({
  site,
  page,
}) => {
  const size = site.figure("selection");
  await site.open("glider", { view: EDITING_VIEW });
  await site.press("s");
  await site.trace([-3, -3]);
  await expect(size).toHaveText("1 × 1");
  await site.trace([-2.6, -2.6], [5, 4]);
  await expect(size).toHaveText("9 × 8");
  await site.button("Shrink to the cells").click();
  await expect(size).toHaveText("3 × 3");
  await site.press("ArrowLeft", "Control+z", "h", "ArrowLeft", "ArrowRight", "s", "q");
  expect(await site.cells()).toBe(cellsOf("glider@rot270"));
  await page.mouse.move(900, 300);
  await page.mouse.down();
  await page.mouse.move(900, 895);
  await expect(size).toHaveText(/^1 × \d{3}/);
});

test("no key is lost when it comes before the worker has answered the last", async ({ site, page }) => {
  const typeAtOnce = (...keys: { key: string; ctrlKey?: boolean }[]) =>
    page.evaluate((keys) => keys.forEach((key) => dispatchEvent(new KeyboardEvent("keydown", key))), keys);
  const undo = { key: "z", ctrlKey: true };
  await site.open("glider", { view: EDITING_VIEW });
  await site.press("Control+a");
  await typeAtOnce({ key: "Delete" }, undo, { key: "x" }, undo, { key: "y", ctrlKey: true });
  await expect.poll(() => site.cells()).toBe(cellsOf("glider@flipx"));
  await typeAtOnce({ key: "n" }, { key: "n" }, { key: "b" });
  await site.reaches(1);
});

test("a selection is inverted, kept alone, and stepped both ways", async ({ site }) => {
  await site.open(cellsOf("glider", "blinker@10,0"), { view: EDITING_VIEW });
  await site.press("s");
  await site.trace([0, 0], [2, 2]);
  await site.press("Shift+I");
  await site.hasPopulation(7);
  await site.press("Shift+I", ">", ">", ">", "<");
  expect(await site.cells()).toBe(cellsOf("glider@gen2", "blinker@10,0"));
  await site.press("Shift+E");
  expect(await site.cells()).toBe(cellsOf("glider@gen2", EMPTY));
});

test("a stamp is stepped, and placed as a copy, by XOR or AND, and in place", async ({ site, page }) => {
  await site.open("3o$3o$3o!", { view: EDITING_VIEW });
  await site.press("t");
  for (const [mode, population] of [
    ["Replace", 5],
    ["XOR", 4],
    ["AND", 5],
    ["Add", 9],
  ] as const) {
    await page.getByLabel("Way to stamp").selectOption(mode);
    await site.trace([1, 1]);
    await site.hasPopulation(population);
    await site.press("Control+z");
  }
  await site.press("Control+a", "Delete", "t", "<", "<", "<", "<", "Shift+T");
  expect(await site.cells()).toBe(cellsOf("glider@-1,-1"));
});

test("a turn on hexagons keeps the pattern's future", async ({ site }) => {
  await site.open("2o$obo$b3o!", { rule: "B2/S34H" });
  await site.press("Control+a", "r", "x");
  const after = (rle: string) =>
    /"population": ?"(\d+)"/.exec(life(["run", "-", "--gens", "9", "--json"], rle).toString())?.[1];
  expect(after(await site.cells())).toBe(after(cellsAfter("2o$obo$b3o!", 0, "--rule", "B2/S34H")) ?? "a population");
});

test("the searches load on demand, and each result is placed with a click", async ({ site, page }) => {
  const modules: string[] = [];
  page.on("request", (request) => request.url().endsWith(".bin") && modules.push(request.url()));
  const place = (name: string | RegExp) => page.locator(".gallery").getByRole("button", { name }).first().click();
  await site.open(cellsOf("b2o$obo!", "block@30,0"), { view: EDITING_VIEW });
  await site.press("s");
  await site.trace([0, 0], [2, 1]);
  await site.button("Search").click();
  expect(modules).toHaveLength(1);
  await site.button("Make it still").click();
  await place("boat, 5 cells");
  const still = cellsOf("b2o$obo$bo!", "block@30,0");
  expect(await site.cells()).toBe(still);
  expect(modules).toHaveLength(2);

  await site.button("Find a parent").click();
  await place(/cells/);
  expect(cellsIn(life(["run", "-", "--gens", "1", "-o", "-"], await site.cells())).replace("Gen=1", "Gen=0")).toBe(
    still,
  );

  await site.press("Control+z");
  await site.button("Hit it with").click();
  await place(/glider|block/);
  await site.press("n", "0", "i", "/");
  await place("nothing");
  await site.hasPopulation(14);
  await site.goTo("500");
  await site.hasPopulation(4);
});

test("a search says what it has proved, refuses what it cannot do, and is stopped", async ({ site, page }) => {
  await site.open("3o$3o$3o!");
  await site.button("Search").click();
  await site.button("Make it still").click();
  await expect(site.figure("verdict")).toContainText("No still life");
  await site.button("Hit it with").click();
  await expect(page.locator(".problem")).toBeVisible();
  await site.paste("x = 2, y = 1, rule = B3/S23:T9,9\n2o!");
  await expect(page.locator(".problem")).toBeHidden();
  await site.button("Make it still").click();
  await expect(page.locator(".problem")).toContainText("unbounded plane");
  await site.paste("random:60x60");
  await expect(page.locator(".problem")).toBeHidden();
  await site.button("Find a parent").click();
  await page.locator(".waiting").getByRole("button").click();
  await expect.poll(() => page.workers().length).toBe(1);
});
