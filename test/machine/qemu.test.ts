// Both engines share one table, so only an outside oracle can expose a wrong entry. The same machine words run here
// and under qemu-mipsel, each case on a record of registers and memory that $gp points to.
import { execFileSync } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import { expect, test } from "vitest";
import { FAMILIES, INSTRUCTIONS } from "../../src/isa/table.js";
import { needs, scratch } from "../support/command.js";
import { programOf, run } from "../support/programs.js";
import { randomSource, writeInstruction } from "../support/random.js";

const CASES = 400;
const GENERAL = ["$t0", "$t1", "$t2", "$t3", "$t4", "$t5"];
// A record's words: singles, doubles, results of conversions, general registers, HI and LO, and memory.
const [DOUBLES, CONVERTED, REGISTERS, HI_LO, MEMORY, RECORD] = [4, 12, 14, 20, 22, 30];

const transfers = (word: string, float: string) => [
  ...Array.from({ length: REGISTERS }, (_, i) => `${float} $f${i}, ${4 * i}($gp)`),
  ...GENERAL.map((register, i) => `${word} ${register}, ${4 * (REGISTERS + i)}($gp)`),
];

/** Where MARS leaves the manual, or the manual leaves the result open. */
const UNLIKE_THE_MANUAL = /^(cvt\.w\.|ll|sc|j|b.*al$)/;
const SYSTEM = FAMILIES["System calls and exceptions"];
const CANDIDATES = INSTRUCTIONS.filter((each) => !UNLIKE_THE_MANUAL.test(each.name) && !SYSTEM.includes(each));

function randomCase(seed: number) {
  const random = randomSource(seed);
  const { below, pick, word } = random;
  const real = () =>
    pick([below(41) / 2 - 10, word() / 8, word() * 1e30, word() / 1e50, 0, -0, Infinity, 2 ** 31, -(2 ** 31)]);
  const reals = (Type) => [...new Int32Array(Type.from({ length: 4 }, real).buffer)];
  const record = [...reals(Float32Array), ...reals(Float64Array), ...Array.from({ length: RECORD - CONVERTED }, word)];

  const body = Array.from({ length: 25 }, (_, line) => {
    const instruction = pick(CANDIDATES);
    const { name } = instruction;
    const width = /dc1/.test(name) ? 8 : /^.(b|w[lr])/.test(name) ? 1 : /^.h/.test(name) ? 2 : 4;
    // A NaN's bits are not specified, so reals and integers never share a register or a word.
    const holdsInteger = ({ name: field }) => /^m[ft]c1/.test(name) || (field === "fd" ? /\.w\./ : /\.w$/).test(name);
    const text = writeInstruction(instruction, random, {
      register: () => pick(GENERAL),
      float: (field) =>
        `$f${holdsInteger(field) ? CONVERTED + below(2) : field.kind === "single" ? below(4) : DOUBLES + 2 * below(4)}`,
      address: () =>
        `${name.endsWith("c1") ? (width === 8 ? 4 * DOUBLES : 0) + width * below(4) : 4 * MEMORY + width * below(32 / width)}($gp)`,
      label: () => `on${seed}_${line}`,
    });
    const operands = text.match(/\$t\d/g) ?? [];
    if (/^(add|addi|sub)$/.test(name))
      return `${operands.map((each) => `sra ${each}, ${each}, 2`).join(" | ")} | ${text}`;
    if (/^divu?$/.test(name)) return `ori ${operands[1]}, ${operands[1]}, 1 | ${text}`;
    if (name === "mul") return `${text} | mult $t0, $t1`;
    return name.startsWith("b") ? `${text} | nop | xori $t0, $t0, 0x55 | on${seed}_${line}:` : text;
  });
  const code = [
    ...transfers("lw", "lwc1"),
    `lw $v1, ${4 * HI_LO}($gp) | mthi $v1 | lw $v1, ${4 * HI_LO + 4}($gp) | mtlo $v1`,
    ...body,
    ...transfers("sw", "swc1"),
    `mfhi $v1 | sw $v1, ${4 * HI_LO}($gp) | mflo $v1 | sw $v1, ${4 * HI_LO + 4}($gp) | addiu $gp, $gp, ${4 * RECORD}`,
  ];
  return { record, body, code };
}

function readable(bytes: Uint8Array, index: number) {
  const { buffer } = Uint8Array.from(bytes.subarray(4 * RECORD * index, 4 * RECORD * (index + 1)));
  return [
    ...new Float32Array(buffer, 0, 4),
    ...new Float64Array(buffer, 4 * DOUBLES, 4),
    ...new Int32Array(buffer, 4 * CONVERTED),
  ];
}

test("random integer and floating-point sequences give qemu's results", (context) => {
  needs(context, "qemu-mipsel", "mipsel-linux-gnu-as", "mipsel-linux-gnu-ld");
  const cases = Array.from({ length: CASES }, (_, seed) => randomCase(seed));
  const data = `.data\n.align 3\nrecords: .word ${cases.flatMap(({ record }) => record).join(", ")}\n.text\n`;
  const code = cases.flatMap((each) => each.code).join("\n");
  const size = 4 * RECORD * CASES;

  const cwd = scratch(context);
  const words = `.word ${programOf(code).text.words.join(", ")}`;
  const writeAndExit = `li $a0, 1\nla $a1, records\nli $a2, ${size}\nli $v0, 4004\nsyscall\nli $a0, 0\nli $v0, 4001\nsyscall\n`;
  fs.writeFileSync(path.join(cwd, "a.s"), `${data}.globl __start\n__start: la $gp, records\n${words}\n${writeAndExit}`);
  execFileSync("mipsel-linux-gnu-as", ["-mips32", "-mfp32", "-G0", "-non_shared", "-o", "a.o", "a.s"], { cwd });
  execFileSync("mipsel-linux-gnu-ld", ["-static", "-o", "a", "a.o"], { cwd });
  const expected = execFileSync("qemu-mipsel", ["a"], { cwd });
  expect(expected).toHaveLength(size);

  for (const engine of ["interpreter", "eager", "stepper"] as const) {
    const { machine, message } = run(`${data}la $gp, records\n${code}`, { engine });
    const actual = machine.memory.bytes.subarray(machine.memory.offsetOf(0x10010000));
    expect(message).toBeUndefined();
    cases.forEach(({ body }, i) =>
      expect(readable(actual, i), `${engine}:\n${body.join("\n")}`).toEqual(readable(expected, i)),
    );
  }
});
