// Links, files and embedding.

import { useSignal } from "@preact/signals";
import { Code, Copy, Download, Link } from "lucide-preact";
import type { Output } from "../../engine/jobs";
import { makeLink, pageAddress } from "../link";
import { notify } from "../notices";
import { isDark } from "../settings";
import { copyCells, save, textOf, toClipboard } from "../take";
import { Button, Form, Section, useAttempt, Waiting } from "../ui/controls";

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

async function embedding(stop: AbortSignal): Promise<string> {
  const script = new URL("life-viewer.js", pageAddress());
  const text = (await textOf("now", stop)).replaceAll("&", "&amp;").replaceAll("<", "&lt;");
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

/** It shows the text too, for a browser that keeps the clipboard to itself. */
function Copier({ icon, label, what, isPrimary, make, children }: CopierProps) {
  /** Laying out more would hold the page up. */
  const MOST_SHOWN = 20_000;
  const attempt = useAttempt();
  const made = useSignal("");
  const copy = async (stop: AbortSignal) => {
    await toClipboard(make(stop).then((text) => (made.value = text)));
    notify({ title: `Copied the ${what}` });
  };
  return (
    <>
      <p class="note">{children}</p>
      <Button icon={icon} isPrimary={isPrimary} onClick={() => attempt.start(copy)}>
        {label}
      </Button>
      <Waiting attempt={attempt}>Making the {what}…</Waiting>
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
  const attempt = useAttempt();
  const saver = (output: Output) => () => attempt.start((stop) => save(output, stop));
  return (
    <Section title="This generation">
      <div class="pairs">
        <Button icon={Copy} onClick={() => attempt.start((stop) => copyCells("now", stop))}>
          Copy RLE
        </Button>
        <Button icon={Download} onClick={saver({ format: "rle" })}>
          Save RLE
        </Button>
        <Button icon={Download} onClick={saver({ format: "mc" })}>
          Save macrocell
        </Button>
        <Button icon={Download} onClick={saver({ format: "png", isDark: isDark.value })}>
          Save PNG
        </Button>
      </div>
      <Waiting attempt={attempt}>Writing…</Waiting>
    </Section>
  );
}

function Animation() {
  const attempt = useAttempt();
  const saveGif = (fields: (name: string) => string, stop: AbortSignal) => {
    const frames = fields("frames") ? Number(fields("frames")) : undefined;
    return save({ format: "gif", isDark: isDark.value, frames, generationsPerFrame: fields("step") }, stop);
  };
  return (
    <Section title="Animation">
      <Form attempt={attempt} submit={saveGif}>
        <div class="pairs">
          <label class="field">
            Frames
            <input name="frames" type="number" min={1} max={1000} defaultValue={60} placeholder="One period" />
          </label>
          <label class="field">
            Generations a frame
            <input name="step" defaultValue="1" required {...attempt.marks} />
          </label>
        </div>
        <p class="note">With no number of frames, it loops one period.</p>
        <Button icon={Download}>Save GIF</Button>
        <Waiting attempt={attempt}>Drawing…</Waiting>
      </Form>
    </Section>
  );
}
