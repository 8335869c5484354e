import { describe, expect, test } from "vitest";
import { checkHierarchy } from "../../src/models/cache/hierarchy.js";
import { cacheName, parseCache, splitAddress } from "../../src/models/cache/settings.js";
import { randomSource } from "../support/random.js";
import { analyze } from "./support.js";

/** `8` reads the byte at that offset from a multiple of every size here, and `w8` writes it. */
const accessing = (trace: string) =>
  trace
    .split(" ")
    .map((each) => (each[0] === "w" ? `sb $0, ${each.slice(1)}($gp)` : `lb $0, ${each}($gp)`))
    .join("\n");
const cacheOf = (settings: string, source: string) =>
  analyze(source, { caches: [{ cache: parseCache(settings) }] }).cache!;
const outcomes = (settings: string, trace: string) =>
  cacheOf(settings, accessing(trace))
    .trace.map(({ outcome }) => outcome)
    .join(" ");

describe("worked out by hand", () => {
  // Blocks 0, 8, 0, 6, 8 in a cache of four.
  test.for([
    // 0 and 8 share set 0, and drive each other out.
    ["16:4:1", "compulsory compulsory conflict compulsory conflict"],
    // All three share set 0. 6 drives out 8, which was used longer ago than 0.
    ["16:4:2", "compulsory compulsory hit compulsory conflict"],
    // FIFO drives out 0, which came first.
    ["16:4:2:fifo", "compulsory compulsory hit compulsory hit"],
    ["16:4:full", "compulsory compulsory hit compulsory hit"],
  ])("%s", ([settings, expected]) => {
    expect(outcomes(settings, "0 32 0 24 32")).toBe(expected);
  });

  test("a loop over more than the cache holds misses for want of capacity", () => {
    // 64 words are 16 blocks, in a cache of 8. Each of two passes misses once a block.
    const source =
      "li $t2, 2 | pass: li $t0, 0 | word: lw $t1, 0x10010000($t0) | addi $t0, $t0, 4 | blt $t0, 256, word | addi $t2, $t2, -1 | bnez $t2, pass";
    const cache = cacheOf("128:16:2", source);
    expect(cache).toMatchObject({ accesses: 128, hits: 96, misses: 32, compulsory: 16, capacity: 16, conflict: 0 });
    expect(cache.averageAccessTime).toBe(1 + 0.25 * 100);
    expect(cache.byLine).toMatchObject([{ line: 3, accesses: 128, misses: 32 }]);
  });

  // One block. Two writes to block 0, a read of it, and a read of block 1.
  test.for([
    ["4:4:1", { misses: 2, fills: 2, writeBacks: 1, writeThroughs: 0 }],
    ["4:4:1:write-through", { misses: 2, fills: 2, writeBacks: 0, writeThroughs: 2 }],
    ["4:4:1:write-through:no-write-allocate", { misses: 4, fills: 2, writeBacks: 0, writeThroughs: 2 }],
  ] as const)("the traffic of %s", ([settings, traffic]) => {
    expect(cacheOf(settings, accessing("w0 w1 0 4"))).toMatchObject(traffic);
  });

  test("a second level sees the misses and write-backs of both first levels", () => {
    const levels = { cache: parseCache("16:16:1"), icache: parseCache("64:16:1"), l2: parseCache("1024:32:4") };
    const { cache, icache, l2 } = analyze(accessing("w0 16 0 0 0"), { caches: [levels] });
    // Five instructions are two blocks. The data cache fills three times and writes back once.
    expect([icache!.accesses, icache!.misses, cache!.misses, l2!.accesses]).toEqual([5, 2, 3, 6]);
    // The code is one of its blocks, and the data another.
    expect(l2!.misses).toBe(2);
    expect(cache!.averageAccessTime).toBeCloseTo(1 + (3 / 5) * (10 + (2 / 6) * 100));
  });

  test("an address splits into tag, index and offset", () => {
    // 64 sets of 16 bytes: 1200 is byte 0 of block 75, and 75 = 1 * 64 + 11.
    const settings = parseCache("1k:16:1");
    expect(settings).toMatchObject({ sets: 64, tagBits: 22, indexBits: 6, offsetBits: 4 });
    expect(splitAddress(settings, 1203)).toEqual({ address: 1203, tag: 1, index: 11, offset: 3 });
  });

  test("the address is the one used, even by a load that overwrites its base", () => {
    expect(cacheOf("64:16:1", "move $t0, $gp | lw $t0, 4($t0)").trace[0].address).toBe(0x10008004);
  });

  test("a double is two accesses to one-word blocks; devices, syscalls and faults are none", () => {
    expect(["64:4:1", "64:8:1"].map((each) => cacheOf(each, "ldc1 $f0, ($gp)").accesses)).toEqual([2, 1]);
    expect(
      cacheOf("64:4:1", "lw $t0, 0xffff0008 | move $a0, $gp | li $v0, 4 | syscall | lw $t0, 1($gp)").accesses,
    ).toBe(0);
  });
});

test.for([
  ["1000:16:1", "the size, 1000, is not a whole number of 16-byte blocks"],
  ["96:16:1", "the size, 96, does not make a number of sets"],
  ["1024:24:1", "the block size, 24, is not a power of two"],
  ["1024:2:1", "the block size, 2, is less than a word"],
  ["64:128:1", "the block size, 128, is more than the size"],
  ["1024:16:3", "the number of ways, 3, does not divide"],
  ["64:16:8", "the number of ways, 8, is more than the 4 blocks"],
  ["1024:16:0", "the number of ways, `0`, must be"],
  ["-4:16:1", "the size, `-4`, must be"],
  ["1024:16", "lacks the number of ways"],
  ["999999M:16:1", "is over the limit"],
  ["1024:16:1:mru", "there is no policy `mru`"],
])("%s is refused, naming what is wrong", ([text, message]) => {
  expect(() => parseCache(text)).toThrow(message);
});

test("the ways need not be a power of two, and the levels must fit together", () => {
  expect(cacheName(parseCache("96:16:3:WT"))).toBe("96:16:3:write-through");
  expect(() => checkHierarchy({ l2: parseCache("64:16:1") })).toThrow("needs a first");
  expect(() => checkHierarchy({ cache: parseCache("64:32:1"), l2: parseCache("64:16:1") })).toThrow("block size, 16");
});

/** Each set is a list, oldest first. */
function lists(sets: number, ways: number, { replacement, writeAllocate }) {
  const all = Array.from({ length: sets }, () => []);
  return (block: number, isWrite: boolean) => {
    const set = all[block % sets];
    const at = set.findIndex((each) => each.block === block);
    if (at < 0 && isWrite && !writeAllocate) return { isHit: false };
    const entry = at < 0 ? { block, isDirty: false } : set[at];
    entry.isDirty ||= isWrite;
    if (at >= 0 && replacement === "lru") set.splice(at, 1);
    if (!set.includes(entry)) set.push(entry);
    return { isHit: at >= 0, losesDirty: set.length > ways && set.shift().isDirty };
  };
}

test("on random traces, it counts as a model made of lists does", () => {
  for (let seed = 0; seed < 60; seed++) {
    const { below, pick } = randomSource(seed);
    const [sets, ways, blockSize] = [pick([1, 2, 8]), pick([1, 2, 3, 8]), pick([4, 16, 64])];
    const policies = `${pick(["lru", "lru", "fifo"])}:${pick(["wb", "wt"])}:${pick(["wa", "wa", "nwa"])}`;
    const text = `${sets * ways * blockSize}:${blockSize}:${ways}:${policies}`;
    const settings = parseCache(text);
    const trace = Array.from({ length: 300 }, () => [below(pick([1, 3]) * settings.size), below(3) === 0] as const);

    const real = lists(sets, ways, settings);
    const [associative, endless] = [sets * ways, Infinity].map((n) => lists(1, n, { ...settings, replacement: "lru" }));
    const expected = { hits: 0, compulsory: 0, capacity: 0, conflict: 0, writeBacks: 0 };
    for (const [offset, isWrite] of trace) {
      const [a, b, c] = [real, associative, endless].map((model) => model(Math.floor(offset / blockSize), isWrite));
      expected[a.isHit ? "hits" : !c.isHit ? "compulsory" : b.isHit ? "conflict" : "capacity"]++;
      if (a.losesDirty && settings.writePolicy === "write-back") expected.writeBacks++;
    }
    const source = accessing(trace.map(([offset, isWrite]) => (isWrite ? "w" : "") + offset).join(" "));
    expect(cacheOf(text, source), text).toMatchObject(expected);
  }
});

test("random replacement fills empty ways first, is repeatable, and breaks the cycle that defeats LRU", () => {
  const cycle = accessing("0 4 8 12 16 ".repeat(40).trim());
  expect(outcomes("16:4:4:random", "0 4 8 12 0 4 8 12")).toMatch(/( hit){4}$/);
  expect(cacheOf("16:4:4", cycle).hits).toBe(0);
  expect(cacheOf("16:4:4:random", cycle).hits).toBeGreaterThan(80);
  expect(cacheOf("16:4:4:random", cycle)).toEqual(cacheOf("16:4:4:random", cycle));
});
