// What a call can be given, and how each kind of value lies in memory and in registers.
import type { Precision } from "../isa/operations.js";
import { A0, F12 } from "../isa/registers.js";
import type { Machine } from "../machine/machine.js";

export interface Bytes {
  readonly bytes: readonly number[];
}

/** Words, a string with its zero, or bytes. */
export type FlatData = readonly number[] | string | Bytes;

/** Among a list's items, data stands for a pointer to it. */
export type Data = readonly Item[] | string | Bytes;

export type Real = { readonly float: number } | { readonly double: number };

/** An address that is known only when the call is made: in one of its arguments, or at a label of the program's. */
export type Pointer = ({ readonly argument: number } | { readonly label: string }) & { readonly offset?: number };

/** A number or a real is passed as it is, and data by its address. */
export type Value = number | Real | Pointer | Data;

/** `inline` data lies within the list itself, as an array does in a C structure. */
export type Item = Value | { readonly inline: Data };

/** Lists within lists. */
export const MOST_NESTED = 500;

export const isList = (item: Item): item is readonly Item[] => Array.isArray(item);
export const isWords = (item: Item): item is readonly number[] =>
  isList(item) && item.every((each) => typeof each === "number");
export const isBytes = (item: Item): item is Bytes => typeof item === "object" && "bytes" in item;
export const isData = (item: Item): item is Data => typeof item === "string" || isList(item) || isBytes(item);
export const isFlat = (item: Item): item is FlatData => typeof item === "string" || isWords(item) || isBytes(item);
export const isReal = (item: Item): item is Real => isKnownBy(item, "float") || isKnownBy(item, "double");
export const isInline = (item: Item): item is { readonly inline: Data } => isKnownBy(item, "inline");
export const isPointer = (item: Item): item is Pointer => isKnownBy(item, "argument") || isKnownBy(item, "label");

/** Beside `bytes`, a suite may keep fields of its own, of any name. */
const isKnownBy = (item: Item, field: string): boolean => typeof item === "object" && field in item && !isBytes(item);

export const precisionOf = (real: Real): Precision => ("float" in real ? "single" : "double");
export const numberIn = (real: Real): number => ("float" in real ? real.float : real.double);
export const realOf = (value: number, precision: Precision): Real =>
  precision === "single" ? { float: value } : { double: value };

export function realsIn(item: Item): Real[] {
  if (isReal(item)) return [item];
  return isInline(item) ? realsIn(item.inline) : isList(item) && !isWords(item) ? item.flatMap(realsIn) : [];
}

export function bytesOf(machine: Machine, data: FlatData | Real): Uint8Array {
  if (typeof data === "string") return machine.encodeText(`${data}\0`);
  if (isBytes(data)) return Uint8Array.from(data.bytes);
  if (!isReal(data)) return new Uint8Array(new Int32Array(data).buffer);
  return new Uint8Array(("float" in data ? Float32Array : Float64Array).of(numberIn(data)).buffer);
}

const sizeOfScalar = (item: Item): number => (typeof item === "object" && "double" in item ? 8 : 4);

function alignmentOf(item: Item): number {
  if (!isInline(item)) return sizeOfScalar(item);
  return isList(item.inline) ? item.inline.reduce<number>((most, each) => Math.max(most, alignmentOf(each)), 4) : 1;
}

/** Where each item starts, and then where the last ends. Each is aligned as the directive for it would be. */
export function offsetsOf(machine: Machine, items: readonly Item[]): number[] {
  let end = 0;
  const starts = items.map((item) => {
    const start = (end + alignmentOf(item) - 1) & -alignmentOf(item);
    end = start + (isInline(item) ? sizeOf(machine, item.inline) : sizeOfScalar(item));
    return start;
  });
  return [...starts, end];
}

export function sizeOf(machine: Machine, data: Data): number {
  if (isWords(data)) return 4 * data.length;
  return isList(data) ? offsetsOf(machine, data).at(-1)! : bytesOf(machine, data).length;
}

/** A register, or some bytes among the arguments that are on the stack. */
export type Passing = { readonly slot: number } | { readonly offset: number; readonly end: number };

/** Reals take $f12 and $f14, and the others $a0 to $a3. What is left over goes on the stack, in order. */
export function passingOf(args: readonly Value[]): Passing[] {
  const general = [A0, A0 + 1, A0 + 2, A0 + 3];
  const real = [F12, F12 + 2];
  let end = 0;
  return args.map((value) => {
    const slot = (isReal(value) ? real : general).shift();
    if (slot !== undefined) return { slot };
    const offset = (end + sizeOfScalar(value) - 1) & -sizeOfScalar(value);
    end = offset + sizeOfScalar(value);
    return { offset, end };
  });
}
