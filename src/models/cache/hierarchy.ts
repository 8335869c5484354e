// The caches of one machine: for data, for instructions, and a second level behind both. Any may be missing.
import { Complaint } from "../../program/complaint.js";
import { KIND, type Sites } from "../sites.js";
import { FAILED, INDEX_SHIFT, type Trace } from "../../machine/trace.js";
import { Cache, type CacheResult, type CacheSites } from "./cache.js";
import { USUAL_TIMES, type AccessTimes, type CacheSettings } from "./settings.js";

export const LEVELS = ["cache", "icache", "l2"] as const;
export type Level = (typeof LEVELS)[number];
export type ByLevel<T> = { readonly [level in Level]?: T | undefined };

export const LEVEL_NAMES: Readonly<Record<Level, string>> = {
  cache: "Data cache",
  icache: "Instruction cache",
  l2: "Second-level cache",
};

export function checkHierarchy({ cache, icache, l2 }: ByLevel<CacheSettings>): void {
  if (!l2) return;
  if (!cache && !icache)
    throw new Complaint("a second level needs a first", "Add a data cache, an instruction cache or both.");
  const largest = Math.max(cache?.blockSize ?? 0, icache?.blockSize ?? 0);
  if (l2.blockSize >= largest) return;
  const message = `the second level's block size, ${l2.blockSize}, is less than the first level's, ${largest}`;
  throw new Complaint(message, "One of its blocks must be enough to answer a miss.");
}

export class Hierarchy implements ByLevel<Cache> {
  readonly cache: Cache | undefined;
  readonly icache: Cache | undefined;
  readonly l2: Cache | undefined;

  constructor({ cache, icache, l2 }: ByLevel<CacheSettings>, sites: CacheSites) {
    this.l2 = l2 && new Cache(l2, sites);
    this.cache = cache && new Cache(cache, sites, this.l2);
    this.icache = icache && new Cache(icache, sites, this.l2);
  }

  /** Has each level log that many of its accesses. */
  keepFirst(count: number): void {
    for (const level of LEVELS) this[level]?.log.keepFirst(count);
  }

  run({ entries, values, length }: Trace, { kinds, widths, addresses, program }: Sites): void {
    const { cache, icache } = this;
    // Devices are never cached.
    const devicesStart = program.layout.devices.start | 0;
    const devicesSize = program.layout.devices.size | 0;
    for (let i = 0; i < length; i++) {
      const index = entries[i]! >> INDEX_SHIFT;
      icache?.access(addresses[index]!, false, index);
      const width = widths[index]!;
      if (width === 0 || cache === undefined || (entries[i]! & FAILED) !== 0) continue;
      const address = values[i]!;
      if ((address - devicesStart) >>> 0 < devicesSize) continue;
      const isWrite = kinds[index] === KIND.store;
      cache.access(address, isWrite, index);
      // A double is two accesses when a block holds only one word.
      if (width > cache.settings.blockSize) cache.access((address + 4) | 0, isWrite, index);
    }
  }

  result({ hit, secondLevel, memory }: AccessTimes = USUAL_TIMES): ByLevel<CacheResult> {
    const l2 = this.l2?.result(secondLevel, memory);
    const penalty = l2?.averageAccessTime ?? memory;
    return { cache: this.cache?.result(hit, penalty), icache: this.icache?.result(hit, penalty), l2 };
  }
}
