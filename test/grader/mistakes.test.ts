import assert from "node:assert";
import fs from "node:fs";
import path from "node:path";
import { expect, test } from "vitest";
import { COMMAND, launch, mipsRun, scratch } from "../support/command.js";
import { gradeCase } from "../support/grading.js";
import { PRINT_INT } from "../support/programs.js";

const RIGHT = `.data | w: .word 0 | .text | main: li $v0, 5 | syscall | add $a0, $v0, $v0 | ${PRINT_INT} | li $v0, 10 | syscall | twice: add $v0, $a0, $a0 | jr $ra`;
const WRONG = RIGHT.replaceAll("add ", "sub ");
const TWICE = { call: "twice", runs: 20, generate: (random) => [random.int(1, 99)] };
const ignoring = (action) => {
  try {
    action();
  } catch {}
};
const playing = (rest) => ({ play: (game) => (game.start(), game.type("3\n"), rest(game)) });
const { equal } = assert;
const complaint = (actual, { args }) => actual.returns !== 2 * args[0] && "is wrong";
const isSix = (game) => game.output === "6" || game.fail("is wrong");
let drawn = 0;
const left = [];
const outcomeOf = (each, source) => {
  try {
    const { score, summary } = gradeCase(each, source);
    return score === null ? summary : `scores ${score}`;
  } catch (error) {
    return error.message;
  }
};

// prettier-ignore
test.for([
  [/`reference` is async/, { ...TWICE, reference: async (n) => 2 * n }],
  [/`reference` gives a promise/, { ...TWICE, reference: (n) => Promise.resolve(2 * n) }],
  [/`play` is a generator/, { *play(game) { yield game.start(); } }],
  [/`generate` gives nothing/, { call: "twice", generate: (random) => void random.int(1, 9), returns: 2 }],
  [/returns nothing, and changes no array/, { ...TWICE, reference: (n) => void Math.abs(n) }],
  [/returns nothing, and changes no array/, { call: "twice", args: [[1, 2]], reference: (items) => void Math.max(...items) }],
  [/two answers for one input/, { ...TWICE, reference: () => Math.floor(Math.random() * 1e9) }],
  [/`game` has no `stdout`/, playing((game) => game.stdout === "6" || game.fail("is wrong"))],
  [/`NaN`/, { ...TWICE, reference: () => NaN }],
  [/`reference` throws Error: no/, { ...TWICE, reference: () => { throw new Error("no"); } }],
  [/no `call`/, { input: "3\n", reference: () => 6 }],
  [/cannot be `1`/, { call: "twice", args: [[2, 1]], after: { args: [1, 2] } }],
  [/`actual` has no `v0`/, { ...TWICE, verify: (actual) => (actual.v0 > 0 ? undefined : "is wrong") }],
  [/first argument of `words`/, { ...TWICE, verify: (actual) => actual.words(["w"], 1)[0] && "is wrong" }],
  [/second argument of `words`/, { ...TWICE, verify: (actual) => actual.words("w")[0] && "is wrong" }],
  [/has no `bytes`/, { ...TWICE, verifyAll: ([first]) => first.bytes("w", 1)[0] && "is wrong" }],
  [/is always undefined/, { ...TWICE, reference: (n) => ({ returns: [0, 2, 4][-n] }) }],
  [/first argument of `words`/, { ...TWICE, verifyAll: ([first]) => first.words(first.returns, 1)[0] && "is wrong" }],
  [/returns nothing/, { input: "3", status: 0, reference: ({ input }) => void String(2 * input) }],
  [/returns nothing/, { generate: () => ({ input: "3", args: [[2, 1]] }), reference: ({ args }) => void args[0].fill(0) }],
  [/expected of `args`/, { generate: () => ({ input: "3", args: [[2, 1]] }), reference: () => ({ args: [[1, 2]] }) }],
  [/no other field would be compared/, { ...TWICE, reference: () => ({ returns: { bytes: [1], label: "w" } }) }],
  [/never calls `game.start`/, { play: (_game, random) => void random.int(1, 9) }],
  [/`returns` that `reference` gives is always undefined/, { ...TWICE, reference: (n) => ({ returns: n.twice, output: "" }) }],
  [/never calls `game.start`/, { play: (game) => ignoring(() => Object.keys(game)) }],
  [/must be text/, playing((game) => game.expectOutput(6))],
  [/nothing reads/, playing(() => "is wrong")],
  [/catches the program's failure/, playing((game) => ignoring(() => game.expectOutput("7")))],
] as const)("a suite's mistake gives no mark to anyone: %s", ([message, each]) => {
  for (const source of [RIGHT, WRONG]) {
    expect(outcomeOf(each, source)).toMatch(message);
    expect(outcomeOf(each, source)).toContain("the case `case`");
  }
});

// prettier-ignore
test.for([
  ["a bound complaint after &&", { ...TWICE, verify: complaint.bind(null) }],
  ["a verify that asserts", { ...TWICE, verify: (actual, { args }) => { equal(actual.returns, 2 * args[0]); } }],
  ["a play that asserts", playing((game) => equal(game.output, "6"))],
  ["a play that returns its last test", playing((game) => isSix(game))],
  ["a generate that uses Math.random", { call: "twice", generate: () => [1 + Math.floor(Math.random() * 1e6)], reference: (n) => 2 * n }],
  ["a verify that shares a variable with generate", { ...TWICE, generate: (random) => [(drawn = random.int(1, 99))], verify: (actual) => complaint(actual, { args: [drawn] }) }],
  ["a generate that only asks for many runs", { input: "3", runs: 2, generate() {}, output: "6" }],
  ["a reference with no answer for some inputs", { ...TWICE, reference: (n) => (n > 50 ? 2 * n : undefined) }],
  ["a complaint that is an Error", { ...TWICE, verify: (actual, given) => complaint(actual, given) && new Error("no") }],
  ["a play that catches, and judges for itself", playing((game) => { try { game.expectOutput("six"); } catch { isSix(game); } })],
  ["words in a typed array", playing((game) => (game.expectWords("w", Int32Array.of(0)), void isSix(game)))],
  ["a complaint after &&", { ...TWICE, verify: (actual, { args }) => actual.returns !== 2 * args[0] && "is wrong" }],
  ["a second expectation in place of the first", playing((game) => { try { game.expectOutput("six"); } catch { game.expectOutput("6"); } })],
  ["a reference that fails only on a shrunk input", { ...TWICE, generate: (random) => [random.int(0, 1e6) + random.int(0, 1e6)], runs: 2, reference: (n) => (n === 0 ? NaN : 2 * n) }],
  ["a program's reference that gets `args`", { generate: () => ({ input: "3", args: [[3]] }), reference: ({ args }) => `${2 * args[0][0]}` }],
  ["a reference that takes what generate left", { ...TWICE, generate: (random) => [(left[0] = random.int(1, 99))], reference: () => 2 * left.pop() }],
  ["a play that passes over some draws", { play: (game, random) => (random.chance(0.9) ? undefined : playing(isSix).play(game)) }],
  ["a play that keeps things on `game`", playing((game) => { game.turns = 1e9; game.right = "6"; game.expectOutput(game.right); if (!game.hasEnded) game.endInput(); })],
  ["a verifyAll that notes things on the runs", { call: "twice", generate: () => [3], runs: 2, verifyAll: (runs) => runs.map((run) => ({ ...Object.assign(run, { isRight: run.returns === 6 }) })).some(({ isRight }) => !isRight) && "is wrong" }],
  ["a verifyAll that compares whole runs", { call: "twice", args: [3], returns: 6, runs: 2, verifyAll: ([a, b]) => assert.deepStrictEqual(a, b) }],
  ["a verify that keeps its own `registers`", { ...TWICE, verify: (actual, given) => complaint(Object.assign(actual, { registers: actual }).registers, given) }],
  ["a reference that uses up a list beside bytes", { call: "twice", args: [3, { bytes: [], answers: [new Set([6])] }], reference: (_, { answers }) => Math.max(...answers.pop()) }],
] as const)("%s marks rightly", ([, each]) => {
  expect([RIGHT, WRONG].map((source) => outcomeOf(each, source))).toEqual(["scores 1", "scores 0"]);
});

class Pile {
  items = [6];
}
const NODE = { name: "start" };

// prettier-ignore
test.for([
  ["a reference may use up a class's instance", { pile: new Pile() }, { reference: (_, { pile }) => pile.items.pop() }],
  ["a reference may use up a Set", { set: new Set([6]) }, { reference: (_, { set }) => (set.delete(6) ? 6 : 0) }],
  ["a reference may change a typed array", { words: Int32Array.of(6) }, { reference: (_, { words }) => words[0]++ }],
  ["a reference may call a function", { twice: (n) => 2 * n }, { reference: (n, { twice }) => twice(n) }],
  ["one field may be a key of another", { start: NODE, costs: new Map([[NODE, 6]]) }, { reference: (_, { start, costs }) => costs.get(start) ?? 0 }],
  ["a verify gets the objects themselves", { start: NODE }, { verify: (actual, given) => given.args[1].start === NODE && complaint(actual, given) }],
])("beside bytes, %s", ([, fields, judging]) => {
  const each = { call: "twice", args: [3, { bytes: [], ...fields }], runs: 2, ...judging };
  expect([RIGHT, WRONG, RIGHT].map((source) => outcomeOf(each, source))).toEqual(["scores 1", "scores 0", "scores 1"]);
});

test.for([
  ["a play that only types", { play: (game) => game.start() + game.type("3\n") }],
  ["an empty after", { ...TWICE, after: {} }],
  ["a reference that takes any result", { ...TWICE, reference: () => ({}) }],
] as const)("%s tests that the program does not crash", ([, each]) => {
  const crashing = RIGHT.replaceAll("add ", "lw $t0, 1 | add ");
  expect([RIGHT, crashing].map((source) => outcomeOf(each, source))).toEqual(["scores 1", "scores 0"]);
});

test("a play that returns true or false as its verdict is refused", () => {
  expect(() =>
    gradeCase(
      playing((game) => game.output === "6"),
      RIGHT,
    ),
  ).toThrow("`play` gives `true`, which nothing reads");
});

test("`verifyAll` reads the memory that each run left", () => {
  const verifyAll = (actuals) => actuals.some(({ args, words }) => words("w", 1)[0] !== args[0]) && "is wrong";
  const keeping = (register) => `.data | w: .word 0 | .text | twice: sw ${register}, w | jr $ra`;
  const outcomes = ["$a0", "$zero"].map((register) => outcomeOf({ ...TWICE, verifyAll }, keeping(register)));
  expect(outcomes).toEqual(["scores 1", "scores 0"]);
});

test("a failure stands when its input cannot be made again", () => {
  let hasFailed = false;
  const verify = (actual, given) => ((hasFailed = true), complaint(actual, given));
  const { score, summary } = gradeCase({ call: "twice", generate: () => [hasFailed ? 0 : 7], verify }, WRONG);
  expect([score, summary]).toEqual([0, "twice(7) is wrong"]);
});

test.for([[[1, 2, 3]], [[]]])("a reference that sorts in place may be given %j, which it leaves alone", ([items]) => {
  const each = {
    call: "f",
    args: [items, items.length],
    reference: (list) => {
      list.sort((a, b) => a - b);
    },
  };
  expect(outcomeOf(each, "f: jr $ra")).toBe("scores 1");
  expect(outcomeOf(each, "f: sw $sp, ($a0) | jr $ra")).toBe("scores 0");
});

test("the suite's time is not the student's", (context) => {
  const [realNow, lost] = [Date.now, { milliseconds: 0 }];
  Date.now = () => realNow() + lost.milliseconds;
  context.onTestFinished(() => void (Date.now = realNow));
  const verify = () => ((lost.milliseconds += 1e6), "");
  const slow = "f: li $t0, 1000000 | l: addi $t0, $t0, -1 | bnez $t0, l | jr $ra";
  expect(gradeCase({ call: "f", generate: () => [], runs: 3, verify }, slow).verdict).toBe("passed");
});

const REPORTS = ["--json", "r.json", "--csv", "r.csv", "--junit", "r.xml", "--gradescope", "each"];

const HANG = "Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0)";
/** Preloaded into the command: when the suite leaves the file `skip`, the running timer ticks for 11 seconds at once. */
const SKIPPING = `const fs = require("node:fs"), every = setInterval;
globalThis.setInterval = (tick, ms) => every(() => {
  if (!fs.existsSync("skip")) return tick();
  fs.rmSync("skip");
  for (let time = 0; time < 11000; time += ms) tick();
}, ms);`;

/** The suite does `slip` when it meets b, which comes after a and before c. */
function classWith(context, slip: string) {
  const [right, wrong] = [RIGHT, WRONG].map((source) => source.replaceAll(" | ", "\n"));
  const suite = `import fs from "node:fs"; export default { version: 1, cases: [{ name: "six", input: "3", verify({ output }) { if (output !== "6") { ${slip} } return ""; } }] };`;
  const cwd = scratch(context, {
    "s.mjs": suite,
    "skipping.cjs": SKIPPING,
    "a/p.asm": right,
    "b/p.asm": wrong,
    "c/p.asm": right,
  });
  const read = (file) => fs.readFileSync(path.join(cwd, file), "utf8");
  return { cwd, read, words: ["grade", "s.mjs", "a", "b", "c", "--jobs", "1", ...REPORTS] };
}

function expectNoMarkForB(read, stdout: string, verdict: string, scores) {
  const { partial, submissions } = JSON.parse(read("r.json"));
  expect([partial, submissions.map(({ score }) => score)]).toEqual([true, scores]);
  expect(read("r.csv")).toContain(`a,1,1,passed,1,\r\nb,,1,${verdict},,`);
  expect(read("r.xml")).toMatch(/\(partial\)" tests="3" failures="0"/);
  expect(Object.keys(JSON.parse(read("each/b/results.json")))).toEqual(["output", "output_format"]);
  expect(stdout).toMatch(/^b +- [^]*mean score is 1 of 1[^]*partial/m);
}

test.concurrent.for([
  ["null.x", /`verify` throws TypeError/],
  ["process.exit(0)", /`verify` ends its thread/],
  [`fs.writeFileSync("skip", ""); ${HANG}`, /`verify` does not return within 10 s/],
  ["setTimeout(() => {}, 9)", /`verify` sets a timer/],
] as const)("%s on one submission is charged to nobody", async ([slip, message], context) => {
  const { cwd, read, words } = classWith(context, slip);
  const { status, stdout, stderr } = await mipsRun(words, { cwd, env: { NODE_OPTIONS: "--require ./skipping.cjs" } });
  expect([status, stderr]).toEqual([1, expect.stringMatching(message)]);
  expect(stderr).toContain("no mark for b, because the suite failed: in the case `six`");
  expectNoMarkForB(read, stdout, "error", [1, null, 1]);
});

test("a verify that answers true gives no marks, even to those that it met earlier", async (context) => {
  const { cwd, words } = classWith(context, "return true");
  const { status, stdout, stderr } = await mipsRun(words, { cwd });
  expect([status, stdout, fs.existsSync(path.join(cwd, "r.csv"))]).toEqual([1, "", false]);
  expect(stderr).toContain("in the case `six`: `verify` gives `true`");
});

test.concurrent.for([
  ["SIGINT", 130],
  ["SIGTERM", 143],
  ["SIGHUP", 129],
] as const)("%s writes what is finished", async ([signal, expected], context) => {
  const { cwd, read, words } = classWith(context, `console.log("at b"); ${HANG}`);
  const { child, ended } = launch(process.execPath, [COMMAND, ...words], { cwd });
  child.stderr.once("data", () => child.kill(signal));
  const { status, stdout, stderr } = await ended;
  expect([status, stderr]).toEqual([expected, expect.stringContaining("1 of 3 submissions finished")]);
  expectNoMarkForB(read, stdout, "interrupted", [1, null, null]);
});

test("an Error that `verify` returns is its complaint", () => {
  expect(outcomeOf({ ...TWICE, verify: () => new Error("too small") }, RIGHT)).toBe("scores 0");
});

test.for([
  ["what `reference` gives for returns must be", { ...TWICE, reference: () => ({ returns: "4" }) }],
  ["but it is a function", { ...TWICE, reference: () => Math.abs }],
  ['gives `{"wrong":1}`', { ...TWICE, verify: () => ({ wrong: 1 }) }],
] as const)("a wrong value is shown as the teacher wrote it: %s", ([message, each]) => {
  expect(outcomeOf(each, RIGHT)).toContain(message);
});
