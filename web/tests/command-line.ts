// The native `life`, which gives the expected values.

import { execFileSync } from "node:child_process";
import { resolve } from "node:path";

export const root = resolve(import.meta.dirname, "../..");
const program = process.env.LIFE ?? resolve(root, "target/debug/life");

export function life(words: string[], input?: string | Buffer): Buffer {
  return execFileSync(program, words, { input, cwd: root, maxBuffer: Infinity, stdio: "pipe" });
}

export const reportOf = (...words: string[]) =>
  JSON.parse(life([...words, "--json"]).toString()) as Record<string, unknown>;

/** The cells with their place, rule and generation, as RLE without comments. */
function bare(rle: Buffer): string {
  return rle.toString().replace(/^#(?!CXRLE).*\n/gm, "");
}

/** Of a file in any format. */
export const cellsIn = (file: string | Buffer) =>
  bare(life(["convert", "-", "-", "--format", "rle", "--states"], file));

/** Of `life run` with these words. */
export function cellsAfter(pattern: string, generations: string | number, ...options: string[]): string {
  return bare(
    life(["run", pattern, "--gens", String(generations), "--states", "-o", "-", "--format", "rle", ...options]),
  );
}

/** Of `life combine` with these patterns. */
export function cellsOf(...placed: string[]): string {
  return bare(life(["combine", ...placed, "-o", "-", "--format", "rle"]));
}

/** Each as "x y". */
export function liveCells(rle: string): Set<string> {
  const lines = life(["convert", "-", "-", "--format", "life106"], rle).toString().split("\n");
  return new Set(lines.filter((line) => /^-?\d/.test(line)));
}
