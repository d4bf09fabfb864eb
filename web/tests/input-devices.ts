// Drivers that operate the page by mouse, keyboard and touch. Each uses only its own device, except to type text.

import type { Locator } from "@playwright/test";
import { type Cell, expect, type Site } from "./site";

/** The actions that a test can perform with any input device. */
export interface InputDevice {
  press(control: Locator): Promise<void>;
  /** Applies the current tool to a cell. */
  clickCell(cell: Cell): Promise<void>;
  /** Drags the current tool along a row and then a column, to draw, erase or select. */
  dragCells(from: Cell, to: Cell): Promise<void>;
  /** Moves the selection by dragging it from one of its cells. */
  dragSelection(from: Cell, to: Cell): Promise<void>;
  /** Moves the picture 64 pixels to the left. */
  pan(): Promise<void>;
  /** Zooms in one step, about the middle. */
  zoomIn(): Promise<void>;
}

type Point = Awaited<ReturnType<Site["pointOf"]>>;

/** Returns the actions that mouse and touch share. `trace` presses, moves through some points, and releases. */
function pointing(site: Site, trace: (points: Point[]) => Promise<void>) {
  const over = async (...cells: Cell[]) => trace(await Promise.all(cells.map((cell) => site.pointOf(cell))));
  return {
    clickCell: (cell: Cell) => over(cell),
    dragCells: (from: Cell, to: Cell) => over(from, [to[0], from[1]], to),
    dragSelection: (from: Cell, to: Cell) => over(from, to),
    async pan() {
      const middle = await site.pointOf([0, 0]);
      await trace([middle, { ...middle, x: middle.x - 64 }]);
    },
  };
}

function mouse(site: Site): InputDevice {
  const { mouse } = site.page;
  return {
    press: (control) => control.click(),
    ...pointing(site, async (points) => {
      for (const [at, { x, y }] of points.entries()) {
        await mouse.move(x, y);
        if (at === 0) await mouse.down();
      }
      await mouse.up();
    }),
    async zoomIn() {
      const { x, y } = await site.pointOf([0, 0]);
      await mouse.move(x, y);
      await mouse.wheel(0, -100);
    },
  };
}

function touch(site: Site): InputDevice {
  /** Performs a touch gesture. Each moment has a point for each finger. */
  async function gesture(moments: Point[][]): Promise<void> {
    const devTools = await site.page.context().newCDPSession(site.page);
    for (const [at, fingers] of moments.entries()) {
      const touchPoints = fingers.map((point, id) => ({ ...point, id }));
      await devTools.send("Input.dispatchTouchEvent", { type: at === 0 ? "touchStart" : "touchMove", touchPoints });
      await site.page.evaluate(() => new Promise(requestAnimationFrame));
    }
    // A finger that lifts on the move starts a fling, which the next tap would only stop.
    await site.page.waitForTimeout(200);
    await devTools.send("Input.dispatchTouchEvent", { type: "touchEnd", touchPoints: [] });
    await devTools.detach();
  }
  return {
    press: (control) => control.tap(),
    ...pointing(site, (points) => gesture(points.map((point) => [point]))),
    async zoomIn() {
      const { x, y } = await site.pointOf([0, 0]);
      const spread = (by: number) => [x - by, x + by].map((x) => ({ x, y }));
      await gesture([spread(60), spread(75), spread(85)]);
    },
  };
}

function keyboard(site: Site): InputDevice {
  /** The most presses of Tab to try, which is more than the page has controls. */
  const MOST_TABS = 150;
  const { keyboard } = site.page;
  async function tabTo(control: Locator): Promise<void> {
    await expect(control).toBeVisible();
    for (let tabs = 0; tabs < MOST_TABS; tabs++) {
      const key = await control.evaluate((element) => {
        const focused = (element.getRootNode() as Document).activeElement ?? document.body;
        if (element === focused) return undefined;
        return element.compareDocumentPosition(focused) & Node.DOCUMENT_POSITION_FOLLOWING ? "Shift+Tab" : "Tab";
      });
      if (!key) return;
      await keyboard.press(key);
    }
    throw new Error(`the tab key does not reach ${String(control)}`);
  }
  async function arrows(from: Cell, to: Cell, prefix = ""): Promise<void> {
    const keys = [to[0] < from[0] ? "ArrowLeft" : "ArrowRight", to[1] < from[1] ? "ArrowUp" : "ArrowDown"] as const;
    for (const axis of [0, 1] as const) {
      for (let steps = Math.abs(to[axis] - from[axis]); steps > 0; steps--) await keyboard.press(prefix + keys[axis]);
    }
  }
  async function pointAt(cell: Cell): Promise<void> {
    await tabTo(site.canvas);
    // The first arrow key makes the cursor appear.
    await arrows([0, 0], [1, 0]);
    const [x = 0, y = 0] = (await site.figure("cursor").innerText()).match(/-?\d+/g)?.map(Number) ?? [];
    await arrows([x, y], cell);
  }
  return {
    async press(control) {
      await tabTo(control);
      await keyboard.press("Enter");
    },
    async clickCell(cell) {
      await pointAt(cell);
      await keyboard.press("Enter");
    },
    async dragCells(from, to) {
      await pointAt(from);
      await arrows(from, to, "Shift+");
    },
    async dragSelection(from, to) {
      await tabTo(site.canvas);
      await arrows(from, to);
    },
    async pan() {
      await tabTo(site.canvas);
      await keyboard.press("ArrowRight");
    },
    async zoomIn() {
      await keyboard.press("+");
    },
  };
}

export const PHONE = { viewport: { width: 360, height: 740 }, deviceScaleFactor: 2, hasTouch: true, isMobile: true };

export const INPUT_METHODS = [
  { method: "mouse", device: {}, inputFor: mouse },
  { method: "keyboard", device: {}, inputFor: keyboard },
  { method: "touch", device: PHONE, inputFor: touch },
];
