// What the variables view lists: registers, labelled data, and a call's arguments and stack.
import { passedTo } from "../../console/views/values.js";
import type { Frame } from "../../debugger/frames.js";
import type { Session } from "../../debugger/session.js";
import { savedRegisters } from "../../flow/routines.js";
import { FLOAT, REGISTER_NAMES, slotName, SPECIAL_REGISTERS } from "../../isa/registers.js";
import type { Label } from "../../program/program.js";
import { placeOf } from "../../program/source.js";
import { memoryPlace, realAt, wordAt, type MemoryPlace, type ValuePlace } from "../../runner/places/places.js";
import { kernelOf } from "../../syscalls/service.js";

export type ScopeItem = { readonly name: string } & (
  | { readonly kind: "place"; readonly place: ValuePlace; readonly isCharacter?: boolean }
  | {
      readonly kind: "array";
      readonly first: MemoryPlace;
      readonly length: number;
      /** `unknown` is for a variable of C, whose words would pass for its value. */
      readonly holds: "text" | "numbers" | "unknown";
    }
  | { readonly kind: "pc" }
  /** It is worked out, or of the past, and so cannot be set. */
  | { readonly kind: "fact"; readonly text: string }
);

export interface VariableScope {
  readonly name: string;
  readonly hint?: "arguments" | "locals" | "registers";
  readonly items: readonly ScopeItem[];
}

const MOST_STACK_WORDS = 256;

export function scopesOf(session: Session, frame: Frame): VariableScope[] {
  const registers = (names: readonly string[]): ScopeItem[] =>
    names.map((name) => ({ name, kind: "place", place: session.placeNamed(name) }));
  const singles = REGISTER_NAMES.slice(FLOAT);
  const doubles = singles.filter((_, i) => i % 2 === 0).map((name) => `${name}.d`);
  const passed = passedTo(session, frame).map((each): ScopeItem => ({ ...each, kind: "fact" }));
  const general: ScopeItem[] = [...registers(REGISTER_NAMES.slice(0, FLOAT)), { name: "$pc", kind: "pc" }];
  const scopes: VariableScope[] = [
    { name: "Registers", hint: "registers", items: general },
    { name: "Data", items: dataOf(session) },
    { name: "Arguments, as passed", hint: "arguments", items: passed },
    { name: "Stack frame", hint: "locals", items: stackOf(session, frame) },
    { name: "Floating point", hint: "registers", items: registers([...singles, ...doubles]) },
    { name: "Special registers", hint: "registers", items: registers([...SPECIAL_REGISTERS.keys()]) },
  ];
  return scopes.filter(({ items }) => items.length > 0);
}

function dataOf(session: Session): ScopeItem[] {
  const { program } = session.map;
  // In C, names that start with _ are the library's.
  const isOwn = ({ name, inMacro }: Label): boolean => !inMacro && !(kernelOf(program) && name.startsWith("_"));
  const labels = program.labels.filter((label) => label.kind === "data" && label.size > 0 && isOwn(label));
  const seen = new Set<string>();
  return labels.map((label) => {
    const { name, span, address } = label;
    const isRepeat = seen.has(name);
    seen.add(name);
    return { ...labelled(session, label), name: isRepeat ? `${name} (${span ? placeOf(span) : address})` : name };
  });
}

export function labelled({ map }: Session, { name, address, size, reals, holds }: Label): ScopeItem {
  const wanted =
    holds === "text" || holds === "bytes" ? 1 : holds === "halves" || (!holds && map.stops && size === 2) ? 2 : 4;
  const width = address % wanted === 0 && size >= wanted ? wanted : 1;
  const isReal = reals !== undefined && address % 4 === 0;
  const first = isReal ? realAt(address, reals.precision) : memoryPlace(address, width);
  const length = Math.floor((isReal ? reals.size : size) / first.width);
  if (holds === "text") return { name, kind: "array", first, length, holds };
  if (length <= 1) return { name, kind: "place", place: first };
  return { name, kind: "array", first, length, holds: map.stops && !holds && !reals ? "unknown" : "numbers" };
}

export function elementOf({ first, holds }: ScopeItem & { kind: "array" }, index: number): ScopeItem {
  const place = { ...first, address: (first.address + index * first.width) | 0 };
  return { name: `[${index}]`, kind: "place", place, isCharacter: holds === "text" };
}

function stackOf({ timeline, machine }: Session, { entry, address, top, bottom }: Frame): ScopeItem[] {
  if (entry === undefined || top === undefined || bottom === undefined || bottom >= top) return [];
  const saved = savedRegisters(timeline.flow, entry, address);
  const lowest = bottom & ~3;
  const count = Math.ceil((top - lowest) / 4);
  // Registers are saved at either end of a frame, which may hold a large array between.
  const indexes = Array.from({ length: Math.min(count, MOST_STACK_WORDS) }, (_, i) =>
    count > MOST_STACK_WORDS && i >= MOST_STACK_WORDS / 2 ? count - MOST_STACK_WORDS + i : i,
  );
  return indexes.flatMap((index): ScopeItem[] => {
    const at = lowest + 4 * index;
    const slot = saved.get(at - top);
    const name = `${at - bottom}($sp)${slot === undefined ? "" : ` saved ${slotName(slot)}`}`;
    return machine.peekWord(at) === undefined ? [] : [{ name, kind: "place", place: wordAt(at) }];
  });
}
