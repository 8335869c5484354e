// What `--check` and `lint` both make of a register, by its slot.
import { ARGUMENTS, REAL_RESULTS, RESULTS } from "../isa/convention.js";
import { AT, F12, FLOAT, GP, HI, RA, SP, ZERO } from "../isa/registers.js";

/** These have a value before the program sets any. */
export const STARTS_SET = [ZERO, AT, GP, SP, RA];

/** `registers` are general ones, as bits. */
export function isAmong(registers: number, slot: number): boolean {
  return slot < FLOAT && (registers & (1 << slot)) !== 0;
}

export function isArgument(slot: number): boolean {
  return isAmong(ARGUMENTS, slot) || (slot >= F12 && slot < F12 + 4);
}

export function isResult(slot: number): boolean {
  return slot < FLOAT ? isAmong(RESULTS, slot) : slot < 2 * FLOAT && isAmong(REAL_RESULTS, slot - FLOAT);
}

/** The two halves of a double are one mistake, which goes by the even register. */
export function firstOfPair(slot: number): number {
  return slot >= FLOAT && slot < HI ? slot & ~1 : slot;
}
