// Numbers as people read them.

import type { Box } from "../engine/types";

/** With separators, so many digits fit beside a label. */
const MOST_DIGITS = 15;

export const grouped = (number: string | number) => BigInt(number).toLocaleString("en");

/** Exact if it is short, or a power of ten. Else it is marked as rounded. */
export function brief(number: string): string {
  const [, sign = "", digits = ""] = /^(-?)(\d*)$/.exec(number) ?? [];
  if (digits.length <= MOST_DIGITS) return grouped(number);
  if (/^10*$/.test(digits)) return `${sign}10^${digits.length - 1}`;
  const [mantissa, carry] = Number(`0.${digits.slice(0, MOST_DIGITS)}`)
    .toExponential(3)
    .split("e");
  return `≈${sign}${mantissa ?? ""}e${digits.length + Number(carry)}`;
}

export const sizeOf = (box: Box, spell: (side: string) => string = grouped) =>
  `${spell(box.width)} × ${spell(box.height)}`;

export function duration(milliseconds: number): string {
  if (milliseconds < 1) return "under 1 ms";
  return milliseconds < 1000 ? `${Math.round(milliseconds)} ms` : `${(milliseconds / 1000).toFixed(2)} s`;
}

/** The scale of a viewpoint. */
export function scaleOf(viewpoint: string): string {
  const width = viewpoint.slice(viewpoint.lastIndexOf(",") + 1);
  if (!width.startsWith("2^-")) return `${width} px a cell`;
  const exponent = Number(width.slice(3));
  return `${exponent <= 10 ? grouped(2 ** exponent) : `2^${exponent}`} cells a px`;
}
