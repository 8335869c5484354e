// Reading, writing and seeking in what is open.
import { A1 } from "../../isa/registers.js";
import { PAGE_SIZE } from "../../program/program.js";
import type { FileError } from "../file-system.js";
import { joinWords, wordsOf, type Answer, type LinuxCall } from "./call.js";
import { canRead, canWrite, onFile, OPEN, statusOf } from "./descriptors.js";
import type { LinuxProcess, OpenDescription } from "./process.js";
import { readTyped } from "./terminal.js";

const MOST_PIECES = 1024;
const FROM = { start: 0, here: 1, end: 2 };

/** Where a transfer is to start, if not at the file's own position. */
type Position = number | undefined;

function take(process: LinuxProcess, file: OpenDescription, most: number, position: Position): Uint8Array | FileError {
  const { source, kind } = file;
  if (source === "stdin" || source === "terminal") return readTyped(process, most);
  if (typeof source === "number") {
    const bytes = process.disk.read(source, most, kind === "stream" ? undefined : (position ?? file.position));
    if (typeof bytes !== "string" && position === undefined) file.position += bytes.length;
    return bytes;
  }
  const bytes = new Uint8Array(source === "zero" || source === "random" ? most : 0);
  if (source === "random") process.fillRandomly(bytes);
  return bytes;
}

function give(process: LinuxProcess, file: OpenDescription, bytes: Uint8Array, position: Position): Answer {
  const { source, kind, flags } = file;
  if (source === "stdout" || source === "stderr") process.machine.output.write(source, bytes);
  if (source === "terminal") process.machine.output.write("stderr", bytes);
  if (typeof source !== "number") return bytes.length;
  if (kind === "stream") return process.disk.write(source, bytes, undefined);
  const status = flags & OPEN.append ? statusOf(process, file) : undefined;
  if (typeof status === "string") return status;
  const start = status?.size ?? position ?? file.position;
  const written = process.disk.write(source, bytes, start);
  if (typeof written === "number" && position === undefined) file.position = start + written;
  return written;
}

/** `pieces` are pairs of an address and a size. */
function read(process: LinuxProcess, file: OpenDescription, pieces: Int32Array | number[], position?: number): Answer {
  if (!canRead(file)) return "EBADF";
  const pairs = pairsOf(pieces);
  if (!pairs) return "EINVAL";
  // Nothing may be taken from the file if it could not then be stored.
  for (const [address, size] of pairs) process.machine.memory.require(address, size, "store");
  const bytes = take(process, file, sizeOf(pairs), position);
  if (typeof bytes === "string") return bytes;
  let done = 0;
  for (const [address, size] of pairs) process.putBytes(address, bytes.subarray(done, (done += size)));
  return bytes.length;
}

function write(process: LinuxProcess, file: OpenDescription, pieces: Int32Array | number[], position?: number): Answer {
  if (!canWrite(file)) return "EBADF";
  const pairs = pairsOf(pieces);
  if (!pairs) return "EINVAL";
  const views = pairs.map(([address, size]) => process.machine.memory.view(address, size, "load"));
  const bytes = new Uint8Array(sizeOf(pairs));
  views.reduce((at, view) => (bytes.set(view, at), at + view.length), 0);
  return give(process, file, bytes, position);
}

function pairsOf(words: ArrayLike<number>): [address: number, size: number][] | undefined {
  const pairs: [number, number][] = [];
  for (let i = 0; i < words.length; i += 2) pairs.push([words[i]!, words[i + 1]! >>> 0]);
  return pairs.length === 1 || sizeOf(pairs) < 2 ** 30 ? pairs : undefined;
}

function sizeOf(pairs: readonly [address: number, size: number][]): number {
  return pairs.reduce((sum, [, size]) => sum + size, 0);
}

function inPieces(transfer: typeof read): LinuxCall["run"] {
  return onFile((process, file, table, count) =>
    count < 0 || count > MOST_PIECES ? "EINVAL" : transfer(process, file, process.wordsAt(table, 2 * count)),
  );
}

/** A 64-bit value starts at an even-numbered place among the values, so one is left unused. */
function atPosition(transfer: typeof read): LinuxCall["run"] {
  return onFile((process, file, address, size, _, low, high) =>
    file.kind === "stream"
      ? "ESPIPE"
      : high < 0
        ? "EINVAL"
        : transfer(process, file, [address, size], joinWords(low, high)),
  );
}

/** The position that a seek would reach. */
function sought(process: LinuxProcess, file: OpenDescription, distance: number, from: number): Answer {
  if (file.kind === "stream") return "ESPIPE";
  const status = from === FROM.end ? statusOf(process, file) : undefined;
  if (typeof status === "string") return status;
  const position = distance + (status?.size ?? (from === FROM.start ? 0 : from === FROM.here ? file.position : NaN));
  return position >= 0 && Number.isSafeInteger(position + PAGE_SIZE) ? position : "EINVAL";
}

function seek(process: LinuxProcess, file: OpenDescription, distance: number, from: number): Answer {
  const position = sought(process, file, distance, from);
  return typeof position === "string" ? position : position >= 2 ** 31 ? "EOVERFLOW" : (file.position = position);
}

function seekFar(
  process: LinuxProcess,
  file: OpenDescription,
  high: number,
  low: number,
  result: number,
  from: number,
): Answer {
  const position = sought(process, file, joinWords(low, high), from);
  if (typeof position === "string") return position;
  process.putWords(result, wordsOf(position));
  file.position = position;
  return 0;
}

function resize(process: LinuxProcess, file: OpenDescription, size: number): Answer {
  if (typeof file.source !== "number" || !canWrite(file) || size < 0) return "EINVAL";
  return process.disk.resize(file.source, size) ?? 0;
}

const BUFFER = ["descriptor", "buffer", "size"];
const PIECES = ["descriptor", "buffers", "count"];
const POSITION = ["unused", "low position", "high position"];
const FILLS = [{ slot: A1, access: "store", extent: "result" }] as const;
const DRAINS = [{ slot: A1, access: "load", extent: "result" }] as const;

// prettier-ignore
export const TRANSFER_CALLS: readonly LinuxCall[] = [
  { number: 4003, name: "read", takes: BUFFER, does: "Reads bytes, and gives their number", buffers: FILLS,
    run: onFile((p, file, buffer, size) => read(p, file, [buffer, size])) },
  { number: 4004, name: "write", takes: BUFFER, does: "Writes bytes, and gives their number", buffers: DRAINS,
    run: onFile((p, file, buffer, size) => write(p, file, [buffer, size])) },
  { number: 4019, name: "lseek", takes: ["descriptor", "distance", "from"], does: "Moves to another place in a file", run: onFile(seek) },
  { number: 4093, name: "ftruncate", takes: ["descriptor", "size"], does: "Sets a file's size", run: onFile(resize) },
  { number: 4118, name: "fsync", takes: ["descriptor"], does: "Succeeds: every write has already been passed on", run: onFile(() => 0) },
  { number: 4140, name: "_llseek", takes: ["descriptor", "high distance", "low distance", "result", "from"],
    does: "Moves to another place in a file", run: onFile(seekFar) },
  { number: 4145, name: "readv", takes: PIECES, does: "Reads into several buffers", run: inPieces(read) },
  { number: 4146, name: "writev", takes: PIECES, does: "Writes several buffers", run: inPieces(write) },
  { number: 4152, name: "fdatasync", takes: ["descriptor"], does: "Succeeds: every write has already been passed on", run: onFile(() => 0) },
  { number: 4200, name: "pread64", takes: [...BUFFER, ...POSITION], does: "Reads from a given place", buffers: FILLS, run: atPosition(read) },
  { number: 4201, name: "pwrite64", takes: [...BUFFER, ...POSITION], does: "Writes at a given place", buffers: DRAINS, run: atPosition(write) },
  { number: 4212, name: "ftruncate64", takes: ["descriptor", "unused", "low size", "high size"], does: "Sets a file's size",
    run: onFile((p, file, _, low, high) => resize(p, file, joinWords(low, high))) },
];
