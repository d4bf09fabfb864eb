// Converts between files and the bytes that the engine takes and gives. It works only in a worker.

import type { Source } from "./types";

/** A reader that only workers have. Reading synchronously keeps the page's calls in order. */
declare const FileReaderSync: new () => { readAsArrayBuffer(blob: Blob): ArrayBuffer };

/** A file that the engine has written, with the warnings from writing it. */
export interface Written {
  file: Blob;
  warnings: string[];
}

export function bytesOf(content: Blob | string): Uint8Array {
  if (typeof content === "string") return new TextEncoder().encode(content);
  return new Uint8Array(new FileReaderSync().readAsArrayBuffer(content));
}

export const blobOf = (bytes: Uint8Array, type = "") => new Blob([bytes as Uint8Array<ArrayBuffer>], { type });

export const writtenOf = (saved: { bytes: Uint8Array; warnings: string[] }): Written => ({
  file: blobOf(saved.bytes),
  warnings: saved.warnings,
});

/** Splits a source into the arguments that the engine takes: its options as JSON, and its bytes. */
export function readArgumentsOf({ content, ...request }: Source): [request: string, bytes: Uint8Array] {
  return [JSON.stringify(request), bytesOf(content)];
}
