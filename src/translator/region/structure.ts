// WebAssembly has no goto. This finds the nested loops and blocks that give a region's branches somewhere to go.
//
// It works in ranks: the places of instructions in the order in which they are written.
import type { Text } from "../text.js";
import type { Ordering } from "./ordering.js";

/** The region itself, or a loop in it. */
export interface Nest {
  readonly start: number;
  end: number;
  readonly loops: Nest[];
  /** The ranks at this level that forward branches lead to. Each ends a block. */
  readonly landings: Set<number>;
  /** The entries that lie inside, not counting a loop's own start. */
  readonly entries: number[];
}

export interface Structure {
  readonly root: Nest;
  /** The ranks that can be reached by number, in order. Their numbers count from 1. */
  readonly entries: readonly number[];
  /** The position of each rank. */
  readonly order: readonly number[];
  readonly ranks: ReadonlyMap<number, number>;
  /** With this much fuel, forward flow from anywhere cannot run out. */
  readonly horizon: number;
}

/** The ordering's edges are in the order of their starts. */
export function structureOf(text: Text, ordering: Ordering, arrivalPositions: readonly number[]): Structure {
  const { order } = ordering;
  const ranks = new Map<number, number>();
  order.forEach((position, rank) => ranks.set(position, rank));
  const edges = ordering.edges.map(({ from, to, mayLoop }) => ({
    from: ranks.get(from)!,
    to: ranks.get(to)!,
    mayLoop,
  }));
  const arrivals = arrivalPositions.map((position) => ranks.get(position)!);
  const entries = new Set(arrivals);
  const loopEnds = new Map<number, number>();
  for (const { from, to, mayLoop } of edges) {
    if (to > from) continue;
    // The head of a loop is an entry, so that a long loop can be resumed.
    entries.add(to);
    // Each return into a loop would pass through its head, which costs more than going round by the top does.
    if (mayLoop && !arrivals.some((arrival) => arrival > to && arrival <= from)) loopEnds.set(to, from + 1);
  }

  const root = nestLoops(0, order.length, loopEnds);
  for (const { from, to } of edges) {
    if (to <= from) continue;
    const shared = nestHolding(root, from, to);
    const landing = landingFor(shared, to);
    shared.landings.add(landing);
    // Into the middle of a loop: it is entered at its head, which goes on by number.
    if (landing !== to) entries.add(to);
  }
  const sorted = [...entries].toSorted((a, b) => a - b);
  for (const entry of sorted) {
    for (let nest: Nest | undefined = root; nest; nest = loopAround(nest, entry)) {
      if (nest !== root && entry === nest.start) break;
      nest.entries.push(entry);
      nest.landings.add(landingFor(nest, entry));
    }
  }
  return { root, entries: sorted, order, ranks, horizon: horizonOf(text, order) };
}

function horizonOf(text: Text, order: readonly number[]): number {
  let [horizon, ahead] = [0, 0];
  for (const position of order.toReversed()) {
    // A slot is written with its branch, as well as in its own place.
    ahead += text.isTransferAt(position) ? 1 + text.delay : 1;
    horizon = Math.max(horizon, position + ahead);
  }
  return horizon;
}

function loopAround({ loops }: Nest, rank: number): Nest | undefined {
  return loops.find(({ start, end }) => rank >= start && rank < end);
}

/** Where a branch at this level must land, to reach a rank. */
export function landingFor(nest: Nest, rank: number): number {
  return loopAround(nest, rank)?.start ?? rank;
}

/** The innermost nest that holds both ranks. */
function nestHolding(nest: Nest, from: number, to: number): Nest {
  const loop = loopAround(nest, from);
  return loop && to < loop.end ? nestHolding(loop, from, to) : nest;
}

function nestOf(start: number, end: number): Nest {
  return { start, end, loops: [], landings: new Set(), entries: [] };
}

/** A loop that another begins inside is stretched to hold all of that one. */
function nestLoops(start: number, end: number, loopEnds: ReadonlyMap<number, number>): Nest {
  const open = [nestOf(start, end)];
  for (const [head, tail] of [...loopEnds].toSorted(([a], [b]) => a - b)) {
    while (open.at(-1)!.end <= head) open.pop();
    for (const outer of open) outer.end = Math.max(outer.end, tail);
    const loop = nestOf(head, tail);
    open.at(-1)!.loops.push(loop);
    open.push(loop);
  }
  return open[0]!;
}
