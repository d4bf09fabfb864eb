// The playback controls: play, step, speed, and going to a generation.

import { useComputed, useSignal } from "@preact/signals";
import { ArrowRightToLine, Pause, Play } from "lucide-preact";
import { useEffect } from "preact/hooks";
import { describeSpeed } from "../../../engine/pkg/life_web";
import { abbreviate } from "../../player/format";
import { running } from "../commands";
import { player, stop } from "../work";
import { Button, CommandButton, Form, ActionError, useAsyncAction, VERBATIM } from "./controls";

/** The delay before the progress bar appears. For shorter work it would only flicker. */
const MILLISECONDS_UNTIL_PROGRESS = 400;

export function Transport() {
  const jump = useAsyncAction();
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
        <ActionError action={jump} />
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
        <Form class="go" action={jump} submit={goTo}>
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
            {...jump.fieldAttributes}
          />
          <button type="submit" class="icon" aria-label="Go" data-tip="Go to this generation · G">
            <ArrowRightToLine size={18} aria-hidden />
          </button>
        </Form>
      </div>
    </>
  );
}

/** Shows a progress bar and a Stop button once a step, a jump or a call has gone on for a while. */
function Progress() {
  const progress = player.progress.value;
  // Work is identified by its target, so that each step of playback restarts the delay.
  const work = progress?.target ?? (player.calls.value > 0 ? "calls" : undefined);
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
        <span>{progress ? `Going to ${abbreviate(progress.target)}` : "Working…"}</span>
        {progress ? <progress aria-label="Progress" value={progress.share} /> : <progress aria-label="Progress" />}
        {progress && <small>Now at {abbreviate(progress.reached)}</small>}
      </div>
      <Button onClick={stop}>Stop</Button>
    </div>
  );
}
