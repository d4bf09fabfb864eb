// The Search panel: a parent, a still life or the collisions of the selected cells, each placed with a click.

import { signal } from "@preact/signals";
import { Crosshair, History, Sprout } from "lucide-preact";

import type { Edit, SearchRequest, SearchResults } from "../../engine/types";
import { abbreviate } from "../../player/format";
import { builtinGroups } from "../catalogue";
import { closePanelIfNarrow } from "../screen";
import { edit, selection } from "../tools";
import { Button, forgetOnChange, Section } from "../ui/controls";
import { newQuestion, QuestionStatus } from "../ui/question";
import { useThumbnails } from "../ui/thumbnails";
import { player } from "../work";

/** The edits after which results can still be placed. Placing one after any other would take that edit back. */
const HARMLESS_EDITS: (Edit["do"] | undefined)[] = ["substitute", "reset", "undo", "redo", "shrink"];
// The search outlives its panel, which a phone closes to show a result.
const question = newQuestion<SearchResults>("searched", (results) => results.isStopped);
const ship = signal("glider");
forgetOnChange((edit) => {
  if (!HARMLESS_EDITS.includes(edit)) question.clear();
});

export function Search() {
  const search = (request: SearchRequest) => () => {
    player.pause();
    question.ask((tasks, copy, seconds) => tasks.search(copy, seconds, request));
  };
  const results = question.answer.value;
  const thumbnailOf = useThumbnails(results?.found.map(({ macrocell }) => ({ macrocell })) ?? []);
  async function place(macrocell: string): Promise<void> {
    player.pause();

    await edit({ do: "substitute", macrocell });

    closePanelIfNarrow();
  }
  const ships = builtinGroups().find(([group]) => group === "Spaceships")?.[1] ?? [];
  return (
    <>
      <p class="note">
        {selection.value
          ? `These searches are about the selected ${selection.value.map(abbreviate).join(" × ")} cells, as if nothing lay around them.`
          : "These searches are about the whole pattern. Select a part to ask about only that."}
      </p>
      <div class="pairs">
        <Button icon={History} onClick={search({ find: "parent" })}>
          Find a parent
        </Button>
        <Button icon={Sprout} onClick={search({ find: "stillLife" })}>
          Make it still
        </Button>
        <Button icon={Crosshair} onClick={search({ find: "collisions", ship: ship.value })}>
          Hit it with
        </Button>
        <select aria-label="Ship" value={ship.value} onChange={(event) => (ship.value = event.currentTarget.value)}>
          {ships.map(({ name, title }) => (
            <option key={name} value={name}>
              {title}
            </option>
          ))}
        </select>
      </div>
      <QuestionStatus question={question} />
      <p role="status" data-figure="verdict">
        {results?.verdict}
      </p>
      {results && results.found.length > 0 && (
        <Section title="Click to place">
          <ul class="gallery">
            {results.found.map(({ macrocell, caption }) => (
              <li key={macrocell}>
                <button type="button" onClick={() => void place(macrocell)}>
                  {thumbnailOf({ macrocell })}
                  <strong>{caption}</strong>
                </button>
              </li>
            ))}
          </ul>
        </Section>
      )}
    </>
  );
}
