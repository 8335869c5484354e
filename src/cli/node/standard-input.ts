// The one owner of the program's input: a terminal, a pipe, or the file given with --input.
import fs from "node:fs";
import type { Readable } from "node:stream";
import { utf16Of } from "../../assembler/files/encoding.js";
import type { InputKind } from "../../machine/trap.js";
import { UsageError } from "../status.js";
import { kindOf, reasonOf } from "./disk.js";
import { write } from "./streams.js";

const [CTRL_C, CTRL_D, CR, LF, SPACE, DELETE] = [3, 4, 13, 10, 32, 127];

export interface InputListener {
  onBytes(bytes: Uint8Array): void;
  onEnd(): void;
  onInterrupt(): void;
}

export class StandardInput {
  private readonly file: number | undefined;
  private stream: Readable | undefined;
  private wants: InputKind = "line";
  private isRaw = false;
  private transcode: ((bytes: Uint8Array) => Uint8Array) | undefined;

  constructor(path: string | undefined) {
    if (path === undefined || path === "-") return;
    if (kindOf(path) === "folder") throw new UsageError(`cannot read ${path}: it is a folder`);
    try {
      this.file = fs.openSync(path, "r");
    } catch (error) {
      throw new UsageError(`cannot read ${path}: ${reasonOf(error)}`);
    }
  }

  get isTerminal(): boolean {
    return this.file === undefined && Boolean(process.stdin.isTTY as boolean | undefined);
  }

  /** Lets one more piece of input reach the listener. On a terminal, keys arrive singly unless a line is wanted. */
  request(wants: InputKind, listener: InputListener): void {
    this.wants = wants;
    this.setRaw(this.isTerminal && wants !== "line");
    this.stream ??= this.connect(listener);
    this.stream.resume();
  }

  close(): void {
    this.setRaw(false);
    this.stream?.destroy();
  }

  private connect(listener: InputListener): Readable {
    const stream = this.file === undefined ? process.stdin : fs.createReadStream("", { fd: this.file });
    stream.on("data", (bytes: Uint8Array) => {
      // A raw terminal stays open, because there Ctrl-C is a key like any other.
      if (this.isRaw) return this.receiveKeys(bytes, listener);
      stream.pause();
      this.transcode ??= transcoderFor(bytes);
      listener.onBytes(this.transcode(bytes));
    });
    return stream.on("end", () => listener.onEnd()).on("error", () => listener.onEnd());
  }

  private receiveKeys(typed: Uint8Array, listener: InputListener): void {
    if (typed.includes(CTRL_C)) return listener.onInterrupt();
    const end = typed.indexOf(CTRL_D);
    const keys = Uint8Array.from(typed.subarray(0, end < 0 ? typed.length : end), (key) => (key === CR ? LF : key));
    if (this.wants === "key")
      void write(
        "stdout",
        keys.filter((key) => key === LF || (key >= SPACE && key !== DELETE)),
      );
    listener.onBytes(keys);
    if (end >= 0) listener.onEnd();
  }

  private setRaw(raw: boolean): void {
    if (raw !== this.isRaw) process.stdin.setRawMode((this.isRaw = raw));
  }
}

/** PowerShell's `>` writes UTF-16, so that is what many input files are. */
function transcoderFor(first: Uint8Array): (bytes: Uint8Array) => Uint8Array {
  const encoding = (first[0] ?? 0) >= 0xfe && (first[2] === 0 || first[3] === 0) ? utf16Of(first) : undefined;
  if (!encoding) return (bytes) => bytes;
  const decoder = new TextDecoder(encoding);
  return (bytes) => new TextEncoder().encode(decoder.decode(bytes, { stream: true }));
}
