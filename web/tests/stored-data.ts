// Copies all that the page stores in a browser to plain JSON, and back. Both functions run in the page.

import { resolve } from "node:path";

export const RELEASES = resolve(import.meta.dirname, "../../tests/release");

/** A value in IndexedDB: bytes, a file with its name, or a plain record. */
interface StoredValue {
  bytes?: number[];
  fileName?: string;
  record?: unknown;
}

export interface StoredData {
  local: Record<string, string>;
  session: Record<string, string>;
  database: Record<string, StoredValue>;
}

export async function dumpStorage(): Promise<StoredData> {
  const result = <T>(request: IDBRequest<T>) =>
    new Promise<T>((done) => (request.onsuccess = () => done(request.result)));
  const store = (await result(indexedDB.open("life"))).transaction("shelf").objectStore("shelf");
  const [keys, values] = await Promise.all([result(store.getAllKeys()), result<unknown[]>(store.getAll())]);
  const database: StoredData["database"] = {};
  for (const [index, value] of values.entries()) {
    const key = keys[index] as string;
    if (value instanceof File) database[key] = { fileName: value.name, bytes: [...(await value.bytes())] };
    else database[key] = value instanceof Uint8Array ? { bytes: [...value] } : { record: value };
  }
  const entries = (storage: Storage) => Object.fromEntries(Object.entries<string>(storage));
  return { local: entries(localStorage), session: entries(sessionStorage), database };
}

export async function restoreStorage({ local, session, database }: StoredData): Promise<void> {
  Object.assign(localStorage, local);
  Object.assign(sessionStorage, session);
  const opening = indexedDB.open("life");
  opening.onupgradeneeded = () => opening.result.createObjectStore("shelf");
  await new Promise((done) => (opening.onsuccess = done));
  const transaction = opening.result.transaction("shelf", "readwrite");
  for (const [key, { bytes, fileName, record }] of Object.entries(database)) {
    const content = bytes && new Uint8Array(bytes);
    transaction
      .objectStore("shelf")
      .put(content && fileName ? new File([content], fileName) : (content ?? record), key);
  }
  await new Promise((done) => (transaction.oncomplete = done));
  opening.result.close();
}
