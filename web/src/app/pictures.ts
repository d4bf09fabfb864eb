// Reads pictures as patterns. The engine's second module reads PNG and JPEG, and the browser any other kind that it knows.

import type { Written } from "../engine/bytes";
import { isAboutPicture, isAbort } from "../engine/errors";
import type { Source } from "../engine/types";
import { memory } from "./settings";
import { runTask } from "./workers";

/** The cells on the longest side of a large picture after scaling. It then fills a screen at a pixel or two a cell. */
const USUAL_SIDE = 512;

/**
 * Reads a source that the player's module has refused with an error. Returns its cells as a macrocell file, and the source
 * with the scale that was chosen. Returns undefined if it is no picture.
 */
export async function readPicture(
  source: Source,
  refusal: unknown,
): Promise<(Written & { picture: Source }) | undefined> {
  if (source.kind === "text" || isAbort(refusal)) return undefined;
  const bitmap =
    source.content instanceof Blob ? await createImageBitmap(source.content).catch(() => undefined) : undefined;
  if (!bitmap && !isAboutPicture(refusal)) return undefined;
  // A small picture is not scaled, as it may be a drawing of cells.
  const isLarge = bitmap && Math.max(bitmap.width, bitmap.height) > 2 * USUAL_SIDE;
  const content = bitmap && !isAboutPicture(refusal) ? await asPng(bitmap) : source.content;
  bitmap?.close();
  const picture = { longestSide: isLarge ? USUAL_SIDE : undefined, ...source, content };
  const read = await runTask((tasks) => tasks.readPicture({ ...picture, rule: undefined }, memory.value));
  return read && { ...read, picture };
}

function asPng(bitmap: ImageBitmap): Promise<Blob> {
  const canvas = new OffscreenCanvas(bitmap.width, bitmap.height);
  canvas.getContext("2d")?.drawImage(bitmap, 0, 0);
  return canvas.convertToBlob();
}
