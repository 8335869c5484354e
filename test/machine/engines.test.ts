// Nothing may be able to tell the translator from the interpreter.
import * as fc from "fast-check";
import { expect, test, vi } from "vitest";
import { Interpreter } from "../../src/machine/interpreter.js";
import { AREA } from "../../src/machine/storage.js";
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

test.for([
  ["eager", 6000, 400],
  ["stepper", 6000, 300],
  ["auto", 300_000, 25],
] as const)(
  "random programs end in the same state on the %s engine, at any step limit",
  ([engine, mostSteps, numRuns]) => {
    const law = fc.property(fc.noBias(fc.nat()), fc.noBias(fc.nat(mostSteps)), (seed, maxSteps) => {
      const source = randomProgram(seed);
      const { below, pick } = randomSource(seed);
      const options = { maxSteps, seed: BigInt(seed) };
      const expected = wholeState(source, { ...options, engine: "interpreter" });
      const actual = wholeState(source, { ...options, engine }, () => pick([Infinity, 1 + below(3000)]));
      expect(actual.summary).toEqual(expected.summary);
      expect(Buffer.compare(actual.memory, expected.memory)).toBe(0);
    });
    fc.assert(law, { seed: Number(process.env.SEED ?? 1), numRuns, endOnFailure: true });
  },
);

test("every step limit stops at the same place in a loop with a call", () => {
  const source =
    "main: addi $t0, $t0, 1 | jal f | j main | f: andi $t1, $t0, 1 | beqz $t1, out | addi $t2, $t2, 3 | out: jr $ra";
  for (let maxSteps = 0; maxSteps < 60; maxSteps++) {
    const [expected, actual] = ["interpreter", "eager"].map(
      (engine) => wholeState(source, { engine, maxSteps, seed: 1n }).summary,
    );
    expect(actual).toEqual(expected);
    expect(actual.steps).toBe(maxSteps);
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
  ["floating point", "li.d $f0, 1.5 | loop: mul.d $f2, $f0, $f0 | cvt.s.d $f4, $f2 | round.w.s $f4, $f4 | j loop"],
])("%s is translated, not left to the interpreter", ([, source], { onTestFinished }) => {
  const step = vi.spyOn(Interpreter.prototype, "step");
  onTestFinished(() => step.mockRestore());
  expect(run(source, { maxSteps: 20_000_000 }).stop.kind).toBe("limit");
  expect(step.mock.calls.length).toBeLessThan(400_000);
});

test("without WebAssembly, the interpreter runs", ({ onTestFinished }) => {
  vi.stubGlobal("WebAssembly", undefined);
  onTestFinished(() => void vi.unstubAllGlobals());
  expect(run(`loop: addi $a0, $a0, 1 | blt $a0, 99999, loop | ${PRINT_INT}`).output).toBe("99999");
});
