// Runs the native `life` binary, which gives the tests their expected values.

import { execFileSync } from "node:child_process";
import { resolve } from "node:path";

export const root = resolve(import.meta.dirname, "../..");
/** The folder of the patterns that come with Golly. */
export const GOLLY = process.env.GOLLY_PATTERNS ?? "/usr/share/golly/Patterns";
const program = process.env.LIFE ?? resolve(root, "target/debug/life");

/** Runs `life` with these arguments, and returns its standard output. */
export function life(args: string[], input?: string | Buffer): Buffer {
  return execFileSync(program, args, { input, cwd: root, maxBuffer: Infinity, stdio: "pipe" });
}

export const reportOf = (...args: string[]) =>
  JSON.parse(life([...args, "--json"]).toString()) as Record<string, unknown>;

/** Strips an RLE file's comments, but keeps the line that gives its position and generation. */
function withoutComments(rle: Buffer): string {
  return rle.toString().replace(/^#(?!CXRLE).*\n/gm, "");
}

/** Returns the cells of a file in any format, as RLE without comments. */
export const cellsIn = (file: string | Buffer) => withoutComments(life(["convert", "-", "-", "--format", "rle"], file));

/** Returns the cells that `life run` gives after some generations, as RLE without comments. */
export function cellsAfter(pattern: string, generations: string | number, ...options: string[]): string {
  return withoutComments(
    life(["run", pattern, "--gens", String(generations), "-o", "-", "--format", "rle", ...options]),
  );
}

/** Returns the cells that `life combine` makes of these patterns, as RLE without comments. */
export function cellsOf(...placed: string[]): string {
  return withoutComments(life(["combine", ...placed, "-o", "-", "--format", "rle"]));
}

/** Returns the coordinates of the live cells, each as "x y". */
export function liveCells(rle: string): Set<string> {
  const lines = life(["convert", "-", "-", "--format", "life106"], rle).toString().split("\n");
  return new Set(lines.filter((line) => /^-?\d/.test(line)));
}

/** A rule file under which a cell in state 2 slides to the right. */
export const SLIDE =
  "@RULE Slide\n@TABLE\nn_states:3\nneighborhood:oneDimensional\nsymmetries:none\n0,2,0,2\n2,0,0,0\n";
