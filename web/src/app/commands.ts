// Every command that a button or a key can run. The toolbars, the shortcuts and the help panel are built from these.

import type { Signal } from "@preact/signals";
import type { Edit } from "../engine/types";
import * as icons from "lucide-preact";
import { doubled } from "../player/speed";
import { pickFiles } from "./import";
import { paste } from "./receive";
import { reportErrors } from "./notices";
import { panel, type PanelName, togglePanel } from "./screen";
import { change, settings } from "./settings";
import { copyCells, cutCells, lastCopied, download } from "./export";
import {
  chooseTool,
  drawsLines,
  edit,
  fillPercent,
  isPicking,
  placeStamp,
  selectAll,
  selection,
  stepPart,
  type Tool,
  tool,
  turn,
} from "./tools";
import { player, stop } from "./work";

export interface Command {
  label: string;
  icon: icons.LucideIcon;
  /** A word for below the icon on a touch screen, if the label is too long for that. */
  caption?: string;
  /** The shortcuts, as `keys.ts` names them. Tooltips show the first. */
  keys?: string[];
  /** Whether the browser turns the shortcut into an event of its own, such as `paste`, so `keys.ts` must ignore it. */
  isNative?: boolean;
  run: () => unknown;
  canRun?: () => boolean;
  /**
   * Whether `canRun` reads the worker's figures, which lag behind quick typing. A shortcut then runs the command in any
   * case, and the worker ignores it if there is nothing to do.
   */
  isUpToWorker?: boolean;
  /** Returns whether a toggle command is active. */
  isOn?: () => boolean;
}

const hasRun = () => player.figures.value?.summary.generation !== player.about.value?.start;
const canChangeSpeed = (by: number) => doubled(player.speed.value, by).description !== player.speed.value.description;
const hasSelection = () => selection.value !== undefined;
const canTurn = () => tool.value === "stamp" || hasSelection();

function undoOrRedo(change: "undo" | "redo"): Promise<boolean> {
  player.pause();

  return edit({ do: change });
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
  step: { label: "Step", icon: icons.StepForward, keys: [".", "N"], run: () => player.step(1n) },
  back: {
    label: "Step back",
    icon: icons.StepBack,
    keys: [",", "B"],
    run: () => player.step(-1n),
    canRun: hasRun,
    isUpToWorker: true,
  },
  stride: {
    label: "Step as far as play does",
    icon: icons.ChevronsRight,
    keys: ["Shift+N"],
    run: () => player.step(BigInt(player.speed.value.step)),
  },
  strideBack: {
    label: "Step back as far",
    icon: icons.ChevronsLeft,
    keys: ["Shift+B"],
    run: () => player.step(-BigInt(player.speed.value.step)),
    canRun: hasRun,
    isUpToWorker: true,
  },
  reset: {
    label: "Reset",
    icon: icons.RotateCcw,
    keys: ["Home", "0"],
    run: () => reportErrors("Could not reset", () => player.reset()),
    canRun: () => hasRun() || player.isRunning,
    isUpToWorker: true,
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
    label: "Go to a generation or a cell",
    icon: icons.ArrowRightToLine,
    keys: ["G"],
    run: () => document.querySelector<HTMLInputElement>("#generation")?.focus(),
  },
} satisfies Record<string, Command>;

export const viewing = {
  zoomIn: { label: "Zoom in", caption: "In", icon: icons.ZoomIn, keys: ["+", "="], run: () => player.camera.zoom(1) },
  zoomOut: { label: "Zoom out", caption: "Out", icon: icons.ZoomOut, keys: ["-"], run: () => player.camera.zoom(-1) },
  fit: { label: "Fit", icon: icons.Maximize, keys: ["F"], run: () => player.camera.fit() },
  follow: {
    label: "Follow",
    icon: icons.LocateFixed,
    keys: ["Shift+F"],
    run: () => player.camera.follow(!player.camera.isFollowing.value),
    isOn: () => player.camera.isFollowing.value,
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

function selectionCommand(
  label: string,
  caption: string,
  icon: icons.LucideIcon,
  key: string | undefined,
  change: Edit,
): Command {
  return { label, caption, icon, keys: key ? [key] : [], run: () => edit(change), canRun: hasSelection };
}

/** Returns a command that switches a way of drawing on or off, and takes up the pen unless it or the eraser is in hand. */
function drawingToggle(
  label: string,
  caption: string,
  icon: icons.LucideIcon,
  key: string,
  isOn: Signal<boolean>,
): Command {
  const run = () => {
    if (tool.value !== "draw" && tool.value !== "erase") chooseTool("draw");
    isOn.value = !isOn.value;
  };
  return { label, caption, icon, keys: [key], run, isOn: () => isOn.value };
}

export const editing = {
  undo: {
    label: "Undo",
    icon: icons.Undo2,
    keys: ["Ctrl+Z"],
    run: () => undoOrRedo("undo"),
    canRun: () => player.figures.value?.canUndo ?? false,
    isUpToWorker: true,
  },
  redo: {
    label: "Redo",
    icon: icons.Redo2,
    keys: ["Ctrl+Shift+Z", "Ctrl+Y"],
    run: () => undoOrRedo("redo"),
    canRun: () => player.figures.value?.canRedo ?? false,
    isUpToWorker: true,
  },
  selectAll: {
    label: "Select all",
    caption: "All",
    icon: icons.SquareDashedMousePointer,
    keys: ["Ctrl+A"],
    run: selectAll,
  },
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
    run: () => reportErrors("Could not cut", cutCells),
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
  turnBack: {
    label: "Turn anticlockwise",
    caption: "Turn",
    icon: icons.RotateCcwSquare,
    keys: ["Q"],
    run: () => turn("rot270"),
    canRun: canTurn,
  },
  turn: {
    label: "Turn clockwise",
    caption: "Turn",
    icon: icons.RotateCwSquare,
    keys: ["R"],
    run: () => turn("rot90"),
    canRun: canTurn,
  },
  flipX: {
    label: "Flip left to right",
    caption: "Flip",
    icon: icons.FlipVertical2,
    keys: ["X"],
    run: () => turn("flipx"),
    canRun: canTurn,
  },
  flipY: {
    label: "Flip top to bottom",
    caption: "Flip",
    icon: icons.FlipHorizontal2,
    keys: ["Y"],
    run: () => turn("flipy"),
    canRun: canTurn,
  },
  fill: {
    label: "Fill at random",
    caption: "Fill",
    icon: icons.Dices,
    keys: ["Shift+R"],
    run: () => edit({ do: "fill", density: fillPercent.value / 100 }),
  },
  shrink: selectionCommand("Shrink to the cells", "Shrink", icons.Shrink, "Shift+S", { do: "shrink" }),
  eraseOutside: selectionCommand("Delete all outside", "Crop", icons.Crop, "Shift+E", { do: "eraseOutside" }),
  invert: selectionCommand("Invert", "Invert", icons.Contrast, "Shift+I", { do: "invert" }),
  partBack: {
    label: "Rewind the selection or stamp",
    caption: "Earlier",
    icon: icons.Rewind,
    keys: ["<"],
    run: () => stepPart(-1),
    canRun: canTurn,
  },
  partOn: {
    label: "Advance the selection or stamp",
    caption: "Later",
    icon: icons.FastForward,
    keys: [">"],
    run: () => stepPart(1),
    canRun: canTurn,
  },
  inPlace: {
    label: "Stamp where it was copied",
    caption: "In place",
    icon: icons.Pin,
    keys: ["Shift+T"],
    run: () => placeStamp(true),
    canRun: () => tool.value === "stamp",
  },
  lines: drawingToggle("Draw straight lines", "Lines", icons.Slash, "Shift+D", drawsLines),
  pick: drawingToggle("Pick a cell's state", "Pick", icons.Pipette, "K", isPicking),
} satisfies Record<string, Command>;

/** The commands that move the selected cells by one cell, for a screen that has no arrow keys. */
export const nudges: Command[] = (
  [
    ["left", icons.ArrowLeft, "-1", "0"],
    ["up", icons.ArrowUp, "0", "-1"],
    ["down", icons.ArrowDown, "0", "1"],
    ["right", icons.ArrowRight, "1", "0"],
  ] as const
).map(([way, icon, right, down]) =>
  selectionCommand(`Move ${way}`, "Move", icon, undefined, { do: "move", orientation: "same", by: [right, down] }),
);

function panelCommand(name: PanelName, label: string, icon: icons.LucideIcon, key: string): Command {
  return { label, icon, keys: [key], run: () => togglePanel(name), isOn: () => panel.value === name };
}

export const panels: Record<PanelName, Command> = {
  patterns: panelCommand("patterns", "Patterns", icons.LayoutGrid, "P"),
  rule: panelCommand("rule", "Rule", icons.Grid3x3, "U"),
  inspect: panelCommand("inspect", "Inspect", icons.Microscope, "I"),
  search: panelCommand("search", "Search", icons.Telescope, "/"),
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
