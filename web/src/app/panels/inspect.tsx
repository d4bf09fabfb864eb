// The exact figures, and what the pattern is and becomes.

import { useSignal } from "@preact/signals";
import { ListOrdered, ScanSearch } from "lucide-preact";
import type { VNode } from "preact";
import { useEffect } from "preact/hooks";
import type { Census, Identity } from "../../engine/types";
import { brief, duration, grouped, sizeOf } from "../../player/spelling";
import { runJob } from "../thread";
import { Button, Facts, Section, useAttempt, Waiting } from "../ui/controls";
import { Curve } from "../ui/curve";
import { copyOf, player, openings } from "../work";
import { CensusResult, IdentityResult } from "./findings";

/** As on the command line. */
const FIRST_SECONDS = 10;
const LONGER = 6;
/** A file can have megabytes of comments, which would hold the page up. */
const MOST_CHARACTERS = 20_000;

export function Inspect() {
  const comments = player.about.value?.comments.join("\n").trim();
  return (
    <>
      <Questions />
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

function Questions() {
  const attempt = useAttempt();
  const answer = useSignal<{ result: VNode; retry?: () => void } | undefined>(undefined);
  const limit = useSignal(FIRST_SECONDS);
  // An answer is about the pattern that was asked of.
  useEffect(() => {
    attempt.stop();
    answer.value = undefined;
  }, [openings.value, player.changes.value]);

  function ask(question: "identify" | "census", seconds = FIRST_SECONDS): void {
    answer.value = undefined;
    limit.value = seconds;
    attempt.start(async (stop) => {
      const copy = await copyOf("now");
      const found = await runJob<Identity | Census>((services) => services[question](copy, seconds), stop);
      const result = "lifespan" in found ? <CensusResult census={found} /> : <IdentityResult identity={found} />;
      answer.value = { result, retry: found.kind === "unknown" ? () => ask(question, seconds * LONGER) : undefined };
    });
  }

  return (
    <>
      <div class="row">
        <Button icon={ScanSearch} isPrimary onClick={() => ask("identify")}>
          Identify
        </Button>
        <Button icon={ListOrdered} onClick={() => ask("census")}>
          Take a census
        </Button>
      </div>
      <Waiting attempt={attempt}>Looking for up to {limit.value} s…</Waiting>
      <div role="status" data-figure="answer">
        {answer.value && (
          <div class="answer">
            {answer.value.result}
            {answer.value.retry && <Button onClick={answer.value.retry}>Look for {limit.value * LONGER} s</Button>}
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
  const states = Object.entries(summary.states ?? {}).map(([state, count]) => `${state}:\u00a0${grouped(count)}`);
  const spelt = (population: number) => brief(BigInt(population).toString());
  return (
    <>
      <Section title="Now">
        <Facts
          rows={[
            ["Generation", grouped(summary.generation)],
            ["Population", grouped(summary.population)],
            ["By state", states.join("\u2003")],
            ["Background", summary.background && `${summary.background}; the cells shown differ from it`],
            ["Box", box ? sizeOf(box) : "none"],
            ["From", box && `(${grouped(box.x_min)}, ${grouped(box.y_min)})`],
            ["To", box && `(${grouped(box.x_max)}, ${grouped(box.y_max)})`],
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
              From {spelt(Math.min(...populations))} to {spelt(Math.max(...populations))} since generation{" "}
              {brief(populationsSince ?? "0")}
            </p>
          </>
        ) : (
          <p class="note">Run the pattern to see its curve.</p>
        )}
      </Section>
    </>
  );
}
