// The gallery of built-in patterns, with a search over them and over Life's other named objects.

import { useSignal } from "@preact/signals";
import { Stamp } from "lucide-preact";
import type { GalleryEntry } from "../../engine/types";
import { IconButton } from "../../player/icon-button";
import { builtinGroups, catalogue } from "../catalogue";
import { importPattern } from "../import";
import { reportErrors } from "../notices";
import { closePanelIfNarrow } from "../screen";
import { Section, VERBATIM } from "../ui/controls";
import { useThumbnails } from "../ui/thumbnails";
import { stampBuiltin } from "../ui/tool-options";

/** The most matches that are shown. A short word matches hundreds. */
const MOST_SHOWN = 60;

export function Gallery() {
  const search = useSignal("");
  const words = search.value.toLowerCase().split(/\s+/).filter(Boolean);
  const matches = catalogue().filter(({ name, title, description, group }) => {
    const text = [name, title, description, group].join(" ").toLowerCase();
    return words.every((word) => text.includes(word));
  });
  const groups = words.length > 0 ? [["Matches", matches.slice(0, MOST_SHOWN)] as const] : builtinGroups();
  const thumbnailOf = useThumbnails(groups.flatMap(([, entries]) => entries.map(({ name }) => ({ name }))));

  const card = ({ name, title, description }: GalleryEntry) => (
    <li key={name}>
      <button
        type="button"
        aria-label={title}
        aria-description={description}
        onClick={() => {
          closePanelIfNarrow();
          void reportErrors("Could not open that", () =>
            importPattern({ kind: "text", content: name }, { isOwn: false }),
          );
        }}
      >
        {thumbnailOf({ name })}
        <strong>{title}</strong>
        <small>{description}</small>
      </button>
      <IconButton
        icon={Stamp}
        label={`Stamp ${title}`}
        onClick={() => {
          closePanelIfNarrow();
          void stampBuiltin(name);
        }}
      />
    </li>
  );
  return (
    <>
      <input
        type="search"
        aria-label="Search the built-in patterns"
        placeholder={`Search ${catalogue().length} patterns: gun, pond…`}
        onInput={(event) => (search.value = event.currentTarget.value)}
        {...VERBATIM}
      />
      {matches.length > 0 &&
        groups.map(([group, entries]) => (
          <Section key={group} title={group}>
            <ul class="gallery">{entries.map(card)}</ul>
          </Section>
        ))}
      <p class="empty" role="status">
        {matches.length === 0 && "No pattern has that name. Open a file, or paste its RLE."}
        {words.length > 0 && matches.length > MOST_SHOWN && `And ${matches.length - MOST_SHOWN} more.`}
      </p>
    </>
  );
}
