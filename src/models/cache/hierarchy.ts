// The caches of one machine: for data, for instructions, and a second level behind both. Any may be missing.
import { SettingError } from "../settings.js";
import type { Site, Sites } from "../sites.js";
import { Cache, type CacheResult } from "./cache.js";
import type { AccessTimes, CacheSettings } from "./settings.js";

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
    throw new SettingError("a second level needs a first", "Add a data cache, an instruction cache or both.");
  const largest = Math.max(cache?.blockSize ?? 0, icache?.blockSize ?? 0);
  if (l2.blockSize >= largest) return;
  const message = `the second level's block size, ${l2.blockSize}, is less than the first level's, ${largest}`;
  throw new SettingError(message, "One of its blocks must be enough to answer a miss.");
}

export class Hierarchy implements ByLevel<Cache> {
  readonly cache: Cache | undefined;
  readonly icache: Cache | undefined;
  readonly l2: Cache | undefined;

  constructor({ cache, icache, l2 }: ByLevel<CacheSettings>, sites: Sites) {
    this.l2 = l2 && new Cache(l2, sites);
    this.cache = cache && new Cache(cache, sites, this.l2);
    this.icache = icache && new Cache(icache, sites, this.l2);
  }

  /** A double is two accesses when a block holds only one word. */
  transfer(site: Site, address: number): void {
    const { cache } = this;
    if (cache === undefined) return;
    cache.access(address, !site.isLoad, site);
    if (site.width > cache.settings.blockSize) cache.access((address + 4) | 0, !site.isLoad, site);
  }

  result({ hit, secondLevel, memory }: AccessTimes): ByLevel<CacheResult> {
    const l2 = this.l2?.result(secondLevel, memory);
    const penalty = l2?.averageAccessTime ?? memory;
    return { cache: this.cache?.result(hit, penalty), icache: this.icache?.result(hit, penalty), l2 };
  }
}
