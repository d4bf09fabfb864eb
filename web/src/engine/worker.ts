// The entry point of the workers of the player's module. It exposes the runner and the writers to the page through Comlink.

import { expose } from "comlink";
import instantiate, * as engine from "../../engine/pkg/life_web";
import { writtenOf } from "./bytes";
import { Runner } from "./runner";

const services = {
  async start(module: WebAssembly.Module): Promise<void> {
    await instantiate({ module_or_path: module });
  },
  Runner,
  /** Writes a snapshot. The default format is RLE, or macrocell if the RLE would be huge. */
  write: (macrocell: Uint8Array, format?: string) => writtenOf(engine.write(macrocell, format)),
  /** Returns the key and the value that encode a snapshot in a link. */
  link: (macrocell: Uint8Array) => engine.link(macrocell) as [string, string],
  canonicalRules: (names: string[]) => names.map((name) => engine.canonicalRule(name)),
};

export type Services = typeof services;

expose(services);
