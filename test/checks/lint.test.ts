import fs from "node:fs";
import { expect, test } from "vitest";
import { lint } from "../../src/checks/lint/lint.js";
import { Workspace } from "../../src/language/workspace.js";
import { locate, outsideMacros } from "../../src/program/source.js";
import { formatLinted } from "../../src/report/lint.js";
import { NO_COLOUR } from "../../src/report/text.js";
import { programOf } from "../support/programs.js";

const EXIT = "li $v0, 10 | syscall";
const READ = "li $v0, 5 | syscall";
const print = (register) => `move $a0, ${register} | li $v0, 1 | syscall`;
const push = (register) => `addiu $sp, $sp, -4 | sw ${register}, 0($sp)`;
const pop = (register) => `lw ${register}, 0($sp) | addiu $sp, $sp, 4`;
/** `main` calls `f` with a number that cannot be known. */
const calling = (routine, before = "nop", after = "nop") =>
  `main: ${READ} | move $a0, $v0 | ${before} | jal f | ${after} | ${EXIT} | f: ${routine}`;
const LEAF = "g: addiu $v0, $a0, 1 | jr $ra";
const SQUARE = "move $t0, $a0 | mul $v0, $t0, $t0 | jr $ra";
const factorial = (before, after) =>
  calling(
    `li $v0, 1 | beqz $a0, out | ${push("$ra")} | ${before} | addiu $a0, $a0, -1 | jal f | ${after} | ${pop("$ra")} | out: jr $ra`,
  );

/** Each as its check, its rank unless it is a mistake, and the statement that it is shown at. */
function found(source, options = {}, skipped = []) {
  return lint(programOf(source, options), skipped).map(({ code, rank, span }) => {
    const written = outsideMacros(span);
    const line = written.origin.file.lineText(locate(written).line).replace(/^\w+: /, "");
    return `${code}${rank === "mistake" ? "" : ` (${rank})`}: ${line}`;
  });
}

// prettier-ignore
const MISTAKES = [
  ["$ra lost to an inner call", calling(`jal g | jr $ra | ${LEAF}`), "wrong-return: jr $ra"],
  ["$ra lost on one way only", calling(`beqz $a0, out | jal g | out: jr $ra | ${LEAF}`), "wrong-return: jr $ra"],
  ["$ra saved after the call", calling(`jal g | ${push("$ra")} | ${pop("$ra")} | jr $ra | ${LEAF}`), "wrong-return: jr $ra"],
  ["$ra loaded from another offset", calling(`addiu $sp, $sp, -8 | sw $ra, 4($sp) | jal g | lw $ra, 0($sp) | addiu $sp, $sp, 8 | jr $ra | ${LEAF}`), "wrong-return: jr $ra"],
  ["$ra loaded and never saved", calling(`addiu $sp, $sp, -4 | jal g | ${pop("$ra")} | jr $ra | ${LEAF}`), "wrong-return: jr $ra"],
  ["$s0 loaded and never saved", calling(`addiu $sp, $sp, -4 | move $s0, $a0 | ${pop("$s0")} | jr $ra`, "nop", print("$s0")), "not-restored: jr $ra"],
  ["restoring with no saving at all", calling(`jal g | ${pop("$ra")} | jr $ra | ${LEAF}`), "not-restored: jr $ra"],
  ["a routine that only a jump table's case calls", `.data | cases: .word one | .text | main: lw $t0, cases | jr $t0 | one: jal f | ${EXIT} | f: jal g | jr $31 | ${LEAF}`, "wrong-return: jr $31"],
  ["main returning after a call", `main: li $a0, 1 | jal g | jr $ra | ${LEAF}`, "wrong-return: jr $ra"],
  ["an early return that skips the pop", calling(`${push("$ra")} | bnez $a0, on | jr $31 | on: ${pop("$ra")} | jr $ra`), "not-restored: jr $31"],
  ["a pop that one way jumps over", calling(`${push("$ra")} | beqz $a0, out | ${pop("$ra")} | out: jr $ra`), "not-restored: jr $ra"],
  ["popping more than was pushed", calling(`${push("$ra")} | lw $ra, 0($sp) | addiu $sp, $sp, 8 | jr $ra`), "not-restored: jr $ra"],
  ["a base case that skips the pop", calling(`${push("$ra")} | beqz $a0, out | addiu $a0, $a0, -1 | jal f | ${pop("$ra")} | out: jr $ra`), "not-restored: jr $ra"],
  ["$s0 spoilt for its caller", calling("move $s0, $a0 | mul $v0, $s0, $s0 | jr $ra", "li $s0, 7", print("$s0")), "not-restored: jr $ra"],
  ["$s0 not saved, with no harm done", calling("move $s0, $a0 | mul $v0, $s0, $s0 | jr $ra"), "not-restored (convention): jr $ra"],
  ["$s0 restored on one way only", calling(`${push("$s0")} | move $s0, $a0 | beqz $s0, out | lw $s0, 0($sp) | out: addiu $sp, $sp, 4 | jr $ra`), "not-restored: jr $ra"],
  ["two registers restored the wrong way round", calling(`${push("$s0")} | ${push("$s1")} | li $s0, 1 | ${pop("$s0")} | ${pop("$s1")} | jr $ra`), "not-restored: jr $ra", "not-restored: jr $ra"],
  ["a result taken after the restoring", calling(`${push("$s0")} | addiu $s0, $a0, 1 | ${pop("$s0")} | move $v0, $s0 | jr $ra`), "callers-value: move $v0, $s0"],
  ["a sum in $s0 that a lone routine never starts", `sum: ${push("$s0")} | on: add $s0, $s0, $a0 | addiu $a0, $a0, -1 | bnez $a0, on | move $v0, $s0 | ${pop("$s0")} | jr $ra`, "callers-value: add $s0, $s0, $a0"],
  ["a temporary that the call overwrites", calling(SQUARE, "li $t0, 7", "add $a0, $t0, $v0"), "temporary: add $a0, $t0, $v0"],
  ["a temporary that the call leaves alone", calling(SQUARE, "li $t1, 7", "add $a0, $t1, $v0"), "temporary (convention): add $a0, $t1, $v0"],
  ["two temporaries across one call, once", calling(SQUARE, "li $t1, 7 | li $t2, 8", "add $a0, $t1, $t2"), "temporary (convention): add $a0, $t1, $t2"],
  ["a loop's counter", calling(SQUARE, "li $t0, 0 | loop: move $a0, $t0", "addiu $t0, $t0, 1 | blt $t0, 5, loop"), "temporary: addiu $t0, $t0, 1"],
  ["a temporary that a deeper call overwrites", calling(`${push("$ra")} | jal g | ${pop("$ra")} | jr $ra | g: ${SQUARE}`, "li $t0, 7", print("$t0")), "temporary: move $a0, $t0"],
  ["a temporary across recursion", factorial("move $t0, $a0", "mul $v0, $v0, $t0"), "temporary: mul $v0, $v0, $t0"],
  ["an argument across recursion", factorial("nop", "mul $v0, $v0, $a0"), "temporary: mul $v0, $v0, $a0"],
  ["a number read, then a call that prints", calling("li $a0, 10 | li $v0, 11 | syscall | jr $ra", READ, print("$v0")), "temporary: move $a0, $v0"],
  ["a sum that is never started", `main: li $t1, 5 | loop: add $t0, $t0, $t1 | addiu $t1, $t1, -1 | bnez $t1, loop | ${print("$t0")} | ${EXIT}`, "uninitialized (convention): add $t0, $t0, $t1"],
  ["a sum that starts from what the caller left", calling("add $t0, $t0, $a0 | move $v0, $t0 | jr $ra", "li $t0, 4 | mul $a0, $a0, $t0"), "uninitialized: add $t0, $t0, $a0"],
  ["a sum that starts from the caller's $s0", calling(`${push("$s0")} | add $s0, $s0, $a0 | move $v0, $s0 | ${pop("$s0")} | jr $ra`, "li $s0, 7", print("$s0")), "callers-value: add $s0, $s0, $a0"],
  ["a register that is set only later in its loop", `main: bgt $t0, 5, end | ${READ} | move $t0, $v0 | j main | end: ${EXIT}`, "uninitialized: bgt $t0, 5, end"],
  ["a register set on one side of a branch", `main: ${READ} | beqz $v0, on | li $t0, 1 | on: ${print("$t0")} | ${EXIT}`, "uninitialized: move $a0, $t0"],
  ["a register that no caller sets", calling("add $v0, $a0, $t3 | jr $ra"), "uninitialized: add $v0, $a0, $t3"],
  ["an argument that one call lacks", `main: jal g | li $a0, 1 | jal g | ${EXIT} | ${LEAF}`, "uninitialized: jal g"],
  ["HI before any division", `main: mfhi $t0 | ${print("$t0")} | ${EXIT}`, "uninitialized: mfhi $t0"],
  ["a read with no length", `.data | text: .space 8 | .text | main: la $a0, text | li $v0, 8 | syscall | ${EXIT}`, "uninitialized: syscall"],
  ["a real printed from $f0", `main: li $v0, 6 | syscall | li $v0, 2 | syscall | ${EXIT}`, "uninitialized: syscall"],
  ["a syscall with no number", `main: li $a0, 1 | syscall | ${EXIT}`, "uninitialized: syscall"],
  ["a lone routine's unset temporary", "sum: add $t0, $t0, $a0 | move $v0, $t0 | jr $ra", "uninitialized: add $t0, $t0, $a0"],
  ["the second of two lone routines", `${LEAF} | twice: jal g | add $v0, $v0, $v0 | jr $31`, "wrong-return: jr $31"],
  ["a fall, and not the unset register that it leads to", `main: ${READ} | beqz $v0, on | jal f | on: li $s1, 1 | jal g | ${EXIT} | f: li $t0, 1 | g: ${print("$s1")} | jr $ra`, "fall-through: li $t0, 1", "own-convention (remark): syscall"],
  ["main with no exit", `main: li $a0, 1 | jal g | move $t0, $v0 | ${LEAF}`, "fall-through: move $t0, $v0"],
  ["a routine with no return", calling(`sll $v0, $a0, 1 | ${LEAF}`, "jal g"), "fall-through: sll $v0, $a0, 1"],
  ["the last routine with no return", calling("sll $v0, $a0, 1"), "no-return: sll $v0, $a0, 1"],
  ["a line after a jump", `main: j end | li $t0, 1 | end: ${EXIT}`, "unreachable (remark): li $t0, 1"],
  ["a result in $t0", calling("addiu $t0, $a0, 1 | jr $ra", "nop", print("$t0")), "own-convention (remark): syscall"],
  ["j written for jal", `main: li $a0, 1 | j g | ${print("$v0")} | ${EXIT} | ${LEAF}`, "not-called: j g"],
  ["j written for jal in a routine", calling(`j g | add $v0, $v0, $v0 | jr $ra | ${LEAF}`), "not-called: j g"],
  ["a line that a jump to the routine's end passes over", calling("j out | li $v0, 1 | out: jr $ra"), "unreachable (remark): li $v0, 1"],
  ["a loop closed by jal, once", calling("li $t0, 0 | loop: beq $t0, $a0, out | addiu $t0, $t0, 1 | jal loop | out: jr $ra"), "wrong-return: jr $ra"],
  ["a result that the routine never gives", `main: li $a0, 2 | jal f | ${print("$v0")} | ${EXIT} | f: mul $t0, $a0, $a0 | jr $ra`, "uninitialized: move $a0, $v0"],
  ["a word that a callee pushes and nobody pops", calling(`${push("$ra")} | jal g | lw $ra, 4($sp) | addiu $sp, $sp, 4 | jr $ra | g: ${push("$a0")} | jr $31`), "not-restored: jr $ra"],
  ["half of a double", `main: mtc1 $zero, $f12 | li $v0, 3 | syscall | ${EXIT}`, "uninitialized: syscall"],
  ["$ra and $s0 saved in one word", calling(`${push("$ra")} | sw $s0, 0($sp) | jal g | ${pop("$ra")} | jr $ra | ${LEAF}`), "wrong-return: jr $ra"],
  ["$s0 and $a0 saved in one word", calling(`${push("$s0")} | sw $a0, 0($sp) | li $s0, 1 | ${pop("$s0")} | jr $ra`), "not-restored: jr $ra"],
  ["$s0 pushed, changed and left there", calling(`${push("$s0")} | li $s0, 1 | jr $ra`), "not-restored: jr $ra"],
  ["$s0 changed, and popped with no push", calling(`li $s0, 1 | ${pop("$s0")} | jr $ra`), "not-restored: jr $ra"],
  ["one temporary across calls of two routines, once", calling(`jr $ra | ${LEAF}`, "li $t1, 7", `${print("$t1")} | li $t1, 8 | jal g | ${print("$t1")}`), "temporary (convention): move $a0, $t1"],
  ["a sum in $v0 that starts from a service's number", calling("add $v0, $v0, $a0 | jr $ra", "li $v0, 1 | syscall", print("$v0")), "uninitialized: add $v0, $v0, $a0"],
];

test.for(MISTAKES)("it finds %s", ([, source, ...findings]) => {
  expect(found(source)).toEqual(findings);
});

test.for(MISTAKES)("with delay slots, it finds %s", ([, source, ...findings]) => {
  expect(found(source, { isa: "r2000" })).toEqual(findings);
});

test("the messages read as reviewed", async () => {
  const texts = MISTAKES.map(([, source]) => formatLinted(lint(programOf(source)), NO_COLOUR).replace(/\n.*\n$/, ""));
  await expect(texts.join("\n")).toMatchFileSnapshot("lint.txt");
});

// prettier-ignore
const RIGHT = [
  ["$ra saved around a call", calling(`${push("$ra")} | jal g | ${pop("$ra")} | jr $ra | ${LEAF}`)],
  ["$ra saved only on the way that calls", factorial(push("$a0"), `${pop("$a0")} | mul $v0, $v0, $a0`)],
  ["an argument that recursion puts back", factorial("nop", "addiu $a0, $a0, 1 | mul $v0, $v0, $a0")],
  ["$ra kept in memory", `.data | kept: .word 0 | .text | ${calling(`sw $ra, kept | jal g | lw $ra, kept | jr $ra | ${LEAF}`)}`],
  ["$s0 kept in memory", `.data | kept: .word 0 | .text | ${calling("sw $s0, kept | move $s0, $a0 | mul $v0, $s0, $s0 | lw $s0, kept | jr $ra", "li $s0, 7", print("$s0"))}`],
  ["main keeping $ra in a register", `main: move $s0, $ra | li $a0, 1 | jal g | jr $s0 | ${LEAF}`],
  ["a call that never returns", calling(`bnez $a0, out | jal quit | out: jr $ra | quit: ${EXIT}`)],
  ["a frame pointer, and a frame of any size", calling(`${push("$fp")} | move $fp, $sp | subu $sp, $sp, $a0 | sw $zero, 0($sp) | move $sp, $fp | ${pop("$fp")} | jr $ra`)],
  ["pushing and popping in loops", calling(`move $t0, $a0 | up: ${push("$t0")} | addiu $t0, $t0, -1 | bnez $t0, up | down: ${pop("$v0")} | addiu $a0, $a0, -1 | bnez $a0, down | jr $ra`)],
  ["a push and a pop under one condition", calling(`beqz $a0, on | ${push("$a0")} | on: beqz $a0, out | ${pop("$v0")} | out: jr $ra`)],
  ["a routine that pops its argument", calling(`${pop("$v0")} | jr $ra`, push("$a0"))],
  ["a routine that pushes its result", calling(`addiu $t0, $a0, 1 | ${push("$t0")} | jr $ra`, "nop", pop("$a0"))],
  ["a word of the frame that another routine fills", `f: ${push("$s0")} | ${push("$ra")} | addiu $sp, $sp, -4 | move $a0, $sp | jal g | ${pop("$s0")} | move $v0, $s0 | ${pop("$ra")} | ${pop("$s0")} | jr $ra | g: sw $zero, 0($a0) | jr $ra`],
  ["a temporary that the caller pushes and the routine pops", calling(`li $t1, 2 | mul $v0, $a0, $t1 | ${pop("$t1")} | jr $ra`, `li $t1, 0 | loop: ${push("$t1")}`, "addiu $t1, $t1, 1 | blt $t1, 5, loop")],
  ["jal written for j", calling("beqz $a0, out | bltz $a0, other | jal out | other: li $v0, 1 | out: jr $ra")],
  ["a store before $sp moves", calling("sw $s0, -4($sp) | addiu $sp, $sp, -4 | li $s0, 1 | addiu $sp, $sp, 4 | lw $s0, -4($sp) | jr $ra")],
  ["a result taken before the restoring", calling(`${push("$s0")} | addiu $s0, $a0, 1 | move $v0, $s0 | ${pop("$s0")} | jr $ra`, "li $s0, 7", print("$s0"))],
  ["a temporary that the caller saves", calling(SQUARE, `li $t0, 7 | ${push("$t0")}`, `${pop("$t0")} | add $a0, $t0, $v0`)],
  ["a temporary that the routine saves", calling(`${push("$t0")} | move $t0, $a0 | mul $v0, $t0, $t0 | ${pop("$t0")} | jr $ra`, "li $t0, 7", print("$t0"))],
  ["an argument that the call leaves alone", calling(SQUARE, "nop", "add $a0, $a0, $v0")],
  ["$v1 as a scratch register on one way", calling("li $v0, 1 | beqz $a0, out | move $v1, $a0 | mul $v0, $v1, $v1 | out: jr $ra")],
  ["a register set on both sides of a branch", `main: ${READ} | beqz $v0, else | li $t0, 1 | j on | else: li $t0, 2 | on: ${print("$t0")} | ${EXIT}`],
  ["a register set and used under one condition", `main: ${READ} | beqz $v0, on | li $t0, 1 | on: beqz $v0, end | ${print("$t0")} | end: ${EXIT}`],
  ["a register set in a loop and used after it", `main: ${READ} | move $t1, $v0 | loop: beqz $t1, on | move $t0, $t1 | addiu $t1, $t1, -1 | j loop | on: ${print("$t0")} | ${EXIT}`],
  ["a register cleared with itself", `main: xor $t0, $t0, $t0 | ${print("$t0")} | ${EXIT}`],
  ["saving a register that has no value", `main: ${push("$s0")} | ${pop("$s0")} | jr $ra`],
  ["the program's arguments", `main: beqz $a0, end | lw $a0, 0($a1) | li $v0, 4 | syscall | end: ${EXIT}`],
  ["a register that a handler sets", `main: beqz $s0, main | ${EXIT} | .ktext 0x80000180 | li $s0, 1 | mfc0 $k0, $14 | jr $k0`],
  ["a syscall's argument from the caller", calling("li $v0, 1 | syscall | jr $ra")],
  ["an exit whose number is set before a call", `main: li $v0, 10 | jal g | g: syscall`],
  ["a tail call", calling(`addiu $a0, $a0, 1 | j g | ${LEAF}`, "jal g")],
  ["a routine that sets up the one below it", calling(`li $a0, 10 | ${LEAF}`, "jal g")],
  ["two branches that leave no third case", calling(`j test | yes: jr $ra | test: blt $a0, 5, yes | bge $a0, 5, yes | ${LEAF}`, "jal g")],
  ["a jump back to main", calling(`${push("$ra")} | beqz $a0, main | ${pop("$ra")} | jr $ra`).replace(EXIT, "j main")],
  ["a jump table", `.data | cases: .word one | .text | ${calling(`lw $t0, cases($a0) | jr $t0 | one: li $t1, 1 | jr $ra`, "nop", print("$t1"))}`],
  ["a call through a pointer", `.data | chosen: .word g | .text | main: lw $t0, chosen | jalr $t0 | ${print("$v1")} | ${EXIT} | ${LEAF}`],
  ["a file of routines", `twice: ${push("$ra")} | jal g | add $v0, $v0, $v0 | ${pop("$ra")} | jr $ra | ${LEAF}`],
  ["pieces that were left behind in a file of routines", `f: ${push("$s0")} | move $s0, $a0 | on: addiu $v0, $s0, 1 | ${pop("$s0")} | jr $ra | old: addiu $s0, $s0, 1 | j on | older: move $v0, $s0 | ${pop("$s0")} | jr $ra`],
  ["a return by jalr", calling("addiu $v0, $a0, 1 | jalr $ra")],
  ["restoring by $fp after a call through a pointer", `f: sw $ra, -4($sp) | sw $fp, -8($sp) | move $fp, $sp | addiu $sp, $sp, -12 | sw $s0, -12($fp) | move $s0, $a0 | jalr $a0 | lw $s0, -12($fp) | lw $ra, -4($fp) | lw $fp, -8($fp) | addiu $sp, $sp, 12 | jr $ra`],
  ["a harness that compares $s0 with what it was", `.data | kept: .word 0 | .text | main: sw $s0, kept | lw $t0, kept | bne $t0, $s0, main | ${EXIT}`],
  ["an argument that recursion puts back with subi", calling(`beq $a0, 9, out | ${push("$ra")} | addi $a0, $a0, 1 | jal f | subi $a0, $a0, 1 | ${pop("$ra")} | out: jr $ra`)],
  ["a result left on the stack where $ra was", calling(`${push("$ra")} | jal g | lw $ra, 0($sp) | sw $v0, 0($sp) | jr $ra | ${LEAF}`, "nop", pop("$a0"))],
  ["recursion with no end, at the end of the program", calling(`${push("$ra")} | jal f`)],
  ["an unused label below a loop", "f: jr $ra | g: beqz $a0, f | j g | old: addiu $t7, $t7, -1 | jr $ra"],
  ["routines that push and pop for their caller", calling(`${push("$a0")} | ${push("$s0")} | jr $ra | g: ${pop("$s0")} | ${pop("$a0")} | jr $ra`, "nop", "jal g")],
  ["a routine that only pops $s0", calling(`${pop("$s0")} | jr $ra`, push("$s0"))],
  ["a helper that gives up by its caller's way out", calling(`${push("$ra")} | jal g | out: ${pop("$ra")} | jr $ra | g: bltz $a0, out | jr $ra`)],
  ["a routine that is there to exchange two registers", calling(`${push("$s0")} | ${push("$s1")} | ${pop("$s0")} | ${pop("$s1")} | jr $ra`, "li $s0, 1 | li $s1, 2")],
  ["a spare return and a nop", `main: j end | nop | jr $ra | end: ${EXIT}`],
];

test.for(RIGHT)("it is silent on %s", ([, source]) => {
  expect([found(source), found(source, { isa: "r2000" })]).toEqual([[], []]);
});

// prettier-ignore
const ON_PURPOSE = [
  ["a total in $s0", calling("add $s0, $s0, $a0 | jr $ra", "li $s0, 0", print("$s0"))],
  ["a result in $s0, cleared beforehand", calling("addiu $s0, $a0, 1 | jr $ra", "li $s0, 0", print("$s0"))],
  ["an argument in $t0", calling("move $s1, $t0 | add $v0, $s1, $s1 | jr $ra", "li $t0, 3", "add $a0, $t0, $v0")],
  ["a result in $t1 that the routine compares", calling("move $t1, $a0 | bgez $t1, out | li $t1, 0 | beqz $t1, out | out: jr $ra", "li $t1, 1 | add $a0, $a0, $t1", print("$t1"))],
  ["a sum in $t0 that the caller starts", calling("add $t0, $t0, $a0 | move $v0, $t0 | jr $ra", "li $t0, 0")],
  ["a routine that shows $s0 being saved", `main: li $s0, 1 | jal f | ${print("$s0")} | ${EXIT} | f: ${push("$s0")} | addiu $s0, $s0, 30 | ${print("$s0")} | ${pop("$s0")} | jr $ra`],
  ["a product in $v0 that the caller starts", calling("beqz $a0, out | mul $v0, $v0, $a0 | addiu $a0, $a0, -1 | j f | out: jr $ra", "li $v0, 1", print("$v0"))],
  ["a product that starts from the number just read", `main: ${READ} | addiu $a0, $v0, -1 | jal f | ${print("$v0")} | ${EXIT} | f: mul $v0, $v0, $a0 | jr $ra`],
  ["a sum in $t8 that the caller adds to", calling("li $t8, 0 | on: beqz $a0, out | add $t8, $t8, $a0 | addiu $a0, $a0, -1 | j on | out: jr $ra", "loop: li $a0, 3", "addiu $t8, $t8, 1 | blt $t8, 9, loop")],
  ["a lone routine that adds once to a score in $s0", `score: ${push("$s0")} | add $s0, $s0, $a0 | move $v0, $s0 | ${pop("$s0")} | jr $ra`],
  ["a result in $a2, which the caller had set in vain", calling("addiu $a2, $a0, 1 | jr $ra", "li $a2, 5", print("$a2"))],
  ["a lone routine with its arguments in $t0 and $t1", "sum: add $v0, $t0, $t1 | jr $ra"],
];

test.for(ON_PURPOSE)("it only remarks on %s", ([, source]) => {
  expect(found(source)).toEqual([expect.stringMatching(/^own-convention \(remark\)/)]);
});

test("a program with its own convention is still told of a value that is spoilt", () => {
  const source = calling(`add $s0, $s0, $a0 | ${SQUARE}`, "li $s0, 0 | li $t0, 7", print("$t0"));
  expect(found(source)[0]).toBe("temporary: move $a0, $t0");
});

test("a delay slot runs before its branch, call or return takes effect", () => {
  const slots = { delaySlots: true };
  // Each jump here is in the slot of a branch, and runs when that is not taken.
  const polling = `main: jal g | nop | poll: ${READ} | beq $v0, 1, main | beq $v0, 2, main | j poll | g: li $v0, 1 | jr $ra | nop`;
  expect(found(polling, slots)).toEqual([]);
  expect(found(`main: jal f | nop | ${EXIT} | f: ${READ} | bnez $v0, f | jr $ra | nop`, slots)).toEqual([]);
  const source = `main: jal f | li $a0, 1 | ${EXIT} | f: ${push("$s0")} | addiu $s0, $a0, 1 | lw $s0, 0($sp) | jr $ra | addiu $sp, $sp, 4`;
  expect(found(source, slots)).toEqual([]);
  expect(found(source)).toEqual(expect.arrayContaining(["not-restored: jr $ra", expect.stringMatching(/^uninit/)]));
  expect(found("f: jal g | nop | jr $ra | li $ra, 0 | g: jr $ra | nop", slots)).toEqual(["wrong-return: jr $ra"]);
});

test("a routine goes by its own label, and not by the one that marks its prologue", () => {
  const [{ message }] = lint(programOf(`f: | f__prologue: jal g | jr $ra | ${LEAF}`));
  expect(message).toBe("`f` does not return to its caller");
});

test("a routine goes by the label that calls it, and a program with no label is the main program", () => {
  const messages = (source) => lint(programOf(source)).map(({ message }) => message);
  expect(messages("jal f | li $t0, 1 | f: | loop: addiu $sp, $sp, -4 | jr $ra")).toEqual([
    "after this line, the main program falls into `f`",
    "`f` returns with $sp 4 bytes lower than it was given",
  ]);
});

test("it follows calls into other files", () => {
  const files = {
    "main.asm": calling("", "li $t0, 7", print("$t0")).replace("f: ", ""),
    "f.asm": `.globl f | f: ${SQUARE}`,
  };
  expect(found(files, { linkNeighbours: true })).toEqual(["temporary: move $a0, $t0"]);
});

test("nocheck and skipping silence a finding, by its name or altogether", () => {
  const source = (comment) => `main: addiu $t0, $t0, 1 ${comment} | ${EXIT}`;
  const counts = ["", "# nocheck", "# nocheck: uninitialized", "# nocheck: temporary"].map((each) =>
    found(source(each)),
  );
  expect(counts.map(({ length }) => length)).toEqual([1, 0, 0, 1]);
  expect(found(source(""), {}, ["uninitialized"])).toEqual([]);
});

const GAMES = [
  "asm/bounce.asm",
  "asm/buscaminas.asm",
  "asm/kitchen-timer.asm",
  "asm/minesweeper.asm",
  "asm/puzzle15.asm",
];
const DISK = { read: (path) => fs.readFileSync(path), list: (folder) => fs.readdirSync(folder) };

test.for(GAMES)("it is silent on %s", (path) => {
  const workspace = new Workspace([{ path, content: DISK.read(path) }], { files: DISK });
  expect([workspace.assembles, workspace.findings()]).toEqual([true, []]);
});

test("an editor is given each finding with its range and rank, and none while there is an error", () => {
  const findings = (content) => new Workspace([{ path: "a.asm", content }]).findings();
  const range = { path: "a.asm", line: 1, column: 7, end: { line: 1, column: 24 } };
  expect(findings("main: addiu $t0, $t0, 1")).toMatchObject([{ code: "uninitialized", rank: "convention", range }]);
  expect(findings("main: addiu $t0, $t0, 1\nadd")).toEqual([]);
});

test("calls that nest thousands deep are followed", () => {
  const chain = Array.from(
    { length: 3000 },
    (_, i) => `f${i}: ${push("$ra")} | jal f${i + 1} | ${pop("$ra")} | jr $ra`,
  );
  const source = `main: jal f0 | ${EXIT} | ${chain.join(" | ")} | f3000: addiu $sp, $sp, -4 | jr $31`;
  expect(found(source)).toEqual(["not-restored: jr $31"]);
});
