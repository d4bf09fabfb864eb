// The patterns that the engine knows by name.

import { galleryEntries } from "../../engine/pkg/life_web";
import type { GalleryEntry } from "../engine/types";

/** The group that is listed first, since a visitor who knows no pattern should meet these. */
const FIRST_GROUP = "Showpieces";
let entries: GalleryEntry[] | undefined;

/** Returns the built-in patterns, and then Life's other named objects. */
export const catalogue = () => (entries ??= JSON.parse(galleryEntries()) as GalleryEntry[]);

/** Returns the built-in patterns under their headings. */
export function builtinGroups(): [group: string, entries: GalleryEntry[]][] {
  const groups = new Set([FIRST_GROUP, ...catalogue().flatMap(({ group }) => group ?? [])]);
  return [...groups].map((group) => [group, catalogue().filter((entry) => entry.group === group)]);
}
