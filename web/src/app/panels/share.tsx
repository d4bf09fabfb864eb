// The Share panel: links, downloads and embedding.

import { useSignal } from "@preact/signals";
import { Code, Copy, Download, Link } from "lucide-preact";
import { makeLink, pageAddress } from "../link";
import { notify } from "../notices";
import { copyOf } from "../work";
import { copyCells, download, type Output, textOf, toClipboard } from "../export";
import { Button, Form, Section, useAsyncAction, useForgetting, ActionStatus } from "../ui/controls";

export function Share() {
  return (
    <>
      <Section title="Link">
        <Copier icon={Link} label="Copy link" what="link" make={makeLink} isPrimary>
          It holds the pattern, its rule, the generation and the view. Nothing is uploaded.
        </Copier>
      </Section>
      <Files />
      <Animation />
      <Section title="In your own page">
        <Copier icon={Code} label="Copy HTML" what="HTML" make={embedding}>
          A small player, as many to a page as you like.
        </Copier>
      </Section>
    </>
  );
}

/** Returns the HTML that embeds the current generation in another page. */
async function embedding(stop: AbortSignal): Promise<string> {
  const script = new URL("life-viewer.js", pageAddress());
  const text = (await textOf(copyOf("now"), stop)).replaceAll("&", "&amp;").replaceAll("<", "&lt;");
  return `<script src="${script.href}" defer></script>\n<life-viewer autoplay>\n${text}</life-viewer>\n`;
}

interface CopierProps {
  icon: typeof Link;
  label: string;
  what: string;
  isPrimary?: boolean;
  make: (stop: AbortSignal) => Promise<string>;
  children: string;
}

/** A button that makes some text and copies it. It shows the text too, in case the browser denies the clipboard. */
function Copier({ icon, label, what, isPrimary, make, children }: CopierProps) {
  /** The longest text that is shown. Laying out more would freeze the page. */
  const MOST_SHOWN = 20_000;
  const action = useAsyncAction();
  const made = useSignal("");
  useForgetting(() => (made.value = ""));
  const copy = async (stop: AbortSignal) => {
    await toClipboard(make(stop).then((text) => (made.value = text)));
    notify({ title: `Copied the ${what}` });
  };
  return (
    <>
      <p class="note">{children}</p>
      <Button icon={icon} isPrimary={isPrimary} onClick={() => action.start(copy)}>
        {label}
      </Button>
      <ActionStatus action={action}>Making the {what}…</ActionStatus>
      {made.value && made.value.length <= MOST_SHOWN && (
        <textarea
          readOnly
          rows={3}
          aria-label={`The ${what}`}
          value={made.value}
          onFocus={(event) => event.currentTarget.select()}
        />
      )}
    </>
  );
}

function Files() {
  const action = useAsyncAction();
  const saver = (output: Output) => () => action.start((stop) => download(output, stop));
  return (
    <Section title="This generation">
      <div class="pairs">
        <Button icon={Copy} onClick={() => action.start((stop) => copyCells("now", stop))}>
          Copy RLE
        </Button>
        <Button icon={Download} onClick={saver({ format: "rle" })}>
          Save RLE
        </Button>
        <Button icon={Download} onClick={saver({ format: "mc" })}>
          Save macrocell
        </Button>
        <Button icon={Download} onClick={saver({ format: "png" })}>
          Save PNG
        </Button>
      </div>
      <ActionStatus action={action}>Writing…</ActionStatus>
    </Section>
  );
}

function Animation() {
  const action = useAsyncAction();
  const saveGif = (fields: (name: string) => string, stop: AbortSignal) => {
    const frames = fields("frames") ? Number(fields("frames")) : undefined;
    return download({ format: "gif", frames, generationsPerFrame: fields("step") }, stop);
  };
  return (
    <Section title="Animation">
      <Form action={action} submit={saveGif}>
        <div class="pairs">
          <label class="field">
            Frames
            <input name="frames" type="number" min={1} max={1000} defaultValue={60} placeholder="One period" />
          </label>
          <label class="field">
            Generations a frame
            <input name="step" defaultValue="1" required {...action.fieldAttributes} />
          </label>
        </div>
        <p class="note">With no number of frames, it loops one period.</p>
        <Button icon={Download}>Save GIF</Button>
        <ActionStatus action={action}>Drawing…</ActionStatus>
      </Form>
    </Section>
  );
}
