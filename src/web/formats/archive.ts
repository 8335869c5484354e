// A project as a zip. It is just the files, unless they alone would open as another program: then a note says the rest.
import { strFromU8, strToU8, unzipSync, zipSync } from "fflate";
import * as v from "valibot";
import { normalize } from "../../assembler/files/paths.js";
import { LIMITS } from "../../assembler/limits.js";
import { DAMAGED, openZip, safePath } from "../../grader/handed-in/zip.js";
import { Complaint } from "../../program/complaint.js";
import { projectFrom } from "./entry.js";
import { bytesOf, unusedName } from "./files.js";
import { PROJECT, type Project } from "./project.js";
import { attempt } from "./store.js";

export const MOST_OPENED_FILES = 500;
export const TOO_MUCH = `That is too much to open: the limit is ${MOST_OPENED_FILES} files, and ${LIMITS.sourceBytes >> 20} MiB in all.`;

export function isTooMuch(files: readonly { readonly size: number }[]): boolean {
  return files.length > MOST_OPENED_FILES || files.reduce((sum, { size }) => sum + size, 0) > LIMITS.sourceBytes;
}

const VERSION = 1;
const NOTE_PATH = ".mips-run.json";
const MOST_NOTE_BYTES = 1 << 20;
const NOTE = v.object({
  version: v.literal(VERSION),
  ...v.omit(PROJECT, ["name", "files"]).entries,
  /** Files of the program's own that would be taken for litter. */
  hidden: v.optional(v.array(v.string()), []),
});

/** All of a project but its name and files. */
export type Setup = Omit<Project, "name" | "files">;

const setupOf = ({ entries, settings, bitmap, models }: Setup): Setup => ({ entries, settings, bitmap, models });

/** A name from a link must not lead out of the folder that the archive is unpacked in. */
const inside = (path: string): string => normalize(path).replace(/^(?:\.\.\/|\/|\w:)+/, "");

export function zipOf(project: Project): Uint8Array<ArrayBuffer> {
  const taken = [NOTE_PATH, ...project.files.map(({ path }) => path)];
  const contents = project.files.map((file) => {
    const path =
      inside(file.path) === file.path && file.path !== NOTE_PATH ? file.path : unusedName(inside(file.path), taken);
    taken.push(path);
    return [path, bytesOf(file)] as const;
  });
  const setup = setupOf(project);
  const hidden = contents.map(([path]) => path).filter((path) => safePath(path) === undefined);
  const isPlain = hidden.length === 0 && JSON.stringify(setup) === JSON.stringify(setupOf(projectFrom(project.files)));
  const note = isPlain ? [] : [[NOTE_PATH, strToU8(JSON.stringify({ version: VERSION, ...setup, hidden }))] as const];
  return zipSync(Object.fromEntries([...contents, ...note])).slice();
}

export interface OpenedArchive {
  readonly files: readonly (readonly [path: string, bytes: Uint8Array])[];
  readonly setup: Setup | undefined;
}

/** The limits are checked before anything is unpacked. Hidden files are passed over, unless the note lists them. */
export function unpack(name: string, bytes: Uint8Array): OpenedArchive {
  const note = attempt(() => noteIn(bytes));
  const zip = openZip(bytes, MOST_OPENED_FILES, new Set(note?.hidden.map(inside)));
  if (!zip) throw new Complaint(`${name} ${DAMAGED}.`);
  if (isTooMuch(zip.entries)) throw new Complaint(TOO_MUCH);
  const files = zip.read(zip.entries.filter(({ path }) => !path.endsWith("/"))).map((file) => {
    if ("problem" in file) throw new Complaint(`In ${name}, ${file.path} ${file.problem}.`);
    return [file.path, file.content] as const;
  });
  if (files.length === 0) throw new Complaint(`${name} has no files in it.`);
  return { files, setup: note && setupOf(note) };
}

function noteIn(bytes: Uint8Array): v.InferOutput<typeof NOTE> {
  let isFound = false;
  const found = unzipSync(bytes, {
    filter: ({ name, originalSize }) => !isFound && (isFound = name === NOTE_PATH) && originalSize <= MOST_NOTE_BYTES,
  });
  return v.parse(NOTE, JSON.parse(strFromU8(found[NOTE_PATH]!)));
}
