// From the files that were named to the page: at the start, and again when they may have changed.
import { computed, effect, signal, untracked } from "@preact/signals";
import { USUAL_BITMAP } from "../../program/bitmap.js";
import {
  commandOf,
  diskFileOf,
  fingerprint,
  isSameProgram,
  sharedFiles,
  unsavedFiles,
  wholePath,
  withDisk,
} from "../formats/disk.js";
import { withNotedBitmap } from "../formats/entry.js";
import { bytesOf, fileAt } from "../formats/files.js";
import type { GivenProgram, Served } from "../formats/given.js";
import type { Project } from "../formats/project.js";
import type { DiskFile, Saved } from "../formats/store.js";
import { fileFromBytes } from "./decoding.js";
import { EXAMPLES } from "./examples.js";
import { warn } from "./notices.js";
import { open } from "./opening.js";
import { record, newRecord, store } from "./project.js";
import { givenNow, served } from "./server.js";

const servedCommand = signal<string | undefined>(undefined);
/** Files that the disk was seen to have other text for, as they stood here then. */
const overtaken = signal<readonly DiskFile[]>([]);

const isServed = ({ disk }: Saved): boolean => disk !== undefined && disk.command === servedCommand.value;

/** The open program came from the disk by another command, so its files cannot be read again. */
export const isCutOff = computed(() => record.value.disk !== undefined && !isServed(record.value));

/** Those that have changed on disk since they were read or saved, where nothing else says so yet. */
export const outdated = computed(() =>
  overtaken.value.flatMap(({ path, base }) => {
    const now = diskFileOf(record.value, path);
    return isServed(record.value) && now?.base === base && !now.found ? path : [];
  }),
);

export async function programOf(given: GivenProgram): Promise<Project> {
  if ("example" in given) {
    const { project } = EXAMPLES.find(({ entry }) => entry === given.example)!;
    return { ...project, settings: given.settings, bitmap: given.bitmap ?? project.bitmap };
  }
  const files = await Promise.all(
    given.files.map(async (file) => ("text" in file ? file : fileFromBytes(file.path, bytesOf(file)))),
  );
  const noted = withNotedBitmap({ ...given, files, bitmap: USUAL_BITMAP });
  return { ...noted, bitmap: given.bitmap ?? noted.bitmap };
}

/** The page renames and deletes nothing on the disk, so such a file comes back, and may clash with its new self. */
function joined(earlier: Saved, given: Project, disk: Pick<Served, "folder" | "gone">): Saved {
  const saved = withDisk(earlier, given, disk);
  const dropped = earlier.disk?.files.filter(({ path }) => !fileAt(earlier.project.files, path)) ?? [];
  const isOnDisk = ({ path }: DiskFile): boolean =>
    fileAt(saved.project.files, path) !== undefined && diskFileOf(saved, path)?.found !== "gone";
  for (const { path } of dropped.filter(isOnDisk))
    warn(`${path} is back, because it is still on the disk. To be rid of it, rename or delete it there.`);
  return saved;
}

/** Brings the saved program for these sources up to date, whether or not it is the one to be opened. */
export function readDisk(given: Project, disk: Pick<Served, "folder" | "gone" | "trouble">): Saved {
  const { folder, gone, trouble } = disk;
  servedCommand.value = commandOf(given, folder);
  const all = store.list();
  const unsavedIn = (saved: Saved): string[] =>
    sharedFiles(saved, folder, given.files)
      .filter((file) => unsavedFiles(saved).includes(file))
      .map(({ path }) => path);
  const earlier =
    all.find((each) => isSameProgram(each, given, folder)) ??
    all.find(({ origin }) => origin === `given:${given.name}`);
  const saved = joined(earlier ?? newRecord(given), given, disk);
  store.write({ ...saved, savedAt: Date.now() });

  for (const other of all.filter((each) => each !== earlier)) {
    const { name } = other.project;
    // Version 1 kept edits under this name, and did not say where their files were.
    const isOldCopy = !earlier?.disk && !other.disk && name.startsWith(`${given.name} (edited)`);
    const paths = isOldCopy ? [given.name] : unsavedIn(other);
    if (paths.length > 0) warn(`“${name}”, in the menu of programs, has other edits to ${paths.join(", ")}.`);
  }
  // The strip over the editor tells of the file in front.
  for (const path of gone) if (path !== wholePath(folder, saved.shown)) warn(`${path} was moved or deleted.`);
  if (trouble && gone.length === 0) warn(`mips-run web could not read the sources again: ${trouble}.`);
  return saved;
}

/** Opens saved work. One that came from the named files is joined with them, as at a reload. */
export async function reopen(saved: Saved): Promise<void> {
  const given = isServed(saved) ? await givenNow() : undefined;
  const program = given && (await programOf(given));
  const latest = saved.id === record.peek().id ? record.peek() : (store.read(saved.id) ?? saved);
  if (!program) {
    if (isServed(saved))
      warn("The files were not read again, because mips-run web was stopped. Start it, and reload this page.");
    return open(latest);
  }
  [servedCommand.value, overtaken.value] = [commandOf(program, served!.folder), []];
  open(joined(latest, program, served!));
}

async function lookAtDisk(): Promise<void> {
  const before = record.peek();
  const given = isServed(before) ? await givenNow() : undefined;
  if (!given || served!.folder !== before.disk!.folder) return;
  const { files } = await programOf(given);
  overtaken.value = before.disk!.files.filter(({ path, base }) =>
    files.some((file) => file.path === path && fingerprint(file) !== base),
  );
}

/** Someone who comes back to the page may have been in another editor. Its text is offered, and not forced on them. */
export function noticeChangesOnDisk(): void {
  addEventListener("focus", () => void lookAtDisk());
  const id = computed(() => record.value.id);
  let last = id.peek();
  effect(() => {
    if (id.value !== last) untracked(() => void lookAtDisk());
    last = id.value;
  });
}
