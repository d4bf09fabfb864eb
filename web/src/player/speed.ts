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
  /** The time at which the measurement began, the generations played since, and the last generation. */
  #measured?: { since: number; played: bigint; generation: bigint };

  /** Notes the generation that play has reached, or with none that play has stopped. */
  note(reached?: string): void {
    if (reached === undefined) return void (this.#measured = this.rate.value = undefined);
    const [now, generation] = [performance.now(), BigInt(reached)];
    const measured = (this.#measured ??= { since: now, played: 0n, generation });
    // A script's loop goes back, which takes nothing from what has been played.
    if (generation > measured.generation) measured.played += generation - measured.generation;
    measured.generation = generation;
    if (now - measured.since < MILLISECONDS_MEASURED) return;
    const milliseconds = BigInt(Math.round(now - measured.since));
    this.rate.value = String((measured.played * 1000n + milliseconds / 2n) / milliseconds);
    this.#measured = { since: now, played: 0n, generation };
  }
}
