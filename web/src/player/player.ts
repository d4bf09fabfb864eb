// A pattern on a canvas that can be played, panned and zoomed. It is the page's proxy for a runner in a worker.

import { batch, signal } from "@preact/signals";
import { proxy, type Remote } from "comlink";

import type { WorkerHandle } from "../engine/engine";
import { isAbort, isCrash } from "../engine/errors";
import type { FrameRequest, Listener, Report, RunProgress, SaveSlot, Update } from "../engine/messages";
import type { Runner } from "../engine/runner";
import type { About, Destination, Edit, Figures, Source, Speed, Style } from "../engine/types";
import { Camera } from "./camera";
import { prefersReducedMotion } from "./preferences";
import { doubled, RateMeter } from "./speed";
import { type Point, Stage } from "./stage";

/** The callbacks that a player needs from the app or the embedded viewer that hosts it. */
export interface PlayerHost extends Pick<Listener, "crash" | "saveStatus"> {
  /** Reports an error. `generation` is given if the error stopped a run. */
  halt(error: unknown, generation?: string): void;
  /** Returns the margins that controls cover on a canvas of this size, as `Stage` takes them. */
  margins(width: number, height: number): Point;
}

export class Player {
  readonly stage: Stage;
  readonly camera: Camera;
  readonly about = signal<About>();
  readonly figures = signal<Figures>();
  readonly progress = signal<RunProgress>();
  readonly isPlaying = signal(false);
  /** The generation that a jump is on its way to. */
  readonly jumpTarget = signal<string>();
  readonly speed = signal(doubled(undefined, 0));
  readonly rateMeter = new RateMeter();
  /** About the nearest cell of the pattern, while none is on the screen. */
  readonly nearestCell = signal<string[]>();
  /** The number of calls that the worker has yet to answer. */
  readonly calls = signal(0);
  /** The number of edits that have been applied, for effects that must run after each. */
  readonly changes = signal(0);
  /** The kind of the edit that last raised `changes`. */
  lastEdit?: Edit["do"];
  /** The sequence numbers of the last edit that was requested, and of the last that a frame includes. */
  editsRequested = 0;
  editsShown = 0;
  showsStamp = false;
  /** Whether edits now come from a held key, and so make one step of Undo. */
  isKeyRepeating = false;
  #connection?: { worker: WorkerHandle; runner: Promise<Remote<Runner>> };
  /** A promise that is pending while the player is off the screen. Playback waits on it. */
  #untilVisible?: PromiseWithResolvers<void>;
  /** The selection as the page and the worker last agreed on it, and a count of the times that the user has changed it. */
  #selection: Pick<FrameRequest, "selection" | "selectionNumber"> = { selectionNumber: 0 };
  /** Whether a frame request is in flight, and whether another must follow it. */
  #requestingFrame: "no" | "yes" | "again" = "no";

  constructor(private readonly host: PlayerHost) {
    this.stage = new Stage(
      (width, height) => host.margins(width, height),
      () => (this.camera.isFitted ? this.camera.fit() : this.requestFrame()),
    );
    this.camera = new Camera(this.stage, {
      requestFrame: () => this.requestFrame(),
      extent: () => this.figures.peek()?.extent,
      cellNear: (point, reach) => {
        const request = this.currentFrameRequest();
        return this.call((runner) => runner.cellNear(point, reach, request));
      },
    });
    this.isPlaying.subscribe(() => this.rateMeter.note());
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
        this.#setPlaying(false);
        this.host.halt(Object.assign(new Error(message), { name }), generation);
      },
      crash: () => this.host.crash(),
      saveStatus: (hasUnsavedEdits, message) => this.host.saveStatus(hasUnsavedEdits, message),
    };
    this.#connection = { worker, runner: worker.call((services) => new services.Runner(memory, proxy(listener))) };
    this.editsShown = this.editsRequested;
    this.#setPlaying(false);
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

  /**
   * Opens a pattern, or else an empty plane, and shows it as its script asks. That may start play only with `mayPlay`.
   * Returns the warnings from reading it.
   */
  async open(source?: Source, slot?: SaveSlot, mayPlay = true): Promise<string[]> {
    const opened = await this.call((runner) => runner.open(source, slot));
    await this.begin(opened);
    const { speed, starts, follows, setsView } = opened.about.script;
    const request = this.currentFrameRequest();
    this.speed.value = speed ?? doubled(undefined, 0);
    // The pattern is on show by now, so a needless wait for the worker would let the rest of the opening undo a user's first keys.
    const viewpoint = setsView && (await this.call((runner) => runner.scriptedViewpoint(request)));
    if (viewpoint) this.camera.setViewpoint(viewpoint);
    if (follows) this.camera.follow(true);
    if (starts && mayPlay && !prefersReducedMotion()) this.play();
    return opened.warnings;
  }

  /** Shows a pattern that the runner has just opened or restored: paused, with no selection, and fitted. */
  async begin({ about, figures }: Report): Promise<void> {
    await this.stage.sized;
    batch(() => {
      this.#setPlaying(false);
      this.camera.isFollowing.value = false;
      this.#applyReport({ about, figures });
    });
    this.stage.viewport.select();
    this.camera.fit();
  }

  setStyle(style: Style): void {
    this.send((runner) => runner.setStyle(style));
  }

  play(): void {
    const speed = this.speed.peek();
    this.#setPlaying(true);
    this.send((runner) => runner.play(speed));
  }

  /** Stops playback or a jump. The promise resolves once the worker has done so. */
  stop(): Promise<void> {
    this.#setPlaying(false);
    return this.call((runner) => runner.stop());
  }

  pause(): void {
    this.#setPlaying(false);
    this.send((runner) => runner.stop());
  }

  step(generations: bigint): void {
    this.#setPlaying(false);
    this.send((runner) => runner.step(generations));
  }

  /**
   * Starts a jump to a generation as the user typed it, or looks at a cell. With `playsOn`, playback follows. With `fits`,
   * the view is fitted to the pattern on arrival, unless the user has moved it by then.
   */
  async jump(text: string, { playsOn = false, fits = false } = {}): Promise<void> {
    const speed = playsOn ? this.speed.peek() : undefined;
    this.#setPlaying(playsOn);
    const destination = await this.call<Destination>((runner) => runner.jump(text, speed));
    if ("cell" in destination) {
      this.camera.lookAt(destination.cell);
      return;
    }
    this.camera.fitsAt = fits ? destination.generation : undefined;
    this.jumpTarget.value = destination.generation;
    this.#noteArrival();
  }

  async reset(): Promise<void> {
    const about = this.about.peek();
    this.pause();
    // A camera that tracks goes back with the generations.
    await (about?.script.track ? this.jump(about.start) : this.edit({ do: "reset" }));
  }

  setSpeed(speed: Speed): void {
    this.speed.value = speed;
    this.rateMeter.note();
    if (this.isPlaying.peek()) this.play();
  }

  changeSpeed(doublings: number): void {
    this.setSpeed(doubled(this.speed.peek(), doublings));
  }

  /** Applies an edit, using the cursor, the stroke and the selection as they are at the time of this call. Returns any warning. */
  async edit(edit: Edit): Promise<string | undefined> {
    const [request, editNumber, isRepeat] = [this.currentFrameRequest(), ++this.editsRequested, this.isKeyRepeating];
    const { warning, selection, viewpoint } = await this.call((runner) =>
      runner.edit(edit, request, editNumber, isRepeat),
    );
    const isStillSelected = this.currentFrameRequest().selectionNumber === request.selectionNumber;
    if (isStillSelected && (selection ?? undefined) !== this.#selection.selection) {
      this.#selection.selection = selection ?? undefined;
      this.stage.viewport.select(selection);
    }
    if (viewpoint) this.camera.setViewpoint(viewpoint);
    this.camera.isFitted = false;
    this.jumpTarget.value = undefined;
    this.lastEdit = edit.do;
    this.changes.value++;
    return warning ?? undefined;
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
    const selection = this.stage.viewport.selection();
    if (selection !== this.#selection.selection)
      this.#selection = { selection, selectionNumber: this.#selection.selectionNumber + 1 };
    return {
      ...this.#selection,
      viewState: this.stage.viewport.viewState(),
      viewNumber: this.camera.viewNumber,
      showsStamp: this.showsStamp,
      isFollowing: this.camera.isFollowing.peek(),
    };
  }

  /** Notes that play has been started or stopped, either of which ends a jump. */
  #setPlaying(isPlaying: boolean): void {
    this.isPlaying.value = isPlaying;
    this.jumpTarget.value = undefined;
  }

  /** Ends a jump if the pattern is at its target. */
  #noteArrival(): void {
    const generation = this.figures.peek()?.summary.generation;
    if (generation !== this.jumpTarget.peek()) return;
    this.jumpTarget.value = undefined;
    if (generation === this.camera.fitsAt) this.camera.fit();
    this.camera.fitsAt = undefined;
  }

  /** Applies an update from the runner. The promise resolves once it is on the screen. */
  #applyUpdate(update: Update): Promise<void> {
    const [before, reached] = [this.figures.peek(), update.figures].map((figures) => figures?.summary.generation);
    batch(() => {
      this.#applyReport(update);
      this.progress.value = update.progress;
      if (update.hasPaused) this.#setPlaying(false);
    });
    if (before !== undefined && reached !== undefined && before !== reached) {
      // Only an edit changes `about`, and that moves the camera itself.
      const speed = update.about ? undefined : this.about.peek()?.script.track;
      if (speed) this.camera.track(speed, before, reached);
      if (this.isPlaying.peek()) this.rateMeter.note(reached);
      this.camera.isFitted = false;
      this.#noteArrival();
    }
    if (!update.frame) return new Promise((resolve) => requestAnimationFrame(() => resolve()));
    this.editsShown = Math.max(this.editsShown, update.editNumber);
    this.stage.setFrame(update.frame);
    this.camera.takeFrame(update.frame);
    this.nearestCell.value = update.frame.nearest ?? undefined;
    return this.stage.redraw();
  }

  #applyReport({ about, figures }: Partial<Report>): void {
    if (about) this.stage.viewport.setHexagons(about.hasHexagons);
    this.about.value = about ?? this.about.peek();
    this.figures.value = figures ?? this.figures.peek();
  }
}
