// Work that needs no editor. Each job has a worker to itself.

import * as engine from "../../engine/pkg/life_web";
import type { Builtin, Census, Identity } from "./types";

/** A macrocell file, and the bytes that work on it may take. */
export interface Copy {
  macrocell: Uint8Array;
  memory: number;
}

export type Output =
  | { format?: "rle" | "mc" }
  | { format: "png"; isDark: boolean }
  /** Without `frames`, one period. */
  | { format: "gif"; isDark: boolean; frames?: number; generationsPerFrame: string };

const read = ({ macrocell, memory }: Copy) => new engine.Snapshot(macrocell, memory);
const readLife = ({ macrocell, memory }: Copy) => engine.Snapshot.withoutMarks(macrocell, memory);
const blobOf = (bytes: Uint8Array, type = "") => new Blob([bytes as Uint8Array<ArrayBuffer>], { type });

export const identify = (copy: Copy, seconds: number) => JSON.parse(readLife(copy).identify(seconds)) as Identity;
export const census = (copy: Copy, seconds: number) => JSON.parse(readLife(copy).census(seconds)) as Census;
/** The key and the value that hold it in a link. */
export const link = (copy: Copy) => read(copy).link() as [string, string];

export function write(copy: Copy, output: Output): { file: Blob; warnings: string[] } {
  const snapshot = read(copy);
  const saved =
    output.format === "png"
      ? snapshot.png(output.isDark)
      : output.format === "gif"
        ? snapshot.gif(output.isDark, output.frames, output.generationsPerFrame)
        : snapshot.write(output.format);
  return { file: blobOf(saved.bytes), warnings: saved.warnings };
}

export function gallery(width: number, height: number, isDark: boolean): (Builtin & { thumbnail: Blob })[] {
  return (JSON.parse(engine.builtins()) as Builtin[]).map((builtin) => ({
    ...builtin,
    thumbnail: blobOf(engine.thumbnail(builtin.name, width, height, isDark), "image/png"),
  }));
}

export const spellRules = (names: string[]) => names.map((name) => engine.spellRule(name));
