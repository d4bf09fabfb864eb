// Small records in the browser's storage, which it may refuse. The page then works without them.

type Area = "localStorage" | "sessionStorage";

export function recall<T extends object>(area: Area, key: string): Partial<T> {
  try {
    return { ...(JSON.parse(window[area].getItem(`life/${key}`) ?? "{}") as Partial<T>) };
  } catch {
    return {};
  }
}

export function remember(area: Area, key: string, record: object): void {
  try {
    window[area].setItem(`life/${key}`, JSON.stringify(record));
  } catch {
    // The shelf is refused too, and that is reported.
  }
}
