// The entry point of every worker. It exposes the runner and the one-off tasks to the page through Comlink.

import { expose } from "comlink";
import instantiate from "../../engine/pkg/life_web";
import * as tasks from "./tasks";
import { Runner } from "./runner";

const services = {
  async start(module: WebAssembly.Module): Promise<void> {
    await instantiate({ module_or_path: module });
  },
  Runner,
  ...tasks,
};

export type Services = typeof services;

expose(services);
