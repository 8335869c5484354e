// The teacher's own MIPS: a solution to compare with, a driver to run, and files that `forbid` passes over.
import fs from "node:fs";
import path from "node:path";
import { expect, test, vi } from "vitest";
import { openSubmission } from "../../src/cli/files/confinement.js";
import { openMaterials } from "../../src/cli/grade/materials.js";
import { loadSuite } from "../../src/cli/grade/suites.js";
import { graderFor } from "../../src/grader/grade.js";
import { readSuite } from "../../src/grader/validation.js";
import { COMMAND, launch, mipsRun, scratch } from "../support/command.js";
import { PRINT_INT } from "../support/programs.js";

const withLines = (files) =>
  Object.fromEntries(Object.entries<string>(files).map(([name, text]) => [name, text.replaceAll(" | ", "\n")]));

/** Gives what grades one of the folders by the suite's only case. */
function graderOf(context, each, files) {
  const folder = scratch(context, withLines({ "data/none": "", ...files }));
  const model = ["model", "data/model"].find((name) => fs.existsSync(path.join(folder, name)));
  const suite = { version: 1, data: "data", solution: model, cases: [{ name: "c", ...each }] };
  const suiteFiles = {
    data: path.join(folder, "data"),
    solution: model && path.join(folder, model),
    secret: undefined,
  };
  const grade = graderFor(readSuite(suite), { seed: 1n, seconds: 100 }, undefined, openMaterials(suiteFiles));
  return (name: string) =>
    grade(openSubmission({ name, path: path.join(folder, name), isAlone: true }, suiteFiles)).cases[0];
}

const routine = (body: string) => `.globl f | .text | f: ${body} | jr $ra`;
const NEW = (size: number) => `move $t0, $a0 | li $a0, ${size} | li $v0, 9 | syscall`;
const EXIT = "li $v0, 10 | syscall";
const ASK = "li $a0, 63 | li $v0, 11 | syscall";
const WRITE = "move $a1, $a0 | li $a0, 1 | li $a2, 2 | li $v0, 15 | syscall";
const ANY = { generate: (random) => [random.int(0, 99)] };
const text = (words: string) => `la $v0, s | .data | ${words} | .text`;

// prettier-ignore
test.for([
  ["a result", ANY, "add $v0, $a0, $a0", "sll $v0, $a0, 1", "sll $v0, $a0, 2", "f(1) returns 4, and should return 2"],
  ["a result that it reads", { args: [3] }, "move $v0, $a0 | bgez $v0, e | e: nop", "li $v0, 3", "li $v0, 4", "returns 4"],
  ["no result, though it uses $v0", { args: [[3]] }, "lw $v0, ($a0) | addi $v0, $v0, 1 | sw $v0, ($a0)", "li $t0, 4 | sw $t0, ($a0)", "li $v0, 4", "leaves 3 in $a0[0], where 4 belongs"],
  ["what it prints, and not the service's number", { args: [3] }, PRINT_INT, `${PRINT_INT} | li $v0, 0`, "li $v0, 1", "gives no output"],
  ["a real", { args: [{ double: 0.1 }] }, "add.d $f0, $f12, $f12", "add.d $f2, $f12, $f12 | mov.d $f0, $f2", "mov.d $f0, $f12", "returns 0.1 in $f0, and should return 0.2"],
  ["a number that it asks for", { input: "5\n" }, `${ASK} | li $v0, 5 | syscall`, `${ASK} | li $v0, 5`, `${ASK} | li $v0, 4`, "returns 4, and should return 5"],
  ["a real that it asks for", { input: "0.1\n" }, `${ASK} | li $v0, 7 | syscall`, `li $v0, 7 | syscall | ${ASK}`, ASK, "returns 0.0 in $f0, and should return 0.1"],
  ["no result, though a write leaves its count", { args: ["ab"] }, WRITE, `${WRITE} | li $v0, 0`, "li $v0, 2", "gives no output"],
  ["a node, wherever it is", ANY, `${NEW(8)} | sw $t0, ($v0) | sw $zero, 4($v0)`, `${NEW(40)} | addi $v0, $v0, 8 | sw $t0, ($v0)`, `${NEW(8)} | sw $t0, 4($v0)`, "should return a pointer to [1, 0]"],
  ["a node hung on an argument", { args: [[0]] }, `${NEW(4)} | sw $v0, ($t0) | li $t1, 7 | sw $t1, ($v0)`, `${NEW(12)} | addi $v0, $v0, 4 | sw $v0, ($t0) | li $t1, 7 | sw $t1, ($v0)`, `${NEW(4)} | sw $v0, ($t0)`, "leaves 0 in $a0[0][0], where 7 belongs"],
  ["a string of its own", {}, text('s: .asciiz "yes"'), text('.word 1 | s: .asciiz "yes"'), text('s: .asciiz "no"'), 'should return a pointer to "yes"'],
  ["text in a buffer, and not what follows it", { args: [{ space: 8 }] }, "li $t0, 65 | sb $t0, ($a0)", "li $t0, 65 | sb $t0, ($a0) | sb $t0, 5($a0)", "nop", 'where "A" belongs'],
  ["what `compare` names", { compare: ["$v1", "n"] }, "li $v0, 1 | li $v1, 2 | sw $v1, n | .data | n: .word 0 | .text", "li $v1, 2 | sw $v1, n | .data | .word 5 | n: .word 0 | .text", "li $v1, 2 | .data | n: .word 0 | .text", "leaves 0 in n[0], where 2 belongs"],
  ["how it exits", { mayExit: true }, "li $a0, 3 | li $v0, 17 | syscall", "li $v0, 17 | li $a0, 3 | syscall", EXIT, "ends with status 0, and should end with 3"],
  ["any order", { args: [[1, 2], 4], anyOrder: true }, "add $v0, $a0, $a1", "move $t0, $a0 | sw $t0, -4($sp) | lw $t1, ($a1) | add $v0, $a1, $t0", "move $v0, $a0", "should return &args[0]+4"],
  ["a whole program", { call: undefined, input: "3\n" }, `li $v0, 5 | syscall | move $a0, $v0 | ${PRINT_INT} | ${EXIT}`, `li $a0, 3 | ${PRINT_INT} | ${EXIT}`, `li $a0, 4 | ${PRINT_INT} | ${EXIT}`, "gives the wrong output"],
] as const)("a solution is the reference for %s", ([, fields, model, right, wrong, summary], context) => {
  const files = { "model/m.asm": routine(model), "right/a.asm": routine(right), "wrong/a.asm": routine(wrong) };
  const grade = graderOf(context, { call: "f", ...fields }, files);
  expect([grade("model").verdict, grade("right")]).toMatchObject(["passed", { verdict: "passed" }]);
  expect(grade("wrong")).toMatchObject({ score: 0, summary: expect.stringContaining(summary) });
});

test.for([
  [routine("frob"), "the solution does not assemble"],
  ["g: jr $ra", "the solution has no routine named `f`"],
  [routine("li $t0, 5 | div $v0, $t0, $a0"), "the solution fails: f(0) faults"],
  [routine(EXIT), "ends the program, and should return"],
  [routine("nop"), "any program would pass"],
] as const)("a solution's own fault refuses the suite: %s", ([model, message], context) => {
  expect(() => graderOf(context, { call: "f", ...ANY }, { "model/m.asm": model })).toThrow(message);
});

test("the solution's time is not the submission's", (context) => {
  vi.useFakeTimers({ toFake: ["Date"] });
  context.onTestFinished(() => void vi.useRealTimers());
  const program = (body: string, find) => ({
    name: "a",
    path: "a.asm",
    sources: [{ path: "a.asm", content: routine(`${body} | li $v0, 1`).replaceAll(" | ", "\n") }],
    includes: { read: () => undefined },
    find,
    debugOptions: () => [],
  });
  const opens = 'la $a0, n | li $a1, 0 | li $v0, 13 | syscall | .data | n: .asciiz "slow" | .text';
  const solution = program(opens, () => void vi.advanceTimersByTime(600));
  const suite = {
    version: 1,
    solution: "a",
    cases: [{ name: "c", call: "f", ...ANY, runs: 3, compare: ["returns"], verify() {} }],
  };
  const grade = graderFor(suite, { seed: 1n, seconds: 1 }, undefined, { data: () => undefined, solution });
  expect(grade(program("li $t0, 3000000 | l: addi $t0, $t0, -1 | bnez $t0, l", () => undefined)).verdict).toBe(
    "passed",
  );
});

test("a submission cannot read the solution, even in the data", (context) => {
  const opens = (name: string) => `la $a0, n | li $a1, 0 | li $v0, 13 | syscall | .data | n: .asciiz "${name}" | .text`;
  const grade = graderOf(
    context,
    { call: "f" },
    {
      "data/model/m.asm": routine("li $v0, -1"),
      "includes/a.asm": '.include "model/m.asm"',
      "opens/a.asm": routine(opens("model/m.asm")),
      "opens-data/a.asm": routine(opens("none")),
    },
  );
  expect(["includes", "opens", "opens-data"].map((name) => grade(name).verdict)).toEqual([
    "refused",
    "passed",
    "wrong",
  ]);
});

const MAIN = `.globl main | .text | main: li $a0, 3 | jal f | move $a0, $v0 | ${PRINT_INT} | ${EXIT}`;
const TWICE = routine("add $v0, $a0, $a0");
const OWN_MAIN = `.globl main | main: li $a0, 6 | ${PRINT_INT} | ${EXIT}`;
const DRIVEN = { driver: "main.asm", output: "6" };
const SUBMISSIONS = {
  "plain/Lab 3 (2).asm": TWICE,
  "same-name/main.asm": TWICE,
  "private/a.asm": TWICE.replace(".globl f", ""),
  "with-copy/a.asm": TWICE,
  "with-copy/main.asm": OWN_MAIN,
  "two-files/a.asm": routine("j g"),
  "two-files/b.asm": ".globl g | g: add $v0, $a0, $a0 | jr $ra",
  "wrong/a.asm": routine("li $v0, 5"),
  "wrong/main.asm": OWN_MAIN,
};

test.for([
  ["links to", { "data/main.asm": MAIN }],
  ["includes", { "data/main.asm": `${MAIN} | .include "hw3.asm"` }],
  ["includes a stub for", { "data/main.asm": `${MAIN} | .include "hw3.asm"`, "data/hw3.asm": routine("nop") }],
] as const)("a driver %s the submission, whatever its files are called", ([, data], context) => {
  const grade = graderOf(context, DRIVEN, { ...data, ...SUBMISSIONS });
  const names = ["plain", "same-name", "private", "with-copy", "two-files"];
  expect(names.map((name) => grade(name).summary)).toEqual(names.map(() => undefined));
  expect(grade("wrong").verdict).toBe("wrong");
});

test("the driver is the entry, though the submission has a main", (context) => {
  const files = {
    "data/main.asm": MAIN,
    "a/a.asm": `${OWN_MAIN} | ${TWICE}`,
    "b/a.asm": `${OWN_MAIN} | ${routine("li $v0, 5")}`,
  };
  expect(["a", "b"].map(graderOf(context, DRIVEN, files)).map(({ verdict }) => verdict)).toEqual(["passed", "wrong"]);
});

test.for([
  ["a main and no .globl", `main: ${EXIT} | f: add $v0, $a0, $a0 | jr $ra`],
  ["a main, where the driver's shares its .globl", `${OWN_MAIN} | ${TWICE}`],
  ["a label of the driver's and no .globl", ".data | n: .word 9 | .text | f: add $v0, $a0, $a0 | jr $ra"],
  ["a use of the driver's private label", "f: lw $v0, six | jr $ra"],
])("a right submission passes with a driver, though it has %s", ([, source], context) => {
  const driver = `${MAIN.replace("main", "main, n")} | .data | n: .word 0 | six: .word 6`;
  expect(graderOf(context, DRIVEN, { "data/main.asm": driver, "a/a.asm": source })("a").summary).toBeUndefined();
});

test("a submission cannot bring its own in place of what the driver includes", (context) => {
  const files = {
    "data/main.asm": `${MAIN.replace("li $a0, 3", "lw $a0, n")} | .include "cases.asm"`,
    "data/cases.asm": ".data | n: .word 3",
    "a/a.asm": `.data | n: .word 6 | ${routine("move $v0, $a0")}`,
  };
  expect(graderOf(context, DRIVEN, files)("a").verdict).toBe("wrong");
});

test("a call may use the driver's data", (context) => {
  const files = { "data/main.asm": `.data | n: .word 4 | ${MAIN} | .include "x.asm"`, "a/a.asm": routine("lw $v0, n") };
  expect(graderOf(context, { driver: "main.asm", call: "f", returns: 4 }, files)("a").verdict).toBe("passed");
});

test.for([
  [{}, "is not a file in the suite's `data`"],
  [{ "data/main.asm": `${MAIN} | frob` }, "the driver does not assemble"],
] as const)("a driver's own fault refuses the suite: %j", ([files, message], context) => {
  expect(() => graderOf(context, DRIVEN, files)).toThrow(message);
});

const MACROS = ".macro twice(%r) | mul $v0, %r, 2 | .end_macro | .macro apply(%op) | %op $v0, $a0, 2 | .end_macro";
const GIVEN = '.include "given.inc"';

// prettier-ignore
test.for([
  ["forbidden", { "a.asm": routine("MUL $v0, $a0, 2") }],
  ["forbidden", { "a.asm": `.eqv TIMES mul | ${routine("TIMES $v0, $a0, 2")}` }],
  ["forbidden", { "a.asm": `.include "own.inc" | ${routine("twice($a0)")}`, "own.inc": MACROS.replace("2", "0x2") }],
  ["forbidden", { "a.asm": `${GIVEN} | ${routine("apply(mul)")}` }],
  ["forbidden", { "a.asm": `${GIVEN} | ${routine("twice($a0)")}`, "given.inc": `${MACROS} | # changed` }],
  ["passed", { "a.asm": `${GIVEN} | ${routine("twice($a0)")}` }],
  ["passed", { "a.asm": `${GIVEN} | ${routine("twice($a0)")}`, "given.inc": MACROS.replaceAll(" | ", "\r\n") }],
  ["passed", { "a.asm": routine('li $v0, 6 # mul | .data | .asciiz "mul" | .text') }],
] as const)("forbidding mul and addiu gives %s for %j", ([verdict, own], context) => {
  const files = Object.fromEntries(Object.entries(own).map(([name, source]) => [`a/${name}`, source]));
  const each = { call: "f", args: [3], returns: 6, forbid: ["mul", "addiu"] };
  expect(graderOf(context, each, { "data/given.inc": MACROS, ...files })("a").verdict).toBe(verdict);
});

test("a case may only forbid, and then runs nothing", (context) => {
  const grade = graderOf(context, { forbid: ["mul"] }, { "a/a.asm": "f: j f", "b/a.asm": "f: mul $v0, $a0, $a0" });
  expect([grade("a").verdict, grade("b").summary]).toEqual([
    "passed",
    expect.stringMatching(/uses `mul` at .*a\.asm:1/),
  ]);
});

test("a failure's command repeats a run with a driver, linked data and reals", async (context) => {
  const each = {
    name: "c",
    driver: "main.asm",
    call: "f",
    args: [[{ float: 1.5 }, [2]], 1, 2, 3, 4],
    stackArguments: 0,
    returns: 0,
  };
  const cwd = scratch(
    context,
    withLines({
      "s.json": JSON.stringify({ version: 1, data: "data", cases: [each] }),
      "data/main.asm": `.data | n: .word 30 | ${MAIN} | .include "x.asm"`,
      "a/a.asm": routine("l.s $f0, ($a0) | lw $v0, ($sp) | lw $t0, n | add $v0, $v0, $t0"),
    }),
  );
  const [{ reproduce }] = JSON.parse((await mipsRun(["grade", "s.json", "a", "--json", "-"], { cwd })).stdout)
    .submissions[0].cases;
  const command = `${reproduce.replace("mips-run", `'${process.execPath}' '${COMMAND}'`)} -x run`;
  expect((await launch("sh", ["-c", command], { cwd }).ended).stdout).toContain("$v0 = 34 and $f0 = 1.5");
});

test("the suite with no JavaScript is as the manual shows, and tells its solution from a slip", async (context) => {
  const example = "examples/grading/no-javascript";
  const loaded = await loadSuite(`${example}/suite.json`);
  const grade = graderFor(loaded.suite, { seed: 1n, seconds: 100 }, undefined, openMaterials(loaded));
  const model = fs.readFileSync(`${example}/model/lists.asm`, "utf8");
  const slips = scratch(context, {
    "a/a.asm": model.replaceAll("$t0", "$s0"),
    "b/a.asm": model.replace("$t0, 4(", "$zero, 4("),
  });
  const scoreOf = (name: string) => grade(openSubmission({ name, path: name, isAlone: true }, loaded)).score;
  expect([`${example}/model`, `${slips}/a`, `${slips}/b`].map(scoreOf)).toEqual([5, 4, 3]);
  expect(fs.readFileSync("docs/suites.md", "utf8")).toContain(fs.readFileSync(`${example}/suite.json`, "utf8"));
});

test("wrong capitals are pointed out in a file that the student includes, and not in the driver", (context) => {
  const files = {
    "data/main.asm": "main: jr $ra | FACT: jr $ra",
    "ana/lab.asm": '.include "parts/fact.inc"',
    "ana/parts/fact.inc": "Fact: jr $ra",
    "bo/lab.asm": "other: jr $ra",
  };
  const grade = graderOf(context, { call: "fact", returns: 1, driver: "main.asm" }, files);
  expect([grade("ana").notes, grade("bo").notes]).toEqual([[expect.stringContaining("`Fact`")], undefined]);
});
