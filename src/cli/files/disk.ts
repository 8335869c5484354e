// The real file system, as the assembler and the running program each see it.
import fs from "node:fs";
import { basename, dirname, resolve, sep } from "node:path";
import type { SourceFiles } from "../../assembler/files/loader.js";
import { LIMITS } from "../../assembler/limits.js";
import { Complaint } from "../../program/complaint.js";
import { quote } from "../../program/diagnostic.js";
import type { Host, OpenFile, OpenMode } from "../../syscalls/service.js";
import { noteRead } from "./reads.js";

const REASONS: Readonly<Record<string, string>> = {
  ENOENT: "there is no such file or folder",
  ENOTDIR: "part of its path is not a folder",
  EACCES: "permission is denied",
  EPERM: "permission is denied",
  EISDIR: "it is a folder",
  EEXIST: "there is a file of that name",
  ENOSPC: "the disk is full",
  EDQUOT: "your share of the disk is full",
  EFBIG: "the file would be too large",
  EROFS: "the disk is read-only",
  ELOOP: "its links go round in a circle",
  ENAMETOOLONG: "the name is too long",
  EPIPE: "its reader has gone",
};

export function reasonOf(error: unknown): string {
  if (!(error instanceof Error)) return String(error);
  return ("code" in error ? REASONS[String(error.code)] : undefined) ?? error.message;
}

export function attempt<T>(action: () => T): T | undefined {
  try {
    return action();
  } catch {
    return undefined;
  }
}

/** If the action fails, this throws a `Complaint`: "cannot", the deed, and the reason. */
export function orComplain<T>(deed: string, action: () => T): T {
  try {
    return action();
  } catch (error) {
    throw new Complaint(`cannot ${deed}: ${reasonOf(error)}`);
  }
}

export const realPathOf = (path: string): string | undefined => attempt(() => fs.realpathSync.native(path));

/** Windows takes these too, and no shell reads them as an escape. */
export const withSlashes = (path: string): string => path.replaceAll(sep, "/");

export function kindOf(path: string): "file" | "folder" | "other" | undefined {
  const stats = attempt(() => fs.statSync(path));
  return stats && (stats.isFile() ? "file" : stats.isDirectory() ? "folder" : "other");
}

export function listFolder(folder: string): string[] {
  return attempt(() => fs.readdirSync(folder || ".").toSorted()) ?? [];
}

export interface ReadOptions {
  readonly most?: number;
  /** False for a mere look, after which the file may still be replaced. */
  readonly isNoted?: boolean;
}

/** Stops just past the limit, so that a huge or endless file is refused without being read. */
export function readSource(path: string, { most = LIMITS.sourceBytes, isNoted = true }: ReadOptions = {}): Uint8Array {
  const descriptor = fs.openSync(path, "r");
  if (isNoted) noteRead(path);
  try {
    const bytes = new Uint8Array(Math.min(fs.fstatSync(descriptor).size || Infinity, most) + 1);
    let size = 0;
    for (let count = 1; count > 0 && size < bytes.length; size += count)
      count = fs.readSync(descriptor, bytes, size, bytes.length - size, null);
    return bytes.subarray(0, size);
  } finally {
    fs.closeSync(descriptor);
  }
}

/** Not a device or a pipe, which could keep the reader waiting. */
export function readIfFile(path: string): Uint8Array | undefined {
  return kindOf(path) === "file" ? attempt(() => readSource(path)) : undefined;
}

export const SOURCE_FILES: SourceFiles = { read: readIfFile, list: listFolder };

const FLAGS: Readonly<Record<OpenMode, string>> = { read: "r", write: "w", append: "a", update: "r+" };

function open(written: string, mode: OpenMode): OpenFile | undefined {
  // A relative path written on Windows, unless a file really has that name.
  const path = kindOf(written) ? written : written.replaceAll("\\", "/");
  const descriptor = kindOf(path) === "folder" ? undefined : attempt(() => fs.openSync(path, FLAGS[mode]));
  if (descriptor === undefined) return undefined;
  noteRead(path);
  return {
    read: (most) => {
      // A small one comes from a pool, which matters to a program that reads a byte at a time.
      const bytes = Buffer.allocUnsafe(most);
      return attempt(() => bytes.subarray(0, fs.readSync(descriptor, bytes)));
    },
    write: (bytes) => attempt(() => fs.writeSync(descriptor, bytes)),
    close: () => attempt(() => fs.closeSync(descriptor)),
  };
}

function whyNotOpened(written: string, mode: OpenMode, source: string | undefined): string[] {
  const path = written.replaceAll("\\", "/");
  const [folder, name] = [dirname(resolve(path)), basename(path)];
  if (/^[a-z]:\//i.test(path) && process.platform !== "win32") return ["That is a path on a Windows computer."];
  if (kindOf(path) === "folder") return ["That is a folder."];
  if (kindOf(path) || (mode !== "read" && kindOf(folder) === "folder"))
    return [`The system does not let it be ${mode === "read" ? "read" : "written"}.`];
  const reasons = [
    kindOf(folder) === "folder" ? `There is no such file in ${folder}.` : `There is no folder ${folder}.`,
  ];
  const alike = listFolder(folder).find((each) => each.toLowerCase() === name.trim().toLowerCase());
  if (alike !== undefined) return [...reasons, `There is one named ${quote(alike)}.`];
  if (source === undefined || !kindOf(resolve(dirname(source), path))) return reasons;
  const advice = `A name is looked for from where the command was run, and the file is beside the source: run it in ${resolve(dirname(source))}.`;
  return [...reasons, advice];
}

export const HOST: Host = { now: Date.now, open, whyNotOpened };
