// Benchmarks the page against the native binary and Golly, and prints the tables of benches/results/browser.md. LIFE names a
// release build, LIFE_ROUNDS replaces the default of three rounds, and LIFE_WORKLOADS lists the workloads to run. A
// wrong population ends the run.

import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { basename, resolve } from "node:path";
import { gzipSync } from "node:zlib";
import { GOLLY, life, reportOf, root } from "../tests/command-line";
import { expect, Site, test } from "../tests/site";

const ROUNDS = Number(process.env.LIFE_ROUNDS ?? 3);
const NAMES = process.env.LIFE_WORKLOADS?.split(",");
process.env.LIFE_SIMD = "avx2";

const printRow = (...cells: string[]) => console.log(`| ${cells.join(" | ")} |`);
const seconds = (milliseconds: number) => `${(milliseconds / 1000).toFixed(2)} s`;
const times = (ratio: number) => `${ratio.toFixed(2)}x`;
const geometricMean = (ratios: number[]) => Math.exp(ratios.reduce((sum, it) => sum + Math.log(it), 0) / ratios.length);

function printHead(...titles: string[]): void {
  printRow(...titles);
  printRow(...titles.map(() => "---"));
}

function dataFile(path: string): string {
  if (path.startsWith("golly/")) return resolve(GOLLY, path.slice(6));
  return resolve(root, process.env.LIFE_DATA ?? "../shared", path);
}

function workloads() {
  const [head = [], ...rows] = readFileSync(`${root}/benches/workloads.tsv`, "utf8")
    .trim()
    .split("\n")
    .map((row) => row.split("\t"));
  const cell = (row: string[], column: string) => row[head.indexOf(column)] ?? "";
  return rows
    .filter((row) => cell(row, "group") === "hashlife" && (NAMES?.includes(cell(row, "name")) ?? true))
    .map((row) => ({
      name: cell(row, "name") + (cell(row, "use") === "held-out" ? " \\*" : ""),
      path: dataFile(cell(row, "pattern")),
      generations: cell(row, "generations"),
    }));
}

/** Returns the milliseconds from dropping a file until the page shows the given generation of it. */
function timeInPage(site: Site, path: string, generation: string): Promise<number> {
  const file = { name: basename(path), bytes: readFileSync(path).toString("base64") };
  return site.page.evaluate(
    async ({ file, generation }) => {
      const appears = (selector: string) =>
        new Promise<void>((resolve) => {
          const observer = new MutationObserver(() => document.querySelector(selector) && resolve());
          observer.observe(document.body, { subtree: true, childList: true, attributes: true });
        });
      const dataTransfer = new DataTransfer();
      dataTransfer.items.add(new File([Uint8Array.from(atob(file.bytes), (it) => it.charCodeAt(0))], file.name));
      const began = performance.now();
      document.body.dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true }));
      await appears(".notice");
      const field = document.querySelector<HTMLInputElement>("#generation");
      Object.assign(field ?? {}, { value: generation });
      field?.form?.requestSubmit();
      await appears(
        `[data-figure=generation][title="${BigInt(generation).toLocaleString("en")}"], .notice.error, .problem`,
      );
      return performance.now() - began;
    },
    { file, generation },
  );
}

test("the workloads of HashLife", async ({ context }) => {
  printHead("workload", "native", "Chromium", "as long as native", "bgolly", "as fast as bgolly");
  const ratios: { native: number; golly: number }[] = [];
  for (const { name, path, generations } of workloads()) {
    const [base = 0n, exponent = 1n] = generations.split("^").map(BigInt);
    const steps = String(base ** exponent);
    const best = { native: Infinity, page: Infinity, golly: Infinity };
    for (let round = 0; round < ROUNDS; round++) {
      const began = performance.now();
      // The page keeps the marks of History files, so the native run needs `--states` to do the same work.
      const report = reportOf("run", path, "--gens", generations, "--threads", "1", "--states");
      best.native = Math.min(best.native, performance.now() - began);
      const count = String(report.generation);
      const gollyBegan = performance.now();
      execFileSync("bgolly", ["-a", "HashLife", "-M", "8000", "-m", steps, "-i", steps, path], { stdio: "ignore" });
      best.golly = Math.min(best.golly, performance.now() - gollyBegan);
      const site = new Site(await context.newPage());
      await site.open("block");
      const time = await timeInPage(site, path, count);
      await site.reaches(count);
      expect(await site.exact("population")).toBe(report.population);
      best.page = Math.min(best.page, time);
      await site.page.close();
    }
    const ratio = { native: best.page / best.native, golly: best.golly / best.page };
    ratios.push(ratio);
    printRow(
      name,
      seconds(best.native),
      seconds(best.page),
      times(ratio.native),
      seconds(best.golly),
      times(ratio.golly),
    );
  }
  const mean = (peer: "native" | "golly") => `**${times(geometricMean(ratios.map((ratio) => ratio[peer])))}**`;
  printRow(`geometric mean of ${ratios.length}`, "", "", mean("native"), "", mean("golly"));
});

test("the page while the worker is busy", async ({ site, page }) => {
  const soup = life(["convert", "random:2048x2048", "-", "--seed", "1", "--format", "rle"]);
  const files = [
    { name: "gemini.mc.gz", buffer: readFileSync(dataFile("data/gemini.mc.gz")) },
    { name: "primes.mc", buffer: readFileSync(dataFile("golly/WireWorld/primes.mc")) },
    { name: "soup-2048x2048.rle", buffer: soup },
  ];
  printHead("pattern", "running", "tasks over 50 ms", "longest task", "pointer to frame: median", "longest");
  for (const [file, running] of files.flatMap((file) =>
    ["1 a frame", "to 10^100"].map((how) => [file, how] as const),
  )) {
    await site.open("block");
    await site.drop(file);
    await expect(site.notice).toContainText("Opened");
    const tasks = await traceTasks(site, async () => {
      await (running === "1 a frame" ? page.keyboard.type("] ") : site.goTo("10^100"));
      await page.evaluate(() => {
        const waits: number[] = [];
        Object.assign(window, { waits });
        const note = ({ timeStamp }: Event) => requestAnimationFrame(() => waits.push(performance.now() - timeStamp));
        for (const type of ["pointermove", "wheel"]) addEventListener(type, note);
      });
      await panZoomAndDraw(site);
    });
    const waits = (await page.evaluate<number[]>("waits")).sort((a, b) => a - b);
    const figures = [Math.max(...tasks), waits[waits.length >> 1], waits.at(-1)].map(
      (time) => `${time?.toFixed(0) ?? ""} ms`,
    );
    printRow(file.name, running, `${tasks.filter((time) => time > 50).length} of ${tasks.length}`, ...figures);
  }
});

async function panZoomAndDraw(site: Site): Promise<void> {
  const { mouse, keyboard } = site.page;
  const circle = async () => {
    await mouse.move(900, 450);
    await mouse.down();
    for (let step = 0; step < 60; step++)
      await mouse.move(700 + 200 * Math.cos(step / 10), 450 + 200 * Math.sin(step / 10));
    await mouse.up();
  };
  await circle();
  while (!/^[4-9] px/.test(await site.figure("scale").innerText())) await mouse.wheel(0, -100);
  await circle();
  await keyboard.type("d");
  await circle();
  await circle();
  await expect(site.page.locator(".notice.error")).toBeHidden();
}

/** Runs `work`, and returns the milliseconds of each task on the page's main thread, from Chromium's trace. */
async function traceTasks({ page }: Site, work: () => Promise<void>): Promise<number[]> {
  const browser = page.context().browser();
  await browser?.startTracing(page, { categories: ["disabled-by-default-devtools.timeline", "__metadata"] });
  await work();
  const { traceEvents: events } = JSON.parse(String(await browser?.stopTracing())) as {
    traceEvents: { name: string; pid: number; tid: number; dur?: number; args?: { name?: string } }[];
  };
  const threads = events.filter(({ args }) => args?.name === "CrRendererMain").map(({ pid, tid }) => `${pid} ${tid}`);
  const tasks = events.filter(({ name, pid, tid }) => name === "RunTask" && threads.includes(`${pid} ${tid}`));
  return tasks.map(({ dur = 0 }) => dur / 1000);
}

test("the first load", async ({ site, page }) => {
  const sizes: Promise<[name: string, bytes: number]>[] = [];
  page.on("response", (response) => {
    const packed = (body: Buffer) => Math.min(body.length, gzipSync(body).length);
    if (response.url().startsWith("http"))
      sizes.push(response.body().then((body) => [basename(response.url()), packed(body)]));
  });
  await page.goto("./");
  await site.passes(0);
  const files = await Promise.all(sizes);
  printHead("file", "gzipped");
  for (const [name, bytes] of [...files, ["all", files.reduce((sum, file) => sum + file[1], 0)] as const]) {
    printRow(name, `${(bytes / 1000).toFixed(0)} kB`);
  }
});
