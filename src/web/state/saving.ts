// Ctrl+S: from the page to the files that were named.
import { computed } from "@preact/signals";
import { fingerprintOf } from "../../assembler/files/fingerprint.js";
import { Complaint } from "../../program/complaint.js";
import { withLinesFollowed } from "../formats/breakpoints.js";
import { diskFileOf, fingerprint, unsavedFiles, wholePath } from "../formats/disk.js";
import { fileAt, textOf } from "../formats/files.js";
import { NO_FILE } from "../formats/given.js";
import type { DiskFile } from "../formats/store.js";
import { dismiss, inform, reportBug, warn } from "./notices.js";
import { files, isAtRisk, keepCopy, record, save, shownFile, update } from "./project.js";
import { Outdated, putSource, served } from "./server.js";
import { question, type DialogQuestion } from "./view.js";

export const unsaved = computed(() => new Set(unsavedFiles(record.value).map(({ path }) => path)));

/** Undefined if the file can be saved. */
export function whyUnsavable(path: string): string | undefined {
  const { disk } = record.value;
  if (served?.isReadOnly) return "mips-run web was started with --read-only";
  if (disk && served?.writable.includes(wholePath(disk.folder, path))) return undefined;
  return diskFileOf(record.value, path)
    ? "it is not one of the sources that mips-run web was started with"
    : "mips-run web makes no new files";
}

let latest = Promise.resolve();
let failures: string[] = [];
let isReloading = false;

/** One at a time, since each save changes the base of the next. */
export function saveFiles(): Promise<void> {
  return (latest = latest.then(saveAll).catch(reportBug));
}

export function shouldAskBeforeLeaving(): boolean {
  return isAtRisk() || (unsaved.peek().size > 0 && !isReloading);
}

async function saveAll(): Promise<void> {
  const isKept = save();
  const { id, disk } = record.peek();
  if (!disk) {
    if (isKept) inform("Saved in this browser only. To have it as a file, use Download.");
    return;
  }
  failures.forEach(dismiss);
  failures = [];
  // The file in front is checked even if it is unedited, so that "Saved" is true of what is on the screen.
  const shown = shownFile.peek().path;
  const paths = [...new Set([...(whyUnsavable(shown) ? [] : [shown]), ...unsaved.peek()])];
  const saved = [];
  for (const path of paths) {
    if (record.peek().id !== id) return;
    try {
      if (await saveFile(path)) saved.push(path);
    } catch (error) {
      if (error instanceof Outdated) return offerReload();
      if (!(error instanceof Complaint)) throw error;
      failures.push(`${path} was not saved: ${error.message}.`);
      warn(failures.at(-1)!);
    }
  }
  if (saved.length > 0) inform(`Saved ${saved.join(", ")} in ${disk.folder}.`);
  if (paths.length === 0) inform("There are no changes to save.");
}

/** Returns whether the disk now has the text from here. */
async function saveFile(path: string): Promise<boolean> {
  const { id, disk } = record.peek();
  const refusal = whyUnsavable(path);
  if (refusal) throw new Complaint(`${refusal}. Use Download to have it as a file`);
  let base = diskFileOf(record.peek(), path)?.base ?? NO_FILE;
  for (let allowsUtf8 = false; ;) {
    const text = textOf(fileAt(files.peek(), path));
    if (text === undefined) return false;
    const outcome = await putSource(wholePath(disk!.folder, path), text, base, allowsUtf8);
    if (outcome.kind === "failed") throw new Complaint(outcome.reason);
    if (record.peek().id !== id) return outcome.kind === "saved";
    let answer: Answer;
    switch (outcome.kind) {
      case "saved":
        note(path, { base: fingerprintOf(text), found: undefined });
        return true;
      case "gone":
        note(path, { found: "gone" });
        [base, answer] = [NO_FILE, await ask(whetherToRemake(path))];
        break;
      case "unencodable":
        if (allowsUtf8) throw new Complaint("it has a character that a text file cannot hold");
        [allowsUtf8, answer] = [true, await ask(whetherToConvert(path, outcome.encoding))];
        break;
      case "changed":
        // It asks even with no edit here: the page may have the only copy of what it last saved.
        note(path, { found: "changed" });
        [base, answer] = [fingerprintOf(outcome.text), await ask(whichToKeep(path))];
        if (answer === "other" && keepCopy()) return takeFromDisk(path, outcome.text);
    }
    if (answer !== "yes") return false;
  }
}

function note(path: string, change: Partial<DiskFile>): void {
  const disk = record.peek().disk!;
  const noted = { path, base: NO_FILE, ...diskFileOf(record.peek(), path), ...change };
  update({ disk: { ...disk, files: [...disk.files.filter((each) => each.path !== path), noted] } });
  save();
}

function takeFromDisk(path: string, text: string): false {
  const theirs = { path, text };
  const { project, breakpoints } = record.peek();
  const taken = project.files.map((file) => (file.path === path ? theirs : file));
  update({ project: { ...project, files: taken }, breakpoints: withLinesFollowed(breakpoints, project.files, taken) });
  note(path, { base: fingerprint(theirs), found: undefined });
  inform(`${path} was changed on disk, and that version is now shown.`);
  return false;
}

async function offerReload(): Promise<void> {
  const text =
    "mips-run web has been started again since this page was opened. Reload the page, and then save. Your edits will still be here.";
  if (isAtRisk())
    return warn("Nothing was saved: mips-run web has been started again. Download your work, and then reload.");
  if ((await ask({ title: "Nothing was saved", text, button: "Reload" })) !== "yes") return;
  isReloading = true;
  location.reload();
}

type Answer = "yes" | "other" | "no";
type Asking = Omit<DialogQuestion, "answer" | "decline">;

function ask(asking: Asking): Promise<Answer> {
  return new Promise((resolve) => {
    question.value = { ...asking, answer: () => resolve("yes"), decline: resolve };
  });
}

const whichToKeep = (path: string): Asking => ({
  title: `${path} has changed on disk`,
  text: "Something else has changed it since this page last read or saved it. Overwriting loses those changes. If you take the disk’s version, yours is kept as a copy in the menu of programs.",
  button: "Overwrite it",
  other: "Take the disk’s version",
  isDangerous: true,
});

const whetherToRemake = (path: string): Asking => ({
  title: `${path} was moved or deleted`,
  text: `Saving makes a new file in ${record.peek().disk!.folder}. If it was moved, the moved file will not have your edits.`,
  button: "Make it again",
});

const whetherToConvert = (path: string, encoding: string): Asking => ({
  title: `Save ${path} as UTF-8?`,
  text: `The file is in ${encoding}, in which some of its letters could not be saved and read back. UTF-8 has them all, but an editor that expects ${encoding} will show accents wrongly.`,
  button: "Save as UTF-8",
});
