import { MODE_MASK, ROUNDING_MODES } from "../float-control.js";
import { ADDRESS, BRANCH, fd, fs, ft, RD, RS, RT, TESTED_FLAG } from "../format.js";
import { cop1, FORMAT_CODE, opcode, special, type Instruction } from "../instruction.js";
import type { Operations, Precision, Rounding } from "../operations.js";
import { FCSR } from "../registers.js";
import { likely, type BranchTest } from "./control.js";
import { comparisons, FLOAT_CONTROL } from "./float-conditions.js";
import { FLOAT_EXTENSIONS } from "./float-extensions.js";

const IF_TRUE = 1 << 16;
const LIKELY = 1 << 17;

/** The chip asks whether a number is in range after it has rounded it, and MARS before. */
function toIntegerOnChip<Int, Real>(m: Operations<Int, Real>, value: Real, mode: Int): Int {
  return m.toInteger(m.realRound(value, mode), "zero");
}

/** The instructions that exist once as `.s` and once as `.d`. */
function inPrecision(p: Precision): Instruction[] {
  const s = p[0];
  const other = p === "single" ? "double" : "single";
  const bits = (funct: number): number => cop1(FORMAT_CODE[p], funct);
  const convertTo = p === "single" ? 0x20 : 0x21;
  const two = [fd(p), fs(p)];
  const three = [fd(p), fs(p), ft(p)];

  // prettier-ignore
  const rounded = (stem: string, funct: number, rounding: Rounding, how: string): Instruction => (
    { name: `${stem}.w.${s}`, format: [fd("single"), fs(p)], bits: bits(funct), summary: `fd = fs as an integer, ${how}`,
      run: (m, f) => m.set(f.fd, m.toInteger(m.real(p, f.fs), rounding)),
      onChip: (m, f) => m.set(f.fd, toIntegerOnChip(m, m.real(p, f.fs), m.constant(ROUNDING_MODES.indexOf(rounding)))) });

  // prettier-ignore
  return [
    { name: `add.${s}`, format: three, bits: bits(0x00), summary: "fd = fs + ft",
      run: (m, f) => m.setReal(p, f.fd, m.realAdd(m.real(p, f.fs), m.real(p, f.ft))) },
    { name: `sub.${s}`, format: three, bits: bits(0x01), summary: "fd = fs - ft",
      run: (m, f) => m.setReal(p, f.fd, m.realSubtract(m.real(p, f.fs), m.real(p, f.ft))) },
    { name: `mul.${s}`, format: three, bits: bits(0x02), summary: "fd = fs * ft",
      run: (m, f) => m.setReal(p, f.fd, m.realMultiply(m.real(p, f.fs), m.real(p, f.ft))) },
    { name: `div.${s}`, format: three, bits: bits(0x03), summary: "fd = fs / ft",
      run: (m, f) => m.setReal(p, f.fd, m.realDivide(m.real(p, f.fs), m.real(p, f.ft))) },
    { name: `sqrt.${s}`, format: two, bits: bits(0x04), summary: "fd = the square root of fs",
      run: (m, f) => m.setReal(p, f.fd, m.realSquareRoot(m.real(p, f.fs))) },
    { name: `abs.${s}`, format: two, bits: bits(0x05), summary: "fd = fs without its sign",
      run: (m, f) => m.copyReal(p, f.fd, f.fs, "clear") },
    { name: `mov.${s}`, format: two, bits: bits(0x06), summary: "fd = fs",
      run: (m, f) => m.copyReal(p, f.fd, f.fs, "keep") },
    { name: `neg.${s}`, format: two, bits: bits(0x07), summary: "fd = -fs",
      run: (m, f) => m.copyReal(p, f.fd, f.fs, "flip") },

    rounded("round", 0x0c, "nearest", "the nearest (a tie goes to the even one)"),
    rounded("trunc", 0x0d, "zero", "rounded towards 0"),
    rounded("ceil", 0x0e, "up", "rounded up"),
    rounded("floor", 0x0f, "down", "rounded down"),
    { name: `cvt.w.${s}`, format: [fd("single"), fs(p)], bits: bits(0x24),
      summary: "fd = fs as an integer, rounded towards 0 (the R2000 follows its rounding mode, at first to the nearest)",
      run: (m, f) => m.set(f.fd, m.toIntegerSaturating(m.real(p, f.fs))),
      onChip: (m, f) => m.set(f.fd, toIntegerOnChip(m, m.real(p, f.fs), m.and(m.reg(FCSR), m.constant(MODE_MASK)))) },
    { name: `cvt.${s}.w`, format: [fd(p), fs("single")], bits: cop1(FORMAT_CODE.word, convertTo),
      summary: `fd = the integer in fs as a ${p}`,
      run: (m, f) => m.setReal(p, f.fd, m.fromInteger(m.reg(f.fs))) },
    { name: `cvt.${s}.${other[0]}`, format: [fd(p), fs(other)], bits: cop1(FORMAT_CODE[other], convertTo),
      summary: `fd = the ${other} in fs as a ${p}`,
      run: (m, f) => m.setReal(p, f.fd, m.real(other, f.fs)) },

    ...comparisons(p),

    { name: `movf.${s}`, format: [...two, TESTED_FLAG], bits: bits(0x11), summary: "fd = fs if the flag is clear",
      run: (m, f) => m.when(m.not(m.reg(f.testedFlag)), () => m.copyReal(p, f.fd, f.fs, "keep")) },
    { name: `movt.${s}`, format: [...two, TESTED_FLAG], bits: bits(0x11) | IF_TRUE, summary: "fd = fs if the flag is set",
      run: (m, f) => m.when(m.reg(f.testedFlag), () => m.copyReal(p, f.fd, f.fs, "keep")) },
    { name: `movz.${s}`, format: [...two, RT], bits: bits(0x12), summary: "fd = fs if rt is 0",
      run: (m, f) => m.when(m.not(m.reg(f.rt)), () => m.copyReal(p, f.fd, f.fs, "keep")) },
    { name: `movn.${s}`, format: [...two, RT], bits: bits(0x13), summary: "fd = fs if rt is not 0",
      run: (m, f) => m.when(m.reg(f.rt), () => m.copyReal(p, f.fd, f.fs, "keep")) },
  ];
}

function flagBranches(name: string, sense: number, state: string, test: BranchTest): Instruction[] {
  const branch: Instruction = {
    name,
    format: [TESTED_FLAG, BRANCH],
    bits: cop1(0x08) | sense,
    summary: `Branch if the flag is ${state}`,
    run: (m, f) => m.branch(test(m, f), f.target),
  };
  return [branch, likely(branch, branch.bits | LIKELY, test)];
}

// prettier-ignore
export const FLOATING_POINT: readonly Instruction[] = [
  ...inPrecision("single"),
  ...inPrecision("double"),

  ...flagBranches("bc1f", 0, "clear", (m, { testedFlag }) => m.not(m.reg(testedFlag))),
  ...flagBranches("bc1t", IF_TRUE, "set", (m, { testedFlag }) => m.reg(testedFlag)),
  { name: "movf", format: [RD, RS, TESTED_FLAG], bits: special(0x01), summary: "rd = rs if the flag is clear",
    run: (m, { rd, rs, testedFlag }) => m.when(m.not(m.reg(testedFlag)), () => m.set(rd, m.reg(rs))) },
  { name: "movt", format: [RD, RS, TESTED_FLAG], bits: special(0x01) | IF_TRUE, summary: "rd = rs if the flag is set",
    run: (m, { rd, rs, testedFlag }) => m.when(m.reg(testedFlag), () => m.set(rd, m.reg(rs))) },

  { name: "mfc1", format: [RT, fs("single")], bits: cop1(0x00), summary: "rt = the bits of fs, unconverted",
    run: (m, f) => m.set(f.rt, m.reg(f.fs)) },
  { name: "mtc1", format: [RT, fs("single")], bits: cop1(0x04), summary: "fs = the bits of rt, unconverted",
    run: (m, f) => m.set(f.fs, m.reg(f.rt)) },
  ...FLOAT_CONTROL,
  { name: "lwc1", format: [ft("single"), ...ADDRESS], bits: opcode(0x31), summary: "Load a single",
    run: (m, f) => m.loadReal("single", f.ft, f.rs, f.signed) },
  { name: "ldc1", format: [ft("double"), ...ADDRESS], bits: opcode(0x35), summary: "Load a double from a multiple of 8",
    run: (m, f) => m.loadReal("double", f.ft, f.rs, f.signed) },
  { name: "swc1", format: [ft("single"), ...ADDRESS], bits: opcode(0x39), summary: "Store a single",
    run: (m, f) => m.storeReal("single", f.ft, f.rs, f.signed) },
  { name: "sdc1", format: [ft("double"), ...ADDRESS], bits: opcode(0x3d), summary: "Store a double at a multiple of 8",
    run: (m, f) => m.storeReal("double", f.ft, f.rs, f.signed) },

  ...FLOAT_EXTENSIONS,
];
