import { expect, test } from "vitest";
import { SUITE_CHECKS } from "../../src/checks/names.js";
import { PRINT_INT, PRINT_STRING } from "../support/programs.js";
import { checked, EXIT } from "./support.js";

const SBRK_8 = "li $a0, 8 | li $v0, 9 | syscall";
const PUSH_RA = "addiu $sp, $sp, -4 | sw $ra, 0($sp)";
const POP_RA = "lw $ra, 0($sp) | addiu $sp, $sp, 4";
const HEAP = `malloc: li $v0, 9 | syscall | jr $ra | free: jr $ra`;
const calling = (before: string, routine: string, after = "") =>
  `main: ${before} | jal f | ${after} | ${EXIT} | f: ${routine} | jr $ra`;
const seeding = "li $a0, 1 | li $a1, 7 | li $v0, 40 | syscall";

// prettier-ignore
const MISTAKES: [title: string, source: string, finding: string, options?: object][] = [
  ["a sum that is never started", "li $t1, 3 | loop: add $t0, $t0, $t1 | addi $t1, $t1, -1 | bnez $t1, loop", "uninitialized: add $t0, $t0, $t1"],
  ["an unset register, printed by way of another", `move $a0, $t5 | ${PRINT_INT} | move $a0, $t5 | syscall`, "uninitialized: move $a0, $t5"],
  ["a syscall without its argument", ".data | b: .space 8 | .text | la $a0, b | li $v0, 8 | syscall", "uninitialized: syscall", { input: "x" }],
  ["an unset $a0, divided", "li $t0, 3 | div $a0, $t0", "uninitialized: div $a0, $t0"],
  ["an unset double", "add.d $f0, $f2, $f2", "uninitialized: add.d $f0, $f2, $f2"],
  ["LO before any product", "mflo $t0 | addi $t0, $t0, 1", "uninitialized: mflo $t0"],
  ["a flag before any comparison", "bc1t end | end: nop", "uninitialized: bc1t end"],
  ["an unset register stored as a byte", ".data | b: .byte 0 | .text | sb $t0, b", "uninitialized: sb $t0, b"],
  ["a stack word that was never stored", `addiu $sp, $sp, -8 | sw $zero, 0($sp) | lw $a0, 4($sp) | ${PRINT_INT}`, "uninitialized: lw $a0, 4($sp)"],
  ["a stack word left by an earlier call", calling("nop", `${PUSH_RA} | ${POP_RA}`, `addiu $sp, $sp, -4 | lw $a0, ($sp) | ${PRINT_INT}`), "uninitialized: lw $a0, ($sp)"],
  ["a heap word", `${SBRK_8} | sw $zero, ($v0) | lw $t0, 4($v0) | beqz $t0, end | end: nop`, "uninitialized: lw $t0, 4($v0)"],
  ["a string on the heap without its zero", `${SBRK_8} | li $t0, 'a' | sb $t0, ($v0) | move $a0, $v0 | ${PRINT_STRING}`, "uninitialized: syscall"],
  ["an $s register overwritten", calling("li $s0, 1", "li $s0, 2"), "not-restored: jr $ra"],
  ["an $s register that is the same by chance", calling("li $s0, 1", "li $s0, 1"), "not-restored: jr $ra"],
  ["$fp overwritten", calling("nop", "move $fp, $sp"), "not-restored: jr $ra"],
  ["$sp not given back, blamed only on the routine that took it", `main: jal f | ${EXIT} | f: move $t9, $ra | jal g | jr $t9 # nocheck: temporary | g: addiu $sp, $sp, -4 | jr $ra`, "not-restored: jr $ra"],
  ["$ra lost to an inner call", `${calling("nop", "jal g")} | g: jr $31`, "wrong-return: jr $ra"],
  ["main's $ra lost", "main: jal g | jr $ra | g: jr $31", "wrong-return: jr $ra"],
  ["a temporary that the routine overwrites", calling("li $t0, 1", "li $t0, 2", "addi $t1, $t0, 1"), "temporary: addi $t1, $t0, 1"],
  ["a temporary that it leaves alone", calling("li $t0, 1", "nop", `move $a0, $t0 | ${PRINT_INT}`), "temporary: move $a0, $t0"],
  ["a temporary stored after the call", `.data | w: .word 0 | .text | ${calling("li $t0, 1", "nop", "sw $t0, w")}`, "temporary: sw $t0, w"],
  ["an argument used after an inner call", `${calling("li $a0, 1", `${PUSH_RA} | jal g | addi $v0, $a0, 1 | ${POP_RA}`)} | g: li $a0, 2 | jr $ra`, "temporary: addi $v0, $a0, 1"],
  ["a result that was never given", calling("li $v0, 4", "nop", "beqz $v0, end | end: nop"), "temporary: beqz $v0, end"],
  ["a temporary single", calling("li.s $f4, 1.5", "nop", "add.s $f0, $f4, $f4"), "temporary: add.s $f0, $f4, $f4"],
  ["the caller's $s value, used", calling("li $s0, 1", "addi $v0, $s0, 1"), "callers-value: addi $v0, $s0, 1"],
  ["the caller's $s value, returned after it was restored", calling("li $s7, 77", "addiu $sp, $sp, -4 | sw $s7, ($sp) | li $s7, 1 | lw $s7, ($sp) | addiu $sp, $sp, 4 | move $v0, $s7"), "callers-value: move $v0, $s7"],
  ["a store below $sp", "sw $zero, -8($sp) | lw $t0, -8($sp)", "below-sp: sw $zero, -8($sp)"],
  ["a load after the pop", `${PUSH_RA} | addiu $sp, $sp, 4 | lw $t0, -4($sp)`, "below-sp: lw $t0, -4($sp)"],
  ["the end of the heap passed", `${SBRK_8} | addiu $t0, $v0, 4 | sw $zero, 4($t0)`, "past-heap: sw $zero, 4($t0)"],
  ["one element too many", ".data | a: .word 1, 2 | b: .word 3 | .text | la $t0, a | addiu $t1, $t0, 8 | loop: lw $t2, ($t0) | addiu $t0, $t0, 4 | ble $t0, $t1, loop", "out-of-bounds: lw $t2, ($t0)"],
  ["an index into the padding", ".data | a: .space 5 | b: .word 3 | .text | li $t0, 5 | sb $zero, a($t0)", "out-of-bounds: sb $zero, a($t0)"],
  ["the element before the first", ".data | b: .word 3 | a: .word 1 | .text | la $t0, a | lw $t1, ($t0) | lw $t1, -4($t0)", "out-of-bounds: lw $t1, -4($t0)"],
  ["an address that went through the stack and a call", `.data | a: .word 1 | .text | ${calling("la $t0, a | addiu $sp, $sp, -4 | sw $t0, ($sp) | lw $a0, ($sp)", "sw $zero, 4($a0)")}`, "out-of-bounds: sw $zero, 4($a0)"],
  ["a string without its zero", `.data | a: .ascii "ab" | b: .asciiz "c" | .text | la $a0, a | ${PRINT_STRING}`, "out-of-bounds: syscall"],
  ["a line longer than its buffer", ".data | a: .space 4 | b: .word 0 | .text | la $a0, a | li $a1, 80 | li $v0, 8 | syscall", "out-of-bounds: syscall", { input: "hello" }],
  ["main without an exit", "main: li $a0, 0 | jal f | li $a0, 1 | f: bnez $a0, end | jr $ra | end: nop", "fall-through: li $a0, 1"],
  ["a routine without its return", `main: jal g | jal f | ${EXIT} | f: li $v0, 1 | g: jr $ra`, "fall-through: li $v0, 1"],
  ["a draw from the wrong stream", `${seeding} | li $v0, 41 | syscall | li $v0, 41 | syscall # the second`, "unseeded: syscall # the second"],
  ["blocks never freed", `main: li $s0, 3 | again: li $a0, 12 | jal malloc | addi $s0, $s0, -1 | bnez $s0, again | move $a0, $v0 | jal free | ${EXIT} | ${HEAP}`, "leak: jal malloc"],
  ["a value used in its load's slot", ".data | w: .word 5 | .text | .set noreorder | li $t0, 1 | lw $t0, w | addiu $t1, $t0, 1", "load-delay: addiu $t1, $t0, 1", { isa: "r2000" }],
];

// prettier-ignore
const INNOCENT: [title: string, source: string, options?: object][] = [
  ["saving and restoring registers that have no value", calling("nop", "addiu $sp, $sp, -12 | sw $s0, ($sp) | sw $t3, 4($sp) | s.s $f20, 8($sp) | li $s0, 1 | lw $s0, ($sp) | lw $t3, 4($sp) | l.s $f20, 8($sp) | addiu $sp, $sp, 12")],
  ["saving them in .data, or in a temporary", `.data | w: .word 0 | .text | ${calling("li $s0, 1 | li $s1, 2", "sw $s0, w | move $t0, $s1 | li $s0, 5 | li $s1, 6 | lw $s0, w | move $s1, $t0", "add $t0, $s0, $s1")}`],
  ["main using $s registers freely, and returning", `main: ${PUSH_RA} | li $s0, 1 | jal f | addi $s0, $s0, 1 | ${POP_RA} | jr $ra | f: jr $ra`],
  ["main doing so when start-up code calls it", `jal main | ${EXIT} | main: li $s0, 1 | move $fp, $sp | jr $ra`, { dialect: "mars" }],
  ["the usual ways to clear a register", "xor $t0, $t0, $t0 | sub $t1, $t1, $t1 | and $t2, $t2, $zero | andi $t3, $t3, 0 | beq $t4, $t4, end | end: add $t0, $t0, $t1 | add $t2, $t2, $t3"],
  ["counting the program's arguments when there are none", "blt $a0, 1, end | end: ble $a0, 2, last | last: nop"],
  ["reading them when there are", "lw $a0, ($a1) | lw $t0, ($sp) | addi $t0, $t0, 1 | li $v0, 4 | syscall", { arguments: ["x"] }],
  ["a draw from whatever stream $a0 names", "li $a1, 5 | li $v0, 42 | syscall | syscall"],
  ["a draw that makes a seed", `li $a0, 0 | li $v0, 41 | syscall | move $a1, $a0 | li $a0, 1 | li $v0, 40 | syscall | li $v0, 41 | syscall`],
  ["an argument that the routine keeps", calling("li $a0, 1 | li $a1, 2", "addi $a1, $a1, 1 | addi $a1, $a1, -1", "add $t0, $a0, $a1")],
  ["a temporary that the caller saves", calling("li $t0, 1 | addiu $sp, $sp, -4 | sw $t0, ($sp)", "li $t0, 2", "lw $t0, ($sp) | addi $t0, $t0, 1")],
  ["a temporary that the routine saves", calling("li $t0, 1", "addiu $sp, $sp, -4 | sw $t0, ($sp) | li $t0, 2 | lw $t0, ($sp) | addiu $sp, $sp, 4", "addi $t0, $t0, 1")],
  ["results in $v1 and $f0, and a temporary kept across a syscall", calling("li $v1, 0", "li $v1, 1 | li.s $f0, 1.5", `add.s $f2, $f0, $f0 | move $t0, $v1 | move $a0, $t0 | ${PRINT_INT} | addi $t0, $t0, 1`)],
  ["a frame made with `begin` and `end`", calling("move $fp, $sp", "begin | push $ra | pop $ra | end", "lw $t0, ($fp)")],
  ["a push that stores first", calling("nop", `sw $ra, -4($sp) | addiu $sp, $sp, -4 | ${POP_RA}`)],
  ["copying a record with an unset field", `${SBRK_8} | sw $zero, ($v0) | ld $t0, ($v0) | addiu $sp, $sp, -8 | sd $t0, ($sp) | lw $a0, ($sp) | ${PRINT_INT}`],
  ["a line read onto the stack", `addiu $sp, $sp, -16 | move $a0, $sp | li $a1, 16 | li $v0, 8 | syscall | ${PRINT_STRING}`, { input: "hi" }],
  ["an array's end, by a label or by arithmetic", ".data | a: .word 1, 2 | end: | b: .word 0 | .text | la $t0, end | lw $t1, -4($t0) | la $t0, a+8 | lw $t1, -4($t0)"],
  ["an array that grows down from its label", ".data | .space 8 | top: .word 0 | .text | la $t0, top | sw $zero, -4($t0) | sw $zero, -8($t0)"],
  ["a table with a label on each row", ".data | grid: | first: .word 1 | second: .word 2 | row0: .word 3 | row1: .word 4 | .text | lw $t0, grid+4 | lw $t0, row0+4"],
  ["an index that is the distance between two addresses", ".data | a: .word 1, 2 | b: .word 3, 4 | .text | la $t0, a | la $t1, a+4 | subu $t2, $t1, $t0 | lw $t3, b($t2)"],
  ["a bitmap display on the heap, by number", "li $t0, 0x10040000 | sw $zero, 400($t0) | lw $t1, 800($t0) | addi $t1, $t1, 1 | sw $zero, 64($gp)"],
  ["jal as a plain jump", `main: li $s0, 3 | li $t0, 1 | loop: sub $s0, $s0, $t0 | beqz $s0, end | jal loop | end: ${EXIT} | f: jr $ra`],
  ["a tail call, and a jump table", `.data | t: .word g | .text | main: jal f | jal g | ${EXIT} | f: j h | h: lw $t0, t | jr $t0 | g: jr $ra`],
  ["a return address made by hand", `main: la $ra, back | j f | back: ${EXIT} | f: jr $ra`],
  ["a loop at a routine's first line", calling("li $a0, 3", "addi $a0, $a0, -1 | bnez $a0, f")],
  ["a result set in the return's delay slot", `main: jal f | li $a0, 1 | addi $t0, $v0, 1 | ${EXIT} | f: jr $ra | move $v0, $a0`, { delaySlots: true }],
  ["a handler that saves what it uses", `${calling("li $s0, 1", "teq $zero, $zero")} | .kdata | w: .word 0 | .ktext 0x80000180 | sw $s0, w | mfc0 $s0, $14 | addi $s0, $s0, 4 | mtc0 $s0, $14 | lw $s0, w | eret`],
  ["blocks that are all freed", `main: li $a0, 12 | jal malloc | move $a0, $v0 | jal free | ${EXIT} | ${HEAP}`],
  ["recursion deeper than is remembered", `main: li $a0, 40000 | jal f | ${EXIT} | f: beqz $a0, end | ${PUSH_RA} | addi $a0, $a0, -1 | jal f | ${POP_RA} | end: jr $ra`, { maxSteps: 1e6 }],
  ["the compact layout's stack and heap", calling(`${SBRK_8} | sw $zero, 4($v0)`, `${PUSH_RA} | ${POP_RA}`), { layout: "CompactDataAtZero" }],
];

test.for(MISTAKES)("it finds, once, %s", ([, source, finding, options]) => {
  expect(checked(source, options).found).toEqual([finding]);
});

test.for(MISTAKES.filter(([, , , options]) => !options))("on the R2000 too: %s", ([, source, finding]) => {
  expect(checked(source, { isa: "r2000" }).found.map((each) => each.split(":")[0])).toEqual([finding.split(":")[0]]);
});

test.for(INNOCENT)("it is silent on %s", ([, source, options]) => {
  const { found, result } = checked(source, options);
  expect([found, result.stop.kind]).toEqual([[], "exit"]);
});

test("every check that a suite has by default has a case, and its message reads as reviewed", async () => {
  expect(new Set(MISTAKES.map(([, , finding]) => finding.split(":")[0]))).toEqual(new Set(SUITE_CHECKS));
  await expect(MISTAKES.map(([, source, , options]) => checked(source, options).text).join("\n")).toMatchFileSnapshot(
    "findings.txt",
  );
});

test.for(MISTAKES)("skipping its check silences %s", ([, source, finding, options]) => {
  expect(checked(source, { ...options, skipped: [finding.split(":")[0]] }).found).toEqual([]);
});

test.for([
  ["add $t0, $t0, 1 # nocheck", 0],
  ["add $t0, $t0, 1 # starts at 0; nocheck: below-sp, uninitialized", 0],
  ["add $t0, $t0, 1 # nocheck: leak", 1],
  ["add $t0, $t0, 1 # nochecks", 1],
  [".macro m | add $t0, $t0, 1 | .end_macro | m # nocheck", 0],
  [".macro m | add $t0, $t0, 1 # nocheck | .end_macro | m", 0],
] as const)("a comment switches a check off for its line: %s", ([source, count]) => {
  expect(checked(source).found).toHaveLength(count);
});
