// What the models' settings have in common.
import { closest, didYouMean } from "../assembler/suggest.js";
import { Complaint } from "../program/complaint.js";
import { quote } from "../program/diagnostic.js";
import { hasInstructionAt, type Program } from "../program/program.js";

export function isPowerOfTwo(value: number): boolean {
  return value >= 1 && 2 ** Math.round(Math.log2(value)) === value;
}

/** `512 or 1024` for 1000, in multiples of `unit`. */
export function powersAround(value: number, unit = 1): string {
  const below = unit * 2 ** Math.floor(Math.log2(Math.max(1, value / unit)));
  return `${below} or ${2 * below}`;
}

const MULTIPLES: Readonly<Record<string, number>> = { "": 1, k: 1 << 10, m: 1 << 20 };

/** Reads `4096`, `4k` or `4KiB`. */
export function parseSize(text: string): number | undefined {
  const [, digits, prefix = ""] = /^(\d{1,12})(?:([km])i?)?b?$/.exec(text.trim().toLowerCase()) ?? [];
  return digits === undefined ? undefined : Number(digits) * MULTIPLES[prefix]!;
}

/** A part of a whole, and 0 of nothing. */
export function share(part: number, whole: number): number {
  return whole === 0 ? 0 : part / whole;
}

/** Where the routine that is to be charted begins. Each file may have a label of that name. */
export function routineStarts(name: string, program: Program): number[] {
  const labels = program.labels.filter(({ address, inMacro }) => !inMacro && hasInstructionAt(program, address));
  const addresses = labels.filter((label) => label.name === name).map(({ address }) => address | 0);
  if (addresses.length > 0) return addresses;
  const names = labels.map((label) => label.name);
  throw new Complaint(`no instruction has the label ${quote(name)}`, didYouMean(closest(name, names)));
}
