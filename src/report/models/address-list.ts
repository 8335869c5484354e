// The report on a list of addresses: each cache's table in turn, and then the TLB's.
import type { AddressStyle, MemoryResult } from "../../models/cache/address-list.js";
import { cacheAccessBlocks, translationBlock } from "./accesses.js";
import type { ReportBlock } from "./blocks.js";
import { cacheSummary, comparisonBlocks, timeBlock } from "./cache.js";
import { tlbSummary } from "./tlb.js";

export function addressListBlocks(result: MemoryResult, style: AddressStyle): ReportBlock[] {
  const { caches = [result], tlb } = result;
  return [
    ...caches.flatMap(({ cache, l2 }) => [
      ...(cache
        ? [...cacheSummary(cache, "cache"), timeBlock(cache, "cache"), ...cacheAccessBlocks(cache, style)]
        : []),
      ...(l2 ? [...cacheSummary(l2, "l2"), timeBlock(l2, "l2")] : []),
    ]),
    ...comparisonBlocks(result),
    ...(tlb ? [...tlbSummary(tlb), translationBlock(tlb, style)] : []),
  ];
}
