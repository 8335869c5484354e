// What interpreting has shown about a program: which segments each access reaches, and where jumps through a
// register go. Translated code is ready for just that, and leaves anything else to the interpreter.
import { RA } from "../isa/registers.js";
import { TOUCHED } from "../machine/memory.js";
import { EITHER_SEGMENT } from "./emitting/addresses.js";
import type { Extent, Partition } from "./partition.js";
import type { TextProfile } from "./profile.js";
import type { Text } from "./text.js";

// A jump finds a few targets by comparing, which a processor predicts well. For more, a table is quicker.
const MOST_RETURNS = 4;
const MOST_CASES = 12;
const TOO_MANY: readonly number[] = [];

export class Observations {
  private readonly touched: Uint8Array;
  private readonly arrivals: Uint8Array;
  private readonly regionIds: Uint16Array;
  /** For each region, whether an access that was taken to reach the data turned out to reach the stack. */
  private readonly guessedWrong: Uint8Array;
  /** For each region, the targets inside it of its jumps through a register. */
  private readonly targets: Map<number, readonly number[]>[];

  constructor(
    private readonly text: Text,
    { extents, arrivals, regionIds }: Partition,
    readonly profile: TextProfile | undefined,
  ) {
    this.touched = profile?.touched ?? new Uint8Array(regionIds.length);
    this.arrivals = arrivals;
    this.regionIds = regionIds;
    this.guessedWrong = new Uint8Array(extents.length);
    this.targets = extents.map(() => new Map());
  }

  /** Returns whether that is news. */
  noteTouched(position: number, touched: number): boolean {
    const before = this.touched[position]!;
    this.touched[position] = before | touched;
    if (before === TOUCHED.data && touched === TOUCHED.stack) this.guessedWrong[this.regionIds[position]!] = 1;
    return (touched & ~before) !== 0;
  }

  /** An access that has not been seen is taken to reach the data, until that has once been wrong. */
  assumeTouched(position: number): number {
    const guess = this.guessedWrong[this.regionIds[position]!] ? EITHER_SEGMENT : TOUCHED.data;
    return (this.touched[position] ||= guess);
  }

  /** Without a profile, too little has been seen to tell. */
  mayBeFrameAccess(position: number): boolean {
    return !this.profile || (this.touched[position]! & ~TOUCHED.stack) === 0;
  }

  reachesDevices(position: number): boolean {
    return (this.touched[position]! & TOUCHED.other) !== 0;
  }

  /** For a jump or call through a register, and the instruction that it led to. Returns whether that is news. */
  noteJump(from: number, to: number): boolean {
    const { arrivals, regionIds } = this;
    const jumps = this.targets[regionIds[from]!]!;
    const seen = jumps.get(from);
    if (seen?.includes(to)) return false;
    const isNews = arrivals[to] === 0;
    const { links, rs } = this.text.fetch(from)!;
    if (seen === TOO_MANY || regionIds[from] !== regionIds[to] || links || (rs === RA) !== this.followsCall(to)) {
      arrivals[to] = 1;
      return isNews;
    }
    const all = [...(seen ?? []), to].toSorted((a, b) => a - b);
    const areTooMany = all.length > (rs === RA ? MOST_RETURNS : MOST_CASES);
    jumps.set(from, areTooMany ? TOO_MANY : all);
    if (areTooMany) for (const target of all) arrivals[target] = 1;
    return isNews || areTooMany;
  }

  jumpsIn(region: number): ReadonlyMap<number, readonly number[]> {
    return this.targets[region]!;
  }

  expectedFrom(position: number): readonly number[] {
    return this.jumpsIn(this.regionIds[position]!).get(position) ?? [];
  }

  arrivalsIn({ start, end }: Extent): number[] {
    const found: number[] = [];
    const part = this.arrivals.subarray(0, end);
    for (let at = part.indexOf(1, start); at >= 0; at = part.indexOf(1, at + 1)) found.push(at);
    return found;
  }

  /** A jump there may be a return, whatever its register. */
  private followsCall(position: number): boolean {
    return this.text.isCallAt(position - 1 - this.text.delay);
  }
}
