// The entry point of the workers of the second module: analysis, searches and pictures. Each call gets a worker of its own.

import { expose } from "comlink";
import instantiate, * as engine from "../../engine/pkg/tasks/life_web";
import { blobOf, bytesOf, readArgumentsOf, writtenOf } from "./bytes";
import { getWork } from "./store";
import type { Census, Identity, PatternCopy, SearchRequest, SearchResults, Source } from "./types";

/** What a thumbnail shows: a pattern by its name, a macrocell file, or the start of saved work. */
export type Subject = { name: string } | { macrocell: string } | { workId: string };

/** The largest saved work that gets a thumbnail. Reading a larger one would hold up all the others. */
const MOST_BYTES_DRAWN = 4 << 20;

async function thumbnail(subject: Subject, ...style: [width: number, height: number, isDark: boolean]) {
  if ("name" in subject) return blobOf(engine.thumbnailOfName(subject.name, ...style), "image/png");
  const file = "macrocell" in subject ? bytesOf(subject.macrocell) : (await getWork(subject.workId))?.start;
  return file && file.length <= MOST_BYTES_DRAWN
    ? blobOf(engine.thumbnailOfFile(file, ...style), "image/png")
    : undefined;
}

const tasks = {
  async start(module: WebAssembly.Module): Promise<void> {
    await instantiate({ module_or_path: module });
  },
  identify: ({ macrocell, memory }: PatternCopy, seconds: number) =>
    JSON.parse(engine.identify(macrocell, memory, seconds)) as Identity,
  census: ({ macrocell, memory }: PatternCopy, seconds: number) =>
    JSON.parse(engine.census(macrocell, memory, seconds)) as Census,
  search: ({ macrocell, memory }: PatternCopy, seconds: number, request: SearchRequest) =>
    JSON.parse(engine.search(macrocell, memory, seconds, JSON.stringify(request))) as SearchResults,
  png: ({ macrocell, memory }: PatternCopy, isDark: boolean) => writtenOf(engine.png(macrocell, memory, isDark)),
  /** Draws a GIF, which covers one period unless `frames` is given. */
  gif: ({ macrocell, memory }: PatternCopy, isDark: boolean, frames: number | undefined, generationsPerFrame: string) =>
    writtenOf(engine.gif(macrocell, memory, isDark, frames, generationsPerFrame)),
  /** Returns a PNG of each subject that can be drawn. */
  thumbnails: (subjects: Subject[], width: number, height: number, isDark: boolean) =>
    Promise.all(subjects.map((subject) => thumbnail(subject, width, height, isDark).catch(() => undefined))),
  /** Returns the cells of a picture as a macrocell file, or undefined if the source is no picture. */
  readPicture(source: Source, memory: number) {
    const saved = engine.readPicture(...readArgumentsOf(source), memory, source.longestSide, source.dithers ?? false);
    return saved && writtenOf(saved);
  },
};

export type Tasks = typeof tasks;

expose(tasks);
