// The list of the work that the browser keeps.

import { useSignal } from "@preact/signals";
import { Trash2 } from "lucide-preact";
import { useEffect } from "preact/hooks";
import { deleteWork, getWork, listWork, putWork, type WorkLabel } from "../../engine/store";
import { abbreviate } from "../../player/format";
import { IconButton } from "../../player/icon-button";
import { notifyOfForgetting, reportErrors } from "../notices";
import { closePanelIfNarrow } from "../screen";
import { useThumbnails } from "../ui/thumbnails";
import { openSaved, workId } from "../work";

export function Recent() {
  const [labels, isOpen] = [useSignal<WorkLabel[]>([]), useSignal(false)];
  const load = async () => {
    const all = await listWork().catch(() => []);
    labels.value = all.filter(({ id, isOwn }) => isOwn && id !== workId.value);
  };
  useEffect(() => void load(), [workId.value]);
  const thumbnailOf = useThumbnails(isOpen.value ? labels.value.map(({ id }) => ({ workId: id })) : []);
  if (labels.value.length === 0) return null;

  async function forget(id: string, title: string): Promise<void> {
    const work = await getWork(id);
    await deleteWork(id).then(load);
    if (work) notifyOfForgetting(title, () => putWork(work.label, work).then(load));
  }

  const item = ({ id, name, rule, start, generation, population, keptAt, isEdited }: WorkLabel) => {
    const title = name?.slice(0, 200) || "Untitled";
    const since = start && start !== "0" && start !== generation ? `, from ${abbreviate(start)}` : "";
    return (
      <li key={id}>
        <button
          type="button"
          onClick={() => void reportErrors("Could not open that", () => openSaved(id).then(closePanelIfNarrow))}
        >
          {thumbnailOf({ workId: id })}
          <span>
            {title} {isEdited && <mark>edited</mark>}
          </span>
          <small>
            {rule} · {abbreviate(population)} cells at generation {abbreviate(generation)}
            {since} · {new Date(keptAt).toLocaleString([], { dateStyle: "medium", timeStyle: "short" })}
          </small>
        </button>
        <IconButton
          icon={Trash2}
          label="Forget"
          onClick={() => void reportErrors("Could not forget that", () => forget(id, title))}
        />
      </li>
    );
  };
  return (
    <details onToggle={(event) => (isOpen.value = event.currentTarget.open)}>
      <summary>Your recent work ({labels.value.length})</summary>
      <ul class="list recent">{labels.value.map(item)}</ul>
    </details>
  );
}
