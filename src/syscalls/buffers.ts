// Strings and buffers in the program's memory.
import type { Machine } from "../machine/machine.js";

/** The bytes up to the terminating zero. */
export function readString(machine: Machine, address: number): Uint8Array {
  let length = 0;
  while (machine.memory.load((address + length) | 0, 1) !== 0) length++;
  return readBuffer(machine, address, length);
}

export function readDecoded(machine: Machine, address: number): string {
  return machine.decodeText(readString(machine, address));
}

export function readBuffer({ memory }: Machine, address: number, length: number): Uint8Array {
  // Memory ends within a few MiB, so a wild length faults before it costs much.
  const bytes: number[] = [];
  for (let i = 0; i < length; i++) bytes.push(memory.load((address + i) | 0, 1));
  return Uint8Array.from(bytes);
}

export function writeBuffer({ memory }: Machine, address: number, bytes: Uint8Array): void {
  bytes.forEach((byte, i) => memory.store((address + i) | 0, 1, byte));
  memory.onBufferStore?.(address, bytes.length);
}

/** Stores a line of input as C's `fgets` would, except that what does not fit is lost. */
export function storeLine(machine: Machine, line: Uint8Array, address: number, size: number): void {
  if (size <= 0) return;
  const text = machine.codePage ? machine.encodeText(decodeLine(line)) : line;
  const stored = new Uint8Array(Math.min(text.length + 2, size));
  stored.set(text.subarray(0, size - 1));
  if (text.length < size - 1) stored[text.length] = "\n".charCodeAt(0);
  writeBuffer(machine, address, stored);
}

export function decodeLine(line: Uint8Array): string {
  const isShortAscii = line.length < 100 && line.every((byte) => byte < 0x80);
  return isShortAscii ? String.fromCharCode(...line) : new TextDecoder().decode(line);
}
