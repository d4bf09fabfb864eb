// Imports patterns, pictures and rule files that are dropped, picked or pasted.

import { signal } from "@preact/signals";
import { deleteRuleFile, putRuleFile } from "../engine/store";
import type { Source } from "../engine/types";
import { dismiss, notify, reportErrors } from "./notices";
import { isDropping, closePanelIfNarrow, panel } from "./screen";
import { lastCopied } from "./export";
import { setStamp, tool } from "./tools";
import { open, player, ruleFiles, setRule } from "./work";
import { memory } from "./settings";

const RULE_FILE = /\.(rule|table|tree)$/i;
/** The cells on the longest side of a large picture after scaling. It then fills a screen at a pixel or two a cell. */
export const USUAL_PICTURE_SIDE = 512;

/** The last file, if it can be reopened in other ways: a picture, or a zip archive with its list of patterns. */
export const lastFile = signal<{ source: Source; members?: string[] }>();
/** The last source, if it failed to open. It is retried when a rule file arrives, which may be what it lacked. */
let failedSource: Source | undefined;

/** Opens a pattern, and shows its warnings and an offer to undo. The caller must show any error. */
export async function importPattern(source: Source, isOwn = true): Promise<void> {
  failedSource = source;
  const hadPattern = player.about.value !== undefined;
  const warnings = await open(source, isOwn);
  failedSource = undefined;
  if (source.content !== lastFile.value?.source.content) lastFile.value = undefined;
  const title = `Opened ${player.about.value?.name ?? "the pattern"}`;
  const action = hadPattern ? { label: "Undo", run: () => void undoOpening() } : undefined;
  if (warnings.length > 0 || (isOwn && hadPattern)) notify({ title, details: warnings, action });
  else dismiss();
}

async function undoOpening(): Promise<void> {
  dismiss();
  await reportErrors("Could not undo", () => player.edit({ do: "undo" }));
}

export function pickFiles(accept = ""): void {
  const picker = Object.assign(document.createElement("input"), { type: "file", multiple: true, accept });
  picker.addEventListener("change", () => void importFiles([...(picker.files ?? [])]));
  picker.click();
}

/**
 * Makes pasted text the stamp, or opens it if the pan tool is active. It is also opened on an empty plane, unless it
 * was just copied or cut here. Returns whether that succeeded.
 */
export function paste(text: string): Promise<boolean> {
  const isBlank = player.figures.value?.summary.population === "0" && text !== lastCopied;
  return reportErrors("Could not paste that", () =>
    tool.value === "move" || isBlank ? importText(text) : setStamp(text, true),
  );
}

/** Opens text that holds a pattern, a pattern's name, or a link to a pattern. */
export async function importText(content: string): Promise<void> {
  const link = /^\s*https?:\S+?(#(pattern|data)=\S+)\s*$/.exec(content)?.[1];
  if (link) location.hash = link;
  else await importPattern({ kind: "text", content });
}

export async function removeRuleFile(name: string): Promise<void> {
  await setRuleFiles(ruleFiles.value.filter((file) => file.name !== name));
  await deleteRuleFile(name);
}

export function acceptDropsAndPastes(): void {
  const isForField = (event: Event) => event.target instanceof Element && event.target.matches("input, textarea");
  const receive = (event: Event, data: DataTransfer | null, onText: (text: string) => unknown) => {
    if (!data || (data.files.length === 0 && isForField(event))) return;
    event.preventDefault();
    const text = data.getData("text/plain");
    if (data.files.length > 0) void importFiles([...data.files]);
    else if (text.trim()) onText(text);
  };
  addEventListener("paste", (event) => receive(event, event.clipboardData, paste));
  addEventListener("drop", (event) => {
    isDropping.value = false;
    receive(event, event.dataTransfer, (content) => reportErrors("Could not open that", () => importText(content)));
  });
  addEventListener("dragover", (event) => {
    event.preventDefault();
    isDropping.value = event.dataTransfer?.types.includes("Files") ?? false;
  });
  addEventListener("dragleave", (event) => {
    if (!event.relatedTarget) isDropping.value = false;
  });
}

/** Adds all the rule files, and opens the first other file. If there is none, it applies the first rule file. */
async function importFiles(files: File[]): Promise<void> {
  const rules = files.filter((file) => RULE_FILE.test(file.name));
  const [first, ...others] = files.filter((file) => !rules.includes(file));
  for (const rule of rules) {
    if (!(await reportErrors(`Could not read ${rule.name}`, () => addRuleFile(rule)))) return;
  }
  if (first) {
    const isOpen = await reportErrors(`Could not open ${first.name}`, () => importFile(first));
    const details = ["A tab shows one pattern at a time, so the other files were left out."];
    if (isOpen && others.length > 0) notify({ title: `Opened ${first.name}`, details });
  } else if (rules[0]) {
    await applyRuleFile(rules[0].name.replace(RULE_FILE, ""));
  }
}

/** Opens a pattern file or a picture, or offers the patterns of an archive that has several. */
async function importFile(file: File): Promise<void> {
  checkSize(file);
  const source: Source = { kind: "file", content: file, fileName: file.name };
  const members = await player.call((runner) => runner.listMembers(file));
  if (members.length > 1) {
    lastFile.value = { source, members };
    panel.value = "patterns";
  } else if (file.type.startsWith("image/")) {
    const picture = { ...source, longestSide: await scaledSideOf(file) };
    await importPattern(picture);
    lastFile.value = { source: picture };
    const action = { label: "Adjust", run: () => void (panel.value = "patterns") };
    notify({ title: `Opened ${file.name}, with its dark pixels alive`, action });
  } else {
    await importPattern(source);
    closePanelIfNarrow();
  }
}

/** Returns the longest side to scale a picture to. A small picture is not scaled, as it may be a drawing of cells. */
async function scaledSideOf(picture: File): Promise<number | undefined> {
  const bitmap = await createImageBitmap(picture).catch(() => undefined);
  const side = Math.max(bitmap?.width ?? 0, bitmap?.height ?? 0);
  bitmap?.close();
  return side > 2 * USUAL_PICTURE_SIDE ? USUAL_PICTURE_SIDE : undefined;
}

function checkSize(file: File): void {
  if (file.size > memory.value / 2) throw new Error("the file is over half the memory limit; Settings can raise that");
}

async function addRuleFile(picked: File): Promise<void> {
  checkSize(picked);
  // The bytes are copied, since a picked file can no longer be read once it has changed on the disk.
  const file = new File([await picked.arrayBuffer()], picked.name);
  await setRuleFiles([...ruleFiles.value.filter(({ name }) => name !== file.name), file]);
  // If the browser refuses storage, autosave has already reported that.
  await putRuleFile(file).catch(() => undefined);
}

async function setRuleFiles(files: File[]): Promise<void> {
  await player.call((runner) => runner.setRuleFiles(files));
  ruleFiles.value = files;
}

/** Retries the pattern that last failed to open, or else makes a newly imported rule the current one. */
async function applyRuleFile(name: string): Promise<void> {
  const waiting = failedSource;
  if (waiting && (await reportErrors("", () => importPattern(waiting)))) return;
  failedSource = undefined;
  if (await reportErrors(`Could not use ${name}`, () => setRule(name, true))) {
    notify({ title: `The rule is now ${name}` });
  }
}
