// Reads DWARF's numbers and strings in order, and never past the end of its bytes.
import { ELF_LIMITS } from "./refusals.js";

/** A table that is damaged, or that uses what we do not read. */
export class Unreadable extends Error {}

const LONGEST_NUMBER = 10;
const DECODER = new TextDecoder();

export class DwarfCursor {
  private at = 0;

  constructor(private readonly bytes: Uint8Array) {}

  get isAtEnd(): boolean {
    return this.at >= this.bytes.length;
  }

  /** The next bytes, to be read apart. */
  take(size: number): DwarfCursor {
    if (size > this.bytes.length - this.at) throw new Unreadable();
    return new DwarfCursor(this.bytes.subarray(this.at, (this.at += size)));
  }

  byte(): number {
    if (this.isAtEnd) throw new Unreadable();
    return this.bytes[this.at++]!;
  }

  /** Unsigned and little-endian. */
  fixed(size: number): number {
    let value = 0;
    for (let i = 0; i < size; i++) value += this.byte() * 256 ** i;
    return value;
  }

  /** LEB128: seven bits a byte, the lowest first, until a byte whose top bit is clear. */
  varying(isSigned = false): number {
    for (let [value, count] = [0, 0]; count < LONGEST_NUMBER; count++) {
      const byte = this.byte();
      value += (byte & 0x7f) * 128 ** count;
      if (byte < 0x80) return isSigned && byte & 0x40 ? value - 128 ** (count + 1) : value;
    }
    throw new Unreadable();
  }

  string(): string {
    const length = this.bytes.subarray(this.at, this.at + ELF_LIMITS.pathBytes).indexOf(0);
    if (length < 0) throw new Unreadable();
    return DECODER.decode(this.take(length + 1).bytes.subarray(0, length));
  }
}
