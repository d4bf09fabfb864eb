// Tests that the page says only what is so, and that no message is a dead end.

import { once } from "node:events";
import { readFileSync } from "node:fs";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { cellsIn, GOLLY, life, reportOf, root, SLIDE } from "./command-line";
import { PHONE } from "./input-devices";
import { EDITING_VIEW, expect, file, test } from "./site";

const CUT_OFF = "x = 3, y = 3\nbo$2bo$2";
const SLIDER = "x = 1, y = 1, rule = Slide\nB!";

test("the content of a file decides what it is, whatever type the system gives it", async ({ site }) => {
  const picture = readFileSync(`${root}/docs/r-pentomino.png`);
  await site.open("block");
  await site.drop(file("cut.rle", "x = 3, y = 3\nbo$2bo$3o", "image/rle"));
  await expect(site.notice).toContainText(/Opened cut.rle.*no closing.*Undo/);
  await site.drop({ name: "picture.rle", buffer: picture, mimeType: "text/plain" });
  await expect(site.notice).toContainText("dark pixels");
  const gif = test.info().outputPath("glider.gif");
  life(["render", "glider", "--cell-size", "1", "--frames", "1", "-o", gif]);
  await site.drop({ name: "glider.gif", buffer: readFileSync(gif), mimeType: "image/gif" });
  await site.hasPopulation(5);
  const png = test.info().outputPath("pulsar.png");
  life(["render", "pulsar", "--cell-size", "1", "-o", png]);
  await site.page.goto(`./#data=${readFileSync(png).toString("base64url")}`);
  await site.hasPopulation(48);
});

test("RLE that is cut off warns when it is one line, or comes with other files", async ({ site }) => {
  await site.open("block");
  await site.paste("bo$2bo$2o");
  await expect(site.notice).toContainText("no closing");
  await site.drop(file("first.rle", `${CUT_OFF}o`, "image/rle"), file("second.rle", "3o!", "image/rle"));
  await expect(site.notice).toContainText(/first.rle.*no closing.*left out/);
});

test("a clipboard with text and a picture of it gives the text", async ({ site, page }) => {
  await site.open("block");
  await page.evaluate(async () => {
    const canvas = new OffscreenCanvas(9, 9);
    canvas.getContext("2d")?.fillRect(0, 0, 4, 4);
    const parts = {
      "text/plain": new Blob(["7o!"], { type: "text/plain" }),
      "image/png": await canvas.convertToBlob(),
    };
    await navigator.clipboard.write([new ClipboardItem(parts)]);
  });
  await site.press("Control+v");
  await site.hasPopulation(7);
});

test("the curve, a lifespan and a gun's census say what they are of", async ({ site, page }) => {
  await site.open("acorn", { gen: "5206" });
  await site.button("Inspect").click();
  await expect(page.locator(".panel")).toContainText("The 2 generations that were shown since 0 had 7 to 633 cells");
  await site.button("Take a census").click();
  await expect(site.fact("Lifespan")).toHaveText("0: it had settled by generation 5,206");
  await site.paste("gosper");
  await site.hasPopulation(36);
  await site.button("Take a census").click();
  await expect(site.fact("Emits")).toHaveText("1 glider every 30 generations");
  await site.goTo("1e400");
  await expect(page.locator(".panel")).toContainText("36 to over 10^308 cells");
});

test("Share forgets an old link, and a large pattern gets a short one", async ({ site, page }) => {
  const path = `${GOLLY}/HashLife/metapixel-galaxy.mc.gz`;
  await site.open("block");
  await site.button("Share").click();
  await site.button("Copy link").click();
  await expect(page.getByLabel("The link")).toBeVisible();
  await site.drop({ name: "galaxy.mc.gz", buffer: readFileSync(path), mimeType: "application/gzip" });
  await expect(page.getByLabel("The link")).toBeHidden();
  await site.button("Copy link").click();
  await expect(site.notice).toContainText("Copied the link");
  const link = await site.clipboard();
  await page.goto("about:blank");
  await page.goto(link);
  await site.hasPopulation(Number(reportOf("run", path, "--gens", "0").population));
});

test("a reload on the way to a link's generation goes on to it", async ({ site, page }) => {
  await page.goto("./#pattern=r-pentomino&rule=B34/S234&gen=1e30");
  await expect(page.locator(".progress")).toContainText("Going to 10^30");
  await page.reload();
  await expect(page.locator(".progress")).toContainText("Going to 10^30");
  await expect(site.figure("elapsed")).toHaveText("1 s");
});

test("a rule table is pasted alone or above its pattern", async ({ site, page }) => {
  await site.open("block");
  await site.paste(`${SLIDE}\n${SLIDER}`);
  await site.hasPopulation(1);
  await site.open("block");
  await site.paste(SLIDE);
  await expect(site.notice).toContainText("The rule is now Slide");
  await expect(page.locator(".chip")).toHaveText("Slide");
});

test("a pattern waits through a wrong rule file for one with a changed name", async ({ site, page }) => {
  await site.open("block");
  await site.drop(file("slider.rle", SLIDER, "image/rle"));
  await expect(site.notice).toContainText("drop Slide.rule");
  await site.drop(file("Other.rule", SLIDE.replace("Slide", "Other")));
  await expect(site.notice).toContainText("still does not open");
  await expect(page.locator(".chip")).toHaveText("B3/S23");
  await site.drop(file("Slide (1).rule", SLIDE));
  await site.hasPopulation(1);
});

test("keys work after a list, a slider or a field has been used, and in other alphabets", async ({ site, page }) => {
  await site.open("block", { view: EDITING_VIEW });
  await site.button("Stamp").click();
  await page.getByLabel("Pattern to stamp").focus();
  await page.getByLabel("Pattern to stamp").selectOption("Blinker");
  await site.press("r");
  await site.trace([5, 0]);
  expect(await site.cells()).toBe(cellsIn("#CXRLE Pos=0,-1\nx = 6, y = 3\n5bo$2o3bo$2o3bo!"));
  await site.button("Select").click();
  await page.getByRole("slider").click();
  await site.press("Control+z");
  await site.hasPopulation(4);
  await site.button("Rule").click();
  await page.getByRole("textbox", { name: "Rule" }).fill("HighLife");
  await site.press("Enter");
  await expect(page.locator(".chip")).toHaveText("B36/S23");
  await site.press("n");
  await site.reaches(1);
  await site.canvas.dispatchEvent("keydown", { key: "т", code: "KeyN" });
  await site.reaches(2);
});

test("an error goes with its cause, and names what was given", async ({ site, page }) => {
  await site.open("block");
  await site.button("Rule").click();
  await page.getByRole("textbox", { name: "Rule" }).fill("B9");
  await site.press("Enter");
  await expect(page.locator(".problem")).toBeVisible();
  await site.button("HighLife").click();
  await expect(page.locator(".problem")).toBeHidden();
  await site.paste("Dear all, here is my pattern");
  await expect(site.notice).toContainText("expected a pattern");
  await site.paste("https://example.org/glider.rle");
  await expect(site.notice).toContainText("this is a link");
  const devTools = await page.context().newCDPSession(page);
  for (const type of ["dragEnter", "drop"] as const) {
    await devTools.send("Input.dispatchDragEvent", {
      type,
      x: 500,
      y: 400,
      data: { items: [], files: [`${root}/patterns`], dragOperationsMask: 1 },
    });
  }
  await expect(site.notice).toContainText("Could not open a folder");
});

test("an embedded player warns of cut-off RLE, and says why a policy keeps it from starting", async ({ browser }, {
  project,
}) => {
  const body = `<!doctype html><script src="${project.use.baseURL ?? ""}life-viewer.js"></script><life-viewer>${CUT_OFF}o</life-viewer>`;
  const policies = ["", "script-src *", "worker-src 'none'"];
  const host = createServer(({ url = "" }, response) =>
    response
      .setHeader("Content-Security-Policy", policies[Number(url.slice(1))] ?? "")
      .setHeader("Content-Type", "text/html")
      .end(body),
  );
  await once(host.listen(0, "127.0.0.1").unref(), "listening");
  const page = await browser.newPage();
  for (const [number, policy] of policies.entries()) {
    await page.goto(`http://127.0.0.1:${(host.address() as AddressInfo).port}/${number}`);
    await expect(page.getByRole("alert")).toContainText(policy ? "content security policy" : "no closing");
  }
  await page.close();
});

test("Help explains the words, and its manual is there", async ({ site, page, request }) => {
  await site.open("block");
  await site.button("Help").click();
  await page.getByText("What the words mean").click();
  await expect(page.locator(".words")).toContainText("Heat");
  const manual = await request.get((await page.getByRole("link", { name: "manual" }).getAttribute("href")) ?? "");
  expect(await manual.text()).toContain('href="rules.html#rule-files"');
});

test.describe("on a phone", () => {
  test.use(PHONE);

  test("a long figure is rounded, not cut, and the caret of a long line is in sight", async ({ site, page }) => {
    await site.open("gosper", { gen: "100000000000000" });
    await expect(site.figure("population")).toHaveText("≈1.667e13");
    await site.paste(`x = 900, y = 1\n${"ob".repeat(300)}?${"ob".repeat(300)}!`);
    const lines = (await page.locator("samp").innerText()).split("\n");
    const caret = lines.at(-1)?.indexOf("^") ?? Infinity;
    expect([caret < 30, lines.at(-2)?.[caret]]).toEqual([true, "?"]);
  });
});
