// The hazards around a difference. They come from the distances between instructions, and so hold for any pipeline,
// whatever it forwards and wherever it stalls.
import { constantIn, constantTerm, effectsOf } from "../../isa/effects.js";
import { HI, LO } from "../../isa/registers.js";
import type { Program } from "../../program/program.js";
import { TO_WRITE_BACK } from "../pipeline/pipeline.js";
import type { Difference, HazardLink, OperandSource } from "./comparison.js";
import type { Executed } from "./recorder.js";

export type Hazard = { readonly victim: Executed; readonly cause: Executed } & (
  | {
      readonly kind: "data" | "load-use" | "hi-lo";
      readonly slot: number;
      /** 1 if the cause comes just before the victim. */
      readonly distance: number;
      /** The register's earlier value, if that would give just what the bench printed. */
      readonly stale: number | undefined;
    }
  | { readonly kind: "control" | "delay-slot" }
);

/** The longest that a multiplier or a divider is expected to stay busy, in instructions. */
const SLOWEST_UNIT = 10;

export function hazardsAt(difference: Difference, program: Program): Hazard[] {
  const { recent, expected, actual, lastAgreed } = difference;
  const last = recent.at(-1);
  if (!last || !actual) return [];
  const isAstray = !expected || actual.address !== last.executed.address;
  // A branch writes nothing, so its mistake first shows at a later instruction. So does a multiplication's.
  const branches = recent.filter(
    ({ executed }) => executed.number >= lastAgreed - (program.delaySlots ? 1 : 0) && transfers(executed),
  );
  if (isAstray)
    return branches.slice(-2).flatMap((link): Hazard[] => {
      const control = { kind: "control", victim: last.executed, cause: link.executed } as const;
      return [...dataHazards(link), ...(link.executed.jumped ? [control] : [])];
    });

  const makers = new Set(last.sources.filter((_, i) => isHiOrLo(last.executed.reads[i]!)).map((each) => each?.writer));
  const before = recent.at(-2)?.executed;
  const isInSlot = program.delaySlots && before && transfers(before);
  return [
    ...dataHazards(last, difference).toSorted((a, b) => Number(isProven(b)) - Number(isProven(a))),
    ...recent.filter(({ executed }) => makers.has(executed)).flatMap((link) => dataHazards(link)),
    ...(isInSlot ? [{ kind: "delay-slot", victim: last.executed, cause: before } as const] : []),
  ];
}

const transfers = ({ decoded }: Executed): boolean => effectsOf(decoded).transfer !== undefined;
const isProven = (hazard: Hazard): boolean => "stale" in hazard && hazard.stale !== undefined;
const isHiOrLo = (slot: number): boolean => slot === HI || slot === LO;

function dataHazards({ executed: victim, sources }: HazardLink, difference?: Difference): Hazard[] {
  return victim.reads.flatMap((slot, i): Hazard[] => {
    const source = sources[i];
    if (!source) return [];
    const distance = victim.number - source.writer.number;
    if (distance > (isHiOrLo(slot) ? SLOWEST_UNIT : TO_WRITE_BACK)) return [];
    const kind = isHiOrLo(slot) ? "hi-lo" : source.writer.decoded.isLoad && distance === 1 ? "load-use" : "data";
    const stale = difference && explains(victim, i, source, difference) ? source.old : undefined;
    return [{ kind, victim, cause: source.writer, slot, distance, stale }];
  });
}

/** Whether the instruction would have made the bench's write, had one operand still held its earlier value. */
function explains(
  { decoded, reads, operands }: Executed,
  operand: number,
  { old }: OperandSource,
  { expected, actual }: Difference,
): boolean {
  const { place, value } = actual!;
  if (old === operands[operand] || value === undefined) return false;
  const valueIn = (slot: number): number => (slot === reads[operand] ? old : (operands[reads.indexOf(slot)] ?? 0));
  const { result, access } = effectsOf(decoded, (slot) => constantTerm(valueIn(slot)));
  if (!decoded.isStore) return place === expected!.place && constantIn(result) === value;
  const address = (valueIn(decoded.rs) + decoded.signed) | 0;
  return access!.width === 4 && place === address && value === valueIn(decoded.rt);
}
