// Taking the pattern away: to the clipboard, or to a file.

import type { Output } from "../engine/jobs";
import { notify } from "./notices";
import { runJob } from "./thread";
import { copyOf, player } from "./work";

/** Passing more to the clipboard holds the page up, and no forum takes as much. */
const MOST_BYTES_COPIED = 16 << 20;

/** For the paste button, where the browser does not let it read the clipboard. */
export let lastCopied: string | undefined;

/** It must be called straight from a click or a key, before the text is there. */
export async function toClipboard(text: Promise<string>): Promise<void> {
  const content = text.then((text) => new Blob([text], { type: "text/plain" }));
  const write = async () => navigator.clipboard.write([new ClipboardItem({ "text/plain": content })]);
  const [made, written] = await Promise.allSettled([content, write()]);
  if (made.status === "rejected") throw made.reason;
  if (written.status === "rejected") throw new Error("the browser does not let this page use the clipboard");
}

/** As RLE, or as a macrocell file if it is too large for that. */
export async function textOf(part: "now" | "selection", stop?: AbortSignal): Promise<string> {
  const copy = await copyOf(part);
  const { file } = await runJob((services) => services.write(copy, {}), stop);
  if (file.size > MOST_BYTES_COPIED) throw new Error("it is too large for the clipboard; save it as a file");
  return (lastCopied = await file.text());
}

export async function copyCells(part: "now" | "selection", stop?: AbortSignal): Promise<void> {
  const text = textOf(part, stop);
  await toClipboard(text);
  const format = (await text).startsWith("[M2]") ? "a macrocell file, since it is too large for RLE" : "RLE";
  notify({ title: `Copied the ${part === "now" ? "pattern" : "selection"} as ${format}` });
}

/** Without a format, in the one of the two that suits it. */
export async function save(output: Output, stop?: AbortSignal): Promise<void> {
  const copy = await copyOf("now");
  const { file, warnings } = await runJob((services) => services.write(copy, output), stop);
  const extension = output.format ?? ((await file.slice(0, 4).text()) === "[M2]" ? "mc" : "rle");
  const link = Object.assign(document.createElement("a"), { download: `${fileStem()}.${extension}` });
  link.href = URL.createObjectURL(file);
  link.click();
  // Some browsers ask before they read it.
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
  notify({ title: `Saved ${link.download}`, details: warnings });
}

function fileStem(): string {
  const name = (player.about.value?.name ?? "").replace(/(\.[a-z]{2,5})+$/i, "");
  const words = name.toLowerCase().match(/[\p{L}\p{N}]+/gu) ?? ["pattern"];
  return words.join("-").slice(0, 60);
}
