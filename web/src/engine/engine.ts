// The page's side of the engine: loading it, and starting workers with it.

import { type Remote, wrap } from "comlink";
import { XzReadableStream } from "xz-decompress";
import instantiate from "../../engine/pkg/life_web";
import type { Services } from "./worker";
import EngineWorker from "./worker?worker&inline";

/** Downloads and compiles it once, for the page and for all workers. */
export async function loadEngine(address: string): Promise<WebAssembly.Module> {
  const { ok, body, status } = await fetch(address);
  if (!ok || !body) throw new Error(`the engine could not be downloaded (status ${status})`);
  const unpacked = new XzReadableStream(body);
  const headers = { "Content-Type": "application/wasm" };
  const module = await WebAssembly.compileStreaming(new Response(unpacked, { headers }));
  await instantiate({ module_or_path: module });
  return module;
}

/** A worker with the engine in it. */
export class Thread {
  readonly #worker = new EngineWorker();
  readonly #services: Promise<{ remote: Remote<Services> }>;
  readonly #unanswered = new Set<(reason: Error) => void>();
  #ending?: Error;

  constructor(module: WebAssembly.Module) {
    const remote = wrap<Services>(this.#worker);
    this.#services = remote.start(module).then(() => ({ remote }));
  }

  /** It fails if the worker is ended first. */
  call<T>(request: (services: Remote<Services>) => Promise<T>): Promise<T> {
    return new Promise((resolve, reject) => {
      if (this.#ending) throw this.#ending;
      this.#unanswered.add(reject);
      void this.#services
        .then(({ remote }) => request(remote))
        .then(resolve, reject)
        .finally(() => this.#unanswered.delete(reject));
    });
  }

  /** The only way to stop a call that takes long, and to give memory back. */
  end(): void {
    const ending = new DOMException("it was stopped", "AbortError");
    this.#ending = ending;
    this.#worker.terminate();
    this.#unanswered.forEach((reject) => reject(ending));
  }
}
