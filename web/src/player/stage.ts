// The canvas. It puts the latest frame where the page's own viewport says, so that it moves at once.

import { signal } from "@preact/signals";
import { Viewport } from "../../engine/pkg/life_web";
import type { Update } from "../engine/messages";
import type { Rgb } from "../engine/types";

/** Right and down from the corner of the canvas, in pixels of the device. */
export type Point = [x: number, y: number];
export type Frame = NonNullable<Update["frame"]>;

/** In pixels of the page. Lines would hide narrower cells. */
const LEAST_CELL_FOR_LINES = 6;

export const cssColour = ([red, green, blue]: Rgb) => `rgb(${red} ${green} ${blue})`;

export class Stage {
  readonly canvas = document.createElement("canvas");
  readonly viewport = new Viewport();
  /** The middle and the scale, as a link has them. */
  readonly viewpoint = signal(this.viewport.viewpoint());
  /** It resolves once the canvas has a size. */
  readonly sized: Promise<void>;
  /** The pixels of the device across the smallest dot. */
  grain = 1;
  /** Draws over the cells. */
  overlay?: (context: CanvasRenderingContext2D) => void;
  #frame?: Frame;
  #drawing?: Promise<void>;

  /** `margins` gives what controls cover of a canvas of some size: at each side, and at the top and the bottom. */
  constructor(margins: (width: number, height: number) => Point, onResize: () => void) {
    this.sized = new Promise((resolve) => {
      const observer = new ResizeObserver(([entry]) => {
        if (!entry?.contentRect.width || !entry.contentRect.height) return;
        const { width, height } = entry.contentRect;
        [this.canvas.width, this.canvas.height] = devicePixelsOf(entry);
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

  /** Without the ring that shows where the tab key has come. */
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

  /** It resolves when that is done, which is never while the tab is hidden. */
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
    if (this.#frame.lines) this.#drawLines(context, this.#frame.lines);
    this.overlay?.(context);
  }

  #drawLines(context: CanvasRenderingContext2D, colour: Rgb): void {
    const [left = 0, top = 0, right = 0] = this.viewport.outlineAt(0, 0);
    const cell = right - left;
    if (cell < LEAST_CELL_FOR_LINES * this.grain) return;
    const { width, height } = this.canvas;
    context.fillStyle = cssColour(colour);
    for (let x = left; x < width; x += cell) context.fillRect(x, 0, this.grain, height);
    for (let y = top; y < height; y += cell) context.fillRect(0, y, width, this.grain);
  }
}

const HAS_DEVICE_BOX = "devicePixelContentBoxSize" in ResizeObserverEntry.prototype;

/** Only the browser knows how it rounds. Safari does not tell, and a browser that mimics a phone tells its own. */
function devicePixelsOf({ contentRect, devicePixelContentBoxSize }: ResizeObserverEntry): Point {
  const [width, height] = [contentRect.width * devicePixelRatio, contentRect.height * devicePixelRatio];
  const told = HAS_DEVICE_BOX ? devicePixelContentBoxSize[0] : undefined;
  const isTrue = told && Math.abs(told.inlineSize - width) <= 1;
  return isTrue ? [told.inlineSize, told.blockSize] : [Math.round(width), Math.round(height)];
}
