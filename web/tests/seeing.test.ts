// Tests that a pattern can be seen, and found again: states, the camera, scripts and small screens.

import { readFileSync } from "node:fs";
import { GOLLY } from "./command-line";
import { PHONE } from "./input-devices";
import { type Cell, EDITING_VIEW, EMPTY, expect, LIVE_COLOUR, type Site, test } from "./site";

const [HEAD, WIRE] = ["56,152,255", "216,120,32"];

/** Returns the colours of the pixels within some distance of the middle of the canvas. */
function coloursWithin(site: Site, reach: number): Promise<string[]> {
  const side = 2 * reach + 1;
  return site.coloursAt(
    Array.from({ length: side * side }, (_, at): Cell => [(at % side) - reach, Math.floor(at / side) - reach]),
  );
}

test("far out, the WireWorld computer shows its electrons, and they move", async ({ site }) => {
  await site.open("block");
  await site.drop({ name: "primes.mc", buffer: readFileSync(`${GOLLY}/WireWorld/primes.mc`) });
  await expect(site.figure("scale")).toHaveText("2 cells a px");
  await site.press("-", "a");
  await expect.poll(() => coloursWithin(site, 40)).toEqual(expect.arrayContaining([HEAD, WIRE]));
  const before = await coloursWithin(site, 40);
  await site.goTo("1001");
  await expect.poll(() => coloursWithin(site, 40)).not.toEqual(before);
});

test("states have arrows and names, the cursor tells them, and a click picks one", async ({ site }) => {
  await site.open("#CXRLE Pos=0,0\nx = 2, y = 1, rule = JvN29\nIV!", { view: "0,0,24" });
  await expect
    .poll(
      async () =>
        new Set(
          await site.coloursAt([
            [-8, 0],
            [-8, 9],
          ]),
        ).size,
    )
    .toBe(2);
  await site.press("d", "a", "k");
  await site.trace([2, 0]);
  await expect(site.figure("state")).toHaveText("State 22: excited special arrow north");
  await expect(site.button("State 22")).toHaveAttribute("aria-pressed", "true");
  await expect(site.button("State 22").locator("span")).toHaveCSS("background-image", /blob:/);
  await site.hasPopulation(2);
});

test("zooming in on the end of the gun's stream ends on a glider, and Reset comes back to the gun", async ({
  site,
  page,
}) => {
  await site.open("gosper", { gen: "1000000000" });
  await expect(site.figure("scale")).toHaveText("2^19 cells a px");
  // The stream is 2.5e8 cells long, so its end is 238 pixels right of the middle and below it.
  await page.mouse.move(720 + 243, 450 + 240);
  for (let steps = 0; steps < 25; steps++) await page.mouse.wheel(0, -100);
  await expect(site.figure("scale")).toHaveText("12 px a cell");
  await expect.poll(() => site.coloursAt([[243, 240]])).toEqual([LIVE_COLOUR]);
  await site.press("f", "Home");
  await expect(site.figure("scale")).toHaveText("24 px a cell");
});

test("the view goes to a cell, and a button leads back to the pattern", async ({ site }) => {
  await site.open("block");
  await site.goTo("1e30, -5");
  await site.button("Go to the nearest cells").click();
  await expect.poll(() => site.coloursAt([[0, 0]])).toEqual([LIVE_COLOUR]);
  await expect(site.button("Go to the nearest cells")).toBeHidden();
});

test("Follow keeps the chosen zoom, and new edges bring the pattern into view", async ({ site, page }) => {
  await site.open("glider", { view: "0,0,4" });
  await site.press("Shift+F", "+");
  await site.goTo("4e9");
  await site.reaches(4e9);
  await expect.poll(() => coloursWithin(site, 30)).toContain(LIVE_COLOUR);
  await expect(site.figure("scale")).toHaveText("6 px a cell");
  await site.press("Shift+F", "u");
  await page.getByRole("combobox", { name: "Edges" }).selectOption("Torus");
  await site.button("Set edges").click();
  await expect(page.locator(".chip")).toContainText("T128");
  await expect.poll(() => coloursWithin(site, 9)).toContain(LIVE_COLOUR);
});

test("every tenth grid line is darker", async ({ site }) => {
  await site.open(EMPTY, { view: EDITING_VIEW });
  const lineBefore = (column: number): Cell => [12 * column - 6, 0];
  await expect.poll(async () => new Set(await site.coloursAt([lineBefore(0), lineBefore(1)])).size).toBe(2);
  expect(new Set(await site.coloursAt([-10, 0, 20].map(lineBefore))).size).toBe(1);
});

test("a LifeViewer script sets the view and the speed, starts, tracks, stops and loops", async ({ site, page }) => {
  const glider = "x = 3, y = 3\nbo$2bo$3o!";
  await site.open(`#C [[ ZOOM 8 X 10 Y -5 GPS 20 STEP 8 AUTOSTART TRACK 1/4 1/4 STOP 100 ]]\n${glider}`);
  await site.reaches(100);
  await expect(site.button("Play")).toBeVisible();
  await expect(page.locator(".speed")).toHaveText("20 × 8 a second");
  await expect.poll(() => site.coloursAt([[-80, 48]])).toEqual([LIVE_COLOUR]);
  await site.open(`${glider}\n[[ GPS 4 STEP 2 LOOP 4 AUTOSTART ]]`);
  await site.reaches(4);
  await page.reload();
  await site.reaches(2);
  await site.reaches(0);
});

test("a speed is typed, shows the rate that it reaches, and sets the size of a step", async ({ site, page }) => {
  await site.open("gosper");
  await page.locator(".speed").click();
  await page.getByLabel("Generations a step").fill("30");
  await page.getByLabel("Steps a second").fill("5");
  await site.button("Set").click();
  await site.press("Shift+N", "Shift+N");
  await site.reaches(60);
  await site.goTo("+100");
  await site.reaches(160);
  await site.press("Space");
  await expect(site.figure("rate")).toHaveText(/^\d+ gen\/s$/);
  await site.press("Space");
  expect(Number(await site.exact("generation")) % 30).toBe(10);
});

test("the gallery opens on showpieces, and finds any named object", async ({ site, page }) => {
  await site.open("glider");
  await site.button("Patterns").click();
  await expect(page.locator(".gallery").first()).toContainText(/breeder.*computer.*Replicator/);
  await page.getByRole("searchbox").fill("pond");
  await site.button("pond").click();
  await site.hasPopulation(8);
});

for (const [width, height] of [
  [360, 740],
  [568, 320],
  [320, 454],
] as const) {
  test.describe(`at ${width}x${height}`, () => {
    test.use({ ...PHONE, viewport: { width, height } });

    test("a new pattern has cells to touch, and a tap that slides a little draws one", async ({ site, page }) => {
      await site.open("glider", { rule: "B36/S23" });
      await site.button("Patterns").tap();
      await site.button("New").tap();
      await expect(site.figure("scale")).toHaveText(/^(8|12) px a cell$/);
      await expect(page.locator(".chip")).toHaveText("B36/S23");
      const { x, y } = await site.pointOf([-2, 0]);
      const devTools = await page.context().newCDPSession(page);
      for (const [type, slide] of [
        ["touchStart", 0],
        ["touchMove", 7],
        ["touchEnd", 7],
      ] as const) {
        await devTools.send("Input.dispatchTouchEvent", { type, touchPoints: [{ x: x + slide, y }] });
      }
      await site.hasPopulation(1);
      for (const name of ["Select", "Select all", "More", "Move left", "Undo", "Undo"]) await site.button(name).tap();
      await site.hasPopulation(0);
    });
  });
}
