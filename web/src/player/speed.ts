// Playback speeds, and measuring the rate that play reaches.

import { signal } from "@preact/signals";
import { doubledSpeed } from "../../engine/pkg/life_web";
import type { Speed } from "../engine/types";

/** The time over which a rate is measured: long enough to hold a step at the slowest speed. */
const MILLISECONDS_MEASURED = 1000;

/** Returns a speed, or else the default one, doubled some times. It stops at the slowest and the fastest. */
export const doubled = (speed: Speed | undefined, times: number) =>
  JSON.parse(doubledSpeed(speed && JSON.stringify(speed), times)) as Speed;

export class RateMeter {
  /** The generations a second that play has lately reached, in decimal digits. */
  readonly rate = signal<string>();
  #since?: { time: number; generation: bigint };

  /** Notes the generation that play has reached, or with none that play has stopped. */
  note(reached?: string): void {
    const now = reached === undefined ? undefined : { time: performance.now(), generation: BigInt(reached) };
    if (!now || !this.#since || now.generation < this.#since.generation) {
      this.#since = now;
      if (!now) this.rate.value = undefined;
    } else if (now.time - this.#since.time >= MILLISECONDS_MEASURED) {
      const milliseconds = BigInt(Math.round(now.time - this.#since.time));
      this.rate.value = String(((now.generation - this.#since.generation) * 1000n + milliseconds / 2n) / milliseconds);
      this.#since = now;
    }
  }
}
