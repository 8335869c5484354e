// Rows of branches of which one is always taken, as `blt` and then `bge` of the same registers are.
import type { Decoded } from "../isa/decode.js";
import { constantIn, constantTerm, effectsOf, isComparison, slotsOf, type Effects, type Term } from "../isa/effects.js";
import { AT } from "../isa/registers.js";

/** Enough for two registers to lie in order beyond a constant, when `ble` has taken 1 from one of them. */
const NEARBY = [0, 1, -1, 2, -2, 3, -3];

/** It is a branch that may be taken, or changes nothing but `$at`. */
export function onlyTests({ transfer, happens, access, isSyscall, writes }: Effects): boolean {
  if (transfer) return transfer.kind === "jump" && happens === "sometimes";
  return !access && !isSyscall && slotsOf(writes).every((slot) => slot === AT);
}

/** Tries numbers on both sides of each constant in the tests, and of each other. */
export function leavesNoCase(row: readonly Decoded[]): boolean {
  const tested = slotsOf(row.flatMap((decoded) => effectsOf(decoded).inputs)).filter((slot) => slot !== AT);
  const constants = tested.length > 2 ? undefined : constantsIn(row);
  if (!constants) return false;
  const samples = [...new Set([0, ...constants].flatMap((each) => NEARBY.map((offset) => each + offset)))];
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

/** What the row compares with. Undefined if it also computes, since no sample then stands for the numbers around it. */
function constantsIn(row: readonly Decoded[]): number[] | undefined {
  const constants: number[] = [];
  let inAt: Term | undefined;
  for (const decoded of row) {
    const effects = effectsOf(decoded, (slot) => (slot === AT ? inAt : { slot, offset: 0 }));
    if (effects.writes[0]?.slot !== AT) continue;
    inAt = effects.result;
    const constant = constantIn(inAt) ?? (isComparison(effects) ? decoded.signed : undefined);
    if (constant !== undefined) constants.push(constant);
    else if (!inAt || Math.abs(inAt.offset) > 1) return undefined;
  }
  return constants;
}
