// The tab's work (its pattern and generation): opening it, and restoring it after a reload or a crash of the worker.
//
// The worker autosaves the cells to IndexedDB. The tab stores their id and its own position in sessionStorage.

import { computed, effect, signal } from "@preact/signals";
import { CRASH } from "../engine/errors";

import { deleteOldCopies, deleteWork, getLabel, getRuleFiles, hasWork } from "../engine/store";
import type { Moment } from "../engine/messages";
import type { Part, PatternCopy, Source, Speed } from "../engine/types";
import { Player } from "../player/player";
import { abbreviate } from "../player/format";
import { doubled } from "../player/speed";
import type { Point } from "../player/stage";
import { dismiss, explain, notice, notify, reportErrors, storeWarning } from "./notices";
import { memory, style } from "./settings";
import { readRecord, writeRecord } from "./storage";
import { newWorker } from "./workers";

/** The tab's record in sessionStorage. */
interface Tab {
  /** The id of the tab's work in the store. */
  id: string;
  /** The generation that is shown, or that a jump is on its way to. */
  generation: string;
  viewpoint: string;
  pace: Speed;
  /** The speed as release 6e74a6b kept it: how many times the default was doubled. */
  speed?: number;
  /** Whether the view is to be fitted on arrival at the generation. */
  fits: boolean;
  isPlaying: boolean;
  isFollowing: boolean;
  /** Whether the page that wrote this has gone. If not, this tab is a duplicate, and must not reuse the `id`. */
  hasClosed: boolean;
}

/** How long to wait for Stop. A worker that has not answered by then is in a step that cannot be interrupted. */
const MILLISECONDS_TO_STOP = 3000;

export const ruleFiles = signal<File[]>([]);
/** The id under which the current work is autosaved. */
export const workId = signal<string>();
/** A count of the times that the worker has been replaced, which loses the stamp. */
export const restarts = signal(0);
/** A count of the times that a pattern has been opened or restored. */
export const openings = signal(0);
export const hasUnsavedEdits = signal(false);
let worker = newWorker();
let hasWarnedOfStore = false;
let isRestarting = false;

export const player = new Player({
  margins: (width, height): Point => (width < 700 ? [8, Math.min(130, height / 4.5)] : [68, Math.min(72, height / 5)]),
  halt(error, generation) {
    const title = generation === undefined ? "That failed" : `Stopped at generation ${abbreviate(generation)}`;
    notify({ title, details: [explain(error)], isError: true });
  },
  crash: () => void restart(`${CRASH}; Settings can lower that`),
  saveStatus(hasUnsaved, message) {
    hasUnsavedEdits.value = hasUnsaved;
    if (message === undefined || hasWarnedOfStore) return;
    hasWarnedOfStore = true;
    storeWarning.value = {
      title: "This browser does not keep your work. Save it before you leave.",
      details: [message],
    };
  },
});

const newId = () => crypto.getRandomValues(new Uint32Array(3)).join("-");

/** Loads the rule files, connects the player to its worker, and starts recording the tab's state. */
export async function startWork(): Promise<void> {
  // If the store is unavailable, there are no rule files.
  ruleFiles.value = await getRuleFiles().catch(() => []);
  deleteOldCopies(tabAtLoad.id).catch(() => undefined);
  connect();
  effect(() => player.setStyle(style.value));
  effect(() => saveTab(false));
  const hasEdits = computed(() => player.about.value?.isEdited);
  // A browser that is short of space may otherwise clear the store. Only a secure page can ask it not to.
  hasEdits.subscribe((has) => void (has && isSecureContext && navigator.storage.persist().catch(() => false)));
  let stepsDropped = 0;
  computed(() => player.figures.value?.stepsDropped ?? 0).subscribe((dropped) => {
    if (dropped > stepsDropped && !notice.peek()?.isError)
      notify({ title: "Undo has dropped its largest step, for lack of memory" });
    stepsDropped = dropped;
  });
  addEventListener("pagehide", () => saveTab(true));
  addEventListener("pageshow", () => saveTab(false));
  addEventListener("focus", () => void player.call((runner) => runner.checkStore()).catch(() => undefined));
  addEventListener("beforeunload", (event) => {
    if (hasUnsavedEdits.value || player.editsShown < player.editsRequested) event.preventDefault();
  });
}

/**
 * Opens a pattern as new work, or else an empty plane under the current rule. Returns its warnings. The previous work stays
 * stored if it is the user's own.
 */
export async function open(source?: Source, isOwn = false): Promise<string[]> {
  const id = newId();
  const warnings = await player.open(source, { id, isOwn, isEdited: false });
  switchToWork(id);
  return warnings;
}

export const openBuiltin = (name: string) => open({ kind: "text", content: name });

/** Opens saved work. Another tab may have it open, so by default this tab goes on with a copy under a new id. */
export async function openSaved(id: string, copyId = newId()): Promise<void> {
  await player.begin(await player.call((runner) => runner.resume(id, copyId)));
  switchToWork(copyId);
}

/** Restores the tab's work, view and playback after a reload. Returns whether there was work and it was restored. */
export async function resumeTab(): Promise<boolean> {
  const { id, hasClosed, generation, viewpoint, pace, speed, fits, isPlaying, isFollowing } = tabAtLoad;
  if (!id || !(await hasWork(id).catch(() => false))) return false;
  return reportErrors("Could not restore your work", async () => {
    await openSaved(id, hasClosed ? id : undefined);
    player.setSpeed(doubled(pace, speed ?? 0));
    if (viewpoint) player.camera.setViewpoint(viewpoint);
    const [track, shown] = [player.about.value?.script.track, player.figures.value?.summary.generation];
    // The view is that of the tab's generation, and a script that tracks will move it on the way there.
    if (track && generation && shown) player.camera.track(track, generation, shown);
    player.camera.follow(isFollowing ?? false);
    // If the last edit was not saved, the generation may be out of reach.
    if (generation) await player.jump(generation, { playsOn: isPlaying, fits }).catch(() => undefined);
  });
}

/** Stops playback or a jump. If the worker does not answer in time, the user is offered a restart. */
export function stop(): void {
  const stuck = {
    title: "The engine is in work that cannot be interrupted",
    details: ["You can wait, or go back to the last generation that was kept."],
    action: { label: "Go back", run: () => void restart("The engine was started again.") },
  };
  const timer = setTimeout(() => notify(stuck), MILLISECONDS_TO_STOP);
  void reportErrors("Could not stop", () => player.stop()).then(() => {
    clearTimeout(timer);
    if (notice.value === stuck) dismiss();
  });
}

/** Returns a copy of the current pattern, its selection, or the pattern as last edited, with the current generation. */
export async function copyOf(part: Part): Promise<PatternCopy & Moment> {
  const request = player.currentFrameRequest();
  return { ...(await player.call((runner) => runner.snapshot(part, request))), memory: memory.value };
}

const tabAtLoad = readRecord<Tab>("sessionStorage", "tab");

function saveTab(hasClosed: boolean): void {
  const [id, generation] = [workId.value, player.jumpTarget.value ?? player.figures.value?.summary.generation];
  if (id === undefined || generation === undefined) return;
  const { stage, speed, isPlaying, camera } = player;
  const tab: Tab = {
    id,
    generation,
    viewpoint: stage.viewpoint.value,
    pace: speed.value,
    fits: camera.fitsAt !== undefined,
    isPlaying: isPlaying.value,
    isFollowing: camera.isFollowing.value,
    hasClosed,
  };
  writeRecord("sessionStorage", "tab", tab);
}

/** Makes `id` the current work, and deletes the previous work from the store unless it is the user's own. */
function switchToWork(id: string): void {
  openings.value++;
  const earlier = workId.value;
  workId.value = id;
  if (earlier === undefined || earlier === id) return;
  getLabel(earlier)
    .then((label) => (label?.isOwn ? undefined : deleteWork(earlier)))
    .catch(() => undefined);
}

function connect(): void {
  const files = ruleFiles.value;
  player.connect(worker, memory.value);
  player.send((runner) => runner.setRuleFiles(files));
}

function replaceWorker(): void {
  worker.terminate();
  worker = newWorker();
  connect();
  player.setStyle(style.value);
  restarts.value++;
}

/** Replaces the worker, restores the last generation that was saved, and tells the user why. */
async function restart(reason: string): Promise<void> {
  if (isRestarting) return;
  isRestarting = true;
  const [id = "", viewpoint] = [workId.value, player.stage.viewpoint.value];
  const loss = hasUnsavedEdits.value ? "The last edit is lost, and earlier" : "Earlier";
  replaceWorker();
  if (await reportErrors("The engine had to start again, and could not restore your work", () => openSaved(id, id))) {
    player.camera.setViewpoint(viewpoint);
    const title = `Stopped at generation ${abbreviate(player.figures.value?.summary.generation ?? "0")}`;
    notify({ title, details: [reason, `${loss} edits can no longer be undone.`], isError: true });
  } else {
    // The figures on the screen are of a pattern that the worker does not have.
    replaceWorker();
    await reportErrors("Could not start again", () => open());
  }
  isRestarting = false;
}

/** Changes the rule, and tells the user if that empties cells. */
export async function setRule(rule: string, isFromFile = false): Promise<void> {
  const warning = await player.edit({ do: "setRule", rule, isFromFile });
  if (warning) notify({ title: "The new rule has fewer states", details: [warning], action: UNDO });
}

/** The button of a notice that takes back what the notice tells of. */
export const UNDO = {
  label: "Undo",
  run(): void {
    dismiss();
    player.pause();
    void reportErrors("Could not undo", () => player.edit({ do: "undo" }));
  },
};
