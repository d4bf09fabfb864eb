// Drives a session in a worker. The engine runs in short time slices. Between slices the runner handles the page's
// calls, sends what has changed, and autosaves.

import { transfer } from "comlink";
import { ruleFileName, Session } from "../../engine/pkg/life_web";
import { bytesOf, readArgumentsOf } from "./bytes";
import { isCrash, messageOf } from "./errors";
import { Autosaver } from "./autosave";
import type { FrameRequest, Listener, Moment, Report, RunProgress, SaveSlot, Update } from "./messages";
import { getWork, mayBeEdited } from "./store";
import type { About, Aftermath, Destination, Edit, Figures, Layout, Part, Source, Speed, Style } from "./types";

/** The length of a time slice, and so about the longest wait for a frame. All times here are in milliseconds. */
const SLICE = 25;
/** A jump uses these longer slices, which make HashLife 5% faster, once the view has been idle for a while. */
const LONG_SLICE = 100;
/** How long the view must go unchanged before a jump uses long slices. */
const VIEW_IDLE_TIME = 500;
/** The time until a jump first shows an intermediate generation (a preview). A shorter jump shows none. */
const FIRST_PREVIEW = 2000;
/** The time between progress updates. Drawing the progress bar takes time from the engine where cores are few. */
const PROGRESS_INTERVAL = 250;
const MIN_PREVIEW_INTERVAL = 250;
/** The largest share of a jump's time that goes to previews. */
const SHARE_FOR_PREVIEWS = 0.04;

/** A part of an `Update` that can be out of date on the page. */
type UpdatePart = "about" | "figures" | "frame" | "progress";

/** The generation that a step or a jump is running to, and how far it has come. */
interface Goal {
  target: bigint;
  reached: bigint;
  share: number;
  /** The time of the next preview. It is finite only for a jump, which is how a jump is told from a step. */
  nextPreview: number;
  /** Whether play pauses on arrival. */
  pauses: boolean;
}

export class Runner {
  readonly #session: Session;
  readonly #listener: Listener;
  /** The channel on which the runner schedules its own next tick. */
  readonly #wakeChannel = new MessageChannel();
  #timer?: ReturnType<typeof setTimeout>;
  #isTickScheduled = false;
  /** The latest frame request. No update is sent while there is none. */
  #frameRequest?: FrameRequest;
  #frameRequestedAt = 0;
  #selectionNumber?: number;
  #autosaver?: Autosaver;
  /** The autosavers of earlier patterns, whose last edits may have failed to be saved. */
  #earlierAutosavers: Autosaver[] = [];
  #goal?: Goal;
  /** The playback speed, or undefined while paused. */
  #speed?: Speed;
  /** Whether a script has paused play since the last update. */
  #hasPaused = false;
  /** The times at which the next step of playback and the next progress update are due. */
  #nextStep = 0;
  #nextProgress = 0;
  #editNumber = 0;
  #hasPattern = false;
  /** The parts that have changed since the last update. */
  #dirty = new Set<UpdatePart>();
  /** Whether the page has yet to acknowledge the last update. */
  #isPageBehind = false;

  constructor(memory: number, listener: Listener) {
    this.#session = new Session(memory);
    this.#listener = listener;
    this.#wakeChannel.port1.onmessage = () => {
      this.#isTickScheduled = false;
      this.#guarded(() => this.#tick());
    };
  }

  /**
   * Opens a pattern, or else an empty plane, to be autosaved in `slot` if there is one. No update is sent until the page
   * requests a frame of it.
   */
  open(source: Source | undefined, slot?: SaveSlot): Report & { warnings: string[] } {
    this.#saveLastEdit();
    if (!source) this.#session.openBlank();
    const warnings = source ? this.#session.open(...readArgumentsOf(source)) : [];

    return { ...this.#begin(slot), warnings };
  }

  /** Restores the work that was saved under `id`, and autosaves it under `newId` from now on. */
  async resume(id: string, newId: string): Promise<Report> {
    const work = await getWork(id);
    if (!work) throw new Error("the browser no longer has it");
    this.#saveLastEdit();
    this.#session.resume(work.start, work.later, mayBeEdited(work.label));
    // A copy does not count as the user's own work until it is edited.
    const isSame = newId === id;
    return this.#begin({ id: newId, isOwn: isSame && work.label.isOwn, isEdited: isSame && mayBeEdited(work.label) });
  }

  /** Returns the viewpoint that the pattern's script asks for, if it is not the fitted one that `request` has. */
  scriptedViewpoint(request: FrameRequest): string | undefined {
    return this.#session.scriptedViewpoint(request.viewState);
  }

  /** Saves the work again if another tab has deleted it from the store. */
  async checkStore(): Promise<void> {
    await this.#autosaver?.check();
    this.#wake();
  }

  listMembers(file: Blob): string[] {
    return this.#session.listMembers(bytesOf(file));
  }

  /** Returns the name to keep a rule file under, or undefined if it is no rule file. */
  ruleFileName(file: File): string | undefined {
    /** The bytes that tell most pattern files from a rule file, so that a large one is not read twice. */
    const HEAD = 4096;
    return ruleFileName(file.name, bytesOf(file.slice(0, HEAD))) && ruleFileName(file.name, bytesOf(file));
  }

  setRuleFiles(files: File[]): void {
    const names = files.map((file) => file.name);
    this.#session.setRuleFiles(names, files.map(bytesOf));
  }

  setMemory(bytes: number): void {
    this.#session.setMemory(bytes);
    this.#markDirty("about", "figures", "frame");
  }

  setStyle({ isDark, showsAges, hasLines }: Style): void {
    this.#session.setStyle(isDark, showsAges, hasLines);
    this.#markDirty("about", "frame");
  }

  requestFrame(request: FrameRequest): void {
    if (request.selectionNumber !== this.#selectionNumber) this.#session.select(request.selection);
    this.#selectionNumber = request.selectionNumber;
    const isFollowingOn = request.isFollowing && request.viewNumber === this.#frameRequest?.viewNumber;
    this.#session.setView(request.viewState, isFollowingOn);
    this.#frameRequest = request;
    this.#frameRequestedAt = performance.now();
    this.#markDirty("frame");
  }

  /** Reads a pattern as the stamp, and returns its warnings. */
  setStamp(source: Source, isPasted: boolean): string[] {
    const warnings = this.#session.setStamp(...readArgumentsOf(source), isPasted);
    this.#markDirty("frame");
    return warnings;
  }

  turnStamp(orientation: string): void {
    this.#session.turnStamp(orientation);
    this.#markDirty("frame");
  }

  stepStamp(generations: number): void {
    this.#session.stepStamp(generations);
    this.#markDirty("frame");
  }

  /** Chooses and returns the state of a stroke that starts as `request` has it: the pen's, or 0 on a cell in that state. */
  beginStroke(pen: number, request: FrameRequest): number {
    this.requestFrame(request);
    return this.#session.beginStroke(pen);
  }

  /** Returns a PNG of the rule's icons in a column, from state 0 down, if it has any. */
  async stateIcons(side: number): Promise<Blob | undefined> {
    const pixels = this.#session.stateIcons(side);
    if (!pixels) return undefined;
    const column = new ImageData(Uint8ClampedArray.from(pixels), side);
    const canvas = new OffscreenCanvas(side, column.height);
    canvas.getContext("2d")?.putImageData(column, 0, 0);
    return canvas.convertToBlob();
  }

  stateAt([x = "", y = ""]: string[]): number {
    return this.#session.stateAt(x, y);
  }

  /** Returns about the nearest cell to a pixel of the view that `request` has, if one is within `reach` pixels. */
  cellNear([x, y]: [number, number], reach: number, request: FrameRequest): string[] | undefined {
    this.requestFrame(request);
    return this.#session.cellNear(x, y, reach);
  }

  /**
   * Applies an edit at the cursor, stroke or selection that `request` holds, and cancels any step or jump. With
   * `isRepeat`, it comes from a held key.
   */
  edit(edit: Edit, request: FrameRequest, editNumber: number, isRepeat: boolean): Aftermath {
    this.#editNumber = editNumber;
    this.requestFrame(request);
    const aftermath = JSON.parse(this.#session.edit(JSON.stringify(edit), isRepeat)) as Aftermath;
    this.#goal = undefined;
    if (!aftermath.isChange) this.#autosaver?.noteStep();
    else if (this.#about().isEdited) this.#autosaver?.noteEdit();
    else this.#autosaver?.noteNewStart();
    this.#markDirty("about", "figures");
    return aftermath;
  }

  /** Returns a part of the pattern as a macrocell file, with the current generation. */
  snapshot(part: Part, request: FrameRequest): { macrocell: Uint8Array } & Moment {
    this.requestFrame(request);
    const macrocell = this.#session.snapshot(part);
    return transfer(
      {
        macrocell,
        generation: this.#session.generation(),
        revision: this.#session.revision(),
        area: this.#session.selection(),
      },
      [macrocell.buffer],
    );
  }

  play(speed: Speed): void {
    this.#nextStep = 0;
    this.#speed = speed;
    // A step of the old size might never end.
    this.#cancelGoal();
  }

  /** Stops playback and any jump, at the generation that has been reached. */
  stop(): void {
    this.#speed = undefined;
    this.#cancelGoal();
  }

  /** Steps forwards or back by some generations. Steps that are requested faster than they are computed add up. */
  step(by: bigint): void {
    if (this.#speed !== undefined || (this.#goal && this.#goal.nextPreview < Infinity)) this.stop();
    const [from, start] = [this.#goal?.target ?? this.#generation, BigInt(this.#session.start())];
    if (by > 0 || from > start) this.#setGoal(from + by > start ? from + by : start, Infinity);
  }

  /**
   * Reads a generation or a cell as the user typed it, and returns that. For a generation it starts a jump, or throws at
   * once if that cannot be reached. Whether or not it throws, playback goes on only if `speed` is given.
   */
  jump(text: string, speed?: Speed): Destination {
    this.#speed = speed;
    this.#wake();
    const destination = JSON.parse(this.#session.destination(text)) as Destination;
    this.#nextProgress = 0;
    if ("generation" in destination) this.#setGoal(BigInt(destination.generation), performance.now() + FIRST_PREVIEW);
    return destination;
  }

  close(): void {
    this.#wakeChannel.port1.close();
    this.#session.free();
  }

  get #generation(): bigint {
    return BigInt(this.#session.generation());
  }

  /** Resets the runner for a pattern that was just opened or restored, and returns its report. */
  #begin(slot?: SaveSlot): Report {
    // Before the first pattern there is nothing to go back to.
    if (!this.#hasPattern) this.#session.clearHistory();
    this.#hasPattern = true;
    this.#speed = this.#goal = this.#frameRequest = undefined;
    if (this.#autosaver?.slot.isEdited) this.#earlierAutosavers.push(this.#autosaver);
    this.#autosaver = slot && new Autosaver(slot);
    this.#autosaver?.noteNewStart();
    // An update about the previous pattern may be in flight and arrive after this report, so another must follow it.
    this.#markDirty("about", "figures");
    return { about: this.#about(), figures: this.#figures() };
  }

  #saveLastEdit(): void {
    if (this.#autosaver?.hasUnsavedEdits) void this.#autosave(this.#autosaver);
  }

  #reportSaving(message?: string): void {
    this.#earlierAutosavers = this.#earlierAutosavers.filter((autosaver) => autosaver.hasUnsavedEdits);
    this.#listener.saveStatus(
      this.#earlierAutosavers.length > 0 || (this.#autosaver?.hasUnsavedEdits ?? false),
      message,
    );
  }

  #about(): About {
    return JSON.parse(this.#session.about()) as About;
  }

  #figures(): Figures {
    return JSON.parse(this.#session.figures()) as Figures;
  }

  #setGoal(target: bigint, nextPreview: number, pauses = false): void {
    this.#goal = { target, reached: this.#generation, share: 0, nextPreview, pauses };
    this.#wake();
  }

  /** Cancels any step or jump, and shows the generation that it had reached. */
  #cancelGoal(): void {
    const goal = this.#goal;
    this.#goal = undefined;
    this.#markDirty("progress");
    if (goal) this.#preview(goal);
  }

  /** Shows the generation that a goal has reached. A jump backwards has nothing to show on its way. */
  #preview({ reached, target }: Goal): void {
    if (this.#generation < reached && reached < target) {
      this.#session.show(reached.toString());
      this.#noteStep();
    }
  }

  #noteStep(): void {
    this.#autosaver?.noteStep();
    this.#markDirty("figures", "frame");
  }

  /** Records that parts of the page are out of date, and schedules a tick to send them. */
  #markDirty(...dirty: UpdatePart[]): void {
    dirty.forEach((item) => this.#dirty.add(item));
    this.#wake();
  }

  /** Schedules a tick with a message. Unlike a timer, that is not throttled, and it queues behind the page's calls. */
  #wake(): void {
    if (!this.#isTickScheduled) this.#wakeChannel.port2.postMessage(null);
    this.#isTickScheduled = true;
  }

  /** Runs one turn of the loop: a slice of computing, then an update or an autosave, then schedules the next turn. */
  #tick(): void {
    // Play waits until each step is on the screen.
    const nextStep = () => (this.#speed === undefined || this.#dirty.has("figures") ? Infinity : this.#nextStep);
    if (!this.#goal && this.#speed !== undefined && performance.now() >= nextStep()) {
      this.#nextStep = Math.max(this.#nextStep, performance.now() - SLICE) + 1000 / this.#speed.perSecond;
      const [target, pauses] = JSON.parse(this.#session.nextInPlay(JSON.stringify(this.#speed))) as [string, boolean];
      this.#setGoal(BigInt(target), Infinity, pauses);
    }
    if (this.#goal) this.#approach(this.#goal);
    if (this.#dirty.size > 0 && this.#frameRequest && !this.#isPageBehind) {
      this.#send(this.#frameRequest).catch((error: unknown) => this.#fail(error));
    } else if (this.#autosaver && performance.now() >= this.#autosaver.dueAt) {
      void this.#autosave(this.#autosaver);
    }
    clearTimeout(this.#timer);
    const wait = this.#goal ? 0 : Math.min(nextStep(), this.#autosaver?.dueAt ?? Infinity) - performance.now();
    if (wait <= 0) this.#wake();
    else if (wait < Infinity) this.#timer = setTimeout(() => this.#wake(), wait);
  }

  /** Runs towards a goal for one time slice. */
  #approach(goal: Goal): void {
    const slice =
      goal.nextPreview < Infinity && performance.now() > this.#frameRequestedAt + VIEW_IDLE_TIME ? LONG_SLICE : SLICE;
    const { reached, share } = JSON.parse(this.#session.approach(goal.target.toString(), slice)) as RunProgress;
    goal.reached = BigInt(reached);
    goal.share = share;
    const began = performance.now();
    if (began >= this.#nextProgress) {
      this.#dirty.add("progress");
      this.#nextProgress = began + PROGRESS_INTERVAL;
    }
    if (goal.reached === goal.target) {
      if (goal.pauses) [this.#speed, this.#hasPaused] = [undefined, true];
      this.#goal = undefined;
      this.#noteStep();
    } else if (began >= goal.nextPreview) {
      this.#preview(goal);
      const now = performance.now();
      goal.nextPreview = now + Math.max(MIN_PREVIEW_INTERVAL, (now - began) / SHARE_FOR_PREVIEWS);
    }
  }

  /** Sends the page all that is dirty, and waits until it has been shown. */
  async #send(request: FrameRequest): Promise<void> {
    const [dirty, goal] = [this.#dirty, this.#goal];
    this.#dirty = new Set();
    const update: Update = {
      about: dirty.has("about") ? this.#about() : undefined,
      figures: dirty.has("figures") ? this.#figures() : undefined,
      progress: goal && { target: goal.target.toString(), reached: goal.reached.toString(), share: goal.share },
      editNumber: this.#editNumber,
      hasPaused: this.#hasPaused,
    };
    this.#hasPaused = false;
    if (update.about) this.#reportSaving();
    this.#isPageBehind = true;
    try {
      if (dirty.has("frame")) {
        update.frame = await this.#paint(request).catch((error: unknown) => {
          this.#fail(error);
          return undefined;
        });
      }
      await this.#listener.update(transfer(update, update.frame ? [update.frame.bitmap] : []));
    } finally {
      this.#isPageBehind = false;
      this.#wake();
    }
  }

  async #paint({ showsStamp, isFollowing, viewNumber }: FrameRequest): Promise<Update["frame"]> {
    const picture = this.#session.paint(showsStamp, isFollowing);
    const [pixels, layout] = [picture.pixels as Uint8ClampedArray<ArrayBuffer>, JSON.parse(picture.layout) as Layout];
    picture.free();
    return { ...layout, viewNumber, bitmap: await createImageBitmap(new ImageData(pixels, ...layout.size)) };
  }

  async #autosave(autosaver: Autosaver): Promise<void> {
    try {
      await autosaver.save(this.#session);
      await this.checkStore();
      this.#reportSaving();
    } catch (error) {
      if (isCrash(error)) this.#listener.crash();
      else this.#reportSaving(messageOf(error));
    }
  }

  /** Runs `work`, and reports any error. After a run that failed, the page is shown where it stopped. */
  #guarded(work: () => void): void {
    try {
      work();
    } catch (error) {
      const wasWorking = this.#goal !== undefined;
      this.#fail(error);
      if (wasWorking && !isCrash(error)) this.#noteStep();
    }
  }

  /** Stops playback and any jump, and reports an error to the page. */
  #fail(error: unknown): void {
    this.#speed = this.#goal = undefined;
    if (isCrash(error)) {
      this.#wakeChannel.port1.close();
      this.#listener.crash();
    } else {
      // The error goes as a plain object, since structured cloning would lose a custom name.
      const name = error instanceof Error ? error.name : "Error";
      this.#listener.halt({ name, message: messageOf(error) }, this.#session.generation());
    }
  }
}
