// A machine word, cut into the fields of its format.
import type { Decoded } from "../../isa/decode.js";
import { operandNumber, registerIn, type Field } from "../../isa/format.js";
import { binaryDigits, hex } from "../../isa/hex.js";
import { registerName } from "../../isa/registers.js";
import { plural } from "../../program/diagnostic.js";
import { cutBits, withMeaning, type BitField, type BitRun } from "../bit-fields.js";

export type FormatName = "R" | "I" | "J" | "FR" | "FI";

/** Each field's width, from bit 31 down. */
const FORMATS: Readonly<Record<FormatName, Readonly<Record<string, number>>>> = {
  R: { opcode: 6, rs: 5, rt: 5, rd: 5, shamt: 5, funct: 6 },
  I: { opcode: 6, rs: 5, rt: 5, immediate: 16 },
  J: { opcode: 6, address: 26 },
  FR: { opcode: 6, fmt: 5, ft: 5, fs: 5, fd: 5, funct: 6 },
  FI: { opcode: 6, fmt: 5, ft: 5, immediate: 16 },
};

export const [SPECIAL, REGIMM, COP0, COP1, COP1X, SPECIAL2, SPECIAL3] = [0x00, 0x01, 0x10, 0x11, 0x13, 0x1c, 0x1f];
const GROUPS: Readonly<Record<number, string>> = {
  [SPECIAL]: "see funct",
  [REGIMM]: "see rt",
  [COP0]: "coprocessor 0",
  [COP1]: "floating point",
  [COP1X]: "see funct",
  [SPECIAL2]: "see funct",
  [SPECIAL3]: "see funct",
};
const FMT: Readonly<Record<number, string>> = { 0x08: "branch", 0x10: "single", 0x11: "double", 0x14: "word" };

export function formatOf({ word, instruction }: Decoded): FormatName {
  const [opcode, last] = [word >>> 26, instruction?.format.at(-1)?.kind];
  if (opcode === COP1) return last === "branch" ? "FI" : "FR";
  return last === "jump" ? "J" : opcode in GROUPS && opcode !== REGIMM ? "R" : "I";
}

export function fieldsOf(decoded: Decoded): BitField[] {
  const runs = cutBits(binaryDigits(decoded.word), FORMATS[formatOf(decoded)]);
  return runs.map((run) => withMeaning(run, meaningOf(decoded, run)));
}

function meaningOf(decoded: Decoded, { name, high, low, value }: BitRun): string {
  const { instruction, word } = decoded;
  const opcode = word >>> 26;
  if (name === "opcode") return GROUPS[opcode] ?? instruction?.name ?? "unknown";
  if (!instruction) return "";
  const operand = instruction.format.find(({ shift, width }) => shift <= high && shift + width > low);
  if (operand) return operandMeaning(decoded, operand, value);
  if (name === "fmt") return FMT[value] ?? instruction.name;
  if (opcode === COP0)
    return name === (instruction.format.length > 0 ? "rs" : "funct") ? instruction.name : value ? "fixed" : "unused";
  if (name === "funct") return opcode === COP1 && !FMT[decoded.rs] ? "unused" : instruction.name;
  return instruction.bits & (((1 << (high - low + 1)) - 1) << low) || (name === "rt" && opcode === REGIMM)
    ? instruction.name
    : "unused";
}

function operandMeaning({ signed, word }: Decoded, field: Field, value: number): string {
  const { name, kind } = field;
  const slot = registerIn(field, word);
  if (slot !== undefined) return registerName(slot);
  if (["flag", "code", "pos", "size"].includes(name)) return `${name} ${operandNumber(field, word)}`;
  if (kind === "control") return `$${value}`;
  if (kind === "unsigned") return name === "shamt" ? plural(value, "bit") : `${value}, unsigned`;
  if (kind === "jump") return `× 4 = ${hex(4 * value)}`;
  return kind === "branch" ? `${signed} × 4 bytes from PC + 4` : `${signed}, sign-extended`;
}
