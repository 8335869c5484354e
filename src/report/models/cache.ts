import { binaryDigits, hex } from "../../isa/hex.js";
import type { AnalysisResult } from "../../models/analysis.js";
import { cutBits, withMeaning, type BitRun } from "../../models/bit-fields.js";
import type { CacheBlock, CacheCounts, CacheResult } from "../../models/cache/cache.js";
import { LEVEL_NAMES, LEVELS, type Level } from "../../models/cache/hierarchy.js";
import type { AddressParts, CacheSettings } from "../../models/cache/settings.js";
import { MISS_KINDS, type CacheAccess, type MissKind } from "../../models/cache/trace.js";
import { grouped, plural } from "../../program/diagnostic.js";
import { cacheAccessBlocks, PROGRAM_STYLE } from "./accesses.js";
import { bar, lineTable, percent, ranked, rate, type ReportBlock } from "./blocks.js";

const KINDS = {
  compulsory: "Compulsory misses: the block's first use",
  capacity: "Capacity misses: the cache is too small",
  conflict: "Conflict misses: the set is too small",
};

const ROLES: Readonly<Record<string, string>> = { tag: "which block", index: "which set", offset: "which byte" };

const shortHex = (value: number): string => `0x${value.toString(16)}`;

/** How many of the data cache's accesses are listed one by one; or `table`, for all that were logged at every level. */
export type Traced = number | "table";

export function placementOf({ ways, sets }: Pick<CacheSettings, "ways" | "sets">): string {
  return ways === 1 ? "direct-mapped" : sets === 1 ? "fully associative" : `${ways}-way`;
}

function shapeOf(
  { size, blockSize, ways, sets, replacement, writePolicy, writeAllocate }: CacheSettings,
  level: Level,
): string {
  const kind = placementOf({ ways, sets });
  const policies = [
    ...(ways > 1 ? [replacement === "random" ? replacement : replacement.toUpperCase()] : []),
    ...(level === "icache" ? [] : [writePolicy, writeAllocate ? "write-allocate" : "no write-allocate"]),
  ];
  return [`${grouped(size)} bytes`, `${blockSize}-byte blocks`, kind, plural(sets, "set"), ...policies].join(", ");
}

export function countsText({ accesses, hits, misses, missRate }: Omit<CacheCounts, MissKind>): string {
  return `${plural(accesses, "access", "accesses")}: ${plural(hits, "hit")} and ${plural(misses, "miss", "misses")}, a miss rate of ${percent(missRate)}.`;
}

export function cacheSummary(cache: CacheResult, level: Level): ReportBlock[] {
  return [
    { kind: "heading", text: LEVEL_NAMES[level], detail: shapeOf(cache, level) },
    { kind: "text", text: countsText(cache) },
  ];
}

/** `roleOf` says what each of the parts is for. */
export function splitBlock(
  address: number,
  widths: Readonly<Record<string, number>>,
  roleOf: (part: BitRun) => string,
): ReportBlock {
  const fields = cutBits(binaryDigits(address), widths).map((part) => withMeaning(part, roleOf(part)));
  return { kind: "bits", title: `How the address ${hex(address)} splits`, fields };
}

export function addressBlock(
  { tagBits, indexBits, offsetBits }: CacheSettings,
  { address }: AddressParts,
): ReportBlock {
  const widths = { tag: tagBits, index: indexBits, offset: offsetBits };
  return splitBlock(address, widths, ({ name, bits }) => `${plural(bits.length, "bit")}: ${ROLES[name]}`);
}

export function traceBlock(title: string, trace: readonly CacheAccess[]): ReportBlock {
  const outcomeOf = ({ outcome, evicted, wroteBack }: CacheAccess): string =>
    (outcome === "hit" ? outcome : `${outcome} miss`) +
    (evicted === undefined ? "" : `, ${wroteBack ? "writes back" : "evicts"} ${hex(evicted)}`);
  return {
    kind: "table",
    title,
    headings: ["Line", "Access", "Tag", "Set", "Outcome"],
    rows: trace.map((each) => [
      { place: each },
      { code: `${each.kind.padEnd(5)} ${hex(each.address)}` },
      { code: shortHex(each.tag) },
      each.index,
      outcomeOf(each),
    ]),
  };
}

/** `nameOf` gives a label for an address, if it has one. */
export function contentsBlock(
  blocks: readonly CacheBlock[],
  nameOf: (address: number) => string | undefined,
): ReportBlock {
  return {
    kind: "table",
    title: "Contents (age 0 is the newest in its set)",
    headings: ["Set", "Way", "Tag", "Dirty", "Age", "Block"],
    rows: blocks.map(({ set, way, tag, dirty, age, address }) => [
      set,
      way,
      { code: shortHex(tag) },
      dirty ? "dirty" : "",
      age,
      { code: `${hex(address)} ${nameOf(address) ?? ""}` },
    ]),
  };
}

export function timeBlock(cache: CacheResult, level: Level): ReportBlock {
  const { accesses, misses, hitTime, missPenalty, averageAccessTime, fills, writeBacks, writeThroughs } = cache;
  const time = `${hitTime} + ${grouped(misses)}/${grouped(accesses)} × ${Number(missPenalty.toFixed(2))} = ${averageAccessTime.toFixed(2)} cycles`;
  const traffic = [
    `${plural(fills, "block")} fetched`,
    ...(level !== "icache" && cache.writePolicy === "write-back" ? [`${grouped(writeBacks)} written back`] : []),
    ...(writeThroughs > 0 ? [`${plural(writeThroughs, "write")} passed on`] : []),
  ];
  return { kind: "text", text: `Average access time: ${time}. Traffic: ${traffic.join(", ")}.` };
}

function levelBlocks(cache: CacheResult, level: Level, traced: Traced): ReportBlock[] {
  const { accesses, hits, trace } = cache;
  if (accesses === 0) return cacheSummary(cache, level);
  const missing = ranked(cache.byLine, (line) => line.misses);
  return [
    ...cacheSummary(cache, level),
    {
      kind: "table",
      headings: ["Outcome", "Accesses", "Share"],
      rows: [
        ["Hits", hits, bar(hits, accesses)],
        ...MISS_KINDS.map((kind) => [KINDS[kind], cache[kind], bar(cache[kind], accesses)]),
      ],
    },
    timeBlock(cache, level),
    addressBlock(cache, trace[0]!),
    lineTable("Misses, by line", missing, {
      Accesses: (line) => line.accesses,
      Misses: (line) => line.misses,
      Rate: (line) => rate(line.missRate),
    }),
    ...(cache.sets > 1 ? [{ kind: "sets", sets: cache.sets, misses: cache.missesBySet } as const] : []),
    ...(traced === "table" ? cacheAccessBlocks(cache, PROGRAM_STYLE) : []),
    ...(traced !== "table" && traced > 0 && level === "cache"
      ? [traceBlock("The first accesses", trace.slice(0, traced))]
      : []),
  ];
}

/** Every level of the first configuration, and then any others beside it. */
export function cacheBlocks(result: AnalysisResult, traced: Traced): ReportBlock[] {
  const levels = LEVELS.filter((level) => result[level]);
  const blocks = levels.flatMap((level) => levelBlocks(result[level]!, level, traced));
  return [...blocks, ...comparisonBlocks(result)];
}

export function comparisonBlocks({ caches }: Pick<AnalysisResult, "caches">): ReportBlock[] {
  if (!caches) return [];
  const levels = LEVELS.filter((level) => caches[0]![level]);
  const comparisons = levels.map((level): ReportBlock => ({
    kind: "table",
    headings: [LEVEL_NAMES[level], "Misses", "Compulsory", "Capacity", "Conflict", "Time", "Miss rate"],
    rows: caches.map((each) => {
      const { name, misses, compulsory, capacity, conflict, averageAccessTime, missRate } = each[level]!;
      const time = { figure: averageAccessTime.toFixed(2) };
      return [{ code: name }, misses, compulsory, capacity, conflict, time, { bar: missRate }];
    }),
  }));
  return [
    { kind: "heading", text: "Caches compared", detail: "time is the average access time, in cycles" },
    ...comparisons,
  ];
}
