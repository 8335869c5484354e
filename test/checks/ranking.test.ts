import { expect, test } from "vitest";
import { lint } from "../../src/checks/lint/lint.js";
import { mipsRun, scratch } from "../support/command.js";
import { gradeCase } from "../support/grading.js";
import { PRINT_INT, programOf } from "../support/programs.js";
import { checked, EXIT } from "./support.js";

const calling = (before: string, routine: string, after = "nop") =>
  `main: ${before} | jal f | ${after} | ${EXIT} | f: ${routine} | jr $ra`;
const lines = (source: string) => source.replaceAll(" | ", "\n");
const SAVING_RA = (body: string) => `addiu $sp, $sp, -4 | sw $ra, ($sp) | ${body} | lw $ra, ($sp) | addiu $sp, $sp, 4`;

// prettier-ignore
test.for([
  ["an $s register that the caller is done with", calling("li $s0, 1", "li $s0, 2"), "not-restored", true],
  ["one that it goes on to use", calling("li $s0, 1", "li $s0, 2", `move $a0, $s0 | ${PRINT_INT}`), "not-restored", false],
  ["one that an outer caller goes on to use", `${calling("li $s0, 1", SAVING_RA("jal g"), "addi $t0, $s0, 1")} | g: li $s0, 2 | jr $ra`, "not-restored", false],
  ["one that carries a result", calling("nop", "li $s0, 2", "addi $t0, $s0, 1"), "not-restored", true],
  ["stack that main never misses", calling("nop", "addiu $sp, $sp, -4"), "not-restored", true],
  ["stack that is out of place for main", calling("addiu $sp, $sp, -4", "addiu $sp, $sp, -4"), "not-restored", false],
  ["stack that main uses without moving $sp", calling("sw $zero, ($sp)", "addiu $sp, $sp, -4", "lw $t0, ($sp)"), "not-restored", false],
  ["stack that main starts to use afterwards", calling("nop", "addiu $sp, $sp, -4", "sw $zero, ($sp) | lw $t0, ($sp)"), "not-restored", true],
  ["a temporary that is left alone", calling("li $t0, 1", "nop", "addi $t1, $t0, 1"), "temporary", true],
  ["one that is overwritten", calling("li $t0, 1", "li $t0, 2", "addi $t1, $t0, 1"), "temporary", false],
  ["one that is overwritten only the second time", calling("li $t0, 0 | again: move $a0, $t0", "beqz $a0, end | li $t0, 9 | end: nop", "addi $t0, $t0, 1 | blt $t0, 3, again"), "temporary", false],
  ["an $s register as a global constant", calling("li $s0, 1", "addi $v0, $s0, 1"), "callers-value", true],
  ["a count that starts at 0 by luck", "loop: bge $t0, 3, end | addi $t0, $t0, 1 | j loop | end: nop", "uninitialized", true],
  ["an unset register that is printed", `move $a0, $t0 | ${PRINT_INT}`, "uninitialized", false],
  ["a value below $sp that survives", "li $t0, 1 | sw $t0, -4($sp) | lw $t0, -4($sp)", "below-sp", true],
  ["one that a call overwrites", calling("li $s0, 1 | sw $s0, -4($sp)", "addiu $sp, $sp, -4 | sw $zero, ($sp) | addiu $sp, $sp, 4", "lw $t0, -4($sp)"), "below-sp", false],
] as const)("whether it was harmless: %s", ([, source, code, harmless]) => {
  expect(checked(source).findings).toMatchObject([{ code, harmless }]);
});

test("a routine that only adds to its caller's register is not said to have loaded it back", () => {
  const { text } = checked(calling("li $s0, 1", "addi $s0, $s0, 1"));
  expect(text).toContain("That value was set at prog.asm:1.");
  expect(text).not.toMatch(/loaded back|Move this line/);
});

test("a caller's register that is passed on is the passer's doing, though the callee keeps it in that register", () => {
  const outer = "outer: move $s1, $ra | move $a0, $s0 | jal inner | jr $s1";
  const inner = "inner: sw $s0, -4($gp) | move $s0, $a0 | add $v0, $s0, $s0 | lw $s0, -4($gp) | jr $ra";
  const { text } = checked(`main: li $s0, 5 | jal outer | ${EXIT} | ${outer} | ${inner}`);
  expect(text.match(/`\w+` uses its caller's value of \$s0/g)).toEqual(["`outer` uses its caller's value of $s0"]);
});

test("a syscall with no number is not told to use 0", () => {
  expect(checked("syscall").findings[0].hint).toMatch(/^Put the service's number in \$v0/);
});

test.for([
  ["lw $t0, ($t5)", /^Put an address in \$t5/],
  ["move $t1, $t5 | sw $zero, 4($t1)", /^Put an address in \$t5/],
  ["li $t0, 4 | div $t1, $t0, $t5", /^Put the number to divide by in \$t5/],
  ["li $t0, 4 | div $t0, $t5 | mflo $a0", /^Put the number to divide by in \$t5/],
  ["li $t0, 4 | mul $t5, $t5, $t0 | move $a0, $t5", /a product starts at 1/],
  ["li $t0, 4 | div $t5, $t0 | mflo $a0", /li \$t5, 0/],
  ["mul $t5, $t5, 4 | move $a0, $t5", /li \$t5, 0/],
] as const)("an unset register is told to start at 0 only where that could help: %s", ([code, hint]) => {
  const source = `${code} | ${PRINT_INT} | ${EXIT}`;
  expect(checked(source).findings[0].hint).toMatch(hint);
  expect(lint(programOf(source))![0].hint).toMatch(hint);
});

test("harmful findings come first, and repeats of a cause are folded", async (context) => {
  const after = `la $a0, n | ${PRINT_INT} | la $a0, n | ${PRINT_INT}`;
  const source = `.data | n: .word 1 | .text | ${calling("nop", "li $s0, 1 | li $s1, 2", after)}`;
  const cwd = scratch(context, { "a.asm": lines(source) });
  const { status, stderr, stdout } = await mipsRun(["--check", "a.asm", "--json", "-"], { cwd });
  expect([status, stderr.match(/^\S.*/gm)]).toEqual([
    5,
    [
      expect.stringMatching(/^a.asm:8:1: warning: syscall 1 .* the address of `n` \[wrong-kind\]$/),
      expect.stringMatching(/^a.asm:11:1: warning: .* \(as above\)$/),
      "No harm was seen to come of these in this run:",
      "a.asm:16:1: note: `f` returns without restoring $s0 and $s1 [not-restored]",
      expect.stringMatching(/^4 findings, 2 of them harmless here\./),
    ],
  ]);
  const { findings } = JSON.parse(stdout.slice(stdout.indexOf("{")));
  expect(findings.map(({ harmless }) => harmless)).toEqual([false, false, true, true]);
});

test("a failed open names the folder that was searched, and a file beside the source", async (context) => {
  const source =
    '.data | p: .asciiz "in.txt" | .text | la $a0, p | li $a1, 0 | li $v0, 13 | syscall | move $a0, $v0 | la $a1, p | li $a2, 1 | li $v0, 14 | syscall';
  const cwd = scratch(context, { "lab/a.asm": lines(source), "lab/in.txt": "" });
  const { stderr } = await mipsRun(["--check", "lab/a.asm"], { cwd });
  expect(stderr).toMatch(/There is no such file in \S+\.\n.*beside the source: run it in \S+lab\./);
});

test("a newer check counts in a suite only when the suite names it", () => {
  const source = ".data | n: .word 7 | .text | la $a0, n | li $v0, 1 | syscall";
  const verdictOf = (more: object) => gradeCase({ output: "268500992", ...more }, source).verdict;
  const asked = [{ check: true }, { check: true, alsoCheck: ["no-room"] }, { alsoCheck: ["wrong-kind"] }];
  expect(asked.map(verdictOf)).toEqual(["passed", "passed", "check"]);
  // It still explains a case that fails anyway.
  expect(gradeCase({ output: "7", check: true }, source).findings).toMatchObject([{ code: "wrong-kind" }]);
});

test("a fall into a loop that is closed by jal is not cured by returning before it", () => {
  const body = "li $t0, 0 | loop: beq $t0, 3, end | addi $t0, $t0, 1 | jal loop | end: nop";
  expect(checked(calling("nop", body)).findings[0]).toMatchObject({
    code: "fall-through",
    hint: expect.stringContaining("go back to it with `j`"),
  });
});
