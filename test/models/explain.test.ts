import * as fc from "fast-check";
import { expect, test } from "vitest";
import { formsOf, MNEMONICS } from "../../src/assembler/forms/table.js";
import { REGISTER_NAMES, SPECIAL_REGISTERS } from "../../src/isa/registers.js";
import { explain, isExplanation } from "../../src/models/explain/explain.js";
import { exampleOf } from "../../src/models/explain/statement.js";
import { explanationBlocks } from "../../src/report/models/explanation.js";
import { formatBlocks, USUAL_TERMINAL } from "../../src/report/models/terminal.js";
import { SERVICES } from "../../src/syscalls/table.js";

function explained(text: string, isa?: "r2000") {
  const answer = explain(text, isa);
  if (!isExplanation(answer)) throw new Error(`${text}: ${answer.message}`);
  return answer;
}
const shown = (text: string, isa?: "r2000") => formatBlocks(explanationBlocks(explained(text, isa)), USUAL_TERMINAL);

test.for([
  ["add $t0, $t1, $t2", "opcode 000000 rs 01001 rt 01010 rd 01000 shamt 00000 funct 100000"],
  ["lw $t0, -4($sp)", "opcode 100011 rs 11101 rt 01000 immediate 1111111111111100"],
  ["beq $t0, $t1, -3", "opcode 000100 rs 01000 rt 01001 immediate 1111111111111101"],
  ["j 0x00400020", "opcode 000010 address 00000100000000000000001000"],
  ["add.d $f0, $f2, $f4", "opcode 010001 fmt 10001 ft 00100 fs 00010 fd 00000 funct 000000"],
])("the fields of %s", ([text, fields]) => {
  expect(
    explained(text)
      .words[0].fields.map(({ name, bits }) => `${name} ${bits}`)
      .join(" "),
  ).toBe(fields);
});

// RegDst, ALUSrc, MemtoReg, RegWrite, MemRead, MemWrite, Branch, Jump, ALUOp, and the ALU's control lines.
test.for([
  ["sub", "1 0 0 1 0 0 0 0 10 0110"],
  ["slt", "1 0 0 1 0 0 0 0 10 0111"],
  ["lw", "0 1 1 1 1 0 0 0 00 0010"],
  ["sw", "X 1 X 0 0 1 0 0 00 0010"],
  ["beq", "X 0 X 0 0 0 1 0 01 0110"],
  ["addi", "0 1 0 1 0 0 0 0 00 0010"],
  ["j", "X X X 0 0 0 0 1 XX"],
])("the control signals of %s are the textbook's", ([name, values]) => {
  const { signals, needs } = explained(name).words[0];
  expect([signals.map(({ value }) => value).join(" "), needs]).toEqual([values, undefined]);
});

test.for([
  "0x012a4020",
  "012A4020",
  "19546144",
  "000000 01001 01010 01000 00000 100000",
  "0b1001010100100000000100000",
])("%s is one word", (text) => {
  expect(explained(text).title).toBe("add $t0, $t1, $t2");
});

test("every mnemonic, form, register and syscall has an explanation", () => {
  for (const name of MNEMONICS) expect(explained(name).words.length).toBeGreaterThan(0);
  for (const form of formsOf(() => true)) expect(shown(exampleOf(form))).not.toMatch(/undefined|NaN/);
  for (const name of [...REGISTER_NAMES, ...SPECIAL_REGISTERS.keys(), "$pc"]) expect(explained(name).title).toBe(name);
  for (const { number, name } of SERVICES) {
    const ways = [`syscall ${number}`, `${number}`, name];
    expect(ways.map((text) => explained(text).number)).toEqual([number, number, number]);
  }
});

test("explanations read as reviewed", async () => {
  const texts = [
    "loop: sw $ra, 4($sp) # save it",
    "blt $t0, 5, loop",
    "li",
    "jal f",
    "0xffffffff",
    "s0",
    "$12",
    "4",
    ".align",
  ];
  const all = [...texts.map((text) => shown(text)), shown("mul $t0, $t1, $t2", "r2000")];
  await expect(all.join("\n")).toMatchFileSnapshot("explanations.txt");
});

test.for([
  ["adds", "`adds` is not an instruction"],
  ["add $t0, $t1, $t22", "`$t22` is not a register"],
  ["syscall 99", "there is no syscall `99`"],
  ["0x123456789", "does not fit in 32 bits"],
  ["j 5", "no instruction can be at 0x00000005"],
  ["beq $t0, $t1, 0x500000", "`beq` cannot reach 0x00500000"],
  ["j 0x10010000", "`j` cannot reach 0x10010000"],
  ["jr 31", "`jr` needs a register"],
  ["jalr 8", "`jalr` needs a register"],
  ["nop\nnop", "several lines"],
  ["", "nothing to explain"],
])("%j is refused", ([text, message]) => {
  expect(explain(text)).toMatchObject({ message: expect.stringContaining(message) });
});

test.for([
  ["beq $t0, 5", "beq"],
  ["beq $t0, $t1, $t2, 5", "5"],
])("the error in %j quotes it as typed", ([text, marked]) => {
  const { origin, start, end } = explain(text).span;
  expect([origin.file.text, text.slice(start, end)]).toEqual([text, marked]);
});

test.for([
  ["jr ra", "$ra"],
  ["jalr t0", "$t0"],
])("%j is taken to lack a dollar sign", ([text, meant]) => {
  expect(explain(text).hint).toContain(meant);
});

test.for([
  ["jr r31", "jr $ra"],
  ["JR R31", "jr $ra"],
  ["jr $r31", "jr $ra"],
  ["jalr r8", "jalr $t0"],
  ["jr r32", "j r32"],
  ["jal r1", "jal r1"],
])("%j, with a name like a book's register, is %j", ([text, instruction]) => {
  expect(explained(text).words.map((word) => word.instruction)).toEqual([instruction]);
});

test.for([
  ["jalr $t0", "$ra"],
  ["jalr $v0, $t0", "$v0"],
])("%j leaves its return address in %s alone", ([text, link]) => {
  expect(explained(text).summary).toBe(`Call the address in $t0, leaving the return address in ${link}`);
});

test("any word and any text gets an answer", () => {
  const piece = fc.constantFrom(
    ...MNEMONICS,
    "$t0",
    "$f2",
    ",",
    "(",
    ")",
    "x",
    "-4",
    "99999",
    ":",
    "=",
    '"',
    "'#'",
    "%hi",
    ".",
    "+",
    "1.5",
  );
  const texts = fc.oneof(
    fc.integer().map(String),
    fc.string(),
    fc.array(piece, { maxLength: 5 }).map((all) => all.join(" ")),
  );
  const answers = (text: string) => {
    const answer = explain(text);
    return (isExplanation(answer) ? shown(text) : answer.message).length > 0;
  };
  expect(fc.check(fc.property(texts, answers), { seed: 1, numRuns: 3000 })).toMatchObject({ counterexample: null });
});
