// The Help panel, which lists the gestures and the shortcuts.

import { groups, formatKey } from "../commands";
import { Section } from "../ui/controls";

type Row = [what: string, how: string[]];

const POINTER: Row[] = [
  ["Pan, with any tool", ["Middle button", "Two fingers"]],
  ["Zoom", ["Wheel", "Pinch"]],
  ["Zoom ten steps", ["Shift+Wheel"]],
  ["Flip a cell, or draw a line", ["Click", "Drag"]],
  ["Erase, while drawing", ["Right button"]],
  ["Move the selected cells", ["Drag them"]],
];

const CURSOR: Row[] = [
  ["Pan, or move the cursor or the selected cells", ["Arrows"]],
  ["Draw, erase or select on the way", ["Shift+Arrows"]],
  ["Draw, erase or stamp at the cursor", ["Enter"]],
  ["Zoom ten steps", ["PgUp", "PgDn"]],
  ["Stop, deselect or close", ["Esc"]],
];

export function Help() {
  const commands = Object.entries(groups).map(([title, commands]) => (
    <Sheet
      key={title}
      title={title}
      rows={commands.map(({ label, keys = [] }) => [label, keys.slice(0, 2).map(formatKey)])}
    />
  ));
  return (
    <>
      <p>
        Paste RLE anywhere, or drop a pattern file, a picture or a rule file. With an editing tool in hand, what you
        paste becomes the stamp.
      </p>
      <p class="note">Every figure is exact, unless it starts with ≈. All of it runs and stays in this browser.</p>
      <Sheet title="Mouse and touch" rows={POINTER} />
      <Sheet title="On the pattern" rows={CURSOR} />
      {commands}
    </>
  );
}

function Sheet({ title, rows }: { title: string; rows: Row[] }) {
  return (
    <Section title={title}>
      <dl class="keys">
        {rows.map(([what, how]) => (
          <div key={what}>
            <dt>{what}</dt>
            <dd>
              {how.map((key) => (
                <kbd key={key}>{key}</kbd>
              ))}
            </dd>
          </div>
        ))}
      </dl>
    </Section>
  );
}
