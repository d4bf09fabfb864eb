// The options bar of the current tool.

import { useSignal } from "@preact/signals";
import { Ellipsis } from "lucide-preact";
import { useEffect, useMemo } from "preact/hooks";
import { abbreviate } from "../../player/format";
import { IconButton } from "../../player/icon-button";
import { cssColour } from "../../player/stage";
import { builtinGroups } from "../catalogue";
import { type Command, editing, nudges } from "../commands";
import { reportErrors } from "../notices";
import { chosenState, drawState, fillPercent, pasteMode, setStamp, selection, stampName, tool } from "../tools";
import { player } from "../work";
import { CommandButton } from "./controls";
import { describeState } from "./status";

const PASTE_MODES = { or: "Add", copy: "Replace", xor: "XOR", and: "AND" };

export function ToolOptions() {
  if (tool.value === "draw" || tool.value === "erase") return <Drawing />;
  if (tool.value === "select") return <Selection />;
  return tool.value === "stamp" ? <Stamp /> : null;
}

const Buttons = ({ commands }: { commands: Command[] }) =>
  commands.map((it) => <CommandButton key={it.label} command={it} />);

/** Returns the address of a picture of the rule's icons in a column, once it is known that there are any. */
function useStateIcons(): string | undefined {
  /** The width of a swatch in CSS pixels, which must match the style sheet. */
  const SIDE = 18;
  const address = useSignal<string | undefined>(undefined);
  const { rule, colours } = player.about.value ?? {};
  useEffect(() => {
    player.send(async (runner) => {
      const icons = await runner.stateIcons(SIDE * player.stage.grain);
      address.value = icons && URL.createObjectURL(icons);
    });
    return () => URL.revokeObjectURL(address.peek() ?? "");
  }, [rule, String(colours)]);
  return address.value;
}

function Drawing() {
  const icons = useStateIcons();
  const colours = tool.value === "draw" ? (player.about.value?.colours ?? []) : [];
  const swatches = colours.map((colour, state) => (
    <button
      key={state}
      type="button"
      class="swatch"
      aria-label={`State ${state}`}
      title={describeState(state)}
      aria-pressed={state === drawState.value}
      onClick={() => (chosenState.value = state)}
    >
      <span
        style={{
          background: icons ? `url(${icons}) 0 ${(100 * state) / (colours.length - 1)}% / 100%` : cssColour(colour),
        }}
      />
      {state}
    </button>
  ));
  return (
    <div class="bar options drawing" role="group" aria-label="Drawing">
      <CommandButton command={editing.lines} />
      {colours.length > 2 && (
        <>
          <CommandButton command={editing.pick} />
          <div class="states">{swatches.slice(1)}</div>
          <span class="hint">{describeState(drawState.value)}</span>
        </>
      )}
    </div>
  );
}

/** The commands for a selection. A small screen shows one half of them at a time. */
function Selection() {
  const showsMore = useSignal(false);
  const { selectAll, cut, copy, paste, remove, turn, flipX, flipY, turnBack, shrink, eraseOutside, invert } = editing;
  return (
    <div class="bar options" role="group" aria-label="Selection" data-half={showsMore.value ? "second" : "first"}>
      <span class="hint" data-figure="selection">
        {selection.value?.map(abbreviate).join(" × ") ?? "Drag to select"}
      </span>
      <div class="first half">
        <Buttons commands={[selectAll, cut, copy, paste, remove]} />
        <hr />
        <Buttons commands={[editing.fill, flipX, flipY, turn]} />
      </div>
      <div class="second half">
        <Buttons commands={[turnBack, editing.partBack, editing.partOn]} />
        <hr />
        <Buttons commands={[shrink, eraseOutside, invert]} />
        <div class="nudges">
          <Buttons commands={nudges} />
        </div>
        <label class="density">
          <input
            type="range"
            min={1}
            max={100}
            aria-label="Density of the fill, in percent"
            value={fillPercent.value}
            onInput={(event) => (fillPercent.value = event.currentTarget.valueAsNumber)}
          />
          <span>Fill {fillPercent.value}%</span>
        </label>
      </div>
      <IconButton
        class="more"
        icon={Ellipsis}
        label="More"
        caption="More"
        isPressed={showsMore.value}
        onClick={() => (showsMore.value = !showsMore.value)}
      />
    </div>
  );
}

export function stampBuiltin(name: string): Promise<boolean> {
  return reportErrors("Could not stamp that", () => setStamp(name));
}

function Stamp() {
  const groups = useMemo(builtinGroups, []);
  const held = stampName.value;
  const { turn, turnBack, flipX, flipY, partBack, partOn, paste, inPlace } = editing;
  return (
    <div class="bar options" role="group" aria-label="Stamp">
      <select
        aria-label="Pattern to stamp"
        value={held}
        onChange={(event) => void stampBuiltin(event.currentTarget.value)}
      >
        {!groups.some(([, entries]) => entries.some(({ name }) => name === held)) && (
          <option value={held}>{held}</option>
        )}
        {groups.map(([group, entries]) => (
          <optgroup key={group} label={group}>
            {entries.map(({ name, title }) => (
              <option key={name} value={name}>
                {title}
              </option>
            ))}
          </optgroup>
        ))}
      </select>
      <select
        class="mode"
        aria-label="Way to stamp"
        value={pasteMode.value}
        onChange={(event) => (pasteMode.value = event.currentTarget.value)}
      >
        {Object.entries(PASTE_MODES).map(([mode, label]) => (
          <option key={mode} value={mode}>
            {label}
          </option>
        ))}
      </select>
      <Buttons commands={[paste, inPlace, turnBack, turn, flipX, flipY, partBack, partOn]} />
    </div>
  );
}
