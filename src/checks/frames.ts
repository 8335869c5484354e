// What each caller had in its registers. There is a frame for each call on the machine's call stack, except for a `jal`
// that is used as a plain jump, to code that cannot return.
import { FLOAT, SP } from "../isa/registers.js";
import { ARGUMENTS, KEPT, lowestIn, REAL_TEMPORARIES, TEMPORARIES } from "../isa/convention.js";
import type { StepPlan } from "./plan.js";
import { NOWHERE, PLAIN, type Shadow } from "./shadow.js";

/** Past this depth the older half is forgotten, so that endless recursion takes little memory. */
const MOST_FRAMES = 1 << 15;

/** The last register that can be held is `$f19`. */
const bySlot = (first: number): number[] => Array<number>(FLOAT + 20).fill(first);

export class CheckedFrame {
  entry = NOWHERE;
  /** Undefined for the routine that the run began in, and for one that was called from outside the program. */
  site: StepPlan | undefined = undefined;
  /** A jump in it that should have been a call. */
  jumpedIn: StepPlan | undefined = undefined;
  /** The depth of the machine's call stack while it is the newest call. */
  callDepth = 0;
  stackPointer = 0;
  /** How far the routines that it called have left `$sp` out of place. */
  drift = 0;
  /** The registers that its own instructions have written, and those that its calls have, as bits. */
  own = 0;
  ownReal = 0;
  nested = 0;
  nestedReal = 0;
  /** The caller's registers that are recorded below. */
  held = 0;
  heldReal = 0;
  /** By slot, as they were at the call. */
  readonly values = bySlot(0);
  readonly tags = bySlot(PLAIN);
  readonly writers = bySlot(NOWHERE);

  noteWritten(slot: number): void {
    if (slot < FLOAT) this.own |= 1 << slot;
    else this.ownReal |= 1 << (slot - FLOAT);
  }
}

export class Frames {
  current = new CheckedFrame();
  depth = 0;
  /** Whether the outermost frame is the one that the run began in. */
  isComplete = true;
  private readonly all = [this.current];

  constructor(
    private readonly registers: Int32Array,
    private readonly shadow: Shadow,
    private readonly mentioned: number,
    entry: number,
  ) {
    this.current.entry = entry;
  }

  at(depth: number): CheckedFrame {
    return this.all[depth]!;
  }

  /** The depth of the frame that ends when the machine's call stack is left with that many calls, if one does. */
  endingAt(callDepth: number): number | undefined {
    let { depth } = this;
    while (depth > 0 && this.at(depth).callDepth > callDepth + 1) depth--;
    return depth > 0 && this.at(depth).callDepth === callDepth + 1 ? depth : undefined;
  }

  push(entry: number, callDepth: number, site: StepPlan | undefined): CheckedFrame {
    if (this.depth === MOST_FRAMES) {
      this.all.splice(0, MOST_FRAMES / 2);
      [this.depth, this.isComplete] = [MOST_FRAMES / 2, false];
    }
    const caller = this.current;
    const frame = (this.current = this.all[++this.depth] ??= new CheckedFrame());
    frame.entry = entry;
    frame.site = site;
    frame.jumpedIn = undefined;
    frame.callDepth = callDepth;
    frame.stackPointer = this.registers[SP]!;
    frame.drift = frame.own = frame.ownReal = frame.nested = frame.nestedReal = 0;
    // The arguments that a routine was given are as much its own as what it has written.
    const given = this.depth > 1 ? ARGUMENTS & caller.held : 0;
    frame.held = ((caller.own | given) & TEMPORARIES) | (KEPT & this.mentioned);
    frame.heldReal = caller.ownReal & REAL_TEMPORARIES;
    this.record(frame, frame.held, 0);
    if (frame.heldReal !== 0) this.record(frame, frame.heldReal, FLOAT);
    return frame;
  }

  pop(): void {
    const { own, ownReal, nested, nestedReal } = this.current;
    const caller = (this.current = this.all[--this.depth]!);
    caller.nested |= own | nested;
    caller.nestedReal |= ownReal | nestedReal;
  }

  private record({ values, tags, writers }: CheckedFrame, registers: number, first: number): void {
    const { registers: liveTags, writers: liveWriters } = this.shadow;
    const liveValues = this.registers;
    for (let rest = registers; rest !== 0; rest &= rest - 1) {
      const slot = first + lowestIn(rest);
      values[slot] = liveValues[slot]!;
      tags[slot] = liveTags[slot]!;
      writers[slot] = liveWriters[slot]!;
    }
  }
}
