// Every command that a button or a key can run. The toolbars, the shortcuts and the help panel are built from these.

import * as icons from "lucide-preact";
import { changedSpeed } from "../../engine/pkg/life_web";
import { paste, pickFiles } from "./import";
import { reportErrors } from "./notices";
import { panel, type PanelName, togglePanel } from "./screen";
import { change, settings } from "./settings";
import { copyCells, lastCopied, download, textOf, toClipboard } from "./export";
import { chooseTool, deselect, edit, fillPercent, selectAll, selection, type Tool, tool, turn } from "./tools";
import { player, stop } from "./work";

export interface Command {
  label: string;
  icon: icons.LucideIcon;
  /** The shortcuts, as `keys.ts` names them. Tooltips show the first. */
  keys?: string[];
  /** Whether the browser turns the shortcut into an event of its own, such as `paste`, so `keys.ts` must ignore it. */
  isNative?: boolean;
  run: () => unknown;
  canRun?: () => boolean;
  /** Returns whether a toggle command is active. */
  isOn?: () => boolean;
}

const hasRun = () => player.figures.value?.summary.generation !== player.about.value?.start;
const canChangeSpeed = (by: number) => changedSpeed(player.speed.value, by) !== player.speed.value;
const hasSelection = () => selection.value !== undefined;
const canTurn = () => tool.value === "stamp" || hasSelection();

function undoOrRedo(change: "undo" | "redo"): Promise<boolean> {
  player.pause();
  // The selected cells may be elsewhere afterwards.
  deselect();
  return edit({ do: change });
}

/** Copies and erases the selection. Both see the same cells: the worker handles pause, copy and erase in order. */
async function cut(): Promise<void> {
  player.pause();
  const text = textOf("selection");
  // The paste button has the cells even if the clipboard refuses them.
  await Promise.all([toClipboard(text).catch(() => undefined), text, player.edit({ do: "erase" })]);
}

async function pasteFromClipboard(): Promise<void> {
  const read = async () => navigator.clipboard.readText();
  const text = await read().catch(() => lastCopied);
  if (!text) throw new Error("there is nothing to paste, or the browser does not let this page read the clipboard");
  await paste(text);
}

export const running = {
  play: {
    label: "Play or pause",
    icon: icons.Play,
    keys: ["Space"],
    run: () => (player.isRunning ? stop() : player.play()),
  },
  step: { label: "Step", icon: icons.StepForward, keys: [".", "N"], run: () => player.step(1) },
  back: { label: "Step back", icon: icons.StepBack, keys: [",", "B"], run: () => player.step(-1), canRun: hasRun },
  reset: {
    label: "Reset",
    icon: icons.RotateCcw,
    keys: ["Home", "0"],
    run: () => reportErrors("Could not reset", () => player.reset()),
    canRun: () => hasRun() || player.isRunning,
  },
  slower: {
    label: "Slower",
    icon: icons.Minus,
    keys: ["["],
    run: () => player.changeSpeed(-1),
    canRun: () => canChangeSpeed(-1),
  },
  faster: {
    label: "Faster",
    icon: icons.Plus,
    keys: ["]"],
    run: () => player.changeSpeed(1),
    canRun: () => canChangeSpeed(1),
  },
  goTo: {
    label: "Go to a generation",
    icon: icons.ArrowRightToLine,
    keys: ["G"],
    run: () => document.querySelector<HTMLInputElement>("#generation")?.focus(),
  },
} satisfies Record<string, Command>;

export const viewing = {
  zoomIn: { label: "Zoom in", icon: icons.ZoomIn, keys: ["+", "="], run: () => player.zoom(1) },
  zoomOut: { label: "Zoom out", icon: icons.ZoomOut, keys: ["-"], run: () => player.zoom(-1) },
  fit: { label: "Fit", icon: icons.Maximize, keys: ["F"], run: () => player.fit() },
  follow: {
    label: "Follow",
    icon: icons.LocateFixed,
    keys: ["Shift+F"],
    run: () => player.follow(!player.isFollowing.value),
    isOn: () => player.isFollowing.value,
  },
  ages: {
    label: "Colour by age or state",
    icon: icons.Palette,
    keys: ["A"],
    run: () => change({ colour: settings.value.colour === "age" ? "state" : "age" }),
  },
} satisfies Record<string, Command>;

function toolCommand(name: Tool, label: string, icon: icons.LucideIcon, key: string): Command {
  return { label, icon, keys: [key], run: () => chooseTool(name), isOn: () => tool.value === name };
}

export const tools = {
  move: toolCommand("move", "Pan", icons.Hand, "H"),
  draw: toolCommand("draw", "Draw", icons.Pencil, "D"),
  erase: toolCommand("erase", "Erase", icons.Eraser, "E"),
  select: toolCommand("select", "Select", icons.SquareDashed, "S"),
  stamp: toolCommand("stamp", "Stamp", icons.Stamp, "T"),
};

export const editing = {
  undo: {
    label: "Undo",
    icon: icons.Undo2,
    keys: ["Ctrl+Z"],
    run: () => undoOrRedo("undo"),
    canRun: () => player.about.value?.canUndo ?? false,
  },
  redo: {
    label: "Redo",
    icon: icons.Redo2,
    keys: ["Ctrl+Shift+Z", "Ctrl+Y"],
    run: () => undoOrRedo("redo"),
    canRun: () => player.about.value?.canRedo ?? false,
  },
  selectAll: { label: "Select all", icon: icons.SquareDashedMousePointer, keys: ["Ctrl+A"], run: selectAll },
  copy: {
    label: "Copy",
    icon: icons.Copy,
    keys: ["Ctrl+C"],
    run: () => reportErrors("Could not copy", () => copyCells(hasSelection() ? "selection" : "now")),
  },
  cut: {
    label: "Cut",
    icon: icons.Scissors,
    keys: ["Ctrl+X"],
    run: () => reportErrors("Could not cut", cut),
    canRun: hasSelection,
  },
  paste: {
    label: "Paste",
    icon: icons.ClipboardPaste,
    keys: ["Ctrl+V"],
    isNative: true,
    run: () => reportErrors("Could not paste", pasteFromClipboard),
  },
  remove: {
    label: "Delete",
    icon: icons.Trash2,
    keys: ["Delete", "Backspace"],
    run: () => edit({ do: "erase" }),
    canRun: hasSelection,
  },
  turn: { label: "Turn clockwise", icon: icons.RotateCwSquare, keys: ["R"], run: () => turn("rot90"), canRun: canTurn },
  flipX: {
    label: "Flip left to right",
    icon: icons.FlipVertical2,
    keys: ["X"],
    run: () => turn("flipx"),
    canRun: canTurn,
  },
  flipY: {
    label: "Flip top to bottom",
    icon: icons.FlipHorizontal2,
    keys: ["Y"],
    run: () => turn("flipy"),
    canRun: canTurn,
  },
  fill: {
    label: "Fill at random",
    icon: icons.Dices,
    keys: ["Shift+R"],
    run: () => edit({ do: "fill", density: fillPercent.value / 100 }),
  },
} satisfies Record<string, Command>;

function panelCommand(name: PanelName, label: string, icon: icons.LucideIcon, key: string): Command {
  return { label, icon, keys: [key], run: () => togglePanel(name), isOn: () => panel.value === name };
}

export const panels: Record<PanelName, Command> = {
  patterns: panelCommand("patterns", "Patterns", icons.LayoutGrid, "P"),
  rule: panelCommand("rule", "Rule", icons.Grid3x3, "U"),
  inspect: panelCommand("inspect", "Inspect", icons.Microscope, "I"),
  share: panelCommand("share", "Share", icons.Share2, "L"),
  settings: panelCommand("settings", "Settings", icons.Settings, "O"),
  help: panelCommand("help", "Help", icons.CircleQuestionMark, "?"),
};

export const files = {
  open: { label: "Open a file", icon: icons.FolderOpen, keys: ["Ctrl+O"], run: () => pickFiles() },
  save: {
    label: "Save",
    icon: icons.Download,
    keys: ["Ctrl+S"],
    run: () => reportErrors("Could not save", () => download({})),
  },
} satisfies Record<string, Command>;

/** All the commands, grouped under the headings of the help panel. */
export const groups: Record<string, Command[]> = {
  Run: Object.values(running),
  Look: Object.values(viewing),
  Tools: Object.values(tools),
  Edit: Object.values(editing),
  "Panels and files": [...Object.values(panels), ...Object.values(files)],
};

/** Returns a shortcut as this platform writes it, with ⌘ for Ctrl on Apple devices. */
export function formatKey(key: string): string {
  return /Mac|iPhone|iPad/.test(navigator.userAgent) ? key.replace("Ctrl+", "⌘") : key;
}
