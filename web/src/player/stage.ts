// The canvas. It moves and scales the latest frame to match the page's viewport, so that panning and zooming never wait
// for the worker.

import { signal } from "@preact/signals";
import { Viewport } from "../../engine/pkg/life_web";
import type { Update } from "../engine/messages";
import type { Rgb } from "../engine/types";

/** A position from the top-left corner of the canvas, in device pixels. */
export type Point = [x: number, y: number];
export type Frame = NonNullable<Update["frame"]>;

/** The narrowest cell that gets grid lines, in CSS pixels. Lines would hide narrower ones. */
const LEAST_CELL_FOR_LINES = 6;

/** The cells from one darker grid line to the next, which are those that people count in. */
const MAJOR_LINE_SPACING = 10n;

export const cssColour = ([red, green, blue]: Rgb) => `rgb(${red} ${green} ${blue})`;

export class Stage {
  readonly canvas = document.createElement("canvas");
  readonly viewport = new Viewport();
  /** The centre and the scale, as a link's `view` spells them. */
  readonly viewpoint = signal(this.viewport.viewpoint());
  /** The width and the height in CSS pixels. */
  readonly size = signal<Point>([0, 0]);
  /** A promise that resolves once the canvas has a size. */
  readonly sized: Promise<void>;
  /** The width of the smallest dot in device pixels: the device pixel ratio, rounded. */
  grain = 1;
  /** A callback that draws on top of the cells. */
  overlay?: (context: CanvasRenderingContext2D) => void;
  #frame?: Frame;
  /** The redraw that is scheduled for the next animation frame, if any. */
  #drawing?: Promise<void>;

  /**
   * Creates the canvas and tracks its size. `margins` returns how much of a canvas of some size is covered by controls,
   * in CSS pixels: at each side, and at the top and the bottom.
   */
  constructor(margins: (width: number, height: number) => Point, onResize: () => void) {
    this.sized = new Promise((resolve) => {
      const observer = new ResizeObserver(([entry]) => {
        if (!entry?.contentRect.width || !entry.contentRect.height) return;
        const { width, height } = entry.contentRect;
        [this.canvas.width, this.canvas.height] = devicePixelsOf(entry);
        this.size.value = [width, height];
        this.grain = Math.max(1, Math.round(devicePixelRatio));
        const [side, top] = margins(width, height);
        const ratio = devicePixelRatio;
        this.viewport.resize(this.canvas.width, this.canvas.height, this.grain, side * ratio, top * ratio);
        this.#draw();
        resolve();
        onResize();
      });
      observer.observe(this.canvas, { box: HAS_DEVICE_BOX ? "device-pixel-content-box" : "content-box" });
    });
  }

  get middle(): Point {
    return [this.canvas.width / 2, this.canvas.height / 2];
  }

  /** Focuses the canvas without showing the keyboard's focus ring. */
  focus(): void {
    this.canvas.focus({ focusVisible: false });
  }

  pointOf({ clientX, clientY }: MouseEvent): Point {
    const { left, top, width, height } = this.canvas.getBoundingClientRect();
    return [((clientX - left) * this.canvas.width) / width, ((clientY - top) * this.canvas.height) / height];
  }

  setFrame(frame: Frame): void {
    this.#frame?.bitmap.close();
    this.#frame = frame;
  }

  /** Schedules a redraw. The promise resolves when it is done, which does not happen while the tab is hidden. */
  redraw(): Promise<void> {
    this.viewpoint.value = this.viewport.viewpoint();
    return (this.#drawing ??= new Promise((resolve) => {
      requestAnimationFrame(() => {
        this.#drawing = undefined;
        this.#draw();
        resolve();
      });
    }));
  }

  drawCells(context: CanvasRenderingContext2D): void {
    if (!this.#frame) return;
    const { bitmap, viewpoint, grain, area } = this.#frame;
    const [left = 0, top = 0, width = 0, height = 0] = this.viewport.place(viewpoint, grain, Float64Array.from(area));
    context.imageSmoothingEnabled = false;
    context.drawImage(bitmap, left, top, width, height);
  }

  #draw(): void {
    const context = this.canvas.getContext("2d");
    if (!context || !this.#frame) return;
    context.fillStyle = cssColour(this.#frame.surround);
    context.fillRect(0, 0, this.canvas.width, this.canvas.height);
    this.drawCells(context);
    if (this.#frame.lines) this.#drawLines(context, this.#frame.lines, this.#frame.majorLines);
    this.overlay?.(context);
  }

  #drawLines(context: CanvasRenderingContext2D, minor: Rgb, major: Rgb): void {
    const corner = this.viewport.cellAt(0, 0);
    const [left = 0, top = 0, right = 0] = this.viewport.cellOutline(corner);
    const [column = 0n, row = 0n] = corner.map(BigInt);
    const { width, height } = this.canvas;
    const cell = right - left;
    if (cell < LEAST_CELL_FOR_LINES * this.grain) return;
    for (const [colour, spacing] of [
      [minor, 1n],
      [major, MAJOR_LINE_SPACING],
    ] as const) {
      const [gap, behind] = [cell * Number(spacing), (place: bigint) => cell * Number(place % spacing)];
      context.fillStyle = cssColour(colour);
      for (let x = left - behind(column); x < width; x += gap) context.fillRect(x, 0, this.grain, height);
      for (let y = top - behind(row); y < height; y += gap) context.fillRect(0, y, width, this.grain);
    }
  }
}

const HAS_DEVICE_BOX = "devicePixelContentBoxSize" in ResizeObserverEntry.prototype;

/**
 * Returns the size of the canvas in device pixels. The browser's figure is best, since only it knows how it rounds. But
 * Safari gives none, and a browser that emulates a phone gives that of the real screen, so those get an estimate.
 */
function devicePixelsOf({ contentRect, devicePixelContentBoxSize }: ResizeObserverEntry): Point {
  const [width, height] = [contentRect.width * devicePixelRatio, contentRect.height * devicePixelRatio];
  const reported = HAS_DEVICE_BOX ? devicePixelContentBoxSize[0] : undefined;
  const isPlausible = reported && Math.abs(reported.inlineSize - width) <= 1;
  return isPlausible ? [reported.inlineSize, reported.blockSize] : [Math.round(width), Math.round(height)];
}
