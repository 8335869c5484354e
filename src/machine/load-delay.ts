// The R2000's load delay slot: the instruction after a load sees the register's old value. The new one is held back
// only when that instruction reads it. Otherwise no program could tell, and a debugger sees the load do its own write.
import type { Decoded } from "../isa/decode.js";
import { effectsOf, slotsOf } from "../isa/effects.js";
import { ZERO } from "../isa/registers.js";
import type { Machine } from "./machine.js";

/** Whether the instruction that runs after a load reads its register, and so must go without the value. */
export function isLate(load: Decoded, next: Decoded | undefined): boolean {
  return next !== undefined && next.word !== 0 && readsOf(next).includes(load.lateSlot);
}

/** The chip passes a load's value straight to `lwl` and `lwr`, so that the pair needs nothing between them. */
function readsOf(decoded: Decoded): readonly number[] {
  return (decoded.slotsRead ??= slotsOf(
    decoded.isLoad ? [{ slot: decoded.rs, view: "bits" }] : effectsOf(decoded).reads,
  ));
}

export class LoadDelay {
  constructor(private readonly machine: Machine) {}

  /** The instruction at `pc` has run. If it is a load, its register held `before`. */
  after(decoded: Decoded, slot: number, before: number, nextPc: number): void {
    const { machine } = this;
    const { registers, delayedLoad: earlier } = machine;
    if (earlier) {
      // Of two writes to one register, the later instruction's stands.
      if (!slotsOf(effectsOf(decoded).writes).includes(earlier.slot)) registers[earlier.slot] = earlier.value;
      else if (earlier.slot === slot) this.mergeWith(earlier.value, decoded, before);
      machine.delayedLoad = undefined;
    }
    if (slot === ZERO || !isLate(decoded, machine.code.fetch(nextPc))) return;
    machine.delayedLoad = { address: machine.pc, slot, value: registers[slot]! };
    registers[slot] = earlier?.slot === slot ? earlier.value : before;
  }

  /** In `lwl $t0, 3($t0)` and then `lwr $t0, ($t0)`, the second has the old base, but keeps bytes of the new value. */
  private mergeWith(arriving: number, decoded: Decoded, base: number): void {
    const { rt, signed } = decoded;
    const { registers } = this.machine;
    const bitsBelow = 8 * ((base + signed) & 3);
    const { side } = effectsOf(decoded).access!;
    const loaded = side === "below" ? -1 << (24 - bitsBelow) : side === "above" ? -1 >>> bitsBelow : -1;
    registers[rt] = (registers[rt]! & loaded) | (arriving & ~loaded);
  }
}
