import { A0, A1, A2, V0 } from "../isa/registers.js";
import { SEGMENT_SIZE } from "../program/layout.js";
import { readBuffer, readDecoded, writeBuffer } from "./buffers.js";
import { stringIn, type OpenMode, type Service, type System } from "./service.js";

const FAILED = -1;
const [STDIN, STDOUT, STDERR] = [0, 1, 2];
export const LAST_DESCRIPTOR = 31;
const MODES: Readonly<Record<number, OpenMode>> = { 0: "read", 1: "write", 9: "append" };

function open(system: System, address: number, flags: number): number {
  const { machine, descriptors } = system;
  const path = readDecoded(machine, address);
  if (![...descriptors.values()].some((each) => each.path === path)) return openAs(system, path, flags, MODES[flags]);
  system.failedOpen = { path, flags, mode: MODES[flags] };
  return FAILED;
}

/** Gives a descriptor, or -1. `mode` is what the flags come to, unless they rule the file out. */
export function openAs(system: System, path: string, flags: number, mode: OpenMode | undefined): number {
  const { host, descriptors } = system;
  system.failedOpen = { path, flags, mode };
  let number = STDERR + 1;
  while (descriptors.has(number)) number++;
  if (!mode || number > LAST_DESCRIPTOR) return FAILED;
  const file = host.open(path, mode);
  if (!file) return FAILED;
  system.failedOpen = undefined;
  descriptors.set(number, { path, mode, file });
  return number;
}

function read({ machine, descriptors }: System, number: number, address: number, size: number): number {
  const descriptor = descriptors.get(number);
  const isReadable = number === STDIN || descriptor?.mode === "read" || descriptor?.mode === "update";
  if (size < 0 || !isReadable) return FAILED;
  // One byte more than any segment holds is enough to show that a larger read cannot fit.
  const bytes = descriptor ? descriptor.file.read(Math.min(size, SEGMENT_SIZE + 1)) : machine.input.readBytes(size);
  if (!bytes) return FAILED;
  writeBuffer(machine, address, bytes);
  return bytes.length;
}

function write({ machine, descriptors }: System, number: number, address: number, size: number): number {
  const descriptor = descriptors.get(number);
  const isWritable = descriptor ? descriptor.mode !== "read" : number === STDOUT || number === STDERR;
  if (size < 0 || !isWritable) return FAILED;
  const bytes = readBuffer(machine, address, size);
  if (descriptor) return descriptor.file.write(bytes) ?? FAILED;
  machine.output.write(number === STDOUT ? "stdout" : "stderr", bytes);
  return size;
}

export function closeFile({ descriptors }: System, number: number): void {
  descriptors.get(number)?.file.close();
  descriptors.delete(number);
}

/** A disk is slow, so the driver gets a turn after each call, and can answer Ctrl-C. */
export function slow(run: Service["run"]): Service["run"] {
  return (system, registers) => {
    run(system, registers);
    system.machine.halt({ kind: "paused" });
  };
}

// prettier-ignore
export const FILE_SERVICES: readonly Service[] = [
  { number: 13, name: "open", takes: "$a0 = path, $a1 = 0 to read, 1 to write, 9 to append", does: "$v0 = a descriptor, or -1",
    uses: [A0, A1], buffers: [stringIn(A0)],
    gives: [V0], yields: "descriptor", run: slow((system, r) => { r[V0] = open(system, r[A0]!, r[A1]!); }) },
  { number: 14, name: "read", takes: "$a0 = descriptor, $a1 = buffer, $a2 = size", does: "$v0 = the bytes read, 0 at the end, or -1",
    uses: [A0, A1, A2], wants: { [A0]: "descriptor", [A2]: "size" }, buffers: [{ slot: A1, access: "store", extent: "result" }],
    gives: [V0], run: slow((system, r) => { r[V0] = read(system, r[A0]!, r[A1]!, r[A2]!); }) },
  { number: 15, name: "write", takes: "$a0 = descriptor, $a1 = buffer, $a2 = size", does: "$v0 = the bytes written, or -1",
    uses: [A0, A1, A2], wants: { [A0]: "descriptor", [A2]: "size" }, buffers: [{ slot: A1, access: "load", extent: "result" }],
    gives: [V0], run: slow((system, r) => { r[V0] = write(system, r[A0]!, r[A1]!, r[A2]!); }) },
  { number: 16, name: "close", takes: "$a0 = descriptor", does: "Closes a file",
    uses: [A0], wants: { [A0]: "descriptor" }, run: (system, r) => closeFile(system, r[A0]!) },
];
