import { createHash } from "node:crypto";
import fs from "node:fs";
import path from "node:path";
import * as fc from "fast-check";
import { expect, test } from "vitest";
import { HOST } from "../../src/cli/files/disk.js";
import { AREA } from "../../src/machine/storage.js";
import { Checkpoints } from "../../src/runner/history/checkpoints.js";
import { scratch } from "../support/command.js";
import { PRINT_INT } from "../support/programs.js";
import { randomProgram } from "../support/random-program.js";
import { randomSource } from "../support/random.js";
import { slowRounds } from "../support/rounds.js";
import { debugging } from "./support.js";

/** Its clock moves at each look, which also makes checkpoints frequent. */
function tickingHost() {
  let time = 0;
  return { ...HOST, now: () => (time += 7) };
}

function wholeState({ session: { machine, history } }: ReturnType<typeof debugging>) {
  const { pc, steps, kernelSteps, delayedTarget, delayedLoad, registers, calls, memory } = machine;
  const { heapEnd, streams, descriptors } = history.runner.system;
  const memoryHash = createHash("sha1").update(memory.bytes.subarray(AREA.devices, AREA.calls)).digest("hex");
  const rest = {
    calls: calls.returnAddresses.join(),
    top: calls.recordOf(calls.returnAddresses.length - 1),
    heapEnd,
    open: [...descriptors.keys()],
  };
  return {
    pc,
    steps,
    kernelSteps,
    delayedTarget,
    delayedLoad,
    registers: registers.join(),
    memoryHash,
    streams: JSON.stringify([...streams]),
    ...rest,
  };
}

test("going back restores the whole state, and going forward again repeats it, in any order", () => {
  const law = fc.property(fc.noBias(fc.nat()), (seed) => {
    const { below, pick } = randomSource(seed);
    const options = pick([
      { engine: "auto" },
      { engine: "eager" },
      { engine: "stepper" },
      { delaySlots: true, engine: "eager", inKernel: true },
      { isa: "r2000", engine: "eager" },
      { isa: "r2000" },
      { selfModifying: true },
    ]);
    const source = randomProgram(seed, options);
    const run = debugging(source, { ...options, host: tickingHost(), input: ["ab", "c\n", "def"] });
    const states = [wholeState(run)];
    while (states.length < 6 && !run.session.history.runner.ending) {
      run.type(`stepi ${1 + below(pick([10, 1000, 40_000]))}`);
      // A fault is not a state to come back to: its instruction never finished.
      if (!run.session.history.runner.ending) states.push(wholeState(run));
    }
    for (let trip = 0; trip < 6; trip++) {
      const state = pick(states);
      const distance = state.steps - run.session.machine.steps;
      if (distance === 0) continue;
      run.type(distance > 0 ? `stepi ${distance}` : `reverse-stepi ${-distance}`);
      expect(wholeState(run)).toEqual(state);
    }
  });
  fc.assert(law, slowRounds(30));
});

test("input, draws and time are replayed, and output and sleeps are not repeated", () => {
  const source = `li $v0, 5 | syscall | move $s0, $v0 | li $v0, 41 | syscall | move $s1, $a0 | li $v0, 30 | syscall | move $s2, $a0
    li $a0, 50 | li $v0, 32 | syscall | move $a0, $s0 | ${PRINT_INT} | li $v0, 12 | syscall | move $s3, $v0`;
  const input = ["1", "23\nx", "never"];
  const run = debugging(source, { host: tickingHost(), input });
  expect(run.type("run")).toMatch(/^123\n/);
  const first = wholeState(run);
  expect(run.last("reverse-continue", "continue")).toMatch(/^The program ended/);
  expect([wholeState(run), run.sleeps, input]).toEqual([first, [50], ["never"]]);
});

test("keys that interrupt come at the same steps again", () => {
  const source = `li $t0, 2 | sw $t0, 0xffff0000 | spin: addiu $s0, $s0, 1 | j spin
    .ktext 0x80000180 | lui $k0, 0xffff | lw $k1, 4($k0) | mul $s1, $s1, $k1 | addu $s1, $s1, $s0 | eret`;
  const run = debugging(source, { host: tickingHost(), input: ["a", "bc", "d"] });
  run.type("stepi 150000");
  const first = wholeState(run);
  run.last("reverse-stepi 149000", "stepi 149000");
  expect([wholeState(run), run.value("$k1")]).toEqual([first, 100]);
});

test("files are read and written once, and go on from the right place after a set", (context) => {
  const folder = scratch(context, { "in.txt": "abcdef" });
  const [from, to] = ["in.txt", "out.txt"].map((name) => path.join(folder, name).replaceAll("\\", "/"));
  const source = `.data | from: .asciiz "${from}" | to: .asciiz "${to}" | .text | la $a0, from | li $v0, 13 | syscall | la $a0, to | li $a1, 1
    li $v0, 13 | syscall | move $a1, $gp | li $a2, 2 | next: li $a0, 3 | li $v0, 14 | syscall | beqz $v0, end
    write: li $a0, 4 | li $v0, 15 | syscall | j next | end: li $v0, 16 | syscall`;
  const { last, value } = debugging(source, { host: HOST });
  last("run");
  fs.writeFileSync(from, "ABCDEF");
  last("break write", "reverse-continue 2");
  expect([value("*$gp"), fs.readFileSync(to, "utf8")]).toEqual([0x6463, "abcdef"]);
  last("delete", "continue");
  expect(fs.readFileSync(to, "utf8")).toBe("abcdef");

  last("break write", "reverse-continue 2", "set *(char *)$gp = '!'", "delete", "continue");
  expect(fs.readFileSync(to, "utf8")).toBe("abcdef!dEF");
});

test("a set is part of the history, and the input that followed it is given again", () => {
  const source = `li $t0, 1 | nop | li $v0, 5 | syscall | add $a0, $v0, $t0 | ${PRINT_INT}`;
  const { last, value } = debugging(source, { input: ["10\n"] });
  expect(last("run")).toMatch(/^11\n/);
  expect(last("reverse-continue", "step 2", "set $t0 = 5", "continue")).toMatch(/^15\n/);
  expect([last("reverse-continue", "step"), value("$t0")][1]).toBe(1);
  expect([last("continue"), value("$a0")][1]).toBe(15);
});

test("a billion instructions can be gone back over exactly", () => {
  const { last, value } = debugging("main: addiu $t0, $t0, 1 | sw $t0, ($gp) | nop | j main", { host: HOST });
  last("stepi 1200000000", "reverse-stepi 1000000000");
  expect([value("$t0"), value("*$gp")]).toEqual([50_000_000, 50_000_000]);
  expect(last("watch 8($gp)", "reverse-continue")).toContain("start of the run");
});

test("checkpoints thin out to a bounded size, keeping the start and staying dense near the present", () => {
  const checkpoints = new Checkpoints();
  const pageSetOf = () => new Map(Array.from({ length: 1024 }, (_, page) => [page, new Int32Array(0)]));
  for (let step = 0; step <= 500; step++)
    checkpoints.add({
      step,
      pageSet: pageSetOf(),
      restore: () => {},
      stateBytes: 0,
      inputBuffer: new ArrayBuffer(0),
      recorded: 0,
    });
  const kept = new Set(Array.from({ length: 501 }, (_, step) => checkpoints.latestUpTo(step).step));
  // Each stands for 4 MiB of new pages.
  expect(kept.size).toBeLessThanOrEqual(16);
  expect([...kept]).toEqual(expect.arrayContaining([0, 499, 500]));
});
