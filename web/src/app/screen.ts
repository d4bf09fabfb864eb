// Which panel is open, and what else is shown over the pattern.

import { signal } from "@preact/signals";

export type PanelName = "patterns" | "rule" | "inspect" | "search" | "share" | "settings" | "help";

export const panel = signal<PanelName>();
/** Whether the form for typing a speed is shown. */
export const isSpeedOpen = signal(false);
/** Whether a file is being dragged over the page. */
export const isDropping = signal(false);

export function togglePanel(name: PanelName): void {
  panel.value = panel.value === name ? undefined : name;
}

/** Closes the panel on a narrow screen, where it would hide most of the pattern. */
export function closePanelIfNarrow(): void {
  if (matchMedia("(width < 600px) or ((width < 760px) and (orientation: portrait))").matches) panel.value = undefined;
}
