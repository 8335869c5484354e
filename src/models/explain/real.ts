// IEEE 754 by hand: from a written number to its bits, and from bits to the exact value. All of it is whole-number
// arithmetic, so that no digit shown comes from the host's own rounding.
import type { Precision } from "../../isa/operations.js";
import { formatReal } from "../../syscalls/java-numbers.js";
import { cutBits, withMeaning, type BitField } from "../bit-fields.js";

const FORMATS = {
  single: { exponentBits: 8, fractionBits: 23, bias: 127 },
  double: { exponentBits: 11, fractionBits: 52, bias: 1023 },
};

export interface ExplainedReal {
  readonly precision: Precision;
  /** All its bits, with 0x before them. */
  readonly hex: string;
  readonly kind: "normal" | "subnormal" | "zero" | "infinity" | "NaN";
  /** The three fields, as they are stored. */
  readonly sign: number;
  readonly exponent: number;
  readonly fraction: number;
  readonly fields: readonly BitField[];
  /** Such as `-1.1 (binary) × 2^-1`. Only a finite number other than zero has one. */
  readonly formula: string | undefined;
  /** Every decimal digit of its value. */
  readonly exact: string;
  /** As the syscalls print it. */
  readonly printed: string;
  /** From this number to the next that is further from zero, as a power of two. The largest has none. */
  readonly stepPower: number | undefined;
  /** For a number that was written, and not given as bits. */
  readonly rounding?: RealRounding | undefined;
}

export interface RealRounding {
  /** `up` and `down` are of the size: away from zero, and towards it. */
  readonly direction: "exact" | "up" | "down" | "overflow" | "underflow";
  /** It lay half way between two, and went to the one whose last bit is 0. */
  readonly wasTie: boolean;
  /** The first few bits for which the fraction had no room, with … if there are more. */
  readonly lostBits: string;
  /** What is stored minus what was written, to three digits. */
  readonly error: string | undefined;
}

/** A number as it was written. Its size is `top / bottom`. */
export type WrittenReal = { readonly isNegative: boolean } & (
  { readonly top: bigint; readonly bottom: bigint } | { readonly special: "infinity" | "NaN" }
);

/** Far enough past a double's range that the longest text cannot come back into it. */
const MOST_POWER = 2000;
const LOST_BITS = 8;

const twoTo = (power: number): bigint => 1n << BigInt(power);
const lengthOf = (value: bigint): number => value.toString(2).length;

/** Reads `-0.75`, `6.02e23`, `1.5 x 10^-3`, `1/3`, `0b1.01 x 2^-3`, `inf` or `nan`, in lower case. */
export function readReal(written: string): WrittenReal | undefined {
  const text = written.replace(/[−–]/g, "-").replace(/ ?[x×*] ?10\^/, "e");
  const [isNegative, size] = [text.startsWith("-"), text.replace(/^[-+] ?/, "")];
  if (/^(?:inf|infinity|∞|nan)$/.test(size)) return { isNegative, special: size === "nan" ? "NaN" : "infinity" };
  const [, top, bottom] = /^(\d+) ?\/ ?(0*[1-9]\d*)$/.exec(size) ?? [];
  if (top && bottom) return { isNegative, top: BigInt(top), bottom: BigInt(bottom) };
  const [, ones, halves = "", twos = "0"] =
    /^0b([01]+)(?!$)(?:\.([01]*))?(?: ?[x×*] ?2\^([-+]?\d{1,4}))?$/.exec(size) ?? [];
  if (ones) {
    const [bits, shift] = [BigInt(`0b${ones}${halves}`), Number(twos) - halves.length];
    return { isNegative, top: bits * twoTo(Math.max(shift, 0)), bottom: twoTo(Math.max(-shift, 0)) };
  }
  const [, whole, decimals = "", power = "0"] = /^(?=\.?\d)(\d*)(?:\.(\d*))?(?:e([-+]?\d+))?f?$/.exec(size) ?? [];
  if (whole === undefined) return undefined;
  const tens = Math.max(-MOST_POWER, Math.min(MOST_POWER, Number(power))) - decimals.length;
  const scale = 10n ** BigInt(Math.abs(tens));
  const digits = BigInt(whole + decimals);
  return tens < 0 ? { isNegative, top: digits, bottom: scale } : { isNegative, top: digits * scale, bottom: 1n };
}

/** Rounds to the nearest, and a tie to the even one. */
export function explainWrittenReal(written: WrittenReal, precision: Precision): ExplainedReal {
  const { exponentBits, fractionBits, bias } = FORMATS[precision];
  const sign = written.isNegative ? twoTo(exponentBits + fractionBits) : 0n;
  const infinity = (twoTo(exponentBits) - 1n) << BigInt(fractionBits);
  if ("special" in written)
    return explainRealBits(sign | infinity | (written.special === "NaN" ? twoTo(fractionBits - 1) : 0n), precision);

  const over = (power: number): [bigint, bigint] =>
    power < 0 ? [written.top << BigInt(-power), written.bottom] : [written.top, written.bottom << BigInt(power)];
  const guess = lengthOf(written.top) - lengthOf(written.bottom);
  const [a, b] = over(guess);
  const power = Math.max(1 - bias, written.top === 0n ? -Infinity : a < b ? guess - 1 : guess);
  // The number in units of the fraction's last bit.
  const [top, bottom] = over(power - fractionBits);
  const [kept, rest] = [top / bottom, top % bottom];
  const wasTie = 2n * rest === bottom;
  const isUp = 2n * rest > bottom || (wasTie && kept % 2n === 1n);
  // The leading 1 adds one to the exponent's field, and so does a carry out of the fraction.
  const size = (BigInt(power + bias - 1) << BigInt(fractionBits)) + kept + (isUp ? 1n : 0n);

  const direction =
    size >= infinity ? "overflow" : rest === 0n ? "exact" : size === 0n ? "underflow" : isUp ? "up" : "down";
  const lost = rest << BigInt(LOST_BITS);
  const lostBits = (lost / bottom).toString(2).padStart(LOST_BITS, "0") + (lost % bottom === 0n ? "" : "…");
  const gap = isUp ? bottom - rest : rest;
  const errorSize = (): string =>
    power < fractionBits
      ? scientific(gap, bottom << BigInt(fractionBits - power))
      : scientific(gap << BigInt(power - fractionBits), bottom);
  const isRounded = direction === "up" || direction === "down";
  const error = isRounded ? (isUp === written.isNegative ? "-" : "+") + errorSize() : undefined;
  return {
    ...explainRealBits(sign | (size < infinity ? size : infinity), precision),
    rounding: { direction, wasTie, lostBits: isRounded ? lostBits : "", error },
  };
}

export function explainRealBits(signed: bigint, precision: Precision): ExplainedReal {
  const { exponentBits, fractionBits, bias } = FORMATS[precision];
  const width = 1 + exponentBits + fractionBits;
  const bits = BigInt.asUintN(width, signed);
  const digits = bits.toString(2).padStart(width, "0");
  const runs = cutBits(digits, { sign: 1, exponent: exponentBits, fraction: fractionBits });
  const [sign = 0, exponent = 0, fraction = 0] = runs.map((run) => run.value);

  const isSpecial = exponent === 2 * bias + 1;
  const [special, small] = [fraction ? "NaN" : "infinity", fraction ? "subnormal" : "zero"] as const;
  const kind = isSpecial ? special : exponent === 0 ? small : "normal";
  const power = Math.max(exponent, 1) - bias;
  const minus = sign ? "-" : "";
  const significand = BigInt(fraction) + (exponent === 0 ? 0n : twoTo(fractionBits));
  const specialValue = fraction ? NaN : Infinity;
  const value = (sign ? -1 : 1) * (isSpecial ? specialValue : (Number(significand) / 2 ** fractionBits) * 2 ** power);
  const exponentAndFraction = {
    normal: [`${exponent} - ${bias} = ${power}`, "the bits after 1."],
    subnormal: [`subnormal: ${power}`, "the bits after 0."],
    zero: ["all 0s", "all 0s too: zero"],
    infinity: ["all 1s", "0: infinity"],
    NaN: ["all 1s", "not 0: not a number"],
  }[kind];
  const meanings = [sign ? "-" : "+", ...exponentAndFraction];
  const isLargest = exponent === 2 * bias && fraction === 2 ** fractionBits - 1;
  const binary = `${exponent === 0 ? 0 : 1}.${runs[2]!.bits.replace(/0+$/, "") || "0"}`;
  return {
    precision,
    hex: `0x${bits.toString(16).padStart(width / 4, "0")}`,
    kind,
    sign,
    exponent,
    fraction,
    fields: runs.map((run, i) => withMeaning(run, meanings[i]!)),
    formula: isSpecial || kind === "zero" ? undefined : `${minus}${binary} (binary) × 2^${power}`,
    exact: isSpecial ? String(value) : minus + decimalOf(significand, power - fractionBits),
    printed: formatReal(value, precision),
    stepPower: isSpecial || isLargest ? undefined : power - fractionBits,
  };
}

/** Of `whole × 2^power`. Dividing by 2 is multiplying by 5 and moving the point. */
function decimalOf(whole: bigint, power: number): string {
  if (power >= 0) return String(whole << BigInt(power));
  const digits = String(whole * 5n ** BigInt(-power)).padStart(1 - power, "0");
  return `${digits.slice(0, power)}.${digits.slice(power)}`.replace(/\.?0*$/, "");
}

function scientific(top: bigint, bottom: bigint): string {
  const shift = 20 + String(bottom).length - String(top).length;
  const scale = 10n ** BigInt(Math.abs(shift));
  const scaled = shift < 0 ? top / (bottom * scale) : (top * scale) / bottom;
  const [digits, power] = Number(scaled).toExponential(2).split("e");
  return `${digits}e${Number(power) - shift}`;
}
