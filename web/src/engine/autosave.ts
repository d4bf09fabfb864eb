// Saves a session's pattern to IndexedDB as it changes, without taking much time from the engine.

import type { Session } from "../../engine/pkg/life_web";
import { hasWork, putWork } from "./store";
import type { SaveSlot } from "./messages";
import type { About, Figures } from "./types";

/** The largest share of the time that goes to saving new generations. It is small, since they can be recomputed. */
const SHARE_FOR_STEPS = 0.03;
/** The least time between saves of new generations, in milliseconds. */
const LEAST_GAP_FOR_STEPS = 3000;
/** The largest share of the time that goes to saving edits, so that a large pattern does not stall each stroke. */
const SHARE_FOR_EDITS = 0.3;

/** Decides when the pattern of one tab is due to be saved, and saves it. Times are those of `performance.now()`. */
export class Autosaver {
  /** The time from which `save` should be called, or Infinity if there is nothing to save. */
  dueAt = Infinity;
  /** Whether the start pattern has changed since it was last written. */
  #isStartDirty = false;
  /** The number of writes of the start pattern that have not yet finished. */
  #pendingWrites = 0;
  /** The earliest times for the next save of a new generation, and of an edit. */
  #nextStepSaveAt = 0;
  #nextEditSaveAt = 0;

  constructor(readonly slot: SaveSlot) {}

  /** Whether closing the page would lose something that cannot be recomputed. */
  get hasUnsavedEdits(): boolean {
    return this.slot.isOwn && (this.#isStartDirty || this.#pendingWrites > 0);
  }

  /** Schedules a save of the start pattern. */
  noteNewStart(): void {
    this.#isStartDirty = true;
    this.dueAt = this.#nextEditSaveAt;
  }

  /** Marks the work as one that the user has made, and schedules a save of the start pattern. */
  noteEdit(): void {
    this.slot.isOwn = this.slot.isEdited = true;
    this.noteNewStart();
  }

  /** Schedules a save of the current generation. */
  noteStep(): void {
    this.dueAt = Math.min(this.dueAt, this.#nextStepSaveAt);
  }

  /** Schedules a full save if the work is missing from the store, as when another tab has deleted it. */
  async check(): Promise<void> {
    if (!(await hasWork(this.slot.id))) this.noteNewStart();
  }

  /**
   * Writes the current generation, and the start pattern if it has changed. The time that the snapshots take decides
   * how soon the next save may be.
   */
  async save(session: Session): Promise<void> {
    const began = performance.now();
    this.dueAt = Infinity;
    // If a snapshot throws, steps must not make it try again and again.
    this.#nextStepSaveAt = Infinity;
    const about = JSON.parse(session.about()) as About;
    const { generation, population } = (JSON.parse(session.figures()) as Figures).summary;
    const start = this.#isStartDirty ? session.snapshot("start") : undefined;
    const later = generation === about.start ? undefined : session.snapshot("now");
    const now = performance.now();
    this.#nextStepSaveAt = now + Math.max(LEAST_GAP_FOR_STEPS, (now - began) / SHARE_FOR_STEPS);
    this.#nextEditSaveAt = began + (now - began) / SHARE_FOR_EDITS;
    const label = {
      ...this.slot,
      name: about.name,
      rule: about.rule,
      start: about.start,
      generation,
      population,
      keptAt: Date.now(),
    };
    const edits = Number(this.#isStartDirty);
    this.#isStartDirty = false;
    this.#pendingWrites += edits;
    try {
      await putWork(label, { start, later });
    } catch (error) {
      this.#isStartDirty ||= edits > 0;
      throw error;
    } finally {
      this.#pendingWrites -= edits;
    }
  }
}
