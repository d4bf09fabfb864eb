// What the user has told their system.

import { signal } from "@preact/signals";

const darkness = matchMedia("(prefers-color-scheme: dark)");
export const prefersDark = signal(darkness.matches);
darkness.addEventListener("change", () => (prefersDark.value = darkness.matches));

export const prefersStillness = () => matchMedia("(prefers-reduced-motion: reduce)").matches;
