// Drives a session in a worker. The engine runs in short time slices. Between slices the runner handles the page's
// calls, sends what has changed, and autosaves.

import { transfer } from "comlink";
import { generationsPerStep, millisecondsPerStep, Session } from "../../engine/pkg/life_web";
import { isCrash, messageOf } from "./errors";
import { Autosaver } from "./autosave";
import type { FrameRequest, Listener, Report, RunProgress, SaveSlot, Update } from "./messages";
import { getWork } from "./store";
import type { About, Edit, Figures, Layout, Source, Style } from "./types";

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
  #autosaver?: Autosaver;
  #goal?: Goal;
  /** The playback speed, or undefined while paused. */
  #speed?: number;
  /** The times at which the next step of playback and the next progress update are due. */
  #nextStep = 0;
  #nextProgress = 0;
  #editNumber = 0;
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
   * Opens a pattern, to be autosaved in `slot` if there is one. No update is sent until the page requests a frame of
   * it. With `isFirst`, the opening cannot be undone.
   */
  open(source: Source, isFirst: boolean, slot?: SaveSlot): Report & { warnings: string[] } {
    this.#saveLastEdit();
    const warnings = this.#session.open(...readArgumentsOf(source));
    if (isFirst) this.#session.clearHistory();
    return { ...this.#begin(slot), warnings };
  }

  /** Restores the work that was saved under `id`, and autosaves it under `newId` from now on. */
  async resume(id: string, newId: string): Promise<Report> {
    const work = await getWork(id);
    if (!work) throw new Error("the browser no longer has it");
    this.#saveLastEdit();
    this.#session.resume(work.start, work.later);
    // A copy does not count as the user's own work until it is edited.
    return this.#begin({ id: newId, isOwn: work.label.isOwn && newId === id });
  }

  /** Saves the work again if another tab has deleted it from the store. */
  async checkStore(): Promise<void> {
    await this.#autosaver?.check();
    this.#wake();
  }

  listMembers(file: Blob): string[] {
    return this.#session.listMembers(bytesOf(file));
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
    this.#session.setView(request.viewState);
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

  /** Applies an edit at the cursor, stroke or selection that `request` holds, and cancels any step or jump. */
  edit(edit: Edit, request: FrameRequest, editNumber: number): string | undefined {
    this.#editNumber = editNumber;
    this.requestFrame(request);
    const warning = this.#session.edit(JSON.stringify(edit));
    this.#goal = undefined;
    if (edit.do === "reset") this.#autosaver?.noteStep();
    else this.#autosaver?.noteEdit();
    this.#markDirty("about", "figures");
    return warning;
  }

  /** Returns a part of the pattern as a macrocell file, with the current generation. */
  snapshot(part: "start" | "selection" | "now", request: FrameRequest): { macrocell: Uint8Array; generation: string } {
    this.#session.setView(request.viewState);
    const macrocell = this.#session.snapshot(part);
    return transfer({ macrocell, generation: this.#session.generation() }, [macrocell.buffer]);
  }

  play(speed: number): void {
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
  step(by: number): void {
    if (this.#speed !== undefined || (this.#goal && this.#goal.nextPreview < Infinity)) this.stop();
    const target = (this.#goal?.target ?? this.#generation) + BigInt(by);
    if (target >= BigInt(this.#session.start())) this.#setGoal(target, Infinity);
  }

  /**
   * Starts a jump to a generation as the user typed it, and returns that in decimal digits. Throws at once if it cannot
   * be reached. Whether or not it throws, playback goes on only if `speed` is given.
   */
  jump(generation: string, speed?: number): string {
    this.#speed = speed;
    this.#wake();
    const target = BigInt(this.#session.checkTarget(generation));
    this.#nextProgress = 0;
    this.#setGoal(target, performance.now() + FIRST_PREVIEW);
    return target.toString();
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
    this.#speed = this.#goal = this.#frameRequest = undefined;
    this.#autosaver = slot && new Autosaver(slot.id, slot.isOwn);
    this.#autosaver?.noteNewStart();
    // An update about the previous pattern may be in flight and arrive after this report, so another must follow it.
    this.#markDirty("about", "figures");
    return { about: this.#about(), figures: this.#figures() };
  }

  #saveLastEdit(): void {
    if (this.#autosaver?.hasUnsavedEdits) void this.#autosave(this.#autosaver);
  }

  #about(): About {
    return JSON.parse(this.#session.about()) as About;
  }

  #figures(): Figures {
    return JSON.parse(this.#session.figures()) as Figures;
  }

  #setGoal(target: bigint, nextPreview: number): void {
    this.#goal = { target, reached: this.#generation, share: 0, nextPreview };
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
      this.#nextStep = Math.max(this.#nextStep, performance.now() - SLICE) + millisecondsPerStep(this.#speed);
      this.#setGoal(this.#generation + BigInt(generationsPerStep(this.#speed)), Infinity);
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
      this.#goal = undefined;
      this.#noteStep();
    } else if (began >= goal.nextPreview) {
      this.#preview(goal);
      const now = performance.now();
      goal.nextPreview = now + Math.max(MIN_PREVIEW_INTERVAL, (now - began) / SHARE_FOR_PREVIEWS);
    }
  }

  /** Sends the page all that is dirty, and waits until it has been shown. */
  async #send({ showsStamp, isFollowing }: FrameRequest): Promise<void> {
    const [dirty, goal] = [this.#dirty, this.#goal];
    this.#dirty = new Set();
    const update: Update = {
      about: dirty.has("about") ? this.#about() : undefined,
      figures: dirty.has("figures") ? this.#figures() : undefined,
      progress: goal && { target: goal.target.toString(), reached: goal.reached.toString(), share: goal.share },
      editNumber: this.#editNumber,
    };
    if (update.about && this.#autosaver) this.#listener.saveStatus(this.#autosaver.hasUnsavedEdits);
    this.#isPageBehind = true;
    try {
      if (dirty.has("frame")) {
        update.frame = await this.#paint(showsStamp, isFollowing).catch((error: unknown) => {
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

  async #paint(showsStamp: boolean, isFollowing: boolean): Promise<Update["frame"]> {
    const picture = this.#session.paint(showsStamp, isFollowing);
    const [pixels, layout] = [picture.pixels as Uint8ClampedArray<ArrayBuffer>, JSON.parse(picture.layout) as Layout];
    picture.free();
    return { ...layout, bitmap: await createImageBitmap(new ImageData(pixels, ...layout.size)) };
  }

  async #autosave(autosaver: Autosaver): Promise<void> {
    try {
      await autosaver.save(this.#session);
      await this.checkStore();
      this.#listener.saveStatus(this.#autosaver?.hasUnsavedEdits ?? false);
    } catch (error) {
      if (isCrash(error)) this.#listener.crash();
      else this.#listener.saveStatus(autosaver.hasUnsavedEdits, messageOf(error));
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

/** A reader that only workers have. Reading synchronously keeps the page's calls in order. */
declare const FileReaderSync: new () => { readAsArrayBuffer(blob: Blob): ArrayBuffer };

function bytesOf(content: Blob | string): Uint8Array {
  if (typeof content === "string") return new TextEncoder().encode(content);
  return new Uint8Array(new FileReaderSync().readAsArrayBuffer(content));
}

/** Splits a source into the arguments that the session takes: its options as JSON, and its bytes. */
function readArgumentsOf({ content, ...request }: Source): [request: string, bytes: Uint8Array] {
  return [JSON.stringify(request), bytesOf(content)];
}
