// What the program has printed and the driver has not yet taken.
import type { CodePage } from "../program/code-page.js";
import type { Restore } from "./storage.js";

export type StreamName = "stdout" | "stderr";

export interface OutputChunk {
  readonly stream: StreamName;
  readonly bytes: Uint8Array;
}

/** Past this the run pauses, so that output takes little memory however much there is. */
const FULL = 1 << 17;
const DIGIT_ZERO = 0x30;
const MINUS = 0x2d;
const LONGEST_INTEGER = 11;
const LOG10_OF_2 = Math.log10(2);
/** The smallest number with more digits than the index. */
const THRESHOLDS = new Int32Array(10).map((_, digits) => digits && 10 ** digits);

export class Output {
  private chunks: OutputChunk[] = [];
  private chunkedSize = 0;
  private buffer = new Uint8Array(1024);
  private used = 0;
  /** The bytes of standard output that have left the buffer. */
  private closed = 0;
  /** The first bytes of a UTF-8 character. */
  private partial: number[] = [];
  private highSurrogate = "";

  constructor(private readonly codePage: CodePage | undefined) {}

  get isFull(): boolean {
    return this.chunkedSize + this.used >= FULL;
  }

  /** The bytes of standard output so far. One that waits for the rest of its character counts as it would print alone. */
  get printed(): number {
    return this.closed + this.used + 2 * this.partial.length;
  }

  /** One byte of text. The result is always UTF-8. */
  printByte(byte: number): void {
    if (byte < 0x80 && this.partial.length === 0) this.put(byte);
    else if (this.codePage) this.printUnit(this.codePage.decode(byte));
    else this.printUtf8(byte);
  }

  printAscii(text: string): void {
    for (let i = 0; i < text.length; i++) this.printByte(text.charCodeAt(i));
  }

  /** Makes no string and takes few branches, because some programs print millions of numbers. */
  printInteger(value: number): void {
    this.finishCharacter();
    this.reserve(LONGEST_INTEGER);
    const { buffer } = this;
    buffer[this.used] = MINUS;
    const start = this.used + Number(value < 0);
    // Known to be unsigned, it is divided as an integer.
    let rest = Math.abs(value) >>> 0;
    const leastDigits = ((32 - Math.clz32(rest)) * LOG10_OF_2) | 0;
    this.used = start + leastDigits + Number(rest >= THRESHOLDS[leastDigits]!);
    let at = this.used - 1;
    // Two digits at a time, since each division must wait for the one before.
    for (; at > start; at -= 2) {
      const higher = (rest / 100) >>> 0;
      const pair = (rest - Math.imul(higher, 100)) | 0;
      const tens = (pair / 10) >>> 0;
      buffer[at - 1] = DIGIT_ZERO + tens;
      buffer[at] = DIGIT_ZERO + pair - Math.imul(tens, 10);
      rest = higher;
    }
    if (at === start) buffer[at] = DIGIT_ZERO + rest;
  }

  /** Bytes exactly as they are. */
  write(stream: StreamName, bytes: Uint8Array): void {
    this.finishCharacter();
    if (stream === "stdout") return this.putAll(bytes);
    this.closeChunk();
    this.chunks.push({ stream, bytes });
    this.chunkedSize += bytes.length;
  }

  /** Bytes that turn out not to be UTF-8 are printed as Latin-1, as MARS prints them: `li $a0, 233` gives é. */
  finishCharacter(): void {
    if (this.partial.length === 0) return;
    for (const byte of this.partial.splice(0)) this.printUnit(byte);
  }

  /** Bytes that are `lent` are not copied, and last only until the program next prints. */
  take(how: "given" | "lent" = "given"): OutputChunk[] {
    this.closeChunk(how === "lent");
    this.chunkedSize = 0;
    return this.chunks.splice(0);
  }

  /** Only what is yet to be printed. */
  save(): Restore {
    const [partial, highSurrogate] = [[...this.partial], this.highSurrogate];
    return () => ([this.partial, this.highSurrogate] = [[...partial], highSurrogate]);
  }

  private printUtf8(byte: number): void {
    const continues = byte >= 0x80 && byte < 0xc0;
    if (!continues) this.finishCharacter();
    if (byte < 0x80) return this.put(byte);
    const count = this.partial.push(byte);
    const lead = this.partial[0]!;
    if (lead < 0xc2 || lead > 0xf4) this.finishCharacter();
    else if (count === (lead < 0xe0 ? 2 : lead < 0xf0 ? 3 : 4)) this.putAll(Uint8Array.from(this.partial.splice(0)));
  }

  private printUnit(unit: number): void {
    const text = this.highSurrogate + String.fromCharCode(unit);
    this.highSurrogate = unit >= 0xd800 && unit < 0xdc00 ? text.slice(-1) : "";
    if (!this.highSurrogate) this.putAll(new TextEncoder().encode(text));
  }

  private put(byte: number): void {
    if (this.used === this.buffer.length) this.reserve(1);
    this.buffer[this.used++] = byte;
  }

  private putAll(bytes: Uint8Array): void {
    this.reserve(bytes.length);
    this.buffer.set(bytes, this.used);
    this.used += bytes.length;
  }

  private reserve(size: number): void {
    if (this.used + size <= this.buffer.length) return;
    const larger = new Uint8Array(2 * this.used + size);
    larger.set(this.buffer.subarray(0, this.used));
    this.buffer = larger;
  }

  private closeChunk(isLent = false): void {
    if (this.used === 0) return;
    const bytes = this.buffer.subarray(0, this.used);
    this.chunks.push({ stream: "stdout", bytes: isLent ? bytes : bytes.slice() });
    this.chunkedSize += this.used;
    this.closed += this.used;
    this.used = 0;
  }
}
