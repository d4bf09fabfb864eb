// The Help panel, which explains the words of the page, and lists the gestures and the shortcuts.

import { groups, formatKey } from "../commands";
import { Section } from "../ui/controls";

type Row = [what: string, how: string[]];

const POINTER: Row[] = [
  ["Pan, with any tool", ["Middle button", "Two fingers"]],
  ["Zoom", ["Wheel", "Pinch"]],
  ["Zoom ten steps", ["Shift+Wheel"]],
  ["Flip a cell", ["Click"]],
  ["Draw, or erase if begun on a live cell", ["Drag"]],
  ["Draw a straight line", ["Shift+Drag"]],
  ["Pick a cell's state", ["Alt+Click"]],
  ["Erase, while drawing", ["Right button"]],
  ["Move the selected cells", ["Drag them"]],
  ["Adjust the selection", ["Drag a corner"]],
];

const CURSOR: Row[] = [
  ["Pan, or move the cursor or the selected cells", ["Arrows"]],
  ["Draw, erase or select on the way", ["Shift+Arrows"]],
  ["Draw, erase or stamp at the cursor", ["Enter"]],
  ["Zoom ten steps", ["PgUp", "PgDn"]],
  ["Stop, deselect or close", ["Esc"]],
];

const WORDS: Record<string, string> = {
  Generation: "One tick of the clock, in which all cells change at once.",
  Population: "The number of live cells.",
  Period:
    "The generations after which a pattern repeats: in place for an oscillator, elsewhere for a spaceship. A still life never changes.",
  Mod: "The generations after which it repeats if turns and mirror images count too.",
  Heat: "The average number of cells that are born or die in a generation.",
  Volatility: "The share of its cells that ever change.",
  Census: "The list of objects that a pattern settles into. Its lifespan is the generations that this takes.",
  Parent: "A pattern that becomes this one in the next generation.",
  RLE: "The usual text form of a pattern, as in bo$2bo$3o! for a glider.",
};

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
        John Conway's Game of Life is played on an endless grid. In each generation a live cell survives if two or three
        of its eight neighbours live, and a dead cell is born if exactly three do. That rule is written B3/S23.{" "}
        <a href="manual/web.html" target="_blank">
          Read the manual
        </a>
      </p>
      <p>
        Paste RLE anywhere, or drop a pattern file, a picture or a rule file. With an editing tool in hand, what you
        paste becomes the stamp.
      </p>
      <p class="note">Every figure is exact, unless it starts with ≈. All of it runs and stays in this browser.</p>
      <details>
        <summary>What the words mean</summary>
        <dl class="words">
          {Object.entries(WORDS).map(([word, meaning]) => (
            <div key={word}>
              <dt>{word}</dt>
              <dd>{meaning}</dd>
            </div>
          ))}
        </dl>
      </details>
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
