// Chooses which of a region's instructions are written, and in what order.
//
// A compiler moves unlikely blocks out of line, and they jump back without being loops. So the code that has run is put
// in a weak topological order (Bourdoncle's): every loop lies together, and only a jump to a loop's head goes back.
import { waysOut } from "../../flow/edges.js";
import { isTransfer } from "../../isa/decode.js";
import { effectsOf } from "../../isa/effects.js";
import type { Extent, RegionEdge } from "../partition.js";
import type { TextProfile } from "../profile.js";
import type { Text } from "../text.js";

export interface Ordering {
  /** Positions. An index into this is a rank. */
  readonly order: readonly number[];
  /** Every way from one of them to another, except that of going on to the next in both memory and order. */
  readonly edges: readonly RegionEdge[];
}

interface Block extends Extent {
  /** The positions that its last instruction leads to. The best one to write next comes last. */
  readonly successors: readonly number[];
  /** When the search reached it: 0 if it has not, and infinite once it has its place. */
  number: number;
}

export function inAddressOrder({ start, end }: Extent, edges: readonly RegionEdge[]): Ordering {
  return { order: Array.from({ length: end - start }, (_, i) => start + i), edges };
}

/** A call leads to the place that it returns to. */
export function inFlowOrder(
  text: Text,
  region: Extent & { readonly edges: readonly RegionEdge[] },
  arrivals: readonly number[],
  profile: TextProfile,
): Ordering {
  const targets = region.edges.filter(({ from }) => profile.hasRun(from)).map(({ to }) => to);
  const blocks = blocksOf(text, region, new Set([...arrivals, ...targets]), profile);
  // A run may be in a loop that it came to before the profile began. A slot is reached from its branch or not at all.
  const isSlot = (position: number): boolean =>
    text.delay > 0 && blocks.has(position) && text.isTransferAt(position - 1);
  const roots = [...arrivals, ...[...blocks.keys()].filter((position) => !isSlot(position))];
  const order: number[] = [];
  const edges: RegionEdge[] = [];
  sort(blocks, roots).forEach(({ start, end, successors }, i, sorted) => {
    for (let position = start; position < end; position++) order.push(position);
    const runsOn = sorted[i + 1]?.start === end && successors.at(-1) === end;
    for (const to of runsOn && !text.isCallAt(end - 1) ? successors.slice(0, -1) : successors)
      if (blocks.has(to)) edges.push({ from: end - 1, to, mayLoop: true });
  });
  return { order, edges };
}

function blocksOf(text: Text, region: Extent, heads: Set<number>, profile: TextProfile): Map<number, Block> {
  const blocks = new Map<number, Block>();
  const isWanted = (position: number): boolean =>
    position < region.end && profile.hasRun(position) && text.fetch(position) !== undefined;
  for (let start = region.start, end = start + 1; start < region.end; start = end++) {
    if (!isWanted(start)) continue;
    while (!text.isTransferAt(end - 1) && isWanted(end) && !heads.has(end)) end++;
    if (text.isCallAt(end - 1)) heads.add(end + text.delay);
    blocks.set(start, { start, end, successors: successorsOf(text, end - 1), number: 0 });
  }
  return blocks;
}

/** The instruction's ways out, as positions. A delay slot is a block of its own, which a branch not taken leads to. */
function successorsOf(text: Text, position: number): number[] {
  const decoded = text.fetch(position)!;
  if (!isTransfer(decoded)) return [position + 1];
  const [address, effects] = [text.addressAt(position), effectsOf(decoded)];
  const { below, target } = waysOut(text.machine.program, address, decoded, effects);
  const ways = [decoded.links ? below : target];
  if (effects.happens !== "always") ways.push(decoded.instruction!.skipsSlot ? below : address + 4);
  return ways.filter((way) => way !== undefined).flatMap((way) => text.positionOf(way) ?? []);
}

function sort(blocks: ReadonlyMap<number, Block>, roots: readonly number[]): Block[] {
  const backwards: Block[] = [];
  const open: Block[] = [];
  let count = 0;

  /** Returns the lowest number that can be reached from there. */
  const reach = (position: number): number => {
    const block = blocks.get(position);
    if (block === undefined) return Infinity;
    if (block.number !== 0) return block.number;
    open.push(block);
    block.number = ++count;
    let lowest = Infinity;
    for (const next of block.successors) lowest = Math.min(lowest, reach(next));
    if (lowest < block.number) return lowest;
    block.number = Infinity;
    // Any that are still open make a loop with it. Without its head, that is sorted in the same way.
    for (let inner = open.pop()!; inner !== block; inner = open.pop()!) inner.number = 0;
    for (const next of block.successors) reach(next);
    backwards.push(block);
    return Infinity;
  };

  for (const root of roots) reach(root);
  return backwards.toReversed();
}
