// The Rule panel: the rule, the grid's edges, presets and rule files.

import { signal, useSignal } from "@preact/signals";
import { FolderOpen, Trash2 } from "lucide-preact";
import { useEffect } from "preact/hooks";
import { parseCount } from "../../../engine/pkg/life_web";
import { IconButton } from "../../player/icon-button";
import { addRuleFile, removeRuleFile, pickFiles, ruleNameOf } from "../import";
import { notifyOfForgetting, reportErrors } from "../notices";
import { runInWorker } from "../workers";
import { Button, Form, ActionError, Section, useAsyncAction, VERBATIM } from "../ui/controls";
import { player, ruleFiles, setRule } from "../work";
import { PRESETS } from "./presets";

/** The label of each topology, keyed by the letter that follows the colon in a rule string. */
const EDGES = {
  "": "None: an endless plane",
  P: "Dead beyond the edges",
  T: "Torus",
  K: "Klein bottle",
  C: "Cross-surface",
  S: "Sphere",
  M: "Mirrors",
};
const USUAL_SIDE = "128";

/** The canonical spelling of each preset, by name, for telling which one is the current rule. */
const spellings = signal<Map<string, string>>();

export function Rule() {
  const action = useAsyncAction();
  const { rule = "", grid = null } = player.about.value ?? {};
  const typed = useSignal(rule);
  useEffect(() => void (typed.value = rule), [rule, player.changes.value]);
  return (
    <>
      <Form action={action} submit={(fields) => setRule(fields("rule"))}>
        <div class="row">
          <label class="field">
            Rule
            <input
              name="rule"
              class="code"
              value={typed.value}
              onInput={(event) => (typed.value = event.currentTarget.value)}
              required
              {...VERBATIM}
              {...action.fieldAttributes}
            />
          </label>
          <Button isPrimary>Apply</Button>
        </div>
        <ActionError action={action} />
        <p class="note">
          A name, or a rule such as B36/S23, B2-a/S12, B2/S34H, 345/2/4 or R5,C0,M1,S34..58,B34..45,NM.
        </p>
      </Form>
      <Edges key={grid} rule={rule} grid={grid ?? ""} />
      <Presets rule={rule} />
      <RuleFiles />
    </>
  );
}

function Edges({ rule, grid }: { rule: string; grid: string }) {
  const action = useAsyncAction();
  const letter = useSignal(grid.charAt(0));
  // A side may have a twist or a shift after its length.
  const [width = USUAL_SIDE, height = width] = grid ? grid.slice(1).split(",") : [];
  const apply = (fields: (name: string) => string) => {
    const spelt = (name: string) =>
      fields(name)
        .trim()
        .replace(/^[^*+-]+/, (length) => parseCount(length));
    const [across, down] = [spelt("width"), spelt("height")];
    const twist = letter.value === "K" && !`${across}${down}`.includes("*") ? "*" : "";
    const sides = `${across}${twist},${down}`.replaceAll("*", letter.value === "K" ? "*" : "");
    return setRule(`${rule}:${letter.value}${letter.value === "" ? "" : letter.value === "S" ? across : sides}`);
  };
  const side = (name: string, label: string, value: string) => (
    <label class="field">
      {label}
      <input name={name} inputMode="numeric" defaultValue={value} required {...VERBATIM} {...action.fieldAttributes} />
    </label>
  );
  return (
    <Section title="Edges">
      <Form action={action} submit={apply}>
        <select
          aria-label="Edges"
          value={letter.value}
          onChange={(event) => (letter.value = event.currentTarget.value)}
        >
          {Object.entries(EDGES).map(([value, label]) => (
            <option key={value} value={value}>
              {label}
            </option>
          ))}
        </select>
        {(letter.value || grid) && (
          <div class="row">
            {letter.value && side("width", "Width", width)}
            {letter.value && letter.value !== "S" && side("height", "Height", height)}
            <Button>Set edges</Button>
          </div>
        )}
        <ActionError action={action} />
      </Form>
    </Section>
  );
}

function Presets({ rule }: { rule: string }) {
  useEffect(() => {
    if (spellings.value) return;
    const names = Object.values(PRESETS).flatMap((presets) => presets.map(([label, name = label]) => name));
    void reportErrors("Could not read the presets", async () => {
      const spelt = await runInWorker((services) => services.canonicalRules(names));
      spellings.value = new Map(names.map((name, at) => [name, spelt[at] ?? name]));
    });
  }, []);
  return Object.entries(PRESETS).map(([family, presets]) => (
    <Section key={family} title={family}>
      <div class="chips">
        {presets.map(([label, name = label]) => (
          <button
            key={name}
            type="button"
            title={spellings.value?.get(name)}
            aria-pressed={spellings.value?.get(name) === rule}
            onClick={() => void reportErrors(`Could not use ${label}`, () => setRule(name))}
          >
            {label}
          </button>
        ))}
      </div>
    </Section>
  ));
}

function RuleFiles() {
  const forget = async (file: File) => {
    await removeRuleFile(file.name);
    notifyOfForgetting(file.name, () => addRuleFile(file));
  };
  const item = (file: File) => (
    <li key={file.name}>
      <button
        type="button"
        onClick={() => void reportErrors(`Could not use ${file.name}`, () => setRule(ruleNameOf(file.name)))}
      >
        {file.name}
      </button>
      <IconButton
        icon={Trash2}
        label="Forget"
        onClick={() => void reportErrors("Could not forget that", () => forget(file))}
      />
    </li>
  );
  return (
    <Section title="Rule files">
      {ruleFiles.value.length > 0 ? (
        <ul class="list">{ruleFiles.value.map(item)}</ul>
      ) : (
        <p class="note">
          Golly's tables and trees run here too. This browser remembers those that you open, drop or paste.
        </p>
      )}
      <Button icon={FolderOpen} onClick={() => pickFiles(".rule,.table,.tree")}>
        Open a rule file
      </Button>
    </Section>
  );
}
