// The tables that students fill in: a row for each access to a cache or the TLB, and what the cache holds at the end.
import { cutBits } from "../../models/bit-fields.js";
import type { AddressStyle } from "../../models/cache/address-list.js";
import type { CacheResult } from "../../models/cache/cache.js";
import type { TlbResult } from "../../models/cache/tlb.js";
import type { ReportedLine } from "../../models/sites.js";
import { grouped, plural } from "../../program/diagnostic.js";
import type { ReportBlock, Cell } from "./blocks.js";

export const PROGRAM_STYLE: AddressStyle = { unit: 1, isHex: true };

/** The binary is left out when it would push the answers off the screen. */
const MOST_BINARY_DIGITS = 20;

const bitsIn = (value: number): number => 32 - Math.clz32(value);
const numberIn = ({ isHex }: AddressStyle, value: number): string => (isHex ? `0x${value.toString(16)}` : `${value}`);
const figureIn = (style: AddressStyle, value: number): Cell => ({ figure: numberIn(style, value) });

/** The first and last addresses of a block. */
function blockText(style: AddressStyle, address: number, blockSize: number): string {
  const [first, last] = [address / style.unit, (address + blockSize) / style.unit - 1];
  return first === last ? numberIn(style, first) : `${numberIn(style, first)}-${numberIn(style, last)}`;
}

type Column<Row> = readonly [heading: string, cellOf: (row: Row) => Cell] | false;

function accessTable<Row extends ReportedLine & { readonly number: number }>(
  rows: readonly Row[],
  total: number,
  columns: readonly Column<Row>[],
): ReportBlock {
  const all: Column<Row>[] = [
    ["#", ({ number }) => number],
    rows.some(({ line }) => line > 0) && ["Line", ({ line }) => ({ figure: String(line || "") })],
    ...columns,
  ];
  const shown = all.filter((column) => column !== false);
  return {
    kind: "table",
    title: rows.length < total ? `The first ${grouped(rows.length)} of ${grouped(total)} accesses` : "Each access",
    headings: shown.map(([heading]) => heading),
    rows: rows.map((row) => shown.map(([, cellOf]) => cellOf(row))),
  };
}

export function cacheAccessBlocks(cache: CacheResult, style: AddressStyle): ReportBlock[] {
  const { trace, blockSize, indexBits, sets, ways, contents = [] } = cache;
  const { unit } = style;
  const offsetBits = cache.offsetBits - bitsIn(unit - 1);
  const longest = trace.reduce((most, { address }) => Math.max(most, bitsIn(address / unit)), 0);
  const digits = Math.max(longest, indexBits + offsetBits + 1);
  const widths = { tag: digits - indexBits - offsetBits, index: indexBits, offset: offsetBits };
  const binaryOf = (address: number): string => {
    const parts = cutBits((address / unit).toString(2).padStart(digits, "0"), widths);
    return parts.map(({ bits }) => bits).join(" ");
  };
  const table = accessTable(trace, cache.accesses, [
    cache.writes > 0 && ["R/W", ({ kind }) => (kind === "write" ? "W" : "R")],
    [unit === 1 ? "Address" : "Word", ({ address }) => figureIn(style, address / unit)],
    digits <= MOST_BINARY_DIGITS && ["Binary", ({ address }) => ({ code: binaryOf(address) })],
    ["Tag", ({ tag }) => figureIn(style, tag)],
    sets > 1 && ["Index", ({ index }) => ({ figure: String(index) })],
    offsetBits > 0 && ["Offset", ({ offset }) => ({ figure: String(offset / unit) })],
    ways > 1 && ["Way", ({ way }) => ({ figure: String(way ?? "") })],
    ["Result", ({ outcome }) => (outcome === "hit" ? "hit" : `miss (${outcome})`)],
    [
      "Evicted",
      ({ evicted, wroteBack }) =>
        evicted === undefined ? "" : blockText(style, evicted, blockSize) + (wroteBack ? ", written back" : ""),
    ],
  ]);
  const parts = `an offset of ${plural(offsetBits, "bit")}, then an index of ${plural(indexBits, "bit")}`;
  const held: ReportBlock = {
    kind: "table",
    title: "In the cache at the end",
    headings: ["Index", ...(ways > 1 ? ["Way"] : []), "Tag", unit === 1 ? "Bytes" : "Words"],
    rows: contents.map(({ set, way, tag, address, dirty }) => [
      { figure: String(set) },
      ...(ways > 1 ? [way] : []),
      figureIn(style, tag),
      blockText(style, address, blockSize) + (dirty ? ", dirty" : ""),
    ]),
  };
  const split = `From the right, a ${unit === 1 ? "byte" : "word"}'s address has ${parts}. The rest is the tag.`;
  // A list that is too long to show in full is no exercise to be done by hand.
  return [{ kind: "text", text: split }, table, ...(trace.length === cache.accesses ? [held] : [])];
}

export function translationBlock({ trace, accesses, sets }: TlbResult, style: AddressStyle): ReportBlock {
  const { unit } = style;
  return accessTable(trace, accesses, [
    [unit === 1 ? "Address" : "Word", ({ address }) => figureIn(style, address / unit)],
    ["Page", ({ page }) => figureIn(style, page)],
    ["Offset", ({ offset }) => figureIn(style, offset / unit)],
    sets > 1 && ["Tag", ({ tag }) => figureIn(style, tag)],
    sets > 1 && ["Index", ({ index }) => ({ figure: String(index) })],
    ["Result", ({ outcome, isFirstTouch }) => (isFirstTouch ? "miss (first touch)" : outcome)],
    ["Evicted", ({ evictedPage }) => (evictedPage === undefined ? "" : `page ${numberIn(style, evictedPage)}`)],
  ]);
}
