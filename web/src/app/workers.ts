// Loads the engine for the app, and starts workers with it.

import type { Remote } from "comlink";
import engineAddress from "../../engine/pkg/engine.bin?url";
import { loadEngine, WorkerHandle } from "../engine/engine";
import type { Services } from "../engine/worker";

const module = await loadEngine(engineAddress);

export const newWorker = () => new WorkerHandle(module);

/** Runs a task in a new worker, and returns its result. The worker is terminated afterwards, or when `stop` aborts. */
export async function runInWorker<T>(task: (services: Remote<Services>) => Promise<T>, stop?: AbortSignal): Promise<T> {
  stop?.throwIfAborted();
  const worker = newWorker();
  stop?.addEventListener("abort", () => worker.terminate());
  try {
    return await worker.call(task);
  } finally {
    worker.terminate();
  }
}
