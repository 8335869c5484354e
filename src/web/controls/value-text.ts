// Values as the page shows them. Each text is also an expression for that same value.
import { bytesFor, valueOf } from "../../runner/places/places.js";
import type { Precision } from "../../isa/operations.js";
import { formatReal } from "../../syscalls/java-numbers.js";
import type { Base } from "../state/preferences.js";

const ESCAPED: Readonly<Record<number, string>> = { 9: "\\t", 10: "\\n", 39: "\\'", 92: "\\\\" };

const isPrintable = (byte: number): boolean => byte >= 0x20 && byte < 0x7f;

/** In the order of their addresses. */
function bytesOf(value: number, width: number): number[] {
  return Array.from({ length: width }, (_, i) => (value >> (8 * i)) & 0xff);
}

function quoted(value: number, width: number): string {
  const bytes = bytesOf(value, width);
  const characters = bytes
    .slice(0, bytes.findLastIndex(Boolean) + 1)
    .map(
      (byte) =>
        ESCAPED[byte] ?? (isPrintable(byte) ? String.fromCharCode(byte) : `\\${byte.toString(8).padStart(3, "0")}`),
    );
  return `'${characters.join("") || "\\0"}'`;
}

/** One character for each byte, to be glanced at. */
export function glimpseText(value: number, width: number): string {
  return bytesOf(value, width)
    .map((byte) => (isPrintable(byte) ? String.fromCharCode(byte) : byte === 0x0a ? "↵" : "·"))
    .join("");
}

/** `width` is in bytes. */
export function textInBase(value: number, base: Base, width = 4): string {
  if (base === "hex" || base === "binary") return bitsText(value, base, width);
  if (base === "character") return quoted(value, width);
  return String(base === "signed" ? value : BigInt.asUintN(8 * width, BigInt(value)));
}

export function bitsText(bits: number | bigint, base: "hex" | "binary", width: number): string {
  const unsigned = BigInt.asUintN(8 * width, BigInt(bits));
  if (base === "hex") return `0x${unsigned.toString(16).padStart(2 * width, "0")}`;
  const digits = unsigned.toString(2).padStart(8 * width, "0");
  return `0b${digits.replace(/(.{8})(?=.)/g, "$1 ")}`;
}

/** Hex and binary show its bits. */
export function realText(bits: number | bigint, real: Precision, base: Base = "signed"): string {
  if (base === "hex" || base === "binary") return bitsText(bits, base, bytesFor(real));
  return formatReal(valueOf(bits, { real }), real);
}
