// Exports the pattern to the clipboard, or as a download.

import type { Written } from "../engine/bytes";
import type { PatternCopy } from "../engine/types";
import { notify } from "./notices";
import { runInWorker, runTask } from "./workers";
import { isDark } from "./settings";
import { copyOf, player } from "./work";

/** The format and options of an export. The default is RLE, or macrocell if the RLE would be huge. */
export type Output =
  | { format?: "rle" | "mc" | "png" }
  /** A GIF covers one period unless `frames` is given. */
  | { format: "gif"; frames?: number; generationsPerFrame: string };

/** The most that is put on the clipboard. More would freeze the page, and no forum accepts as much. */
const MOST_BYTES_COPIED = 16 << 20;

/** The text that was last copied. The paste button uses it if the browser does not let it read the clipboard. */
export let lastCopied: string | undefined;

/** Returns whether text is what this page last copied. Windows changes the ends of its lines. */
export const isOwnCopy = (text: string) => text.replaceAll("\r", "") === lastCopied;

/**
 * Puts text on the clipboard once it is ready. Browsers allow that only during a click or a key press, so call this
 * straight from the handler, without awaiting the text first.
 */
export async function toClipboard(text: Promise<string>): Promise<void> {
  const content = text.then((text) => new Blob([text], { type: "text/plain" }));
  const write = async () => navigator.clipboard.write([new ClipboardItem({ "text/plain": content })]);
  const [made, written] = await Promise.allSettled([content, write()]);
  if (made.status === "rejected") throw made.reason;
  if (written.status === "rejected") throw new Error("the browser does not let this page use the clipboard");
}

/** Returns a copy of the pattern as RLE, or as a macrocell file if it is too large for RLE. */
export async function textOf(copy: Promise<PatternCopy>, stop?: AbortSignal): Promise<string> {
  const { file } = await write(await copy, {}, stop);
  if (file.size > MOST_BYTES_COPIED) throw new Error("it is too large for the clipboard; save it as a file");
  return (lastCopied = await file.text());
}

export async function copyCells(part: "now" | "selection", stop?: AbortSignal): Promise<void> {
  const text = textOf(copyOf(part), stop);
  await toClipboard(text);
  const format = (await text).startsWith("[M2]") ? "a macrocell file, since it is too large for RLE" : "RLE";
  notify({ title: `Copied the ${part === "now" ? "pattern" : "selection"} as ${format}` });
}

/** Copies the selection, and erases it once that has worked. */
export async function cutCells(): Promise<void> {
  player.pause();
  const copy = copyOf("selection");
  const text = textOf(copy);
  // The paste button has the cells even if the clipboard refuses them.
  const [{ generation, revision, area }] = await Promise.all([copy, text, toClipboard(text).catch(() => undefined)]);
  if (area) await player.edit({ do: "cut", area, generation, revision });
}

function write(copy: PatternCopy, output: Output, stop?: AbortSignal): Promise<Written> {
  if (output.format === "png") return runTask((tasks) => tasks.png(copy, isDark.value), stop);
  if (output.format === "gif")
    return runTask((tasks) => tasks.gif(copy, isDark.value, output.frames, output.generationsPerFrame), stop);
  return runInWorker((services) => services.write(copy.macrocell, output.format), stop);
}

/** Exports the current generation, and downloads the file. */
export async function download(output: Output, stop?: AbortSignal): Promise<void> {
  const { file, warnings } = await write(await copyOf("now"), output, stop);
  const extension = output.format ?? ((await file.slice(0, 4).text()) === "[M2]" ? "mc" : "rle");
  const link = Object.assign(document.createElement("a"), { download: `${fileStem()}.${extension}` });
  link.href = URL.createObjectURL(file);
  link.click();
  // The URL must last a while, since some browsers ask the user before they read it.
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
  notify({ title: `Saved ${link.download}`, details: warnings });
}

/** Returns a file name without an extension, made from the pattern's name. */
function fileStem(): string {
  const name = (player.about.value?.name ?? "").replace(/(\.[a-z]{2,5})+$/i, "");
  const words = name.toLowerCase().match(/[\p{L}\p{N}]+/gu) ?? ["pattern"];
  return words.join("-").slice(0, 60);
}
