import { expect, test } from "vitest";
import { debugging } from "./support.js";

const endingWith = (last: string) => `main: jal f
  jal g
quit: li $v0, 10
  syscall
f: li $t0, 1
  ${last}
g: add $v0, $a2, $a3
  jr $ra
leaf: jr $ra`;

test.each(["mips32", "r2000"])("under %s, a routine ends at `break` and at a call that never returns", (isa) => {
  for (const ending of ["break", "jal quit", "bal quit"]) {
    const { last } = debugging(endingWith(ending), { isa });
    expect(last("disassemble f")).not.toContain("g:");
    expect(last("break f", "run", "backtrace")).not.toContain("$a3");
  }
  for (const fallsOn of ["jal leaf", "bltzal $t0, quit", "jalr $t0"])
    expect(debugging(endingWith(fallsOn), { isa }).last("disassemble f")).toContain("g:");
});

test("the address that `main` returns to is shown as an address, and says what it is", () => {
  const { last } = debugging("main: addi $sp, $sp, -4\nsw $ra, 0($sp)\naddi $sp, $sp, 4\njr $ra");
  expect(last("print $ra")).toContain("0x003fffe0 <end of run>");
  expect(last("step 2", "frame")).toMatch(/saved \$ra +0x003fffe0 <end of run>/);
});

test.each([
  ["an exit", "main: nop\nli $v0, 10\nsyscall\nnext: jr $ra", 3, {}],
  ["an exit on the last line", "main: li $v0, 10\nsyscall", 2, {}],
  ["an exit just above a routine", "main: jal f\nli $v0, 10\nsyscall\nf: jr $ra", 3, {}],
  ["an exit in a delay slot", "main: li $v0, 10\nj out\nsyscall\nnop\nout: nop", 3, { delaySlots: true }],
  ["a return", "main: nop\njr $ra\nnext: nop", 2, {}],
  ["running off the end", "main: j on\non: nop\nnop", 3, {}],
  ["a jump to the end", "main: nop\nj out\nnop\nout:", 2, {}],
])("after %s, the program is at the line that ended it", (_, source, line, options) => {
  const { last } = debugging(source, options);
  expect(last("run", "backtrace")).toBe(`#0  main() at prog.asm:${line}\n`);
  expect(last("list")).toMatch(new RegExp(`^=> +${line} `, "m"));
  expect(last("break")).toContain(`prog.asm:${line}`);
  expect(last("explain")).toContain("there is no next instruction");
  expect(last("finish")).toContain("the program has ended");
});

test("after a jump to nowhere, `list` shows the jump", () => {
  const { last } = debugging(`main: li $ra, 64\n${"nop\n".repeat(20)}jr $ra`);
  expect(last("run", "list")).toMatch(/22 +jr \$ra/);
});

const jumpingBy = (jump: string) => `main: jal f
  nop
f: addiu $sp, $sp, -4
  sw $s0, 0($sp)
  li $ra, 64
  li $t0, 64
  ${jump}
  nop`;

test.each([
  ["jr $ra", {}],
  ["jr $t0", {}],
  ["jr $ra", { delaySlots: true }],
])("after `%s` to nowhere, the routine is at the jump's line, with %j", (jump, options) => {
  const { last } = debugging(jumpingBy(jump), options);
  const calls = "#0  f() at prog.asm:7\n#1  main() at prog.asm:1\n";
  expect(last("run", "backtrace")).toBe(calls);
  expect(last("frame")).toMatch(/^=> +7 [^]*saved \$s0/m);
  expect(last("break")).toContain("prog.asm:7");
  expect(last("print/x $pc")).toContain("0x40");
  expect(last("why $t0", "backtrace")).toBe(calls);
  expect(last("set $pc = f", "backtrace")).toContain("f() at prog.asm:3");
});

test.each([
  ["jr $ra", "$ra", {}],
  ["jr $t0", "$t0", {}],
  ["jr $ra", "$ra", { check: {} }],
])("`set` mends `%s` to nowhere by %s, with %j", (jump, register, options) => {
  const { last, value } = debugging(`${jumpingBy(jump)}\nout: li $v0, 10\nsyscall`, options);
  last("run", "continue", "continue", "up");
  expect(last("set $zero = 1", "print/x $pc")).toContain("0x40\n");
  expect(last("set $s1 = 7")).toContain("just before the jump that failed");
  expect(last(`set ${register} = out`, "backtrace")).toMatch(/^#0  f.* at prog.asm:7\n#1  main.*\n$/);
  expect(last("x/i $pc")).toMatch(/^=> /);
  expect(last("continue", "continue", "continue")).toContain("the program has ended");
  expect(value("$s1")).toBe(7);
});

test.each([
  ["a call's return address", "main: li $t0, 64\njalr $t0\nli $v0, 10\nsyscall\nout: li $s0, 5\njr $ra", {}],
  ["a delay slot's result", "main: li $ra, 64\njr $ra\nli $s0, 5\nout: li $v0, 10\nsyscall", { delaySlots: true }],
])("after a jump to nowhere, `set` keeps %s", (_, source, options) => {
  const { last, value } = debugging(source, options);
  expect(last("run", "set $s1 = 7", "set $pc = out", "continue")).toContain("ended with status 0");
  expect([value("$s0"), value("$s1")]).toEqual([5, 7]);
});

test("after a jump into data, `x/i $pc` has its arrow", () => {
  expect(debugging("main: li $ra, 0x10010000\njr $ra").last("run", "x/i $pc")).toMatch(/^=> 0x10010000/);
});

test("after a call to nowhere, the caller is at the jump's line", () => {
  const { last } = debugging(jumpingBy("jalr $t0"));
  expect(last("run", "backtrace")).toContain("#0  0x00000040() at 0x00000040\n#1  f(");
  expect(last("backtrace")).toMatch(/#1 .* at prog.asm:7\n/);
  expect(last("list")).toMatch(/^=> +7 /m);
});
