// Takes what is dropped on the page, or pasted into it.

import { isOwnCopy } from "./export";
import { importFiles, importText } from "./import";
import { notify, reportErrors } from "./notices";
import { isDropping } from "./screen";
import { setStamp, tool } from "./tools";
import { player } from "./work";

/**
 * Makes pasted text the stamp. Text that was not copied here is opened instead, if the pan tool is active or the plane is
 * empty. Returns whether that succeeded.
 */
export function paste(text: string): Promise<boolean> {
  const opens = !isOwnCopy(text) && (tool.value === "move" || player.figures.value?.summary.population === "0");
  return reportErrors("Could not paste that", () => importText(text, opens ? undefined : () => setStamp(text, true)));
}

export function acceptDropsAndPastes(): void {
  addEventListener("paste", (event) => void receive(event, event.clipboardData, paste));
  addEventListener("drop", (event) => {
    isDropping.value = false;
    void receive(event, event.dataTransfer, (text) => reportErrors("Could not open that", () => importText(text)));
  });
  addEventListener("dragover", (event) => {
    event.preventDefault();
    isDropping.value = event.dataTransfer?.types.includes("Files") ?? false;
  });
  addEventListener("dragleave", (event) => {
    if (!event.relatedTarget) isDropping.value = false;
  });
}

async function receive(
  event: Event,
  data: DataTransfer | null,
  takeText: (text: string) => Promise<boolean>,
): Promise<void> {
  const [text, files] = [data?.getData("text/plain") ?? "", [...(data?.files ?? [])]];
  const isInField = event.target instanceof Element && event.target.matches("textarea, input:not([type=range])");
  // A word processor copies a picture of its text too. A file manager copies a file's name, which is no pattern.
  const hasText = text.trim() !== "" && (event.type === "paste" || files.length === 0);
  if (!data || (isInField && (hasText || files.length === 0))) return;
  event.preventDefault();
  if ([...data.items].some((item) => item.webkitGetAsEntry()?.isDirectory)) {
    notify({
      title: "Could not open a folder",
      details: ["Drop a file from it, or the folder as a zip file."],
      isError: true,
    });
  } else if (!(hasText && (await takeText(text)))) {
    await importFiles(files);
  }
}
