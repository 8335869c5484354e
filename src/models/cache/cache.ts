// One level of cache. It holds no data, only the numbers of the blocks whose data it would hold.
import { JavaRandom } from "../../syscalls/java-random.js";
import { share } from "../settings.js";
import { sumOf, type Line, type Site, type Sites } from "../sites.js";
import { Directory, NEVER_HELD } from "./directory.js";
import { cacheName, splitAddress, type CacheSettings } from "./settings.js";
import { MISS_KINDS, Trace, type CacheAccess, type MissKind } from "./trace.js";

export interface CacheCounts extends Readonly<Record<MissKind, number>> {
  readonly accesses: number;
  readonly hits: number;
  readonly misses: number;
  readonly missRate: number;
}

export interface CacheBlock {
  readonly set: number;
  readonly way: number;
  readonly tag: number;
  readonly address: number;
  readonly dirty: boolean;
  /** 0 for the newest in its set: the last used under LRU, and otherwise the last brought in. */
  readonly age: number;
}

export interface CacheResult extends CacheSettings, CacheCounts {
  readonly name: string;
  readonly reads: number;
  readonly writes: number;
  /** The blocks that it fetched from the level below, the dirty blocks that it sent there, and the single writes. */
  readonly fills: number;
  readonly writeBacks: number;
  readonly writeThroughs: number;
  /** In cycles: `hitTime + missRate * missPenalty`. */
  readonly averageAccessTime: number;
  readonly hitTime: number;
  readonly missPenalty: number;
  readonly byLine: readonly (Line & CacheCounts)[];
  /** Neighbouring sets share an entry when there are more than 256. */
  readonly missesBySet: readonly number[];
  /** The first few accesses of the run or, in a debugger, the latest. */
  readonly trace: readonly CacheAccess[];
}

const MOST_SET_GROUPS = 256;

export class Cache {
  readonly trace = new Trace();
  private readonly directory: Directory;
  private readonly twin: Directory;
  private readonly dirty: Uint8Array;
  private readonly random = new JavaRandom(0n);
  private readonly offsetBits: number;
  private readonly setMask: number;
  private readonly isLru: boolean;
  private readonly writesBack: boolean;
  private accesses = 0;
  private writes = 0;
  private fills = 0;
  private writeBacks = 0;
  private writeThroughs = 0;
  private readonly accessesBySite: Float64Array;
  private readonly missesBySite: Readonly<Record<MissKind, Float64Array>>;
  private readonly missesBySet: Float64Array;
  private readonly setsInGroup: number;

  constructor(
    readonly settings: CacheSettings,
    private readonly sites: Sites,
    private readonly below?: Cache,
  ) {
    const { sets, ways, offsetBits } = settings;
    this.directory = new Directory(sets, ways, offsetBits);
    this.twin = new Directory(1, sets * ways, offsetBits);
    this.dirty = new Uint8Array(sets * ways);
    this.offsetBits = offsetBits;
    this.setMask = sets - 1;
    this.isLru = settings.replacement === "lru";
    this.writesBack = settings.writePolicy === "write-back";
    this.accessesBySite = sites.tally();
    this.missesBySite = { compulsory: sites.tally(), capacity: sites.tally(), conflict: sites.tally() };
    this.missesBySet = new Float64Array(Math.min(sets, MOST_SET_GROUPS));
    this.setsInGroup = sets / this.missesBySet.length;
  }

  access(address: number, isWrite: boolean, site: Site): void {
    const { directory, twin } = this;
    const block = address >>> this.offsetBits;
    const set = block & this.setMask;
    const allocates = !isWrite || this.settings.writeAllocate;
    this.accesses++;
    this.accessesBySite[site.index]!++;

    const inTwin = twin.find(block);
    if (inTwin >= 0) twin.makeNewest(0, inTwin);
    else if (allocates) twin.place(block, 0, twin.oldest(0));

    let frame = directory.find(block);
    let outcome: CacheAccess["outcome"] = "hit";
    let evicted = NEVER_HELD;
    const { writeBacks } = this;
    if (frame < 0) {
      outcome = frame === NEVER_HELD ? "compulsory" : inTwin < 0 ? "capacity" : "conflict";
      this.missesBySite[outcome][site.index]!++;
      this.missesBySet[(set / this.setsInGroup) | 0]!++;
      if (allocates) {
        frame = this.victimIn(set);
        evicted = directory.blocks[frame]!;
        this.fill(block, set, frame, site);
      }
    } else if (this.isLru) {
      directory.makeNewest(set, frame);
    }
    if (isWrite) this.write(address, frame, site);
    if (this.accesses > this.trace.endsAt) return;
    const entry = this.trace.entryFor(this.accesses);
    entry.code = site.address;
    entry.address = address;
    entry.isWrite = isWrite;
    entry.outcome = outcome;
    entry.frame = frame;
    entry.evicted = evicted;
    entry.wroteBack = this.writeBacks > writeBacks;
  }

  /** In order of set and way. */
  contents(): CacheBlock[] {
    const { sets, ways, blockSize } = this.settings;
    const blocks: CacheBlock[] = [];
    for (let set = 0; set < sets; set++) {
      let age = 0;
      for (const frame of this.directory.held(set)) {
        const { address, tag } = splitAddress(this.settings, this.directory.blocks[frame]! * blockSize);
        blocks.push({ set, way: frame % ways, tag, address, dirty: this.dirty[frame] === 1, age: age++ });
      }
    }
    return blocks.toSorted((a, b) => a.set - b.set || a.way - b.way);
  }

  result(hitTime: number, missPenalty: number): CacheResult {
    const { settings, sites, writes, fills, writeBacks, writeThroughs } = this;
    const counts = this.counts();
    return {
      name: cacheName(settings),
      ...settings,
      ...counts,
      reads: counts.accesses - writes,
      writes,
      fills,
      writeBacks,
      writeThroughs,
      averageAccessTime: hitTime + counts.missRate * missPenalty,
      hitTime,
      missPenalty,
      byLine: sites.lines
        .filter(({ indexes }) => sumOf(this.accessesBySite, indexes) > 0)
        .map(({ line, indexes }) => Object.assign({}, line, this.counts(indexes))),
      missesBySet: [...this.missesBySet],
      trace: this.trace.accesses(this.accesses, settings, sites),
    };
  }

  private victimIn(set: number): number {
    const { replacement, ways } = this.settings;
    const oldest = this.directory.oldest(set);
    const isChance = replacement === "random" && this.directory.blocks[oldest] !== NEVER_HELD;
    return isChance ? set * ways + this.random.below(ways) : oldest;
  }

  private fill(block: number, set: number, frame: number, site: Site): void {
    if (this.dirty[frame] === 1) {
      this.dirty[frame] = 0;
      this.writeBacks++;
      this.below?.access(this.directory.blocks[frame]! << this.offsetBits, true, site);
    }
    this.fills++;
    this.below?.access(block << this.offsetBits, false, site);
    this.directory.place(block, set, frame);
  }

  private write(address: number, frame: number, site: Site): void {
    this.writes++;
    if (this.writesBack && frame >= 0) {
      this.dirty[frame] = 1;
    } else {
      this.writeThroughs++;
      this.below?.access(address, true, site);
    }
  }

  private counts(indexes?: readonly number[]): CacheCounts {
    const [compulsory = 0, capacity = 0, conflict = 0] = MISS_KINDS.map((kind) =>
      sumOf(this.missesBySite[kind], indexes),
    );
    const [accesses, misses] = [sumOf(this.accessesBySite, indexes), compulsory + capacity + conflict];
    return {
      accesses,
      hits: accesses - misses,
      misses,
      missRate: share(misses, accesses),
      compulsory,
      capacity,
      conflict,
    };
  }
}
