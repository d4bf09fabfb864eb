// The page's side of the engine: loading it, and starting workers with it.

import { type Remote, wrap } from "comlink";
import { XzReadableStream } from "xz-decompress";
import instantiate from "../../engine/pkg/life_web";
import type { Services } from "./worker";
import EngineWorker from "./worker?worker&inline";

/** Downloads and compiles the WebAssembly module, and instantiates it on the page. Returns it for workers to reuse. */
export async function loadEngine(address: string): Promise<WebAssembly.Module> {
  const { ok, body, status } = await fetch(address);
  if (!ok || !body) throw new Error(`the engine could not be downloaded (status ${status})`);
  const unpacked = new XzReadableStream(body);
  const headers = { "Content-Type": "application/wasm" };
  const module = await WebAssembly.compileStreaming(new Response(unpacked, { headers }));
  await instantiate({ module_or_path: module });
  return module;
}

/** The page's handle to a web worker that runs the engine. */
export class WorkerHandle {
  readonly #worker = new EngineWorker();
  readonly #services: Promise<{ remote: Remote<Services> }>;
  /** The `reject` functions of the calls that have not been answered. */
  readonly #unanswered = new Set<(reason: Error) => void>();
  /** The error that all calls fail with once the worker has been terminated. */
  #abortError?: Error;

  constructor(module: WebAssembly.Module) {
    const remote = wrap<Services>(this.#worker);
    this.#services = remote.start(module).then(() => ({ remote }));
  }

  /** Calls the worker and returns its answer. Rejects with an `AbortError` if the worker is terminated first. */
  call<T>(request: (services: Remote<Services>) => Promise<T>): Promise<T> {
    return new Promise((resolve, reject) => {
      if (this.#abortError) throw this.#abortError;
      this.#unanswered.add(reject);
      void this.#services
        .then(({ remote }) => request(remote))
        .then(resolve, reject)
        .finally(() => this.#unanswered.delete(reject));
    });
  }

  /** Kills the worker. This is the only way to interrupt a long call, or to release WebAssembly's memory. */
  terminate(): void {
    const abortError = new DOMException("it was stopped", "AbortError");
    this.#abortError = abortError;
    this.#worker.terminate();
    this.#unanswered.forEach((reject) => reject(abortError));
  }
}
