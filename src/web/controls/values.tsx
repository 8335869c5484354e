// A register or a piece of memory, in a chosen base. A click asks where its value came from.
import type { JSX } from "preact";
import { castExpression } from "../../runner/places/places.js";
import { hex } from "../../isa/hex.js";
import { type Base } from "../state/preferences.js";
import { askWhy } from "../state/why.js";
import type { MemoryCell } from "../worker/views/memory.js";
import { Choice, labelled, type FieldProps } from "./fields.js";

const BASE_OPTIONS = labelled<Base>({
  hex: "Hex",
  signed: "Decimal",
  unsigned: "Unsigned",
  binary: "Binary",
  character: "Text",
});

export function BaseChoice({
  among,
  ...props
}: FieldProps<Base> & { among?: readonly Base[] | undefined }): JSX.Element {
  return <Choice {...props} isBare options={BASE_OPTIONS.filter(([base]) => among?.includes(base) ?? true)} />;
}

interface ValueProps {
  /** What the debugger calls it. */
  readonly expression: string;
  readonly name: string;
  readonly text: string;
  readonly isChanged: boolean;
  readonly isZero: boolean;
  /** The one of its group that Tab stops at. */
  readonly isFirst: boolean;
}

export function ValueButton({ expression, name, text, isChanged, isZero, isFirst }: ValueProps): JSX.Element {
  return (
    <button
      type="button"
      class={`value ${isChanged ? "changed" : isZero ? "zero" : ""}`}
      tabIndex={isFirst ? 0 : -1}
      aria-label={`${name} = ${text}${isChanged ? ", changed" : ""}`}
      title={`${name}: why this value?`}
      onClick={() => askWhy(expression)}
    >
      {text}
    </button>
  );
}

interface CellProps extends Pick<ValueProps, "text" | "isFirst"> {
  readonly cell: MemoryCell;
}

export function CellValue({ cell: { place, bits, isChanged }, ...rest }: CellProps): JSX.Element {
  const name = hex(place.address);
  return (
    <ValueButton {...rest} expression={castExpression(place, name)} name={name} isChanged={isChanged} isZero={!bits} />
  );
}
