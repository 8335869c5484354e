// Nothing may be able to tell the translator or the stepper from the interpreter.
import * as fc from "fast-check";
import { describe, expect, test, vi } from "vitest";
import { Interpreter } from "../../src/machine/interpreter.js";
import { AREA } from "../../src/machine/storage.js";
import { overflowProgram } from "../support/overflow-program.js";
import { finish, PRINT_INT, run, start } from "../support/programs.js";
import { randomProgram } from "../support/random-program.js";
import { randomSource } from "../support/random.js";

function wholeState(source: string, options, budget?: () => number) {
  const runner = start(source, { ...options, tracksWrites: options.seed % 2n === 0n });
  runner.machine.input.feed(Buffer.from("keys"));
  runner.machine.input.ended = true;
  const result = finish(runner, budget);
  const { stop, output, machine } = result;
  // A step limit's message is slow to make, and follows from the state.
  const message = stop.kind === "limit" ? "" : result.message;
  const { steps, kernelSteps, pc, registers, calls, memory } = machine;
  const written = options.seed % 2n === 0n ? memory.bytes.subarray(AREA.written, AREA.prints).join("") : "";
  return {
    summary: {
      kind: stop.kind,
      written,
      output,
      message,
      steps,
      kernelSteps,
      pc,
      registers: [...registers],
      calls: calls.returnAddresses.join(),
    },
    memory: memory.bytes.subarray(AREA.devices, AREA.calls),
  };
}

function expectSameState(source: string, options, budget?: () => number) {
  const expected = wholeState(source, { ...options, engine: "interpreter" });
  const actual = wholeState(source, options, budget);
  expect(actual.summary).toEqual(expected.summary);
  expect(Buffer.compare(actual.memory, expected.memory)).toBe(0);
  return actual.summary;
}

/** Its routines lie in different regions. Exceptions are slow, so few of these programs have a handler. */
function largeProgram(seed: number) {
  const tangle = randomProgram(seed).replace(/^r\d+:/gm, `${"nop | ".repeat(150)}$&`);
  const faultless = tangle.replace(/^(?:t[gnel]|break|[ls]\w+ .*\(|(?:addi?|sub) ).*$/gm, "nop");
  return `${faultless}\n.text | ${"nop | ".repeat(2000)}`;
}

test.for([
  { kind: "random", engine: "eager", write: randomProgram, mostSteps: 6000, numRuns: 300 },
  { kind: "random", engine: "stepper", write: randomProgram, mostSteps: 6000, numRuns: 200 },
  { kind: "random", engine: "auto", write: randomProgram, mostSteps: 300_000, numRuns: 25 },
  { kind: "overflowing", engine: "eager", write: overflowProgram, mostSteps: 3000, numRuns: 300 },
  { kind: "large", engine: "auto", write: largeProgram, mostSteps: 8_000_000, numRuns: 6 },
])("$kind programs end in the same state on the $engine engine, at any step limit", (each) => {
  const { engine, write, mostSteps, numRuns } = each;
  const law = fc.property(fc.noBias(fc.nat()), fc.noBias(fc.nat(mostSteps)), (seed, maxSteps) => {
    const { below, pick } = randomSource(seed);
    const budget = () => pick([Infinity, 1 + below(3000)]);
    expectSameState(write(seed), { engine, maxSteps, seed: BigInt(seed) }, budget);
  });
  fc.assert(law, { seed: Number(process.env.SEED ?? 1), numRuns, endOnFailure: true });
});

/** Takes its cases in turn, and has one more that it reaches only late. */
function jumpTable(cases: number, endOfCase: string) {
  const names = Array.from({ length: cases + 1 }, (_, i) => `c${i}`);
  const choose = `addiu $s0, $s0, 1 | slti $t1, $s0, 9000 | li $t0, ${cases + 1} | subu $t0, $t0, $t1 | div $s0, $t0
    mfhi $t0 | sll $t0, $t0, 2 | lw $t0, table($t0) | jr $t0`;
  const bodies = names.map((name, i) => `${name}: sll $s1, $s1, 1 | xori $s1, $s1, ${i} | ${endOfCase || choose}`);
  return `.data | table: .word ${names.join(", ")} | .text | main: ${choose} | ${bodies.join(" | ")}`;
}

describe.each(["auto", "eager", "stepper"])("on the %s engine", (engine) => {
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
    expect(expectSameState(source, { engine, maxSteps: 150_000, seed: 2n }).kind).toBe(kind);
  });

  test.for(["CompactDataAtZero", "CompactTextAtZero"])("the state is the same in the layout %s", (layout) => {
    const source = `.data | n: .word 1 | .text | main: jal f | j main
      f: addi $sp, $sp, -4 | move $t1, $sp | lw $t0, n | sw $t0, ($t1) | addu $t0, $t0, $t1 | sw $t0, n | jr $ra`;
    expect(expectSameState(source, { engine, layout, maxSteps: 150_000, seed: 2n }).kind).toBe("fault");
  });
});

test("every step limit stops at the same place in a loop with a call", () => {
  const source =
    "main: addi $t0, $t0, 1 | jal f | j main | f: andi $t1, $t0, 1 | beqz $t1, out | addi $t2, $t2, 3 | out: jr $ra";
  for (let maxSteps = 0; maxSteps < 60; maxSteps++) {
    for (const engine of ["eager", "stepper"])
      expect(expectSameState(source, { engine, maxSteps, seed: 1n }).steps).toBe(maxSteps);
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
])("%s is translated, not left to the interpreter", ([, source], { onTestFinished }) => {
  const step = vi.spyOn(Interpreter.prototype, "step");
  onTestFinished(() => step.mockRestore());
  expect(run(source, { maxSteps: 20_000_000 }).stop.kind).toBe("limit");
  expect(step.mock.calls.length).toBeLessThan(400_000);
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
