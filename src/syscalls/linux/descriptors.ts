// The table of open files, and the calls that change it.
import type { FileError, FileStatus } from "../file-system.js";
import type { Answer, LinuxCall } from "./call.js";
import type { LinuxProcess, OpenDescription } from "./process.js";

export const MOST_DESCRIPTORS = 256;

// prettier-ignore
export const OPEN = {
  access: 3, readOnly: 0, writeOnly: 1, append: 0x8, nonBlocking: 0x80, create: 0x100, truncate: 0x200, exclusive: 0x400,
  folder: 0x1_0000, unnamed: 0x40_0000,
};
// prettier-ignore
const CONTROL = {
  duplicate: 0, duplicateToClose: 1030, getFlags: 3, setFlags: 4,
  /** Closing on `exec`, and taking locks, matter only where there are other processes. */
  harmless: [1, 2, 6, 7, 34, 35],
};
const CHANGEABLE_FLAGS = OPEN.append | OPEN.nonBlocking;

export const canRead = ({ flags }: Pick<OpenDescription, "flags">): boolean => (flags & OPEN.access) !== OPEN.writeOnly;
export const canWrite = ({ flags }: Pick<OpenDescription, "flags">): boolean => (flags & OPEN.access) !== OPEN.readOnly;

/** For a call whose first value is a descriptor. */
export function onFile(
  run: (process: LinuxProcess, file: OpenDescription, ...values: number[]) => Answer,
): LinuxCall["run"] {
  return (process, number, ...values) => {
    const file = process.state.descriptors.get(number);
    return file ? run(process, file, ...values) : "EBADF";
  };
}

export function freeDescriptor({ state }: LinuxProcess, least = 0): Answer {
  let number = least;
  while (state.descriptors.has(number)) number++;
  return number < MOST_DESCRIPTORS ? number : "EMFILE";
}

export function statusOf(process: LinuxProcess, { source }: OpenDescription): FileStatus | FileError {
  if (typeof source === "number") return process.disk.status(source);
  return { kind: "stream", size: 0, permissions: 0o600, modified: 0, identity: 0 };
}

export function close({ state: { descriptors }, files }: LinuxProcess, number: number): Answer {
  const file = descriptors.get(number);
  if (!file) return "EBADF";
  descriptors.delete(number);
  if (typeof file.source === "number" && ![...descriptors.values()].includes(file)) files.close(file.source);
  return 0;
}

function duplicate(process: LinuxProcess, file: OpenDescription, least: number): Answer {
  const number = least < 0 ? "EINVAL" : freeDescriptor(process, least);
  if (typeof number === "number") process.state.descriptors.set(number, file);
  return number;
}

function duplicateAs(process: LinuxProcess, file: OpenDescription, number: number): Answer {
  if (number < 0 || number >= MOST_DESCRIPTORS) return "EBADF";
  if (process.state.descriptors.get(number) === file) return number;
  close(process, number);
  return duplicate(process, file, number);
}

function control(process: LinuxProcess, file: OpenDescription, command: number, value: number): Answer {
  if (command === CONTROL.duplicate || command === CONTROL.duplicateToClose) return duplicate(process, file, value);
  if (command === CONTROL.getFlags) return file.flags & (OPEN.access | CHANGEABLE_FLAGS);
  if (command !== CONTROL.setFlags) return CONTROL.harmless.includes(command) ? 0 : "EINVAL";
  file.flags = (file.flags & ~CHANGEABLE_FLAGS) | (value & CHANGEABLE_FLAGS);
  return 0;
}

// prettier-ignore
export const DESCRIPTOR_CALLS: readonly LinuxCall[] = [
  { number: 4006, name: "close", takes: ["descriptor"], does: "Closes a file", run: close },
  { number: 4041, name: "dup", takes: ["descriptor"], does: "Gives another descriptor for an open file",
    run: onFile((p, file) => duplicate(p, file, 0)) },
  { number: 4055, name: "fcntl", takes: ["descriptor", "command", "value"], does: "Reads or sets an open file's flags", run: onFile(control) },
  { number: 4063, name: "dup2", takes: ["descriptor", "other"], does: "Makes another descriptor mean the same file", run: onFile(duplicateAs) },
  { number: 4220, name: "fcntl64", takes: ["descriptor", "command", "value"], does: "Reads or sets an open file's flags", run: onFile(control) },
  { number: 4327, name: "dup3", takes: ["descriptor", "other"], does: "Makes another descriptor mean the same file", run: onFile(duplicateAs) },
];
