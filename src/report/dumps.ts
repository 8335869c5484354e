// Memory dumps in MARS's formats and Logisim's, which people load into the processors that they build.
import { Decoded } from "../isa/decode.js";
import { writtenFields } from "../isa/disassemble.js";
import { fieldBits, joinOperands, operandNumber, type Field } from "../isa/format.js";
import { binaryDigits, hex, hexDigits } from "../isa/hex.js";
import type { Machine } from "../machine/machine.js";
import { contains, endOf, type Range } from "../program/layout.js";
import { startOfText, statementAt, type Program } from "../program/program.js";
import { locate, outsideMacros } from "../program/source.js";

type Format = (words: readonly number[], start: number, machine: Machine) => string | Uint8Array;

const lines = (texts: readonly string[]): string => texts.map((text) => `${text}\n`).join("");

const FORMATS = {
  HexText: (words) => lines(words.map((word) => hexDigits(word))),
  BinaryText: (words) => lines(words.map(binaryDigits)),
  AsciiText: (words) => lines(words.map(asciiOf)),
  Binary: (words) => new Uint8Array(Int32Array.from(words).buffer),
  HEX: (words, start) => lines([...words.map((word, i) => intelRecord(start + 4 * i, word)), ":00000001FF"]),
  Logisim: (words) => lines(["v2.0 raw", ...words.map((word) => hexDigits(word))]),
  SegmentWindow: (words, start, machine) =>
    isText(machine, start) ? textWindow(words, start, machine) : dataWindow(words, start),
} satisfies Record<string, Format>;

export type DumpFormat = keyof typeof FORMATS;

export const DUMP_FORMATS: readonly string[] = Object.keys(FORMATS);

export function isDumpFormat(name: string): name is DumpFormat {
  return Object.hasOwn(FORMATS, name);
}

/** `.text`, `.data`, or `m-n`, which stops before n. */
export function dumpRange(segment: string, program: Program): Range | undefined {
  const { layout } = program;
  if (segment === ".text") return { start: startOfText(program), size: endOf(layout.text) - startOfText(program) };
  if (segment === ".data") return { start: layout.dataBase, size: endOf(layout.data) - layout.dataBase };
  return parseRange(segment);
}

/** `m-n`, both multiples of 4, as the range from m up to n. */
export function parseRange(text: string): Range | undefined {
  const [start, end] = /^(0x[\da-f]+|\d+)-(0x[\da-f]+|\d+)$/i.exec(text)?.slice(1).map(Number) ?? [];
  if (start === undefined || end === undefined || start > end || end > 0xffff_ffff || (start | end) & 3)
    return undefined;
  return { start, size: end - start };
}

/** Where a dump stops: at the first gap in text, or the first page of data never written. */
function endOfDump(machine: Machine, range: Range): number {
  const isPresent = (address: number): boolean =>
    isText(machine, address) ? machine.code.textWord(address) !== undefined : machine.memory.wasWritten(address);
  let address = range.start;
  while (address < endOf(range) && isPresent(address)) address += 4;
  return address;
}

/** A warning, when a dump stops short of instructions or values that the source put in its range. */
export function dumpShortfall(machine: Machine, range: Range): string | undefined {
  const { text, kernelText, data } = machine.program;
  const end = endOfDump(machine, range);
  const laterCode = [text, kernelText].flatMap(({ start, isInstruction }) => {
    const index = isInstruction.findIndex((flag, i) => flag === 1 && start + 4 * i > end);
    return index < 0 ? [] : start + 4 * index;
  });
  const missed = [...laterCode, ...data.keys()].filter((address) => address > end && address < endOf(range));
  if (end === range.start || missed.length === 0) return undefined;
  const next = hex(Math.min(...missed));
  return `warning: the dump stops at a gap at ${hex(end)}, as in MARS, and leaves out what is stored from ${next} on\n`;
}

/** Undefined when nothing is stored at the start of the range. */
export function dump(machine: Machine, range: Range, format: DumpFormat): Uint8Array | undefined {
  const { start } = range;
  const length = (endOfDump(machine, range) - start) / 4;
  const words = Array.from({ length }, (_, i) => machine.peekWord(start + 4 * i)!);
  if (words.length === 0) return undefined;
  const content = FORMATS[format](words, start, machine);
  return typeof content === "string" ? new TextEncoder().encode(content) : content;
}

function isText({ program: { layout } }: Machine, address: number): boolean {
  return contains(layout.text, address) || contains(layout.kernelText, address);
}

const CONTROL_NAMES: Readonly<Record<number, string>> = {
  0: "\\0",
  8: "\\b",
  9: "\\t",
  10: "\\n",
  11: "\\v",
  12: "\\f",
  13: "\\r",
};

/** The four bytes as characters, highest first, three columns each. */
export function asciiOf(word: number): string {
  const character = (byte: number): string =>
    CONTROL_NAMES[byte] ?? (byte >= 0x20 && byte < 0x7f ? String.fromCharCode(byte) : ".");
  return [24, 16, 8, 0].map((shift) => character((word >>> shift) & 0xff).padStart(3)).join("");
}

function intelRecord(address: number, word: number): string {
  const fields = `04${hexDigits(address & 0xffff, 4)}00${hexDigits(word)}`;
  const sum = fields.match(/../g)!.reduce((total, byte) => total + parseInt(byte, 16), 0);
  return `:${fields}${hexDigits(-sum & 0xff, 2)}`.toUpperCase();
}

function dataWindow(words: readonly number[], start: number): string {
  const cells = words.map(
    (word, i) => `${i % 8 === 0 ? `${hex(start + 4 * i)}    ` : ""}${hex(word)} ${i % 8 === 7 ? "\n" : ""}`,
  );
  return cells.join("");
}

function textWindow(words: readonly number[], start: number, { program }: Machine): string {
  const rows = words.map((word, i) => {
    const address = start + 4 * i;
    const statement = statementAt(program, address);
    const isFirst = statement && statement !== statementAt(program, address - 4);
    const line = isFirst ? locate(outsideMacros(statement)).line : "";
    const source = isFirst ? statement.origin.file.lineText(locate(statement).line).trim() : "";
    return `${hex(address)}  ${hex(word)}  ${basicText(new Decoded(word, address)).padEnd(22).slice(0, 22)}${String(line).padEnd(5)}${source}`;
  });
  return lines([" Address    Code        Basic                     Source", "", ...rows]);
}

/** In the manner of MARS's window: registers by number, and every number in hexadecimal. */
function basicText(decoded: Decoded): string {
  const text = (field: Field): string => {
    const bits = fieldBits(field, decoded.word);
    if (field.kind === "single" || field.kind === "double") return `$f${bits}`;
    if (field.kind === "register" || field.kind === "base" || field.kind === "control") return `$${bits}`;
    return hex(
      field.kind === "jump"
        ? decoded.target
        : field.kind === "branch"
          ? decoded.signed
          : operandNumber(field, decoded.word),
    );
  };
  return `${decoded.instruction?.name ?? ""} ${joinOperands(writtenFields(decoded), text).replaceAll(" ", "")}`;
}
