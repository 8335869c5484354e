import fs from "node:fs";
import { expect, test } from "vitest";
import { MNEMONICS } from "../../src/assembler/forms/table.js";
import { Decoded } from "../../src/isa/decode.js";
import { constantIn, effectsOf, isComparison, isCopy } from "../../src/isa/effects.js";
import { INSTRUCTIONS, RFE } from "../../src/isa/table.js";
import { serviceNumbered, SERVICES } from "../../src/syscalls/table.js";
import { programOf, start } from "../support/programs.js";

const effects = (line: string) => effectsOf(new Decoded(programOf(`main: ${line}`).text.words[0], 0));
const those = (holds, lines: string[]) => lines.filter((line) => holds(effects(line)));

test("every instruction that calls is known to without running it", () => {
  const decoded = INSTRUCTIONS.map(({ bits }) => new Decoded(bits, 0));
  const calls = decoded.filter((each) => effectsOf(each).transfer?.kind === "call");
  expect(decoded.filter(({ links }) => links)).toEqual(calls);
  expect(calls.map(({ instruction }) => instruction!.name)).toEqual([
    "bltzal",
    "bgezal",
    "jal",
    "jalr",
    "jalr.hb",
    "bltzall",
    "bgezall",
  ]);
});

test("every load and store is known to be one without running it", () => {
  for (const decoded of INSTRUCTIONS.map(({ bits }) => new Decoded(bits, 0)))
    expect(decoded.isLoad ? "load" : decoded.isStore ? "store" : undefined).toBe(effectsOf(decoded).access?.kind);
});

test("a transfer always happens when its test cannot fail", () => {
  const always = ["j main", "b main", "bal main", "beq $t0, $t0, main", "blez $0, main", "jr $ra"];
  const others = ["beq $t0, $0, main", "bne $t0, $t0, main", "bgtz $0, main", "bgezal $t0, main", "bc1t main"];
  expect(those(({ happens }) => happens === "always", [...always, ...others])).toEqual(always);
});

test("copies, constants, offsets and comparisons are told from other work", () => {
  const copies = [
    "move $t0, $t1",
    "ori $t0, $t1, 0",
    "sub $t0, $t1, $0",
    "sra $t0, $t1, 0",
    "mflo $t0",
    "mov.d $f0, $f2",
  ];
  const zeros = ["xor $t0, $t1, $t1", "subu $t0, $t1, $t1", "andi $t0, $t1, 0", "mul $t0, $t1, $0", "li $t0, 0"];
  const comparisons = ["slt $t0, $t1, $t2", "sltiu $t0, $t1, 1", "bne $t0, $t1, main"];
  const others = [
    "addi $t0, $t1, 4",
    "neg $t0, $t1",
    "neg.s $f0, $f2",
    "movn $t0, $t1, $t2",
    "teq $t0, $t1",
    "madd $t0, $t1",
  ];
  const all = [...copies, ...zeros, ...comparisons, ...others];
  expect(those(isCopy, all)).toEqual(copies);
  expect(those(({ result }) => constantIn(result) === 0, all)).toEqual(zeros);
  expect(those(isComparison, all)).toEqual(comparisons);
  expect(effects("addiu $sp, $sp, -8").result).toEqual({ slot: 29, offset: -8 });
  expect(constantIn(effects("lui $t0, 0x8000").result)).toBe(-(2 ** 31));
});

test.each([
  [50, "", "confirm", "Question", "n="],
  [54, "", "input", "Input", "n="],
  [55, "li $a1, 2", "message", "Warning", "n="],
  [55, "li $a1, -1", "message", "Message", "n="],
  [56, "li $a1, -7", "message", "Information", "n=-7"],
  [58, "", "message", "Information", "n=0.0"],
  [59, "la $a1, text", "message", "Information", "n=n="],
])("syscall %i after %j describes its own dialog", (number, before, kind, title, message) => {
  const source = `.data | text: .asciiz "n=" | .text | la $a0, text | ${before} | li $v0, ${number} | syscall`;
  const runner = start(source, { dialogWindows: true });
  expect(runner.run(100).kind).toBe("needsInput");
  expect(serviceNumbered(number)!.dialog!(runner.machine)).toEqual({ kind, title, message });
});

const NAMES = [...MNEMONICS, RFE.name, ...SERVICES.map(({ name }) => name)];
const NAME = String.raw`\b(?:name|mnemonic)\b`;
const TABLE_NAME = String.raw`\b(?:instruction|service|form|serviceNumbered\(.*?\))[?!]?\.name\b`;

/** These are also ordinary words, the names of `Operations`, kinds of stop, or switches. */
const COMMON_WORDS = "add and or xor sub b end break syscall exit sleep read write open close".split(" ");
const isTelling = (text: string) => NAMES.includes(text) && !COMMON_WORDS.includes(text);

/** Whether a line decides something by the name of an instruction or a service. */
function matchesName(line: string) {
  const captured = (pattern: string) => Array.from(line.matchAll(new RegExp(pattern, "g")), (match) => match[1]);
  const patterns = captured(String.raw`(?<=^|[\s(!])/((?:[^/\s\\]|\\.)+)/[a-z]*\.(?:test|exec)\([\w.?!()]*${NAME}`);
  return (
    new RegExp(String.raw`${TABLE_NAME}(?: [!=]== "|\??\.(?:startsWith|endsWith|includes|match|split))`).test(line) ||
    new RegExp(String.raw`(?:switch |\.(?:test|exec|has|includes))\([\w.?!]*${TABLE_NAME}`).test(line) ||
    captured(String.raw`(?:[!=]== |case |\.(?:includes|has|startsWith)\()"([^"]+)"`).some(isTelling) ||
    captured(String.raw`(\[[^\]]+\])\)?\.(?:includes|has)\(`).some((list) => list.split('"').some(isTelling)) ||
    captured(`${NAME} [!=]== "([^"]+)"`).some((text) => NAMES.includes(text)) ||
    captured(String.raw`${NAME}\??\.(?:startsWith|endsWith|includes)\("([a-z][\w.]+)"`).some((text) =>
      NAMES.some((name) => name.includes(text)),
    ) ||
    patterns.some((source) => NAMES.some((name) => new RegExp(source).test(name)) && !new RegExp(source).test("word"))
  );
}

test.each([
  'if (decoded.instruction?.name === "jal") return;',
  'const isJump = name === "j" || name === "jr";',
  'if (name !== "sbrk") return;',
  'if (!name.startsWith("random")) return;',
  "const adds = /^addiu?$/.test(name);",
  'const byCall = /al/.test(fetch(writer)?.instruction?.name ?? "");',
  'const [kind] = serviceNumbered(number)?.name.split("_") ?? [];',
  "switch (instruction.name) {",
  'if (word === "jal") called.push(operand);',
  'case "bal":',
  'const isCall = ["jal", "bal"].includes(word);',
])("the search for matched names finds %s", (line) => expect(matchesName(line)).toBe(true));

test("outside isa/ and assembler/, no code matches the name of an instruction or a service", () => {
  const files = fs.readdirSync("src", { recursive: true, encoding: "utf8" });
  const searched = files.filter((file) => /\.tsx?$/.test(file) && !/^(?:isa|assembler)\b/.test(file));
  const found = searched.flatMap((file) =>
    fs
      .readFileSync(`src/${file}`, "utf8")
      .split("\n")
      .filter(matchesName)
      .map((line) => `${file}: ${line.trim()}`),
  );
  expect(searched.length).toBeGreaterThan(100);
  expect(found).toEqual([]);
});
