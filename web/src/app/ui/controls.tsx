// The parts that bars and panels are made of.

import { type Signal, useSignal } from "@preact/signals";
import { CircleAlert, type LucideIcon } from "lucide-preact";
import type { ComponentChildren } from "preact";
import { useEffect, useId, useRef } from "preact/hooks";
import { isAbort } from "../../engine/errors";
import { IconButton } from "../../player/icon-button";
import { Message } from "../../player/message";
import { type Command, spellKey } from "../commands";
import { explain } from "../notices";

export function CommandButton({ command, ...rest }: { command: Command; class?: string }) {
  const key = command.keys?.[0];
  return (
    <IconButton
      {...rest}
      icon={command.icon}
      label={command.label}
      shortcut={key && spellKey(key)}
      isDisabled={command.canRun && !command.canRun()}
      isPressed={command.isOn?.()}
      onClick={() => void command.run()}
    />
  );
}

interface ButtonProps {
  icon?: LucideIcon;
  isPrimary?: boolean;
  /** Without it, the button submits its form. */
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

/** Work that a form starts, which may fail or be stopped. */
export interface Attempt {
  error: Signal<string | undefined>;
  isBusy: Signal<boolean>;
  /** For the field that the error is about. */
  marks: { "aria-invalid": boolean; "aria-describedby": string };
  start: (work: (stop: AbortSignal) => unknown) => void;
  stop: () => void;
}

/** A new start ends the last one, and so does closing the form. */
export function useAttempt(): Attempt {
  const [error, isBusy] = [useSignal<string | undefined>(undefined), useSignal(false)];
  const current = useRef<AbortController | undefined>(undefined);
  const id = useId();
  const stop = () => current.current?.abort();
  useEffect(() => stop, []);
  async function attempt(work: (stop: AbortSignal) => unknown): Promise<void> {
    stop();
    const own = (current.current = new AbortController());
    error.value = undefined;
    isBusy.value = true;
    try {
      await work(own.signal);
    } catch (failure) {
      if (!isAbort(failure) && current.current === own) error.value = explain(failure);
    }
    if (current.current === own) isBusy.value = false;
  }
  const marks = { "aria-invalid": error.value !== undefined, "aria-describedby": id };
  return { error, isBusy, marks, start: (work) => void attempt(work), stop };
}

export function Problem({ attempt }: { attempt: Attempt }) {
  return (
    <div id={attempt.marks["aria-describedby"]} role="alert">
      {attempt.error.value && (
        <p class="problem">
          <CircleAlert size={16} aria-hidden />
          <Message text={attempt.error.value} />
        </p>
      )}
    </div>
  );
}

/** For a job that has a worker of its own. */
export function Waiting({ attempt, children }: { attempt: Attempt; children: ComponentChildren }) {
  if (!attempt.isBusy.value) return <Problem attempt={attempt} />;
  return (
    <p class="waiting" role="status">
      <span class="spinner" />
      <span>{children}</span>
      <Button onClick={attempt.stop}>Stop</Button>
    </p>
  );
}

interface FormProps {
  attempt: Attempt;
  submit: (fields: (name: string) => string, stop: AbortSignal) => unknown;
  class?: string;
  children: ComponentChildren;
}

export function Form({ attempt, submit, children, ...rest }: FormProps) {
  return (
    <form
      {...rest}
      onInput={() => (attempt.error.value = undefined)}
      onSubmit={(event) => {
        event.preventDefault();
        const fields = new FormData(event.currentTarget);
        attempt.start((stop) => submit((name) => (fields.get(name) as string | null) ?? "", stop));
      }}
    >
      {children}
    </form>
  );
}

/** For a field that holds no words. */
export const VERBATIM = { autocomplete: "off", autocapitalize: "off", autocorrect: "off", spellcheck: false } as const;

interface ChoiceProps<T> {
  label: string;
  options: readonly (readonly [value: T, label: string])[];
  value: T;
  onChange: (value: T) => void;
}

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

/** Rows without a value are left out. */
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
