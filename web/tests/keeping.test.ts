// Tests that no work is lost: in the browser's store, in Undo, and in a selection.

import { cellsAfter, cellsIn, cellsOf } from "./command-line";
import { EDITING_VIEW, EMPTY, expect, Site, test } from "./site";
import { dumpStorage, restoreStorage, type StoredData } from "./stored-data";

const EIGHT_DAYS = 8 * 24 * 60 * 60 * 1000;
const TWO_BLOCKS = "#CXRLE Pos=0,0\nx = 6, y = 2\n2o2b2o$2o2b2o!";

/** Draws a blinker on an empty plane, and waits until it is there. */
async function drawBlinker(site: Site): Promise<void> {
  await site.open(EMPTY, { view: EDITING_VIEW });
  await site.press("d");
  await site.trace([0, 0], [2, 0]);
  await site.hasPopulation(3);
}

const isKept = (site: Site) => expect(site.page.locator(".app")).toHaveAttribute("data-kept", "true");

async function listRecent(site: Site, count: number): Promise<void> {
  await site.button("Patterns").click();
  await site.page.getByText(`Your recent work (${count})`).click();
}

test("a drawing outlasts forty other patterns and a week, and unedited copies do not", async ({
  site,
  page,
  context,
}) => {
  await page.addInitScript("if (navigator.storage) navigator.storage.persist = async () => (window.hasAsked = true)");
  await drawBlinker(site);
  expect(await page.evaluate("window.hasAsked")).toBe(true);
  await site.press("h");
  for (let length = 4; length < 44; length++) {
    await site.paste(`${length}o!`);
    await site.hasPopulation(length);
  }
  await isKept(site);
  const later = new Site(await context.newPage());
  await page.close();
  await later.page.clock.setSystemTime(Date.now() + EIGHT_DAYS);
  await later.open("block");
  await listRecent(later, 31);
  await later.page.getByRole("button", { name: "edited" }).click();
  expect(await later.cells()).toBe(cellsOf("3o!"));
});

test("work of the last release, which does not say if it was edited, never expires", async ({ site, page }) => {
  await drawBlinker(site);
  await isKept(site);
  const { database } = await page.evaluate(dumpStorage);
  const [start = {}, label] = ["start", "label"].map(
    (kind) => Object.entries(database).find(([key]) => key.startsWith(kind))?.[1],
  );
  const old: StoredData["database"] = {};
  for (let id = 0; id < 35; id++) {
    old[`start/${id}`] = start;
    old[`label/${id}`] = { record: { ...(label?.record as object), id: String(id), keptAt: id, isEdited: undefined } };
  }
  await page.evaluate(restoreStorage, { local: {}, session: {}, database: old });
  await page.reload();
  await listRecent(site, 35);
});

test("a tab that was left open for eight days reloads its own work", async ({ site, page }) => {
  await site.open("acorn", { gen: "5000" });
  await page.clock.setSystemTime(Date.now() + EIGHT_DAYS);
  await page.reload();
  await site.reaches(5000);
  expect(await site.cells()).toBe(cellsAfter("acorn", 5000));
});

test("a drawing that the store refused is asked about, even after another pattern is opened", async ({
  site,
  page,
}) => {
  await site.open(EMPTY, { view: EDITING_VIEW });
  await page.workers()[0]?.evaluate("IDBObjectStore.prototype.put = () => { throw new Error('the disk is full') }; 0");
  await site.press("d");
  await site.trace([0, 0], [2, 0]);
  await site.button("Patterns").click();
  await site.button("Glider").click();
  await site.hasPopulation(5);
  // The event is made by hand, since Chromium sometimes crashes when a test closes a page that asks.
  const mayLeave = await page.evaluate(() => dispatchEvent(new Event("beforeunload", { cancelable: true })));
  expect(mayLeave).toBe(false);
});

test("undo goes back over large fills, and says when it must drop one", async ({ site, page }) => {
  const fill = async (times: number) => {
    for (let done = 0; done < times; done++) await site.press("Shift+R");
  };
  await drawBlinker(site);
  await site.press(...Array<string>(6).fill("-"));
  await expect(site.figure("scale")).toHaveText("1 px a cell");
  await fill(5);
  await expect(site.button("Undo")).toBeEnabled();
  await site.press(...Array<string>(5).fill("Control+z"));
  await site.hasPopulation(3);
  await site.button("Settings").click();
  await page.getByRole("combobox", { name: "Memory limit" }).selectOption("8 MiB");
  await fill(25);
  await expect(site.notice).toContainText("Undo has dropped");
});

test("a held key is one step of undo, and stops at a wall with the outline on its cells", async ({ site, page }) => {
  await site.open("#CXRLE Pos=0,0\nx = 3, y = 3, rule = B3/S23:P20,20\n3o$3o$3o!", { view: EDITING_VIEW });
  const before = await site.cells();
  await site.press("s");
  await site.trace([0, 0], [2, 2]);
  for (let repeats = 0; repeats < 20; repeats++) await page.keyboard.down("ArrowRight");
  await page.keyboard.up("ArrowRight");
  await expect(site.notice).toContainText("outside the grid");
  await site.press("ArrowLeft");
  expect(await site.cells()).toBe(before.replace("Pos=0,0", "Pos=6,0"));
  await site.press("Control+z", "Control+z");
  expect(await site.cells()).toBe(before);
  await expect(site.button("Undo")).toBeDisabled();
});

test("a rule with fewer states empties cells, counts them, and offers Undo", async ({ site }) => {
  await site.open("x = 3, y = 1, rule = WireWorld\nABC!");
  await site.button("Rule").click();
  await site.button("Life").click();
  await expect(site.notice).toContainText("2 of the cells");
  await site.hasPopulation(1);
  await site.notice.getByRole("button", { name: "Undo" }).click();
  await site.hasPopulation(3);
});

test("a run, a reset and an opening are steps of undo, with their views", async ({ site }) => {
  await drawBlinker(site);
  await site.goTo("301");
  await site.reaches(301);
  await site.press("-", "Home");
  await site.reaches(0);
  await site.press("h");
  await site.paste("sir-robin");
  await site.hasPopulation(282);
  await site.press("Control+z", "Control+z");
  await site.reaches(301);
  await expect(site.figure("scale")).toHaveText("8 px a cell");
  await site.press("Control+z");
  await site.reaches(0);
  await expect(site.figure("scale")).toHaveText("12 px a cell");
  expect(await site.cells()).toBe(cellsOf("3o!"));
});

test("what changes nothing is no edit", async ({ site }) => {
  await drawBlinker(site);
  await site.trace([5, 5]);
  await site.press("Control+z");
  await site.goTo("100");
  await site.reaches(100);
  await site.press("e");
  await site.trace([9, 9]);
  await site.button("Rule").click();
  await site.button("Life").click();
  await site.press("Home", "n");
  await site.reaches(101);
  await expect(site.button("Redo")).toBeEnabled();
  await site.button("Reset").click();
  await site.reaches(0);
});

test("a cut that fails changes nothing", async ({ site }) => {
  await site.open("random:6000x6000");
  const population = await site.exact("population");
  await site.press("Control+a", "Control+x");
  await expect(site.notice).toContainText("Could not cut");
  await expect(site.button("Undo")).toBeDisabled();
  expect(await site.exact("population")).toBe(population);
});

test("a selection wraps round a torus with its cells", async ({ site }) => {
  await site.open("#CXRLE Pos=0,0\nx = 2, y = 2, rule = B3/S23:T10,10\n2o$2o!", { view: EDITING_VIEW });
  await site.press("s");
  await site.trace([0, 0], [1, 1]);
  await site.trace([0, 0], [7, 0]);
  await site.press("Control+c");
  await expect(site.notice).toContainText("Copied");
  expect(cellsIn(await site.clipboard())).toBe(cellsOf("block@-3,0"));
});

test("what lies beneath a floating selection stays whole", async ({ site }) => {
  await site.open(TWO_BLOCKS, { view: EDITING_VIEW });
  await site.press("s");
  await site.trace([0, 0], [1, 1]);
  await site.press("ArrowRight", "ArrowRight", "ArrowRight", "n");
  await site.reaches(1);
  await site.press("Home", "ArrowLeft", "ArrowLeft", "ArrowLeft");
  expect(await site.cells()).toBe(cellsIn(TWO_BLOCKS));
  await site.press("ArrowRight", "ArrowRight", "ArrowRight", "Delete");
  expect(await site.cells()).toBe(cellsOf("block@4,0"));
});

test("the page's own copy is pasted as the stamp, whatever the tool", async ({ site }) => {
  await site.open(TWO_BLOCKS, { view: EDITING_VIEW });
  await site.press("s");
  await site.trace([0, 0], [1, 1]);
  await site.press("Control+c");
  await expect(site.notice).toContainText("Copied");
  await site.press("h", "Control+v");
  await expect(site.button("Stamp")).toHaveAttribute("aria-pressed", "true");
  await site.hasPopulation(8);
});

test("recent work has a picture, a name, its start and a way back from Forget", async ({ site, page }) => {
  await site.open("acorn", { gen: "7", view: EDITING_VIEW });
  await site.press("d");
  await site.trace([20, 20]);
  await site.button("Patterns").click();
  await page.getByLabel("Name of this pattern").fill("Oak");
  await site.press("Enter");
  await site.goTo("9");
  await site.reaches(9);
  await page.reload();
  await site.reaches(9);
  await expect.poll(async () => JSON.stringify(await page.evaluate(dumpStorage))).toContain('"generation":"9"');
  await site.paste("block");
  await listRecent(site, 1);
  await expect(page.locator(".recent li")).toContainText(/Oak edited.*generation 9, from 7/);
  await expect(page.locator(".recent img")).toBeVisible();
  await site.button("Forget").click();
  await site.notice.getByRole("button", { name: "Undo" }).click();
  await page.getByText("Your recent work (1)").click();
  await page.getByRole("button", { name: "Oak" }).click();
  await site.reaches(9);
  await site.button("Undo").click();
  await site.hasPopulation(4);
});
