// From the names on the command line to a project, as the page takes it: see src/web/formats/given.ts.
import path from "node:path";
import { Loader, type SourceFiles } from "../../assembler/files/loader.js";
import { isAssemblyFile } from "../../assembler/files/paths.js";
import { filesNeededBy } from "../../assembler/files/selection.js";
import { Refusal } from "../../assembler/problems.js";
import { parseBitmap } from "../../program/bitmap.js";
import { Complaint } from "../../program/complaint.js";
import { partOf } from "../../program/settings.js";
import type { SourceFile } from "../../program/source.js";
import { kindOf, withSlashes } from "../files/disk.js";
import { isInside } from "../files/paths.js";
import { bundledProgram, openItem, openSource } from "../files/sources.js";
import { tellOfSource } from "../terminal/encoding-warnings.js";
import { cBehind, compiledAmong, compiledFrom } from "./compiled.js";
import { dataIn, type FolderData } from "./folder-data.js";
import type { WebFlags } from "./options.js";

/** What the names mean. It is settled at the start, since a file that goes missing must not change that. */
export interface Naming {
  /** A bundled program, when that is all that was named. */
  readonly example: string | undefined;
  readonly entries: readonly string[];
  /** Those of the entries that are folders. */
  readonly folders: readonly string[];
  readonly data: readonly string[];
  /** The entries are C, or an executable. */
  readonly isCompiled?: boolean;
}

export type GivenFile = { readonly path: string } & ({ readonly text: string } | { readonly base64: string });

export interface FoundFiles extends FolderData {
  /** With whole paths. Sources have text, and data has bytes. */
  readonly files: readonly GivenFile[];
  /** The folder that the page's paths start from. */
  readonly top: string;
  /** The whole path of the file that stands for the entries, if they are compiled. */
  readonly executable?: string | undefined;
}

export function namingOf(names: readonly string[], { input }: WebFlags): Naming {
  if (names.length === 1 && bundledProgram(names[0]!) && input === undefined)
    return { example: names[0], entries: [], folders: [], data: [] };
  // The first is source whatever it is called. Other names without .asm or .s are data for the program to open.
  const named = names.map((name) => bundledProgram(name) ?? name);
  const folders = named.filter((name) => kindOf(name) === "folder");
  const isSource = (name: string): boolean => folders.includes(name) || isAssemblyFile(path.basename(name));
  const compiled = compiledAmong(named);
  const entries = compiled ?? (named.some(isSource) ? named.filter(isSource) : named.slice(0, 1));
  const data = [...named.filter((name) => !entries.includes(name)), ...(input === undefined ? [] : [input])];
  return { example: undefined, entries, folders: compiled ? [] : folders, data, isCompiled: compiled !== undefined };
}

export function find(naming: Naming, disk: SourceFiles, encoding: string | undefined): FoundFiles {
  if (naming.entries.length === 0) return { files: [], top: "", data: [], leftOut: [] };
  const compiled = naming.isCompiled ? compiledFrom(naming.entries, disk) : undefined;
  const sources = compiled?.sources ?? sourcesOf(naming.entries, new Loader(disk, encoding));
  const withC = compiled ? sources : [...sources, ...cBehind(sources, naming.entries, disk)];
  const { data, leftOut } = dataIn(naming.folders, sources);
  const files = [
    ...withC.map(({ path: name, text }) => ({ path: path.resolve(name), text })),
    ...(compiled ? [compiled.executable] : []),
    ...[...data, ...naming.data].map(dataFileAt),
  ];
  // Data keeps its path from the working folder, if that is how the program will ask for it.
  const isAskedFor = (name: string): boolean => sources.some(({ text }) => text.includes(`${pathFrom(".", name)}"`));
  const needsWorkingFolder = naming.data.length > 0 || data.some(isAskedFor);
  const top = commonFolder([...files.map((file) => path.dirname(file.path)), ...(needsWorkingFolder ? ["."] : [])]);
  const once = files.filter((file, i) => files.findIndex((other) => other.path === file.path) === i);
  return {
    files: once,
    top,
    executable: compiled?.executable.path,
    data,
    leftOut: leftOut.filter((name) => !once.some((file) => file.path === path.resolve(name))),
  };
}

export function dataFileAt(name: string): GivenFile {
  return { path: path.resolve(name), base64: Buffer.from(openSource(name).content).toString("base64") };
}

export function givenOf(
  { example, entries, folders }: Naming,
  { files, top, executable }: FoundFiles,
  flags: WebFlags,
): object | undefined {
  const { seed, input } = flags;
  const settings = { ...partOf(flags, "project"), seed: seed?.toString() };
  const bitmap = flags.bitmap === undefined ? undefined : parseBitmap(flags.bitmap);
  if (entries.length === 0) return example === undefined ? undefined : { example, settings, bitmap };
  return {
    name: path.basename(path.resolve(entries[0]!)),
    files: files.map((file) => ({ ...file, path: pathFrom(top, file.path) })),
    entries: (executable ? [executable] : entries).map((name) =>
      folders.includes(name) ? `${pathFrom(top, name) || "."}/` : pathFrom(top, name),
    ),
    settings: { ...settings, input: input && pathFrom(top, input) },
    bitmap,
  };
}

function pathFrom(folder: string, name: string): string {
  return withSlashes(path.relative(folder, name));
}

/** No source leaves the disk unless `run` would use it. */
function sourcesOf(entries: readonly string[], loader: Loader): SourceFile[] {
  const named = entries.flatMap(openItem).map((source) => {
    try {
      return loader.open(source);
    } catch (thrown) {
      throw thrown instanceof Refusal ? new Complaint(thrown.diagnostic.message, thrown.diagnostic.hint) : thrown;
    }
  });
  const files = filesNeededBy(named, loader);
  files.forEach(tellOfSource);
  return files;
}

function commonFolder(folders: readonly string[]): string {
  let top = path.resolve(folders[0]!);
  while (top !== path.dirname(top) && !folders.every((folder) => isInside(top, folder))) top = path.dirname(top);
  return top;
}
