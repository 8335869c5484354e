// The instructions that the R2000 lacks, and the revision of the architecture that brought each.
import type { Decoded } from "./decode.js";
import { fieldBits } from "./format.js";

export interface Revision {
  readonly name: string;
  /** How to do without it on the R2000. */
  readonly instead: string;
}

const LATER: readonly (readonly [names: RegExp, revision: string, instead: string])[] = [
  [/^(?:ll|sc)$/, "MIPS II", "Use `lw` and `sw`."],
  [/^t(?:ge|lt|eq|ne)/, "MIPS II", "Branch around a `break`."],
  [/^[ls]dc1$/, "MIPS II", "Use `l.d` and `s.d`, which move a word at a time."],
  [/^sqrt/, "MIPS II", "Work the root out in a loop, by Newton's method."],
  [/^(?:round|trunc|ceil|floor)/, "MIPS II", "Use `cvt.w.s` or `cvt.w.d`."],
  [/^eret$/, "MIPS III", "Return with `mfc0 $k0, $14`, `rfe` and `jr $k0`."],
  [/^mov[fntz]/, "MIPS IV", "Branch around a move."],
  [/^mul$/, "MIPS32", "Use `mult` and `mflo`."],
  [/^m(?:add|sub)/, "MIPS32", "Use `mult` and `mflo`, and then add or subtract."],
  [/^cl[oz]$/, "MIPS32", "Count the bits in a loop."],
];

/** Undefined for an instruction of MIPS I. */
export function laterRevisionOf({ instruction, word }: Decoded): Revision | undefined {
  if (!instruction) return undefined;
  const [, name, instead] = LATER.find(([names]) => names.test(instruction.name)) ?? [];
  if (name && instead) return { name, instead };
  const namesFlag = instruction.format.some((field) => field.name === "flag" && fieldBits(field, word) !== 0);
  return namesFlag ? { name: "MIPS IV", instead: "The R2000 has one flag, so leave its number out." } : undefined;
}
