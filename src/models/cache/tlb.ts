// A translation lookaside buffer. It behaves as an LRU cache whose blocks are pages, so that is how it is modelled.
import { Complaint } from "../../program/complaint.js";
import { grouped, quote } from "../../program/diagnostic.js";
import { isPowerOfTwo, powersAround, parseSize } from "../settings.js";
import type { ReportedLine } from "../sites.js";
import type { Cache, CacheCounts } from "./cache.js";
import { cacheOf, USUAL_POLICIES, type CacheSettings } from "./settings.js";

export interface TlbCounts extends Pick<CacheCounts, "accesses" | "hits" | "misses" | "missRate"> {
  /** The misses on a page that had never been used. With nothing loaded beforehand, each is a page fault. */
  readonly firstTouches: number;
}

export interface PageTranslation extends ReportedLine {
  readonly number: number;
  readonly address: number;
  readonly page: number;
  readonly offset: number;
  /** The two parts of the page number. */
  readonly tag: number;
  readonly index: number;
  readonly outcome: "hit" | "miss";
  readonly isFirstTouch: boolean;
  readonly evictedPage: number | undefined;
}

export interface TlbResult extends TlbCounts {
  readonly entries: number;
  readonly ways: number;
  readonly sets: number;
  readonly pageSize: number;
  readonly offsetBits: number;
  readonly byLine: readonly (ReportedLine & TlbCounts)[];
  readonly trace: readonly PageTranslation[];
}

const USUAL_PAGE = "4096";
const [SMALLEST_PAGE, LARGEST_PAGE, MOST_ENTRIES] = [8, 1 << 30, 1 << 16];
const EXAMPLE = "Write ENTRIES:WAYS, and then :PAGE if a page is not 4,096 bytes, like 16:4 or 4:full:16k.";

/** Reads `ENTRIES:WAYS[:PAGE]`. */
export function parseTlb(text: string): CacheSettings {
  const [entriesText = "", waysText = "", pageText = USUAL_PAGE, extra] = text.split(":");
  const [entries, page] = [parseSize(entriesText), parseSize(pageText)];
  const ways = /^full/i.test(waysText) ? entries : /^direct/i.test(waysText) ? 1 : parseSize(waysText);
  if (!entries || !ways || !page || extra !== undefined) throw new Complaint(`${quote(text)} is not a TLB`, EXAMPLE);
  if (entries > MOST_ENTRIES) throw new Complaint(`a TLB can have at most ${grouped(MOST_ENTRIES)} entries`);
  if (ways > entries) throw new Complaint(`the number of ways, ${ways}, is more than the number of entries`, EXAMPLE);
  if (!isPowerOfTwo(entries / ways))
    throw new Complaint(
      `${entries} entries in sets of ${ways} do not make a number of sets that is a power of two`,
      `Try ${powersAround(entries, ways)} entries, or \`full\` for the ways.`,
    );
  if (!isPowerOfTwo(page))
    throw new Complaint(`the page size, ${page}, is not a power of two`, `Try ${powersAround(page)}.`);
  if (page < SMALLEST_PAGE || page > LARGEST_PAGE || page * (entries / ways) > 2 ** 32)
    throw new Complaint(
      `the page size, ${page}, is too ${page < SMALLEST_PAGE ? "small" : "large"}`,
      `It is from ${SMALLEST_PAGE} bytes to 1 GiB, and the offset and the set together must fit in 32 bits.`,
    );
  return cacheOf(entries / ways, ways, page, USUAL_POLICIES);
}

export function tlbResult(model: Cache): TlbResult {
  const result = model.result(0, 0);
  const { sets, ways, blockSize: pageSize, offsetBits } = result;
  return {
    entries: sets * ways,
    ways,
    sets,
    pageSize,
    offsetBits,
    ...countsOf(result),
    byLine: result.byLine.map((each) => Object.assign(lineOf(each), countsOf(each))),
    trace: result.trace.map((each) => {
      const { number, address, offset, tag, index, outcome, evicted } = each;
      return {
        number,
        address,
        page: address >>> offsetBits,
        offset,
        tag,
        index,
        outcome: outcome === "hit" ? "hit" : "miss",
        isFirstTouch: outcome === "compulsory",
        evictedPage: evicted === undefined ? undefined : evicted >>> offsetBits,
        ...lineOf(each),
      };
    }),
  };
}

const lineOf = ({ file, line, source }: ReportedLine): ReportedLine => ({ file, line, source });

function countsOf({ accesses, hits, misses, missRate, compulsory }: CacheCounts): TlbCounts {
  return { accesses, hits, misses, missRate, firstTouches: compulsory };
}
