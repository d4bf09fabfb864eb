// The messages between the page and the runner in its worker.

import type { About, Figures, Layout } from "./types";

/** How far a step or a jump has come. */
export interface RunProgress {
  target: string;
  reached: string;
  /** The fraction of the way that is done, from 0 to 1. */
  share: number;
}

/** The current properties and statistics of the pattern. */
export interface Report {
  about: About;
  figures: Figures;
}

/** What has changed since the runner last told the page. */
export interface Update extends Partial<Report> {
  frame?: Layout & { bitmap: ImageBitmap };
  progress?: RunProgress;
  /** The sequence number of the last edit that was applied or rejected. */
  editNumber: number;
}

/** The callbacks through which a runner reaches the page. */
export interface Listener {
  /** Delivers an update. The promise resolves when the page is ready for another. */
  update(update: Update): Promise<void>;
  /** Reports that playback or a jump has stopped with an error. */
  halt(error: { name: string; message: string }, generation: string): void;
  /** Reports that the engine has crashed, so that its worker must be replaced. */
  crash(): void;
  /** Reports whether any edits are unsaved. A `message` means that autosave has failed, and says why. */
  saveStatus(hasUnsavedEdits: boolean, message?: string): void;
}

/** The view that the page wants frames of. */
export interface FrameRequest {
  /** The camera, cursor, selection and stroke, as JSON from `Viewport.viewState`. */
  viewState: string;
  showsStamp: boolean;
  isFollowing: boolean;
}

/** The id under which work is autosaved, and whether the work is the user's own (see `WorkLabel`). */
export interface SaveSlot {
  id: string;
  isOwn: boolean;
}
