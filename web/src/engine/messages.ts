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
  frame?: Layout & Pick<FrameRequest, "viewNumber"> & { bitmap: ImageBitmap };
  /** Whether the pattern's script has paused play. */
  hasPaused: boolean;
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
  /** The camera, cursor and stroke, as JSON from `Viewport.viewState`. */
  viewState: string;
  /** A count of the times that the page has moved the camera. While it stays the same, following may move it instead. */
  viewNumber: number;
  selection?: string;
  /** A count of the times that the user has changed the selection. While it stays the same, edits may move it instead. */
  selectionNumber: number;
  showsStamp: boolean;
  isFollowing: boolean;
}

/** The id under which work is autosaved, and what it is to the user (see `WorkLabel`). */
export interface SaveSlot {
  id: string;
  isOwn: boolean;
  isEdited: boolean;
}

/** The generation, the revision and the selection at which a copy of the pattern was taken. */
export interface Moment {
  generation: string;
  revision: number;
  area?: string;
}
