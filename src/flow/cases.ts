// Rows of branches of which one is always taken, as `blt` and then `bge` of the same registers are.
import type { Decoded } from "../isa/decode.js";
import { constantIn, constantTerm, effectsOf, slotsOf, type Effects, type Term } from "../isa/effects.js";
import { AT } from "../isa/registers.js";

/** It is a branch that may be taken, or changes nothing but `$at`. */
export function onlyTests({ transfer, happens, access, isSyscall, writes }: Effects): boolean {
  if (transfer) return transfer.kind === "jump" && happens === "sometimes";
  return !access && !isSyscall && slotsOf(writes).every((slot) => slot === AT);
}

/** Tries numbers on both sides of each constant in the tests, and of each other. */
export function leavesNoCase(row: readonly Decoded[]): boolean {
  const tested = slotsOf(row.flatMap((decoded) => effectsOf(decoded).inputs)).filter((slot) => slot !== AT);
  if (tested.length > 2) return false;
  const constants = row.flatMap((each) => (effectsOf(each).transfer ? [] : [each.signed, -each.signed]));
  const samples = [...new Set([0, ...constants].flatMap((each) => [each - 2, each - 1, each, each + 1]))];
  const passes = (...numbers: number[]): boolean => {
    const values = new Map<number, Term | undefined>(tested.map((slot, i) => [slot, constantTerm(numbers[i])]));
    return row.every((decoded) => {
      const { transfer, happens, writes, result } = effectsOf(decoded, (slot) => values.get(slot));
      if (writes[0]) values.set(writes[0].slot, constantTerm(constantIn(result)));
      return !transfer || happens !== "always";
    });
  };
  return !samples.some((a) => (tested.length < 2 ? passes(a) : samples.some((b) => passes(a, b))));
}
