// What the pointer does with each editing tool, and the overlay that shows strokes, the selection and the cursor.

import type { PointerTool } from "../player/gestures";
import { cssColour, type Point } from "../player/stage";
import { canDraw, cursor, deselect, drawState, edit, endStroke, moveSelectionFrom, refresh, tool } from "./tools";
import { player } from "./work";

/**
 * The drag in progress: drawing a stroke, making a selection, moving ("carry") the selected cells, or stamping. `cells`
 * counts the cells that are already in the preview. `from` is the cell where the drag began, and `origin` its outline
 * on the screen.
 */
type Drag =
  | { kind: "stroke"; state: number; preview: StrokePreview; cells: number }
  | { kind: "select" | "carry"; from: string[]; origin: number[] }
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
const { stage } = player;
const { viewport } = stage;
let drag: Drag | undefined;
let previews: StrokePreview[] = [];
let isTouch = false;

export const pointerTool: PointerTool = {
  press(point, { button, pointerType }) {
    isTouch = pointerType === "touch";
    const isStroke = tool.value === "draw" || tool.value === "erase";
    const erases = tool.value === "erase" || button === RIGHT_BUTTON;
    if (tool.value === "move" || (button !== 0 && !(isStroke && erases && button === RIGHT_BUTTON))) return false;
    if (isStroke && !canDraw()) return false;
    viewport.endSelection();
    viewport.pointAt(...point);
    if (isStroke) {
      const state = erases ? 0 : drawState.value;
      drag = { kind: "stroke", state, preview: { path: new Path2D(), state, editNumber: Infinity }, cells: 0 };
      previews.push(drag.preview);
    } else if (tool.value === "select") {
      const kind = viewport.isCursorInSelection() ? "carry" : "select";
      drag = { kind, from: viewport.cursor(), origin: [...viewport.cursorOutline()] };
      if (kind === "select") viewport.startSelection();
    } else {
      drag = { kind: "stamp" };
    }
    this.move(point);
    return true;
  },

  move(point) {
    viewport.pointAt(...point);
    if (drag?.kind === "stroke") {
      viewport.extendStroke();
      const outlines = viewport.strokeOutlines(drag.cells);
      drag.cells += outlines.length / NUMBERS_IN_OUTLINE;
      drag.preview.path.addPath(pathOf(outlines));
    }
    refresh();
  },

  release() {
    const ended = drag;
    drag = undefined;
    if (ended?.kind === "stroke") {
      endStroke(ended.state);
      ended.preview.editNumber = player.editsRequested;
    } else if (ended?.kind === "stamp") {
      void edit({ do: "stamp" });
    } else if (ended) {
      const hasMoved = ended.from.join() !== viewport.cursor().join();
      viewport.endSelection();
      if (ended.kind === "select" && !hasMoved) deselect();
      if (ended.kind === "carry" && hasMoved) void moveSelectionFrom(ended.from);
    }
    refresh(!isTouch);
  },

  cancel() {
    if (drag?.kind === "select") viewport.select();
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
    stage.canvas.classList.toggle("carries", point !== undefined && viewport.isCursorInSelection());
  },
};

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
    const [[x = 0, y = 0], [fromX = 0, fromY = 0]] = [viewport.cursorOutline(), drag.origin];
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
