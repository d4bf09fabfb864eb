// What is open on the screen.

import { signal } from "@preact/signals";

export type PanelName = "patterns" | "rule" | "inspect" | "share" | "settings" | "help";

export const panel = signal<PanelName>();
/** Whether a file is being dragged over the page. */
export const isDropping = signal(false);

export function togglePanel(name: PanelName): void {
  panel.value = panel.value === name ? undefined : name;
}

/** On a narrow screen a panel hides most of the pattern. */
export function makeRoom(): void {
  if (matchMedia("(width < 600px) or ((width < 760px) and (orientation: portrait))").matches) panel.value = undefined;
}
