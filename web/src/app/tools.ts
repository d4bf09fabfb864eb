// The current tool, and the edits that it makes at the cursor. Pointer and keyboard input both use these.

import { computed, effect, signal } from "@preact/signals";
import type { Edit, Orientation } from "../engine/types";
import { dismiss, notice, notify, reportErrors } from "./notices";
import { openings, player, restarts } from "./work";

export type Tool = "move" | "draw" | "erase" | "select" | "stamp";

/** The verb in an edit's error message, where the edit's own name would not do. */
const VERBS: Partial<Record<Edit["do"], string>> = {
  stroke: "draw there",
  move: "move those cells",
  eraseOutside: "erase",
  stepPart: "step those cells",
  substitute: "place that",
};
const { viewport } = player.stage;
export const tool = signal<Tool>("move");
export const chosenState = signal(1);
/** The state that drawing uses: the chosen one, or 1 if the rule has changed and no longer has that state. */
export const drawState = computed(() => {
  return chosenState.value < (player.about.value?.colours.length ?? 2) ? chosenState.value : 1;
});
/** Whether a drag draws a straight line, and whether the next click picks up a cell's state in place of drawing. */
export const drawsLines = signal(false);
export const isPicking = signal(false);
/** How a stamp is combined with the cells beneath it, as the library names that. */
export const pasteMode = signal("or");
export const fillPercent = signal(35);
export const stampName = signal<string>();
/** The cursor's x and y, or undefined while it is hidden. */
export const cursor = signal<string[]>();
/** The state of the cell at the cursor, if the rule has more than two. */
export const cursorState = signal<number>();
/** The selection's width and height, or undefined if nothing is selected. */
export const selection = signal<string[]>();

effect(() => {
  if (restarts.value > 0) {
    stampName.value = undefined;
    tool.value = "move";
  }
});
// An error or an offer to undo refers to the pattern as it was, so an edit dismisses it.
player.changes.subscribe(() => {
  if (notice.peek()?.isError || notice.peek()?.action) dismiss();
  refresh(cursor.peek() !== undefined);
});
// Opening a pattern ends the viewport's selection.
openings.subscribe(() => refresh(cursor.peek() !== undefined));
// An error that stopped a run is over once the next one starts.
computed(() => player.isPlaying.value || player.jumpTarget.value !== undefined).subscribe((hasStarted) => {
  if (hasStarted && notice.peek()?.title.startsWith("Stopped")) dismiss();
});

/** Whether the worker has yet to say what state the cursor is on. A busy worker is not asked again meanwhile. */
const isAskingState = signal(false);
let lastAsked: unknown[] = [];
effect(() => {
  const [cell, figures] = [cursor.value, player.figures.value];
  if (!cell || (player.about.value?.colours.length ?? 2) <= 2) return void (cursorState.value = undefined);
  if (isAskingState.value || (lastAsked[0] === cell && lastAsked[1] === figures)) return;
  [lastAsked, isAskingState.value] = [[cell, figures], true];
  void player
    .call((runner) => runner.stateAt(cell))
    .then(
      (state) => (cursorState.value = state),
      () => undefined,
    )
    .finally(() => (isAskingState.value = false));
});

export function chooseTool(chosen: Tool): void {
  if (chosen === "stamp" && stampName.peek() === undefined) {
    void reportErrors("Could not stamp", () => setStamp("glider"));
  }
  if (chosen !== "move") player.camera.follow(false);
  viewport.endSelection();
  isPicking.value = false;
  tool.value = chosen;
  refresh(chosen !== "move" && cursor.value !== undefined);
}

/** Makes a built-in or a pasted pattern the stamp, and shows it. */
export async function setStamp(content: string, isPasted = false): Promise<void> {
  const warnings = await player.call((runner) => runner.setStamp({ kind: "text", content }, isPasted));
  if (warnings.length > 0) notify({ title: "The stamp may not be as you expect", details: warnings });
  stampName.value = isPasted ? "Clipboard" : content;
  chooseTool("stamp");
  showCursor();
}

/** Updates the signals and the canvas after a change to the viewport's cursor or selection. */
export function refresh(showsCursor = true): void {
  cursor.value = showsCursor ? viewport.cursor() : undefined;
  const size = viewport.selectionSize();
  if (size.join() !== (selection.value ?? []).join()) selection.value = size.length > 0 ? size : undefined;
  const showedStamp = player.showsStamp;
  player.showsStamp = showsCursor && tool.value === "stamp";
  if (showedStamp || player.showsStamp) player.requestFrame();
  else void player.stage.redraw();
}

/** Shows the cursor. If it was hidden or off the screen, it moves to the middle. */
export function showCursor(): void {
  const [x = 0, y = 0] = viewport.cursorOutline();
  const { width, height } = player.stage.canvas;
  if (!cursor.value || x < 0 || y < 0 || x > width || y > height) viewport.pointAt(...player.stage.middle);
  refresh();
}

/** Applies an edit, and shows any error. Returns whether it succeeded. */
export function edit(change: Edit): Promise<boolean> {
  return reportErrors(`Could not ${VERBS[change.do] ?? change.do}`, () => player.edit(change));
}

/** Returns whether the view is close enough to draw single cells. If not, it tells the user to zoom in. */
export function canDraw(): boolean {
  const can = viewport.magnification() >= 0;
  if (!can) notify({ title: "Zoom in to draw or erase single cells" });
  return can;
}

/** Applies the current stroke as an edit, and clears it. Without a state, it draws in the one that the worker chose. */
export function endStroke(state?: number): void {
  void edit({ do: "stroke", state });
  viewport.dropStroke();
}

/** Returns the state that the current tool gives to cells. */
export const penState = () => (tool.value === "erase" ? 0 : drawState.value);

/** Makes the state at the cursor the one to draw in, unless that cell is empty. */
export async function pickState(): Promise<void> {
  isPicking.value = false;
  chosenState.value = (await player.call((runner) => runner.stateAt(viewport.cursor()))) || chosenState.value;
}

/** Places the stamp at the cursor, or with `isInPlace` where it was copied from. */
export function placeStamp(isInPlace = false): Promise<boolean> {
  return edit({ do: "stamp", mode: pasteMode.value, isInPlace });
}

/** Runs the stamp, or else the selected cells, on their own. */
export function stepPart(generations: number): Promise<boolean> {
  if (tool.value !== "stamp") return edit({ do: "stepPart", generations });
  return reportErrors("Could not step the stamp", () => player.call((runner) => runner.stepStamp(generations)));
}

export function selectAll(): void {
  chooseTool("select");
  viewport.select(player.figures.value?.extent);
  refresh(false);
}

export function deselect(): void {
  viewport.select();
  refresh(cursor.value !== undefined);
}

/** Rotates or flips the stamp, or else the selected cells. */
export function turn(orientation: Orientation): void {
  if (tool.value === "stamp") player.send((runner) => runner.turnStamp(orientation));
  else void edit({ do: "move", orientation, by: ["0", "0"] });
}

/** Moves the selected cells by the offset from the cell `from` to the cursor. */
export function moveSelectionFrom(from: string[]): Promise<boolean> {
  const along = (axis: number) => String(BigInt(viewport.cursor()[axis] ?? 0) - BigInt(from[axis] ?? 0));
  return edit({ do: "move", orientation: "same", by: [along(0), along(1)] });
}
