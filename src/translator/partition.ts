// Cuts the text into regions, each to become one WebAssembly function.
import { KIND, transfersIn, UNKNOWN, type Transfers } from "../flow/transfers.js";
import type { Text } from "./text.js";

export const SMALLEST_REGION = 200;
const LARGEST_REGION = 600;
/** Where only the code that has run is translated, a region may be this long to keep a routine whole. */
const LARGEST_ROUTINE = 6000;
/**
 * The harm in cutting between a transfer and its target, which is divided by their distance. Short loops are the likeliest
 * to be hot, and calls leave a region cheaply enough. Whole numbers are quicker in code that is not yet optimised.
 */
const HARM = { call: 1000, branch: 100_000, loop: 1_000_000 };
/** A cut that does more harm than this is taken to be inside a routine. */
const ROUTINE_HARM = 2000;
/** A jump that is parted from its delay slot leaves the slot to the interpreter. */
const SPLIT_SLOT_HARM = 100_000_000;

export interface Extent {
  readonly start: number;
  /** Just past the last instruction. */
  readonly end: number;
}

/** A way from an instruction to a place that is known beforehand. */
export interface RegionEdge {
  readonly from: number;
  readonly to: number;
  /** False for calls and for jumps through a register, which go back without being loops. */
  readonly mayLoop: boolean;
}

export interface Partition {
  readonly extents: readonly Extent[];
  /** The branches, jumps and calls that stay inside an extent, in the order of their starts. */
  edgesIn(extent: Extent): RegionEdge[];
  /** For each position, the number of its extent. */
  readonly regionIds: Uint16Array;
  /** Marks where control is known to come from outside a region's own forward flow. */
  readonly arrivals: Uint8Array;
}

/** With a `profile`, the arrivals are added to its own. Calls then come back by themselves, so returns need none. */
export function partition(text: Text, profile?: { readonly arrivals: Uint8Array }): Partition {
  const { machine, length, delay } = text;
  const transfers = transfersIn(machine.program, text.segment, (address) => machine.code.fetch(address));
  const extents = cut(harmOfCuts(text, transfers, profile !== undefined), profile ? LARGEST_ROUTINE : LARGEST_REGION);
  const arrivals = profile?.arrivals ?? new Uint8Array(length + 2);
  const handler = text.positionOf(machine.program.layout.handler);
  if (handler !== undefined) arrivals[handler] = 1;
  const regionIds = new Uint16Array(length);
  extents.forEach(({ start, end }, id) => {
    regionIds.fill(id, start, end);
    arrivals[start] = 1;
    // A branch-likely at the end of the last region can skip this one's first instruction.
    if (delay > 0 && start > 0 && text.fetch(start - 1)?.instruction?.skipsSlot) arrivals[start + 1] = 1;
  });
  const { count, from, to, kinds } = transfers;
  for (let i = 0; i < count; i++) {
    const isCall = (kinds[i]! & KIND.call) !== 0;
    if (isCall && !profile) arrivals[from[i]! + delay + 1] = 1;
    if (to[i] !== UNKNOWN && (isCall || regionIds[from[i]!] !== regionIds[to[i]!])) arrivals[to[i]!] = 1;
  }
  return { extents, regionIds, arrivals, edgesIn: (extent) => edgesIn(text, transfers, extent) };
}

function edgesIn(text: Text, transfers: Transfers, { start, end }: Extent): RegionEdge[] {
  const edges: RegionEdge[] = [];
  for (let i = 0; i < transfers.count && transfers.from[i]! < end; i++) {
    if (transfers.from[i]! < start) continue;
    const [from, to] = [transfers.from[i]!, transfers.to[i]!];
    const kind = transfers.kinds[i]!;
    if (text.delay > 0 && kind & KIND.skipsSlot && from + 2 < end) edges.push({ from, to: from + 2, mayLoop: false });
    if (to >= start && to < end) edges.push({ from, to, mayLoop: (kind & KIND.call) === 0 });
  }
  return edges;
}

/** For each position, the harm that a cut just before it would do. */
function harmOfCuts({ length, delay }: Text, transfers: Transfers, keepsRoutines: boolean): Int32Array {
  // At first it holds the change from one position to the next.
  const harm = new Int32Array(length + 3);
  const addHarm = (first: number, last: number, amount: number): void => {
    harm[first + 1]! += amount;
    harm[last + 1]! -= amount;
  };
  for (let i = 0; i < transfers.count; i++) {
    const from = transfers.from[i]!;
    const to = transfers.to[i]!;
    const kind = transfers.kinds[i]! & (KIND.call | KIND.throughRegister);
    if (delay > 0) addHarm(from, from + delay, SPLIT_SLOT_HARM);
    // A routine is likely to end with that.
    if (keepsRoutines && kind === KIND.throughRegister) addHarm(from + delay, from + delay + 1, -ROUTINE_HARM / 2);
    if (to === UNKNOWN) continue;
    const weight = kind === KIND.call ? HARM.call : to <= from ? HARM.loop : HARM.branch;
    addHarm(Math.min(from, to), Math.max(from + delay, to), Math.ceil(weight / (Math.abs(to - from) + 1)));
  }
  return runningSums(harm.subarray(0, length));
}

function runningSums(values: Int32Array): Int32Array {
  for (let i = 1; i < values.length; i++) values[i]! += values[i - 1]!;
  return values;
}

function cut(harm: Int32Array, largest: number): Extent[] {
  const { length } = harm;
  const extents: Extent[] = [];
  let start = 0;
  while (length - start > LARGEST_REGION) {
    const end = bestEnd(harm, start, largest);
    extents.push({ start, end });
    start = end;
  }
  return [...extents, { start, end: length }];
}

function bestEnd(harm: Int32Array, start: number, largest: number): number {
  let end = start + LARGEST_REGION;
  for (let other = end; other >= start + SMALLEST_REGION; other--) if (harm[other]! < harm[end]!) end = other;
  const last = Math.min(start + largest, harm.length - 1);
  for (let other = start + LARGEST_REGION; other <= last && harm[end]! > ROUTINE_HARM; other++)
    if (harm[other]! < harm[end]!) end = other;
  return end;
}
