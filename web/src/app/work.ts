// The work in this tab. It outlives a reload, and the end of its worker.
//
// The worker keeps the cells on the shelf. The tab keeps which of those are its own, and where it stands in them.

import { effect, signal } from "@preact/signals";
import { CRASH } from "../engine/errors";
import type { Copy } from "../engine/jobs";
import { forgetOldWork, forgetWork, getLabel, getRuleFiles, hasWork } from "../engine/shelf";
import type { Source } from "../engine/types";
import { Player } from "../player/player";
import { brief } from "../player/spelling";
import type { Point } from "../player/stage";
import { dismiss, explain, notice, notify, reported } from "./notices";
import { memory, style } from "./settings";
import { recall, remember } from "./storage";
import { newThread } from "./thread";

interface Tab {
  id: string;
  generation: string;
  viewpoint: string;
  speed: number;
  isPlaying: boolean;
  isFollowing: boolean;
  /** A tab that was duplicated gets a copy of all this, from a page that is still open. */
  hasClosed: boolean;
}

/** A worker that has not stopped by then is in a step that cannot be interrupted. */
const MILLISECONDS_TO_STOP = 3000;

export const ruleFiles = signal<File[]>([]);
/** Of the work on the shelf. */
export const workId = signal<string>();
/** It changes whenever the worker starts afresh, and has forgotten the stamp. */
export const restarts = signal(0);
/** It changes whenever a pattern is opened or restored. */
export const openings = signal(0);
export const hasUnkeptEdits = signal(false);
let thread = newThread();
let hasWarnedOfShelf = false;
let isRestarting = false;

export const player = new Player({
  margins: (width, height): Point => (width < 700 ? [16, Math.min(125, height / 4)] : [96, Math.min(150, height / 4)]),
  halt(error, generation) {
    const title = generation === undefined ? "That failed" : `Stopped at generation ${brief(generation)}`;
    notify({ title, details: [explain(error)], isError: true });
  },
  crash: () => void restart(`${CRASH}; Settings can lower that`),
  keeping(hasUnkept, message) {
    hasUnkeptEdits.value = hasUnkept;
    if (message === undefined || hasWarnedOfShelf) return;
    hasWarnedOfShelf = true;
    notify({ title: "This browser does not keep your work. Save it before you leave.", details: [message] });
  },
});

const newId = () => crypto.getRandomValues(new Uint32Array(3)).join("-");

export async function startWork(): Promise<void> {
  // Without a shelf there is nothing on it.
  ruleFiles.value = await getRuleFiles().catch(() => []);
  forgetOldWork().catch(() => undefined);
  connect();
  effect(() => player.setStyle(style.value));
  effect(() => rememberTab(false));
  addEventListener("pagehide", () => rememberTab(true));
  addEventListener("pageshow", () => rememberTab(false));
  addEventListener("focus", () => void player.ask((runner) => runner.checkShelf()).catch(() => undefined));
  addEventListener("beforeunload", (event) => {
    if (hasUnkeptEdits.value || player.editsShown < player.editsAsked) event.preventDefault();
  });
}

/** What was there before stays on the shelf, if it is the user's own. Returns the warnings of the source. */
export async function open(source: Source, isOwn = true): Promise<string[]> {
  const id = newId();
  const warnings = await player.open(source, { id, isOwn });
  moveTo(id);
  player.speed.value = 0;
  return warnings;
}

export const openBuiltin = (name: string) => open({ kind: "text", content: name }, false);

/** Another tab may have it open, so this one goes on with a copy. */
export async function openKept(id: string, copyId = newId()): Promise<void> {
  await player.begin(await player.ask((runner) => runner.resume(id, copyId)));
  moveTo(copyId);
}

/** Returns whether the tab had work. */
export async function resumeTab(): Promise<boolean> {
  const { id, hasClosed, generation, viewpoint, speed, isPlaying, isFollowing } = tabAtLoad;
  if (!id || !(await hasWork(id).catch(() => false))) return false;
  return reported("Could not restore your work", async () => {
    await openKept(id, hasClosed ? id : undefined);
    player.changeSpeed(speed ?? 0);
    if (viewpoint) player.setViewpoint(viewpoint);
    player.follow(isFollowing ?? false);
    // If the last edit was not kept, its generation may be out of reach.
    if (generation) await player.jump(generation, { playsOn: isPlaying }).catch(() => undefined);
  });
}

/** Ends whatever the worker is doing. If it does not answer, the user may end the worker. */
export function stop(): void {
  const stuck = {
    title: "The engine is in work that cannot be interrupted",
    details: ["You can wait, or go back to the last generation that was kept."],
    action: { label: "Go back", run: () => void restart("The engine was started again.") },
  };
  player.isPlaying.value = false;
  const timer = setTimeout(() => notify(stuck), MILLISECONDS_TO_STOP);
  void reported("Could not stop", () => player.ask((runner) => runner.stop())).then(() => {
    clearTimeout(timer);
    if (notice.value === stuck) dismiss();
  });
}

export const openBlank = () => open({ kind: "text", content: "x = 0, y = 0\n!" }, false);

/** The pattern as it is shown, its selected part, or as it was last edited, with the generation that is shown. */
export async function copyOf(part: "now" | "selection" | "start"): Promise<Copy & { generation: string }> {
  const look = player.currentLook();
  return { ...(await player.ask((runner) => runner.snapshot(part, look))), memory: memory.value };
}

const tabAtLoad = recall<Tab>("sessionStorage", "tab");

function rememberTab(hasClosed: boolean): void {
  const [id, generation] = [workId.value, player.figures.value?.summary.generation];
  if (id === undefined || generation === undefined) return;
  const { stage, speed, isPlaying, isFollowing } = player;
  const tab: Tab = {
    id,
    generation,
    viewpoint: stage.viewpoint.value,
    speed: speed.value,
    isPlaying: isPlaying.value,
    isFollowing: isFollowing.value,
    hasClosed,
  };
  remember("sessionStorage", "tab", tab);
}

function moveTo(id: string): void {
  openings.value++;
  const earlier = workId.value;
  workId.value = id;
  if (earlier === undefined || earlier === id) return;
  getLabel(earlier)
    .then((label) => (label?.isOwn ? undefined : forgetWork(earlier)))
    .catch(() => undefined);
}

function connect(): void {
  const files = ruleFiles.value;
  player.connect(thread, memory.value);
  player.tell((runner) => runner.setRuleFiles(files));
}

function replaceWorker(): void {
  thread.end();
  thread = newThread();
  connect();
  player.setStyle(style.value);
  restarts.value++;
}

/** In a new worker, from the last generation that was kept. */
async function restart(reason: string): Promise<void> {
  if (isRestarting) return;
  isRestarting = true;
  const [id = "", viewpoint] = [workId.value, player.stage.viewpoint.value];
  const loss = hasUnkeptEdits.value ? "The last edit is lost, and earlier" : "Earlier";
  replaceWorker();
  if (await reported("The engine had to start again, and could not restore your work", () => openKept(id, id))) {
    player.setViewpoint(viewpoint);
    const title = `Stopped at generation ${brief(player.figures.value?.summary.generation ?? "0")}`;
    notify({ title, details: [reason, `${loss} edits can no longer be undone.`], isError: true });
  } else {
    // The figures on the screen are of a pattern that the worker does not have.
    replaceWorker();
    await reported("Could not start again", openBlank);
  }
  isRestarting = false;
}
