// Finds data in a program's memory by what it holds, so that a suite need not know its label, its place or its layout.
import { FLOAT } from "../isa/registers.js";
import type { Machine } from "../machine/machine.js";
import { PAGE_SIZE } from "../program/program.js";
import type { Found, Shape } from "./suite.js";

const WIDTHS = [4, 2, 1];
/** The unused items that may follow each row: a border on one side or both, or what rounds a row up. */
const PADDINGS = [0, 1, 2, 4, 8];
/** The share of the items that may be wrong: in plain words at an address that the program holds, and anywhere else. */
const MISFITS = { pointedAt: 7 / 8, other: 1 / 10 };
const MOST_PAGES = 256;
const MOST_FOUND = 500;

/** Where an array's items lie. */
export class ArrayPlace {
  constructor(
    readonly address: number,
    readonly width: number,
    readonly length: number,
    /** Undefined for a plain list. */
    readonly columns?: number,
    readonly rowBytes = width * (columns ?? length),
  ) {}

  get size(): number {
    return this.offsetOf(this.length - 1) + this.width;
  }

  offsetOf(index: number): number {
    const { columns = this.length } = this;
    return Math.floor(index / columns) * this.rowBytes + (index % columns) * this.width;
  }

  /** The item that holds the byte at an address. */
  indexAt(address: number): number | undefined {
    const { columns = this.length, rowBytes } = this;
    const offset = (address - this.address) | 0;
    const column = Math.floor((offset % rowBytes) / this.width);
    const index = Math.floor(offset / rowBytes) * columns + column;
    return offset >= 0 && column < columns && index < this.length ? index : undefined;
  }

  /** Narrow items keep their sign. */
  read({ memory }: Machine): number[] {
    const { width, length, columns = length, rowBytes } = this;
    const items: number[] = [];
    for (let row = memory.offsetOf(this.address)!; items.length < length; row += rowBytes)
      for (let column = 0; column < columns; column++) items.push(itemAt(memory.words, row + column * width, width));
    return items;
  }
}

export class FoundArray implements Found {
  readonly address: number;
  readonly width: number;
  readonly rowBytes: number;

  constructor(
    readonly place: ArrayPlace,
    readonly misfits: number,
    readonly isPointedAt: boolean,
    readonly codes: Readonly<Record<number, number>>,
    readonly read: () => number[],
  ) {
    [this.address, this.width, this.rowBytes] = [place.address >>> 0, place.width, place.rowBytes];
  }
}

/** A number as an item of that many bytes gives it back. */
export const toWidth = (value: number, width: number): number => (value << (32 - 8 * width)) >> (32 - 8 * width);

const itemAt = (words: Int32Array, offset: number, width: number): number =>
  toWidth(words[offset >> 2]! >> (8 * (offset & 3)), width);

/** The likeliest first. */
export function findByShape(machine: Machine, { like, columns, anyCodes = false }: Shape): FoundArray[] {
  const { memory, registers, program } = machine;
  const wanted = tally(like);
  const labels = program.labels.flatMap(({ kind, address }) => (kind === "data" ? address | 0 : []));
  const pointers = new Set([...labels, ...registers.subarray(0, FLOAT), program.layout.heapBase | 0]);
  const stretches = stretchesInUse(machine);
  const found: FoundArray[] = [];

  const search = (width: number, padding: number, starts: Iterable<number>, share: number): void => {
    const rowBytes = width * ((columns ?? like.length) + padding);
    const placeAt = (address: number): ArrayPlace => new ArrayPlace(address, width, like.length, columns, rowBytes);
    const fit = new Fit(memory.words, placeAt(0), wanted, anyCodes);
    for (const address of starts) {
      const offset = address % width === 0 ? memory.offsetOf(address) : undefined;
      const misfits = offset === undefined ? undefined : fit.misfitsAt(offset, Math.floor(share * like.length));
      if (misfits === undefined) continue;
      const place = placeAt(address);
      found.push(new FoundArray(place, misfits, pointers.has(address), fit.codes(), () => place.read(machine)));
    }
  };

  if (!anyCodes) search(4, 0, pointers, MISFITS.pointedAt);
  // The bytes of an exact fit are no other array, unless it is cut from a longer run of such items.
  const isAlike = (address: number): boolean => like.includes(machine.peekWord(address) ?? NaN);
  const isWhole = ({ address, size }: ArrayPlace): boolean => !isAlike(address - 4) && !isAlike(address + size);
  const taken = found.flatMap(({ misfits, place }) => (misfits === 0 && isWhole(place) ? place : []));
  const isFree = (address: number): boolean => taken.every((place) => place.indexAt(address) === undefined);
  for (const width of WIDTHS) {
    const values = anyCodes ? undefined : wanted.map(([value]) => toWidth(value, width));
    const longest = width * like.length * (1 + (columns ? PADDINGS.at(-1)! / columns : 0));
    const starts = startsIn(memory.words, stretches, width, values, longest).filter(isFree);
    if (starts.length < like.length * (1 - MISFITS.other)) continue;
    for (const padding of columns ? PADDINGS : [0]) search(width, padding, starts, MISFITS.other);
  }
  // One place can be reached in several ways.
  const distinct = new Map(found.map((each) => [`${each.address} ${each.width} ${each.rowBytes}`, each]));
  return [...distinct.values()]
    .toSorted((a, b) => a.misfits - b.misfits || Number(b.isPointedAt) - Number(a.isPointedAt))
    .slice(0, MOST_FOUND);
}

/** The addresses that hold one of the values, or any value if there are none. An array may begin with up to `reach` bytes of zeros. */
function startsIn(
  words: Int32Array,
  stretches: readonly Stretch[],
  width: number,
  values: readonly number[] | undefined,
  reach: number,
): number[] {
  const margin = !values || values.includes(0) ? 4 * Math.ceil(reach / 4) : 0;
  const starts: number[] = [];
  for (const { address, offset, size } of stretches)
    for (let at = -margin; at < size; at += width)
      if (!values || values.includes(itemAt(words, offset + at, width))) starts.push((address + at) | 0);
  return starts;
}

/** Each value with how often it comes, the commonest first. */
function tally(items: readonly number[]): [value: number, times: number][] {
  const times = new Map<number, number>();
  for (const item of items) times.set(item, (times.get(item) ?? 0) + 1);
  return [...times].toSorted((a, b) => b[1] - a[1]);
}

/** Compares places of one layout with a shape. It is tried at thousands of places, and gives up early at most. */
class Fit {
  private readonly offsets: number[] = [];
  private readonly values: number[];
  private readonly counts: number[];

  constructor(
    private readonly words: Int32Array,
    private readonly layout: ArrayPlace,
    private readonly wanted: readonly (readonly [value: number, times: number])[],
    private readonly anyCodes: boolean,
  ) {
    for (let i = 0; i < layout.length; i++) this.offsets.push(layout.offsetOf(i));
    this.values = wanted.map(([value]) => toWidth(value, layout.width));
    this.counts = wanted.map(() => 0);
  }

  /** Undefined when there are more than `most`. */
  misfitsAt(start: number, most: number): number | undefined {
    const { words, offsets, values, counts, wanted, anyCodes } = this;
    counts.fill(0);
    if (anyCodes) values.length = 0;
    let misfits = 0;
    for (const offset of offsets) {
      const item = itemAt(words, start + offset, this.layout.width);
      let kind = values.indexOf(item);
      if (anyCodes) {
        if (kind < 0 && (kind = values.push(item) - 1) === wanted.length) return undefined;
        counts[kind]!++;
      } else if ((kind < 0 || ++counts[kind]! > wanted[kind]![1]) && ++misfits > most) return undefined;
    }
    if (!anyCodes) return misfits;
    if (values.length < wanted.length) return undefined;
    this.order().forEach((kind, rank) => (misfits += Math.max(0, counts[kind]! - wanted[rank]![1])));
    return misfits > most ? undefined : misfits;
  }

  /** Of the place that was tried last. */
  codes(): Record<number, number> {
    return Object.fromEntries(this.order().map((kind, rank) => [this.wanted[rank]![0], this.values[kind]!]));
  }

  /** Unknown codes are matched with the shape's values by how common they are. */
  private order(): number[] {
    const kinds = [...this.counts.keys()];
    return this.anyCodes ? kinds.toSorted((a, b) => this.counts[b]! - this.counts[a]!) : kinds;
  }
}

interface Stretch {
  readonly address: number;
  /** In the machine's buffer. */
  readonly offset: number;
  readonly size: number;
}

/** In each page that holds anything, from its first word that is not 0 to its last. */
function stretchesInUse({ memory, program }: Machine): Stretch[] {
  const pages = [...new Set([...[...program.data.keys()].map((page) => page | 0), ...memory.writtenPages()])];
  return pages.slice(0, MOST_PAGES).flatMap((page) => {
    const offset = memory.offsetOf(page);
    if (offset === undefined) return [];
    const words = memory.words.subarray(offset >> 2, (offset + PAGE_SIZE) >> 2);
    let first = 0;
    let end = words.length;
    while (first < end && words[first] === 0) first++;
    while (first < end && words[end - 1] === 0) end--;
    return first < end ? { address: page + 4 * first, offset: offset + 4 * first, size: 4 * (end - first) } : [];
  });
}
