// The Patterns panel, which opens a file, typed text, a built-in or recent work.

import { useSignal } from "@preact/signals";
import { FilePlus, FolderOpen } from "lucide-preact";
import type { Source } from "../../engine/types";
import { importPattern, importText, lastFile, pickFiles } from "../import";
import { reportErrors } from "../notices";
import { closePanelIfNarrow } from "../screen";
import { chooseTool, edit } from "../tools";
import { Button, Form, ActionError, Section, useAsyncAction, VERBATIM } from "../ui/controls";
import { open, player } from "../work";
import { Gallery } from "./gallery";
import { Recent } from "./recent";

export function Patterns() {
  const typed = useAsyncAction();
  const openTyped = async (fields: (name: string) => string) => {
    await importText(fields("text"));
    closePanelIfNarrow();
  };
  const startBlank = async () => {
    await open();
    chooseTool("draw");
    closePanelIfNarrow();
    player.stage.focus();
  };
  return (
    <>
      <div class="row">
        <Button icon={FolderOpen} isPrimary onClick={() => pickFiles()}>
          Open a file
        </Button>
        <Button icon={FilePlus} onClick={() => reportErrors("Could not start afresh", startBlank)}>
          New
        </Button>
      </div>
      <label class="field">
        Name of this pattern
        <input
          key={player.about.value?.name}
          defaultValue={player.about.value?.name ?? ""}
          placeholder="Untitled"
          onChange={(event) => void edit({ do: "rename", name: event.currentTarget.value })}
        />
      </label>
      <details>
        <summary>Paste or type a pattern</summary>
        <Form action={typed} submit={openTyped}>
          <textarea
            name="text"
            rows={4}
            aria-label="Pattern"
            placeholder={"RLE, a rule table, a code such as\nxq4_153, or random:256x256"}
            required
            {...VERBATIM}
            {...typed.fieldAttributes}
          />
          <ActionError action={typed} />
          <Button>Open</Button>
        </Form>
      </details>
      <LastFile />
      <Recent />
      <Gallery />
    </>
  );
}

/** Offers other ways to open the last file: another pattern of an archive, or another scale for a picture. */
function LastFile() {
  const action = useAsyncAction();
  if (!lastFile.value) return null;
  const { source, members } = lastFile.value;
  const reopen = (changes: Partial<Source>) => importPattern({ ...source, ...changes });
  const scale = (fields: (name: string) => string) =>
    reopen({ dithers: fields("dithers") !== "", longestSide: Number(fields("side")) || undefined });
  return (
    <Section title={source.fileName ?? "The file"}>
      {members ? (
        <Members members={members} open={(member) => action.start(() => reopen({ member }))} />
      ) : (
        <Form class="row" action={action} submit={scale}>
          <label class="field">
            Longest side
            <input
              name="side"
              type="number"
              min={1}
              max={16384}
              placeholder="As it is"
              defaultValue={source.longestSide}
            />
          </label>
          <label class="check">
            <input name="dithers" type="checkbox" />
            Dither
          </label>
          <Button>Apply</Button>
        </Form>
      )}
      <ActionError action={action} />
    </Section>
  );
}

function Members({ members, open }: { members: string[]; open: (member: string) => void }) {
  /** The most entries that are listed. An archive may have thousands. */
  const MOST_SHOWN = 50;
  const search = useSignal("");
  const matches = members.filter((member) => member.toLowerCase().includes(search.value.toLowerCase()));
  return (
    <>
      <input
        type="search"
        aria-label="Search the file"
        placeholder={`Search its ${members.length} patterns`}
        onInput={(event) => (search.value = event.currentTarget.value)}
        {...VERBATIM}
      />
      <ul class="list">
        {matches.slice(0, MOST_SHOWN).map((member) => (
          <li key={member}>
            <button type="button" onClick={() => open(member)}>
              {member}
            </button>
          </li>
        ))}
      </ul>
      {matches.length > MOST_SHOWN && <p class="note">And {matches.length - MOST_SHOWN} more.</p>}
    </>
  );
}
