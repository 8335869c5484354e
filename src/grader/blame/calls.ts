// What a recorded call was given and what it did with an array. This is how a caller's mistake is told from its callee's.
import { argumentCount } from "../../flow/routines.js";
import { hex } from "../../isa/hex.js";
import { A0, A3, RA, SP } from "../../isa/registers.js";
import { listOf, quote } from "../../program/diagnostic.js";
import { dataRangeAt } from "../../program/layout.js";
import { entryNameAt, namesByAddress } from "../../program/program.js";
import { itemName, type Blame, type NamedArray } from "./evidence.js";
import { isWithin, type RecordedCall, type Recording } from "./recording.js";

const MOST_LISTED = 9;

export function recordedName({ machine: { program } }: Recording, { entry }: RecordedCall): string | undefined {
  return entryNameAt(program, entry) ?? namesByAddress(program).get(entry >>> 0);
}

export function quotedName(run: Recording, frame: RecordedCall): string {
  const name = recordedName(run, frame);
  return name === undefined ? (frame.parent ? "the routine" : "the main program") : quote(name);
}

export const isAddress = (run: Recording, value: number): boolean =>
  dataRangeAt(run.machine.program.layout, value) !== undefined;

/** The devices' addresses are also the small negative numbers, which are far commoner. */
export const recordedValueText = (run: Recording, value: number): string =>
  value > 0 && isAddress(run, value) && run.machine.program.layout.name === "Default" ? hex(value) : String(value);

/** The item that the step loads or stores. */
export function itemAt(run: Recording, data: NamedArray, step: number, kind: "load" | "store"): number | undefined {
  return run.effectsAt(step).access?.kind === kind ? data.place.indexAt(run.addressAt(step)) : undefined;
}

export function itemsRead(run: Recording, data: NamedArray, call: RecordedCall, isOwn = false): number[] {
  const items = new Set<number>();
  for (let step = call.start; step < Math.min(call.end, run.length); step++) {
    const item = itemAt(run, data, step, "load");
    if (item !== undefined && (!isOwn || run.frameAt(step) === call)) items.add(item);
  }
  return [...items];
}

/** A sentence. */
export function describeReads(data: NamedArray, items: readonly number[]): string {
  if (items.length === 0) return `It reads nothing of ${data.name}.`;
  if (items.length === data.place.length) return `It reads all of ${data.name}.`;
  if (items.length > MOST_LISTED) return `It reads ${items.length} of the ${data.place.length} items.`;
  const names = items.map((item) => itemName({ ...data, name: "" }, item));
  return `It reads ${data.name}${listOf(names, "and")}.`;
}

export const isSilent = (run: Recording, call: RecordedCall): boolean =>
  run.first(call.start, call.end, (step) => run.effectsAt(step).isSyscall) === undefined;

/** The outermost calls that begin in the turn and neither print nor read: they do its work. */
export function workOf(run: Recording, since: number): RecordedCall[] {
  const within = (call: RecordedCall): RecordedCall[] =>
    call.end <= since
      ? []
      : call.parent && call.start >= since && isSilent(run, call)
        ? [call]
        : call.children.flatMap(within);
  return within(run.frames[0]!);
}

/** What a call takes from its caller other than in `$a0` to `$a3`. To save a register is not to take it. */
function otherInputs(run: Recording, call: RecordedCall): number[] {
  const [values, set] = [[] as number[], new Set([SP, RA, 0])];
  for (let step = call.start + 1; step < Math.min(call.end, run.length); step++) {
    const { inputs, writes, access } = run.effectsAt(step);
    if (access?.kind === "load" && access.base === SP && !isWithin(call, run.storeTo(run.addressAt(step), step) ?? -1))
      values.push(run.resultAt(step));
    if (access?.kind === "store" && access.base === SP) continue;
    for (const { slot } of inputs) {
      if (!set.has(slot) && (slot < A0 || slot > A3)) values.push(run.valueOf(slot, step));
      set.add(slot);
    }
    for (const { slot } of writes) set.add(slot);
  }
  return values;
}

/** Whether the call is told which item to work on, by any convention: a row and then a column, an index or an address. */
function isToldOf(run: Recording, { place }: NamedArray, call: RecordedCall, item: number): boolean {
  const { columns = place.length } = place;
  const [row, column] = [Math.floor(item / columns), item % columns];
  if (call.args.some((value, i) => value === row && call.args[i + 1] === column)) return true;
  const taken = call.args.slice(0, argumentCount(run.flow, call.entry));
  const others = otherInputs(run, call);
  const given = [...taken, ...others];
  if (others.length > 0 && given.includes(row) && given.includes(column)) return true;
  const numbers = taken.filter((value) => !isAddress(run, value));
  return numbers.length < 2 && (numbers.includes(item) || given.includes(place.address + place.offsetOf(item)));
}

/** Whether the call is given the array, or reaches it by itself. */
export function concerns(run: Recording, data: NamedArray, call: RecordedCall): boolean {
  const { address } = data.place;
  return (
    call.args.includes(address) || itemsRead(run, data, call).length > 0 || otherInputs(run, call).includes(address)
  );
}

/** Blames the caller, if the call is not given the array and the item. */
export function wrongArguments(run: Recording, data: NamedArray, call: RecordedCall, item?: number): Blame | undefined {
  const hasArray = concerns(run, data, call);
  if (hasArray && (item === undefined || !data.place.columns || isToldOf(run, data, call, item))) return undefined;
  const args = call.args.slice(0, argumentCount(run.flow, call.entry));
  if (args.length === 0) return undefined;
  const given = args
    .map((value) => (value === data.place.address ? data.name : recordedValueText(run, value)))
    .join(", ");
  const subject = item === undefined ? data.name : itemName(data, item);
  return { step: call.start, reason: `it gives ${quotedName(run, call)} (${given}), for work on ${subject}.` };
}
