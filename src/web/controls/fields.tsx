import type { JSX } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";

export interface FieldProps<T> {
  readonly label: string;
  /** The label is for screen readers only. */
  readonly isBare?: boolean;
  readonly value: T;
  readonly onChange: (value: T) => void;
}

export type Options<T> = readonly (readonly [value: T, text: string])[];

export function optionsOf<T>(values: readonly T[]): Options<T> {
  return values.map((value) => [value, String(value)]);
}

/** From the text for each value. */
export function labelled<T extends string>(texts: Readonly<Record<T, string>>): Options<T> {
  return Object.entries<string>(texts).filter((entry): entry is [T, string] => entry[0] in texts);
}

interface ChoiceProps<T> extends FieldProps<T> {
  readonly options: Options<T>;
}

export function Choice<T>({ label, isBare, value, options, onChange }: ChoiceProps<T>): JSX.Element {
  return (
    <label class="field">
      <span class={isBare ? "unseen" : ""}>{label}</span>
      <select
        aria-label={label}
        value={String(value)}
        onChange={({ currentTarget }) => onChange(options[currentTarget.selectedIndex]![0])}
      >
        {options.map(([each, text]) => (
          <option value={String(each)}>{text}</option>
        ))}
      </select>
    </label>
  );
}

/** For an `input` that takes names and expressions, which the browser should neither correct nor suggest. */
export const VERBATIM = { type: "text", spellcheck: false, autocomplete: "off" } as const;

interface EntryProps extends FieldProps<string> {
  readonly placeholder?: string | undefined;
  readonly size?: number;
  /** The id of a list of suggestions. */
  readonly list?: string;
  /** What is wrong with a value. One that has something wrong is not passed on. */
  readonly complaint?: (value: string) => string | undefined;
}

/** Half-typed text is not shown as wrong, but a form knows that it is. */
function mark(input: HTMLInputElement, complaint: string | undefined): void {
  input.setCustomValidity(complaint ?? "");
  input.removeAttribute("aria-invalid");
}

/** A line of text, which counts at Enter or on leaving. */
export function TextField({ label, isBare, value, onChange, complaint, ...rest }: EntryProps): JSX.Element {
  const input = useRef<HTMLInputElement>(null);
  // Set by hand, or each redrawing during a run would undo what is being typed.
  useLayoutEffect(() => {
    input.current!.value = value;
    mark(input.current!, undefined);
  }, [value]);
  return (
    <label class="field">
      <span class={isBare ? "unseen" : ""}>{label}</span>
      <input
        {...VERBATIM}
        {...rest}
        ref={input}
        onInput={({ currentTarget }) => mark(currentTarget, complaint?.(currentTarget.value.trim()))}
        onChange={({ currentTarget }) => {
          currentTarget.setAttribute("aria-invalid", String(!currentTarget.validity.valid));
          if (currentTarget.reportValidity()) onChange(currentTarget.value.trim());
        }}
      />
    </label>
  );
}

export function Count({ value, onChange, most, ...rest }: FieldProps<number> & { most: number }): JSX.Element {
  const complaint = (text: string): string | undefined =>
    /^[1-9]\d*$/.test(text) && Number(text) <= most ? undefined : `A whole number from 1 to ${most}`;
  return (
    <TextField
      {...rest}
      size={2}
      value={String(value)}
      complaint={complaint}
      onChange={(text) => onChange(Number(text))}
    />
  );
}

export function Tick({ label, value, onChange }: FieldProps<boolean>): JSX.Element {
  return (
    <label class="tick">
      <input type="checkbox" checked={value} onChange={({ currentTarget }) => onChange(currentTarget.checked)} />
      {label}
    </label>
  );
}
