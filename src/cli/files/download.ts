// A class as a learning platform hands it out: one zip, or the folder that it was unpacked to.
import fs from "node:fs";
import path from "node:path";
import { closest, didYouMean } from "../../assembler/suggest.js";
import {
  HANDED_IN_LIMITS,
  inMiB,
  isLitter,
  readWithin,
  type Entry,
  type HandedFile,
  type FileStore,
} from "../../grader/handed-in/files.js";
import { studentsIn, type Student } from "../../grader/handed-in/students.js";
import { TOO_MANY_FILES } from "../../grader/handed-in/unpacking.js";
import { isZip, openZip } from "../../grader/handed-in/zip.js";
import { Complaint } from "../../program/complaint.js";
import { grouped } from "../../program/diagnostic.js";
import { attempt, kindOf, listFolder, orComplain, readSource, reasonOf } from "./disk.js";

const { downloadBytes, downloadFiles } = HANDED_IN_LIMITS;

export class Download {
  readonly students: readonly Student[];
  private readonly store: FileStore;

  /** `isOurs` tells the teacher's own files in a folder, such as the suite, from a student's. */
  constructor(
    private readonly given: string,
    isOurs?: (file: string) => boolean,
  ) {
    const isFolder = kindOf(given) === "folder";
    this.store = isFolder ? folderStore(given, entriesIn(given, Infinity, downloadFiles, isOurs)) : zipStore(given);
    if (this.store.entries.length > downloadFiles)
      throw new Complaint(`${given} has too many files: the limit is ${grouped(downloadFiles)}`);
    this.students = studentsIn(this.store.entries, !isFolder);
    if (this.students.length === 0) throw new Complaint(`${given} has no submissions`);
  }

  /** What `--student` takes: the platform's number if that is enough, since any shell can pass it. */
  keyOf({ id, name }: Student): string {
    const isEnough = id !== undefined && this.students.filter((each) => [each.id, each.name].includes(id)).length === 1;
    return isEnough ? id : name;
  }

  find(key: string): Student {
    const { students } = this;
    const wanted = key.normalize();
    const named = students.filter(({ name }) => name.normalize() === wanted);
    const found =
      named.length > 0 ? named : students.filter(({ id, name }) => id === key || name === `${wanted} (${id})`);
    if (found.length === 1) return found[0]!;
    const names = (found.length > 0 ? found : students).map(({ name }) => name);
    if (found.length > 1)
      throw new Complaint(`${this.given} has more than one ${key}`, `They are ${names.join(", ")}.`);
    const hint = didYouMean(closest(key, names)) ?? "Give the name or the number that the table of marks shows.";
    throw new Complaint(`${this.given} has no student ${key}`, hint);
  }

  filesOf({ files }: Student): HandedFile[] {
    const ownPaths = new Map([...files].map(([entry, own]) => [entry.path, own || "file"]));
    return readSubmission(this.store, [...files.keys()]).map((file) => ({
      ...file,
      path: ownPaths.get(file.path) ?? file.path,
    }));
  }
}

export function readSubmission(store: FileStore, entries: readonly Entry[]): HandedFile[] {
  return entries.length > HANDED_IN_LIMITS.files
    ? [{ path: "it", problem: TOO_MANY_FILES }]
    : readWithin(store, entries, HANDED_IN_LIMITS.bytes);
}

/** The least deep come first, and the list stops one past `most`. A link is listed, and never followed. */
export function entriesIn(root: string, deepest: number, most: number, isSkipped?: (file: string) => boolean): Entry[] {
  const entries: Entry[] = [];
  const folders = [{ folder: "", depth: 0 }];
  for (const { folder, depth } of folders)
    for (const name of listFolder(path.join(root, folder))) {
      const file = path.join(root, folder, name);
      if (isLitter(name) || isSkipped?.(file)) continue;
      const stats = attempt(() => fs.lstatSync(file));
      const entry = { path: folder + name + (stats?.isDirectory() ? "/" : ""), size: stats?.size ?? 0 };
      if (entries.push(entry) > most) return entries;
      if (stats?.isDirectory() && depth < deepest) folders.push({ folder: entry.path, depth: depth + 1 });
    }
  return entries;
}

export function folderStore(root: string, entries: readonly Entry[]): FileStore {
  const read = ({ path: own, size }: Entry): HandedFile => {
    const file = path.join(root, own);
    try {
      if (!fs.lstatSync(file).isFile()) return { path: own, problem: "is a link or a device, which is never opened" };
      return { path: own, content: readSource(file, { most: size, isNoted: false }) };
    } catch (error) {
      return { path: own, problem: `cannot be read: ${reasonOf(error)}` };
    }
  };
  return { entries, read: (wanted) => wanted.map(read) };
}

function zipStore(file: string): FileStore {
  const bytes = orComplain(`read ${file}`, () =>
    fs.statSync(file).size <= downloadBytes ? readSource(file, { most: downloadBytes }) : undefined,
  );
  if (!bytes || bytes.length > downloadBytes)
    throw new Complaint(
      `${file} is too large: the limit is ${inMiB(downloadBytes)}`,
      "Unpack it, and name the folder.",
    );
  const zip = openZip(bytes, downloadFiles);
  if (zip) return zip;
  throw isZip(bytes)
    ? new Complaint(`${file} is damaged, or was cut short`, "Download it again.")
    : new Complaint(`${file} is neither a zip nor a folder`, "Unpack any other kind of archive, and name the folder.");
}
