// Puts a session's work on the shelf as it changes.

import type { Session } from "../../engine/pkg/life_web";
import { hasWork, putWork } from "./shelf";
import type { About, Figures } from "./types";

/** Steps can be made again, so keeping them gets at most this share of the time. */
const SHARE_FOR_STEPS = 0.03;
const LEAST_GAP_FOR_STEPS = 3000;
/** For a large pattern, so that a run of strokes is not held up after each. */
const SHARE_FOR_EDITS = 0.3;

export class Keeper {
  /** The time from which `keep` should be called. */
  dueAt = Infinity;
  #lacksEdit = false;
  #writes = 0;
  #nextForSteps = 0;
  #nextForEdits = 0;

  constructor(
    readonly id: string,
    private isOwn: boolean,
  ) {}

  /** Whether closing the page would lose something that cannot be made again. */
  get hasUnkeptEdits(): boolean {
    return this.isOwn && (this.#lacksEdit || this.#writes > 0);
  }

  noteOpening(): void {
    this.#lacksEdit = true;
    this.dueAt = this.#nextForEdits;
  }

  noteEdit(): void {
    this.isOwn = true;
    this.noteOpening();
  }

  noteStep(): void {
    this.dueAt = Math.min(this.dueAt, this.#nextForSteps);
  }

  /** Another tab may have taken it off the shelf. */
  async check(): Promise<void> {
    if (!(await hasWork(this.id))) this.noteOpening();
  }

  async keep(session: Session): Promise<void> {
    const began = performance.now();
    this.dueAt = Infinity;
    this.#nextForSteps = Infinity;
    const about = JSON.parse(session.about()) as About;
    const { generation, population } = (JSON.parse(session.figures()) as Figures).summary;
    const start = this.#lacksEdit ? session.snapshot("start") : undefined;
    const later = generation === about.start ? undefined : session.snapshot("now");
    const now = performance.now();
    this.#nextForSteps = now + Math.max(LEAST_GAP_FOR_STEPS, (now - began) / SHARE_FOR_STEPS);
    this.#nextForEdits = began + (now - began) / SHARE_FOR_EDITS;
    const { id, isOwn } = this;
    const label = { id, name: about.name, rule: about.rule, generation, population, keptAt: Date.now(), isOwn };
    const edits = Number(this.#lacksEdit);
    this.#lacksEdit = false;
    this.#writes += edits;
    try {
      await putWork(label, { start, later });
    } catch (error) {
      this.#lacksEdit ||= edits > 0;
      throw error;
    } finally {
      this.#writes -= edits;
    }
  }
}
