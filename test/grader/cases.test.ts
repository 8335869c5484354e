import * as fc from "fast-check";
import { expect, test } from "vitest";
import { Choices, shrink } from "../../src/grader/choices.js";
import { graderFor } from "../../src/grader/grade.js";
import { readSuite } from "../../src/grader/validation.js";
import { callText, parseCall } from "../../src/report/call-text.js";
import { gradeCase, gradeSource, gradeWithSuite } from "../support/grading.js";
import { PRINT_CHAR, PRINT_INT } from "../support/programs.js";

const SUM =
  "sum: li $v0, 0 | next: beqz $a1, done | lw $t0, ($a0) | addu $v0, $v0, $t0 | addiu $a0, $a0, 4 | addi $a1, $a1, -1 | j next | done: jr $ra";
const DOUBLE = `li $v0, 5 | syscall | add $a0, $v0, $v0 | ${PRINT_INT}`;
const WRITE = `.data | n: .asciiz "out.txt" | .text | la $a0, n | li $a1, 1 | li $v0, 13 | syscall | move $a0, $v0 | la $a1, n | li $a2, 3 | li $v0, 15 | syscall`;
const lists = (random) => {
  const items = random.list(0, 20, () => random.int(-1000, 1000));
  return [items, items.length];
};
const total = (items) => items.reduce((a, b) => a + b, 0);

// prettier-ignore
test.for([
  ["output", DOUBLE, { input: "21\n", output: "42" }, { output: "42\n" }, /wrong output, from line 1/],
  ["trimmed output", DOUBLE, { input: "21", output: "42  \r\n\n", trim: true }, { trim: false }, /wrong output/],
  ["a status, from arguments", "li $v0, 17 | syscall", { arguments: ["a", "b"], status: 2 }, { status: 0 }, /status 2, and should end with 0/],
  ["a constant", `.eqv N 1 | li $a0, N | ${PRINT_INT}`, { defines: { N: 7 }, output: "7" }, { defines: {} }, /wrong output/],
  ["a file", WRITE, { after: { files: { "./out.txt": "out" } } }, { after: { files: { other: "" } } }, /does not write the file `other`/],
  ["a result", SUM, { call: ["total", "sum"], args: [[1, 2, 3], 3], returns: 6 }, { returns: 7 }, /^sum\(\[1, 2, 3\], 3\) returns 6, and should return 7$/],
  ["an unsigned result", "f: li $v0, -1 | jr $ra", { call: "f", returns: 0xffffffff }, { call: "g" }, /no routine named `g`/],
  ["a string changed", "f: li $t0, 'J' | sb $t0, ($a0) | jr $ra", { call: "f", args: ["hello"], after: { args: ["Jello"] } }, { after: { args: ["hello"] } }, /leaves "Jello" in \$a0/],
  ["bytes", "f: sb $a1, 1($a0) | jr $ra", { call: "f", args: [{ bytes: [1, 2] }, -1], after: { args: [{ bytes: [1, -1] }, null] } }, { args: [{ bytes: [1, 2] }, 3] }, /leaves 3 in \$a0\[1\]/],
  ["a fifth argument", "f: lw $v0, 16($sp) | jr $ra", { call: "f", args: [1, 2, 3, 4, 5], returns: 5 }, { args: [1, 2, 3, 4, 6] }, /returns 6/],
  ["registers and labelled memory", ".data | w: .word 0 | .text | f: lw $v1, w | sw $t3, w | jr $ra", { call: "f", registers: { $t3: 4 }, memory: { w: [9] }, after: { registers: { $v1: 9 }, memory: { w: [4] } } }, { memory: { x: [1] } }, /no data labelled `x`/],
  ["a property", SUM, { call: "sum", generate: lists, verify: ({ returns }, { args }) => (returns === total(args[0]) ? undefined : "is odd") }, { verify: () => "is odd" }, /^sum\(\[\], 0\) is odd$/],
  ["a whole program's reference", DOUBLE, { generate: (random) => ({ input: `${random.int(0, 99)}\n` }), reference: ({ input }) => `${2 * input}` }, { reference: ({ input }) => `${Math.min(2 * input, 100)}` }, /wrong output/],
  ["the checks", "f: addi $t0, $t0, 1 | li $v0, 1 | jr $ra", { call: "f", returns: 1 }, { check: true }, /fails a check: \$t0 is used/],
] as const)("a case can ask for %s", ([, source, right, change, summary]) => {
  expect(gradeCase(right, source)).toMatchObject({ verdict: "passed", score: 1 });
  expect(gradeCase({ ...right, ...change }, source)).toMatchObject({ score: 0, summary: expect.stringMatching(summary) });
});

test.for([
  ["f: li $s3, 0 | jr $ra", "wrong", /without restoring \$s3/],
  ["f: addiu $sp, $sp, -4 | jr $ra", "wrong", /without restoring \$sp/],
  ["f: sw $zero, 8($a0) | jr $ra", "wrong", /writes outside \$a0: at offset 8, when it has 8 bytes/],
  ["f: sb $zero, -4($a0) | jr $ra", "wrong", /at offset -4/],
  ["f: li $v0, 10 | syscall", "wrong", /ends the program, and should return/],
  ["f: nop", "wrong", /runs off the end/],
  ["f: lw $t0, 0", "fault", /null pointer/],
  ["f: li $v0, 5 | syscall", "fault", /end of the input/],
  ["f: j f", "endless-loop", /still running after 10,000,000/],
  ["f: li $a0, 99999 | li $v0, 32 | syscall | j f", "endless-loop", /still running/],
  ["f: jal f", "endless-recursion", /calls deep/],
  ["f: addiu $sp, $sp, -4 | sw $ra, ($sp) | jal f", "endless-recursion", /stack is full/],
  [`f: li $a0, 'x' | ${PRINT_CHAR} | j f`, "endless-output", /prints without end/],
  ["f: frobnicate", "refused", /does not assemble: prog.asm:1/],
] as const)("the verdict on %s is %s", ([source, verdict, summary]) => {
  const result = gradeCase({ call: "f", args: [[1, 2]], after: { args: [[1, 2]] } }, source);
  expect(result).toMatchObject({ verdict, summary: expect.stringMatching(summary) });
});

test("a run that is slow for its steps is stopped by the clock", () => {
  expect(gradeCase({ output: "" }, "f: j f", { seconds: -1 }).verdict).toBe("timeout");
});

test("no run sees what the one before it left in memory, on the heap or in a file", () => {
  const source = `.data | w: .word 0 | n: .asciiz "f" | .text | f: lw $t0, w | sw $sp, w | lw $t1, -64($sp) | sw $sp, -64($sp) | or $t0, $t0, $t1 | li $a0, 4 | li $v0, 9 | syscall | addu $t0, $t0, $v0 | la $a0, n | li $a1, 0 | li $v0, 13 | syscall | addu $t0, $t0, $v0 | li $a1, 1 | li $v0, 13 | syscall | addu $v0, $v0, $t0 | jr $ra`;
  expect(gradeCase({ call: "f", generate: () => [], returns: 0x10040000 - 1 + 3 }, source)).toMatchObject({
    verdict: "passed",
    runs: 100,
  });
});

test.for([
  [
    "drops a negative item",
    SUM.replace("addu $v0, $v0, $t0", "bltz $t0, skip | addu $v0, $v0, $t0 | skip: nop"),
    "sum([-1], 1)",
  ],
  ["keeps a byte of each", SUM.replace("lw $t0", "lb $t0"), "sum([128], 1)"],
  ["stops after five", SUM.replace("sum: ", "sum: ble $a1, 5, few | li $a1, 5 | few: "), "sum([0:5, 1], 6)"],
] as const)("a routine that %s is shown its smallest input", ([, source, call]) => {
  expect(gradeCase({ call: "sum", generate: lists, reference: total }, source).reproduce).toBe(
    `mips-run debug prog.asm --call "${call}"`,
  );
});

test("two values that must be equal shrink together", () => {
  const fails = (choices) => {
    const [a, b] = [choices.int(0, 999), choices.int(0, 999)];
    return a === b && a > 0;
  };
  const failing = new Choices([700, 700]);
  fails(failing);
  expect(shrink(failing, fails, () => true).made).toEqual([1, 1]);
});

test("a draw is within its range, and is made again from its choices", () => {
  const law = fc.property(fc.nat(), fc.integer(), fc.nat(), (seed, least, size) => {
    const draw = (choices) => choices.list(1, 5, () => choices.int(least, least + size));
    const first = Choices.seeded(BigInt(seed));
    const items = draw(first);
    expect(items.filter((item) => item < least || item > least + size)).toEqual([]);
    expect(draw(new Choices(first.made))).toEqual(items);
  });
  fc.assert(law, { seed: 1 });
});

test("any call is read back from its text", () => {
  const words = fc.array(fc.oneof(fc.integer(), fc.nat(1)));
  const data = fc.oneof(words, fc.string({ unit: "binary" }), fc.record({ bytes: words }, { noNullPrototype: true }));
  const value = fc.oneof(fc.integer(), data);
  const parts = {
    args: fc.array(value),
    registers: fc.array(fc.tuple(fc.integer({ min: 1, max: 28 }), value)),
    memory: fc.array(fc.tuple(fc.constantFrom("año", "bytes", "x.1"), data)),
  };
  const law = fc.property(fc.record({ routine: fc.constant("f"), ...parts }), (call) => {
    expect(parseCall(callText(call))).toEqual(call);
  });
  fc.assert(law, { seed: 1 });
});

test.for([
  [{ cases: [] }, /needs `version`/],
  [{ version: 2, cases: [] }, /has version 2/],
  [{ version: 1, cases: [] }, /no cases/],
  [{ version: 1, cases: [{ name: "a", outptu: "" }] }, /suite.cases\[0\] has `outptu`/],
  [{ version: 1, cases: [{ name: undefined, output: "" }] }, /suite.cases\[0\] needs `name`/],
  [{ version: 1, defines: { SIZE: undefined }, cases: [] }, /suite.defines.SIZE must be a number or text/],
  [
    { version: 1, cases: [{ name: "a", call: "f", after: { memory: { constructor: [1.5] } } }] },
    /memory.constructor\[0\] must be a whole number/,
  ],
  [{ version: 1, cases: [{ name: "a", input: "1" }] }, /`a` expects nothing/],
  [{ version: 1, cases: [{ name: "a", returns: 1 }] }, /no `call`/],
  [
    { version: 1, cases: [{ name: "a", call: "f", args: [[1.5]], returns: 1 }] },
    /args\[0\]\[0\] must be a whole number/,
  ],
  [{ version: 1, cases: [{ name: "a", call: "f", registers: { t0: 1 }, returns: 1 }] }, /a register such as/],
  [
    { version: 1, cases: [{ name: "a", call: "f", generate: () => [undefined], returns: 1 }] },
    /`a`: what `generate` gives/,
  ],
  [{ version: 1, cases: [{ name: "a", call: "f", reference: () => 0.5 }] }, /what `reference` gives/],
  [
    { version: 1, cases: [{ name: "a", call: "f", generate: () => [[1]], reference: (items) => items.toSorted() }] },
    /what `reference` gives/,
  ],
  [
    { version: 1, cases: [{ name: "a", call: "f", generate: (random) => [random.int(5, 1)], returns: 1 }] },
    /from 5 to 1/,
  ],
] as const)("a teacher's slip is refused before any grading: %j", ([suite, message]) => {
  expect(() => {
    graderFor(readSuite(suite), { seed: 1n, seconds: 1 });
  }).toThrow(message);
});

class Doubling {
  #right;
  name = "a";
  input = "21";
  constructor(right) {
    this.#right = right;
  }
  verify({ output }) {
    return output === this.#right ? undefined : "wrong";
  }
}
const heir = (inherited, own = {}) => Object.assign(Object.create({ helper: 1, ...inherited }), own);

test.for([
  ["a case", (output) => heir({ name: "a", output }, { input: "21" })],
  ["a class's instance", (output) => new Doubling(output)],
  ["what reference gives", (output) => ({ name: "a", input: "21", reference: () => heir({ output }) })],
  ["what generate gives", (output) => ({ name: "a", output, generate: () => heir({ input: "21" }) })],
  ["after", (output) => ({ name: "a", input: "21", after: heir({ registers: { $a0: Number(output) } }) })],
])("the fields that %s inherits count", ([, caseFor]) => {
  const verdicts = ["42", "43"].map((output) => gradeSource([caseFor(output)], DOUBLE).cases[0].verdict);
  expect(verdicts).toEqual(["passed", "wrong"]);
});

test("what a suite or an answer inherits is no field of a case", () => {
  const answer = heir({ name: "an answer", status: () => 1 }, { output: "42" });
  const cases = [answer, new Set()].map((given, i) => ({
    name: `${i}`,
    input: "21",
    reference: () => given,
    output: "42",
  }));
  const suite = heir({ points: 5, verify: () => "always wrong" }, { version: 1, cases });
  expect(gradeWithSuite(suite, DOUBLE)).toMatchObject({ score: 2, points: 2 });
});

const TWICE = "f: add $v0, $a0, $a0 | jr $ra";
const HELPERS = "solution check driver grid trim data compare keys input display label files status args memory";

test.for([
  ["a suite", (own, helped) => helped({ version: 1, cases: [own] })],
  ["a case", (own, helped) => ({ cases: [helped(own)] })],
  ["after", (own, helped) => ({ cases: [{ ...own, after: helped({ registers: { $a0: 2 } }) }] })],
  ["what generate gives", (own, helped) => ({ cases: [{ ...own, generate: () => helped({ args: [2] }) }] })],
  [
    "what reference gives",
    ({ returns, ...own }, helped) => ({ cases: [{ ...own, reference: () => helped({ returns }) }] }),
  ],
])("the class of %s may have helpers that are named like fields", ([, suiteFor]) => {
  const helped = (own) =>
    heir(Object.fromEntries(HELPERS.split(" ").map((name) => [name, (n) => `${n} gives 4`])), own);
  const suites = [4, 5].map((returns) => suiteFor({ name: "a", call: "f", args: [2], returns }, helped));
  expect(suites.map((suite) => gradeWithSuite(suite, TWICE).verdict)).toEqual(["passed", "wrong"]);
});

test.for([
  [/status must be a whole number/, heir({ status: "0" }, { name: "a", output: "42" })],
  [/status must be .* a function/, heir({ status: () => 7 }, { name: "a", output: "42" })],
  [/has `display`, but no `bitmap`/, heir({ display: (x, y) => x + y }, { name: "a", output: "42" })],
  [/output must be text, but it is a function/, heir({ output: () => "42" }, { name: "a", status: 0 })],
  [/for output must be text/, { name: "a", reference: () => heir({ output: () => "42" }) }],
  [/for output must be text/, { name: "a", reference: () => heir({ output: () => "42" }, { status: 0 }) }],
  [/for returns .* a function/, { name: "a", call: "f", reference: () => heir({ returns: () => 4 }, { output: "" }) }],
  [/for returns must be/, { name: "a", call: "f", reference: () => heir({ float: 1.5 }) }],
  [/`reference` returns nothing/, heir({ reference() {} }, { name: "a" })],
])("an inherited slip is refused, and not passed over: %s", ([message, each]) => {
  const other = heir({ reference: () => "42" }, { name: "b" });
  expect(() => gradeSource([other, each], DOUBLE)).toThrow(message);
});

test.for([
  ["other fields", { text: "ab", label: "b", bytes: [97, 98] }],
  ["a class", heir({ bytes: [97, 98] }, { label: "b" })],
])("bytes may come with %s", ([, data]) => {
  const each = { call: "f", args: [data], reference: ({ bytes, label }) => bytes["ab".indexOf(label)] };
  const verdicts = [1, 0].map((offset) => gradeCase(each, `f: lb $v0, ${offset}($a0) | jr $ra`).verdict);
  expect(verdicts).toEqual(["passed", "wrong"]);
});

test("a game that depends on its seed alone is played with every seed", () => {
  const play = (game) => {
    game.start();
    game.type(`${game.seed}\n`);
    game.expectOutput(`${game.seed}`);
  };
  const printsOne = "main: li $v0, 5 | syscall | li $a0, 1 | li $v0, 1 | syscall";
  expect(gradeCase({ play }, printsOne)).toMatchObject({ verdict: "wrong", runs: 2 });
});

test("`verify` may change what it is shown", () => {
  const each = {
    call: "f",
    verify(actual) {
      actual.returns >>>= 0;
      return `returns ${actual.returns}`;
    },
  };
  expect(gradeCase(each, "f: li $v0, -1 | jr $ra").summary).toBe("f() returns 4294967295");
});
