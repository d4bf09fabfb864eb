// Small pictures of patterns, which a worker draws after the list that they belong to is shown.

import { useSignal } from "@preact/signals";
import { useEffect } from "preact/hooks";
import type { Subject } from "../../engine/task-worker";
import { isDark } from "../settings";
import { runTask } from "../workers";

/** The width and height of a thumbnail in CSS pixels, which must match the style sheet. */
const SIZE = [136, 84] as const;

/** Draws the subjects that it has not drawn yet. Returns a function that renders the picture of a subject, or a blank. */
export function useThumbnails(subjects: Subject[]) {
  const addresses = useSignal(new Map<string, string | undefined>());
  const keyOf = (subject: Subject) => JSON.stringify([isDark.value, subject]);
  const missing = subjects.filter((subject) => !addresses.value.has(keyOf(subject)));
  const keys = missing.map(keyOf);
  useEffect(() => {
    if (missing.length === 0) return;
    const [stop, [width = 0, height = 0]] = [
      new AbortController(),
      SIZE.map((side) => Math.round(side * devicePixelRatio)),
    ];
    const keep = (files: (Blob | undefined)[]) => {
      const drawn = keys.map((key, at) => [key, files[at] && URL.createObjectURL(files[at])] as const);
      addresses.value = new Map([...addresses.value, ...drawn]);
    };
    // A list works without its pictures.
    runTask((tasks) => tasks.thumbnails(missing, width, height, isDark.value), stop.signal).then(keep, () => undefined);
    return () => stop.abort();
  }, [keys.join()]);
  useEffect(() => () => addresses.value.forEach((address) => address && URL.revokeObjectURL(address)), []);
  return (subject: Subject) => {
    const address = addresses.value.get(keyOf(subject));
    return address ? <img class="thumbnail" src={address} alt="" /> : <span class="thumbnail" />;
  };
}
