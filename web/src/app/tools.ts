// The tool in hand, and the edits that it makes at the cursor. The pointer and the keys both come here.

import { computed, effect, signal } from "@preact/signals";
import type { Edit, Orientation } from "../engine/types";
import { dismiss, notice, notify, reported } from "./notices";
import { openings, player, restarts } from "./work";

export type Tool = "move" | "draw" | "erase" | "select" | "stamp";

const VERBS: Partial<Record<Edit["do"], string>> = { stroke: "draw there", move: "move those cells" };
const { viewport } = player.stage;
export const tool = signal<Tool>("move");
export const chosenState = signal(1);
/** The rule may have changed since it was chosen. */
export const drawState = computed(() => {
  return chosenState.value < (player.about.value?.colours.length ?? 2) ? chosenState.value : 1;
});
export const fillPercent = signal(35);
export const stampName = signal<string>();
/** Its x and y, while it is shown. */
export const cursor = signal<string[]>();
/** Its width and height. */
export const selection = signal<string[]>();

effect(() => {
  if (restarts.value > 0) {
    stampName.value = undefined;
    tool.value = "move";
  }
});
// A refusal, and an offer to undo, are about the pattern as it was.
player.changes.subscribe(() => {
  if (notice.peek()?.isError || notice.peek()?.action) dismiss();
});
// Opening a pattern ends a selection.
openings.subscribe(() => (selection.value = undefined));

export function chooseTool(chosen: Tool): void {
  if (chosen === "stamp" && stampName.peek() === undefined) {
    void reported("Could not stamp", () => hold("glider"));
  }
  if (chosen !== "select") viewport.select();
  if (chosen !== "move") player.follow(false);
  tool.value = chosen;
  refresh(chosen !== "move" && cursor.value !== undefined);
}

/** Makes a built-in or a pasted pattern the stamp, and shows it. */
export async function hold(content: string, isPasted = false): Promise<void> {
  const warnings = await player.ask((runner) => runner.hold({ kind: "text", content }, isPasted));
  if (warnings.length > 0) notify({ title: "The stamp may not be as you expect", details: warnings });
  stampName.value = isPasted ? "Clipboard" : content;
  chooseTool("stamp");
  showCursor();
}

/** After a change to the cursor or the selection. */
export function refresh(showsCursor = true): void {
  cursor.value = showsCursor ? viewport.cursor() : undefined;
  const size = viewport.selectionSize();
  if (size.join() !== (selection.value ?? []).join()) selection.value = size.length > 0 ? size : undefined;
  const showedStamp = player.showsStamp;
  player.showsStamp = showsCursor && tool.value === "stamp";
  if (showedStamp || player.showsStamp) player.look();
  else void player.stage.redraw();
}

/** If it is hidden or off the screen, in the middle. */
export function showCursor(): void {
  const [x = 0, y = 0] = viewport.cursorOutline();
  const { width, height } = player.stage.canvas;
  if (!cursor.value || x < 0 || y < 0 || x > width || y > height) viewport.pointAt(...player.stage.middle);
  refresh();
}

/** Returns whether it was done. */
export async function edit(change: Edit): Promise<boolean> {
  const isDone = await reported(`Could not ${VERBS[change.do] ?? change.do}`, () => player.edit(change));
  refresh(cursor.value !== undefined);
  return isDone;
}

/** Says why not, if a pixel holds many cells. */
export function canDraw(): boolean {
  const can = viewport.magnification() >= 0;
  if (!can) notify({ title: "Zoom in to draw or erase single cells" });
  return can;
}

export function endStroke(state = tool.value === "erase" ? 0 : drawState.value): void {
  void edit({ do: "stroke", state });
  viewport.dropStroke();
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

/** The stamp, or the selected cells. */
export function turn(orientation: Orientation): void {
  if (tool.value === "stamp") player.tell((runner) => runner.turnStamp(orientation));
  else void edit({ do: "move", orientation, by: ["0", "0"] });
}

/** Moves the selected cells as far as the cursor has come from a cell. */
export function moveSelectionFrom(from: string[]): Promise<boolean> {
  const along = (axis: number) => String(BigInt(viewport.cursor()[axis] ?? 0) - BigInt(from[axis] ?? 0));
  return edit({ do: "move", orientation: "same", by: [along(0), along(1)] });
}
