// The Inspect panel: exact figures, identify and census, and the pattern's comments.

import { useSignal } from "@preact/signals";
import { ListOrdered, ScanSearch } from "lucide-preact";
import type { VNode } from "preact";
import { useEffect } from "preact/hooks";
import type { Census, Identity } from "../../engine/types";
import { abbreviate, duration, withCommas, sizeOf } from "../../player/format";
import { runInWorker } from "../workers";
import { Button, Facts, Section, useAsyncAction, ActionStatus } from "../ui/controls";
import { Curve } from "../ui/curve";
import { copyOf, player, openings } from "../work";
import { CensusResult, IdentityResult } from "./findings";

/** The time limit of a first analysis, which is the command line's default. */
const FIRST_SECONDS = 10;
/** The factor by which each retry lengthens the time limit. */
const RETRY_FACTOR = 6;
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
  const action = useAsyncAction();
  const answer = useSignal<{ result: VNode; retry?: () => void } | undefined>(undefined);
  const limit = useSignal(FIRST_SECONDS);
  // A result describes the pattern as it was, so opening or editing discards it.
  useEffect(() => {
    action.stop();
    answer.value = undefined;
  }, [openings.value, player.changes.value]);

  function analyse(analysis: "identify" | "census", seconds = FIRST_SECONDS): void {
    answer.value = undefined;
    limit.value = seconds;
    action.start(async (stop) => {
      const copy = await copyOf("now");
      const found = await runInWorker<Identity | Census>((services) => services[analysis](copy, seconds), stop);
      const result = "ships" in found ? <CensusResult census={found} /> : <IdentityResult identity={found} />;
      answer.value = {
        result,
        retry: found.kind === "unknown" ? () => analyse(analysis, seconds * RETRY_FACTOR) : undefined,
      };
    });
  }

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
      <ActionStatus action={action}>Looking for up to {limit.value} s…</ActionStatus>
      <div role="status" data-figure="answer">
        {answer.value && (
          <div class="answer">
            {answer.value.result}
            {answer.value.retry && (
              <Button onClick={answer.value.retry}>Look for {limit.value * RETRY_FACTOR} s</Button>
            )}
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
  const format = (population: number) => abbreviate(BigInt(population).toString());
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
              From {format(Math.min(...populations))} to {format(Math.max(...populations))} since generation{" "}
              {abbreviate(populationsSince ?? "0")}
            </p>
          </>
        ) : (
          <p class="note">Run the pattern to see its curve.</p>
        )}
      </Section>
    </>
  );
}
