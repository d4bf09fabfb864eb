// The shared components that toolbars and panels are built from.

import { type Signal, signal } from "@preact/signals";
import { CircleAlert, type LucideIcon } from "lucide-preact";
import type { ComponentChildren } from "preact";
import { useEffect, useId, useMemo } from "preact/hooks";
import { isAbort } from "../../engine/errors";
import type { Edit } from "../../engine/types";
import { IconButton } from "../../player/icon-button";
import { Message } from "../../player/message";
import { type Command, formatKey } from "../commands";
import { releaseFocus } from "../focus";
import { openings, player } from "../work";
import { explain } from "../notices";

export function CommandButton({ command, ...rest }: { command: Command; class?: string }) {
  const key = command.keys?.[0];
  return (
    <IconButton
      {...rest}
      icon={command.icon}
      label={command.label}
      caption={command.caption ?? command.label}
      shortcut={key && formatKey(key)}
      isDisabled={command.canRun && !command.canRun()}
      isPressed={command.isOn?.()}
      onClick={() => void command.run()}
    />
  );
}

interface ButtonProps {
  icon?: LucideIcon;
  isPrimary?: boolean;
  /** The click handler. A button without one submits its form. */
  onClick?: () => unknown;
  children: ComponentChildren;
}

export function Button({ icon: Icon, isPrimary, onClick, children }: ButtonProps) {
  return (
    <button type={onClick ? "button" : "submit"} class={isPrimary ? "button primary" : "button"} onClick={onClick}>
      {Icon && <Icon size={16} aria-hidden />}
      {children}
    </button>
  );
}

export function Section({ title, children }: { title: string; children: ComponentChildren }) {
  return (
    <section>
      <h3>{title}</h3>
      {children}
    </section>
  );
}

/** The state of an asynchronous action that a form starts, which may fail or be cancelled. */
export interface AsyncAction {
  error: Signal<string | undefined>;
  isBusy: Signal<boolean>;
  /** The ARIA attributes to spread on the field that the error is about. */
  readonly fieldAttributes: { "aria-invalid": boolean; "aria-describedby": string };
  start: (work: (stop: AbortSignal) => unknown) => void;
  stop: () => void;
}

/**
 * Calls `forget` now, and whenever a pattern is opened or edited, for a result or an error that is about the pattern as it was.
 * Returns the function that ends this.
 */
export function forgetOnChange(forget: (edit?: Edit["do"]) => unknown): () => void {
  const ends = [openings.subscribe(() => void forget()), player.changes.subscribe(() => void forget(player.lastEdit))];
  return () => ends.forEach((end) => end());
}

export const useForgetting = (forget: () => unknown) => useEffect(() => forgetOnChange(forget), []);

let actionsMade = 0;

/** Returns a new action. Starting it again cancels the previous run. */
export function newAsyncAction(): AsyncAction {
  const [error, isBusy, id] = [signal<string>(), signal(false), `action-${actionsMade++}`];
  let current: AbortController | undefined;
  const stop = () => current?.abort();
  async function run(work: (stop: AbortSignal) => unknown): Promise<void> {
    stop();
    const own = (current = new AbortController());
    error.value = undefined;
    isBusy.value = true;
    try {
      await work(own.signal);
    } catch (failure) {
      if (!isAbort(failure) && current === own) error.value = explain(failure);
    }
    if (current === own) isBusy.value = false;
  }
  return {
    error,
    isBusy,
    get fieldAttributes() {
      return { "aria-invalid": error.value !== undefined, "aria-describedby": id };
    },
    start: (work) => void run(work),
    stop,
  };
}

/** Returns a component's own action, which unmounting cancels. A change of the pattern clears its error. */
export function useAsyncAction(): AsyncAction {
  const action = useMemo(newAsyncAction, []);
  useEffect(() => action.stop, []);
  useForgetting(() => (action.error.value = undefined));
  return action;
}

/** Shows an action's error, if it has one. */
export function ActionError({ action }: { action: AsyncAction }) {
  return (
    <div id={action.fieldAttributes["aria-describedby"]} role="alert">
      {action.error.value && (
        <p class="problem">
          <CircleAlert size={16} aria-hidden />
          <Message text={action.error.value} />
        </p>
      )}
    </div>
  );
}

/** Shows a spinner and a Stop button while an action runs in a worker of its own, and any error afterwards. */
export function ActionStatus({ action, children }: { action: AsyncAction; children: ComponentChildren }) {
  if (!action.isBusy.value) return <ActionError action={action} />;
  return (
    <p class="waiting" role="status">
      <span class="spinner" />
      <span>{children}</span>
      <Button onClick={action.stop}>Stop</Button>
    </p>
  );
}

interface FormProps {
  action: AsyncAction;
  submit: (fields: (name: string) => string, stop: AbortSignal) => unknown;
  class?: string;
  children: ComponentChildren;
}

/** A form that runs `submit` as an action, with a function that gives each field's value. Typing clears the error, and success releases the focus. */
export function Form({ action, submit, children, ...rest }: FormProps) {
  return (
    <form
      {...rest}
      onInput={() => (action.error.value = undefined)}
      onSubmit={(event) => {
        event.preventDefault();
        const form = event.currentTarget;
        const fields = new FormData(form);
        action.start(async (stop) => {
          await submit((name) => (fields.get(name) as string | null) ?? "", stop);
          if (form.querySelector("input:focus, textarea:focus")) releaseFocus(form);
        });
      }}
    >
      {children}
    </form>
  );
}

/** The attributes that turn off autocorrection and the like, for a field that holds code instead of words. */
export const VERBATIM = { autocomplete: "off", autocapitalize: "off", autocorrect: "off", spellcheck: false } as const;

interface ChoiceProps<T> {
  label: string;
  options: readonly (readonly [value: T, label: string])[];
  value: T;
  onChange: (value: T) => void;
}

/** A group of radio buttons. */
export function Choice<T>({ label, options, value, onChange }: ChoiceProps<T>) {
  const name = useId();
  return (
    <fieldset class="choice">
      <legend>{label}</legend>
      <div>
        {options.map(([option, text]) => (
          <label key={text}>
            <input type="radio" name={name} checked={option === value} onChange={() => onChange(option)} />
            <span>{text}</span>
          </label>
        ))}
      </div>
    </fieldset>
  );
}

/** A list of labels and values. Rows without a value are left out, and long numbers may wrap after a comma. */
export function Facts({ rows }: { rows: [label: string, value: string | null | undefined | false][] }) {
  const row = ([label, value]: (typeof rows)[number]) => (
    <div key={label}>
      <dt>{label}</dt>
      <dd>
        {String(value)
          .split(/(?<=,)/)
          .flatMap((group) => [group, <wbr />])}
      </dd>
    </div>
  );
  return <dl class="facts">{rows.filter(([, value]) => value).map(row)}</dl>;
}
