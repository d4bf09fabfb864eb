// A question about the pattern that a worker answers within a time limit, and that can be stopped or given more time.

import { type Signal, useSignal } from "@preact/signals";
import type { Remote } from "comlink";
import type { Tasks } from "../../engine/task-worker";
import type { Part, PatternCopy } from "../../engine/types";
import { copyOf } from "../work";
import { runTask } from "../workers";
import { ActionStatus, type AsyncAction, Button, useAsyncAction, useForgetting } from "./controls";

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
}

/**
 * Returns a component's question about a part of the pattern. `isCutShort` says whether more time may improve an answer. An
 * answer is about the pattern as it was, so opening or editing discards it, if `isOutdated` agrees.
 */
export function useQuestion<Answer>(
  part: Part,
  isCutShort: (answer: Answer) => boolean,
  isOutdated = () => true,
): Question<Answer> {
  const action = useAsyncAction();
  const [answer, retry] = [useSignal<Answer | undefined>(undefined), useSignal<(() => void) | undefined>(undefined)];
  const seconds = useSignal(FIRST_SECONDS);
  const clear = () => {
    action.stop();
    answer.value = retry.value = undefined;
  };
  useForgetting(() => isOutdated() && clear());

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
  return { action, answer, seconds, retry, ask };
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
