// A project as the assembler and the debugger see it.
import { assemble, type Assembled, type AssemblerOptions, type SourceItem } from "../../assembler/assemble.js";
import type { Source, SourceFiles } from "../../assembler/files/loader.js";
import { folderOf, isAssemblyFile, normalize } from "../../assembler/files/paths.js";
import { checkOptionsOf } from "../../checks/names.js";
import type { SessionOptions } from "../../debugger/session.js";
import { DEVICE_NAMES } from "../../program/devices.js";
import { partOf } from "../../program/settings.js";
import { executableAmong } from "../../runner/executable/load.js";
import { ExecutableFiles } from "../../runner/executable/files.js";
import { MemoryFiles } from "../../runner/memory-files.js";
import { randomSeed } from "../../runner/build.js";
import { executableOf } from "../formats/compiled.js";
import { bytesOf, fileAt, textOf } from "../formats/files.js";
import type { Project, ProjectFile } from "../formats/project.js";

/** The part of a project that decides how it runs. */
export type Build = Pick<Project, "files" | "entries" | "settings"> & {
  /** A bitmap display that lies over the devices' registers. */
  readonly overDevices?: string | undefined;
};

function sourceFilesOf(files: readonly ProjectFile[]): Required<Omit<SourceFiles, "standIn">> {
  const byPath = new Map(files.map((file) => [file.path, file]));
  return {
    read: (path) => {
      const file = byPath.get(normalize(path));
      return file && (textOf(file) ?? bytesOf(file));
    },
    list: (folder) => {
      const start = normalize(folder) && `${normalize(folder)}/`;
      const inside = files.filter(({ path }) => path.startsWith(start));
      return [...new Set(inside.map(({ path }) => path.slice(start.length).split("/")[0]!))].toSorted();
    },
  };
}

export function itemsOf({ files, entries }: Pick<Build, "files" | "entries">): SourceItem[] {
  const sources = sourceFilesOf(files);
  const open = (path: string): Source[] => {
    const content = sources.read(path);
    return content === undefined ? [] : [{ path: normalize(path), content }];
  };
  return entries.flatMap((entry): SourceItem[] => {
    if (entry !== folderOf(entry)) return open(entry);
    const names = sources.list(entry).filter(isAssemblyFile);
    return [names.flatMap((name) => open(entry + name))];
  });
}

export function assemblerOptionsOf({ files, settings }: Build): AssemblerOptions {
  return { ...partOf(settings, "assembling"), files: sourceFilesOf(files), linkNeighbours: true };
}

export function assembleBuild(build: Build): Assembled {
  const items = itemsOf(build);
  return executableAmong(items.flat(), sourceFilesOf(build.files)) ?? assemble(items, assemblerOptionsOf(build));
}

export function seedFor({ settings: { seed } }: Build): bigint {
  return seed === "" ? randomSeed() : BigInt(seed);
}

/** The working folder may be meant as the project's top, or as the folder of its first source. */
function pathsMeantBy(name: string, entries: Build["entries"]): string[] {
  return ["", folderOf(entries[0] ?? "")].map((folder) => normalize(folder + name));
}

/** The first of them that the project has. */
function bytesAt(files: Build["files"], paths: readonly string[]): Uint8Array | undefined {
  const [file] = paths.flatMap((path) => fileAt(files, path) ?? []);
  return file && bytesOf(file);
}

/** What a running program sees: the project's files, under those that it has written. Its writes change no source. */
export function filesFor({ files, entries }: Build): MemoryFiles {
  return new MemoryFiles((path) => bytesAt(files, [path]), {
    pathOf: (name, exists) => (pathsMeantBy(name, entries).find(exists) ?? normalize(name)) || undefined,
    mostFiles: Infinity,
    countsWrites: false,
  });
}

/** The file that stands for the keyboard, if Settings names one. */
export function inputFileOf({ files, settings }: Build): ProjectFile | undefined {
  return fileAt(files, settings.input);
}

export function optionsFor(build: Build, files: MemoryFiles): SessionOptions {
  const disk = new ExecutableFiles(new MemoryFiles((name) => bytesAt(build.files, pathsMeantBy(name, build.entries))));
  return {
    ...build.settings,
    host: { now: Date.now, open: (name, mode) => files.open(name, mode), files: disk },
    onRestart: () => disk.reset(),
    bitmap: build.overDevices,
    seed: seedFor(build),
    // The checks are for assembly that a person wrote.
    check: executableOf(build) ? undefined : checkOptionsOf(build.settings),
    devices: build.settings.devices ?? DEVICE_NAMES,
    screen: { isTerminal: () => true, drawsKeypad: true },
    dialogWindows: true,
    keepsTranscript: true,
    hasLiveKeys: !inputFileOf(build),
    reassemble: () => assembleBuild(build),
  };
}
