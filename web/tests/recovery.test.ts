// Tests of reloads, links, other tabs, and recovery from runs that fail or hang.

import { gzipSync } from "node:zlib";
import { cellsAfter, cellsIn, cellsOf, life, reportOf } from "./command-line";
import { EDITING_VIEW, expect, Site, test } from "./site";

/** A pattern and rule that fill the plane with chaos, so that neither time nor memory is ever enough. */
const CHAOS = ["r-pentomino", { rule: "B34/S234" }] as const;
const populationOfChaos = (generation: string) =>
  reportOf("run", CHAOS[0], "--rule", CHAOS[1].rule, "--gens", generation).population;

/** Stamps a glider at (x, 10), and waits until the edit is autosaved. */
async function stampGlider(site: Site, x: number): Promise<void> {
  const before = Number(await site.exact("population"));
  await site.button("Stamp").click();
  await site.canvas.click({ position: await site.pointOf([x + 1, 11]) });
  await expect(site.figure("population")).toHaveText(String(before + 5));
  await expect(site.page.locator(".app")).toHaveAttribute("data-kept", "true");
}

test("a reload keeps the edits, the generation, the view and the speed, and can still reset", async ({
  site,
  page,
}) => {
  await site.open("acorn", { view: EDITING_VIEW });
  await stampGlider(site, 20);
  const edited = cellsOf("acorn", "glider@20,10");
  await site.goTo("500");
  await site.reaches(500);
  await page.keyboard.type("]]-");
  await page.reload();
  await site.reaches(500);
  expect(await site.cells()).toBe(cellsIn(life(["run", "-", "--gens", "500", "-o", "-"], edited)));
  await expect(site.figure("scale")).toHaveText("8 px a cell");
  await expect(page.locator(".speed")).toHaveText("2 a frame");
  await site.button("Play").click();
  await page.reload();
  await site.passes(600);
  await site.button("Reset").click();
  expect(await site.cells()).toBe(edited);
});

test("two tabs keep their own work, also when one is a copy of the other", async ({ site, page, context }) => {
  await site.open("block", { view: EDITING_VIEW });
  await stampGlider(site, 5);
  // A window that a page opens starts with a copy of its storage, as a duplicated tab does.
  const [opened] = await Promise.all([context.waitForEvent("page"), page.evaluate(() => void open(location.href))]);
  const copy = new Site(opened);
  await stampGlider(copy, 10);
  await stampGlider(site, 15);
  await Promise.all([page.reload(), opened.reload()]);
  await Promise.all([site.reaches(0), copy.reaches(0)]);
  expect(await site.cells()).toBe(cellsOf("block", "glider@5,10", "glider@15,10"));
  expect(await copy.cells()).toBe(cellsOf("block", "glider@5,10", "glider@10,10"));
});

test("the work of a closed tab is offered in a new one", async ({ site, page, context }) => {
  await site.open("block", { view: EDITING_VIEW });
  await stampGlider(site, 5);
  const next = new Site(await context.newPage());
  await page.close();
  await next.page.goto("./");
  await next.button("Patterns").click();
  await next.page.getByText("Your recent work (1)").click();
  await next.page.getByRole("button", { name: "generation 0" }).click();
  expect(await next.cells()).toBe(cellsOf("block", "glider@5,10"));
});

test("a link takes the pattern, its states, grid, generation and view to another browser", async ({
  site,
  browser,
}) => {
  const rle = "#N Marked\nx = 5, y = 3, rule = LifeHistory:T40+3,30\n.C2.D$2.A$3A!";
  await site.open(rle, { gen: "333", view: "4,-2,8" });
  await site.button("Share").click();
  await site.button("Copy link").click();
  await expect(site.notice).toContainText("Copied");
  const link = await site.clipboard();
  const other = new Site(await browser.newPage());
  await other.page.goto(link);
  await other.reaches(333);
  expect(await other.cells()).toBe(cellsIn(life(["run", "-", "--gens", "333", "-o", "-"], rle)));
  await expect(other.figure("scale")).toHaveText("8 px a cell");
  await other.page.goto(link.slice(0, link.indexOf("&") - 21));
  await expect(other.notice).toContainText("cut short");
  await other.reaches(333);
  await other.page.close();
});

test("a link that is made as the manual says opens", async ({ site, page }) => {
  const data = gzipSync("#CXRLE Pos=0,0\nx = 3, y = 3\nb2o$2o$bo!").toString("base64url");
  await page.goto(`./#data=${data}&rule=B36/S23&gen=1e2&view=0,0,2^-3`);
  await site.reaches(100);
  expect(await site.cells()).toBe(cellsAfter("r-pentomino", 100, "--rule", "B36/S23"));
  await expect(site.figure("scale")).toHaveText("8 cells a px");
});

test("bad input gets its message beside the field, and the pattern stays", async ({ site, page }) => {
  await site.open("#CXRLE Gen=10\nx = 3, y = 1\n3o!");
  for (const [typed, message] of [
    ["soon", "soon"],
    ["-5", "generation 10"],
    ["3", "generation 10"],
  ] as const) {
    await site.goTo(typed);
    await expect(page.getByLabel("Go to generation")).toHaveAccessibleDescription(new RegExp(message));
  }
  await site.paste("Dear all, here is my pattern");
  await expect(site.notice).toContainText("Could not paste");
  await site.reaches(10);
  expect(await site.exact("population")).toBe("3");
});

test("a jump that would never end is stopped at an exact generation", async ({ site, page }) => {
  await site.open(...CHAOS);
  await site.goTo("10^100");
  await expect(page.getByRole("progressbar")).toBeVisible();
  await site.button("Stop").click();
  await expect(page.getByRole("progressbar")).toBeHidden();
  await site.passes(100);
  await expect(site.notice).toBeHidden();
  expect(await site.exact("population")).toBe(populationOfChaos(await site.exact("generation")));
  await site.button("Reset").click();
  expect(await site.cells()).toBe(cellsAfter(CHAOS[0], 0, "--rule", CHAOS[1].rule));
});

test("a run that exhausts the memory stops at an exact generation, and goes on with more", async ({ site, page }) => {
  await site.open(...CHAOS);
  await site.button("Settings").click();
  await page.getByRole("combobox", { name: "Memory limit" }).selectOption("8 MiB");
  await site.goTo("10^100");
  await expect(site.notice).toContainText("memory", { timeout: 150_000 });
  const generation = await site.exact("generation");
  await expect(site.notice).toContainText(`Stopped at generation ${BigInt(generation).toLocaleString("en")}`);
  expect(await site.exact("population")).toBe(populationOfChaos(generation));
  await page.getByRole("combobox", { name: "Memory limit" }).selectOption("1 GiB");
  await site.goTo(String(Number(generation) + 50));
  await site.reaches(Number(generation) + 50);
});

test("a worker that does not answer is replaced, and the work is kept", async ({ site, page }) => {
  await site.open("block", { view: EDITING_VIEW });
  await stampGlider(site, 5);
  await page.workers()[0]?.evaluate("setTimeout(() => { for (;;); })");
  await site.button("Step").click();
  await site.button("Stop").click();
  await site.button("Go back").click();
  await expect(site.notice).toContainText("Stopped at generation 0");
  expect(await site.cells()).toBe(cellsOf("block", "glider@5,10"));
});

test("a question that takes long is stopped while the pattern plays on", async ({ site, page }) => {
  await site.open(...CHAOS);
  await site.button("Inspect").click();
  await site.button("Identify").click();
  await site.button("Play").click();
  await site.passes(3);
  await page.locator(".waiting").getByRole("button").click();
  await expect.poll(() => page.workers().length).toBe(1);
});

test("work that another tab forgets is kept again", async ({ site, page, context }) => {
  await site.open("block", { view: EDITING_VIEW });
  await stampGlider(site, 5);
  const other = new Site(await context.newPage());
  await other.open("glider");
  await other.button("Patterns").click();
  await other.page.getByText("Your recent work (1)").click();
  await other.button("Forget").click();
  await expect(other.page.getByText("Your recent work")).toBeHidden();
  await site.button("Step").click();
  await expect(async () => {
    await other.button("Close").click();
    await other.button("Patterns").click();
    await expect(other.page.getByText("Your recent work (1)")).toBeVisible({ timeout: 500 });
  }).toPass();
  await stampGlider(site, 15);
  await page.reload();
  await site.reaches(1);
  expect(await site.exact("population")).toBe("14");
});

test("a pattern that fills the memory can still be saved and restored", async ({ site, page }) => {
  await site.open("random:2048x2048");
  const cells = await site.cells();
  await site.button("Settings").click();
  await page.getByRole("combobox", { name: "Memory limit" }).selectOption("8 MiB");
  await expect(page.locator(".app")).toHaveAttribute("data-kept", "true");
  await page.reload();
  await site.reaches(0);
  expect((await site.cells()) === cells).toBe(true);
});

test("without a working store the page says so, and a new worker does not keep the old figures", async ({
  site,
  page,
}) => {
  await site.open("block", { view: EDITING_VIEW });
  await page.workers()[0]?.evaluate("IDBObjectStore.prototype.put = () => { throw new Error('the disk is full') }; 0");
  await site.paste("3o!");
  await site.notice.filter({ hasText: "the disk is full" }).getByLabel("Dismiss").click();
  await page.workers()[0]?.evaluate("setTimeout(() => { for (;;); })");
  await site.button("Step").click();
  await site.button("Stop").click();
  await site.button("Go back").click();
  await expect(site.notice).toContainText("could not restore");
  await expect(site.figure("population")).toHaveText("0");
});

test("a GIF of one period says why a gun has none", async ({ site, page }) => {
  await site.open("gosper");
  await site.button("Share").click();
  await page.getByLabel("Frames").fill("");
  await site.download(() => site.button("Save GIF").click());
  await expect(site.notice.locator("p")).toContainText("frame");
});

test("cutting takes away just the cells that it copies", async ({ site, page }) => {
  await site.open("glider", { view: EDITING_VIEW });
  await stampGlider(site, 5);
  await page.keyboard.press("Control+a");
  await page.keyboard.press("Control+x");
  await page.keyboard.press("Escape");
  await expect.poll(() => site.clipboard()).toContain("x = 8, y = 13");
  expect(cellsIn(await site.clipboard())).toBe(cellsOf("glider", "glider@5,10"));
  await expect(site.figure("population")).toHaveText("0");
});
