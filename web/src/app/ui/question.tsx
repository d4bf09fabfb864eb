// A question about the pattern that a worker answers within a time limit, and that can be stopped or given more time.

import { type Signal, signal } from "@preact/signals";
import type { Remote } from "comlink";
import type { Tasks } from "../../engine/task-worker";
import type { Part, PatternCopy } from "../../engine/types";
import { copyOf } from "../work";
import { runTask } from "../workers";
import { ActionStatus, type AsyncAction, Button, newAsyncAction } from "./controls";

/** The time limit of a first try, which is the command line's default for an analysis. */
const FIRST_SECONDS = 10;
/** The factor by which each retry lengthens the time limit. */
const RETRY_FACTOR = 6;

type Asking<Answer> = (tasks: Remote<Tasks>, copy: PatternCopy, seconds: number) => Promise<Answer>;

interface Question<Answer> {
  action: AsyncAction;
  answer: Signal<Answer | undefined>;
  seconds: Signal<number>;
  /** Asks again with more time. It is there only after an answer that ran out of time. */
  retry: Signal<(() => void) | undefined>;
  ask: (asking: Asking<Answer>) => void;
  /** Stops the work, and discards any answer or error. */
  clear: () => void;
}

/** Returns a question about a part of the pattern. `isCutShort` says whether more time may improve an answer. */
export function newQuestion<Answer>(part: Part, isCutShort: (answer: Answer) => boolean): Question<Answer> {
  const [action, answer, retry, seconds] = [
    newAsyncAction(),
    signal<Answer>(),
    signal<() => void>(),
    signal(FIRST_SECONDS),
  ];
  const clear = () => {
    action.stop();
    action.error.value = answer.value = retry.value = undefined;
  };

  function ask(asking: Asking<Answer>, limit = FIRST_SECONDS): void {
    clear();
    seconds.value = limit;
    action.start(async (stop) => {
      const copy = await copyOf(part);
      const found = await runTask((tasks) => asking(tasks, copy, limit), stop);
      answer.value = found;
      if (isCutShort(found)) retry.value = () => ask(asking, limit * RETRY_FACTOR);
    });
  }
  return { action, answer, seconds, retry, ask, clear };
}

/** Shows that a question is being worked on, or its error, or the offer to give it more time. */
export function QuestionStatus<Answer>({ question: { action, seconds, retry } }: { question: Question<Answer> }) {
  return (
    <>
      <ActionStatus action={action}>Looking for up to {seconds.value} s…</ActionStatus>
      {retry.value && <Button onClick={retry.value}>Look for {seconds.value * RETRY_FACTOR} s</Button>}
    </>
  );
}
