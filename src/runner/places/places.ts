// A place holds a value: a register, or some bytes of memory.
import type { Decoded } from "../../isa/decode.js";
import { isPartOf, registerValue, setRegisterValue } from "../../isa/float-control.js";
import { hex } from "../../isa/hex.js";
import type { Precision } from "../../isa/operations.js";
import { ZERO } from "../../isa/registers.js";
import type { Machine } from "../../machine/machine.js";
import { Complaint } from "../../program/complaint.js";

export type ValuePlace = { readonly width: number; readonly real?: Precision | undefined } & (
  { readonly kind: "register"; readonly slot: number } | { readonly kind: "memory"; readonly address: number }
);

export type MemoryPlace = ValuePlace & { readonly kind: "memory" };

/** Of a real, or else of a word. */
export const bytesFor = (real: Precision | undefined): number => (real === "double" ? 8 : 4);

export function registerPlace(slot: number, real?: Precision): ValuePlace & { readonly kind: "register" } {
  return { kind: "register", slot, width: bytesFor(real), real };
}

export function realAt(address: number, real: Precision): MemoryPlace {
  return { kind: "memory", address: address | 0, width: bytesFor(real), real };
}

export function wordAt(address: number): ValuePlace {
  return { kind: "memory", address: address | 0, width: 4 };
}

/** Exact for every value, NaNs included, so two of them compare. Narrow integers keep their sign. */
export function bitsOf(machine: Machine, place: ValuePlace): number | bigint {
  const word = (i: number): number =>
    place.kind === "register"
      ? (machine.unhandled?.get(place.slot) ?? registerValue(machine.registers, place.slot + i))
      : peek(machine, place.address + 4 * i);
  if (place.width === 8) return pairBits(word(0), word(1));
  if (place.kind === "register" || place.width === 4) return word(0);
  return (word(0) << (32 - 8 * (place.width + (place.address & 3)))) >> (32 - 8 * place.width);
}

export function pairBits(low: number, high: number): bigint {
  return (BigInt(high) << 32n) | BigInt(low >>> 0);
}

export function valueOf(bits: number | bigint, { real }: Pick<ValuePlace, "real">): number {
  if (typeof bits === "bigint") return new Float64Array(BigInt64Array.of(bits).buffer)[0]!;
  return real ? new Float32Array(Int32Array.of(bits).buffer)[0]! : bits;
}

export function memoryPlace(address: number, width: number, real?: Precision): MemoryPlace {
  if (address % Math.min(width, 4) === 0) return { kind: "memory", address: address | 0, width, real };
  throw new Complaint(
    `${hex(address)} is not aligned to a multiple of ${Math.min(width, 4)}`,
    "To see bytes, use `x/4xb ADDRESS`.",
  );
}

function peek(machine: Machine, address: number): number {
  const word = machine.peekWord(address & ~3);
  if (word === undefined) throw new Complaint(`there is no memory at ${hex(address)}`);
  return word;
}

/** Checks that the change can be made, and returns what makes it. A bigint is the bits themselves, even for a real. */
export function writer({ memory, registers }: Machine, place: ValuePlace, value: number | bigint): () => void {
  const buffer =
    typeof value === "bigint"
      ? BigInt64Array.of(value).buffer.slice(0, Math.max(4, place.width))
      : (place.real === "double" ? Float64Array : place.real ? Float32Array : Int32Array).of(value).buffer;
  if (place.kind === "register") {
    if (place.slot === ZERO) throw new Complaint("$zero is always 0");
    return () => new Int32Array(buffer).forEach((word, i) => setRegisterValue(registers, place.slot + i, word));
  }
  const offsets = Array.from({ length: place.width }, (_, i) => memory.offsetOf(place.address + i));
  if (offsets.includes(undefined))
    throw new Complaint(`${hex(place.address)} is not in data memory, so it cannot be set`);
  return () =>
    offsets.forEach((offset, i) => {
      memory.bytes[offset!] = new Uint8Array(buffer)[i]!;
      memory.markWritten(offset!);
      if (place.kind === "memory" && memory.isText(offset!)) memory.onTextWrite?.(place.address + i);
    });
}

/** Like `writer`, for `$pc`. The run leaves any delay slot, so a branch is forgotten, and a load is finished. */
export function jumper(machine: Machine, address: number): () => void {
  if (!machine.code.fetch(address)) throw new Complaint(`there is no instruction at ${hex(address)}`);
  return () => {
    if (machine.delayedLoad) machine.registers[machine.delayedLoad.slot] = machine.delayedLoad.value;
    [machine.pc, machine.delayedTarget, machine.delayedLoad] = [address, undefined, undefined];
  };
}

export function accessedAddress({ registers }: Machine, { rs, signed, index }: Decoded): number {
  return (registers[rs]! + signed + registers[index]!) | 0;
}

/** Whether any of that many bytes from an address is part of the place. */
export function hasBytes(place: ValuePlace, start: number, size: number): boolean {
  return place.kind === "memory" && size > 0 && start < place.address + place.width && place.address < start + size;
}

export function hasSlot(place: ValuePlace, slot: number | undefined): boolean {
  return place.kind === "register" && (isPartOf(place.slot, slot) || (place.width === 8 && slot === place.slot + 1));
}

export function samePlace(a: ValuePlace, b: ValuePlace): boolean {
  return a.kind === "register"
    ? b.kind === "register" && a.slot === b.slot
    : b.kind === "memory" && a.address === b.address;
}

/** An expression for memory of this kind, at an address that is given as text. */
export function castExpression({ width, real }: Pick<ValuePlace, "width" | "real">, address: string): string {
  const type = real === "single" ? "float" : (real ?? { 1: "char", 2: "short" }[width] ?? "int");
  return `*(${type} *)${address.includes("+") ? `(${address})` : address}`;
}
