// From a mouse, a wheel and fingers to panning and zooming.

import type { Player } from "./player";
import type { Point } from "./stage";

/** A tool, which may take a pointer for itself. */
export interface Pen {
  /** Returns whether it takes it. */
  press(point: Point, event: PointerEvent): boolean;
  move(point: Point): void;
  release(): void;
  /** A second finger has come down, so the first meant to pinch. */
  cancel(): void;
  /** Without a point, the pointer has left. */
  hover(point?: Point): void;
}

/** What most browsers report for a notch of a wheel. */
const WHEEL_PER_STEP = 100;
/** A touchpad reports a pinch as small turns of the wheel, with the control key. */
const PINCH_PER_STEP = 30;
/** With the shift key, for the hundreds of steps up to 10^100 cells a pixel. */
export const STEPS_AT_ONCE = 10;

/** `wantsWheel` lets a player within a longer page leave the wheel to that. */
export function attachGestures(player: Player, pen?: Pen, wantsWheel: (event: WheelEvent) => boolean = () => true) {
  const { stage } = player;
  const { canvas } = stage;
  const pointers = new Map<number, Point>();
  let isPenDown = false;
  /** Between two fingers, at the last step of zoom. */
  let span = 0;
  /** Turns of the wheel that have not yet made a step. */
  let turned = 0;

  canvas.addEventListener("pointerdown", (event) => {
    canvas.setPointerCapture(event.pointerId);
    const point = stage.pointOf(event);
    pointers.set(event.pointerId, point);
    if (isPenDown) pen?.cancel();
    isPenDown = pointers.size === 1 && (pen?.press(point, event) ?? false);
    span = spanOf(pointers);
  });

  canvas.addEventListener("pointermove", (event) => {
    const point = stage.pointOf(event);
    if (!pointers.has(event.pointerId)) return pen?.hover(point);
    if (isPenDown) return pen?.move(point);
    const before = middleOf(pointers);
    pointers.set(event.pointerId, point);
    const middle = middleOf(pointers);
    player.drag([middle[0] - before[0], middle[1] - before[1]]);
    if (span > 0 && spanOf(pointers) > 0) {
      // Close up, a step magnifies by about the root of two. Further out it does by two, which saves pinching.
      const steps = Math.round(2 * Math.log2(spanOf(pointers) / span));
      if (steps !== 0) player.zoom(steps, middle);
      span *= Math.SQRT2 ** steps;
    }
  });

  const lift = (event: PointerEvent) => {
    if (!pointers.delete(event.pointerId)) return;
    if (isPenDown && event.type === "pointerup") pen?.release();
    else if (isPenDown) pen?.cancel();
    isPenDown = false;
    span = spanOf(pointers);
  };
  canvas.addEventListener("pointerup", lift);
  canvas.addEventListener("pointercancel", lift);
  canvas.addEventListener("pointerleave", () => pen?.hover());

  const onWheel = (event: WheelEvent) => {
    if (!wantsWheel(event)) return;
    event.preventDefault();
    if (isPenDown) return;
    // With the shift key, some systems turn the wheel sideways.
    const pixels = event.deltaY || (event.shiftKey ? event.deltaX : 0);
    const notches = event.deltaMode === event.DOM_DELTA_PIXEL ? pixels / WHEEL_PER_STEP : Math.sign(pixels);
    const turn = event.ctrlKey && Math.abs(pixels) < PINCH_PER_STEP ? pixels / PINCH_PER_STEP : notches;
    turned = Math.sign(turn) === Math.sign(turned) ? turned + turn : turn;
    const steps = Math.round(turned);
    turned -= steps;
    if (steps !== 0) player.zoom(-steps * (event.shiftKey ? STEPS_AT_ONCE : 1), stage.pointOf(event));
  };
  canvas.addEventListener("wheel", onWheel, { passive: false });
}

function middleOf(pointers: Map<number, Point>): Point {
  const mean = (axis: 0 | 1) => [...pointers.values()].reduce((sum, point) => sum + point[axis], 0) / pointers.size;
  return [mean(0), mean(1)];
}

function spanOf(pointers: Map<number, Point>): number {
  const [first, second] = pointers.values();
  return first && second ? Math.hypot(first[0] - second[0], first[1] - second[1]) : 0;
}
