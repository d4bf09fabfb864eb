// The records that the engine takes and gives as JSON. Those that Rust defines are declared in its generated bindings.

import type { ReadRequest } from "../../engine/pkg/life_web";

export type {
  About,
  BuiltinEntry as Builtin,
  Census,
  Edit,
  Figures,
  Identity,
  Kind,
  Layout,
  Object as Counted,
  Rect as Box,
} from "../../engine/pkg/life_web";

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
}
