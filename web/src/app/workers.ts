// Loads the engine's modules for the app, and starts workers with them.

import type { Remote } from "comlink";
import engineAddress from "../../engine/pkg/engine.bin?url";
import tasksAddress from "../../engine/pkg/tasks/engine.bin?url";
import { compileModule, loadEngine, WorkerHandle } from "../engine/engine";
import type { Tasks } from "../engine/task-worker";
import type { Services } from "../engine/worker";

type Job<Offered, Result> = (offered: Remote<Offered>) => Promise<Result>;

export const newWorker = await loadEngine(engineAddress);
let tasksLoading: ReturnType<typeof loadTasks> | undefined;

/** Runs a job of the player's module in a new worker, and returns its result. */
export function runInWorker<T>(job: Job<Services, T>, stop?: AbortSignal): Promise<T> {
  return runOnce(newWorker(), job, stop);
}

/** Runs a job of the second module in a new worker, and returns its result. The first call downloads that module. */
export async function runTask<T>(job: Job<Tasks, T>, stop?: AbortSignal): Promise<T> {
  tasksLoading ??= loadTasks().catch((error: unknown) => {
    tasksLoading = undefined;
    throw new Error("this needs a part of the page that could not be downloaded; check the connection", {
      cause: error,
    });
  });
  return runOnce((await tasksLoading)(), job, stop);
}

async function loadTasks(): Promise<() => WorkerHandle<Tasks>> {
  const [module, script] = await Promise.all([
    compileModule(tasksAddress),
    import("../engine/task-worker?worker&inline"),
  ]);
  return () => new WorkerHandle<Tasks>(new script.default(), (tasks) => tasks.start(module));
}

/** Runs a job, and terminates its worker afterwards, or when `stop` aborts. */
async function runOnce<Offered, T>(
  worker: WorkerHandle<Offered>,
  job: Job<Offered, T>,
  stop?: AbortSignal,
): Promise<T> {
  try {
    stop?.throwIfAborted();
    stop?.addEventListener("abort", () => worker.terminate());
    return await worker.call(job);
  } finally {
    worker.terminate();
  }
}
