// The page's side of the engine: loading it, and starting workers with it.

import { type Remote, wrap } from "comlink";
import { XzReadableStream } from "xz-decompress";
import instantiate from "../../engine/pkg/life_web";
import type { Services } from "./worker";
import EngineWorker from "./worker?worker&inline";

/** Downloads and compiles a WebAssembly module, which any number of workers can then use. */
export async function compileModule(address: string): Promise<WebAssembly.Module> {
  const { ok, body, status } = await fetch(address);
  if (!ok || !body) throw new Error(`the engine could not be downloaded (status ${status})`);
  const headers = { "Content-Type": "application/wasm" };
  return WebAssembly.compileStreaming(new Response(new XzReadableStream(body), { headers }));
}

/** Loads the player's module, and instantiates it on the page. Returns a function that starts a worker with it. */
export async function loadEngine(address: string): Promise<() => WorkerHandle> {
  const module = await compileModule(address);
  await instantiate({ module_or_path: module });
  return () => new WorkerHandle<Services>(new EngineWorker(), (services) => services.start(module));
}

/** The page's handle to a web worker that runs a module of the engine. */
export class WorkerHandle<Offered = Services> {
  readonly #services: Promise<{ remote: Remote<Offered> }>;
  /** The `reject` functions of the calls that have not been answered. */
  readonly #unanswered = new Set<(reason: Error) => void>();
  /** The error that all calls fail with once the worker has ended. */
  #endError?: Error;

  constructor(
    private readonly worker: Worker,
    start: (services: Remote<Offered>) => Promise<void>,
  ) {
    const remote = wrap<Offered>(worker);
    const onError = () => this.#end(new Error("the engine's worker could not start"));
    worker.addEventListener("error", onError);
    this.#services = start(remote).then(() => {
      worker.removeEventListener("error", onError);
      return { remote };
    });
  }

  /** Calls the worker and returns its answer. Rejects with an `AbortError` if the worker is terminated first. */
  call<T>(request: (services: Remote<Offered>) => Promise<T>): Promise<T> {
    return new Promise((resolve, reject) => {
      if (this.#endError) throw this.#endError;
      this.#unanswered.add(reject);
      void this.#services
        .then(({ remote }) => request(remote))
        .then(resolve, reject)
        .finally(() => this.#unanswered.delete(reject));
    });
  }

  /** Kills the worker. This is the only way to interrupt a long call, or to release WebAssembly's memory. */
  terminate(): void {
    this.#end(new DOMException("it was stopped", "AbortError"));
  }

  #end(error: Error): void {
    this.#endError = error;
    this.worker.terminate();
    this.#unanswered.forEach((reject) => reject(error));
  }
}
