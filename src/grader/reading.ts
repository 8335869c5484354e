// Reads what a run left in memory and registers, as values of the kinds that a suite writes.
import type { Precision } from "../isa/operations.js";
import type { Machine } from "../machine/machine.js";
import { dataRangeAt } from "../program/layout.js";
import { addressOfPointer, type DataBlock, type PreparedCall } from "../runner/call.js";
import {
  bytesOf,
  isBytes,
  isFlat,
  isInline,
  isList,
  isPointer,
  isReal,
  MOST_NESTED,
  offsetsOf,
  precisionOf,
  realOf,
  type Data,
  type FlatData,
  type Pointer,
  type Real,
  type Value,
} from "../runner/values.js";
import { realIn } from "../syscalls/java-numbers.js";

/** Memory outside the data segments reads as empty. */
export function bytesAt({ memory }: Machine, address: number, size: number): Uint8Array {
  const offset = memory.offsetOf(address);
  const bytes = new Uint8Array(size);
  if (offset !== undefined) bytes.set(memory.bytes.subarray(offset, offset + size));
  return bytes;
}

export function wordsFrom(machine: Machine, address: number, count: number): number[] {
  const all = new Int32Array(bytesAt(machine, address, 4 * count).buffer);
  // Several times as fast as spreading, and a class's grading does it a million times.
  const words: number[] = [];
  for (let i = 0; i < count; i++) words.push(all[i]!);
  return words;
}

export function readRealAt(machine: Machine, address: number, precision: Precision): number {
  return realIn(new Int32Array(bytesAt(machine, address, 8).buffer), 0, precision);
}

/** Up to its zero, or `most` bytes. */
export function readTextAt(machine: Machine, address: number, most: number): string {
  const { bytes } = machine.memory;
  const offset = machine.memory.offsetOf(address);
  const all = offset === undefined ? new Uint8Array() : bytes.subarray(offset, offset + most);
  return machine.decodeText(all.slice(0, all.includes(0) ? all.indexOf(0) : undefined));
}

/** What is at an address, in the form and at the length of `like`. */
export function dataAt(machine: Machine, address: number, like: FlatData): FlatData {
  if (typeof like === "string") return readTextAt(machine, address, bytesOf(machine, like).length);
  if (isBytes(like)) return { bytes: [...bytesAt(machine, address, like.bytes.length)] };
  return wordsFrom(machine, address, like.length);
}

/** What a word of data stands for, given what was or should be in its place. */
type Meaning = (word: number, like: Exclude<Value, Real>) => Value;

export class Reader {
  private depth = 0;

  constructor(
    readonly machine: Machine,
    readonly call: PreparedCall | undefined,
  ) {}

  /** Follows the pointers that `like` has. One that leads to no data is left as a number. */
  readonly asExpected: Meaning = (word, like) => {
    if (typeof like === "number") return word;
    if (isPointer(like)) return this.addressOf(like) === word ? like : (this.pointerFor(word) ?? word);
    const isAligned = !isList(like) || word % 4 === 0;
    return isAligned && dataRangeAt(this.machine.program.layout, word) ? this.dataAt(word, like) : word;
  };

  registerAs(slot: number, like: Value, meaning = this.asExpected): Value {
    const { registers } = this.machine;
    if (!isReal(like)) return meaning(registers[slot]!, like);
    return realOf(realIn(registers, slot, precisionOf(like)), precisionOf(like));
  }

  dataAt(address: number, like: Data, meaning = this.asExpected): Data {
    const { machine } = this;
    if (!isList(like) || (isFlat(like) && meaning === this.asExpected)) return dataAt(machine, address, like);
    const offsets = offsetsOf(machine, like);
    this.depth++;
    const items = like.map((item, i) => {
      const at = address + offsets[i]!;
      if (isInline(item)) return { inline: this.dataAt(at, item.inline, meaning) };
      if (isReal(item)) return realOf(readRealAt(machine, at, precisionOf(item)), precisionOf(item));
      return meaning(wordsFrom(machine, at, 1)[0]!, item);
    });
    this.depth--;
    return items;
  }

  /** A block as the call left it. Pointers among the call's linked data are followed, wherever they now are. */
  asLeft({ start, data }: DataBlock): Data {
    const { blocks, inner } = this.call!;
    if (inner.length === 0) return this.dataAt(start, data);
    const unread = new Map([...blocks, ...inner].flatMap((block) => (block ? [[block.start, block.data]] : [])));
    unread.delete(start);
    const meaning: Meaning = (word, like) => {
      if (isPointer(like) && this.addressOf(like) === word) return like;
      const target = unread.get(word);
      return target !== undefined && unread.delete(word) && !this.isDeep ? this.dataAt(word, target, meaning) : word;
    };
    return this.dataAt(start, data, meaning);
  }

  /** Whether no further pointer should be followed. */
  get isDeep(): boolean {
    return this.depth >= MOST_NESTED;
  }

  /** If the address is within an argument's data, or just past it. */
  pointerFor(address: number): Pointer | undefined {
    const blocks = this.call?.blocks ?? [];
    const argument = blocks.findIndex((block) => block && (address - block.start) >>> 0 <= block.size);
    return argument < 0 ? undefined : { argument, offset: address - blocks[argument]!.start };
  }

  private addressOf(pointer: Pointer): number {
    return addressOfPointer(this.machine.program, this.call?.blocks ?? [], pointer);
  }
}
