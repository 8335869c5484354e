import type { BitRun } from "../../models/bit-fields.js";
import type { TlbResult } from "../../models/cache/tlb.js";
import { grouped, plural } from "../../program/diagnostic.js";
import { lineTable, ranked, rate, type ReportBlock } from "./blocks.js";
import { countsText, placementOf, splitBlock } from "./cache.js";

export function tlbSummary(tlb: TlbResult): ReportBlock[] {
  const { entries, pageSize, firstTouches } = tlb;
  const detail = `${plural(entries, "entry", "entries")}, ${placementOf(tlb)}, LRU, pages of ${grouped(pageSize)} bytes`;
  const touches = `${plural(firstTouches, "page")} ${firstTouches === 1 ? "was" : "were"} touched, and the first touch of a page always misses.`;
  return [
    { kind: "heading", text: "TLB", detail },
    { kind: "text", text: `${countsText(tlb)} ${touches}` },
  ];
}

export function tlbBlocks(tlb: TlbResult): ReportBlock[] {
  const widths = { "page number": 32 - tlb.offsetBits, offset: tlb.offsetBits };
  const roleOf = ({ name }: BitRun): string => (name === "offset" ? "is kept" : "is translated");
  const missing = ranked(tlb.byLine, (line) => line.misses);
  return [
    ...tlbSummary(tlb),
    ...tlb.trace.slice(0, 1).map(({ address }) => splitBlock(address, widths, roleOf)),
    lineTable("Misses, by line", missing, {
      Accesses: (line) => line.accesses,
      Misses: (line) => line.misses,
      "First touches": (line) => line.firstTouches,
      Rate: (line) => rate(line.missRate),
    }),
  ];
}
