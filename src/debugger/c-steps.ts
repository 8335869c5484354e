// Where a step through compiled code may stop. The library has no lines, so nothing in it is such a place.
import { Decoded } from "../isa/decode.js";
import { effectsOf } from "../isa/effects.js";
import { wordAt, type Program } from "../program/program.js";
import type { Span } from "../program/source.js";

/** Each place where the code comes to another line. An optimiser fills delay slots from any line, so they do not count. */
export function stopsOf(
  program: Program,
  addresses: readonly number[],
  names: ReadonlyMap<number, string>,
  lineAt: (address: number) => Span | undefined,
): Set<number> {
  const isDelaySlot = (address: number): boolean => {
    const before = wordAt(program, address - 4);
    return before !== undefined && effectsOf(new Decoded(before, address - 4)).transfer !== undefined;
  };
  const isStop = (address: number): boolean => {
    const line = lineAt(address);
    if (!line || isDelaySlot(address)) return false;
    return names.has(address) || line !== lineAt(address - (isDelaySlot(address - 4) ? 8 : 4));
  };
  return new Set(addresses.filter(isStop));
}
