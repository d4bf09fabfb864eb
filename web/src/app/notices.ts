// The one message that stands over the pattern.

import { signal } from "@preact/signals";
import { isAbort, messageOf } from "../engine/errors";

export interface Notice {
  title: string;
  details?: string[];
  isError?: boolean;
  action?: { label: string; run: () => void };
}

/** Long enough to read a line, and to reach its button. */
const MILLISECONDS_SHOWN = 5000;

export const notice = signal<Notice>();

/** An error or a warning stays until it is dismissed or replaced. */
export function notify(news: Notice): void {
  notice.value = news;
  if (news.isError || news.details?.length) return;
  setTimeout(() => {
    if (notice.value === news) dismiss();
  }, MILLISECONDS_SHOWN);
}

export function dismiss(): void {
  notice.value = undefined;
}

export function explain(error: unknown): string {
  const isLimit = error instanceof Error && error.name === "MemoryLimit";
  return messageOf(error) + (isLimit ? "; Settings can raise that limit" : "");
}

/** For work that has no field to show its error beside. Returns whether it succeeded. */
export async function reported(title: string, work: () => unknown): Promise<boolean> {
  try {
    await work();
    return true;
  } catch (error) {
    if (!isAbort(error)) notify({ title, details: [explain(error)], isError: true });
    return false;
  }
}
