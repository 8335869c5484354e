// A textbook's list of addresses, given to the caches and the TLB in place of a program.
import { Complaint } from "../../program/complaint.js";
import { quote } from "../../program/diagnostic.js";
import type { AnalysisResult, AnalysisSettings } from "../analysis.js";
import { Cache, type CacheSites } from "./cache.js";
import { Hierarchy } from "./hierarchy.js";
import { tlbResult } from "./tlb.js";

export interface AddressList {
  /** In bytes. */
  readonly addresses: readonly number[];
  readonly isWrite: readonly boolean[];
  /** How it was written, so that the table can be written in the same way. */
  readonly style: AddressStyle;
}

export interface AddressStyle {
  /** The bytes that one address counts: 4 if they are of words. */
  readonly unit: 1 | 4;
  readonly isHex: boolean;
}

export type Radix = "2" | "10" | "16";

const PREFIXES = { 2: "0b", 10: "", 16: "0x" };

export type MemoryResult = Pick<AnalysisResult, "cache" | "l2" | "caches" | "tlb">;

const EXAMPLE = "Write decimal or hexadecimal numbers, such as 180 or 0xb4, with commas or spaces between them.";
const MARK = /^(?:(r|read)|w|write)$/i;
/** A comment, the end of a line, or anything else up to what parts a list. */
const PIECE = /(?:#|\/\/)[^\r\n]*|\r\n?|\n|[^\s,;:#，、[\]{}]+/g;

/** `R` or `W` before an address says whether it is read or written. `base` is that of bare digits. */
export function readAddresses(text: string, unit: AddressStyle["unit"], base?: Radix): AddressList {
  const [addresses, isWrite]: [number[], boolean[]] = [[], []];
  let [line, isHex, looksBinary] = [1, base === "16", base === undefined];
  let mark: { readonly isWrite: boolean; readonly line: number } | undefined;
  const markAlone = (): Complaint =>
    new Complaint(
      `line ${mark!.line} has an R or a W with no address after it`,
      "Put each before its address: W 0x40.",
    );
  for (const [piece] of text.matchAll(PIECE)) {
    const marked = MARK.exec(piece);
    if (mark && (marked || /^[\r\n]/.test(piece))) throw markAlone();
    if (/^[\r\n]/.test(piece)) line++;
    else if (marked) mark = { isWrite: marked[1] === undefined, line };
    else if (!/^(?:#|\/\/|and$)/.test(piece)) {
      // A list that was copied from a sentence ends with its full stop.
      addresses.push(addressIn(piece.replace(/\.$/, ""), line, unit, base));
      isWrite.push(mark?.isWrite ?? false);
      isHex ||= /^0x/i.test(piece);
      looksBinary &&= /^[01]{3,}\.?$/.test(piece);
      mark = undefined;
    }
  }
  if (mark) throw markAlone();
  if (addresses.length === 0) throw new Complaint("the list has no addresses", EXAMPLE);
  if (looksBinary && addresses.length > 2)
    throw new Complaint(
      "the addresses have only 0s and 1s, so they may be binary or decimal",
      "Add --base 2 or --base 10.",
    );
  return { addresses, isWrite, style: { unit, isHex } };
}

function addressIn(piece: string, line: number, unit: number, base: Radix | undefined): number {
  const refusal = (problem: string, hint: string): Complaint =>
    new Complaint(`${quote(piece)}, on line ${line}, ${problem}`, hint);
  if (!base && /^0+[1-9]\d+$/.test(piece))
    throw refusal(
      "may be decimal, hexadecimal or binary",
      "Say which, with --base 10, 16 or 2. Thousands take no comma.",
    );
  // In hexadecimal, 0b10 is four digits.
  const hasPrefix = (base === "16" ? /^0x/i : /^0[xb]/i).test(piece);
  const digits = hasPrefix ? piece : PREFIXES[base ?? "10"] + (base === "16" ? piece.replace(/h$/i, "") : piece);
  if (!/^(?:\d+|0x[\da-f]+|0b[01]+)$/i.test(digits)) {
    if (base === "2") throw refusal("is not a binary address", "With --base 2, the digits are 0 and 1.");
    const isHex = /^[\da-f]+h?$/i.test(piece);
    throw refusal("is not an address", isHex ? "Put 0x before a hexadecimal number, or add --base 16." : EXAMPLE);
  }
  const address = Number(digits) * unit;
  if (address < 2 ** 32) return address;
  throw refusal("is past the end of memory", `There are 2^${unit === 1 ? "32 bytes" : "30 words"}.`);
}

const NO_PROGRAM: CacheSites = {
  tally: () => new Float64Array(1),
  lines: [],
  addresses: new Int32Array(1),
  lineAt: () => ({ file: "", line: 0, source: "" }),
};

export function analyzeAddresses({ addresses, isWrite }: AddressList, settings: AnalysisSettings): MemoryResult {
  const used = (cache: Cache): Cache => {
    if (settings.listed !== undefined) cache.log.keepFirst(settings.listed);
    addresses.forEach((address, i) => cache.access(address | 0, isWrite[i]!, 0));
    return cache;
  };
  const caches = (settings.caches ?? []).map((levels) => {
    const hierarchy = new Hierarchy(levels, NO_PROGRAM);
    const contents = used(hierarchy.cache!).contents();
    const { cache, l2 } = hierarchy.result(settings.times);
    return { cache: { ...cache!, contents }, l2 };
  });
  return {
    ...caches[0],
    caches: caches.length > 1 ? caches : undefined,
    tlb: settings.tlb && tlbResult(used(new Cache(settings.tlb, NO_PROGRAM))),
  };
}
