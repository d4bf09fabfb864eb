// What a runner and the page say to each other.

import type { About, Figures, Layout } from "./types";

export interface Journey {
  target: string;
  reached: string;
  share: number;
}

/** The pattern as it stands. */
export interface Report {
  about: About;
  figures: Figures;
}

export interface Update extends Partial<Report> {
  frame?: Layout & { bitmap: ImageBitmap };
  journey?: Journey;
  /** That of the last edit that was done or refused. */
  editNumber: number;
}

export interface Listener {
  /** It resolves when the page can take another. */
  update(update: Update): Promise<void>;
  /** Play or a jump has ended in an error. */
  halt(error: { name: string; message: string }, generation: string): void;
  crash(): void;
  /** With a message, keeping has failed. */
  keeping(hasUnkeptEdits: boolean, message?: string): void;
}

/** What the page is looking at, and how. */
export interface Look {
  sight: string;
  showsStamp: boolean;
  isFollowing: boolean;
}

/** Where work is to be kept. */
export interface Place {
  id: string;
  isOwn: boolean;
}
