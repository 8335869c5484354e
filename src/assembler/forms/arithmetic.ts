import { AT, ZERO } from "../../isa/registers.js";
import { isSigned16, loadImmediate, loadIntoAt, loadWide } from "./constants.js";
import { pseudo, type FormOutput, type Expansion, type Form } from "./form.js";

type Summary = (last: "rt" | "imm") => string;

/** A three-register pseudo-instruction, and its twin that takes a number. */
export function withImmediate(name: string, summary: Summary, expand: Expansion, expandImmediate = expand): Form[] {
  return [
    pseudo(name, "rd, rs, rt", summary("rt"), expand),
    pseudo(name, "rd, rs, imm", summary("imm"), (e, rd, rs, value) => expandImmediate(e, rd, rs, loadIntoAt(e, value))),
  ];
}

/** `operation` with a number in place of its last register. */
export function through(load: (e: FormOutput, value: number) => number, operation: string): Expansion {
  return (e, rd, rs, value) => e.op(operation, rd, rs, load(e, value));
}

export function breakUnless(e: FormOutput, branch: string, rs: number, rt: number): void {
  e.op(branch, rs, rt, e.address + (e.delaySlots ? 12 : 8));
  if (e.delaySlots) e.op("nop");
  e.op("break");
}

function division(name: string, summary: Summary, divide: string, result: string): Form[] {
  const unchecked: Expansion = (e, rd, rs, rt) => {
    e.op(divide, rs, rt);
    e.op(result, rd);
  };
  const checked: Expansion = (e, rd, rs, rt) => {
    breakUnless(e, "bne", rt, ZERO);
    unchecked(e, rd, rs, rt);
  };
  const withFault: Summary = (last) => summary(last) + (last === "rt" ? "; faults if rt is 0" : "");
  return withImmediate(name, withFault, checked, unchecked);
}

function rotation(name: string, side: string, towards: string, back: string): Form[] {
  return [
    pseudo(name, "rd, rs, rt", `rd = rs rotated ${side} by rt bits`, (e, rd, rs, rt) => {
      e.op("subu", AT, ZERO, rt);
      e.op(`${back}v`, AT, rs, AT);
      e.op(`${towards}v`, rd, rs, rt);
      e.op("or", rd, rd, AT);
    }),
    pseudo(name, "rd, rs, shamt", `rd = rs rotated ${side} by shamt bits`, (e, rd, rs, count) => {
      e.op(back, AT, rs, -count & 31);
      e.op(towards, rd, rs, count);
      e.op("or", rd, rd, AT);
    }),
  ];
}

function logic(name: string): Form[] {
  const [immediate, summary] = [`${name}i`, `rd = rs ${name} the number`];
  const inPlace = `rd = rd ${name} the number`;
  return [
    pseudo(name, "rd, rs, uimm16", summary, (e, rd, rs, value) => e.op(immediate, rd, rs, value)),
    pseudo(name, "rd, uimm16", inPlace, (e, rd, value) => e.op(immediate, rd, rd, value)),
    pseudo(immediate, "rd, rs, imm", summary, through(loadWide, name)),
    pseudo(immediate, "rd, uimm16", inPlace, (e, rd, value) => e.op(immediate, rd, rd, value)),
    pseudo(immediate, "rd, imm", inPlace, (e, rd, value) => e.op(name, rd, rd, loadWide(e, value))),
  ];
}

/** `mul`, which the R2000 lacks. */
export const multiply: Expansion = (e, rd, rs, rt) => {
  if (e.isa !== "r2000") return e.op("mul", rd, rs, rt);
  e.op("mult", rs, rt);
  e.op("mflo", rd);
};

export const ARITHMETIC_FORMS: readonly Form[] = [
  pseudo("li", "rd, imm", "rd = imm", loadImmediate),
  pseudo("move", "rd, rs", "rd = rs", (e, rd, rs) => e.op("addu", rd, ZERO, rs)),
  pseudo("not", "rd, rs", "rd = rs with every bit flipped", (e, rd, rs) => e.op("nor", rd, rs, ZERO)),
  pseudo("neg", "rd, rs", "rd = -rs; faults on overflow", (e, rd, rs) => e.op("sub", rd, ZERO, rs)),
  pseudo("negu", "rd, rs", "rd = -rs, wrapping round", (e, rd, rs) => e.op("subu", rd, ZERO, rs)),
  pseudo("abs", "rd, rs", "rd = rs without its sign", (e, rd, rs) => {
    e.op("sra", AT, rs, 31);
    e.op("xor", rd, AT, rs);
    e.op("subu", rd, rd, AT);
  }),

  pseudo("add", "rd, rs, imm", "rd = rs + imm; faults on overflow", (e, rd, rs, value) => {
    if (isSigned16(value)) e.op("addi", rd, rs, value);
    else e.op("add", rd, rs, loadWide(e, value));
  }),
  pseudo("addi", "rd, rs, imm", "rd = rs + imm; faults on overflow", through(loadWide, "add")),
  ...["addu", "addiu"].map((name) =>
    pseudo(name, "rd, rs, imm", "rd = rs + imm, wrapping round", through(loadWide, "addu")),
  ),
  ...["sub", "subi"].map((name) =>
    pseudo(name, "rd, rs, imm", "rd = rs - imm; faults on overflow", through(loadIntoAt, "sub")),
  ),
  ...["subu", "subiu"].map((name) =>
    pseudo(name, "rd, rs, imm", "rd = rs - imm, wrapping round", through(loadWide, "subu")),
  ),

  pseudo("mul", "rd, rs, imm", "rd = rs * imm, wrapping round", (e, rd, rs, value) =>
    multiply(e, rd, rs, loadIntoAt(e, value)),
  ),
  ...withImmediate(
    "mulu",
    (last) => `rd = rs * ${last}, unsigned`,
    (e, rd, rs, rt) => {
      e.op("multu", rs, rt);
      e.op("mflo", rd);
    },
  ),
  ...withImmediate(
    "mulo",
    (last) => `rd = rs * ${last}; faults on overflow`,
    (e, rd, rs, rt) => {
      e.op("mult", rs, rt);
      e.op("mfhi", AT);
      e.op("mflo", rd);
      e.op("sra", rd, rd, 31);
      breakUnless(e, "beq", AT, rd);
      e.op("mflo", rd);
    },
  ),
  ...withImmediate(
    "mulou",
    (last) => `rd = rs * ${last}, unsigned; faults on overflow`,
    (e, rd, rs, rt) => {
      e.op("multu", rs, rt);
      e.op("mfhi", AT);
      breakUnless(e, "beq", AT, ZERO);
      e.op("mflo", rd);
    },
  ),
  ...division("div", (last) => `rd = rs / ${last}`, "div", "mflo"),
  ...division("divu", (last) => `rd = rs / ${last}, unsigned`, "divu", "mflo"),
  ...division("rem", (last) => `rd = the remainder of rs / ${last}`, "div", "mfhi"),
  ...division("remu", (last) => `rd = the remainder of rs / ${last}, unsigned`, "divu", "mfhi"),

  ...["and", "or", "xor"].flatMap(logic),
  ...rotation("rol", "left", "sll", "srl"),
  ...rotation("ror", "right", "srl", "sll"),

  pseudo("mfc1.d", "rt+, fs+", "rt and the next register = the bits of the double in fs", (e, rt, fs) => {
    e.op("mfc1", rt, fs);
    e.op("mfc1", rt + 1, fs + 1);
  }),
  pseudo("mtc1.d", "rt+, fs+", "The double in fs = the bits of rt and the next register", (e, rt, fs) => {
    e.op("mtc1", rt, fs);
    e.op("mtc1", rt + 1, fs + 1);
  }),
];
