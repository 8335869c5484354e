// What can be told of a routine from its code alone.
import { ARGUMENTS } from "../isa/convention.js";
import { effectsOf, slotsOf, type Term } from "../isa/effects.js";
import { A0, FLOAT, SP } from "../isa/registers.js";
import type { FlowGraph } from "./graph.js";

const MOST_INSTRUCTIONS = 20_000;
/** Code that goes on for longer than this is taken to have a return. */
const MOST_BEFORE_RETURN = 2000;

/** Each address that the routine can reach without calling, with the one before it on a shortest way there. */
function waysFrom(
  flow: FlowGraph,
  entry: number,
  most = MOST_INSTRUCTIONS,
  successors = (address: number) => ownSuccessors(flow, address),
): Map<number, number | undefined> {
  const ways = new Map<number, number | undefined>(flow.fetch(entry) ? [[entry, undefined]] : []);
  for (const address of ways.keys()) {
    if (ways.size > most) break;
    for (const next of successors(address)) if (!ways.has(next)) ways.set(next, address);
  }
  return ways;
}

/** A routine that ends with `break`, or with a call that never returns, does not go on into the routine below it. */
function ownSuccessors(flow: FlowGraph, address: number): number[] {
  const { transfer, happens, operations } = flow.effectsAt(address)!;
  const isDeadEnd = (): boolean =>
    transfer?.kind === "call"
      ? transfer.register === undefined && !hasOwnReturn(flow, flow.fetch(address)!.target | 0)
      : operations.includes("raise");
  return flow.successors(address).filter((next) => !(happens === "always" && flow.startsRoutine(next) && isDeadEnd()));
}

/** The addresses of the routine's instructions, in order. */
export function bodyOf(flow: FlowGraph, entry: number): number[] {
  const body = [...waysFrom(flow, entry).keys()].flatMap((address) => flow.withSlot(address));
  return [...new Set(body)].toSorted((a, b) => a - b);
}

/**
 * Whether the routine's own code has a way to a `jr`. If not, a `jal` to it is a plain jump. That way may pass a call
 * that never comes back: `Block.canReturn` says whether it can really be taken, but needs all the program's blocks.
 */
export function hasOwnReturn(flow: FlowGraph, entry: number): boolean {
  const body = [...waysFrom(flow, entry, MOST_BEFORE_RETURN, (address) => flow.successors(address)).keys()];
  return body.length > MOST_BEFORE_RETURN || body.some((at) => flow.effectsAt(at)!.transfer?.kind === "indirect");
}

/** How many of `$a0` to `$a3` it takes: up to the last that it reads before setting it or calling. */
export function argumentCount(flow: FlowGraph, entry: number): number {
  // As bits: the arguments that are still as they were passed, after each instruction, and those that were read so.
  const intactAfter = new Map<number | undefined, number>([[undefined, ARGUMENTS]]);
  let used = 0;
  for (const [address, previous] of waysFrom(flow, entry)) {
    let intact = intactAfter.get(previous)!;
    for (const at of flow.withSlot(address)) {
      const { reads, writes, isSyscall } = flow.effectsAt(at)!;
      const service = isSyscall ? flow.serviceEffectsAt(at) : undefined;
      used |= intact & asBits(service?.uses ?? slotsOf(reads));
      // `uses` leaves out a random stream, which $a0 names. A service that is not known probably reads $a0 too.
      if (isSyscall && (!service || service.stream)) used |= intact & (1 << A0);
      intact &= ~asBits(service?.gives ?? slotsOf(writes));
    }
    // Another routine may be handed $a0 as it came.
    const calls = flow.effectsAt(address)!.transfer?.kind === "call";
    if (calls) used |= intact & (1 << A0);
    intactAfter.set(address, calls ? 0 : intact);
  }
  return 32 - Math.clz32(used >> A0);
}

/** Of the general registers among them. */
function asBits(slots: readonly number[]): number {
  return slots.reduce((bits, slot) => (slot < FLOAT ? bits | (1 << slot) : bits), 0);
}

interface FrameStore {
  readonly slot: number;
  readonly width: number;
}

/** The register stored at each offset from the routine's first `$sp`, on the way from its entry to `address`. */
export function savedRegisters(flow: FlowGraph, entry: number, address: number): Map<number, number> {
  return new Map([...storesInFrame(flow, entry, address)].map(([offset, { slot }]) => [offset, slot]));
}

/** Like `savedRegisters`, with the number of bytes stored. */
export function storesInFrame(flow: FlowGraph, entry: number, address: number): Map<number, FrameStore> {
  const ways = waysFrom(flow, entry);
  const way: number[] = [];
  // An instruction in a delay slot is reached by way of its branch.
  for (let at = [address, address - 4].find((each) => ways.has(each)); at !== undefined; at = ways.get(at))
    way.push(at);
  const saved = new Map<number, FrameStore>();
  const values = new Map<number, Term | undefined>([[SP, { slot: SP, offset: 0 }]]);
  for (const at of way.toReversed().flatMap((each) => flow.withSlot(each))) {
    const decoded = flow.fetch(at)!;
    const { access, reads, writes, result, transfer } = effectsOf(decoded, (slot) => values.get(slot));
    // A frame that stands at a call has run that call's delay slot.
    if (at === address && transfer?.kind !== "call") break;
    const base = access?.kind === "store" && !decoded.index ? values.get(access.base) : undefined;
    if (base?.slot === SP)
      saved.set((base.offset + decoded.signed) & ~3, { slot: reads[0]!.slot, width: access!.width });
    for (const use of writes) values.set(use.slot, use === writes.at(-1) ? result : undefined);
  }
  return saved;
}
