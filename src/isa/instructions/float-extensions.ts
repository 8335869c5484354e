// The floating-point instructions of MIPS IV and Release 2 that MARS lacks.
import { fd, fr, fs, ft, INDEXED_ADDRESS, RT } from "../format.js";
import { cop1, cop1x, FORMAT_CODE, type Behaviour, type Instruction } from "../instruction.js";
import type { Operations, Precision } from "../operations.js";

/** The product is rounded before it is added to. */
function multiplyAdd(p: Precision, subtracts: boolean, negates: boolean): Behaviour {
  return (m, f) => {
    const product = m.toPrecision(p, m.realMultiply(m.real(p, f.fs), m.real(p, f.ft)));
    const third = m.real(p, f.fr);
    m.setReal(p, f.fd, subtracts ? m.realSubtract(product, third) : m.realAdd(product, third));
    if (negates) m.copyReal(p, f.fd, f.fd, "flip");
  };
}

function reciprocal<Int, Real>(m: Operations<Int, Real>, p: Precision, value: Real): Real {
  return m.realDivide(m.toPrecision(p, m.fromInteger(m.constant(1))), m.toPrecision(p, value));
}

function inPrecision(p: Precision): Instruction[] {
  const [s, unit, size] = p === "single" ? ["s", "w", 0] : ["d", "d", 1];
  const two = [fd(p), fs(p)];
  const four = [fd(p), fr(p), fs(p), ft(p)];
  // prettier-ignore
  return [
    { name: `recip.${s}`, format: two, bits: cop1(FORMAT_CODE[p], 0x15), notInMars: true, summary: "fd = 1 / fs",
      run: (m, f) => m.setReal(p, f.fd, reciprocal(m, p, m.real(p, f.fs))) },
    { name: `rsqrt.${s}`, format: two, bits: cop1(FORMAT_CODE[p], 0x16), notInMars: true,
      summary: "fd = 1 / the square root of fs",
      run: (m, f) => m.setReal(p, f.fd, reciprocal(m, p, m.realSquareRoot(m.real(p, f.fs)))) },
    { name: `madd.${s}`, format: four, bits: cop1x(0x20 + size), notInMars: true, summary: "fd = fs * ft + fr",
      run: multiplyAdd(p, false, false) },
    { name: `msub.${s}`, format: four, bits: cop1x(0x28 + size), notInMars: true, summary: "fd = fs * ft - fr",
      run: multiplyAdd(p, true, false) },
    { name: `nmadd.${s}`, format: four, bits: cop1x(0x30 + size), notInMars: true, summary: "fd = -(fs * ft + fr)",
      run: multiplyAdd(p, false, true) },
    { name: `nmsub.${s}`, format: four, bits: cop1x(0x38 + size), notInMars: true, summary: "fd = -(fs * ft - fr)",
      run: multiplyAdd(p, true, true) },
    { name: `l${unit}xc1`, format: [fd(p), ...INDEXED_ADDRESS], bits: cop1x(0x00 + size), notInMars: true,
      summary: `Load a ${p} from the sum of two registers`,
      run: (m, f) => m.loadReal(p, f.fd, m.indexed(f.rs, f.rt), 0) },
    { name: `s${unit}xc1`, format: [fs(p), ...INDEXED_ADDRESS], bits: cop1x(0x08 + size), notInMars: true,
      summary: `Store a ${p} at the sum of two registers`,
      run: (m, f) => m.storeReal(p, f.fs, m.indexed(f.rs, f.rt), 0) },
  ];
}

// prettier-ignore
export const FLOAT_EXTENSIONS: readonly Instruction[] = [
  { name: "mfhc1", format: [RT, fs("double")], bits: cop1(0x03), notInMars: true,
    summary: "rt = the upper word of the double in fs",
    run: (m, f) => m.set(f.rt, m.reg(f.fs + 1)) },
  { name: "mthc1", format: [RT, fs("double")], bits: cop1(0x07), notInMars: true,
    summary: "The upper word of the double in fs = rt",
    run: (m, f) => m.set(f.fs + 1, m.reg(f.rt)) },
  ...inPrecision("single"),
  ...inPrecision("double"),
];
