// The options bar of the current tool.

import { useMemo } from "preact/hooks";
import { builtins } from "../../../engine/pkg/life_web";
import type { Builtin } from "../../engine/types";
import { abbreviate } from "../../player/format";
import { cssColour } from "../../player/stage";
import { editing } from "../commands";
import { reportErrors } from "../notices";
import { chosenState, drawState, fillPercent, setStamp, selection, stampName, tool } from "../tools";
import { player } from "../work";
import { CommandButton } from "./controls";

export function ToolOptions() {
  const hasStates = (player.about.value?.colours.length ?? 0) > 2;
  if (tool.value === "draw" && hasStates) return <States />;
  if (tool.value === "select") return <Selection />;
  return tool.value === "stamp" ? <Stamp /> : null;
}

function States() {
  const swatches = player.about.value?.colours.map((colour, state) => (
    <button
      key={state}
      type="button"
      class="swatch"
      aria-label={`State ${state}`}
      aria-pressed={state === drawState.value}
      onClick={() => {
        chosenState.value = state;
      }}
    >
      <span style={{ background: cssColour(colour) }} />
      {state}
    </button>
  ));
  return (
    <div class="bar states" role="group" aria-label="State to draw">
      {swatches?.slice(1)}
    </div>
  );
}

const Turns = () =>
  [editing.turn, editing.flipX, editing.flipY].map((it) => <CommandButton key={it.label} command={it} />);

function Selection() {
  return (
    <div class="bar options" role="group" aria-label="Selection">
      <span class="hint" data-figure="selection">
        {selection.value?.map(abbreviate).join(" × ") ?? "Drag to select"}
      </span>
      <CommandButton command={editing.selectAll} />
      <CommandButton command={editing.cut} />
      <CommandButton command={editing.copy} />
      <CommandButton command={editing.paste} />
      <CommandButton command={editing.remove} />
      <hr />
      <Turns />
      <hr />
      <div class="density">
        <CommandButton command={editing.fill} />
        <input
          type="range"
          min={1}
          max={100}
          aria-label="Density of the fill, in percent"
          value={fillPercent.value}
          onInput={(event) => (fillPercent.value = event.currentTarget.valueAsNumber)}
        />
        <span>{fillPercent.value}%</span>
      </div>
    </div>
  );
}

export function stampBuiltin(name: string): Promise<boolean> {
  return reportErrors("Could not stamp that", () => setStamp(name));
}

function Stamp() {
  const choices = useMemo(() => JSON.parse(builtins()) as Builtin[], []);
  const held = stampName.value;
  return (
    <div class="bar options" role="group" aria-label="Stamp">
      <select
        aria-label="Pattern to stamp"
        value={held}
        onChange={(event) => void stampBuiltin(event.currentTarget.value)}
      >
        {!choices.some(({ name }) => name === held) && <option value={held}>{held}</option>}
        {choices.map(({ name, title }) => (
          <option key={name} value={name}>
            {title ?? name}
          </option>
        ))}
      </select>
      <Turns />
      <CommandButton command={editing.paste} />
    </div>
  );
}
