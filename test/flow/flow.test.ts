import { describe, expect, test } from "vitest";
import { blocksOf } from "../../src/flow/blocks.js";
import { closesLoop, widestLoop } from "../../src/flow/edges.js";
import { FlowGraph } from "../../src/flow/graph.js";
import { argumentCount, bodyOf, hasOwnReturn, savedRegisters } from "../../src/flow/routines.js";
import { RA } from "../../src/isa/registers.js";
import { labelNamed } from "../../src/program/program.js";
import { serviceNumbered } from "../../src/syscalls/table.js";
import { checked, EXIT } from "../checks/support.js";
import { debugging } from "../debugger/support.js";
import { programOf } from "../support/programs.js";

function flowOf(source: string, options = {}) {
  const program = programOf(source, options);
  return { flow: new FlowGraph(program, serviceNumbered), at: (name) => labelNamed(program.labels, name).address };
}

const MACHINES = [{}, { isa: "r2000" }, { delaySlots: true }];
const ALWAYS = ["j out", "b out", "beq $t0, $t0, out", "beq $zero, $zero, out", "bgez $zero, out", "blez $zero, out"];
const NO_CASE_LEFT = [
  "bltz $t0, out | nop | bgez $t0, out",
  "blt $t0, $t2, out | nop | bge $t0, $t2, out",
  "ble $t0, 5, out | nop | bgt $t0, 5, out",
  "beq $t0, 0xff0000, out | nop | bne $t0, 0xff0000, out",
  "bc1t out | nop | bc1f out",
];
const A_CASE_LEFT = [
  "bltz $t0, main | nop | bgtz $t0, main",
  "bltz $t0, second | nop | second: bgez $t0, main",
  "bne $t0, 0xff0000, main | nop | bne $t1, 0xff00, main",
  "blt $t0, 100000, main | nop | bgt $t0, 100000, main",
  "ble $t0, 5, main | nop | ble $t1, $t0, main",
  "blez $t0, main | nop | andi $at, $t0, 0x8000 | beqz $at, main",
  "blt $t0, 48, main | nop | addi $at, $t0, -48 | slti $at, $at, 10 | bnez $at, main",
];
const GREEDY = "g: add $v0, $a2, $a3 | jr $ra | nop";

describe("the service that a syscall asks for", () => {
  test.each([
    ["li $v0, 10", 10],
    ["addi $v0, $zero, 10", 10],
    ["ori $v0, $0, 4 | la $a0, main", 4],
    ["li $t0, 9 | addi $v0, $t0, 1", 10],
    ["li $t0, 17 | move $v0, $t0", 17],
    ["li $v0, 4 | syscall", 4],
    ["li $v0, 11 | again: syscall | bnez $t0, again", 11],
    ["li $v0, 1 | beqz $t0, here | li $v0, 1", 1],
    ["li $v0, 1 | b here | li $v0, 4 | jr $ra", 1],
    ["li $v0, 1 | beqz $t0, here | li $v0, 4", undefined],
    ["li $v0, 5 | syscall", undefined],
    ["li $v0, 1 | jal main", undefined],
    ["li $v0, 1 | lw $v0, ($sp)", undefined],
    ["li $v0, 1 | li $t0, 4 | movz $v0, $t0, $t1", undefined],
    ["li $v0, 1 | again: addi $v0, $v0, 1 | bnez $t0, again", undefined],
    ["nop", undefined],
  ])("after %s is %s", (before, service) => {
    for (const options of before.includes("movz") ? [{}] : [{}, { isa: "r2000" }]) {
      const { flow, at } = flowOf(`main: ${before} | here: syscall`, options);
      expect(flow.serviceAt(at("here"))).toBe(service);
    }
  });

  test("may be set in a delay slot", () => {
    const { flow, at } = flowOf("main: li $v0, 1 | j here | li $v0, 10 | nop | here: syscall", { delaySlots: true });
    expect(flow.serviceAt(at("here"))).toBe(10);
  });
});

describe.each(MACHINES)("a routine, on the machine %j,", (options) => {
  test.each([...ALWAYS, ...NO_CASE_LEFT, "jr $ra", "move $t0, $ra | jr $t0", EXIT])("ends at %s", (end) => {
    const source = `main: jal g | nop | jal f | nop | ${EXIT} | out: jr $ra | nop | f: move $t1, $a0 | ${end} | nop | ${GREEDY}`;
    const { flow, at } = flowOf(source, options);
    expect(bodyOf(flow, at("f")).filter((address) => address >= at("g"))).toEqual([]);
    expect(argumentCount(flow, at("f"))).toBe(1);
    expect(hasOwnReturn(flow, at("f"))).toBe(end !== EXIT);

    const { last } = debugging(source, options);
    expect(last("break f", "continue", "backtrace")).toMatch(/^#0 +f\(\$a0 = 0\) at/);
    expect(last("disassemble f")).toContain("f:");
    expect(last("disassemble f")).not.toContain("g:");
  });

  test("goes on after a branch that may not be taken", () => {
    const { flow, at } = flowOf(`main: beq $t0, $t1, main | nop | ${GREEDY}`, options);
    expect(argumentCount(flow, at("main"))).toBe(4);
  });

  test.each(A_CASE_LEFT)("goes on after %s", (branches) => {
    const { flow, at } = flowOf(`main: ${branches} | nop | ${GREEDY}`, options);
    expect(argumentCount(flow, at("main"))).toBe(4);
  });

  test.each(["jal f", "bal f", "bgezal $sp, f", "la $t0, f | jalr $t0"])(
    "that %s calls is not to be fallen into",
    (call) => {
      const source = `main: ${call} | nop | li $t1, 1 | f: jr $ra | nop`;
      const { found } = checked(source, { ...options, maxSteps: 20 });
      expect(found).toContain("fall-through: li $t1, 1");
    },
  );
});

test.each([
  ["li $v0, 5 | syscall", 0],
  [EXIT, 0],
  ["li $v0, 1 | syscall", 1],
  ["li $v0, 8 | syscall", 2],
  ["li $v0, 15 | syscall", 3],
  ["li $v0, 41 | syscall", 1],
  ["li $v0, 30 | syscall | add $v0, $a0, $a1", 0],
  ["lw $v0, ($sp) | syscall", 1],
])("a routine of %s takes %i arguments", (body, count) => {
  const { flow, at } = flowOf(`main: ${body} | jr $ra`);
  expect(argumentCount(flow, at("main"))).toBe(count);
});

test.each(["j g", "bnez $t1, g", "jal g | nop | j g"])(
  "a branch that is not taken leads to `%s` in its slot",
  (jump) => {
    const source = `main: bltz $t0, main | ${jump} | nop | ${EXIT} | ${GREEDY}`;
    const { flow, at } = flowOf(source, { delaySlots: true });
    expect(bodyOf(flow, at("main"))).toContain(at("g"));
  },
);

test("a delay slot belongs to its routine, and runs before the call that it follows", () => {
  const source =
    "main: addiu $sp, $sp, -8 | call: jal g | sw $ra, 4($sp) | jr $ra | slot: nop | g: jal main | move $s0, $a1";
  const { flow, at } = flowOf(source, { delaySlots: true });
  expect(bodyOf(flow, at("main")).at(-1)).toBe(at("slot"));
  expect(savedRegisters(flow, at("main"), at("call"))).toEqual(new Map([[-4, RA]]));
  expect(argumentCount(flow, at("g"))).toBe(2);
});

test.each(["addi $sp, $sp, -8", "subu $sp, $sp, 8", "li $t0, 8 | sub $sp, $sp, $t0", "li $t0, -8 | add $sp, $t0, $sp"])(
  "a register saved after %s is found",
  (push) => {
    const { flow, at } = flowOf(`main: ${push} | or $fp, $sp, $zero | sw $ra, 4($fp) | here: sw $s0, ($sp)`);
    expect(savedRegisters(flow, at("main"), at("here"))).toEqual(new Map([[-4, RA]]));
  },
);

test("a routine that always calls one that exits has a return of its own, and yet cannot return", () => {
  const { flow, at } = flowOf(`main: jal f | ${EXIT} | f: jal quit | jr $ra | quit: ${EXIT}`);
  expect(hasOwnReturn(flow, at("f"))).toBe(true);
  expect(blocksOf(flow).get(at("f")).canReturn).toBe(false);
});

test("a branch back closes a loop, and a call back does not", () => {
  const { flow, at } = flowOf("main: nop | outer: nop | inner: bnez $t0, inner | last: b outer | jal main");
  const loops = flow.edges.filter(closesLoop);
  expect(loops.map(({ to }) => to)).toEqual([at("inner"), at("outer")]);
  expect(widestLoop(loops)).toEqual([at("outer"), at("last")]);
});

test("a watchpoint on $ra sees the calls that are made by a branch, and not one that is not taken", () => {
  const { lineAfter } = debugging(`main: li $t0, 1\nbltzal $t0, f\nbal f\n${EXIT.replace(" | ", "\n")}\nf: jr $ra`);
  expect(lineAfter("watch $ra", "continue")).toBe(6);
});
