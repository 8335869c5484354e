// How a saved program stands to the files on disk that it came from, and what it becomes when they are read again.
import { fingerprintOf } from "../../assembler/files/fingerprint.js";
import { normalize, partsOf } from "../../assembler/files/paths.js";
import { withLinesFollowed } from "./breakpoints.js";
import { entryFiles, hasChosenBitmap, withChangedComment } from "./entry.js";
import { fileAt } from "./files.js";
import { NO_FILE, type Served } from "./given.js";
import type { Project, ProjectFile } from "./project.js";
import { withPathsRenamed, type DiskFile, type Saved } from "./store.js";

const fingerprints = new WeakMap<ProjectFile, string>();

export function fingerprint(file: ProjectFile): string {
  if (!fingerprints.has(file)) fingerprints.set(file, fingerprintOf("text" in file ? file.text : file.base64));
  return fingerprints.get(file)!;
}

export function wholePath(folder: string, path: string): string {
  return normalize(`${folder.replace(/\/$/, "")}/${path}`);
}

function pathFrom(folder: string, whole: string): string {
  const [from, to] = [partsOf(folder), partsOf(whole)];
  while (from.length > 0 && from[0] === to[0]) for (const parts of [from, to]) parts.shift();
  return "../".repeat(from.length) + to.join("/");
}

export function diskFileOf({ disk }: Saved, path: string): DiskFile | undefined {
  return disk && fileAt(disk.files, path);
}

function isEdited(saved: Saved, file: ProjectFile): boolean {
  return diskFileOf(saved, file.path)?.base !== fingerprint(file);
}

/** Those that the disk does not have as they are here. A program that did not come from the disk has none. */
export function unsavedFiles(saved: Saved): ProjectFile[] {
  return saved.disk
    ? saved.project.files.filter((file) => isEdited(saved, file) || diskFileOf(saved, file.path)?.found)
    : [];
}

/** Those of the saved program's files that are also among `others`, whose paths start from `folder`. */
export function sharedFiles(saved: Saved, folder: string, others: readonly ProjectFile[]): ProjectFile[] {
  const { disk, project } = saved;
  const wanted = new Set(others.map(({ path }) => wholePath(folder, path)));
  return disk ? project.files.filter(({ path }) => wanted.has(wholePath(disk.folder, path))) : [];
}

/** Whether the saved program came from, or has, one of the files to start from. It may since have been renamed in the page. */
export function isSameProgram(saved: Saved, given: Project, folder: string): boolean {
  const { disk, project } = saved;
  const wanted = new Set(entryFiles(given).map(({ path }) => wholePath(folder, path)));
  return (
    disk !== undefined && [...disk.files, ...project.files].some(({ path }) => wanted.has(wholePath(disk.folder, path)))
  );
}

export function commandOf({ entries, settings }: Project, folder: string): string {
  return fingerprintOf(JSON.stringify([folder, entries, settings]));
}

/** Edits are kept, and all else is as the disk now has it. What was set in the page stays until the command changes. */
export function withDisk(earlier: Saved, given: Project, { folder, gone }: Pick<Served, "folder" | "gone">): Saved {
  const saved = startingFrom(folder, earlier);
  // One that Save has asked about counts as edited until the question is answered.
  const edited = unsavedFiles(saved).filter(
    (file) => isEdited(saved, file) || diskFileOf(saved, file.path)?.found === "changed",
  );
  const isGone = (path: string): boolean => gone.includes(wholePath(folder, path));
  const pairs = given.files.map((theirs): [ProjectFile, DiskFile] => {
    const { path } = theirs;
    const ours = edited.find((file) => file.path === path && fingerprint(file) !== fingerprint(theirs));
    const base = ours ? (diskFileOf(saved, path)?.base ?? NO_FILE) : fingerprint(theirs);
    const found = isGone(path) ? "gone" : base === fingerprint(theirs) ? undefined : "changed";
    return [ours ?? theirs, { path, base, found }];
  });
  const others = edited.filter(({ path }) => !fileAt(given.files, path));
  const files = [...pairs.map(([file]) => file), ...others];
  const diskFiles = [
    ...pairs.map(([, diskFile]) => diskFile),
    ...others
      .flatMap(({ path }) => diskFileOf(saved, path) ?? [])
      .map((each): DiskFile => ({ ...each, found: isGone(each.path) ? "gone" : undefined })),
  ];

  const has = (path: string): boolean => fileAt(files, path) !== undefined;
  const command = commandOf(given, folder);
  const isSameCommand = saved.disk?.command === command;
  const { name, entries, settings } = isSameCommand ? saved.project : given;
  const canRun = entries.length > 0 && entries.every((entry) => entry.endsWith("/") || has(entry));
  const project = { ...saved.project, name, files, settings, entries: canRun ? entries : given.entries };
  const shown = has(saved.shown) ? saved.shown : files[0]!.path;
  return {
    ...saved,
    origin: undefined,
    project: hasChosenBitmap(given) ? { ...project, bitmap: given.bitmap } : withChangedComment(saved.project, project),
    disk: { folder, command, files: diskFiles },
    breakpoints: withLinesFollowed(saved.breakpoints, saved.project.files, files),
    tabs: [...new Set([...saved.tabs.filter(has), shown])],
    shown,
  };
}

/** The folder changes with the command, and when a source comes to include a file from further up. */
function startingFrom(folder: string, saved: Saved): Saved {
  const { disk } = saved;
  if (!disk || disk.folder === folder) return saved;
  const renamed = (path: string): string => pathFrom(folder, wholePath(disk.folder, path));
  const files = disk.files.map((file) => ({ ...file, path: renamed(file.path) }));
  return { ...withPathsRenamed(saved, renamed), disk: { ...disk, folder, files } };
}
