// The IndexedDB store that keeps work and rule files between visits. Its keys are:
//
//   label/ID    a WorkLabel
//   start/ID    the pattern as it was last edited
//   later/ID    the last generation that was saved, unless that is the start
//   rule/NAME   a rule file
//
// Browsers hold data under these keys, field names and the store's name, so none of them can be renamed.

import { createStore, del, delMany, get, getMany, keys, set, setMany } from "idb-keyval";

/** The summary of a piece of saved work, for the list of recent work. */
export interface WorkLabel {
  id: string;
  name: string | null;
  rule: string;
  /** The generation of the last edit. Labels of release 6e74a6b lack it. */
  start?: string;
  generation: string;
  population: string;
  /** The time of the last save, in milliseconds since 1970. */
  keptAt: number;
  /** Whether the user imported or edited the pattern, as opposed to only running a built-in. */
  isOwn: boolean;
  /** Whether the user changed its cells, rule or name. Labels of release 6e74a6b do not say. */
  isEdited?: boolean;
}

/** Returns whether work may hold something that exists nowhere else. */
export const mayBeEdited = ({ isOwn, isEdited }: WorkLabel) => isEdited ?? isOwn;

/** The cells of a piece of saved work, as macrocell files: its start, and any later generation. */
export interface Work {
  start: Uint8Array;
  later?: Uint8Array;
}

/** How many of the latest patterns that the user opened and did not edit are kept, whatever their age. */
const COPIES_KEPT = 30;
/** Any work is kept for at least a week, since another tab may still be showing it. */
const LEAST_MILLISECONDS_KEPT = 7 * 24 * 60 * 60 * 1000;
const store = createStore("life", "shelf");

/** Saves work in one transaction. If `start` is not given, the stored start stays. */
export function putWork(label: WorkLabel, { start, later }: Partial<Work>): Promise<void> {
  const entries = Object.entries({ label, later, ...(start && { start }) });
  return setMany(
    entries.map(([part, value]) => [`${part}/${label.id}`, value]),
    store,
  );
}

export async function getWork(id: string): Promise<(Work & { label: WorkLabel }) | undefined> {
  const [label, start, later] = await getMany<unknown>(partsOf(id), store);
  return label && start ? ({ label, start, later } as Work & { label: WorkLabel }) : undefined;
}

export const getLabel = (id: string) => get<WorkLabel>(`label/${id}`, store);
export const hasWork = async (id: string) => (await keysOf("start")).includes(`start/${id}`);
export const deleteWork = (id: string) => delMany(partsOf(id), store);

/** Returns the labels of all saved work, the latest first. */
export async function listWork(): Promise<WorkLabel[]> {
  const labels = await getMany<WorkLabel | undefined>(await keysOf("label"), store);
  return labels.filter((label) => label !== undefined).sort((a, b) => b.keptAt - a.keptAt);
}

/** Deletes unedited copies that are over a week old, except for the latest that the user opened, and the tab's own. */
export async function deleteOldCopies(ownId?: string): Promise<void> {
  const labels = (await listWork()).filter((label) => !mayBeEdited(label) && label.id !== ownId);
  const latest = labels.filter((label) => label.isOwn).slice(0, COPIES_KEPT);
  const isOld = (label: WorkLabel) => !latest.includes(label) && Date.now() - label.keptAt > LEAST_MILLISECONDS_KEPT;
  await Promise.all(labels.filter(isOld).map((label) => deleteWork(label.id)));
}

export const putRuleFile = (file: File) => set(`rule/${file.name}`, file, store);
export const deleteRuleFile = (name: string) => del(`rule/${name}`, store);

export async function getRuleFiles(): Promise<File[]> {
  const files = await Promise.all((await keysOf("rule")).map((key) => get<File>(key, store)));
  return files.filter((file) => file !== undefined);
}

const partsOf = (id: string) => ["label", "start", "later"].map((part) => `${part}/${id}`);
const keysOf = async (kind: string) => (await keys<string>(store)).filter((key) => key.startsWith(`${kind}/`));
