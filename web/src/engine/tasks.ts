// Analysis, export and thumbnails: the tasks that need no editor. Each call runs in a worker of its own.

import * as engine from "../../engine/pkg/life_web";
import type { Builtin, Census, Identity } from "./types";

/** A copy of the pattern as a macrocell file, and the memory limit in bytes for work on it. */
export interface PatternCopy {
  macrocell: Uint8Array;
  memory: number;
}

/** The format and options of an export. The default is RLE, or macrocell if the RLE would be huge. */
export type Output =
  | { format?: "rle" | "mc" }
  | { format: "png"; isDark: boolean }
  /** A GIF covers one period unless `frames` is given. */
  | { format: "gif"; isDark: boolean; frames?: number; generationsPerFrame: string };

const read = ({ macrocell, memory }: PatternCopy) => new engine.Snapshot(macrocell, memory);

const blobOf = (bytes: Uint8Array, type = "") => new Blob([bytes as Uint8Array<ArrayBuffer>], { type });

export const identify = (copy: PatternCopy, seconds: number) => JSON.parse(read(copy).identify(seconds)) as Identity;
export const census = (copy: PatternCopy, seconds: number) => JSON.parse(read(copy).census(seconds)) as Census;
/** Returns the key and the value that encode the pattern in a link. */
export const link = (copy: PatternCopy) => read(copy).link() as [string, string];

export function write(copy: PatternCopy, output: Output): { file: Blob; warnings: string[] } {
  const snapshot = read(copy);
  const saved =
    output.format === "png"
      ? snapshot.png(output.isDark)
      : output.format === "gif"
        ? snapshot.gif(output.isDark, output.frames, output.generationsPerFrame)
        : snapshot.write(output.format);
  return { file: blobOf(saved.bytes), warnings: saved.warnings };
}

/** Returns each built-in pattern with a PNG thumbnail of the given size. */
export function gallery(width: number, height: number, isDark: boolean): (Builtin & { thumbnail: Blob })[] {
  return (JSON.parse(engine.builtins()) as Builtin[]).map((builtin) => ({
    ...builtin,
    thumbnail: blobOf(engine.thumbnail(builtin.name, width, height, isDark), "image/png"),
  }));
}

export const canonicalRules = (names: string[]) => names.map((name) => engine.canonicalRule(name));
