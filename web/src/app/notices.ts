// The notification that is shown over the pattern. A new one replaces the last.

import { signal } from "@preact/signals";
import { isAbort, messageOf } from "../engine/errors";

export interface Notice {
  title: string;
  details?: string[];
  isError?: boolean;
  action?: { label: string; run: () => void };
}

/** How long a plain notice stays: enough to read a line, and to reach its button. */
const MILLISECONDS_SHOWN = 5000;

export const notice = signal<Notice>();
/** The warning that the browser does not keep work. It has a place of its own, so that no later notice hides it. */
export const storeWarning = signal<Notice>();

/** Shows a notice. An error, or a notice with details, stays until it is dismissed or replaced. */
export function notify(next: Notice): void {
  notice.value = next;
  if (next.isError || next.details?.length) return;
  setTimeout(() => {
    if (notice.value === next) dismiss();
  }, MILLISECONDS_SHOWN);
}

export function dismiss(): void {
  notice.value = undefined;
}

/** Returns an error's message, with advice if the memory limit caused it. */
export function explain(error: unknown): string {
  const isLimit = error instanceof Error && error.name === "MemoryLimit";
  return messageOf(error) + (isLimit ? "; Settings can raise that limit" : "");
}

/**
 * Runs `work`, and shows any error as a notice under `title`. Returns whether it succeeded. Use it for work that has no
 * form field to show an error beside.
 */
export async function reportErrors(title: string, work: () => unknown): Promise<boolean> {
  try {
    await work();
    return true;
  } catch (error) {
    if (!isAbort(error)) notify({ title, details: [explain(error)], isError: true });
    return false;
  }
}

/** Says that something has been deleted from the browser, and offers to `restore` it for as long as the notice stays. */
export function notifyOfForgetting(name: string, restore: () => Promise<unknown>): void {
  const run = () => {
    dismiss();
    void reportErrors("Could not bring that back", restore);
  };
  notify({ title: `Forgot ${name}`, details: ["This browser no longer keeps it."], action: { label: "Undo", run } });
}
