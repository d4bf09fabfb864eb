// The Inspect panel: exact figures, identify and census, and the pattern's comments.

import { ListOrdered, ScanSearch } from "lucide-preact";

import { useEffect, useMemo } from "preact/hooks";
import type { Census, Identity } from "../../engine/types";
import { abbreviate, duration, withCommas, sizeOf } from "../../player/format";
import { Button, Facts, Section, useForgetting } from "../ui/controls";
import { newQuestion, QuestionStatus } from "../ui/question";
import { Curve } from "../ui/curve";
import { player } from "../work";
import { CensusResult, IdentityResult } from "./findings";

/** The most characters of comments that are shown. A file can have megabytes, which would freeze the page. */
const MOST_CHARACTERS = 20_000;

export function Inspect() {
  const comments = player.about.value?.comments.join("\n").trim();
  return (
    <>
      <Analysis />
      <Figures />
      {comments && (
        <Section title="Comments">
          <p class="comments">
            {comments.length > MOST_CHARACTERS ? `${comments.slice(0, MOST_CHARACTERS)}…` : comments}
          </p>
        </Section>
      )}
    </>
  );
}

function Analysis() {
  const question = useMemo(() => newQuestion<Identity | Census>("now", ({ kind }) => kind === "unknown"), []);
  useEffect(() => question.clear, []);
  useForgetting(question.clear);
  const analyse = (analysis: "identify" | "census") =>
    question.ask((tasks, copy, seconds) => tasks[analysis](copy, seconds));
  const found = question.answer.value;
  return (
    <>
      <div class="row">
        <Button icon={ScanSearch} isPrimary onClick={() => analyse("identify")}>
          Identify
        </Button>
        <Button icon={ListOrdered} onClick={() => analyse("census")}>
          Take a census
        </Button>
      </div>
      <QuestionStatus question={question} />
      <div role="status" data-figure="answer">
        {found && (
          <div class="answer">
            {"ships" in found ? <CensusResult census={found} /> : <IdentityResult identity={found} />}
          </div>
        )}
      </div>
    </>
  );
}

function Figures() {
  const figures = player.figures.value;
  if (!figures) return null;
  const { summary, populations, populationsSince, stepMilliseconds, fate } = figures;
  const box = summary.bounding_box;
  const states = Object.entries(summary.states ?? {}).map(([state, count]) => `${state}:\u00a0${withCommas(count)}`);
  // The curve is of floating-point numbers, which end at about 1.8e308.
  const format = (population: number) =>
    population < Number.MAX_VALUE ? abbreviate(BigInt(population).toString()) : "over 10^308";
  return (
    <>
      <Section title="Now">
        <Facts
          rows={[
            ["Generation", withCommas(summary.generation)],
            ["Population", withCommas(summary.population)],
            ["By state", states.join("\u2003")],
            ["Background", summary.background && `${summary.background}; the cells shown differ from it`],
            ["Box", box ? sizeOf(box) : "none"],
            ["From", box && `(${withCommas(box.x_min)}, ${withCommas(box.y_min)})`],
            ["To", box && `(${withCommas(box.x_max)}, ${withCommas(box.y_max)})`],
            ["Last step", stepMilliseconds !== null && duration(stepMilliseconds)],
            ["Fate", fate ?? "not seen to repeat"],
          ]}
        />
      </Section>
      <Section title="Population">
        {populations.length > 1 ? (
          <>
            <Curve class="large" populations={populations} />
            <p class="note">
              The {populations.length} generations that were shown since {abbreviate(populationsSince ?? "0")} had{" "}
              {format(Math.min(...populations))} to {format(Math.max(...populations))} cells. Any that were skipped are
              not in the curve.
            </p>
          </>
        ) : (
          <p class="note">Run the pattern to see its curve.</p>
        )}
      </Section>
    </>
  );
}
