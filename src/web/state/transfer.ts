// Files into and out of the browser.
import { normalize } from "../../assembler/files/paths.js";
import { isZipName } from "../../grader/handed-in/files.js";
import { Complaint } from "../../program/complaint.js";
import { isTooMuch, MOST_OPENED_FILES, TOO_MUCH, unpack, zipOf } from "../formats/archive.js";
import { bytesOf, nameOf } from "../formats/files.js";
import type { Project, ProjectFile } from "../formats/project.js";
import { fileFromBytes } from "./decoding.js";
import { warn } from "./notices.js";

/** A zip also tells the program's name, and perhaps its settings. */
export type FileTaker = (files: ProjectFile[], known?: Partial<Project>) => void;

type Picked = readonly [path: string, file: File];

export function download(name: string, content: Uint8Array<ArrayBuffer> | string): void {
  const link = document.createElement("a");
  link.href = URL.createObjectURL(new Blob([content], { type: "application/octet-stream" }));
  link.download = nameOf(name);
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
}

export function downloadProject(project: Project): void {
  const { name, files } = project;
  if (files.length === 1) return download(files[0]!.path, bytesOf(files[0]!));
  // A program's name is no path, and may have what a file's name may not.
  download(`${name.replace(/[\\/:*?"<>|]/g, "-")}.zip`, zipOf(project));
}

export function pickFiles(use: FileTaker): void {
  const input = Object.assign(document.createElement("input"), { type: "file", multiple: true });
  const picked = (): Picked[] => Array.from(input.files ?? [], (file) => [file.name, file]);
  input.addEventListener("change", () => void read(picked(), use));
  input.click();
}

/** Folders are read whole. */
export async function takeDropped({ items }: DataTransfer, use: FileTaker): Promise<void> {
  // The items are gone once the event has been handled.
  const dropped = Array.from(items, (item) => item.webkitGetAsEntry() ?? item.getAsFile());
  const picked: Picked[] = [];
  for (const each of dropped) {
    if (each instanceof File) picked.push([each.name, each]);
    else if (each) await collect(each, dropped.length === 1 && each.isDirectory ? "" : each.name, picked);
  }
  await read(picked, use);
}

const isFile = (entry: FileSystemEntry): entry is FileSystemFileEntry => entry.isFile;
const isFolder = (entry: FileSystemEntry): entry is FileSystemDirectoryEntry => entry.isDirectory;

async function collect(entry: FileSystemEntry, path: string, picked: Picked[]): Promise<void> {
  if (entry.name.startsWith(".") || picked.length > MOST_OPENED_FILES) return;
  if (isFile(entry)) picked.push([path, await new Promise((resolve, reject) => entry.file(resolve, reject))]);
  if (!isFolder(entry)) return;
  const reader = entry.createReader();
  const more = (): Promise<FileSystemEntry[]> => new Promise((resolve, reject) => reader.readEntries(resolve, reject));
  for (let children; (children = await more()).length > 0;)
    for (const child of children) await collect(child, normalize(`./${path}/${child.name}`), picked);
}

async function read(picked: readonly Picked[], use: FileTaker): Promise<void> {
  if (isTooMuch(picked.map(([, file]) => file))) return warn(TOO_MUCH);
  const [only] = picked.length === 1 ? picked : [];
  if (only && isZipName(only[0])) return readZip(only, use);
  const files = new Map<string, ProjectFile>();
  for (const [path, file] of picked) {
    try {
      files.set(path, await fileFromBytes(path, new Uint8Array(await file.arrayBuffer())));
    } catch {
      warn(`${path} could not be read.`);
    }
  }
  if (files.size > 0) use([...files.values()].toSorted((a, b) => a.path.localeCompare(b.path)));
}

/** Whole or not at all: a program that lacks a file would only puzzle. */
async function readZip([name, zip]: Picked, use: FileTaker): Promise<void> {
  try {
    const { files, setup } = unpack(name, new Uint8Array(await zip.arrayBuffer()));
    const decoded = await Promise.all([...new Map(files)].map(([path, bytes]) => fileFromBytes(path, bytes)));
    use(decoded, { ...setup, name: nameOf(name).replace(/(.)\.zip$/i, "$1") });
  } catch (error) {
    warn(error instanceof Complaint ? error.message : `${name} could not be read.`);
  }
}
