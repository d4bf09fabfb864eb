// What the pointer does with each editing tool, and the overlay that shows strokes, the selection and the cursor.

import type { PointerTool } from "../player/gestures";
import { cssColour, type Point } from "../player/stage";
import {
  canDraw,
  cursor,
  deselect,
  drawsLines,
  endStroke,
  isPicking,
  moveSelectionFrom,
  penState,
  pickState,
  placeStamp,
  refresh,
  tool,
} from "./tools";
import { player } from "./work";

/** The drag in progress. */
type Drag =
  /** `state` is left out if the worker chooses it. `cells` counts those that are already in the preview. */
  | { kind: "stroke"; state?: number; preview: StrokePreview; cells: number }
  /** A selection is being made from a cell. A click that `selectsCell` selects just that, and any other deselects. */
  | { kind: "select"; from: string[]; selectsCell: boolean }
  /** The selected cells are being moved from a cell, or a corner of the selection is. */
  | { kind: "carry" | "adjust"; from: string[] }
  | { kind: "stamp" };

/** A stroke that the page draws itself until a frame from the worker includes it. */
interface StrokePreview {
  path: Path2D;
  state: number;
  /** The sequence number of the stroke's edit, or Infinity while it is still being drawn. */
  editNumber: number;
}

/** The colours of outlines and of the selection's fill. Both are visible on any background. */
const OUTLINE_COLOUR = "#1f9bde";
const SELECTION_FILL = "rgb(31 155 222 / 14%)";
/** The length of a cell's outline: an x and a y for each of four corners. */
const NUMBERS_IN_OUTLINE = 8;
const RIGHT_BUTTON = 2;
/** How near to a corner of the selection a mouse and a finger take hold of it, in CSS pixels. */
const CORNER_REACH = { mouse: 6, touch: 14 };
/** The band along the canvas's edges in which a drag scrolls, and the most that it scrolls in a frame, in CSS pixels. */
const SCROLL_BAND = 20;
const MOST_SCROLLED = 24;
const { stage } = player;
const { viewport } = stage;
let drag: Drag | undefined;
let previews: StrokePreview[] = [];
let isTouch = false;
/** The selection as it was before the last press, which comes back if the press turns out to be a pinch. */
let selectionBefore: string | undefined;
/** The pointer's position during a drag. */
let dragPoint: Point = [0, 0];

export const pointerTool: PointerTool = {
  press(point, event) {
    isTouch = event.pointerType === "touch";
    const isStroke = tool.value === "draw" || tool.value === "erase";
    if (tool.value === "move" || (event.button !== 0 && !(isStroke && event.button === RIGHT_BUTTON))) return false;
    if (isStroke && !canDraw()) return false;
    viewport.endSelection();
    viewport.pointAt(...point);
    if (isStroke && (isPicking.value || event.altKey)) void pickState();
    else if (isStroke) drag = beginStroke(event.button === RIGHT_BUTTON ? 0 : penState());
    else drag = tool.value === "select" ? beginSelecting(point) : { kind: "stamp" };
    this.move(point, event);
    return true;
  },

  move(point, { shiftKey }) {
    dragPoint = point;
    viewport.pointAt(...point);
    if (drag?.kind === "stroke") {
      if (shiftKey || drawsLines.value) {
        viewport.straightenStroke();
        [drag.preview.path, drag.cells] = [new Path2D(), 0];
      } else {
        viewport.extendStroke();
      }
      const outlines = viewport.strokeOutlines(drag.cells);
      drag.cells += outlines.length / NUMBERS_IN_OUTLINE;
      drag.preview.path.addPath(pathOf(outlines));
    }
    refresh();
  },

  release() {
    const ended = drag;
    drag = undefined;
    viewport.endSelection();
    if (ended?.kind === "stroke") {
      endStroke(ended.state);
      ended.preview.editNumber = player.editsRequested;
    } else if (ended?.kind === "stamp") {
      void placeStamp();
    } else if (ended) {
      const hasMoved = ended.from.join() !== viewport.cursor().join();
      if (ended.kind === "select" && !hasMoved && !ended.selectsCell) deselect();
      if (ended.kind === "carry" && hasMoved) void moveSelectionFrom(ended.from);
    }
    refresh(!isTouch);
  },

  cancel() {
    if (drag?.kind === "select") viewport.select(selectionBefore);
    viewport.endSelection();
    drag = undefined;
    previews = previews.filter((preview) => preview.editNumber < Infinity);
    viewport.dropStroke();
    refresh(false);
  },

  hover(point?: Point) {
    if (drag) return;
    // A selection that was begun with the keyboard would otherwise follow the pointer.
    viewport.endSelection();
    if (point) viewport.pointAt(...point);
    refresh(point !== undefined);
    stage.canvas.style.cursor = point && tool.value === "select" ? selectingCursor(point) : "";
  },
};

/** Starts a stroke. The worker has the cells, so it decides whether a pen that comes down on its own state erases. */
function beginStroke(pen: number): Drag {
  const preview = { path: new Path2D(), state: pen, editNumber: Infinity };
  const request = player.currentFrameRequest();
  previews.push(preview);
  if (pen === 0) return { kind: "stroke", state: 0, preview, cells: 0 };
  player.send(async (runner) => {
    preview.state = await runner.beginStroke(pen, request);
    void stage.redraw();
  });
  return { kind: "stroke", preview, cells: 0 };
}

function beginSelecting(point: Point): Drag {
  const from = viewport.cursor();
  const reach = CORNER_REACH[isTouch ? "touch" : "mouse"] * devicePixelRatio;
  selectionBefore = viewport.selection();
  let begun: Drag = { kind: "adjust", from };
  if (!viewport.grabCorner(...point, reach)) {
    begun = viewport.isCursorInSelection()
      ? { kind: "carry", from }
      : { kind: "select", from, selectsCell: !selectionBefore };
  }
  if (begun.kind === "select") viewport.startSelection();
  requestAnimationFrame(() => scrollDuring(begun));
  return begun;
}

/** Returns the CSS cursor that shows what a press with the select tool would do. */
function selectingCursor(point: Point): string {
  const corner = viewport.cornerNear(...point, CORNER_REACH.mouse * devicePixelRatio);
  if (corner !== undefined) return corner % 2 === 0 ? "nwse-resize" : "nesw-resize";
  return viewport.isCursorInSelection() ? "move" : "";
}

/** Scrolls in each frame of a drag in which the pointer is at an edge of the canvas, or beyond it. */
function scrollDuring(ongoing: Drag): void {
  if (drag !== ongoing) return;
  const [band, most] = [SCROLL_BAND * devicePixelRatio, MOST_SCROLLED * devicePixelRatio];
  const push = (at: number, side: number) =>
    Math.min(most, Math.max(0, band - at)) - Math.min(most, Math.max(0, at + band - side));
  const by: Point = [push(dragPoint[0], stage.canvas.width), push(dragPoint[1], stage.canvas.height)];
  if (by[0] !== 0 || by[1] !== 0) {
    player.camera.drag(by);
    viewport.pointAt(...dragPoint);
    refresh();
  }
  requestAnimationFrame(() => scrollDuring(ongoing));
}

stage.canvas.addEventListener("contextmenu", (event) => {
  if (tool.value === "draw" || tool.value === "erase") event.preventDefault();
});

stage.overlay = (context) => {
  previews = previews.filter(({ editNumber }) => editNumber > player.editsShown);
  for (const { path, state } of previews) {
    context.fillStyle = cssColour(player.about.value?.colours[state] ?? [0, 0, 0]);
    context.fill(path);
  }
  context.lineWidth = 2 * stage.grain;
  context.strokeStyle = OUTLINE_COLOUR;
  drawSelection(context);
  if (cursor.value && tool.value !== "move" && drag?.kind !== "carry") context.stroke(pathOf(viewport.cursorOutline()));
};

/** Draws the selection. While it is being dragged, its cells are drawn at the new position too. */
function drawSelection(context: CanvasRenderingContext2D): void {
  const path = pathOf(viewport.selectionOutline());
  context.save();
  if (drag?.kind === "carry") {
    const [[x = 0, y = 0], [fromX = 0, fromY = 0]] = [viewport.cursorOutline(), viewport.cellOutline(drag.from)];
    context.fillStyle = cssColour(player.about.value?.colours[0] ?? [0, 0, 0]);
    context.fill(path);
    context.translate(x - fromX, y - fromY);
    context.save();
    context.clip(path);
    stage.drawCells(context);
    context.restore();
  }
  context.fillStyle = SELECTION_FILL;
  context.fill(path);
  context.stroke(path);
  context.restore();
}

/** Converts a flat list of outlines into one path. */
function pathOf(outlines: Float64Array): Path2D {
  const path = new Path2D();
  for (let at = 0; at < outlines.length; at += 2) {
    const [x = 0, y = 0] = outlines.subarray(at);
    if (at % NUMBERS_IN_OUTLINE === 0) path.moveTo(x, y);
    else path.lineTo(x, y);
    // `closePath` gets slower as a path grows, so each outline ends with a line back to its start instead.
    if ((at + 2) % NUMBERS_IN_OUTLINE === 0) path.lineTo(outlines[at - 6] ?? 0, outlines[at - 5] ?? 0);
  }
  return path;
}
