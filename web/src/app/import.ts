// Imports patterns, pictures and rule files.

import { signal } from "@preact/signals";
import { lacksRuleFile } from "../engine/errors";
import { deleteRuleFile, putRuleFile } from "../engine/store";
import type { Source } from "../engine/types";
import { dismiss, notice, notify, reportErrors } from "./notices";
import { readPicture } from "./pictures";
import { closePanelIfNarrow, panel } from "./screen";
import { memory } from "./settings";
import { open, player, ruleFiles, setRule, UNDO } from "./work";

/** The last file, if it can be reopened in other ways: a picture, or a zip archive with its list of patterns. */
export const lastFile = signal<{ source: Source; members?: string[] }>();
/** The last source, if it was refused for lack of its rule file. It is retried when a rule file arrives. */
let waitingSource: Source | undefined;
player.changes.subscribe(() => (waitingSource = undefined));

/** Opens a pattern, and shows its warnings, any `notes` and an offer to undo. The caller must show any error. */
export async function importPattern(source: Source, { isOwn = true, notes = [] as string[] } = {}): Promise<void> {
  const hadPattern = player.about.value !== undefined;
  const { warnings, picture } = await openPatternOrPicture(source, isOwn);
  const details = [...warnings, ...notes];
  if (source.content !== lastFile.value?.source.content) lastFile.value = undefined;
  if (picture && !source.member) {
    lastFile.value = { source: picture };
    const action = { label: "Adjust", run: () => void (panel.value = "patterns") };
    notify({ title: `Opened ${source.fileName ?? "the picture"}, with its dark pixels alive`, details, action });
  } else if (details.length > 0 || (isOwn && hadPattern)) {
    notify({
      title: `Opened ${player.about.value?.name ?? "the pattern"}`,
      details,
      action: hadPattern ? UNDO : undefined,
    });
  } else {
    dismiss();
  }
}

/** Opens a source, whose content alone decides what it is. Returns its warnings, and for a picture how it was read. */
async function openPatternOrPicture(source: Source, isOwn: boolean): Promise<{ warnings: string[]; picture?: Source }> {
  waitingSource = undefined;
  try {
    return { warnings: await open(source, isOwn) };
  } catch (error) {
    const read = await readPicture(source, error);
    if (!read && lacksRuleFile(error)) waitingSource = source;
    if (!read) throw error;
    const cells: Source = { kind: "file", content: read.file, fileName: source.fileName, rule: source.rule };
    return { warnings: [...read.warnings, ...(await open(cells, isOwn))], picture: read.picture };
  }
}

export function pickFiles(accept = ""): void {
  const picker = Object.assign(document.createElement("input"), { type: "file", multiple: true, accept });
  picker.addEventListener("change", () => void importFiles([...(picker.files ?? [])]));
  picker.click();
}

/**
 * Takes text that is a link to this page or a rule file. Any other goes to `usePattern`, which by default opens it as a
 * pattern or a pattern's name.
 */
export async function importText(
  content: string,
  usePattern = () => importPattern({ kind: "text", content }),
): Promise<void> {
  const [address, fragment] = /^\s*https?:\/\/\S+?(#(?:pattern|data)=\S+)?\s*$/.exec(content) ?? [];
  if (fragment) return void (location.hash = fragment);
  if (address)
    throw new Error(
      "this is a link, and the page loads nothing from other sites; download the file, or copy the pattern's text",
    );
  const ruleName = await addIfRuleFile(new File([content], ""));
  await (ruleName ? useRuleFile(ruleName) : usePattern());
}

/** Adds all the rule files, and opens the first other file. If there is none, it uses the first rule file. */
export async function importFiles(files: File[]): Promise<void> {
  const [ruleNames, patterns]: [string[], File[]] = [[], []];
  for (const file of files) {
    const sort = async () => {
      const ruleName = await addIfRuleFile(file);
      if (ruleName) ruleNames.push(ruleName);
      else patterns.push(file);
    };
    if (!(await reportErrors(`Could not read ${file.name}`, sort))) return;
  }
  const [[first], [ruleName]] = [patterns, ruleNames];
  const notes = patterns.length > 1 ? ["A tab shows one pattern at a time, so the other files were left out."] : [];
  if (first) await reportErrors(`Could not open ${first.name}`, () => importFile(first, notes));
  else if (ruleName) await useRuleFile(ruleName);
}

/** Opens a pattern file or a picture, or offers the patterns of an archive that has several. */
async function importFile(file: File, notes: string[]): Promise<void> {
  const source: Source = { kind: "file", content: file, fileName: file.name };
  const members = await player.call((runner) => runner.listMembers(file));
  if (members.length > 1) {
    lastFile.value = { source, members };
    panel.value = "patterns";
  } else {
    await importPattern(source, { notes });
    closePanelIfNarrow();
  }
}

/** Keeps a file if it is a rule file, and then returns the rule's name. */
async function addIfRuleFile(picked: File): Promise<string | undefined> {
  if (picked.size > memory.value / 2)
    throw new Error("the file is over half the memory limit; Settings can raise that");
  const name = await player.call((runner) => runner.ruleFileName(picked));
  // The bytes are copied, since a picked file can no longer be read once it has changed on the disk.
  if (name) await addRuleFile(new File([await picked.arrayBuffer()], name));
  return name && ruleNameOf(name);
}

export const ruleNameOf = (fileName: string) => fileName.replace(/\.\w+$/, "");

export async function addRuleFile(file: File): Promise<void> {
  await setRuleFiles([...ruleFiles.value.filter(({ name }) => name !== file.name), file]);
  // If the browser refuses storage, autosave has already reported that.
  await putRuleFile(file).catch(() => undefined);
}

export async function removeRuleFile(name: string): Promise<void> {
  await setRuleFiles(ruleFiles.value.filter((file) => file.name !== name));
  await deleteRuleFile(name);
}

async function setRuleFiles(files: File[]): Promise<void> {
  await player.call((runner) => runner.setRuleFiles(files));
  ruleFiles.value = files;
}

/** Retries the pattern that waits for a rule file. If none does, it makes a newly imported rule the current one. */
async function useRuleFile(name: string): Promise<void> {
  const waiting = waitingSource;
  if (waiting) {
    await reportErrors(`${name} is kept, but ${waiting.fileName ?? "the pattern"} still does not open`, () =>
      importPattern(waiting),
    );
    // A rule file with a fault in it may be mended and dropped again.
    if (notice.value?.isError) waitingSource = waiting;
  } else if (await reportErrors(`Could not use ${name}`, () => setRule(name, true))) {
    if (!notice.value) notify({ title: `The rule is now ${name}`, action: UNDO });
  }
}
