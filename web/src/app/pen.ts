// What a pointer does with each tool, and what is drawn over the cells meanwhile.

import type { Pen } from "../player/gestures";
import { cssColour, type Point } from "../player/stage";
import { canDraw, cursor, deselect, drawState, edit, endStroke, moveSelectionFrom, refresh, tool } from "./tools";
import { player } from "./work";

type Drag =
  | { kind: "stroke"; state: number; ink: Ink; cells: number }
  | { kind: "select" | "carry"; from: string[]; origin: number[] }
  | { kind: "stamp" };

/** A stroke as the page draws it, until a frame has its edit. */
interface Ink {
  path: Path2D;
  state: number;
  editNumber: number;
}

/** Both show on any background. */
const MARK = "#1f9bde";
const WASH = "rgb(31 155 222 / 14%)";
const NUMBERS_IN_OUTLINE = 8;
const RIGHT_BUTTON = 2;
const { stage } = player;
const { viewport } = stage;
let drag: Drag | undefined;
let inks: Ink[] = [];
let isTouch = false;

export const pen: Pen = {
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
      drag = { kind: "stroke", state, ink: { path: new Path2D(), state, editNumber: Infinity }, cells: 0 };
      inks.push(drag.ink);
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
      drag.ink.path.addPath(pathOf(outlines));
    }
    refresh();
  },

  release() {
    const ended = drag;
    drag = undefined;
    if (ended?.kind === "stroke") {
      endStroke(ended.state);
      ended.ink.editNumber = player.editsAsked;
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
    inks = inks.filter((ink) => ink.editNumber < Infinity);
    viewport.dropStroke();
    refresh(false);
  },

  hover(point?: Point) {
    if (drag) return;
    // A selection that the keys began would follow the pointer.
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
  inks = inks.filter(({ editNumber }) => editNumber > player.editsShown);
  for (const { path, state } of inks) {
    context.fillStyle = cssColour(player.about.value?.colours[state] ?? [0, 0, 0]);
    context.fill(path);
  }
  context.lineWidth = 2 * stage.grain;
  context.strokeStyle = MARK;
  drawSelection(context);
  if (cursor.value && tool.value !== "move" && drag?.kind !== "carry") context.stroke(pathOf(viewport.cursorOutline()));
};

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
  context.fillStyle = WASH;
  context.fill(path);
  context.stroke(path);
  context.restore();
}

function pathOf(outlines: Float64Array): Path2D {
  const path = new Path2D();
  for (let at = 0; at < outlines.length; at += 2) {
    const [x = 0, y = 0] = outlines.subarray(at);
    if (at % NUMBERS_IN_OUTLINE === 0) path.moveTo(x, y);
    else path.lineTo(x, y);
    // Closing a path takes longer the more it has. A line back to the start does not.
    if ((at + 2) % NUMBERS_IN_OUTLINE === 0) path.lineTo(outlines[at - 6] ?? 0, outlines[at - 5] ?? 0);
  }
  return path;
}
