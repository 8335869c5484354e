// The one owner of the program's input: a terminal, a pipe, or the file given with --input.
import fs from "node:fs";
import type { Readable } from "node:stream";
import type { ReadStream } from "node:tty";
import { utf16Of } from "../../assembler/files/encoding.js";
import type { InputPiece } from "../../machine/input.js";
import type { InputKind } from "../../machine/trap.js";
import { Complaint } from "../../program/complaint.js";
import { attempt, kindOf, orComplain } from "../files/disk.js";
import { noteRead } from "../files/reads.js";
import { writeExactly } from "./streams.js";

const [CTRL_C, CTRL_D, CR, LF, SPACE, DELETE] = [3, 4, 13, 10, 32, 127];
/** Those that end the process, and before which the terminal must be put back. */
export const FATAL_SIGNALS = ["SIGHUP", "SIGTERM", "SIGQUIT"] as const;

export interface InputListener {
  onInput(piece: InputPiece): void;
  onInterrupt(): void;
}

export interface InputSource {
  readonly isTerminal: boolean;
  /** Lets one more piece of input reach the listener. On a terminal, keys arrive singly unless a line is wanted. */
  request(wants: InputKind, listener: InputListener): void;
  /** Stops reading, and leaves the terminal as it was found. */
  release(): void;
}

export class StandardInput implements InputSource {
  private readonly file: number | undefined;
  private stream: Readable | undefined;
  private wants: InputKind | "unprocessed" = "line";
  private listener!: InputListener;
  private hasEnded = false;
  private terminal: ReadStream | undefined;
  private isRaw = false;
  private watchesSignals = false;
  private transcode: ((bytes: Uint8Array) => Uint8Array) | undefined;

  constructor(path: string | undefined) {
    if (path === undefined || path === "-") return;
    if (kindOf(path) === "folder") throw new Complaint(`cannot read ${path}: it is a folder`);
    this.file = orComplain(`read ${path}`, () => fs.openSync(path, "r"));
    noteRead(path);
  }

  get isTerminal(): boolean {
    return this.file === undefined && Boolean(process.stdin.isTTY as boolean | undefined);
  }

  /** `unprocessed` is for a line editor, which wants every key as it is. */
  request(wants: InputKind | "unprocessed", listener: InputListener): void {
    [this.wants, this.listener] = [wants, listener];
    this.setRaw(this.isTerminal && wants !== "line");
    if (this.hasEnded) return listener.onInput("end");
    this.stream ??= this.connect();
    this.stream.resume();
  }

  holdRaw(): void {
    this.setRaw(this.isTerminal);
  }

  release(): void {
    this.stream?.pause();
    this.setRaw(false);
  }

  private connect(): Readable {
    const stream =
      this.file === undefined ? (this.terminal ?? process.stdin) : fs.createReadStream("", { fd: this.file });
    stream.on("data", (bytes: Uint8Array) => {
      // A raw terminal stays open, because there Ctrl-C is a key like any other.
      if (this.isRaw && this.wants !== "unprocessed") return this.receiveKeys(bytes);
      stream.pause();
      this.transcode ??= transcoderFor(bytes);
      this.listener.onInput(this.transcode(bytes));
    });
    const end = (): void => {
      // Ctrl-D ends the program's input, but the person is still there.
      const reopened = this.isTerminal ? attempt(reopenTerminal) : undefined;
      if (reopened) [this.stream, this.terminal] = [undefined, reopened];
      else this.hasEnded = true;
      this.listener.onInput("end");
    };
    return stream.on("end", end).on("error", end);
  }

  private receiveKeys(typed: Uint8Array): void {
    const { listener } = this;
    if (typed.includes(CTRL_C)) return listener.onInterrupt();
    const end = typed.indexOf(CTRL_D);
    const keys = Uint8Array.from(typed.subarray(0, end < 0 ? typed.length : end), (key) => (key === CR ? LF : key));
    const shown = keys.filter((key) => key === LF || (key >= SPACE && key !== DELETE));
    if (this.wants === "key") void writeExactly("stdout", shown);
    listener.onInput(keys);
    if (end >= 0) listener.onInput("end");
  }

  private setRaw(raw: boolean): void {
    if (raw === this.isRaw) return;
    if (!this.watchesSignals) this.restoreOnSignals();
    // It fails if the terminal has hung up.
    attempt(() => (this.terminal ?? process.stdin).setRawMode((this.isRaw = raw)));
  }

  /** Each signal is sent again once its handler is gone, so that it ends the process as it would have. */
  private restoreOnSignals(): void {
    this.watchesSignals = true;
    for (const signal of FATAL_SIGNALS) {
      process.once(signal, () => {
        this.setRaw(false);
        process.kill(process.pid, signal);
      });
    }
  }
}

function reopenTerminal(): ReadStream {
  // Required late, because loading it slows every start.
  const tty: typeof import("node:tty") = require("node:tty");
  return new tty.ReadStream(0);
}

/** PowerShell's `>` writes UTF-16, so that is what many input files are. */
function transcoderFor(first: Uint8Array): (bytes: Uint8Array) => Uint8Array {
  const encoding = (first[0] ?? 0) >= 0xfe && (first[2] === 0 || first[3] === 0) ? utf16Of(first) : undefined;
  if (!encoding) return (bytes) => bytes;
  const decoder = new TextDecoder(encoding);
  return (bytes) => new TextEncoder().encode(decoder.decode(bytes, { stream: true }));
}
