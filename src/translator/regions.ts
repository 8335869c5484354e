// Cuts the text into regions, each to become one WebAssembly function. Positions are indexes of words in the text.
import type { Machine } from "../machine/machine.js";

const SMALLEST_REGION = 200;
const LARGEST_REGION = 600;

export interface Extent {
  readonly start: number;
  /** Just past the last instruction. */
  readonly end: number;
}

export interface Partition {
  readonly extents: readonly Extent[];
  /** Marks where control is known to come from outside a region's own forward flow. */
  readonly arrivals: Uint8Array;
  /** Marks the jumps through a register. */
  readonly indirect: Uint8Array;
}

/** The position of an address, if there is an instruction of the user's text there. */
export function positionOf({ program }: Machine, address: number | undefined): number | undefined {
  const position = address === undefined ? -1 : (address - program.text.start) / 4;
  return position >= 0 && program.text.statements[position] ? position : undefined;
}

export function addressAt({ program }: Machine, position: number): number {
  return program.text.start + 4 * position;
}

export function partition(machine: Machine): Partition {
  const { length } = machine.program.text.words;
  const arrivals = new Uint8Array(length + 1);
  const indirect = new Uint8Array(length);
  const branches: [from: number, to: number][] = [];
  // The change, from one position to the next, in the harm that a cut there would do.
  const harmChange = new Float64Array(length + 2);

  for (let from = 0; from < length; from++) {
    const decoded = machine.code.fetch(addressAt(machine, from));
    // Not `effectsOf`: running a definition on anything but numbers makes V8 slower at interpreting it.
    const { name = "", format = [] } = decoded?.instruction ?? {};
    const links = name === "jalr" || name.endsWith("al");
    const to = format.at(-1)?.name === "label" ? positionOf(machine, decoded!.target) : undefined;
    if (links) arrivals[from + 1] = 1;
    if (name === "jr" || name === "jalr") indirect[from] = 1;
    if (to === undefined) continue;
    branches.push([from, to]);
    if (links) arrivals[to] = 1;
    // Short loops are the likeliest to be hot, and calls leave a region cheaply enough.
    const harm = (links ? 0.01 : to <= from ? 10 : 1) / (Math.abs(to - from) + 1);
    harmChange[Math.min(from, to) + 1]! += harm;
    harmChange[Math.max(from, to) + 1]! -= harm;
  }

  const extents = cut(length, harmChange);
  const startOf = new Int32Array(length);
  for (const { start, end } of extents) {
    startOf.fill(start, start, end);
    arrivals[start] = 1;
  }
  for (const [from, to] of branches) if (startOf[from] !== startOf[to]) arrivals[to] = 1;
  return { extents, arrivals, indirect };
}

function cut(length: number, harmChange: Float64Array): Extent[] {
  let total = 0;
  const harm = harmChange.map((change) => (total += change));
  const extents: Extent[] = [];
  let start = 0;
  while (length - start > LARGEST_REGION) {
    let end = start + LARGEST_REGION;
    for (let other = end; other >= start + SMALLEST_REGION; other--) if (harm[other]! < harm[end]! - 1e-9) end = other;
    extents.push({ start, end });
    start = end;
  }
  return [...extents, { start, end: length }];
}
