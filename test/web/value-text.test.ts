// What the page shows can be typed back.
import { expect, test } from "vitest";
import { bitsOf } from "../../src/runner/places/places.js";
import { realText, textInBase } from "../../src/web/controls/value-text.js";
import { memoryView } from "../../src/web/worker/views/memory.js";
import { stackView } from "../../src/web/worker/views/stack.js";
import { setValue } from "../../src/web/worker/views/why.js";
import { debugging } from "../debugger/support.js";

const SOURCE = `.data
count: .word 7
rate:  .float 1.5
       .float 0.25
       .word 9
pi:    .double 3.25, -2.0
.text
main:  l.s $f0, rate
       l.d $f2, pi
       addiu $sp, $sp, -12
       s.d $f2, 0($sp)
       s.s $f0, 8($sp)
       lw $t0, count+1
`;

function setter() {
  const run = debugging(SOURCE);
  const set = (place: string, text: string) => {
    const work = setValue(run.session, place, text);
    for (let next; ;) if ((next = work.next()).done) return next.value;
  };
  return { ...run, set, bits: (place: string) => bitsOf(run.session.machine, run.session.placeNamed(place)) };
}

const WORDS = [0, 1, -1, 10, 0x10, 0x00400010, 0x7fffffff, -0x80000000, 0x5c27003c, 0x31003700, 0x3e20090a, 0x7f800000];

test("a whole number, of any width and in any base", () => {
  const { set, bits } = setter();
  for (const [place, width] of [
    ["$t0", 4],
    ["*(int *)rate", 4],
    ["*(short *)count", 2],
    ["*(char *)count", 1],
  ] as const)
    for (const base of ["hex", "signed", "unsigned", "binary", "character"] as const)
      for (const word of WORDS) {
        const value = (word << (32 - 8 * width)) >> (32 - 8 * width);
        const text = textInBase(value, base, width);
        expect([text, set(place, text), bits(place)]).toEqual([text, expect.not.stringContaining("error"), value]);
      }
});

test("a real, as a number or as its bits", () => {
  const { set, bits } = setter();
  for (const value of [2.5, -0, 1e-5, 1e10, -1 / 3, 3, Infinity, -Infinity, NaN])
    for (const base of ["signed", "hex", "binary"] as const) {
      const single = new Int32Array(Float32Array.of(value).buffer)[0];
      const double = new BigInt64Array(Float64Array.of(value).buffer)[0];
      for (const [place, held, real] of [
        ["$f0", single, "single"],
        ["0x10010008", single, "single"],
        ["$f2.d", double, "double"],
        ["pi[1]", double, "double"],
      ] as const) {
        const text = realText(held, real, base);
        set(place, text);
        expect([place, realText(bits(place), real, base)]).toEqual([place, text]);
      }
    }
});

test("a value that would be stored as another is refused", () => {
  const { set, bits } = setter();
  expect(set("count", "2.5")).toContain("not a whole number");
  expect(set("*(char *)count", "300")).toContain("does not fit in 8 bits");
  expect(set("count", "00000010")).toContain("write `0x00000010` for hex");
  expect(bits("count")).toBe(7);
  expect(set("*(int *)rate", "2.5")).toContain("[rate] = 2.5");
  expect(set("$t0", "0x10010004 <rate>")).toContain("$t0 = 0x10010004 <rate>");
});

test("memory, the stack and why know which words are reals", () => {
  const { session, last } = setter();
  const cells = memoryView(session, { from: "", offset: 0, count: 9, unit: "declared" });
  expect(cells.map(({ place }) => place.real?.[0] ?? "w").join("")).toBe("wsswddddw");
  last("step 5");
  expect(stackView(session).frames[0].words.map(({ text }) => text)).toEqual(["3.25", "1.5"]);
  expect(last("why *(float *)($sp + 8)")).toMatch(/\$f0 = 1.5, from \[rate\]\n\[rate\] = 1.5 from the start/);
});

test("the registers of a fault are there at the fault, and not before it", () => {
  const { last, bits } = setter();
  const registers = () => ["$cause", "$badvaddr"].map(bits);
  last("run");
  expect(registers()).toEqual([4 << 2, 0x10010001]);
  expect(last("why $epc")).toContain("The fault that stopped the program set it");
  last("why $t0");
  expect(registers()).toEqual([4 << 2, 0x10010001]);
  last("reverse-step");
  expect(registers()).toEqual([0, 0]);
});
