// What the user has chosen, for all tabs and visits.

import { computed, signal } from "@preact/signals";
import type { Style } from "../engine/types";
import { prefersDark } from "../player/preferences";
import { recall, remember } from "./storage";

export interface Settings {
  theme: "system" | "light" | "dark";
  colour: "state" | "age";
  hasLines: boolean;
  /** The memory limit. */
  mebibytes: number;
}

const DEFAULTS: Settings = { theme: "system", colour: "state", hasLines: true, mebibytes: 1024 };

export const settings = signal<Settings>({ ...DEFAULTS, ...recall<Settings>("localStorage", "settings") });

export function change(changes: Partial<Settings>): void {
  settings.value = { ...settings.value, ...changes };
  remember("localStorage", "settings", { ...recall("localStorage", "settings"), ...changes });
}

export const memory = computed(() => settings.value.mebibytes * 2 ** 20);

export const isDark = computed(() => {
  const { theme } = settings.value;
  return theme === "system" ? prefersDark.value : theme === "dark";
});

export const style = computed<Style>(() => {
  const { colour, hasLines } = settings.value;
  return { isDark: isDark.value, showsAges: colour === "age", hasLines };
});
