// Tests of importing every kind of file and rule, valid and invalid.

import { execFileSync } from "node:child_process";
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { SLIDE, cellsAfter, cellsIn, life, reportOf, root } from "./command-line";
import { expect, file, test } from "./site";

test("each file of the library's cases opens or is refused as on the command line", async ({ site, page }) => {
  const rows = readFileSync(`${root}/tests/cases/expected.tsv`, "utf8").trim().split("\n").slice(1);
  await site.open("glider");
  for (const [name = ""] of rows.map((row) => row.split("\t"))) {
    const path = `${root}/tests/cases/${name}`;
    const before = await site.exact("population");
    await site.drop({ name, buffer: readFileSync(path) });
    let expected;
    try {
      expected = reportOf("run", path, "--gens", "100");
    } catch (refusal) {
      const message = await page.locator(".notice.error", { hasText: name }).locator("p").innerText();
      expect(String(refusal).replaceAll("`", ""), name).toContain(message.split("\n")[0]?.replaceAll("`", ""));
      expect(await site.exact("population"), name).toBe(before);
      continue;
    }
    await expect(site.notice, name).toContainText("Opened");
    await site.goTo(String(expected.generation));
    await site.reaches(String(expected.generation));
    expect(await site.exact("population"), name).toBe(expected.population);
    await page.keyboard.press("Escape");
    await expect(site.notice).toBeHidden();
  }
});

const RULES = [
  ...[
    "B3/S23",
    "B3678/S34678",
    "B34kz5e7c8/S23-a4ityz5k",
    "B2/S34H",
    "B2o/S2m34H",
    "B13/S1V",
    "B0123478/S34678",
    "W110",
  ],
  ...["345/2/4", "12/2-a/5", "LifeHistory", "LifeSuper", "LifeInvestigator", "JvN29", "Bosco", "R2,C3,S4-6,9,B5-6,N#"],
  ...["R4,C0,M1,S18..33,B19..25,NC", "B3/S23:T200,180", "345/2/4:K200*,180", "4,41,81,41,81:T200,200"],
];

test("soups run in every family of rules as the sparse engine runs them", async ({ site }, { outputDir }) => {
  await site.open("glider");
  for (const [seed, rule] of RULES.entries()) {
    const soup = life([
      "convert",
      "random:90x70@-45,-35",
      "-",
      "--format",
      "rle",
      "--seed",
      String(seed),
      "--rule",
      rule,
    ]);
    mkdirSync(outputDir, { recursive: true });
    writeFileSync(`${outputDir}/soup.rle`, soup);
    await site.paste(soup.toString());
    await site.reaches(0);
    await site.goTo("65");
    await site.reaches(65);
    expect(await site.cells(), rule).toBe(cellsAfter(`${outputDir}/soup.rle`, 65, "--backend", "sparse"));
  }
});

test("HashLife takes each kind of leaf far, and up to the last generation", async ({ site }) => {
  for (const [pattern, rule, generation] of [
    ["max", "Life", 10n ** 30n],
    ["gosper", "LifeHistory", 10n ** 12n],
    ["wireworld", "WireWorld", 10n ** 40n],
    ["bug", "Bosco", 10n ** 9n],
    ["gosper", "Life", 10n ** 400n],
  ] as const) {
    await site.open(pattern, { rule, gen: String(generation) });
    const expected = reportOf("run", pattern, "--rule", rule, "--gens", String(generation));
    expect(await site.exact("population"), pattern).toBe(expected.population);
  }
  await site.page.keyboard.press("f");
  await expect(site.figure("scale")).toContainText(/2\^13\d\d cells/);
  await site.page.reload();
  await site.reaches(10n ** 400n);
  await site.goTo("10^500");
  await expect(site.page.locator(".problem")).toContainText("401 digits");
});

test("a pattern waits for its rule file, which is then remembered", async ({ site, page }) => {
  const pattern = file("slider.rle", "#CXRLE Pos=0,0\nx = 1, y = 1, rule = Slide\nB!");
  await site.open("glider");
  await site.drop(pattern);
  await expect(site.notice).toContainText("drop Slide.rule");
  await site.drop(file("Slide.rule", SLIDE));
  await expect(page.locator(".chip")).toHaveText("Slide");
  await site.open("glider");
  await site.drop(pattern);
  await expect(page.locator(".chip")).toHaveText("Slide");
  await site.goTo("7");
  await site.reaches(7);
  expect(await site.cells()).toBe(cellsIn(`#CXRLE Pos=7,0 Gen=7\nx = 1, y = 1, rule = Slide\nB!\n${SLIDE}`));
  await site.drop(file("Broken.rule", "@RULE Broken\n@TABLE\nn_states:2\nneighborhood:Moore\nsymmetries:none\n0,1\n"));
  await expect(site.notice).toContainText("line 6");
});

test("a picture opens as on the command line, and can be scaled and dithered", async ({ site, page }) => {
  const path = `${root}/docs/r-pentomino.png`;
  await site.open("glider");
  await site.drop({ name: "photo.png", mimeType: "image/png", buffer: readFileSync(path) });
  await site.button("Adjust").click();
  expect(await site.cells()).toBe(cellsAfter(path, 0));
  await page.getByLabel("Longest side").fill("100");
  await page.getByLabel("Dither").check();
  await site.button("Apply").click();
  await expect(page.locator(".status")).toContainText("100 × ");
  expect(await site.cells()).toBe(cellsAfter(path, 0, "--dither", "--image-size", "100x100"));
});

test("a zip file offers its patterns", async ({ site }) => {
  const zip =
    "import sys, zipfile\nwith zipfile.ZipFile(sys.stdout.buffer, 'w') as z:\n  for f in sys.argv[1:]: z.write(f)";
  const buffer = execFileSync("python3", ["-c", zip, "acorn.rle", "lwss.rle"], { cwd: `${root}/patterns` });
  await site.open("glider");
  await site.drop({ name: "two.zip", buffer });
  await site.button("lwss.rle").click();
  expect(await site.cells()).toBe(cellsAfter("lwss", 0));
});

test("markup in a name, a comment or a broken file stays text", async ({ site, page }) => {
  const markup = `<img src=x onerror="document.title='run'"><b>bold</b></life-viewer>&amp;`;
  await site.open("glider");
  await site.drop(file("marked.rle", `#N ${markup}\n#C ${markup}\nx = 3, y = 1\n3o!`));
  await expect(page.getByRole("heading", { level: 1 })).toHaveText(markup);
  await site.button("Inspect").click();
  await expect(page.locator(".comments")).toHaveText(markup);
  await site.drop(file(`${markup}.rle`, "x = 3, y = 1\n3?!"));
  await expect(site.notice).toContainText(markup);
  await expect(page.locator("img, b")).toHaveCount(0);
  await site.button("Share").click();
  await site.button("Copy HTML").click();
  await expect(site.notice).toContainText("Copied");
  const embedded = await page.evaluate(
    (html) => new DOMParser().parseFromString(html, "text/html").querySelector("life-viewer")?.textContent,
    await site.clipboard(),
  );
  expect(embedded).toContain(`#C ${markup}`);
});

test("a ship is identified whatever marks it leaves", async ({ site }) => {
  await site.open("glider", { rule: "LifeHistory", gen: "40" });
  await site.button("Inspect").click();
  await site.button("Identify").click();
  await expect(site.figure("answer")).toContainText("c/4 diagonal");
});

test("a pasted pattern brings its rule to an empty plane, and else says that it does not", async ({ site, page }) => {
  await site.open("x = 0, y = 0\n!");
  await site.button("Draw").click();
  await site.paste("x = 3, y = 1, rule = B36/S23\n3o!");
  await expect(page.locator(".chip")).toHaveText("B36/S23");
  await site.paste("x = 3, y = 1, rule = WireWorld\nABC!");
  await expect(site.notice).toContainText("the rule here stays B36/S23");
  await site.button("Pan").click();
  await site.paste(`${page.url()}#pattern=acorn&gen=9`);
  await site.reaches(9);
});
