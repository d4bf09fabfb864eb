// A pattern on a canvas that can be played and looked at. It is the page's side of a runner.

import { batch, signal } from "@preact/signals";
import { proxy, type Remote } from "comlink";
import { changedSpeed } from "../../engine/pkg/life_web";
import type { Thread } from "../engine/engine";
import { isAbort, isCrash } from "../engine/errors";
import type { Journey, Listener, Look, Place, Report, Update } from "../engine/messages";
import type { Runner } from "../engine/runner";
import type { About, Edit, Figures, Source, Style } from "../engine/types";
import { type Point, Stage } from "./stage";

/** What the player tells its owner. */
export interface Owner extends Pick<Listener, "crash" | "keeping"> {
  halt(error: unknown, generation?: string): void;
  /** As the stage takes it. */
  margins(width: number, height: number): Point;
}

/** The corners of what an empty pattern shows. */
const EMPTY_EXTENT = JSON.stringify([
  ["-12", "-8"],
  ["12", "8"],
]);

export class Player {
  readonly stage: Stage;
  readonly about = signal<About>();
  readonly figures = signal<Figures>();
  readonly journey = signal<Journey>();
  readonly isPlaying = signal(false);
  readonly isFollowing = signal(false);
  /** Doublings of the usual pace. */
  readonly speed = signal(0);
  /** The calls that the worker has yet to answer. */
  readonly calls = signal(0);
  /** How often an edit has changed the pattern. */
  readonly changes = signal(0);
  /** The numbers of the last edit that was asked for, and of the last that the picture has. */
  editsAsked = 0;
  editsShown = 0;
  showsStamp = false;
  #connection?: { thread: Thread; runner: Promise<Remote<Runner>> };
  #absence?: PromiseWithResolvers<void>;
  #fitsAt?: string;
  #looking: "no" | "yes" | "again" = "no";

  constructor(private readonly owner: Owner) {
    this.stage = new Stage(
      (width, height) => owner.margins(width, height),
      () => this.look(),
    );
  }

  /** Whether it plays, or is on its way to a generation. */
  get isRunning(): boolean {
    return this.isPlaying.value || this.journey.value !== undefined;
  }

  /** Starts afresh in a worker. */
  connect(thread: Thread, memory: number): void {
    const listener: Listener = {
      update: (update) => this.#take(update).then(() => (this.isPlaying.peek() ? this.#absence?.promise : undefined)),
      halt: ({ name, message }, generation) => {
        this.isPlaying.value = false;
        this.owner.halt(Object.assign(new Error(message), { name }), generation);
      },
      crash: () => this.owner.crash(),
      keeping: (hasUnkeptEdits, message) => this.owner.keeping(hasUnkeptEdits, message),
    };
    this.#connection = { thread, runner: thread.call((services) => new services.Runner(memory, proxy(listener))) };
    this.editsShown = this.editsAsked;
    this.isPlaying.value = false;
    this.journey.value = undefined;
  }

  disconnect(): void {
    this.tell((runner) => runner.close());
    this.#connection = undefined;
  }

  /** Calls reach the runner in the order that they are made in. */
  async ask<T>(request: (runner: Remote<Runner>) => Promise<T>): Promise<T> {
    if (!this.#connection) throw new DOMException("there is no worker", "AbortError");
    const { thread, runner } = this.#connection;
    this.calls.value = this.calls.peek() + 1;
    try {
      return await thread.call(async () => request(await runner));
    } catch (error) {
      if (isCrash(error)) this.owner.crash();
      throw error;
    } finally {
      this.calls.value = this.calls.peek() - 1;
    }
  }

  /** For a call that has no answer, and that nothing the user typed can make fail. */
  tell(request: (runner: Remote<Runner>) => Promise<unknown>): void {
    this.ask(request).catch((error: unknown) => {
      if (!isAbort(error) && !isCrash(error)) this.owner.halt(error);
    });
  }

  /** Returns the warnings of the source. */
  async open(source: Source, place?: Place): Promise<string[]> {
    const isFirst = !this.about.peek();
    const opened = await this.ask((runner) => runner.open(source, isFirst, place));
    await this.begin(opened);
    return opened.warnings;
  }

  /** Shows all of a pattern that the runner has just taken. */
  async begin({ about, figures }: Report): Promise<void> {
    await this.stage.sized;
    batch(() => {
      this.isPlaying.value = this.isFollowing.value = false;
      this.#takeReport({ about, figures });
    });
    this.stage.viewport.select();
    this.fit();
  }

  setStyle(style: Style): void {
    this.tell((runner) => runner.setStyle(style));
  }

  play(): void {
    const speed = this.speed.peek();
    this.isPlaying.value = true;
    this.tell((runner) => runner.play(speed));
  }

  pause(): void {
    this.isPlaying.value = false;
    this.tell((runner) => runner.stop());
  }

  step(by: 1 | -1): void {
    this.isPlaying.value = false;
    this.tell((runner) => runner.step(by));
  }

  /** With `fits`, it shows all of the pattern when it arrives, unless the user has moved the view by then. */
  async jump(generation: string, { playsOn = false, fits = false } = {}): Promise<void> {
    const speed = playsOn ? this.speed.peek() : undefined;
    this.isPlaying.value = playsOn;
    const target = await this.ask((runner) => runner.jump(generation, speed));
    this.#fitsAt = fits ? target : undefined;
  }

  reset(): Promise<void> {
    this.pause();
    return this.edit({ do: "reset" });
  }

  changeSpeed(doublings: number): void {
    this.speed.value = changedSpeed(this.speed.peek(), doublings);
    if (this.isPlaying.peek()) this.play();
  }

  /** It takes the cursor, the stroke and the selection as they are at this call. */
  async edit(edit: Edit): Promise<void> {
    const [look, editNumber] = [this.currentLook(), ++this.editsAsked];
    // The next move may be asked for before this one is done.
    const before = edit.do === "move" ? this.stage.viewport.moveSelection(edit.orientation, ...edit.by) : undefined;
    try {
      await this.ask((runner) => runner.edit(edit, look, editNumber));
      this.changes.value++;
    } catch (error) {
      if (before) this.stage.viewport.select(before);
      throw error;
    }
  }

  drag([right, down]: Point): void {
    this.stage.viewport.drag(right, down);
    this.#steer();
  }

  zoom(steps: number, [x, y] = this.stage.middle): void {
    this.stage.viewport.zoomAbout(x, y, steps);
    this.#steer();
  }

  fit(): void {
    this.stage.viewport.fit(this.figures.peek()?.extent ?? EMPTY_EXTENT);
    this.look();
  }

  setViewpoint(viewpoint: string): void {
    this.stage.viewport.setViewpoint(viewpoint);
    this.#steer();
  }

  follow(isFollowing: boolean): void {
    this.isFollowing.value = isFollowing;
    this.look();
  }

  /** Shows the viewport as it is now, and asks for a frame to match. Only the latest of many such is sent. */
  look(): void {
    void this.stage.redraw();
    if (!this.about.peek()) return;
    if (this.#looking !== "no") {
      this.#looking = "again";
      return;
    }
    this.#looking = "yes";
    // By the time that it is sent, the calls of this turn have all had their say.
    this.ask((runner) => runner.look(this.currentLook()))
      .catch(() => undefined)
      .finally(() => {
        const isAgain = this.#looking === "again";
        this.#looking = "no";
        if (isAgain) this.look();
      });
  }

  /** Out of sight, as in a hidden tab, the runner is left waiting for its frame to be shown. */
  setInSight(isInSight: boolean): void {
    if (isInSight) this.#absence?.resolve();
    this.#absence = isInSight ? undefined : (this.#absence ?? Promise.withResolvers());
  }

  currentLook(): Look {
    return { sight: this.stage.viewport.sight(), showsStamp: this.showsStamp, isFollowing: this.isFollowing.peek() };
  }

  #steer(): void {
    this.#fitsAt = undefined;
    this.isFollowing.value = false;
    this.look();
  }

  #take(update: Update): Promise<void> {
    batch(() => {
      this.#takeReport(update);
      this.journey.value = update.journey;
    });
    if (update.figures && update.figures.summary.generation === this.#fitsAt) {
      this.#fitsAt = undefined;
      this.fit();
    }
    if (!update.frame) return new Promise((resolve) => requestAnimationFrame(() => resolve()));
    this.editsShown = Math.max(this.editsShown, update.editNumber);
    this.stage.setFrame(update.frame);
    if (this.isFollowing.peek()) this.stage.viewport.setViewpoint(update.frame.viewpoint);
    return this.stage.redraw();
  }

  #takeReport({ about, figures }: Partial<Report>): void {
    if (about) this.stage.viewport.setHexagons(about.hasHexagons);
    this.about.value = about ?? this.about.peek();
    this.figures.value = figures ?? this.figures.peek();
  }
}
