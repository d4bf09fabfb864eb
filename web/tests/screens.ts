// The screen sizes, themes and panels that tests of appearance cover.

import { PHONE } from "./input-devices";
import { test } from "./site";

export const PANELS = ["Patterns", "Rule", "Inspect", "Search", "Share", "Settings", "Help"];

/** Declares some tests for each size and theme. */
export function onEachScreen(declare: (name: string) => void): void {
  for (const [size, device] of Object.entries({
    desktop: {},
    phone: PHONE,
    sideways: { ...PHONE, viewport: { width: 568, height: 320 } },
  })) {
    for (const colorScheme of ["light", "dark"] as const) {
      test.describe(`${size}, ${colorScheme}`, () => {
        test.use({ ...device, colorScheme });
        declare(`${size}-${colorScheme}`);
      });
    }
  }
}
