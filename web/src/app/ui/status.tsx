// The status card with the pattern's main figures, and the readout of the cursor and the scale.

import { abbreviate, abbreviateTo, FEWER_DIGITS, withCommas, scaleOf, sizeOf } from "../../player/format";
import { togglePanel } from "../screen";
import { cursor, cursorState } from "../tools";
import { player } from "../work";
import { Curve } from "./curve";

export function Status() {
  const [about, figures] = [player.about.value, player.figures.value];
  if (!about || !figures) return <h1 class="hidden">life</h1>;
  const { generation, population, bounding_box: box } = figures.summary;
  const [width, height] = player.stage.size.value;
  // The same sizes make the card one line high in layout.css.
  const shorten = (figure: string) =>
    width < 700 || height < 620 ? abbreviateTo(FEWER_DIGITS, figure) : abbreviate(figure);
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
            {shorten(generation)}
          </dd>
        </div>
        <div>
          <dt>
            Pop<span class="roomy">ulation</span>
          </dt>
          <dd data-figure="population" title={withCommas(population)}>
            {shorten(population)}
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

/** Returns a state's number and any name, as in "State 3: wire". */
export function describeState(state: number): string {
  return [`State ${state}`, player.about.value?.stateNames[state]].filter(Boolean).join(": ");
}

export function Position() {
  const cell = cursor.value?.map(abbreviate).join(", ");
  const [state, rate] = [cursorState.value, player.rateMeter.rate.value];
  return (
    <p class="position">
      {rate && <span data-figure="rate">{abbreviateTo(FEWER_DIGITS, rate)} gen/s</span>}
      {cell && state !== undefined && <span data-figure="state">{describeState(state)}</span>}
      {cell && <span data-figure="cursor">({cell})</span>}
      <span data-figure="scale">{scaleOf(player.stage.viewpoint.value)}</span>
    </p>
  );
}
