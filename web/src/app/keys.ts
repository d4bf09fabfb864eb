// Keyboard shortcuts, and panning and editing with the arrow keys.

import { STEPS_AT_ONCE } from "../player/gestures";
import type { Point } from "../player/stage";
import { groups } from "./commands";
import { dismiss, notice } from "./notices";
import { isSpeedOpen, panel } from "./screen";
import * as tools from "./tools";
import { player, stop } from "./work";

const ARROWS: Record<string, Point> = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };
/** The distance that an arrow key pans, in CSS pixels. */
const PAN = 64;
/** How many times as far an arrow key pans with Shift. */
const LONG_PAN = 5;
const TEXT_FIELDS = "textarea, input:not([type=range], [type=radio], [type=checkbox])";
const { tool, selection, cursor } = tools;
const { stage, camera } = player;
const { viewport } = stage;

export function attachKeys(): void {
  addEventListener("keydown", (event) => {
    const action = event.isComposing ? undefined : actionFor(event);
    if (!action) return;
    event.preventDefault();
    player.isKeyRepeating = event.repeat;
    void action();
    player.isKeyRepeating = false;
  });
}

/** Returns the character of a key. In an alphabet other than the Latin one, that is the character in its place on a US keyboard. */
function characterOf({ key, code }: KeyboardEvent): string {
  const SIGNS: Record<string, string> = { BracketLeft: "[", BracketRight: "]", Comma: ",", Period: "." };
  const isForeign = /^\p{L}\p{M}*$/u.test(key) && !/\p{Script=Latin}/u.test(key);
  return isForeign ? (SIGNS[code] ?? /^Key(.)$/.exec(code)?.[1] ?? key) : key;
}

/** Returns the name of a key press as the commands list it, such as "Ctrl+Shift+Z". */
function nameOf(event: KeyboardEvent): string {
  const [{ ctrlKey, metaKey, shiftKey }, key] = [event, characterOf(event)];
  const isLetter = /^[a-z]$/i.test(key);
  const name = key === " " ? "Space" : isLetter ? key.toUpperCase() : key;
  return `${ctrlKey || metaKey ? "Ctrl+" : ""}${shiftKey && isLetter ? "Shift+" : ""}${name}`;
}

/** Returns what a key press should do, or undefined to leave it to the browser. */
function actionFor(event: KeyboardEvent): (() => unknown) | undefined {
  // Some keyboards need AltGr for brackets.
  const hasAltGraph = event.getModifierState("AltGraph");
  const name = hasAltGraph ? event.key : nameOf(event);
  const target = event.target instanceof HTMLElement ? event.target : document.body;
  if (name === "Escape") return () => escape(target);
  if ((event.altKey && /^[a-z]|^Arrow/i.test(event.key)) || target.matches(TEXT_FIELDS)) return undefined;
  // A list jumps to a letter that is typed.
  if (target.matches("select") && !name.startsWith("Ctrl+")) return undefined;
  const isOnPattern = target === stage.canvas || target === document.body;
  // Buttons and panels have their own use for these.
  if (!isOnPattern && /^(Enter|Arrow|Page)/.test(name)) return undefined;
  if (name === "Home" && target.closest(".panel, input")) return undefined;
  if (name === "Space" && target.matches("button, summary, [type=radio], [type=checkbox]")) return undefined;
  if (name === "Ctrl+C" && getSelection()?.toString()) return undefined;
  const arrow = ARROWS[name];
  if (arrow) return () => onArrow(arrow, event.shiftKey);
  if (name === "Enter") return applyTool;
  if (name === "PageUp" || name === "PageDown")
    return () => camera.zoom(name === "PageUp" ? STEPS_AT_ONCE : -STEPS_AT_ONCE);
  const command = Object.values(groups)
    .flat()
    .find(({ keys, isNative }) => keys?.includes(name) && !isNative);
  return command && (() => (command.isUpToWorker ?? command.canRun?.() ?? true) && command.run());
}

/** Handles Escape by closing or cancelling the innermost thing that is active. */
function escape(target: HTMLElement): void {
  if (target.closest(".panel")) panel.value = undefined;
  else if (player.progress.value) stop();
  else if (isSpeedOpen.value) isSpeedOpen.value = false;
  else if (target.matches("input, select")) stage.canvas.focus();
  else if (notice.value) dismiss();
  else if (selection.value) tools.deselect();
  else if (panel.value) panel.value = undefined;
  else tools.chooseTool("move");
}

/** Handles an arrow key: pans, or moves the cursor or the selected cells. With Shift it draws or selects on the way. */
function onArrow([right, down]: Point, hasShift: boolean): void {
  if (tool.value === "move") {
    const distance = PAN * stage.grain * (hasShift ? LONG_PAN : 1);
    camera.drag([-right * distance, -down * distance]);
    return;
  }
  tools.showCursor();
  const from = viewport.cursor();
  const strokes = hasShift && (tool.value === "draw" || tool.value === "erase") && tools.canDraw();
  if (strokes) viewport.extendStroke();
  if (tool.value === "select" && hasShift) viewport.startSelection();
  else viewport.endSelection();
  viewport.moveCursor(right, down);
  if (strokes) {
    viewport.extendStroke();
    tools.endStroke(tools.penState());
  } else if (tool.value === "select" && !hasShift && selection.value) {
    void tools.moveSelectionFrom(from);
  }
  tools.refresh();
  player.requestFrame();
}

/** Handles Enter by applying the current tool at the cursor. */
function applyTool(): void {
  if (tool.value === "move") return;
  if (!cursor.value) tools.showCursor();
  if (tool.value === "stamp") {
    void tools.placeStamp();
  } else if (tool.value === "select") {
    tools.deselect();
  } else if (tools.isPicking.value) {
    void tools.pickState();
  } else if (tools.canDraw()) {
    viewport.extendStroke();
    tools.endStroke(tools.penState());
  }
}
