// Patterns and rules that are dropped, picked or pasted.

import { signal } from "@preact/signals";
import { forgetRuleFile, putRuleFile } from "../engine/shelf";
import type { Source } from "../engine/types";
import { dismiss, notify, reported } from "./notices";
import { isDropping, makeRoom, panel } from "./screen";
import { lastCopied } from "./take";
import { hold, tool } from "./tools";
import { open, player, ruleFiles } from "./work";
import { memory } from "./settings";

const RULE_FILE = /\.(rule|table|tree)$/i;
/** A photo then fills a screen with a cell to a pixel or two. */
export const USUAL_PICTURE_SIDE = 512;

/** The last file, if there are other ways to open it: a picture, or a zip file with its patterns. */
export const choice = signal<{ source: Source; members?: string[] }>();
/** The last source, if it failed. A rule file that follows may be what it lacked. */
let failed: Source | undefined;

/** An error is the caller's to show. */
export async function bring(source: Source, isOwn = true): Promise<void> {
  failed = source;
  const hadPattern = player.about.value !== undefined;
  const warnings = await open(source, isOwn);
  failed = undefined;
  if (source.content !== choice.value?.source.content) choice.value = undefined;
  const title = `Opened ${player.about.value?.name ?? "the pattern"}`;
  const action = hadPattern ? { label: "Undo", run: () => void undoOpening() } : undefined;
  if (warnings.length > 0 || (isOwn && hadPattern)) notify({ title, details: warnings, action });
  else dismiss();
}

async function undoOpening(): Promise<void> {
  dismiss();
  await reported("Could not undo", () => player.edit({ do: "undo" }));
}

export function pickFiles(accept = ""): void {
  const picker = Object.assign(document.createElement("input"), { type: "file", multiple: true, accept });
  picker.addEventListener("change", () => void bringFiles([...(picker.files ?? [])]));
  picker.click();
}

/** While cells are being edited, it becomes the stamp. */
export function paste(text: string): Promise<boolean> {
  const isBlank = player.figures.value?.summary.population === "0" && text !== lastCopied;
  return reported("Could not paste that", () =>
    tool.value === "move" || isBlank ? bringText(text) : hold(text, true),
  );
}

/** A pattern, its name or a link to it. */
export async function bringText(content: string): Promise<void> {
  const link = /^\s*https?:\S+?(#(pattern|data)=\S+)\s*$/.exec(content)?.[1];
  if (link) location.hash = link;
  else await bring({ kind: "text", content });
}

export async function forgetRule(name: string): Promise<void> {
  await setRuleFiles(ruleFiles.value.filter((file) => file.name !== name));
  await forgetRuleFile(name);
}

export function acceptDropsAndPastes(): void {
  const isForField = (event: Event) => event.target instanceof Element && event.target.matches("input, textarea");
  const take = (event: Event, data: DataTransfer | null, takeText: (text: string) => unknown) => {
    if (!data || (data.files.length === 0 && isForField(event))) return;
    event.preventDefault();
    const text = data.getData("text/plain");
    if (data.files.length > 0) void bringFiles([...data.files]);
    else if (text.trim()) takeText(text);
  };
  addEventListener("paste", (event) => take(event, event.clipboardData, paste));
  addEventListener("drop", (event) => {
    isDropping.value = false;
    take(event, event.dataTransfer, (content) => reported("Could not open that", () => bringText(content)));
  });
  addEventListener("dragover", (event) => {
    event.preventDefault();
    isDropping.value = event.dataTransfer?.types.includes("Files") ?? false;
  });
  addEventListener("dragleave", (event) => {
    if (!event.relatedTarget) isDropping.value = false;
  });
}

async function bringFiles(files: File[]): Promise<void> {
  const rules = files.filter((file) => RULE_FILE.test(file.name));
  const [first, ...others] = files.filter((file) => !rules.includes(file));
  for (const rule of rules) {
    if (!(await reported(`Could not read ${rule.name}`, () => addRuleFile(rule)))) return;
  }
  if (first) {
    const isOpen = await reported(`Could not open ${first.name}`, () => bringFile(first));
    const details = ["A tab shows one pattern at a time, so the other files were left out."];
    if (isOpen && others.length > 0) notify({ title: `Opened ${first.name}`, details });
  } else if (rules[0]) {
    await useRule(rules[0].name.replace(RULE_FILE, ""));
  }
}

async function bringFile(file: File): Promise<void> {
  checkSize(file);
  const source: Source = { kind: "file", content: file, fileName: file.name };
  const members = await player.ask((runner) => runner.listMembers(file));
  if (members.length > 1) {
    choice.value = { source, members };
    panel.value = "patterns";
  } else if (file.type.startsWith("image/")) {
    const picture = { ...source, longestSide: await sideFor(file) };
    await bring(picture);
    choice.value = { source: picture };
    const action = { label: "Adjust", run: () => void (panel.value = "patterns") };
    notify({ title: `Opened ${file.name}, with its dark pixels alive`, action });
  } else {
    await bring(source);
    makeRoom();
  }
}

/** A small picture may be a drawing of cells, which scaling would spoil. */
async function sideFor(picture: File): Promise<number | undefined> {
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
  // A picked file can no longer be read once it has changed on the disk.
  const file = new File([await picked.arrayBuffer()], picked.name);
  await setRuleFiles([...ruleFiles.value.filter(({ name }) => name !== file.name), file]);
  // A browser that refuses this has been reported.
  await putRuleFile(file).catch(() => undefined);
}

async function setRuleFiles(files: File[]): Promise<void> {
  await player.ask((runner) => runner.setRuleFiles(files));
  ruleFiles.value = files;
}

async function useRule(name: string): Promise<void> {
  const waiting = failed;
  if (waiting && (await reported("", () => bring(waiting)))) return;
  failed = undefined;
  if (await reported(`Could not use ${name}`, () => player.edit({ do: "setRule", rule: name, isFromFile: true }))) {
    notify({ title: `The rule is now ${name}` });
  }
}
