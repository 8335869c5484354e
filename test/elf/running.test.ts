// An executable's memory, syscalls and faults, in programs small enough to write by hand.
import { describe, expect, test } from "vitest";
import { Bench, Trial } from "../../src/grader/trial.js";
import { endOf } from "../../src/program/layout.js";
import { ExecutableFiles } from "../../src/runner/executable/files.js";
import { MemoryFiles } from "../../src/runner/memory-files.js";
import { History } from "../../src/runner/history/history.js";
import { debugging } from "../debugger/support.js";
import { NO_HOST, start } from "../support/programs.js";
import { expectSameRun } from "../support/lockstep.js";
import { randomSource } from "../support/random.js";
import { BASE, BSS, call, CONSTANTS, DATA, executableOf, exit, runElf } from "./support.js";

const [V0, A3, S0, SP] = [2, 7, 16, 29];
const MIB = 1 << 20;
const mmap = (size: number) => call(4210, 0, size, 3, 0x802, -1, 0);

/** Makes calls in a run that never steps. An error is its number, negated. */
function caller(options = {}) {
  const { machine, system } = start(executableOf(exit()), options);
  const { registers, memory } = machine;
  const make = (number: number, ...values: number[]) => {
    registers[V0] = number;
    values.forEach((value, i) => (i < 4 ? (registers[4 + i] = value) : memory.store(registers[SP] + 4 * i, 4, value)));
    system.process!.syscall();
    return registers[A3] ? -registers[V0] : registers[V0];
  };
  return { make, machine, memory };
}

describe.for(["interpreter", "stepper", "eager", "guided"])("in the %s engine", (engine) => {
  test("one load reads constants, data, the heap and the stack", () => {
    const source = `${mmap(256 * MIB)} | li $t0, ${256 * MIB - 4} | addu $s1, $v0, $t0 | li $t0, 4 | sw $t0, ($s1)
      li $t0, 8 | sw $t0, -4($sp) | li $s2, 50
      again: li $a0, ${CONSTANTS} | jal add | nop | li $a0, ${DATA} | jal add | nop | jal add | move $a0, $s1
      jal add | addiu $a0, $sp, -4 | addiu $s2, $s2, -1 | bnez $s2, again | nop | ${exit()}
      add: lbu $t0, ($a0) | jr $ra | addu $s0, $s0, $t0`;
    expect(runElf(source, { engine, constants: "\x01", data: "\x02" }).machine.registers[S0]).toBe(50 * 15);
  });

  test.for([
    [DATA + 400, -4],
    [BASE + 400, -4],
    [BASE + 512 * MIB - 400, 4],
  ])("a load with an offset, from %i in steps of %i, goes as in the interpreter", ([first, step]) => {
    const source = `li $a0, ${first} | again: lw $t0, 20($a0) | lh $t1, -22($a0) | addu $s0, $s0, $t0
      addu $s0, $s0, $t1 | b again | addiu $a0, $a0, ${step}`;
    const program = executableOf(source, { data: "variables".repeat(20) });
    const { kind } = expectSameRun(program, { engine, maxSteps: 3000 });
    expect(kind).toBe(first === DATA + 400 ? "limit" : "fault");
  });

  test.for(["sb $zero, ($a0)", "swl $zero, ($a0)", "swc1 $f0, ($a0)"])("%s cannot change a constant", (store) => {
    const source = `li $a0, ${DATA + 400} | again: lw $t0, ($a0) | ${store} | b again | addiu $a0, $a0, -4`;
    const { fault } = runElf(source, { engine });
    expect(fault).toMatchObject({ code: "read-only", message: expect.stringContaining("0x0040fffc") });
  });
});

test("the stack starts with the count, the name and the arguments", () => {
  const { machine } = start(executableOf(exit()), { arguments: ["é", ""] });
  const wordAt = (i: number) => machine.memory.load(machine.registers[SP] + 4 * i, 4);
  const textAt = (i: number) =>
    Buffer.from(machine.memory.view(wordAt(i), 8, "load"))
      .toString()
      .split("\0")[0];
  expect([wordAt(0), textAt(1), textAt(2), textAt(3), wordAt(4), wordAt(5)]).toEqual([3, "prog", "é", "", 0, 0]);
  expect(machine.registers[SP] % 8).toBe(0);
  expect(() => start(executableOf(exit()), { arguments: ["x".repeat(3 * MIB)] })).toThrow("do not fit");
});

test("a checkpoint holds only the pages that were written, however much memory has been given out", () => {
  const source = `${mmap(300 * MIB)} | sw $v0, ($v0) | ${call(4045, 100 * MIB)} | sw $v0, -4($v0) | ${exit()}`;
  const history = new History(executableOf(source), { host: NO_HOST });
  while (history.run(100).kind === "paused");
  // The third is the stack's.
  expect(history.pages.capture().size).toBe(3);
});

test("blocks from brk, mmap and mremap never overlap, start as zeros, and keep their contents", () => {
  const { below, pick } = randomSource(5);
  const { make, machine, memory } = caller();
  const { heapBase, data } = machine.program.layout;
  const blocks = [{ start: heapBase, size: 0, mark: 1 }];
  const pagesOf = ({ start: from, size }) => Array.from({ length: size / 4096 }, (_, i) => from + 4096 * i);
  // Little is left, so that the two ends meet and memory is used again.
  expect(make(4210, 0, endOf(data) - heapBase - 60 * 4096, 3, 0x802, -1, 0)).toBeGreaterThan(0);
  let refusals = 0;
  for (let mark = 2; mark < 600; mark++) {
    const [size, isNew] = [4096 * (1 + below(14)), below(3) === 0];
    const block = isNew ? { start: 0, size: 0, mark } : pick(blocks);
    if (block !== blocks[0] && !isNew && below(2)) {
      make(4091, block.start, block.size);
      blocks.splice(blocks.indexOf(block), 1);
      continue;
    }
    const setBreak = () => (make(4045, heapBase + size) === heapBase + size ? heapBase : -12);
    const remap = () => (isNew ? make(4210, 0, size, 3, 0x802, -1, 0) : make(4167, block.start, block.size, size, 1));
    const address = block === blocks[0] ? setBreak() : remap();
    if (address === -12) refusals++;
    if (address === -12) continue;
    const pages = pagesOf({ start: address, size });
    expect(pages.map((page) => memory.load(page, 4))).toEqual(
      pages.map((_, i) => (4096 * i < block.size ? block.mark : 0)),
    );
    for (const page of pages) memory.store(page, 4, mark);
    Object.assign(block, { start: address, size, mark });
    if (isNew) blocks.push(block);
    expect(blocks.every((each) => pagesOf(each).every((page) => memory.load(page, 4) === each.mark))).toBe(true);
  }
  expect(refusals).toBeGreaterThan(0);
});

test("a run that is given no files can read and make none", () => {
  const { make, memory } = caller();
  memory.view(DATA, 13, "store").set(Buffer.from("package.json\0"));
  expect([make(4005, DATA, 0), make(4005, DATA, 0x101), make(4010, DATA)]).toEqual([-2, -13, -2]);
});

test("random bytes follow from the seed", () => {
  const draw = (seed: bigint) => {
    const { make, memory } = caller({ seed });
    return [0, 1].map(() => (make(4353, DATA, 4), memory.load(DATA, 4)));
  };
  expect(draw(1n)).toEqual(draw(1n));
  expect(new Set([...draw(1n), ...draw(2n)]).size).toBe(4);
});

test("a sleep is handed to the driver, and the clock is the host's", () => {
  const source = `${call(4166, DATA)} | ${call(4403, 0, BSS)} | ${exit()}`;
  const host = { ...NO_HOST, now: () => 5_000_000_000_250 };
  const { sleeps, machine } = runElf(source, { data: "\x02\0\0\0\x01\0\0\0", host });
  expect(sleeps).toEqual([2001]);
  expect([0, 4, 8].map((i) => machine.memory.load(BSS + i, 4))).toEqual([5_000_000_000 | 0, 1, 250_000_000]);
});

test("only a terminal has a terminal's settings", () => {
  const ask = (isTerminal: boolean) => caller({ screen: { isTerminal: () => isTerminal } }).make(4054, 1, 0x540d, DATA);
  expect([ask(true), ask(false)]).toEqual([0, -25]);
});

test("each trial starts afresh on the same machine", () => {
  const source = `${call(4045, 0)} | move $s0, $v0 | addiu $s1, $v0, 8 | ${call(4045, "$s1")} | ${call(4003, 0, "$s0", 4)}
    ${call(4004, 1, "$s0", 4)} | ${call(4006, 1)} | lw $s0, ($sp) | ${exit("$s0")}`;
  const bench = new Bench(executableOf(source));
  const results = ["abcd", "x"].map((input) => {
    const limits = { maxSteps: 1000, maxOutput: 100, deadline: Infinity };
    const trial = new Trial(bench, { seed: 1n, open: NO_HOST.open, arguments: input.split(""), ...limits });
    trial.feed(Buffer.from(input));
    trial.run();
    return [Buffer.from(trial.take("stdout")).toString(), trial.status];
  });
  expect(results).toEqual([
    ["abcd", 5],
    ["x\0\0\0", 2],
  ]);
});

describe("going backwards", () => {
  // Appends to the file what it read there, and prints that.
  const source = `main: ${call(4005, CONSTANTS, 0xa)} | move $s0, $v0 | reading: ${call(4003, "$s0", BSS, 4)}
    ${call(4004, "$s0", BSS, 2)} | ${call(4006, "$s0")} | ${call(4004, 1, BSS, 4)} | ${exit()}`;
  const begin = () => {
    const files = new ExecutableFiles(new MemoryFiles(() => Buffer.from("abcd")));
    const sizeNow = () => files.status("f").size;
    return {
      sizeNow,
      ...debugging(executableOf(source, { constants: "f\0" }), { host: { ...NO_HOST, files } }),
    };
  };

  test("a replay has the same answers, and writes nothing again", () => {
    const { last, value, sizeNow } = begin();
    expect(last("run")).toContain("abcd");
    last("break reading", "reverse-continue");
    expect(value("total")).toBe(BSS);
    expect(value("*total")).toBe(0);
    last("continue");
    expect([value("*total"), sizeNow()]).toEqual([0x6463_6261, 6]);
  });

  test("after an edit in the past, a file that was closed later is open again", () => {
    const { last, sizeNow } = begin();
    expect(last("run", "break reading", "reverse-continue", "set $t0 = 1", "continue")).toContain("abcd");
    expect(sizeNow()).toBe(8);
  });

  test("the debugger knows Linux's calls by name", () => {
    const { last } = begin();
    expect(last("catch syscall write", "run")).toContain("syscall 4004 (write)");
    expect(last("why total")).toContain("syscall 4003 (read)");
    expect(last("help syscall brk")).toContain("4045 brk");
  });
});

test("a signal's handler runs, and the call that it interrupted keeps its result", () => {
  const source = `la $t0, handler | sw $t0, ${DATA + 4} | ${call(4194, 16, DATA, 0)} | li $s0, 5 | ${call(4037, 0, 16)}
    addu $s0, $s0, $v0 | lw $t0, ${BSS} | addu $s0, $s0, $t0 | ${exit("$s0")}
    handler: li $s0, 100 | li $v0, 4001 | sw $a0, ${BSS} | jr $ra | nop`;
  expect(runElf(source).stop).toMatchObject({ kind: "exit", status: 21 });
});

test.for([
  ["lw $t0, 8($zero)", "null-pointer", "cannot read 4 bytes at 0x00000008: that is a null pointer with an offset"],
  ["again: addiu $sp, $sp, -4096 | sw $ra, ($sp) | jal again | nop", "stack-overflow", "all 8 MiB used"],
  [`li $t0, ${DATA + 1} | lw $t0, ($t0)`, "unaligned", "not aligned to a multiple of 4"],
  ["li $t0, 0x41414141 | lw $t0, ($t0)", "bad-address", "there is no memory there"],
  ["teq $zero, $zero, 7", "divide-by-zero", "division by zero"],
  ["jalr $t9 | nop", "bad-jump", "cannot call a null pointer"],
  ["li $ra, 0x41414140 | jr $ra | nop", "bad-jump", "cannot return to 0x41414140"],
  ["nop", "bad-jump", "there is no code there"],
  [call(4003, 0, CONSTANTS, 1), "read-only", "syscall 4003 (read) cannot write 0x00401000"],
  [call(4004, 1, DATA, -1), "bad-address", "past the end of the heap"],
  [call(4266, 1000, 1000, 6), "abort", "SIGABRT"],
  [call(4037, 0, 15), "signal", "SIGTERM"],
  [call(4002), "unknown-syscall", "Linux syscall 4002 (fork), which mips-run does not have"],
  [call(4999), "unknown-syscall", "Linux syscall 4999, which"],
  [call(1), "unknown-syscall", "there is no Linux syscall 1"],
  ["again: b again | nop", "step-limit", "step limit"],
])("%s is the fault %s", ([source, code, message]) => {
  expect(runElf(source, { maxSteps: 20_000 }).fault).toMatchObject({ code, message: expect.stringContaining(message) });
});

test("a fault names the functions by their symbols, through registers and jumps, as far out as main", () => {
  const source = `start: jal main | nop
    main: la $t9, first | jalr $t9 | li $a0, 3
    first: j walk | nop
    walk: beqz $a0, leaf | addiu $a0, $a0, -1 | jal walk | nop
    leaf: lw $t0, ($zero)`;
  const { calls } = runElf(source).fault!;
  expect(calls.map(({ routine, times }) => [routine, times])).toEqual([
    ["leaf", 1],
    ["walk", 3],
    ["main", 1],
  ]);
});
