// A run that is one call of one routine, with given registers and memory. The grader tests routines this way, and
// `--call` repeats such a test, so both set the machine up here.
import { KEPT, membersOf, TEMPORARIES } from "../isa/convention.js";
import { hex } from "../isa/hex.js";
import type { Precision } from "../isa/operations.js";
import { FLOAT, registerName, SP } from "../isa/registers.js";
import type { Machine } from "../machine/machine.js";
import { Complaint } from "../program/complaint.js";
import { quote } from "../program/diagnostic.js";
import { dataRangeAt, endOf } from "../program/layout.js";
import { labelNamed, type Program } from "../program/program.js";
import { writeBuffer } from "../syscalls/buffers.js";
import { putReal } from "../syscalls/java-numbers.js";
import {
  bytesOf,
  isData,
  isFlat,
  isInline,
  isList,
  isPointer,
  isReal,
  isWords,
  numberIn,
  offsetsOf,
  passingOf,
  precisionOf,
  realsIn,
  sizeOf,
  type Data,
  type Pointer,
  type Real,
  type Value,
} from "./values.js";

export interface Call {
  readonly routine: string;
  readonly args: readonly Value[];
  readonly registers: readonly (readonly [slot: number, value: Value])[];
  /** What to store at places that `addressOfData` knows. */
  readonly memory: readonly (readonly [place: string, data: Data])[];
  /** How far above $sp the fifth argument lies. */
  readonly stackArguments?: number | undefined;
  /** The indexes of `args`, in the order in which the routine takes them. */
  readonly order?: readonly number[] | undefined;
}

/** Data that was put in memory for the call. */
export interface DataBlock {
  readonly start: number;
  readonly size: number;
  readonly data: Data;
  /** The index in `blocks` of what it is, or is reached from. Undefined if that is among the call's `memory`. */
  readonly owner: number | undefined;
}

export interface PreparedCall {
  readonly entry: number;
  /** For each of `args`, and then each of `registers`, that is data. */
  readonly blocks: readonly (DataBlock | undefined)[];
  /** The data that is reached through pointers in other data. */
  readonly inner: readonly DataBlock[];
  /** The registers that were given values. */
  readonly slots: readonly number[];
  /** That of the first real that was given, and so likely that of the result. */
  readonly precision: Precision | undefined;
}

/** The program lacks a label that the call names. A grader holds this against the program, and not the suite. */
export class MissingLabel extends Complaint {
  /** `lack` follows "has", as "no label `x`" does. */
  constructor(
    readonly lack: string,
    hint?: string,
  ) {
    super(`the program has ${lack}`, hint);
  }
}

/** The convention has the caller leave room on the stack for the first four arguments too. */
export const STACK_ARGUMENTS = 16;
export const STACK_OFFSET = "a multiple of 4, from 0 to 1024";
export const isStackOffset = (offset: number): boolean => offset >= 0 && offset <= 1024 && offset % 4 === 0;
/** Each block has this many bytes on either side, so that a stray store can be seen. */
export const MARGIN = 256;
const MARGIN_WORDS = MARGIN / 4;
/** What the caller has left in each register, plus its number. A 0 would hide a result or a counter that is never set. */
export const CALLERS_VALUE = 7700;
export const CALLERS_REGISTERS = membersOf(KEPT | TEMPORARIES);
const KEPT_REGISTERS = membersOf(KEPT);

export const orderOf = ({ args, order }: Call): readonly number[] => order ?? args.map((_, i) => i);

/** A place is a label, a label and an offset as in `table+8`, or an address. */
export function addressOfData({ labels, layout }: Program, place: string): number {
  if (/^\d/.test(place)) {
    if (dataRangeAt(layout, Number(place))) return Number(place) | 0;
    throw new Complaint(`there is no memory for data at ${hex(Number(place))}`);
  }
  const [label = "", offset = 0] = place.split("+");
  const address = labelNamed(labels, label)?.address;
  if (address !== undefined && dataRangeAt(layout, address)) return (address + Number(offset)) | 0;
  throw new MissingLabel(`no data labelled ${quote(label)}`);
}

export function addressOfPointer({ labels }: Program, blocks: PreparedCall["blocks"], pointer: Pointer): number {
  const base = "label" in pointer ? labelNamed(labels, pointer.label)?.address : blocks[pointer.argument]?.start;
  if (base !== undefined) return (base + (pointer.offset ?? 0)) | 0;
  throw "label" in pointer
    ? new MissingLabel(`no label ${quote(pointer.label)}`)
    : new Complaint(`args[${pointer.argument}] is not data, so nothing can point into it`);
}

export function requireRoomIn(slot: number, real: Real): void {
  if ("double" in real && (slot < FLOAT || slot % 2 === 1))
    throw new Complaint(`${registerName(slot)} cannot hold a double, which needs an even register such as $f2`);
}

/** Sets the registers and memory. */
export function prepareCall(machine: Machine, call: Call): PreparedCall {
  const { routine, args, registers, memory, stackArguments = STACK_ARGUMENTS } = call;
  const entry = labelNamed(machine.program.labels, routine)?.address;
  if (entry === undefined || !machine.code.fetch(entry | 0))
    throw new MissingLabel(`no routine named ${quote(routine)}`, "Names are case-sensitive.");

  const order = orderOf(call);
  const values = [...args, ...registers.map(([, value]) => value)];
  const placer = new Placer(machine, values, [...order, ...registers.map((_, i) => args.length + i)]);
  const slots = [...KEPT_REGISTERS];
  const give = (slot: number, index: number): void => {
    const value = values[index]!;
    if (isReal(value)) {
      requireRoomIn(slot, value);
      putReal(machine.registers, slot, precisionOf(value), numberIn(value));
      if ("double" in value) slots.push(slot + 1);
    } else machine.registers[slot] = placer.blocks[index]?.start ?? placer.wordFor(value, index);
    slots.push(slot);
  };

  for (const slot of CALLERS_REGISTERS) machine.registers[slot] = CALLERS_VALUE + slot;
  const passing = passingOf(order.map((index) => args[index]!));
  const size = passing.reduce((end, place) => ("end" in place ? place.end : end), 0);
  machine.registers[SP] = (machine.registers[SP]! - Math.max(STACK_ARGUMENTS, stackArguments + size)) & -8;
  const start = machine.registers[SP] + stackArguments;
  order.forEach((index, i) => {
    const place = passing[i]!;
    if ("slot" in place) give(place.slot, index);
    else placer.store(start + place.offset, [placer.blocks[index]?.start ?? args[index]!], index);
  });
  registers.forEach(([slot], i) => give(slot, args.length + i));
  for (const [place, data] of memory) placer.store(addressOfData(machine.program, place), data, undefined);
  const [real] = realsIn(values);
  const { blocks, inner } = placer;
  return { entry: entry | 0, blocks, inner, slots, precision: real && precisionOf(real) };
}

/** Puts data at the far end of the data segment, which the heap reaches last. */
class Placer {
  readonly blocks: (DataBlock | undefined)[];
  readonly inner: DataBlock[] = [];
  private free: number;

  constructor(
    private readonly machine: Machine,
    values: readonly Value[],
    order: readonly number[],
  ) {
    const { data, stack, heapBase, stackPointer } = machine.program.layout;
    this.free = stack.size > 0 ? endOf(data) - 0x1_0000 : (heapBase + stackPointer) >> 1;
    this.blocks = values.map(() => undefined);
    // Each has its address before any is filled, since one may point into another.
    for (const index of order) if (isData(values[index]!)) this.blocks[index] = this.reserve(values[index], index);
    for (const index of order) if (this.blocks[index]) this.fill(this.blocks[index]);
  }

  wordFor(value: Exclude<Value, Real>, owner: number | undefined): number {
    if (typeof value === "number") return value;
    if (isPointer(value)) return addressOfPointer(this.machine.program, this.blocks, value);
    const block = this.reserve(value, owner);
    this.inner.push(block);
    this.fill(block);
    return block.start;
  }

  store(address: number, data: Data, owner: number | undefined): void {
    const { machine } = this;
    if (isFlat(data)) return this.write(address, bytesOf(machine, data));
    const offsets = offsetsOf(machine, data);
    data.forEach((item, i) => {
      if (isInline(item)) this.store(address + offsets[i]!, item.inline, owner);
      else this.write(address + offsets[i]!, bytesOf(machine, isReal(item) ? item : [this.wordFor(item, owner)]));
    });
  }

  private write(address: number, bytes: Uint8Array): void {
    const last = address + bytes.length - 1;
    if (bytes.length > 0 && !dataRangeAt(this.machine.program.layout, last))
      throw new Complaint(`the data for the call runs past the end of memory, to ${hex(last)}`);
    writeBuffer(this.machine, address, bytes);
  }

  private reserve(data: Data, owner: number | undefined): DataBlock {
    const size = sizeOf(this.machine, data);
    const start = (this.free - MARGIN - size) & -64;
    this.free = start - MARGIN;
    if (this.free < this.machine.program.layout.heapBase)
      throw new Complaint("the data for the call does not fit in memory");
    return { start, size, data, owner };
  }

  /** A list's margins repeat its words, so that a stray load changes the result. Zeros often would not. */
  private fill({ start, size, data, owner }: DataBlock): void {
    const { memory } = this.machine;
    const first = memory.offsetOf(start)! >> 2;
    if (isWords(data)) memory.words.set(data, first);
    else this.store(start, data, owner);
    if (!isList(data) || size === 0) return;
    const length = Math.ceil(size / 4);
    for (let i = 0; i < MARGIN_WORDS; i++) {
      memory.words[first + length + i] = memory.words[first + i]!;
      memory.words[first - 1 - i] = memory.words[first + length - 1 - i]!;
    }
    for (let at = -MARGIN; at < size + 2 * MARGIN; at += MARGIN) memory.markWritten(4 * first + at);
  }
}
