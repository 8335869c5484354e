// Numbers as Java prints and reads them, which is what MARS programs' expected output holds.
import type { Precision } from "../isa/operations.js";

export function formatReal(value: number, precision: Precision): string {
  if (!Number.isFinite(value)) return String(value);
  if (value === 0) return Object.is(value, -0) ? "-0.0" : "0.0";
  if (value < 0) return `-${formatReal(-value, precision)}`;

  const [mantissa = "", power] = (precision === "single" ? shortestSingle(value) : shortestDouble(value)).split("e");
  const digits = mantissa.replace(".", "").replace(/0+$/, "");
  const exponent = Number(power);
  if (exponent < -3 || exponent >= 7) return `${digits[0]}.${digits.slice(1) || "0"}E${exponent}`;
  if (exponent < 0) return `0.${"0".repeat(-exponent - 1)}${digits}`;
  return `${digits.slice(0, exponent + 1).padEnd(exponent + 1, "0")}.${digits.slice(exponent + 1) || "0"}`;
}

/** Java always shows two digits, and so picks the best two: 4.9E-324, not 5.0E-324. */
function shortestDouble(value: number): string {
  const shortest = value.toExponential();
  return shortest.includes(".") ? shortest : value.toExponential(1);
}

function shortestSingle(value: number): string {
  for (let decimals = 1; ; decimals++) {
    const text = roundToEven(value, decimals);
    if (roundToSingle(text) === value) return text;
  }
}

/** `toExponential` rounds an exact half up. */
function roundToEven(value: number, decimals: number): string {
  const longer = value.toExponential(decimals + 1);
  const isEvenAndHalf = /[02468]5e/.test(longer) && Number(longer) === value;
  return isEvenAndHalf ? longer.replace("5e", "e") : value.toExponential(decimals);
}

/** Undefined unless the text is a whole number that fits in 32 bits. */
export function parseInteger(text: string): number | undefined {
  const value = /^[+-]?\d+$/.test(text) ? Number(text) : NaN;
  return value === (value | 0) ? value | 0 : undefined;
}

export function parseReal(text: string, precision: Precision): number | undefined {
  if (/^[+-]?(?:NaN|Infinity)$/.test(text)) return Number(text);
  const decimal = /^([+-]?(?:\d+(?:\.\d*)?|\.\d+)(?:e[+-]?\d+)?)[fd]?$/i.exec(text)?.[1];
  if (decimal === undefined) return undefined;
  return precision === "single" ? roundToSingle(decimal) : Number(decimal);
}

/** Going by way of a double is wrong only when that lands exactly between two singles. Then the digits decide. */
function roundToSingle(decimal: string): number {
  const double = Number(decimal);
  const near = Math.fround(double);
  const far = 2 * double - near;
  if (near === double || !Number.isFinite(near) || Math.fround(far) !== far) return near;

  const [, whole = "", fraction = "", power = "0"] = /(\d*)\.?(\d*)(?:e(.*))?$/i.exec(decimal)!;
  const exponent = Number(power) - fraction.length;
  const scale = 2 ** 150;
  const written = BigInt(whole + fraction) * BigInt(scale) * 10n ** BigInt(Math.max(exponent, 0));
  const midpoint = BigInt(Math.abs(double) * scale) * 10n ** BigInt(Math.max(-exponent, 0));
  if (written === midpoint) return near;
  return written > midpoint === Math.abs(far) > Math.abs(near) ? far : near;
}

export function realIn(registers: Int32Array, slot: number, precision: Precision): number {
  const { buffer } = registers.slice(slot, slot + 2);
  return (precision === "single" ? new Float32Array(buffer) : new Float64Array(buffer))[0]!;
}

export function putReal(registers: Int32Array, slot: number, precision: Precision, value: number): void {
  const canonical = Number.isNaN(value) ? NaN : value;
  registers.set(new Int32Array((precision === "single" ? Float32Array : Float64Array).of(canonical).buffer), slot);
}
