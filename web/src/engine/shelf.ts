// What the browser keeps between visits, in IndexedDB.
//
//   label/ID   a Label                     rule/NAME   a rule file
//   start/ID   the pattern as last edited
//   later/ID   the last generation of it that was kept, unless that is the same

import { createStore, del, delMany, get, getMany, keys, set, setMany } from "idb-keyval";

export interface Label {
  id: string;
  name: string | null;
  rule: string;
  generation: string;
  population: string;
  keptAt: number;
  /** Whether it is more than a built-in that was run. */
  isOwn: boolean;
}

/** Macrocell files. */
export interface Work {
  start: Uint8Array;
  later?: Uint8Array;
}

const OWN_WORKS_KEPT = 30;
/** Another tab may still show it. */
const LEAST_MILLISECONDS_KEPT = 7 * 24 * 60 * 60 * 1000;
const store = createStore("life", "shelf");

/** All at once or not at all. Without `start`, the one that is there stays. */
export function putWork(label: Label, { start, later }: Partial<Work>): Promise<void> {
  const entries = Object.entries({ label, later, ...(start && { start }) });
  return setMany(
    entries.map(([part, value]) => [`${part}/${label.id}`, value]),
    store,
  );
}

export async function getWork(id: string): Promise<(Work & { label: Label }) | undefined> {
  const [label, start, later] = await getMany<unknown>(partsOf(id), store);
  return label && start ? ({ label, start, later } as Work & { label: Label }) : undefined;
}

export const getLabel = (id: string) => get<Label>(`label/${id}`, store);
export const hasWork = async (id: string) => (await keysOf("start")).includes(`start/${id}`);
export const forgetWork = (id: string) => delMany(partsOf(id), store);

/** The latest first. */
export async function listWork(): Promise<Label[]> {
  const labels = await getMany<Label | undefined>(await keysOf("label"), store);
  return labels.filter((label) => label !== undefined).sort((a, b) => b.keptAt - a.keptAt);
}

export async function forgetOldWork(): Promise<void> {
  const labels = await listWork();
  const latest = labels.filter((label) => label.isOwn).slice(0, OWN_WORKS_KEPT);
  const isOld = (label: Label) => !latest.includes(label) && Date.now() - label.keptAt > LEAST_MILLISECONDS_KEPT;
  await Promise.all(labels.filter(isOld).map((label) => forgetWork(label.id)));
}

export const putRuleFile = (file: File) => set(`rule/${file.name}`, file, store);
export const forgetRuleFile = (name: string) => del(`rule/${name}`, store);

export async function getRuleFiles(): Promise<File[]> {
  const files = await Promise.all((await keysOf("rule")).map((key) => get<File>(key, store)));
  return files.filter((file) => file !== undefined);
}

const partsOf = (id: string) => ["label", "start", "later"].map((part) => `${part}/${id}`);
const keysOf = async (kind: string) => (await keys<string>(store)).filter((key) => key.startsWith(`${kind}/`));
