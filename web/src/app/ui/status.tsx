// The status card with the pattern's main figures, and the readout of the cursor and the scale.

import { abbreviate, withCommas, scaleOf, sizeOf } from "../../player/format";
import { togglePanel } from "../screen";
import { cursor } from "../tools";
import { player } from "../work";
import { Curve } from "./curve";

export function Status() {
  const [about, figures] = [player.about.value, player.figures.value];
  if (!about || !figures) return <h1 class="hidden">life</h1>;
  const { generation, population, bounding_box: box } = figures.summary;
  const rule = [about.rule, about.grid].filter(Boolean).join(":");
  return (
    <header class="card status">
      <div class="title">
        <h1>{about.name?.slice(0, 200) ?? "Untitled"}</h1>
        <button type="button" class="chip" title={`Change the rule: ${rule}`} onClick={() => togglePanel("rule")}>
          {rule}
        </button>
      </div>
      <dl>
        <div>
          <dt>
            Gen<span class="roomy">eration</span>
          </dt>
          <dd data-figure="generation" title={withCommas(generation)}>
            {abbreviate(generation)}
          </dd>
        </div>
        <div>
          <dt>
            Pop<span class="roomy">ulation</span>
          </dt>
          <dd data-figure="population" title={withCommas(population)}>
            {abbreviate(population)}
          </dd>
        </div>
        <div class="roomy">
          <dt>Box</dt>
          <dd>{box ? sizeOf(box, abbreviate) : "none"}</dd>
        </div>
      </dl>
      <Curve class="roomy" populations={figures.populations} />
      <p class="fate" role="status">
        {figures.fate === "empty"
          ? "No cells yet. Draw some, or paste a pattern."
          : figures.fate && `It ${figures.fate}`}
      </p>
    </header>
  );
}

export function Position() {
  const cell = cursor.value?.map(abbreviate).join(", ");
  return (
    <p class="position">
      {cell && <span data-figure="cursor">({cell})</span>}
      <span data-figure="scale">{scaleOf(player.stage.viewpoint.value)}</span>
    </p>
  );
}
