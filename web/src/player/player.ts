// A pattern on a canvas that can be played, panned and zoomed. It is the page's proxy for a runner in a worker.

import { batch, signal } from "@preact/signals";
import { proxy, type Remote } from "comlink";
import { changedSpeed } from "../../engine/pkg/life_web";
import type { WorkerHandle } from "../engine/engine";
import { isAbort, isCrash } from "../engine/errors";
import type { FrameRequest, Listener, Report, RunProgress, SaveSlot, Update } from "../engine/messages";
import type { Runner } from "../engine/runner";
import type { About, Edit, Figures, Source, Style } from "../engine/types";
import { type Point, Stage } from "./stage";

/** The callbacks that a player needs from the app or the embedded viewer that hosts it. */
export interface PlayerHost extends Pick<Listener, "crash" | "saveStatus"> {
  /** Reports an error. `generation` is given if the error stopped a run. */
  halt(error: unknown, generation?: string): void;
  /** Returns the margins that controls cover on a canvas of this size, as `Stage` takes them. */
  margins(width: number, height: number): Point;
}

/** The corners of the area that is shown for an empty pattern. */
const EMPTY_EXTENT = JSON.stringify([
  ["-12", "-8"],
  ["12", "8"],
]);

export class Player {
  readonly stage: Stage;
  readonly about = signal<About>();
  readonly figures = signal<Figures>();
  readonly progress = signal<RunProgress>();
  readonly isPlaying = signal(false);
  readonly isFollowing = signal(false);
  /** How many times the default pace has been doubled. */
  readonly speed = signal(0);
  /** The number of calls that the worker has yet to answer. */
  readonly calls = signal(0);
  /** The number of edits that have been applied, for effects that must run after each. */
  readonly changes = signal(0);
  /** The sequence numbers of the last edit that was requested, and of the last that a frame includes. */
  editsRequested = 0;
  editsShown = 0;
  showsStamp = false;
  #connection?: { worker: WorkerHandle; runner: Promise<Remote<Runner>> };
  /** A promise that is pending while the player is off the screen. Playback waits on it. */
  #untilVisible?: PromiseWithResolvers<void>;
  /** The generation at which to fit the view, when a jump arrives there. */
  #fitsAt?: string;
  /** Whether a frame request is in flight, and whether another must follow it. */
  #requestingFrame: "no" | "yes" | "again" = "no";

  constructor(private readonly host: PlayerHost) {
    this.stage = new Stage(
      (width, height) => host.margins(width, height),
      () => this.requestFrame(),
    );
  }

  /** Whether the pattern is playing, or on its way to a generation. */
  get isRunning(): boolean {
    return this.isPlaying.value || this.progress.value !== undefined;
  }

  /** Creates a new, empty runner in a worker, and directs all later calls to it. */
  connect(worker: WorkerHandle, memory: number): void {
    const listener: Listener = {
      update: (update) =>
        this.#applyUpdate(update).then(() => (this.isPlaying.peek() ? this.#untilVisible?.promise : undefined)),
      halt: ({ name, message }, generation) => {
        this.isPlaying.value = false;
        this.host.halt(Object.assign(new Error(message), { name }), generation);
      },
      crash: () => this.host.crash(),
      saveStatus: (hasUnsavedEdits, message) => this.host.saveStatus(hasUnsavedEdits, message),
    };
    this.#connection = { worker, runner: worker.call((services) => new services.Runner(memory, proxy(listener))) };
    this.editsShown = this.editsRequested;
    this.isPlaying.value = false;
    this.progress.value = undefined;
  }

  disconnect(): void {
    this.send((runner) => runner.close());
    this.#connection = undefined;
  }

  /** Calls the runner and returns its answer. Calls reach the runner in the order in which they are made. */
  async call<T>(request: (runner: Remote<Runner>) => Promise<T>): Promise<T> {
    if (!this.#connection) throw new DOMException("there is no worker", "AbortError");
    const { worker, runner } = this.#connection;
    this.calls.value = this.calls.peek() + 1;
    try {
      return await worker.call(async () => request(await runner));
    } catch (error) {
      if (isCrash(error)) this.host.crash();
      throw error;
    } finally {
      this.calls.value = this.calls.peek() - 1;
    }
  }

  /** Calls the runner without waiting, and reports errors to the host. Use it where user input cannot cause one. */
  send(request: (runner: Remote<Runner>) => Promise<unknown>): void {
    this.call(request).catch((error: unknown) => {
      if (!isAbort(error) && !isCrash(error)) this.host.halt(error);
    });
  }

  /** Opens a pattern and fits the view to it. Returns the warnings from reading it. */
  async open(source: Source, slot?: SaveSlot): Promise<string[]> {
    const isFirst = !this.about.peek();
    const opened = await this.call((runner) => runner.open(source, isFirst, slot));
    await this.begin(opened);
    return opened.warnings;
  }

  /** Shows a pattern that the runner has just opened or restored: paused, with no selection, and fitted. */
  async begin({ about, figures }: Report): Promise<void> {
    await this.stage.sized;
    batch(() => {
      this.isPlaying.value = this.isFollowing.value = false;
      this.#applyReport({ about, figures });
    });
    this.stage.viewport.select();
    this.fit();
  }

  setStyle(style: Style): void {
    this.send((runner) => runner.setStyle(style));
  }

  play(): void {
    const speed = this.speed.peek();
    this.isPlaying.value = true;
    this.send((runner) => runner.play(speed));
  }

  pause(): void {
    this.isPlaying.value = false;
    this.send((runner) => runner.stop());
  }

  step(by: 1 | -1): void {
    this.isPlaying.value = false;
    this.send((runner) => runner.step(by));
  }

  /**
   * Starts a jump to a generation. With `playsOn`, playback follows. With `fits`, the view is fitted to the pattern on
   * arrival, unless the user has moved it by then.
   */
  async jump(generation: string, { playsOn = false, fits = false } = {}): Promise<void> {
    const speed = playsOn ? this.speed.peek() : undefined;
    this.isPlaying.value = playsOn;
    const target = await this.call((runner) => runner.jump(generation, speed));
    this.#fitsAt = fits ? target : undefined;
  }

  async reset(): Promise<void> {
    this.pause();
    await this.edit({ do: "reset" });
  }

  changeSpeed(doublings: number): void {
    this.speed.value = changedSpeed(this.speed.peek(), doublings);
    if (this.isPlaying.peek()) this.play();
  }

  /** Applies an edit, using the cursor, the stroke and the selection as they are at the time of this call. Returns any warning. */
  async edit(edit: Edit): Promise<string | undefined> {
    const [request, editNumber] = [this.currentFrameRequest(), ++this.editsRequested];
    // The selection's outline moves at once, since the next move may be requested before this one is done.
    const before = edit.do === "move" ? this.stage.viewport.moveSelection(edit.orientation, ...edit.by) : undefined;
    try {
      const warning = await this.call((runner) => runner.edit(edit, request, editNumber));
      this.changes.value++;
      return warning;
    } catch (error) {
      if (before) this.stage.viewport.select(before);
      throw error;
    }
  }

  drag([right, down]: Point): void {
    this.stage.viewport.drag(right, down);
    this.#onViewMoved();
  }

  zoom(steps: number, [x, y] = this.stage.middle): void {
    this.stage.viewport.zoomAbout(x, y, steps);
    this.#onViewMoved();
  }

  fit(): void {
    this.stage.viewport.fit(this.figures.peek()?.extent ?? EMPTY_EXTENT);
    this.requestFrame();
  }

  setViewpoint(viewpoint: string): void {
    this.stage.viewport.setViewpoint(viewpoint);
    this.#onViewMoved();
  }

  follow(isFollowing: boolean): void {
    this.isFollowing.value = isFollowing;
    this.requestFrame();
  }

  /**
   * Redraws the last frame for the current viewport, and asks the worker for a new one. Requests that are made while
   * one is in flight are coalesced into one.
   */
  requestFrame(): void {
    void this.stage.redraw();
    if (!this.about.peek()) return;
    if (this.#requestingFrame !== "no") {
      this.#requestingFrame = "again";
      return;
    }
    this.#requestingFrame = "yes";
    // The request is built only as it is sent, so it includes every change made in this turn of the event loop.
    this.call((runner) => runner.requestFrame(this.currentFrameRequest()))
      .catch(() => undefined)
      .finally(() => {
        const isAgain = this.#requestingFrame === "again";
        this.#requestingFrame = "no";
        if (isAgain) this.requestFrame();
      });
  }

  /** Suspends playback while the player is off the screen, by leaving the runner's update unacknowledged. */
  setVisible(isVisible: boolean): void {
    if (isVisible) this.#untilVisible?.resolve();
    this.#untilVisible = isVisible ? undefined : (this.#untilVisible ?? Promise.withResolvers());
  }

  currentFrameRequest(): FrameRequest {
    return {
      viewState: this.stage.viewport.viewState(),
      showsStamp: this.showsStamp,
      isFollowing: this.isFollowing.peek(),
    };
  }

  /** Handles a manual change of the view, which cancels following and any pending fit. */
  #onViewMoved(): void {
    this.#fitsAt = undefined;
    this.isFollowing.value = false;
    this.requestFrame();
  }

  /** Applies an update from the runner. The promise resolves once it is on the screen. */
  #applyUpdate(update: Update): Promise<void> {
    batch(() => {
      this.#applyReport(update);
      this.progress.value = update.progress;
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

  #applyReport({ about, figures }: Partial<Report>): void {
    if (about) this.stage.viewport.setHexagons(about.hasHexagons);
    this.about.value = about ?? this.about.peek();
    this.figures.value = figures ?? this.figures.peek();
  }
}
