// Playing, the speed, and going to a generation.

import { useComputed, useSignal } from "@preact/signals";
import { ArrowRightToLine, Pause, Play } from "lucide-preact";
import { useEffect } from "preact/hooks";
import { describeSpeed } from "../../../engine/pkg/life_web";
import { brief } from "../../player/spelling";
import { running } from "../commands";
import { player, stop } from "../work";
import { Button, CommandButton, Form, Problem, useAttempt, VERBATIM } from "./controls";

/** Shorter work would only make a bar flicker. */
const MILLISECONDS_UNTIL_PROGRESS = 400;

export function Transport() {
  const jump = useAttempt();
  const isTyping = useSignal(false);
  const goTo = async (fields: (name: string) => string) => {
    await player.jump(fields("generation"));
    player.stage.focus();
  };
  const play = useComputed(() => player.isRunning).value
    ? { label: "Pause", icon: Pause }
    : { label: "Play", icon: Play };
  return (
    <>
      <Progress />
      <div class="floating">
        <Problem attempt={jump} />
      </div>
      <div class="bar transport" role="group" aria-label="Run">
        <CommandButton command={running.reset} />
        <CommandButton command={running.back} />
        <CommandButton command={{ ...running.play, ...play }} class="play" />
        <CommandButton command={running.step} />
        <hr />
        <CommandButton command={running.slower} class="slim" />
        <output class="speed" aria-label="Generations">
          {describeSpeed(player.speed.value)}
        </output>
        <CommandButton command={running.faster} class="slim" />
        <hr />
        <Form class="go" attempt={jump} submit={goTo}>
          <input
            id="generation"
            name="generation"
            aria-label="Go to generation"
            placeholder={isTyping.value ? "1e9 or 10^100" : "Go to…"}
            enterkeyhint="go"
            required
            onFocus={(event) => {
              event.currentTarget.select();
              isTyping.value = true;
            }}
            onBlur={() => {
              isTyping.value = false;
              jump.error.value = undefined;
            }}
            {...VERBATIM}
            {...jump.marks}
          />
          <button type="submit" class="icon" aria-label="Go" data-tip="Go to this generation · G">
            <ArrowRightToLine size={18} aria-hidden />
          </button>
        </Form>
      </div>
    </>
  );
}

function Progress() {
  const journey = player.journey.value;
  // A step that plays on from the last one is new work.
  const work = journey?.target ?? (player.calls.value > 0 ? "calls" : undefined);
  const longWork = useSignal<string | undefined>(undefined);
  useEffect(() => {
    const timer = setTimeout(() => (longWork.value = work), MILLISECONDS_UNTIL_PROGRESS);
    return () => {
      clearTimeout(timer);
      longWork.value = undefined;
    };
  }, [work]);
  if (work === undefined || longWork.value !== work) return null;
  return (
    <div class="card progress">
      <div>
        <span>{journey ? `Going to ${brief(journey.target)}` : "Working…"}</span>
        {journey ? <progress aria-label="Progress" value={journey.share} /> : <progress aria-label="Progress" />}
        {journey && <small>Now at {brief(journey.reached)}</small>}
      </div>
      <Button onClick={stop}>Stop</Button>
    </div>
  );
}
