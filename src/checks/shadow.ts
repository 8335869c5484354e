// What is known of each value beyond its bits: a tag, which follows the value through registers and memory.
// Most values have none. An address has one that says what it was made from, a real has its precision, and a value that
// should not be used has a doubt.
// Copying a doubtful value is no mistake, which is why a register can be saved and restored whatever it holds.
import { SLOT_COUNT } from "../isa/registers.js";
import { SEGMENT_SIZE, type Layout } from "../program/layout.js";
import type { CheckName } from "./names.js";
import type { Wording } from "./findings.js";
import type { Purpose } from "./purposes.js";

export const PLAIN = 0;
export const HEAP_ADDRESS = 1;
export const CODE_ADDRESS = 2;
export const SINGLE = 3;
/** Of a double. */
export const LOW_HALF = 4;
export const HIGH_HALF = 5;
/** An address made from a label of data is this, plus the label's index. Doubts are negative. */
export const FIRST_LABEL = 6;
/** In place of an instruction's address. */
export const NOWHERE = 1;

export interface Doubt {
  readonly check: CheckName;
  /** The register that the value belongs in. Undefined when it came from memory. */
  readonly slot: number | undefined;
  /** `$a0` starts as the number of the program's arguments, which is rightly 0. */
  readonly mayBeCompared?: boolean;
  /** The value is sound for some uses, so it may yet come under another doubt. */
  readonly isWeak?: boolean;
  /** Tells one mistake from another. */
  subject(routine: number): string;
  /** For the instruction that first read the value, in that routine. */
  word(routine: number, use: DoubtfulUse): Wording;
}

/** Follows a value whose use is no finding of its own. */
export interface Marker extends Pick<Doubt, "check" | "slot"> {
  readonly isWeak: true;
  onUse(address: number): void;
}

/** What is told of the instruction that used a doubtful value. */
export interface DoubtfulUse {
  readonly isSyscall: boolean;
  readonly isReturn: boolean;
  /** It only compares the value, or adds to it where it is. */
  readonly counts: boolean;
  /** Whether the value was still in its own register. */
  readonly isDirect: boolean;
  readonly purpose: Purpose | undefined;
}

/** A doubtful value, and the instruction that first took it from where it belongs. */
export interface Suspect {
  readonly doubt: Doubt | Marker;
  readonly original: number;
  readonly takenAt: number;
  readonly takenIn: number;
}

const WORDS = SEGMENT_SIZE / 4;
/** The index that stands for all memory outside the data segment and the stack. */
export const ELSEWHERE = 2 * WORDS;
const ALL_BYTES = 0b1111;

export class Shadow {
  readonly registers = new Int32Array(SLOT_COUNT);
  /** The address of the instruction that last wrote each register. */
  readonly writers = new Int32Array(SLOT_COUNT).fill(NOWHERE);
  /** For the data segment and then the stack. */
  readonly words = new Int32Array(ELSEWHERE + 1);
  /** For each word, a bit for each byte that has no value. */
  readonly missing = new Uint8Array(ELSEWHERE + 1);
  private readonly suspects: Suspect[] = [];
  /** For each suspect, 0 if its doubt is weak. Every return asks, and doubts have too many shapes to be asked quickly. */
  private readonly strengths: number[] = [];
  private readonly dataStart: number;
  private readonly stackStart: number;

  constructor({ data, stack }: Layout) {
    this.dataStart = data.start | 0;
    this.stackStart = stack.size > 0 ? stack.start | 0 : this.dataStart;
  }

  indexOf(address: number): number {
    const inData = (address - this.dataStart) >>> 2;
    if (inData < WORDS) return inData;
    const inStack = (address - this.stackStart) >>> 2;
    return inStack < WORDS ? WORDS + inStack : ELSEWHERE;
  }

  /** The tag of a value with this doubt. */
  tagOf(doubt: Doubt | Marker): number {
    const original = ~this.suspects.length;
    this.strengths.push(doubt.isWeak ? 0 : 1);
    this.suspects.push({ doubt, original, takenAt: NOWHERE, takenIn: NOWHERE });
    return original;
  }

  tagTaken(tag: number, takenAt: number, takenIn: number): number {
    this.strengths.push(this.strengths[~tag]!);
    return ~(this.suspects.push({ ...this.suspect(tag), takenAt, takenIn }) - 1);
  }

  suspect(tag: number): Suspect {
    return this.suspects[~tag]!;
  }

  /** Whether a value's doubt, if it has one, is a mistake already. */
  isUnsound(tag: number): boolean {
    return tag < 0 && this.strengths[~tag] === 1;
  }

  tagWord(address: number, tag: number): void {
    const index = this.indexOf(address);
    if (index !== ELSEWHERE) this.words[index] = tag;
  }

  /** The whole words from `start` up to `end`, which are in one segment, have no value. */
  forget(start: number, end: number): void {
    const first = this.indexOf(start);
    const last = Math.min(first + ((end - start) >> 2), ELSEWHERE);
    if (last - first > 32) this.missing.fill(ALL_BYTES, first, last);
    else for (let i = first; i < last; i++) this.missing[i] = ALL_BYTES;
  }

  /** These bytes have been given ordinary values. */
  give(start: number, size: number): void {
    for (let address = start; address < start + size; address++) {
      const index = this.indexOf(address);
      this.missing[index]! &= ~(1 << (address & 3));
      this.words[index] = PLAIN;
    }
  }

  /** A word counts as having a value when any of it has, since strings and records are copied a word at a time. */
  lacksValue(address: number, width: number): boolean {
    const bytes = (ALL_BYTES >> (4 - width)) << (address & 3);
    return (this.missing[this.indexOf(address)]! & bytes) === bytes;
  }
}
