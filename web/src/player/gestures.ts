// Turns mouse, wheel and touch input into panning and zooming.

import type { Player } from "./player";
import type { Point } from "./stage";

/** An editing tool, which may claim a pointer that would otherwise pan. */
export interface PointerTool {
  /** Handles a press, and returns whether the tool claims the pointer. */
  press(point: Point, event: PointerEvent): boolean;
  move(point: Point, event: PointerEvent): void;
  release(): void;
  /** Abandons the drag, as when a second finger comes down to pinch. */
  cancel(): void;
  /** Handles a move with no button down. There is no `point` when the pointer has left the canvas. */
  hover(point?: Point): void;
}

/** The wheel delta for one zoom step, which is what most browsers report for one notch. */
const WHEEL_PER_STEP = 100;
/** The wheel delta for one zoom step of a touchpad's pinch, which arrives as small wheel events with Ctrl held. */
const PINCH_PER_STEP = 30;
/** How far a finger may slide and still only tap, in CSS pixels. Android takes the same. */
const TAP_SLOP = 8;
/** The zoom steps for a notch with Shift, or a page key. There are hundreds of steps up to 10^100 cells a pixel. */
export const STEPS_AT_ONCE = 10;

/** Listens for gestures on a player's canvas. `wantsWheel` lets an embedded player leave the wheel to the page. */
export function attachGestures(
  player: Player,
  pointerTool?: PointerTool,
  wantsWheel: (event: WheelEvent) => boolean = () => true,
) {
  const { stage, camera } = player;
  const { canvas } = stage;
  const pointers = new Map<number, Point>();
  let isToolDown = false;
  /** Whether a finger has stayed near where it came down. */
  let isTap = false;
  /** The distance between two fingers at the last zoom step, or 0 if there are not two. */
  let span = 0;
  /** The wheel movement that has not yet added up to a zoom step. */
  let turned = 0;

  canvas.addEventListener("pointerdown", (event) => {
    canvas.setPointerCapture(event.pointerId);
    const point = stage.pointOf(event);
    pointers.set(event.pointerId, point);
    if (isToolDown) pointerTool?.cancel();
    isToolDown = pointers.size === 1 && (pointerTool?.press(point, event) ?? false);
    isTap = event.pointerType === "touch";
    span = spanOf(pointers);
  });

  canvas.addEventListener("pointermove", (event) => {
    const point = stage.pointOf(event);
    if (!pointers.has(event.pointerId)) return pointerTool?.hover(point);
    if (isToolDown) {
      const [x, y] = pointers.get(event.pointerId) ?? point;
      isTap &&= Math.hypot(point[0] - x, point[1] - y) <= TAP_SLOP * devicePixelRatio;
      return isTap ? undefined : pointerTool?.move(point, event);
    }
    const before = middleOf(pointers);
    pointers.set(event.pointerId, point);
    const middle = middleOf(pointers);
    camera.drag([middle[0] - before[0], middle[1] - before[1]]);
    if (span > 0 && spanOf(pointers) > 0) {
      // Close up, a zoom step magnifies by about the square root of two, so the pattern tracks the fingers. Further out
      // a step magnifies by two, which saves pinching.
      const steps = Math.round(2 * Math.log2(spanOf(pointers) / span));
      if (steps !== 0) camera.zoom(steps, middle);
      span *= Math.SQRT2 ** steps;
    }
  });

  const lift = (event: PointerEvent) => {
    if (!pointers.delete(event.pointerId)) return;
    if (isToolDown && event.type === "pointerup") pointerTool?.release();
    else if (isToolDown) pointerTool?.cancel();
    isToolDown = false;
    span = spanOf(pointers);
  };
  canvas.addEventListener("pointerup", lift);
  canvas.addEventListener("pointercancel", lift);
  canvas.addEventListener("pointerleave", () => pointerTool?.hover());

  const onWheel = (event: WheelEvent) => {
    if (!wantsWheel(event)) return;
    event.preventDefault();
    if (isToolDown) return;
    // Some systems report the wheel as horizontal while Shift is held.
    const pixels = event.deltaY || (event.shiftKey ? event.deltaX : 0);
    const notches = event.deltaMode === event.DOM_DELTA_PIXEL ? pixels / WHEEL_PER_STEP : Math.sign(pixels);
    const turn = event.ctrlKey && Math.abs(pixels) < PINCH_PER_STEP ? pixels / PINCH_PER_STEP : notches;
    turned = Math.sign(turn) === Math.sign(turned) ? turned + turn : turn;
    const steps = Math.round(turned);
    turned -= steps;
    if (steps !== 0) camera.zoom(-steps * (event.shiftKey ? STEPS_AT_ONCE : 1), stage.pointOf(event));
  };
  canvas.addEventListener("wheel", onWheel, { passive: false });
}

/** Returns the mean position of the pointers. */
function middleOf(pointers: Map<number, Point>): Point {
  const mean = (axis: 0 | 1) => [...pointers.values()].reduce((sum, point) => sum + point[axis], 0) / pointers.size;
  return [mean(0), mean(1)];
}

/** Returns the distance between the first two pointers, or 0 if there are fewer. */
function spanOf(pointers: Map<number, Point>): number {
  const [first, second] = pointers.values();
  return first && second ? Math.hypot(first[0] - second[0], first[1] - second[1]) : 0;
}
