// Formats numbers, sizes and times for display.

import type { Box } from "../engine/types";

/** The most digits that fit beside a label, with their thousands separators. */
const MOST_DIGITS = 15;

/** The same for two figures side by side on a phone. */
export const FEWER_DIGITS = 9;

export const withCommas = (number: string | number) => BigInt(number).toLocaleString("en");

/** Formats an integer exactly if it is short or a power of ten, and otherwise rounded, as in "≈1.667e98". */
export const abbreviate = (number: string) => abbreviateTo(MOST_DIGITS, number);

/** Abbreviates an integer of more than so many digits. */
export function abbreviateTo(mostDigits: number, number: string): string {
  const [, sign = "", digits = ""] = /^(-?)(\d*)$/.exec(number) ?? [];
  if (digits.length <= mostDigits) return withCommas(number);
  if (/^10*$/.test(digits)) return `${sign}10^${digits.length - 1}`;
  const [mantissa, carry] = Number(`0.${digits.slice(0, MOST_DIGITS)}`)
    .toExponential(3)
    .split("e");
  return `≈${sign}${mantissa ?? ""}e${digits.length + Number(carry)}`;
}

export const sizeOf = (box: Box, format: (side: string) => string = withCommas) =>
  `${format(box.width)} × ${format(box.height)}`;

export function duration(milliseconds: number): string {
  if (milliseconds < 1) return "under 1 ms";
  return milliseconds < 1000 ? `${Math.round(milliseconds)} ms` : `${(milliseconds / 1000).toFixed(2)} s`;
}

/** Describes the scale of a viewpoint, as in "12 px a cell" or "2^30 cells a px". */
export function scaleOf(viewpoint: string): string {
  const width = viewpoint.slice(viewpoint.lastIndexOf(",") + 1);
  if (!width.startsWith("2^-")) return `${width} px a cell`;
  const exponent = Number(width.slice(3));
  return `${exponent <= 10 ? withCommas(2 ** exponent) : `2^${exponent}`} cells a px`;
}
