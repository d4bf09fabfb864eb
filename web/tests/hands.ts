// The three ways to work the page. Each uses nothing but its own device, except that text is always typed.

import type { Locator } from "@playwright/test";
import { type Cell, expect, type Site } from "./site";

export interface Hands {
  press(control: Locator): Promise<void>;
  /** With the tool in hand. */
  clickCell(cell: Cell): Promise<void>;
  /** Along a row and then a column. It draws, erases or selects. */
  dragCells(from: Cell, to: Cell): Promise<void>;
  /** From a cell that is selected. */
  carry(from: Cell, to: Cell): Promise<void>;
  /** Moves the picture 64 pixels to the left. */
  pan(): Promise<void>;
  /** One step, about the middle. */
  zoomIn(): Promise<void>;
}

type Point = Awaited<ReturnType<Site["pointOf"]>>;

function pointing(site: Site, trace: (points: Point[]) => Promise<void>) {
  const over = async (...cells: Cell[]) => trace(await Promise.all(cells.map((cell) => site.pointOf(cell))));
  return {
    clickCell: (cell: Cell) => over(cell),
    dragCells: (from: Cell, to: Cell) => over(from, [to[0], from[1]], to),
    carry: (from: Cell, to: Cell) => over(from, to),
    async pan() {
      const middle = await site.pointOf([0, 0]);
      await trace([middle, { ...middle, x: middle.x - 64 }]);
    },
  };
}

function mouse(site: Site): Hands {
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

function touch(site: Site): Hands {
  /** Each moment has a point for each finger. */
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

function keyboard(site: Site): Hands {
  /** More than there are controls. */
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
    // The first arrow brings the cursor out.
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
    async carry(from, to) {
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

export const WAYS = [
  { way: "mouse", device: {}, handsOn: mouse },
  { way: "keyboard", device: {}, handsOn: keyboard },
  { way: "touch", device: PHONE, handsOn: touch },
];
