// The page object and its fixture, which also checks that no test raises an error or contacts another host.

import { readFileSync } from "node:fs";
import { test as plain, expect, type Locator, type Page } from "@playwright/test";
import { cellsIn } from "./command-line";
import { downloadInFirefox } from "./firefox";

export { expect };
export type Cell = [x: number, y: number];
export interface Upload {
  name: string;
  buffer: Buffer;
  mimeType?: string;
}

/** The width of a cell in `EDITING_VIEW`, which has the cell (0, 0) in its middle. */
export const CELL = 12;
export const EDITING_VIEW = `0,0,${CELL}`;

export const EMPTY = "x = 0, y = 0\n!";
/** The colour of a live cell in the light theme. */
export const LIVE_COLOUR = "20,24,32";

/** Returns a text file to upload, with the type that the system gives it. */
export const file = (name: string, text: string, mimeType = ""): Upload => ({
  name,
  buffer: Buffer.from(text),
  mimeType,
});

export class Site {
  readonly canvas: Locator;
  readonly notice: Locator;

  constructor(readonly page: Page) {
    this.canvas = page.locator("canvas");
    this.notice = page.locator(".notice");
  }

  button(name: string): Locator {
    return this.page.getByRole("button", { name, exact: true });
  }

  /** Locates a displayed value by its `data-figure` attribute. */
  figure(name: string): Locator {
    return this.page.locator(`[data-figure=${name}]`);
  }

  /** Locates the value of a row of the Inspect panel. */
  fact(label: string): Locator {
    return this.page
      .locator(".facts div")
      .filter({ has: this.page.getByText(label, { exact: true }) })
      .locator("dd");
  }

  async hasPopulation(cells: number): Promise<void> {
    await expect(this.figure("population")).toHaveAttribute("title", cells.toLocaleString("en"));
  }

  /** Drags the mouse through some cells under `EDITING_VIEW`, or clicks the only one. */
  async trace(...cells: Cell[]): Promise<void> {
    for (const [at, cell] of cells.entries()) {
      const { x, y } = await this.pointOf(cell);
      await this.page.mouse.move(x, y);
      if (at === 0) await this.page.mouse.down();
    }
    await this.page.mouse.up();
  }

  /** Presses some keys, one after another. */
  async press(...keys: string[]): Promise<void> {
    for (const key of keys) await this.page.keyboard.press(key);
  }

  /** Follows a link to a pattern. */
  async open(pattern: string, others: Record<string, string> = {}): Promise<void> {
    const link = Object.entries({ pattern, ...others }).map(([key, value]) => `${key}=${encodeURIComponent(value)}`);
    await this.page.goto("about:blank");
    await this.page.goto(`./#${link.join("&")}`);
    await expect(this.figure("generation")).toBeVisible();
    if (others.gen) await this.reaches(others.gen);
  }

  /** Waits until the page shows exactly this generation. */
  async reaches(generation: string | number | bigint): Promise<void> {
    await expect(this.figure("generation")).toHaveAttribute("title", BigInt(generation).toLocaleString("en"));
  }

  /** Returns all the digits of a figure, which its text may abbreviate. */
  async exact(figure: "generation" | "population"): Promise<string> {
    return ((await this.figure(figure).getAttribute("title")) ?? "").replaceAll(",", "");
  }

  /** Waits until the page shows a generation later than this one. */
  async passes(generation: number): Promise<void> {
    await expect.poll(async () => Number(await this.exact("generation"))).toBeGreaterThan(generation);
  }

  async goTo(generation: string): Promise<void> {
    await this.page.getByLabel("Go to generation").fill(generation);
    await this.page.keyboard.press("Enter");
  }

  async download(start: () => Promise<unknown>): Promise<Buffer> {
    if (test.info().project.name === "firefox") return downloadInFirefox(start);
    const [download] = await Promise.all([this.page.waitForEvent("download"), start()]);
    return readFileSync(await download.path());
  }

  /** Saves the pattern, and returns its cells as RLE without comments. */
  async cells(): Promise<string> {
    await this.canvas.focus();
    const file = await this.download(() => this.page.keyboard.press("Control+s"));
    // Dismiss the notice, which would cover the tools on a phone.
    await this.notice.getByText("Saved").waitFor();
    await this.page.keyboard.press("Escape");
    return cellsIn(file);
  }

  /** Calls `start` to open the file picker, and chooses these files in it. */
  async pick(start: () => Promise<unknown>, ...files: Upload[]): Promise<void> {
    const chooser = this.page.waitForEvent("filechooser");
    // After this round trip, the browser has been told to suppress its own dialog.
    await this.page.evaluate(() => new Promise(requestAnimationFrame));
    await start();
    await (await chooser).setFiles(files.map((file) => ({ mimeType: "", ...file })));
  }

  async drop(...files: Upload[]): Promise<void> {
    const parts = files.map((file) => ({ ...file, buffer: file.buffer.toString("base64") }));
    await this.page.evaluate((parts) => {
      const dataTransfer = new DataTransfer();
      for (const { name, buffer, mimeType } of parts) {
        const bytes = Uint8Array.from(atob(buffer), (character) => character.charCodeAt(0));
        dataTransfer.items.add(new File([bytes], name, { type: mimeType }));
      }
      document.body.dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true, cancelable: true }));
    }, parts);
  }

  async paste(text: string): Promise<void> {
    await this.page.evaluate((text) => navigator.clipboard.writeText(text), text);
    await this.canvas.focus();
    await this.page.keyboard.press("Control+v");
  }

  clipboard(): Promise<string> {
    return this.page.evaluate(() => navigator.clipboard.readText());
  }

  /** Returns the position of a cell under `EDITING_VIEW`, in CSS pixels. */
  async pointOf([x, y]: Cell): Promise<{ x: number; y: number }> {
    const { width = 0, height = 0 } = (await this.canvas.boundingBox()) ?? {};
    return { x: width / 2 + x * CELL, y: height / 2 + y * CELL };
  }

  /** Returns the colours, as "r,g,b", at offsets in CSS pixels from the middle of the canvas. */
  coloursAt(points: [right: number, down: number][]): Promise<string[]> {
    return this.canvas.evaluate((canvas: HTMLCanvasElement, points) => {
      const { width, height } = canvas;
      const copy = new OffscreenCanvas(width, height).getContext("2d");
      copy?.drawImage(canvas, 0, 0);
      const pixels = copy?.getImageData(0, 0, width, height).data;
      return points.map(([right, down]) => {
        const at =
          Math.floor(height / 2 + down * devicePixelRatio) * width + Math.floor(width / 2 + right * devicePixelRatio);
        return String(pixels?.subarray(4 * at, 4 * at + 3));
      });
    }, points);
  }
}

export const test = plain.extend<{ site: Site }>({
  async site({ page, context }, use) {
    const faults: string[] = [];
    context.on("weberror", (error) => faults.push(String(error.error())));
    context.on("console", (message) => message.type() === "error" && faults.push(message.text()));
    context.on("request", (request) => {
      if (!/^(blob:|data:|http:\/\/(localhost|127\.0\.0\.1):)/.test(request.url())) faults.push(request.url());
    });
    await use(new Site(page));
    expect(faults).toEqual([]);
  },
});
