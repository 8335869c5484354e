// Nothing may be able to tell the translator or the stepper from the interpreter.
import * as fc from "fast-check";
import { describe, expect, test, vi } from "vitest";
import { Interpreter } from "../../src/machine/interpreter.js";
import { compilerLikeProgram } from "../support/compiler-like-program.js";
import { expectSameRun } from "../support/lockstep.js";
import { overflowProgram } from "../support/overflow-program.js";
import { finish, PRINT_INT, run, start } from "../support/programs.js";
import { randomProgram, type Variety } from "../support/random-program.js";
import { slotProgram } from "../support/slot-program.js";
import { randomSource } from "../support/random.js";
import { slowRounds } from "../support/rounds.js";

const R2000 = { isa: "r2000" } as const;
const MACHINES = [{}, { delaySlots: true }, R2000];

/** Its routines lie in different regions. Exceptions are slow, so few of these programs have a handler. */
function largeProgram(seed: number, variety: Variety, between = 150, after = 2000) {
  const tangle = randomProgram(seed, variety).replace(/^r\d+:/gm, `${"nop | ".repeat(between)}$&`);
  const faultless = tangle.replace(/^(?:t[gnel]|break|[ls]\w+ .*\(|(?:addi?|sub) ).*$/gm, "nop");
  return `${faultless}\n.text | ${"nop | ".repeat(after)}`;
}

const middlingProgram = (seed: number, variety: Variety) => largeProgram(seed, variety, 20, 400);

test.for([
  { kind: "random", engine: "eager", write: randomProgram, mostSteps: 6000, numRuns: 80 },
  { kind: "random", engine: "stepper", write: randomProgram, mostSteps: 6000, numRuns: 60 },
  { kind: "random", engine: "guided", write: randomProgram, mostSteps: 10_000, numRuns: 30 },
  { kind: "random", engine: "auto", write: randomProgram, mostSteps: 300_000, numRuns: 15 },
  { kind: "overflowing", engine: "eager", write: overflowProgram, mostSteps: 3000, numRuns: 80 },
  { kind: "large", engine: "auto", write: largeProgram, mostSteps: 8_000_000, numRuns: 3 },
  { kind: "middling", engine: "auto", write: middlingProgram, mostSteps: 8_000_000, numRuns: 3 },
])("$kind programs go through the same states on the $engine engine", (each) => {
  const { engine, write, mostSteps, numRuns } = each;
  const law = fc.property(fc.noBias(fc.nat()), fc.noBias(fc.nat(mostSteps)), (seed, maxSteps) => {
    const { below, pick } = randomSource(~seed);
    const oneIn = (count: number) => below(count) === 0;
    const variety =
      write === overflowProgram
        ? {}
        : { ...pick(MACHINES), inKernel: oneIn(4), interrupts: write === randomProgram && oneIn(5) };
    const tripwires = ({ text, kernelText }) => {
      if (!oneIn(8)) return undefined;
      const addresses = Array.from({ length: below(12) }, () => pick([text, text, kernelText])).map(
        ({ start: first, words }) => (first + 4 * below(words.length + 1)) | 0,
      );
      return { addresses: new Set(addresses), guarded: oneIn(2) ? [{ start: 0x1001_0010, size: 8 }] : [] };
    };
    expectSameRun(
      write(seed, variety),
      { ...variety, engine, maxSteps, seed: BigInt(seed), tracksWrites: oneIn(2) },
      {
        stride: () => 1 + below(pick([10, 1000, mostSteps])),
        tripwires: oneIn(4) ? tripwires : undefined,
        comparesAllMemory: oneIn(10),
      },
    );
  });
  fc.assert(law, slowRounds(numRuns));
});

test.for([
  { engine: "eager", numRuns: 60 },
  { engine: "stepper", numRuns: 15 },
  { engine: "guided", numRuns: 15 },
])("loops full of delay slots go through the same states on the $engine engine", ({ engine, numRuns }) => {
  const law = fc.property(fc.noBias(fc.nat()), (seed) => {
    const { below } = randomSource(~seed);
    expectSameRun(slotProgram(seed), { ...R2000, engine, maxSteps: 1500 }, { stride: () => 1 + below(300) });
  });
  fc.assert(law, slowRounds(numRuns));
});

test("programs like a compiler's go through the same states on the guided engine", () => {
  const law = fc.property(fc.noBias(fc.nat()), (seed) => {
    const { below, pick } = randomSource(~seed);
    const machine = pick([{ delaySlots: true }, { delaySlots: true }, R2000]);
    const tripwires = ({ text, layout }) => {
      if (below(4) > 0) return undefined;
      const addresses = new Set(Array.from({ length: below(8) }, () => text.start + 4 * below(150)));
      const starts = [layout.dataBase + 8, layout.stackPointer - 24].slice(below(3));
      return { addresses, guarded: starts.map((first) => ({ start: first, size: 8 })) };
    };
    const options = { ...machine, engine: "guided", maxSteps: 40_000, tracksWrites: below(2) === 0 };
    const plan = { stride: () => 1 + below(pick([50, 8000])), tripwires: below(4) === 0 ? tripwires : undefined };
    expect(expectSameRun(compilerLikeProgram(seed, machine), options, plan).kind).toBe("limit");
  });
  fc.assert(law, slowRounds(30));
});

/** Takes its cases in turn, and has one more that it reaches only late. */
function jumpTable(cases: number, endOfCase: string) {
  const names = Array.from({ length: cases + 1 }, (_, i) => `c${i}`);
  const choose = `addiu $s0, $s0, 1 | slti $t1, $s0, 9000 | li $t0, ${cases + 1} | subu $t0, $t0, $t1 | div $s0, $t0
    mfhi $t0 | sll $t0, $t0, 2 | lw $t0, table($t0) | jr $t0`;
  const bodies = names.map((name, i) => `${name}: sll $s1, $s1, 1 | xori $s1, $s1, ${i} | ${endOfCase || choose}`);
  return `.data | table: .word ${names.join(", ")} | .text | main: ${choose} | ${bodies.join(" | ")}`;
}

describe.each(["auto", "eager", "stepper", "guided"])("on the %s engine", (engine) => {
  const busy = "li $t0, 20000 | busy: addi $t0, $t0, -1 | bgtz $t0, busy";
  test.for([
    ["a small jump table", jumpTable(3, "j main"), "limit"],
    ["a jump table that outgrows its comparisons", jumpTable(12, "j main"), "limit"],
    ["cases that each choose the next", jumpTable(7, ""), "limit"],
    ["a routine with many callers", `main: ${"jal f | ".repeat(9)}j main | f: addiu $t0, $t0, 1 | jr $ra`, "limit"],
    ["a return through another register", "main: jal f | j main | f: move $t0, $ra | jr $t0", "limit"],
    ["a call through a constant", "main: la $t0, f | jalr $t0 | j main | f: jr $ra", "limit"],
    [
      "a pointer that overflows at the top of the stack",
      "li $t0, 0x7ffe0000 | up: sw $t0, ($t0) | addi $t0, $t0, 4 | j up",
      "fault",
    ],
    [
      "a loop that carries a value through the devices",
      "lui $s0, 0xffff | again: lw $t1, 32($s0) | sw $t0, 32($s0) | addiu $t0, $t1, 1 | j again",
      "limit",
    ],
    ["a fall into a gap in the text", `${busy} | .text 0x00400100 | li $t1, 1`, "exit"],
    ["a branch into a gap", `${busy} | beqz $t0, gap | gap: | .text 0x00400100 | li $t1, 1`, "exit"],
    ["a branch to the kernel's text", `${busy} | beqz $t0, far | nop | .ktext | far: li $t1, 1`, "exit"],
    ["a jump to an odd address", `${busy} | la $t1, busy+2 | jr $t1`, "fault"],
    ["a double in an odd register", `${busy} | add.d $f0, $f1, $f2`, "fault"],
  ])("the state is the same after %s", ([, source, kind]) => {
    expect(expectSameRun(source, { engine, maxSteps: 150_000, tracksWrites: true }).kind).toBe(kind);
  });

  const loop = (body: string) =>
    `.data | p: .word p, 7, 0x01020304 | .text | .set noreorder | main: la $s0, p | again: addiu $s1, $s1, 1 | ${body}
    addu $s2, $s2, $t0 | move $t0, $s1 | j again | nop`;
  test.for([
    ["a branch to its own slot", loop("b slot | slot: addiu $t0, $t0, 1"), "limit"],
    ["a jump in a slot", loop("andi $t1, $s1, 1 | bnez $t1, on | j again | addiu $t0, $t0, 1 | on:"), "limit"],
    ["a slot that changes the jump's register", loop("la $t1, on | jr $t1 | li $t1, 0 | on:"), "limit"],
    ["a fault in a slot", loop("srl $t1, $s1, 13 | addu $t1, $t1, $s0 | b on | lw $t1, ($t1) | on:"), "fault"],
    ["a slot past the end of the text", `${busy} | .set noreorder | j busy`, "exit"],
    ["a load that its target reads", loop("b on | lw $t0, 4($s0) | nop | on:"), "limit"],
    ["a load that a return reads", `${loop("jal f | nop")} | f: jr $ra | lw $t0, 4($s0)`, "limit"],
    ["a chain of loads", loop("move $t0, $s0 | lw $t0, ($t0) | lw $t0, 4($t0) | lw $t1, 8($t0)"), "limit"],
    ["a load that the next overwrites", loop("lw $t0, 4($s0) | addiu $t0, $t0, 1"), "limit"],
    [
      "a load that a branch reads",
      loop("andi $t0, $s1, 1 | lw $t0, 4($s0) | bnez $t0, on | addu $s3, $s3, $t0 | on:"),
      "limit",
    ],
    ["two halves of a load through one register", loop("move $t0, $s0 | lwl $t0, 9($t0) | lwr $t0, 6($t0)"), "limit"],
    ...["bnez", "beqz", "bgtz", "blez", "bgez"].map((branch) => [
      `a comparison that ${branch} tests, and both ways read`,
      loop(`andi $t1, $s1, 3 | slti $t0, $t1, 2 | ${branch} $t0, on | addu $s3, $s3, $t0 | addu $s4, $s4, $t0 | on:`),
      "limit",
    ]),
    [
      "a comparison that a load replaces as it is tested",
      loop("andi $t0, $s1, 1 | lw $t0, 4($s0) | beqz $t0, on | nop | addu $s3, $s3, $t0 | on:"),
      "limit",
    ],
    ["a load of half a double", loop("mtc1 $s1, $f1 | lwc1 $f1, 8($s0) | add.d $f2, $f2, $f0"), "limit"],
  ])("the state is the same on the R2000 after %s", ([, source, kind]) => {
    const options = { ...R2000, engine, maxSteps: 100_000 };
    expect(expectSameRun(source, options, { stride: () => 9973 }).kind).toBe(kind);
  });

  test.for([
    ["closes a loop", "main: li $t0, 3 | in: addiu $t1, $t1, 1 | bgtzl $t0, in | addiu $t0, $t0, -1 | j main | nop"],
    ["is in a slot", "main: xori $t0, $t0, 1 | b on | beql $t0, $zero, main | addiu $t1, $t1, 1 | on: j main | nop"],
    ["calls", "main: not $t0, $t0 | bltzall $t0, f | addu $t1, $t1, $ra | j main | nop | f: jr $ra | nop"],
    ["ends the text", `${busy} | nop | bnel $t0, $zero, busy`],
  ])("the state is the same after a branch-likely that %s", ([, source]) => {
    expectSameRun(source, { engine, delaySlots: true, maxSteps: 70_000 }, { stride: () => 9973 });
  });

  test.for(["CompactDataAtZero", "CompactTextAtZero"])("the state is the same in the layout %s", (layout) => {
    const source = `.data | n: .word 1 | .text | main: jal f | j main
      f: addi $sp, $sp, -4 | move $t1, $sp | lw $t0, n | sw $t0, ($t1) | addu $t0, $t0, $t1 | sw $t0, n | jr $ra`;
    expect(expectSameRun(source, { engine, layout, maxSteps: 150_000, tracksWrites: true }).kind).toBe("fault");
  });
});

test.for([{}, R2000])("every step limit stops at the same place in a loop with a call, with %o", (machine) => {
  const source =
    "main: addi $t0, $t0, 1 | jal f | j main | f: andi $t1, $t0, 1 | beqz $t1, out | addi $t2, $t2, 3 | out: jr $ra";
  for (let maxSteps = 0; maxSteps < 30; maxSteps++) {
    for (const engine of ["eager", "stepper"])
      expect(expectSameRun(source, { ...machine, engine, maxSteps }).steps).toBe(maxSteps);
  }
});

test("counts pass 2^32 exactly", () => {
  const { machine } = run("loop: addiu $t0, $t0, 1 | nop | nop | nop | nop | nop | nop | j loop", {
    maxSteps: 2 ** 32 + 9,
  });
  expect([machine.steps, machine.registers[8]]).toEqual([2 ** 32 + 9, 2 ** 29 + 2]);
});

test.for([
  [
    "a jump table",
    ".data | t: .word a, z | .text | loop: xori $t0, $t0, 4 | lw $t1, t($t0) | jr $t1 | a: addiu $t2, $t2, 1 | z: j loop",
  ],
  ["calls between regions", `loop: jal f | j loop | ${"nop | ".repeat(2000)}f: jr $ra`],
  [
    "a pointer that moves to the stack",
    "move $s0, $gp | loop: lw $t1, ($s0) | addiu $t0, $t0, 1 | bne $t0, 50000, loop | move $s0, $sp | j loop",
  ],
  [
    "a stack moved into the data",
    "loop: sw $t0, ($sp) | addiu $t0, $t0, 1 | bne $t0, 50000, loop | move $sp, $gp | j loop",
  ],
  [
    "a loop entered in its middle",
    "loop: li $t0, 9 | j test | body: addi $t0, $t0, -1 | test: bnez $t0, body | j loop",
  ],
  ["arithmetic on NaN", "div.d $f0, $f0, $f0 | loop: add.d $f2, $f0, $f0 | mul.d $f4, $f2, $f2 | j loop"],
  ["floating point", "li.d $f0, 1.5 | loop: mul.d $f2, $f0, $f0 | cvt.s.d $f4, $f2 | round.w.s $f4, $f4 | j loop"],
  ["kernel text and its data", "la $t0, k | jr $t0 | .kdata | n: .word 0 | .ktext | k: lw $t0, n | sw $t1, n | j k"],
  ["the R2000's code", "loop: lw $t0, ($gp) | jal f | j loop | f: mul $t0, $t0, $t0 | jr $ra", R2000],
  ["a load's slot", ".set noreorder | loop: lw $t0, ($gp) | beqz $t0, loop | lw $t1, 4($gp)", R2000],
  ["branch-likely", "loop: xori $t0, $t0, 1 | beql $t0, $zero, loop | nop | j loop | nop", { delaySlots: true }],
  [
    "a call through $t9",
    `loop: la $t9, f | jalr $t9 | sw $t0, ($sp) | j loop | ${"nop | ".repeat(700)}f: jr $ra | lw $t0, ($sp)`,
    { delaySlots: true },
  ],
])("%s is translated, not left to the interpreter", ([, source, options]) => {
  const runner = start(source, { ...options, maxSteps: 7_000_000 });
  while (runner.machine.steps < 4_000_000) runner.run(1_000_000);
  const interpreted = vi.spyOn(runner.machine, "countStep");
  expect(finish(runner).stop.kind).toBe("limit");
  expect(interpreted.mock.calls.length).toBeLessThan(30_000);
});

test("a large program is neither interpreted nor translated, until a part of it is very hot", ({ onTestFinished }) => {
  const step = vi.spyOn(Interpreter.prototype, "step");
  const install = vi.spyOn(WebAssembly.Table.prototype, "set");
  onTestFinished(() => void vi.restoreAllMocks());
  const runner = start(
    `main: li $s0, 300 | pass: ${"addiu $t0, $t0, 1 | ".repeat(20_000)}addi $s0, $s0, -1
    bgtz $s0, pass | spin: j spin`,
    { maxSteps: Infinity },
  );
  const runTo = (steps: number) => {
    while (runner.machine.steps < steps) runner.run(steps - runner.machine.steps);
  };
  runTo(6_000_000);
  expect([step.mock.calls.length, install.mock.calls.length]).toEqual([0, 0]);
  runTo(12_000_000);
  expect(install).toHaveBeenCalledOnce();
});

test("a middling program is interpreted, then stepped, and translated only if it goes on", ({ onTestFinished }) => {
  const install = vi.spyOn(WebAssembly.Table.prototype, "set");
  onTestFinished(() => void vi.restoreAllMocks());
  const runner = start(`main: ${"addiu $t0, $t0, 1 | ".repeat(500)}j main`, { maxSteps: Infinity });
  const fromStart = runner.save();
  const runTo = (steps: number) => {
    while (runner.machine.steps < steps) runner.run(steps - runner.machine.steps);
  };
  // As in a grader, the steps of short runs add up.
  for (let i = 0; i < 3; i++) {
    runTo(40_000);
    fromStart();
  }
  const interpreted = vi.spyOn(runner.machine, "countStep");
  runTo(3_000_000 - 40_000);
  expect([interpreted.mock.calls.length, install.mock.calls.length]).toEqual([0, 0]);
  interpreted.mockRestore();
  runTo(3_500_000);
  expect(install).toHaveBeenCalledOnce();
});

test("the driver has a turn after each translation", ({ onTestFinished }) => {
  const install = vi.spyOn(WebAssembly.Table.prototype, "set");
  onTestFinished(() => install.mockRestore());
  const runner = start("nop | ".repeat(1500), { engine: "eager" });
  const counts = [];
  while (runner.run(Infinity).kind === "paused") counts.push(install.mock.calls.length);
  expect(counts).toEqual([1, 2, 3]);
});

test("without WebAssembly, the interpreter runs", ({ onTestFinished }) => {
  vi.stubGlobal("WebAssembly", undefined);
  onTestFinished(() => void vi.unstubAllGlobals());
  expect(run(`loop: addi $a0, $a0, 1 | blt $a0, 99999, loop | ${PRINT_INT}`).output).toBe("99999");
});
