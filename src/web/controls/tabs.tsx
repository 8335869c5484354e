import type { ComponentChildren, JSX } from "preact";
import { rove } from "./roving.js";

interface TabsProps<T> {
  readonly label: string;
  /** The id of what the tabs switch. */
  readonly controls: string;
  readonly tabs: readonly (readonly [value: T, text: ComponentChildren])[];
  readonly value: T;
  readonly onChange: (value: T) => void;
}

export function Tabs<T>({ label, controls, tabs, value, onChange }: TabsProps<T>): JSX.Element {
  return (
    <div
      class="tabs"
      role="tablist"
      aria-label={label}
      onKeyDown={(event) => rove(event, "[role=tab]", "row")?.click()}
    >
      {tabs.map(([each, text]) => (
        <button
          key={each}
          type="button"
          role="tab"
          aria-controls={controls}
          aria-selected={each === value}
          tabIndex={each === value ? 0 : -1}
          onClick={() => onChange(each)}
        >
          {text}
        </button>
      ))}
    </div>
  );
}
