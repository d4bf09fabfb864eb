// Exports the pattern to the clipboard, or as a download.

import type { Output } from "../engine/tasks";
import { notify } from "./notices";
import { runInWorker } from "./workers";
import { copyOf, player } from "./work";

/** The most that is put on the clipboard. More would freeze the page, and no forum accepts as much. */
const MOST_BYTES_COPIED = 16 << 20;

/** The text that was last copied. The paste button uses it if the browser does not let it read the clipboard. */
export let lastCopied: string | undefined;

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

/** Returns the pattern or the selection as RLE, or as a macrocell file if it is too large for RLE. */
export async function textOf(part: "now" | "selection", stop?: AbortSignal): Promise<string> {
  const copy = await copyOf(part);
  const { file } = await runInWorker((services) => services.write(copy, {}), stop);
  if (file.size > MOST_BYTES_COPIED) throw new Error("it is too large for the clipboard; save it as a file");
  return (lastCopied = await file.text());
}

export async function copyCells(part: "now" | "selection", stop?: AbortSignal): Promise<void> {
  const text = textOf(part, stop);
  await toClipboard(text);
  const format = (await text).startsWith("[M2]") ? "a macrocell file, since it is too large for RLE" : "RLE";
  notify({ title: `Copied the ${part === "now" ? "pattern" : "selection"} as ${format}` });
}

/** Exports the current generation, and downloads the file. */
export async function download(output: Output, stop?: AbortSignal): Promise<void> {
  const copy = await copyOf("now");
  const { file, warnings } = await runInWorker((services) => services.write(copy, output), stop);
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
