// The user's system preferences for dark mode and reduced motion.

import { signal } from "@preact/signals";

const darkness = matchMedia("(prefers-color-scheme: dark)");
export const prefersDark = signal(darkness.matches);
darkness.addEventListener("change", () => (prefersDark.value = darkness.matches));

export const prefersReducedMotion = () => matchMedia("(prefers-reduced-motion: reduce)").matches;
