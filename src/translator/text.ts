// A segment of code as generated code sees it. A position is the index of a word in it. Generated code never leaves its
// segment: the interpreter takes every jump between the user's text and the kernel's.
import { isTransfer, type Decoded } from "../isa/decode.js";
import type { Machine } from "../machine/machine.js";
import { AREA, tablesSize } from "../machine/storage.js";
import type { CodeSegment } from "../program/program.js";

/** Going from tier to tier is slow, so the driver has a turn after this many changes, however few steps were taken. */
export const MOST_GOES = 5000;

export class Text {
  /** Signed, like every address in the machine. */
  readonly start: number;
  readonly length: number;
  /** Where its tables begin in the buffer. The first has an entry word for each position. */
  readonly tables: number;
  /** How many instructions run between a jump and its target: 1 with delay slots, and otherwise 0. */
  readonly delay: number;
  private readonly isKernel: boolean;

  constructor(
    readonly machine: Machine,
    readonly segment: CodeSegment,
  ) {
    const { text, kernelText, delaySlots } = machine.program;
    this.start = segment.start | 0;
    this.length = segment.words.length;
    this.isKernel = segment === kernelText;
    this.tables = AREA.text + (this.isKernel ? tablesSize(text.words.length) : 0);
    this.delay = Number(delaySlots);
  }

  /** The position of `pc`. It is negative outside the segment. */
  get current(): number {
    return this.indexOf(this.machine.pc);
  }

  /** The position of an address, if there is an instruction of this segment there. */
  positionOf(address: number): number | undefined {
    const position = this.indexOf(address);
    return position >= 0 && this.segment.isInstruction[position] ? position : undefined;
  }

  addressAt(position: number): number {
    return (this.start + 4 * position) | 0;
  }

  fetch(position: number): Decoded | undefined {
    return this.machine.code.fetch(this.addressAt(position));
  }

  isTransferAt(position: number): boolean {
    const decoded = this.fetch(position);
    return decoded !== undefined && isTransfer(decoded);
  }

  isCallAt(position: number): boolean {
    return this.fetch(position)?.links ?? false;
  }

  /** Brings the machine to where generated code has got. In a delay slot, that code has noted what is still to happen. */
  catchUp(position: number, steps: number): void {
    const { machine } = this;
    const { words } = machine.memory;
    if (this.isKernel) machine.kernelSteps += steps - machine.steps;
    machine.steps = steps;
    machine.pc = this.addressAt(position);

    const target = words[AREA.delayedTarget >> 2]!;
    const slot = words[AREA.delayedSlot >> 2]!;
    if (target === 0 && slot === 0) return;
    const address = this.addressAt(position - 1);
    if (target !== 0) [machine.delayedTarget, machine.lastJump] = [this.addressAt(target - 1), address];
    else machine.delayedLoad = { address, slot, value: words[AREA.delayedValue >> 2]! };
    words[AREA.delayedTarget >> 2] = words[AREA.delayedSlot >> 2] = 0;
  }

  private indexOf(address: number): number {
    const offset = (address - this.start) | 0;
    return (offset & 3) === 0 && offset >> 2 < this.length ? offset >> 2 : -1;
  }
}

/** Generated code may stop in a delay slot, but only the interpreter can start in one. */
export function isInSlot({ delayedTarget, delayedLoad }: Machine): boolean {
  return delayedTarget !== undefined || delayedLoad !== undefined;
}
