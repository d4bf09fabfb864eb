// What a worker offers to the page.

import { expose } from "comlink";
import instantiate from "../../engine/pkg/life_web";
import * as jobs from "./jobs";
import { Runner } from "./runner";

const services = {
  async start(module: WebAssembly.Module): Promise<void> {
    await instantiate({ module_or_path: module });
  },
  Runner,
  ...jobs,
};

export type Services = typeof services;

expose(services);
