// Workers for the page.

import type { Remote } from "comlink";
import engineAddress from "../../engine/pkg/engine.bin?url";
import { loadEngine, Thread } from "../engine/engine";
import type { Services } from "../engine/worker";

const module = await loadEngine(engineAddress);

export const newThread = () => new Thread(module);

/** In a worker of its own, which `stop` ends. */
export async function runJob<T>(job: (services: Remote<Services>) => Promise<T>, stop?: AbortSignal): Promise<T> {
  stop?.throwIfAborted();
  const thread = newThread();
  stop?.addEventListener("abort", () => thread.end());
  try {
    return await thread.call(job);
  } finally {
    thread.end();
  }
}
