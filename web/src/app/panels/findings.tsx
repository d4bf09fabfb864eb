// Displays the results of `identify` and `census`.

import type { Census, Counted, Identity, Kind } from "../../engine/types";
import { abbreviate, withCommas, sizeOf } from "../../player/format";
import { Facts } from "../ui/controls";

const KINDS: Record<Kind, string> = {
  still_life: "Still life",
  oscillator: "Oscillator",
  spaceship: "Spaceship",
  linear_growth: "Linear growth",
  quadratic_growth: "Quadratic growth",
  dies: "It dies",
  settles: "It settles",
  unknown: "No answer yet",
};
/** The most kinds of object that a census lists. The ash of a large soup has hundreds. */
const MOST_ROWS = 200;

const nameOf = ({ name, apgcode }: Counted) => name ?? apgcode;
const ifAny = (number?: string | null) => number && withCommas(number);

/** Describes what a gun or a puffer adds in each period. */
function emission(objects: Counted[] | null | undefined, period: string | null | undefined): string | undefined {
  const emitted = objects?.map((object) => `${object.count} ${nameOf(object)}`).join(", ");
  return emitted && `${emitted} every ${withCommas(period ?? 1)} generations`;
}

/** Describes how long a pattern takes to settle, counted from the generation at which the census was taken. */
function describeLifespan({ lifespan, start }: Census): string | undefined {
  if (!lifespan) return undefined;
  if (lifespan === "0") return `0: it had settled by generation ${abbreviate(start)}`;
  return withCommas(lifespan) + (start === "0" ? "" : ` from generation ${abbreviate(start)}`);
}

/** The heading of a result: what kind of pattern it is, and how far that was checked if it is not proved. */
function Verdict(result: Identity | Census) {
  const { kind, start, checked_to: checkedTo } = result;
  const isLater = "mod" in result && result.period && result.proved && result.since !== start;
  const evidence = kind === "unknown" ? "It was run to generation" : "Not proved: on evidence up to generation";
  return (
    <>
      <h3>{isLater ? `It becomes: ${KINDS[kind].toLowerCase()}` : KINDS[kind]}</h3>
      {start !== "0" && <p class="note">Asked at generation {abbreviate(start)}.</p>}
      {checkedTo && (
        <p class="note">
          {evidence} {abbreviate(checkedTo)}.
        </p>
      )}
    </>
  );
}

export function IdentityResult({ identity }: { identity: Identity }) {
  const { min_population: least, max_population: most, emits, period, population_period } = identity;

  return (
    <>
      <Verdict {...identity} />
      <Facts
        rows={[
          ["Name", identity.name],
          ["Since generation", identity.since !== identity.start && ifAny(identity.since)],
          ["Period", ifAny(period)],
          ["No period up to", ifAny(identity.no_period_up_to)],
          ["Speed", identity.speed],
          ["Emits", emission(emits, period ?? population_period)],
          ["Mod", ifAny(identity.mod)],
          ["Heat", identity.heat?.toFixed(2)],
          ["Volatility", identity.volatility?.toFixed(2)],
          ["Cells", least && most && [...new Set([least, most])].map(withCommas).join(" to ")],
          ["Size", identity.bounding_box && sizeOf(identity.bounding_box)],
          ["Symmetry", identity.symmetry],
          ["Apgcode", identity.apgcode],
          ["Least rule", identity.min_rule],
          ["Greatest rule", identity.max_rule],
        ]}
      />
    </>
  );
}

export function CensusResult({ census }: { census: Census }) {
  const { partial, ships } = census;
  const escapes = ships.map((ship) => `${ship.count} ${nameOf(ship)} ${ship.direction}`);
  const objects = partial?.objects ?? census.objects;
  return (
    <>
      <Verdict {...census} />
      <Facts
        rows={[
          ["Lifespan", describeLifespan(census)],
          ["Emits", emission(partial?.emits, partial?.period)],
          ["Final cells", ifAny(census.population)],
          ["Escaping", escapes.join(", ")],
          ["Ash as of", partial && `generation ${withCommas(partial.generation)}`],
          ["Active cells", partial && withCommas(partial.active_population)],
        ]}
      />
      {objects.length > 0 && (
        <table>
          <thead>
            <tr>
              <th>Object</th>
              <th>Count</th>
            </tr>
          </thead>
          <tbody>
            {objects.slice(0, MOST_ROWS).map((object) => (
              <tr key={object.apgcode}>
                <td title={object.apgcode}>{nameOf(object)}</td>
                <td>{withCommas(object.count)}</td>
              </tr>
            ))}
          </tbody>
        </table>
      )}
      {objects.length > MOST_ROWS && <p class="note">And {withCommas(objects.length - MOST_ROWS)} rarer kinds.</p>}
    </>
  );
}
