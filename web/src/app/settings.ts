// The user's settings, which localStorage keeps for all tabs and visits.

import { computed, signal } from "@preact/signals";
import type { Style } from "../engine/types";
import { prefersDark } from "../player/preferences";
import { readRecord, writeRecord } from "./storage";

export interface Settings {
  theme: "system" | "light" | "dark";
  colour: "state" | "age";
  hasLines: boolean;
  /** The memory limit, in MiB. */
  mebibytes: number;
}

const DEFAULTS: Settings = { theme: "system", colour: "state", hasLines: true, mebibytes: 1024 };

export const settings = signal<Settings>({ ...DEFAULTS, ...readRecord<Settings>("localStorage", "settings") });

/** Applies and stores some settings. They are merged into the stored record, which another tab may have changed. */
export function change(changes: Partial<Settings>): void {
  settings.value = { ...settings.value, ...changes };
  writeRecord("localStorage", "settings", { ...readRecord("localStorage", "settings"), ...changes });
}

/** The memory limit, in bytes. */
export const memory = computed(() => settings.value.mebibytes * 2 ** 20);

export const isDark = computed(() => {
  const { theme } = settings.value;
  return theme === "system" ? prefersDark.value : theme === "dark";
});

export const style = computed<Style>(() => {
  const { colour, hasLines } = settings.value;
  return { isDark: isDark.value, showsAges: colour === "age", hasLines };
});
