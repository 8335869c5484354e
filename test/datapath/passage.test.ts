import { expect, test } from "vitest";
import { Decoded } from "../../src/isa/decode.js";
import { hex } from "../../src/isa/hex.js";
import { ARITHMETIC } from "../../src/isa/instructions/arithmetic.js";
import { CONTROL_FLOW } from "../../src/isa/instructions/control.js";
import { LOGIC } from "../../src/isa/instructions/logic.js";
import { HI, LO } from "../../src/isa/registers.js";
import { INSTRUCTIONS } from "../../src/isa/table.js";
import { passageAlone } from "../../src/models/datapath/passage.js";
import { signalOf } from "../../src/report/datapath/labels.js";
import { singleCycleFigure } from "../../src/report/datapath/single-cycle.js";
import { start } from "../support/programs.js";
import { randomProgram } from "../support/random-program.js";
import { passageNow, passagesOf } from "./support.js";

const lastOf = (source: string, options = {}) => passagesOf(source, options).at(-1)!;
const wordsOf = (passage) => singleCycleFigure(passage).words.map(({ text }) => text);

test("a load adds its offset, reads memory and writes rt", () => {
  const passage = lastOf(".data\n.word 7, 0x12f4\n.text\nlui $s0, 0x1001\nlb $t0, 4($s0)");
  expect(passage).toMatchObject({
    rs: { slot: 16, value: 0x1001_0000 },
    rt: undefined,
    immediate: { value: 4, isSigned: true },
    alu: { operation: "add", result: 0x1001_0004 },
    write: { slot: 8, value: -12, before: 0, from: "memory" },
    next: 0x40_0008,
  });
  expect(wordsOf(passage)).toEqual(
    expect.arrayContaining(["0x82080004", "0x10010004", "$t0 ← -12", "MemRead=1", "0010"]),
  );
});

test("a shift takes its count from the word, and a logical immediate is extended with zeros", () => {
  const [, shift, mask] = passagesOf("li $t0, -8\nsra $t1, $t0, 1\nandi $t2, $t1, 0xff00");
  expect(shift).toMatchObject({ rs: undefined, rt: { value: -8 }, shamt: 1, write: { slot: 9, value: -4 } });
  expect(wordsOf(shift)).toContain("Shift=1");
  expect(wordsOf(mask)).toEqual(expect.arrayContaining(["Zero-extend", "$t2 ← 65280"]));
});

test("branches, calls and returns choose the next PC", () => {
  const [equal, differs, call, back] = passagesOf("beq $t0, $sp, f\nbne $t0, $sp, g\nf: jr $ra\ng: jal f");
  expect(wordsOf(equal)).toEqual(expect.arrayContaining(["Zero=0", "PCSrc=0", "0x00400008"]));
  expect(wordsOf(differs)).toEqual(expect.arrayContaining(["NotZero=1", "PCSrc=1"]));
  expect(wordsOf(call)).toEqual(expect.arrayContaining(["RegDst=10", "JumpReg=0", "$ra ← 0x00400010"]));
  expect(wordsOf(back)).toContain("JumpReg=1");
  expect([equal, differs, call, back].map((each) => each.next)).toEqual([0x40_0004, 0x40_000c, 0x40_0008, 0x40_0010]);
});

test.each([
  ["add.s $f0, $f2, $f4", "needs a floating-point unit"],
  ["li $t0, 7\nli $t1, 2\ndiv $t0, $t1", "It writes HI = 1 and LO = 3."],
  ["lui $t0, 0x7000\nadd $t0, $t0, $t0", "The result overflows, so nothing is written."],
  ["sw $t0, 2($sp)", "That address cannot be used"],
  ["movn $t0, $t1, $t2", "no register is written"],
])("the notes on `%s` say what is not drawn", (source, note) => {
  expect(singleCycleFigure(lastOf(source)).notes.join()).toContain(note);
});

test("with no run, a wire says what it would carry", () => {
  expect(wordsOf(passageAlone(0x8fa8_fffc, 0x40_0000, hex))).toEqual(
    expect.arrayContaining(["$sp - 4", "$t0 ← loaded"]),
  );
});

test("all integer arithmetic, logic, branches and jumps are drawn, and no floating point", () => {
  const lacksOf = (family) => new Set(family.map(({ bits }) => passageAlone(bits, 0x40_0000, hex).lacks));
  expect(lacksOf([...ARITHMETIC, ...LOGIC, ...CONTROL_FLOW])).toEqual(new Set([undefined]));
  expect(lacksOf(INSTRUCTIONS.filter(({ name }) => /\.[sd]$/.test(name)))).toEqual(new Set(["a floating-point unit"]));
});

test("what reaches the register file, memory and the PC is what the machine then holds", () => {
  const drawn = new Set<string>();
  for (let seed = 1; seed <= 24; seed++) {
    const options = { delaySlots: seed % 3 === 0 };
    const runner = start(randomProgram(seed, options), options);
    const { machine } = runner;
    for (let passage; !runner.ending && machine.steps < 500 && (passage = passageNow(machine));) {
      const { lacks, fault, write, access, hiAndLo = [], next, instruction, word } = passage;
      const registers = [...machine.registers];
      const { steps } = machine;
      // A read of the keyboard waits for its driver, and is then made again.
      if (runner.run(1).kind === "needsInput") {
        machine.input.feed("end");
        continue;
      }
      if (lacks) continue;
      const where = `seed ${seed}, step ${steps}: ${instruction}`;
      const hasFailed = machine.steps === steps || machine.stepsAtException === machine.steps;
      for (const { slot, value } of [...hiAndLo, ...(write?.slot ? [write] : [])]) registers[slot] = value;
      const general = (all) => [...all.slice(0, 32), all[HI], all[LO]].join();
      const held =
        access &&
        !fault &&
        machine.peekWord(access.address & ~3)! >>> (access.isPartial ? 0 : 8 * (access.address & 3));
      const low = (value) => value << (32 - 8 * access.width);
      const source = { alu: "0", memory: "1", link: "10" }[write?.from];
      const { rt, rd, instruction: entry } = new Decoded(word, 0);
      expect(
        [
          fault !== undefined,
          general(registers),
          fault ? undefined : next,
          held === undefined || held === false || low(held) === low(access.value),
        ],
        where,
      ).toEqual([hasFailed, general(machine.registers), fault ? undefined : machine.pc, true]);
      // The multiplexers are set by `explain`'s signals, which must lead the same way.
      const chosen = [signalOf(passage, "MemtoReg"), { 0: rt, 1: rd, 10: 31 }[signalOf(passage, "RegDst")]];
      expect(write && chosen, where).toEqual(write && [source, write.slot]);
      drawn.add(entry.name);
    }
  }
  expect(drawn.size).toBeGreaterThan(60);
});
