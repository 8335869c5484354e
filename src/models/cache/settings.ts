// A cache's shape and policies, and how they are written.
import { Complaint } from "../../program/complaint.js";
import { listOf, plural, quote } from "../../program/diagnostic.js";
import { isPowerOfTwo, powersAround, parseSize } from "../settings.js";

const REPLACEMENTS = ["lru", "fifo", "random"] as const;

export interface CachePolicies {
  readonly replacement: (typeof REPLACEMENTS)[number];
  readonly writePolicy: "write-back" | "write-through";
  readonly writeAllocate: boolean;
}

export interface CacheSettings extends CachePolicies {
  /** Both in bytes. */
  readonly size: number;
  readonly blockSize: number;
  readonly ways: number;
  readonly sets: number;
  readonly tagBits: number;
  readonly indexBits: number;
  readonly offsetBits: number;
}

/** In cycles. Each is what a miss in the level above adds. */
export interface AccessTimes {
  readonly hit: number;
  readonly secondLevel: number;
  readonly memory: number;
}

export const USUAL_CACHE = "1024:16:2";
export const USUAL_TIMES: AccessTimes = { hit: 1, secondLevel: 10, memory: 100 };
export const USUAL_POLICIES: CachePolicies = { replacement: "lru", writePolicy: "write-back", writeAllocate: true };

const POLICY_WORDS: ReadonlyMap<string, Partial<CachePolicies>> = new Map<string, Partial<CachePolicies>>([
  ...REPLACEMENTS.map((replacement) => [replacement, { replacement }] as const),
  ["write-back", { writePolicy: "write-back" }],
  ["write-through", { writePolicy: "write-through" }],
  ["write-allocate", { writeAllocate: true }],
  ["no-write-allocate", { writeAllocate: false }],
]);
const SHORT_WORDS = new Map([
  ["wb", "write-back"],
  ["back", "write-back"],
  ["wt", "write-through"],
  ["through", "write-through"],
  ["wa", "write-allocate"],
  ["allocate", "write-allocate"],
  ["nwa", "no-write-allocate"],
  ["no-allocate", "no-write-allocate"],
]);

const WORD = 4;
const LARGEST_SIZE = 64 << 20;
const MOST_BLOCKS = 1 << 20;
const EXAMPLE = "Write SIZE:BLOCK:WAYS, in bytes, like 1024:16:2 or 32k:64:full.";

/** Reads `SIZE:BLOCK:WAYS[:POLICY...]`. The `usual` policies hold unless it names others. */
export function parseCache(text: string, usual: readonly string[] = []): CacheSettings {
  const [sizeText = "", blockText, waysText, ...words] = text.split(":");
  if (blockText === undefined || waysText === undefined) {
    const missing = blockText === undefined ? "the block size and the number of ways" : "the number of ways";
    throw new Complaint(`${quote(text)} lacks ${missing}`, EXAMPLE);
  }
  const size = positive("the size", sizeText);
  const blockSize = positive("the block size", blockText);
  checkBlocks(size, blockSize);
  const isFull = /^full/i.test(waysText);
  const ways = isFull ? size / blockSize : /^direct/i.test(waysText) ? 1 : positive("the number of ways", waysText);
  checkWays(size, blockSize, ways);

  const policies = { ...USUAL_POLICIES };
  for (const word of [...usual, ...words]) Object.assign(policies, policyNamed(word));
  return cacheOf(size / blockSize / ways, ways, blockSize, policies);
}

export function cacheOf(sets: number, ways: number, blockSize: number, policies: CachePolicies): CacheSettings {
  const size = sets * ways * blockSize;
  const [indexBits, offsetBits] = [31 - Math.clz32(sets), 31 - Math.clz32(blockSize)];
  return { size, blockSize, ways, sets, tagBits: 32 - indexBits - offsetBits, indexBits, offsetBits, ...policies };
}

function positive(what: string, text: string): number {
  const value = parseSize(text);
  if (value) return value;
  throw new Complaint(`${what}, ${quote(text)}, must be a whole number above 0`, EXAMPLE);
}

function checkBlocks(size: number, blockSize: number): void {
  if (size > LARGEST_SIZE) throw new Complaint(`the size, ${size}, is over the limit of ${LARGEST_SIZE >> 20} MiB`);
  if (!isPowerOfTwo(blockSize)) {
    const hint = `The low bits of an address are its offset in the block. Try ${powersAround(blockSize, WORD)}.`;
    throw new Complaint(`the block size, ${blockSize}, is not a power of two`, hint);
  }
  if (blockSize < WORD)
    throw new Complaint(`the block size, ${blockSize}, is less than a word`, "It is in bytes, so 4 is the least.");
  if (blockSize > size)
    throw new Complaint(`the block size, ${blockSize}, is more than the size of the whole cache, ${size}`, EXAMPLE);
  if (size % blockSize !== 0) {
    const hint = `Try ${powersAround(size, blockSize)}.`;
    throw new Complaint(`the size, ${size}, is not a whole number of ${blockSize}-byte blocks`, hint);
  }
  if (size / blockSize > MOST_BLOCKS) {
    const message = `the block size, ${blockSize}, makes more than the limit of ${plural(MOST_BLOCKS, "block")}`;
    throw new Complaint(message, "Use larger blocks, or a smaller cache.");
  }
}

function checkWays(size: number, blockSize: number, ways: number): void {
  const blocks = size / blockSize;
  if (ways > blocks) {
    const message = `the number of ways, ${ways}, is more than the ${plural(blocks, "block")} that the cache holds`;
    throw new Complaint(message, `With ${plural(blocks, "way")}, or \`full\`, it is fully associative.`);
  }
  if (isPowerOfTwo(blocks / ways)) return;
  if (isPowerOfTwo(size)) {
    const message = `the number of ways, ${ways}, does not divide the cache's ${blocks} blocks into equal sets`;
    throw new Complaint(message, `Try ${powersAround(ways)}.`);
  }
  const hint = `Bits of an address choose the set. Try ${powersAround(size, blockSize * ways)}.`;
  throw new Complaint(`the size, ${size}, does not make a number of sets that is a power of two`, hint);
}

function policyNamed(word: string): Partial<CachePolicies> {
  const lower = word.toLowerCase();
  const policy = POLICY_WORDS.get(SHORT_WORDS.get(lower) ?? lower);
  if (policy) return policy;
  throw new Complaint(`there is no policy ${quote(word)}`, `Choose ${listOf([...POLICY_WORDS.keys()], "or")}.`);
}

/** The shortest text that `parseCache` reads as these settings. */
export function cacheName({ size, blockSize, ways, replacement, writePolicy, writeAllocate }: CacheSettings): string {
  const policies = [
    replacement !== "lru" && replacement,
    writePolicy !== "write-back" && writePolicy,
    !writeAllocate && "no-write-allocate",
  ];
  return [size, blockSize, ways, ...policies.filter(Boolean)].join(":");
}

export interface AddressParts {
  readonly address: number;
  readonly tag: number;
  readonly index: number;
  readonly offset: number;
}

export function splitAddress({ blockSize, sets }: CacheSettings, signed: number): AddressParts {
  const address = signed >>> 0;
  const block = Math.floor(address / blockSize);
  return { address, tag: Math.floor(block / sets), index: block % sets, offset: address % blockSize };
}
