// Puts new content in a file's place, whole or not at all.
import fs from "node:fs";
import path from "node:path";
import { attempt, realPathOf } from "../files/disk.js";

const MOST_LINKS = 40;
/** Where the system names a process's open files. */
const DESCRIPTORS = /^\/(?:dev\/fd|proc\/.*\/fd)\//;
/** The file may be written, but its folder may not, or it is mounted on its own, as in a container. */
const CANNOT_SWAP = ["EACCES", "EPERM", "EBUSY", "EROFS"];

/** The path that writing to this name would reach, through every link, even if nothing is there yet. */
export function targetOf(name: string, links = 0): string {
  const parent = path.dirname(name);
  if (parent === name) return path.resolve(name);
  const folder = realPathOf(parent) ?? targetOf(parent, links);
  const file = path.join(folder, path.basename(name));
  const link = links < MOST_LINKS && !DESCRIPTORS.test(file) ? attempt(() => fs.readlinkSync(file)) : undefined;
  // Not `path.join`, which would cancel a `..` against a folder that is itself a link.
  return link === undefined ? file : targetOf(path.isAbsolute(link) ? link : folder + path.sep + link, links + 1);
}

/** A device, a pipe or an open descriptor has to be written where it is. */
export function canBeSwapped(target: string, old: fs.Stats): boolean {
  return old.isFile() && !DESCRIPTORS.test(target);
}

export function temporaryBeside(target: string): string {
  return path.join(path.dirname(target), `.mips-run-${Math.random().toString(36).slice(2)}.tmp`);
}

export function replaceFile(target: string, content: string | Uint8Array): void {
  const old = fs.statSync(target, { throwIfNoEntry: false });
  if (old && !canBeSwapped(target, old)) return fs.writeFileSync(target, content);
  const temporary = temporaryBeside(target);
  try {
    fs.writeFileSync(temporary, content, { flag: "wx", mode: old?.mode, flush: old !== undefined });
    if (old) {
      attempt(() => fs.chownSync(temporary, old.uid, old.gid));
      attempt(() => fs.chmodSync(temporary, old.mode));
    }
    fs.renameSync(temporary, target);
  } catch (error) {
    attempt(() => fs.unlinkSync(temporary));
    if (!old || !(error instanceof Error && "code" in error && CANNOT_SWAP.includes(String(error.code)))) throw error;
    fs.writeFileSync(target, content);
  }
}
