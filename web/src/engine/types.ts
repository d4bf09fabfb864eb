// The records that the engine takes and gives as JSON. Those that Rust defines are declared in its generated bindings.

import type { ReadRequest } from "../../engine/pkg/life_web";

export type {
  About,
  Aftermath,
  Destination,
  Edit,
  Figures,
  GalleryEntry,
  Layout,
  Rect as Box,
  Speed,
} from "../../engine/pkg/life_web";
export type {
  Census,
  Identity,
  Kind,
  Object as Counted,
  SearchRequest,
  SearchResults,
} from "../../engine/pkg/tasks/life_web";

export type Rgb = [red: number, green: number, blue: number];
/** A turn as the user sees it. On hexagons, the engine takes the nearest turn of those. */
export type Orientation = "same" | "rot90" | "rot270" | "flipx" | "flipy";

export interface Style {
  isDark: boolean;
  showsAges: boolean;
  hasLines: boolean;
}

/** A file, text or link data to read as a pattern, with the options for reading it. */
export interface Source extends ReadRequest {
  content: Blob | string;
  /** The most cells that a picture may have on a side. */
  longestSide?: number;
  /** Whether to dither a picture. */
  dithers?: boolean;
}

/** A copy of the pattern as a macrocell file, and the memory limit in bytes for work on it. */
export interface PatternCopy {
  macrocell: Uint8Array;
  memory: number;
}

/** A part of the pattern. `searched` is the selection or else all cells, and is what a result of a search replaces. */
export type Part = "now" | "start" | "selection" | "searched";
