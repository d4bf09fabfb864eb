// The Patterns panel, which opens a file, typed text, a built-in or recent work.

import { useSignal } from "@preact/signals";
import { FilePlus, FolderOpen, Stamp, Trash2 } from "lucide-preact";
import { useEffect } from "preact/hooks";
import { deleteWork, type WorkLabel, listWork } from "../../engine/store";
import type { Builtin, Source } from "../../engine/types";
import { IconButton } from "../../player/icon-button";
import { abbreviate } from "../../player/format";
import { importPattern, importText, lastFile, pickFiles } from "../import";
import { reportErrors } from "../notices";
import { closePanelIfNarrow } from "../screen";
import { isDark } from "../settings";
import { runInWorker } from "../workers";
import { chooseTool } from "../tools";
import { Button, Form, ActionError, Section, useAsyncAction, VERBATIM } from "../ui/controls";
import { stampBuiltin } from "../ui/tool-options";
import { openBlank, openSaved, player, workId } from "../work";

/** The width and height of a thumbnail in CSS pixels, which must match the style sheet. */
const THUMBNAIL = [136, 84] as const;

export function Patterns() {
  const typed = useAsyncAction();
  const openTyped = async (fields: (name: string) => string) => {
    await importText(fields("text"));
    closePanelIfNarrow();
  };
  const startBlank = async () => {
    await openBlank();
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
      <details>
        <summary>Paste or type a pattern</summary>
        <Form action={typed} submit={openTyped}>
          <textarea
            name="text"
            rows={4}
            aria-label="Pattern"
            placeholder={"RLE, a code such as xq4_153,\nor random:256x256"}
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

function Recent() {
  const labels = useSignal<WorkLabel[]>([]);
  const load = async () => {
    const all = await listWork().catch(() => []);
    labels.value = all.filter(({ id, isOwn }) => isOwn && id !== workId.value);
  };
  useEffect(() => void load(), [workId.value]);
  if (labels.value.length === 0) return null;
  const item = ({ id, name, rule, generation, population, keptAt }: WorkLabel) => (
    <li key={id}>
      <button
        type="button"
        onClick={() => void reportErrors("Could not open that", () => openSaved(id).then(closePanelIfNarrow))}
      >
        <span>{name?.slice(0, 200) ?? "Untitled"}</span>
        <small>
          {new Date(keptAt).toLocaleString([], { dateStyle: "medium", timeStyle: "short" })} · {rule} ·{" "}
          {abbreviate(population)} cells at generation {abbreviate(generation)}
        </small>
      </button>
      <IconButton
        icon={Trash2}
        label="Forget"
        onClick={() => void reportErrors("Could not forget that", () => deleteWork(id).then(load))}
      />
    </li>
  );
  return (
    <details>
      <summary>Your recent work ({labels.value.length})</summary>
      <ul class="list">{labels.value.map(item)}</ul>
    </details>
  );
}

type Entry = Builtin & { picture: string };
/** A cache of the rendered gallery, keyed by whether the theme is dark. */
const galleries = new Map<boolean, Promise<Entry[]>>();

async function drawGallery(isDark: boolean): Promise<Entry[]> {
  const [width = 0, height = 0] = THUMBNAIL.map((side) => Math.round(side * devicePixelRatio));
  const entries = await runInWorker((services) => services.gallery(width, height, isDark));
  return entries.map(({ thumbnail, ...builtin }) => ({ ...builtin, picture: URL.createObjectURL(thumbnail) }));
}

function Gallery() {
  const [entries, search] = [useSignal<Entry[] | undefined>(undefined), useSignal("")];
  const loading = useAsyncAction();
  useEffect(() => {
    const drawn = galleries.get(isDark.value) ?? drawGallery(isDark.value);
    galleries.set(isDark.value, drawn);
    loading.start(async () => (entries.value = await drawn));
  }, [isDark.value]);
  const words = search.value.toLowerCase().split(/\s+/);
  const matches = entries.value?.filter(({ name, title, description }) => {
    const text = [name, title, description].join(" ").toLowerCase();
    return words.every((word) => text.includes(word));
  });
  return (
    <Section title="Built in">
      <input
        type="search"
        aria-label="Search the built-in patterns"
        placeholder="Search, as in gun or spaceship"
        onInput={(event) => (search.value = event.currentTarget.value)}
        {...VERBATIM}
      />
      <ActionError action={loading} />
      <ul class="gallery">
        {matches?.map((entry) => (
          <Card key={entry.name} {...entry} />
        ))}
      </ul>
      <p class="empty" role="status">
        {matches?.length === 0 && "No built-in pattern matches that. Open a file, or paste its RLE."}
        {!matches && loading.isBusy.value && "Drawing the gallery…"}
      </p>
    </Section>
  );
}

function Card({ name, title, description, picture }: Entry) {
  return (
    <li>
      <button
        type="button"
        title={description ?? undefined}
        onClick={() => {
          closePanelIfNarrow();
          void reportErrors("Could not open that", () => importPattern({ kind: "text", content: name }, false));
        }}
      >
        <img src={picture} alt="" />
        <span>{title ?? name}</span>
      </button>
      <IconButton
        icon={Stamp}
        label={`Stamp ${title ?? name}`}
        onClick={() => {
          closePanelIfNarrow();
          void stampBuiltin(name);
        }}
      />
    </li>
  );
}
