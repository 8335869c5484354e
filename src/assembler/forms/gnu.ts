// What GNU as expands differently from MARS. Compilers keep values in $at and put these in delay slots, so each must be
// as short as it is there, and leave $at alone where it does.
import { DIVISION_CODE } from "../../isa/convention.js";
import { AT, GP, ZERO } from "../../isa/registers.js";
import { instructionNamed } from "../../isa/table.js";
import { carriedHigh } from "../syntax/arithmetic.js";
import type { Operand } from "../syntax/operands.js";
import { inPlace } from "./additions.js";
import { accessFar, FLOAT_TRANSFERS } from "./addresses.js";
import { isSigned16, isUnsigned16 } from "./constants.js";
import { pseudo, pseudoForm, type Expansion, type Form, type FormOutput } from "./form.js";

const SUMMARY = "As GNU as expands it";
const FLOAT_STATUS = 31;

const macro = (name: string, syntax: string, expand: Expansion): Form => pseudo(name, syntax, SUMMARY, expand);

function load(e: FormOutput, register: number, value: number): number {
  if (isSigned16(value)) e.op("addiu", register, ZERO, value);
  else if (isUnsigned16(value)) e.op("ori", register, ZERO, value);
  else {
    e.op("lui", register, value >>> 16);
    if ((value & 0xffff) !== 0) e.op("ori", register, register, value & 0xffff);
  }
  return register;
}

const inRegister = (e: FormOutput, value: number): number => (value === 0 ? ZERO : load(e, AT, value));

/** With the form that names its register once. */
function withNumber(name: string, expand: Expansion): Form[] {
  const form = macro(name, "rd, rs, imm", expand);
  return [form, inPlace(form)];
}

function immediate(name: string, short: string, sign = 1): Form[] {
  const fits = instructionNamed(short).format[2]!.kind === "signed" ? isSigned16 : isUnsigned16;
  return withNumber(name, (e, rd, rs, value) => {
    if (fits(sign * value)) e.op(short, rd, rs, sign * value);
    else e.op(name, rd, rs, load(e, AT, value));
  });
}

interface Address {
  readonly offset: number;
  readonly base: number;
  /** Whether the offset is known to fit in an instruction, even with `reach` more bytes. */
  readonly isShort: boolean;
  readonly isNumber: boolean;
}

function addressOf(operand: Operand, reach = 0): Address {
  const [inner, base] = operand.kind === "memory" ? [operand.inner, operand.value] : [operand, ZERO];
  const [offset, isNumber] = [inner?.value ?? 0, !inner?.unresolved];
  const isShort = inner?.kind === "half" || (isNumber && isSigned16(offset) && isSigned16(offset + reach));
  return { offset, base, isShort, isNumber };
}

function loadAddress(e: FormOutput, rd: number, { offset, base, isShort, isNumber }: Address): void {
  if (isShort) return e.op("addiu", rd, base, offset);
  const scratch = rd === base ? AT : rd;
  if (isNumber) load(e, scratch, offset);
  else {
    e.op("lui", scratch, carriedHigh(offset));
    e.op("addiu", scratch, scratch, offset);
  }
  if (base !== ZERO) e.op("addu", rd, scratch, base);
}

function access(e: FormOutput, name: string, rt: number, { offset, base, isShort }: Address, scratch = AT): void {
  if (isShort) e.op(name, rt, offset, base);
  else accessFar(e, name, rt, offset, base === ZERO ? undefined : base, scratch);
}

/** A whole load builds the address in the register that it is about to fill. */
function transfer(name: string): Form {
  const isWholeLoad = /^l[bhw]u?$/.test(name);
  return pseudoForm(name, `${instructionNamed(name).format[0]!.name}, address`, SUMMARY, (e, [first, second]) => {
    const [rt, address] = [first!.value, addressOf(second!)];
    access(e, name, rt, address, isWholeLoad && rt !== address.base && rt !== ZERO ? rt : AT);
  });
}

function unalignedWord(name: string, left: string, right: string): Form {
  return pseudoForm(name, "rt, address", SUMMARY, (e, [first, second]) => {
    const address = addressOf(second!, 3);
    if (!address.isShort) loadAddress(e, AT, address);
    const [offset, base] = address.isShort ? [address.offset, address.base] : [0, AT];
    const rt = name === "ulw" && first!.value === base ? AT : first!.value;
    e.op(left, rt, offset + 3, base);
    e.op(right, rt, offset, base);
    if (rt !== first!.value) e.op("or", first!.value, rt, ZERO);
  });
}

/** With $zero as rd, this is how the machine instruction is written. */
function division(name: string, divide: string, result: string): Form {
  return macro(name, "rd, rs, rt", (e, rd, rs, rt) => {
    if (rd === ZERO) return e.op(divide, rs, rt);
    e.op("bne", rt, ZERO, e.address + 12);
    e.op("nop");
    breakWith(e, DIVISION_CODE, 0);
    e.op(divide, rs, rt);
    e.op(result, rd);
  });
}

function breakWith(e: FormOutput, code: number, second: number): void {
  const plain = instructionNamed("break");
  e.put({ ...plain, bits: plain.bits | (code << 16) | (second << 6) }, [0]);
}

/** MIPS I has no `trunc`, so the rounding mode is changed for one conversion, and kept meanwhile in rt. */
function truncation(precision: string): Form {
  return macro(`trunc.w.${precision}`, "fd, ft, rt", (e, fd, fs, rt) => {
    if (e.isa !== "r2000") return e.op(`trunc.w.${precision}`, fd, fs);
    e.op("cfc1", rt, FLOAT_STATUS);
    e.op("nop");
    e.op("ori", AT, rt, 3);
    e.op("xori", AT, AT, 2);
    e.op("ctc1", AT, FLOAT_STATUS);
    e.op("nop");
    e.op(`cvt.w.${precision}`, fd, fs);
    e.op("ctc1", rt, FLOAT_STATUS);
    e.op("nop");
  });
}

/** As long as GNU's, whose last instruction adds the routine's own address. */
export function globalPointerLoad(value: number): Form {
  return pseudoForm(".cpload", "", SUMMARY, (e) => {
    e.op("lui", GP, carriedHigh(value));
    e.op("addiu", GP, GP, value);
    e.op("addu", GP, GP, ZERO);
  });
}

/** These are tried first. */
export function gnuForms(hasRotations: boolean): Form[] {
  const rotations = [
    macro("ror", "rd, rs, shamt", (e, rd, rs, count) => e.op("rotr", rd, rs, count)),
    macro("rol", "rd, rs, shamt", (e, rd, rs, count) => e.op("rotr", rd, rs, -count & 31)),
    ...["ror", "rotr", "rorv"].map((name) => macro(name, "rd, rs, rt", (e, rd, rs, rt) => e.op("rotrv", rd, rs, rt))),
  ];
  return [
    macro("li", "rd, imm", load),
    ...["la", "li"].map((name) =>
      pseudoForm(name, `rd, ${name === "la" ? "address" : "value"}`, SUMMARY, (e, [rd, address]) =>
        loadAddress(e, rd!.value, addressOf(address!)),
      ),
    ),
    macro("move", "rd, rs", (e, rd, rs) => e.op("or", rd, rs, ZERO)),
    macro("b", "label", (e, target) => e.op("beq", ZERO, ZERO, target)),
    ...["beq", "bne", "beql", "bnel"].map((name) =>
      macro(name, "rs, imm, label", (e, rs, value, target) => e.op(name, rs, inRegister(e, value), target)),
    ),
    ...["add", "and", "or", "xor", "slt"].flatMap((name) => immediate(name, `${name}i`)),
    ...immediate("addu", "addiu"),
    ...immediate("sltu", "sltiu"),
    ...immediate("sub", "addi", -1),
    ...immediate("subu", "addiu", -1),
    ...withNumber("nor", (e, rd, rs, value) => {
      if (!isUnsigned16(value)) return e.op("nor", rd, rs, load(e, AT, value));
      e.op("ori", rd, rs, value);
      e.op("nor", rd, rd, ZERO);
    }),
    macro("not", "rd", (e, rd) => e.op("nor", rd, rd, ZERO)),
    macro("neg", "rd", (e, rd) => e.op("sub", rd, ZERO, rd)),
    macro("negu", "rd", (e, rd) => e.op("subu", rd, ZERO, rd)),
    ...["clz", "clo"].map((name) =>
      macro(name, "rd, rs", (e, rd, rs) => {
        const count = instructionNamed(name);
        e.put({ ...count, bits: count.bits | (rd << 16) }, [rd, rs]);
      }),
    ),
    ...(hasRotations ? rotations : []),
    division("div", "div", "mflo"),
    division("divu", "divu", "mflo"),
    division("rem", "div", "mfhi"),
    division("remu", "divu", "mfhi"),
    macro("break", "code", breakWith),
    macro("break", "code, code", breakWith),
    ...["s", "d"].map(truncation),
    ...["lw", "lh", "lhu", "lb", "lbu", "sw", "sh", "sb", "lwl", "lwr", "swl", "swr"].map(transfer),
    unalignedWord("ulw", "lwl", "lwr"),
    unalignedWord("usw", "swl", "swr"),
    ...Object.entries(FLOAT_TRANSFERS).map(([name, machineName]) => doubleOrSingle(name, machineName)),
    macro("cfc1", "rt, fd", (e, rt, control) => e.op("cfc1", rt, control)),
    macro("ctc1", "rt, fd", (e, rt, control) => e.op("ctc1", rt, control)),
  ];
}

/** The R2000 moves a double a word at a time. */
function doubleOrSingle(name: string, machineName: string): Form {
  return pseudoForm(name, "ft, address", SUMMARY, (e, [first, second]) => {
    if (e.isa !== "r2000" || !name.endsWith(".d")) return access(e, machineName, first!.value, addressOf(second!));
    const [word, low] = [machineName.replace("d", "w"), addressOf(second!, 4)];
    access(e, word, first!.value, low);
    access(e, word, first!.value + 1, { ...low, offset: low.offset + 4 });
  });
}
