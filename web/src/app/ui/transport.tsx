// The playback controls: play, step, speed, and going to a generation.

import { useComputed, useSignal } from "@preact/signals";
import { ArrowRightToLine, Pause, Play } from "lucide-preact";
import { useEffect } from "preact/hooks";
import { typedSpeed } from "../../../engine/pkg/life_web";
import { abbreviate } from "../../player/format";
import type { Speed } from "../../engine/types";
import { isSpeedOpen } from "../screen";
import { running } from "../commands";
import { player, stop } from "../work";
import { Button, CommandButton, Form, ActionError, useAsyncAction, VERBATIM } from "./controls";

/** The delay before the progress bar appears. For shorter work it would only flicker. */
const MILLISECONDS_UNTIL_PROGRESS = 400;

export function Transport() {
  const jump = useAsyncAction();
  const isTyping = useSignal(false);
  const goTo = (fields: (name: string) => string) => player.jump(fields("generation"));
  const play = useComputed(() => player.isRunning).value
    ? { label: "Pause", icon: Pause }
    : { label: "Play", icon: Play };
  return (
    <>
      <Progress />
      <div class="floating">
        <ActionError action={jump} />
      </div>
      {isSpeedOpen.value && <SpeedForm />}
      <div class="bar transport" role="group" aria-label="Run">
        <CommandButton command={running.reset} />
        <CommandButton command={running.back} />
        <CommandButton command={{ ...running.play, ...play }} class="play" />
        <CommandButton command={running.step} />
        <hr />
        <CommandButton command={running.slower} class="slim" />
        <button
          type="button"
          class="speed"
          aria-expanded={isSpeedOpen.value}
          data-tip="Set the speed and the step"
          onClick={() => (isSpeedOpen.value = !isSpeedOpen.value)}
        >
          {player.speed.value.description}
        </button>
        <CommandButton command={running.faster} class="slim" />
        <hr />
        <Form class="go" action={jump} submit={goTo}>
          <input
            id="generation"
            name="generation"
            aria-label="Go to generation"
            placeholder={isTyping.value ? "1e9, +100 or x, y" : "Go to…"}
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
          <button type="submit" class="icon" aria-label="Go" data-tip="Go to this generation or cell · G">
            <ArrowRightToLine size={18} aria-hidden />
          </button>
        </Form>
      </div>
    </>
  );
}

function SpeedForm() {
  const action = useAsyncAction();
  const { stepText, perSecond, description } = player.speed.value;
  const apply = (fields: (name: string) => string) => {
    player.setSpeed(JSON.parse(typedSpeed(fields("step"), Number(fields("rate")))) as Speed);
    isSpeedOpen.value = false;
  };
  return (
    <Form key={description} class="card speeds" action={action} submit={apply}>
      <div class="row">
        <label class="field">
          Generations a step
          <input name="step" defaultValue={stepText} required {...VERBATIM} {...action.fieldAttributes} />
        </label>
        <label class="field">
          Steps a second
          <input name="rate" type="number" min={1} max={60} defaultValue={perSecond} required />
        </label>
        <Button isPrimary>Set</Button>
      </div>
      <ActionError action={action} />
    </Form>
  );
}

/** Shows the whole seconds since it first appeared, added to some milliseconds before that. */
function Stopwatch({ head }: { head: number }) {
  const seconds = useSignal(0);
  useEffect(() => {
    const began = performance.now() - head;
    const timer = setInterval(() => (seconds.value = Math.floor((performance.now() - began) / 1000)), 250);
    return () => clearInterval(timer);
  }, []);
  return <span data-figure="elapsed">{seconds.value} s</span>;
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
        <small>
          {progress && `Now at ${abbreviate(progress.reached)}, after `}
          <Stopwatch head={MILLISECONDS_UNTIL_PROGRESS} />
        </small>
      </div>
      <Button onClick={stop}>Stop</Button>
    </div>
  );
}
