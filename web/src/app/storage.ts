// Small JSON records in localStorage and sessionStorage. If the browser refuses those, the page works without them.

type Area = "localStorage" | "sessionStorage";

/** Returns a stored record, or an empty one if it is missing or unreadable. */
export function readRecord<T extends object>(area: Area, key: string): Partial<T> {
  try {
    return { ...(JSON.parse(window[area].getItem(`life/${key}`) ?? "{}") as Partial<T>) };
  } catch {
    return {};
  }
}

export function writeRecord(area: Area, key: string, record: object): void {
  try {
    window[area].setItem(`life/${key}`, JSON.stringify(record));
  } catch {
    // A browser that refuses this refuses IndexedDB too, and autosave reports that.
  }
}
