// A session in a worker. It works in slices, and between them it takes the page's calls and sends what is new.

import { transfer } from "comlink";
import { generationsPerStep, millisecondsPerStep, Session } from "../../engine/pkg/life_web";
import { isCrash, messageOf } from "./errors";
import { Keeper } from "./keeper";
import type { Journey, Listener, Look, Place, Report, Update } from "./messages";
import { getWork } from "./shelf";
import type { About, Edit, Figures, Layout, Source, Style } from "./types";

/** In milliseconds, as all times here. A new view waits so long for its picture. */
const SLICE = 25;
/** Longer slices make HashLife a twentieth faster. A jump gets them while the view has been left alone for a time. */
const LONG_SLICE = 100;
const LEFT_ALONE = 500;
/** A jump that is over by then shows nothing on its way. */
const FIRST_GLIMPSE = 2000;
/** Drawing the progress bar takes time from the engine, where cores are few. */
const GAP_OF_PROGRESS = 250;
const LEAST_GAP_OF_GLIMPSES = 250;
/** Showing how far a jump has come gets at most this share of the time. */
const SHARE_FOR_GLIMPSES = 0.04;

/** What the page has not yet been sent. */
type News = "about" | "figures" | "frame" | "journey";

interface Goal {
  target: bigint;
  reached: bigint;
  share: number;
  /** Only a jump has glimpses. */
  nextGlimpse: number;
}

export class Runner {
  readonly #session: Session;
  readonly #listener: Listener;
  readonly #alarm = new MessageChannel();
  #timer?: ReturnType<typeof setTimeout>;
  #isAlarmSet = false;
  #look?: Look;
  #lookedAt = 0;
  #keeper?: Keeper;
  #goal?: Goal;
  /** Only while it plays. */
  #speed?: number;
  #nextStep = 0;
  #nextProgress = 0;
  #editNumber = 0;
  #news = new Set<News>();
  #isPageBehind = false;

  constructor(memory: number, listener: Listener) {
    this.#session = new Session(memory);
    this.#listener = listener;
    this.#alarm.port1.onmessage = () => {
      this.#isAlarmSet = false;
      this.#guarded(() => this.#tick());
    };
  }

  /** Nothing is sent until the page has looked at the new pattern. With `isFirst`, there is nothing to undo. */
  open(source: Source, isFirst: boolean, place?: Place): Report & { warnings: string[] } {
    this.#keepLastEdit();
    const warnings = this.#session.open(...readingOf(source));
    if (isFirst) this.#session.beginHere();
    return { ...this.#begin(place), warnings };
  }

  /** Takes up the work that was kept under `id`, and keeps it under `newId` from now on. */
  async resume(id: string, newId: string): Promise<Report> {
    const work = await getWork(id);
    if (!work) throw new Error("the browser no longer has it");
    this.#keepLastEdit();
    this.#session.resume(work.start, work.later);
    // A copy is nothing new until it is edited.
    return this.#begin({ id: newId, isOwn: work.label.isOwn && newId === id });
  }

  async checkShelf(): Promise<void> {
    await this.#keeper?.check();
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
    this.#tell("about", "figures", "frame");
  }

  setStyle({ isDark, showsAges, hasLines }: Style): void {
    this.#session.setStyle(isDark, showsAges, hasLines);
    this.#tell("about", "frame");
  }

  look(look: Look): void {
    this.#session.look(look.sight);
    this.#look = look;
    this.#lookedAt = performance.now();
    this.#tell("frame");
  }

  /** Takes a pattern as the stamp, and returns its warnings. */
  hold(source: Source, isPasted: boolean): string[] {
    const warnings = this.#session.hold(...readingOf(source), isPasted);
    this.#tell("frame");
    return warnings;
  }

  turnStamp(orientation: string): void {
    this.#session.turnStamp(orientation);
    this.#tell("frame");
  }

  edit(edit: Edit, look: Look, editNumber: number): void {
    this.#editNumber = editNumber;
    this.look(look);
    this.#session.edit(JSON.stringify(edit));
    this.#goal = undefined;
    if (edit.do === "reset") this.#keeper?.noteStep();
    else this.#keeper?.noteEdit();
    this.#tell("about", "figures");
  }

  snapshot(part: "start" | "selection" | "now", look: Look): { macrocell: Uint8Array; generation: string } {
    this.#session.look(look.sight);
    const macrocell = this.#session.snapshot(part);
    return transfer({ macrocell, generation: this.#session.generation() }, [macrocell.buffer]);
  }

  play(speed: number): void {
    this.#nextStep = 0;
    this.#speed = speed;
    // A step of the old size might never end.
    this.#dropGoal();
  }

  /** Ends play and any jump, at the generation that has been reached. */
  stop(): void {
    this.#speed = undefined;
    this.#dropGoal();
  }

  /** Steps that are asked for faster than they are made add up. */
  step(by: number): void {
    if (this.#speed !== undefined || (this.#goal && this.#goal.nextGlimpse < Infinity)) this.stop();
    const target = (this.#goal?.target ?? this.#generation) + BigInt(by);
    if (target >= BigInt(this.#session.start())) this.#aimAt(target, Infinity);
  }

  /** It fails at once if the generation cannot be gone to. Either way it plays on only with a speed. Returns its digits. */
  jump(generation: string, speed?: number): string {
    this.#speed = speed;
    this.#wake();
    const target = BigInt(this.#session.checkTarget(generation));
    this.#nextProgress = 0;
    this.#aimAt(target, performance.now() + FIRST_GLIMPSE);
    return target.toString();
  }

  close(): void {
    this.#alarm.port1.close();
    this.#session.free();
  }

  get #generation(): bigint {
    return BigInt(this.#session.generation());
  }

  #begin(place?: Place): Report {
    this.#speed = this.#goal = this.#look = undefined;
    this.#keeper = place && new Keeper(place.id, place.isOwn);
    this.#keeper?.noteOpening();
    // An update of the last pattern may be on its way, and arrive after this report.
    this.#tell("about", "figures");
    return { about: this.#about(), figures: this.#figures() };
  }

  #keepLastEdit(): void {
    if (this.#keeper?.hasUnkeptEdits) void this.#keep(this.#keeper);
  }

  #about(): About {
    return JSON.parse(this.#session.about()) as About;
  }

  #figures(): Figures {
    return JSON.parse(this.#session.figures()) as Figures;
  }

  #aimAt(target: bigint, nextGlimpse: number): void {
    this.#goal = { target, reached: this.#generation, share: 0, nextGlimpse };
    this.#wake();
  }

  #dropGoal(): void {
    const goal = this.#goal;
    this.#goal = undefined;
    this.#tell("journey");
    if (goal) this.#glimpse(goal);
  }

  /** On the way to an earlier generation, there is nothing to show. */
  #glimpse({ reached, target }: Goal): void {
    if (this.#generation < reached && reached < target) {
      this.#session.show(reached.toString());
      this.#noteStep();
    }
  }

  #noteStep(): void {
    this.#keeper?.noteStep();
    this.#tell("figures", "frame");
  }

  #tell(...news: News[]): void {
    news.forEach((item) => this.#news.add(item));
    this.#wake();
  }

  /** A message, unlike a timer, is not delayed, and takes its turn after the page's calls. */
  #wake(): void {
    if (!this.#isAlarmSet) this.#alarm.port2.postMessage(null);
    this.#isAlarmSet = true;
  }

  #tick(): void {
    // Play waits until each step is on the screen.
    const nextStep = () => (this.#speed === undefined || this.#news.has("figures") ? Infinity : this.#nextStep);
    if (!this.#goal && this.#speed !== undefined && performance.now() >= nextStep()) {
      this.#nextStep = Math.max(this.#nextStep, performance.now() - SLICE) + millisecondsPerStep(this.#speed);
      this.#aimAt(this.#generation + BigInt(generationsPerStep(this.#speed)), Infinity);
    }
    if (this.#goal) this.#approach(this.#goal);
    if (this.#news.size > 0 && this.#look && !this.#isPageBehind) {
      this.#send(this.#look).catch((error: unknown) => this.#fail(error));
    } else if (this.#keeper && performance.now() >= this.#keeper.dueAt) {
      void this.#keep(this.#keeper);
    }
    clearTimeout(this.#timer);
    const wait = this.#goal ? 0 : Math.min(nextStep(), this.#keeper?.dueAt ?? Infinity) - performance.now();
    if (wait <= 0) this.#wake();
    else if (wait < Infinity) this.#timer = setTimeout(() => this.#wake(), wait);
  }

  #approach(goal: Goal): void {
    const slice = goal.nextGlimpse < Infinity && performance.now() > this.#lookedAt + LEFT_ALONE ? LONG_SLICE : SLICE;
    const { reached, share } = JSON.parse(this.#session.approach(goal.target.toString(), slice)) as Journey;
    goal.reached = BigInt(reached);
    goal.share = share;
    const began = performance.now();
    if (began >= this.#nextProgress) {
      this.#news.add("journey");
      this.#nextProgress = began + GAP_OF_PROGRESS;
    }
    if (goal.reached === goal.target) {
      this.#goal = undefined;
      this.#noteStep();
    } else if (began >= goal.nextGlimpse) {
      this.#glimpse(goal);
      const now = performance.now();
      goal.nextGlimpse = now + Math.max(LEAST_GAP_OF_GLIMPSES, (now - began) / SHARE_FOR_GLIMPSES);
    }
  }

  async #send({ showsStamp, isFollowing }: Look): Promise<void> {
    const [news, goal] = [this.#news, this.#goal];
    this.#news = new Set();
    const update: Update = {
      about: news.has("about") ? this.#about() : undefined,
      figures: news.has("figures") ? this.#figures() : undefined,
      journey: goal && { target: goal.target.toString(), reached: goal.reached.toString(), share: goal.share },
      editNumber: this.#editNumber,
    };
    if (update.about && this.#keeper) this.#listener.keeping(this.#keeper.hasUnkeptEdits);
    this.#isPageBehind = true;
    try {
      if (news.has("frame")) {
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

  async #keep(keeper: Keeper): Promise<void> {
    try {
      await keeper.keep(this.#session);
      await this.checkShelf();
      this.#listener.keeping(this.#keeper?.hasUnkeptEdits ?? false);
    } catch (error) {
      if (isCrash(error)) this.#listener.crash();
      else this.#listener.keeping(keeper.hasUnkeptEdits, messageOf(error));
    }
  }

  #guarded(work: () => void): void {
    try {
      work();
    } catch (error) {
      const wasWorking = this.#goal !== undefined;
      this.#fail(error);
      if (wasWorking && !isCrash(error)) this.#noteStep();
    }
  }

  #fail(error: unknown): void {
    this.#speed = this.#goal = undefined;
    if (isCrash(error)) {
      this.#alarm.port1.close();
      this.#listener.crash();
    } else {
      // A copy of an error would lose its name.
      const name = error instanceof Error ? error.name : "Error";
      this.#listener.halt({ name, message: messageOf(error) }, this.#session.generation());
    }
  }
}

/** Only workers have it. Reading without a wait keeps the page's calls in their order. */
declare const FileReaderSync: new () => { readAsArrayBuffer(blob: Blob): ArrayBuffer };

function bytesOf(content: Blob | string): Uint8Array {
  if (typeof content === "string") return new TextEncoder().encode(content);
  return new Uint8Array(new FileReaderSync().readAsArrayBuffer(content));
}

function readingOf({ content, ...reading }: Source): [reading: string, bytes: Uint8Array] {
  return [JSON.stringify(reading), bytesOf(content)];
}
