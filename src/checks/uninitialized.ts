// Values that were never set: in a register, on the stack or on the heap. `.data` always has one, if only zeros.
import { hex } from "../isa/hex.js";
import { A0, A1, F0, FLAG, FLOAT, HI, LO, V0 } from "../isa/registers.js";
import { serviceNumbered } from "../syscalls/table.js";
import type { StepPlan } from "./plan.js";
import { firstOfPair, STARTS_SET } from "./roles.js";
import { NOWHERE, PLAIN, type Doubt } from "./shadow.js";
import type { CheckContext } from "./context.js";
import { howToSupply, nameOfSlot, usedUnset } from "./wording.js";
import type { Bounds } from "./bounds.js";

export function doubtRegisters(context: CheckContext): void {
  const { shadow, machine } = context;
  const slots = [...Array(FLOAT + 32).keys(), HI, LO, ...Array.from({ length: 8 }, (_, flag) => FLAG + flag)];
  // The program's arguments may be in $a0 and $a1.
  const given = machine.registers[A1] === 0 ? STARTS_SET : [...STARTS_SET, A0, A1];
  for (const slot of slots)
    if (!given.includes(slot)) shadow.registers[slot] = shadow.tagOf(unsetRegister(context, slot));
}

function unsetRegister(context: CheckContext, slot: number): Doubt {
  return {
    check: "uninitialized",
    slot,
    mayBeCompared: slot === A0,
    subject: () => String(firstOfPair(slot)),
    word: (routine, { isSyscall, isDirect, counts, purpose }) => ({
      ...usedUnset(slot, purpose),
      origins: [`Nothing has set ${nameOfSlot(slot)} since the program started.`],
      ...(isSyscall && isDirect && { hint: howToGive(context, slot) }),
      // A count or a sum was meant to start at 0, as it does here. In a routine, only the first call would be right.
      harmless: counts && isDirect && context.frames.depth === 0 && context.routines.counts(routine, slot),
    }),
  };
}

function howToGive({ machine, shadow }: CheckContext, slot: number): string {
  return howToSupply(serviceNumbered(machine.registers[V0]!), slot, shadow.writers[F0] !== NOWHERE);
}

/** The tag of what an instruction has read from memory that has no value. */
export function doubtMemory(context: CheckContext, bounds: Bounds, plan: StepPlan, address: number): number {
  const { shadow, frames, findings } = context;
  let tag = plan.made.get(PLAIN);
  if (tag !== undefined) return tag;
  const isStack = bounds.isStack(address);
  const doubt: Doubt = {
    check: "uninitialized",
    slot: undefined,
    subject: () => findings.place(plan.address),
    word: () => ({
      message: `this reads ${isStack ? "the stack" : "the heap"} at ${hex(address)}, which has no value yet`,
      origins: [
        isStack
          ? "Nothing has been stored there since $sp was moved down over it."
          : `Nothing has been stored there since ${bounds.describeBlock(address)}.`,
      ],
      hint: isStack
        ? "Store before you load, and check that both use the same offset while $sp is in the same place."
        : "New memory from sbrk or malloc may hold anything. Store every field, and a zero at the end of a string, before reading it.",
    }),
  };
  plan.made.set(PLAIN, (tag = shadow.tagTaken(shadow.tagOf(doubt), plan.address, frames.current.entry)));
  return tag;
}
