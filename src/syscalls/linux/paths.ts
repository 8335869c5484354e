// The calls that name a file or a folder.
import { A0, A1 } from "../../isa/registers.js";
import { PAGE_SIZE } from "../../program/program.js";
import { readDecoded } from "../buffers.js";
import type { FileError, FileStatus } from "../file-system.js";
import { stringIn } from "../service.js";
import { joinWords, wordsOf, type Answer, type LinuxCall } from "./call.js";
import { canRead, canWrite, freeDescriptor, onFile, OPEN, statusOf } from "./descriptors.js";
import { USER_ID, type SpecialFile, type LinuxProcess, type OpenDescription } from "./process.js";
import { isTerminal } from "./terminal.js";

/** In place of a folder's descriptor. */
const HERE = -100;
const AT = { removeFolder: 0x200, emptyPath: 0x1000 };
/** The real ones are those of mips-run itself, or would make a run unrepeatable. */
const DEVICES: ReadonlyMap<string, SpecialFile> = new Map([
  ["/dev/stdin", "stdin"],
  ["/dev/stdout", "stdout"],
  ["/dev/stderr", "stderr"],
  ["/dev/tty", "terminal"],
  ["/dev/null", "null"],
  ["/dev/zero", "zero"],
  ["/dev/random", "random"],
  ["/dev/urandom", "random"],
]);
/** As the top four bits of a mode. */
const TYPES = { stream: 1, terminal: 2, folder: 4, file: 8 };
/** The C library writes a line at a time to a device of this number. */
const TERMINAL_DEVICE = 136;
/** The index of each field's first word in a `statx`. */
// prettier-ignore
const STATUS = {
  known: 0, blockSize: 1, links: 4, user: 5, group: 6, mode: 7, identity: 8, size: 10, blocks: 12,
  times: [16, 20, 24, 28], device: 32, words: 64,
};
const BASIC_FIELDS = 0x7ff;
/** Where the fields of a `dirent64` start, in bytes. */
const ENTRY = { identity: 0, next: 8, size: 16, type: 18, name: 19 };

/** Runs `action` on the path at an address, which if it is relative starts from the folder with that descriptor. */
function onPath(
  process: LinuxProcess,
  folder: number,
  address: number,
  action: (path: string) => Answer | undefined,
): Answer {
  const path = readDecoded(process.machine, address);
  if (path === "") return "ENOENT";
  if (path.startsWith("/")) return action(path) ?? 0;
  if (folder === HERE) return action(process.state.folder + path) ?? 0;
  const file = process.state.descriptors.get(folder);
  return !file ? "EBADF" : file.kind === "folder" ? (action(`${file.path}/${path}`) ?? 0) : "ENOTDIR";
}

function open(process: LinuxProcess, folder: number, address: number, flags: number, mode: number): Answer {
  return onPath(process, folder, address, (path) => {
    const number = flags & OPEN.unnamed ? "EOPNOTSUPP" : freeDescriptor(process);
    if (typeof number === "string") return number;
    const file = openDevice(path, flags) ?? openOnDisk(process, path, flags, mode);
    if (typeof file === "string") return file;
    process.state.descriptors.set(number, file);
    return number;
  });
}

function openDevice(path: string, flags: number): OpenDescription | undefined {
  const source = DEVICES.get(path);
  return source && { source, kind: "stream", path, flags, position: 0 };
}

function openOnDisk(process: LinuxProcess, path: string, flags: number, mode: number): OpenDescription | FileError {
  const { disk } = process;
  const has = (flag: number): boolean => (flags & flag) !== 0;
  const source = disk.open(path, {
    reads: canRead({ flags }),
    writes: canWrite({ flags }),
    appends: has(OPEN.append),
    creates: has(OPEN.create),
    isExclusive: has(OPEN.exclusive),
    truncates: has(OPEN.truncate),
    permissions: permissionsFor(process, mode),
  });
  if (typeof source === "string") return source;
  const status = disk.status(source);
  if (typeof status !== "string" && (status.kind === "folder" || !has(OPEN.folder)))
    return { source, kind: status.kind, path, flags, position: 0 };
  disk.close(source);
  return typeof status === "string" ? status : "ENOTDIR";
}

function describe(
  process: LinuxProcess,
  folder: number,
  path: number,
  flags: number,
  _: number,
  result: number,
): Answer {
  if (!(flags & AT.emptyPath) || readDecoded(process.machine, path) !== "")
    return onPath(process, folder, path, (name) => putStatus(process, result, process.disk.status(name), false));
  const file = process.state.descriptors.get(folder);
  if (!file) return "EBADF";
  const isByLines = isTerminal(process, file) || (typeof file.source === "string" && process.system.showsEachLine);
  return putStatus(process, result, statusOf(process, file), isByLines);
}

function putStatus(process: LinuxProcess, address: number, status: FileStatus | FileError, isByLines: boolean): Answer {
  if (typeof status === "string") return status;
  const words = new Int32Array(STATUS.words);
  words[STATUS.known] = BASIC_FIELDS;
  words[STATUS.blockSize] = PAGE_SIZE;
  words[STATUS.links] = 1;
  words[STATUS.user] = words[STATUS.group] = USER_ID;
  words[STATUS.mode] = (TYPES[isByLines ? "terminal" : status.kind] << 12) | status.permissions;
  // A program built without large files refuses an identity of more than 32 bits.
  words[STATUS.identity] = status.identity;
  words.set(wordsOf(status.size), STATUS.size);
  words.set(wordsOf(Math.ceil(status.size / 512)), STATUS.blocks);
  for (const time of STATUS.times) words.set(wordsOf(Math.floor(status.modified / 1000)), time);
  if (isByLines) words[STATUS.device] = TERMINAL_DEVICE;
  process.putWords(address, words);
  return 0;
}

/** `wanted` has the bits of read, write and execute, as an owner's permissions do. */
function access(process: LinuxProcess, folder: number, address: number, wanted: number): Answer {
  return onPath(process, folder, address, (path) => {
    const status = process.disk.status(path);
    return typeof status === "string" ? status : wanted & ~(status.permissions >> 6) ? "EACCES" : 0;
  });
}

function remove(process: LinuxProcess, folder: number, address: number, flags: number): Answer {
  return onPath(process, folder, address, (path) =>
    process.disk.remove(path, flags & AT.removeFolder ? "folder" : "file"),
  );
}

function rename(process: LinuxProcess, folder: number, from: number, otherFolder: number, to: number): Answer {
  return onPath(process, folder, from, (old) =>
    onPath(process, otherFolder, to, (path) => process.disk.rename(old, path)),
  );
}

function makeFolder(process: LinuxProcess, folder: number, address: number, mode: number): Answer {
  return onPath(process, folder, address, (path) => process.disk.makeFolder(path, permissionsFor(process, mode)));
}

function permissionsFor({ state }: LinuxProcess, mode: number): number {
  return mode & 0o777 & ~state.creationMask;
}

function truncate(process: LinuxProcess, address: number, size: number): Answer {
  if (size < 0) return "EINVAL";
  return onPath(process, HERE, address, (path) => {
    const file = openDevice(path, OPEN.writeOnly) ?? openOnDisk(process, path, OPEN.writeOnly, 0);
    if (typeof file === "string") return file;
    if (typeof file.source !== "number") return "EINVAL";
    const error = process.disk.resize(file.source, size);
    process.disk.close(file.source);
    return error;
  });
}

/** Links are always followed, so no path is seen to be one. */
function readLink(process: LinuxProcess, folder: number, address: number): Answer {
  return onPath(process, folder, address, (path) => {
    const status = path.startsWith("/proc/") ? "ENOENT" : process.disk.status(path);
    return typeof status === "string" ? status : "EINVAL";
  });
}

function changeFolder(process: LinuxProcess, address: number): Answer {
  return onPath(process, HERE, address, (path) => {
    const found = process.disk.fullPath(path);
    if (typeof found === "string") return found;
    const status = process.disk.status(found.path);
    if (typeof status === "string" || status.kind !== "folder") return "ENOTDIR";
    process.state.folder = `${found.path}/`;
    return 0;
  });
}

function putFolder(process: LinuxProcess, address: number, room: number): Answer {
  const found = process.disk.fullPath(process.state.folder || ".");
  if (typeof found === "string") return found;
  const bytes = process.machine.encodeText(`${found.path}\0`);
  if (bytes.length > room >>> 0) return "ERANGE";
  process.putBytes(address, bytes);
  return bytes.length;
}

function listFolder(process: LinuxProcess, file: OpenDescription, address: number, room: number): Answer {
  const { machine } = process;
  machine.memory.require(address, room >>> 0, "store");
  if (file.kind !== "folder") return "ENOTDIR";
  const listed = (file.position > 0 && file.entries) || process.disk.list(file.path);
  if (typeof listed === "string") return listed;
  file.entries = listed;
  const entries = [{ name: ".", kind: "folder" } as const, { name: "..", kind: "folder" } as const, ...listed];
  let used = 0;
  for (const { name, kind } of entries.slice(file.position)) {
    const text = machine.encodeText(name);
    const entry = new Uint8Array(8 * Math.ceil((ENTRY.name + text.length + 1) / 8));
    if (used + entry.length > room) return used || "EINVAL";
    const fields = new DataView(entry.buffer);
    file.position++;
    fields.setUint32(ENTRY.identity, file.position, true);
    fields.setUint32(ENTRY.next, file.position, true);
    fields.setUint16(ENTRY.size, entry.length, true);
    fields.setUint8(ENTRY.type, TYPES[kind]);
    entry.set(text, ENTRY.name);
    process.putBytes(address + used, entry);
    used += entry.length;
  }
  return used;
}

const [FIRST, SECOND] = [[stringIn(A0)], [stringIn(A1)]];

// prettier-ignore
export const PATH_CALLS: readonly LinuxCall[] = [
  { number: 4005, name: "open", takes: ["path", "flags", "mode"], does: "Opens a file, and gives a descriptor", buffers: FIRST,
    run: (p, path, flags, mode) => open(p, HERE, path, flags, mode) },
  { number: 4008, name: "creat", takes: ["path", "mode"], does: "Makes an empty file, and gives a descriptor", buffers: FIRST,
    run: (p, path, mode) => open(p, HERE, path, OPEN.writeOnly | OPEN.create | OPEN.truncate, mode) },
  { number: 4010, name: "unlink", takes: ["path"], does: "Removes a file", buffers: FIRST,
    run: (p, path) => remove(p, HERE, path, 0) },
  { number: 4012, name: "chdir", takes: ["path"], does: "Changes the program's own folder", buffers: FIRST, run: changeFolder },
  { number: 4033, name: "access", takes: ["path", "mode"], does: "Says whether a file can be used", buffers: FIRST,
    run: (p, path, mode) => access(p, HERE, path, mode) },
  { number: 4038, name: "rename", takes: ["path", "new path"], does: "Renames a file", buffers: [...FIRST, ...SECOND],
    run: (p, from, to) => rename(p, HERE, from, HERE, to) },
  { number: 4039, name: "mkdir", takes: ["path", "mode"], does: "Makes a folder", buffers: FIRST,
    run: (p, path, mode) => makeFolder(p, HERE, path, mode) },
  { number: 4040, name: "rmdir", takes: ["path"], does: "Removes an empty folder", buffers: FIRST,
    run: (p, path) => remove(p, HERE, path, AT.removeFolder) },
  { number: 4060, name: "umask", takes: ["mask"], does: "Sets the permissions that new files lack",
    run: ({ state }, mask) => { const old = state.creationMask; state.creationMask = mask & 0o777; return old; } },
  { number: 4085, name: "readlink", takes: ["path", "buffer", "size"], does: "Fails: links are always followed", buffers: FIRST,
    run: (p, path) => readLink(p, HERE, path) },
  { number: 4092, name: "truncate", takes: ["path", "size"], does: "Sets a file's size", buffers: FIRST, run: truncate },
  { number: 4203, name: "getcwd", takes: ["buffer", "size"], does: "Gives the path of the program's own folder", run: putFolder },
  { number: 4211, name: "truncate64", takes: ["path", "unused", "low size", "high size"], does: "Sets a file's size", buffers: FIRST,
    run: (p, path, _, low, high) => truncate(p, path, joinWords(low, high)) },
  { number: 4219, name: "getdents64", takes: ["descriptor", "buffer", "size"], does: "Lists a folder", run: onFile(listFolder) },
  { number: 4288, name: "openat", takes: ["folder", "path", "flags", "mode"], does: "Opens a file, and gives a descriptor", buffers: SECOND, run: open },
  { number: 4289, name: "mkdirat", takes: ["folder", "path", "mode"], does: "Makes a folder", buffers: SECOND, run: makeFolder },
  { number: 4294, name: "unlinkat", takes: ["folder", "path", "flags"], does: "Removes a file or an empty folder", buffers: SECOND, run: remove },
  { number: 4295, name: "renameat", takes: ["folder", "path", "new folder", "new path"], does: "Renames a file", buffers: SECOND, run: rename },
  { number: 4298, name: "readlinkat", takes: ["folder", "path", "buffer", "size"], does: "Fails: links are always followed", buffers: SECOND, run: readLink },
  { number: 4300, name: "faccessat", takes: ["folder", "path", "mode"], does: "Says whether a file can be used", buffers: SECOND, run: access },
  { number: 4366, name: "statx", takes: ["folder", "path", "flags", "fields", "result"], does: "Gives a file's kind, size and time", buffers: SECOND, run: describe },
  { number: 4439, name: "faccessat2", takes: ["folder", "path", "mode"], does: "Says whether a file can be used", buffers: SECOND, run: access },
];
