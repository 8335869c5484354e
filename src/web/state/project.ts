// The project that is open, the changes that can be made to it, and its saving.
import { computed, signal } from "@preact/signals";
import type { Plan } from "../../debugger/plan.js";
import { mayNoteBitmap } from "../../program/bitmap.js";
import { executableOf, isCompiledFrom } from "../formats/compiled.js";
import { unsavedFiles } from "../formats/disk.js";
import { entryFiles, withChangedComment } from "../formats/entry.js";
import { fileAt, isSourcePath, unusedName } from "../formats/files.js";
import type { Project, ProjectFile } from "../formats/project.js";
import { Store, withPathsRenamed, type Saved } from "../formats/store.js";
import { EXAMPLES } from "./examples.js";
import { dismiss, inform, warn } from "./notices.js";

const SAVE_MILLISECONDS = 300;
const NOT_SAVED =
  "Your work is not being saved: the browser's storage is full or switched off. Download it to keep it.";

export const store = new Store(() => localStorage);

function newId(): string {
  return crypto.getRandomValues(new BigUint64Array(1))[0]!.toString(36);
}

export function newRecord(project: Project, origin?: string): Saved {
  const cFile = project.files.find(({ path }) => executableOf(project) && isCompiledFrom(project, path));
  const shown = (cFile ?? entryFiles(project)[0] ?? project.files[0]!).path;
  return { id: newId(), savedAt: 0, origin, project, breakpoints: [], tabs: [shown], shown };
}

export const record = signal<Saved>(newRecord(EXAMPLES[0]!.project));
export const project = computed(() => record.value.project);
export const files = computed(() => project.value.files);
export const paths = computed(() => files.value.map(({ path }) => path));
export const settings = computed(() => project.value.settings);
export const bitmap = computed(() => project.value.bitmap);
export const models = computed(() => project.value.models);
export const breakpoints = computed(() => record.value.breakpoints);
export const shownFile = computed(() => fileAt(files.value, record.value.shown) ?? files.value[0]!);

let timer: ReturnType<typeof setTimeout> | undefined;
let isUnsaved = false;
/** The project as it was when this tab last read or wrote it: here, and in the store. */
let agreed: { readonly here?: Project } & Partial<ReturnType<typeof inStore>> = {};

function inStore(): { readonly stored: string | undefined; readonly disk: string | undefined } {
  const saved = store.read(record.peek().id);
  return { stored: JSON.stringify(saved?.project), disk: JSON.stringify(saved?.disk) };
}

/** Returns whether all is saved. */
export function save(): boolean {
  clearTimeout(timer);
  if (!isUnsaved) return true;
  followOtherTabs();
  isUnsaved = !store.write({ ...record.peek(), savedAt: Date.now() });
  if (isUnsaved) {
    warn(NOT_SAVED);
    return false;
  }
  agreed = { here: project.peek(), ...inStore() };
  dismiss(NOT_SAVED);
  return true;
}

export function openRecord(saved: Saved): void {
  record.value = saved;
  [agreed, isUnsaved] = [inStore(), true];
  save();
}

/** Whether leaving now would lose edits. */
export function isAtRisk(): boolean {
  const now = record.peek();
  return !save() && (now.disk ? unsavedFiles(now).length > 0 : now.origin === undefined);
}

export function update(change: Partial<Saved>): void {
  record.value = { ...record.peek(), ...change };
  isUnsaved = true;
  clearTimeout(timer);
  timer = setTimeout(save, SAVE_MILLISECONDS);
}

/** Takes in what another tab has saved of this project. If both have changed it, this one becomes a copy. */
export function followOtherTabs(): void {
  const ours = record.peek();
  const theirs = store.read(ours.id);
  if (!theirs) return;
  if (JSON.stringify(theirs.project) === agreed.stored) {
    if (JSON.stringify(theirs.disk) === agreed.disk) return;
    // The other tab has saved to the disk, or found a change there.
    record.value = { ...ours, disk: theirs.disk };
    agreed = { ...agreed, ...inStore() };
  } else if (ours.project === agreed.here) {
    // An executable from the disk is not stored.
    const lacked = executableOf(theirs.project) ? undefined : executableOf(ours.project);
    const here = lacked ? { ...theirs.project, files: [...theirs.project.files, lacked] } : theirs.project;
    record.value = { ...theirs, project: here, tabs: ours.tabs, shown: ours.shown };
    agreed = { here, ...inStore() };
  } else {
    const name = unusedProjectName(ours.project.name);
    update({ id: newId(), project: { ...ours.project, name } });
    warn(`Another tab has changed this program too, so this one is now “${name}”.`);
  }
}

export function configure(change: Partial<Project>): void {
  update({ project: { ...project.peek(), ...change } });
}

export function unusedProjectName(wanted: string): string {
  const taken = store.list().map((each) => each.project.name);
  return unusedName(wanted, taken);
}

/** Stores the project as it is now under another name, apart from the disk. Returns whether it could. */
export function keepCopy(): boolean {
  const now = record.peek();
  const name = unusedProjectName(`${now.project.name} (my version)`);
  const isKept = store.write({
    ...now,
    id: newId(),
    savedAt: Date.now(),
    disk: undefined,
    project: { ...now.project, name },
  });
  if (!isKept) warn("There is no room in the browser for a copy, so your version stays open. Download it to keep it.");
  return isKept;
}

/** Once its files differ from those that it came with, a project is the person's own. */
function changeFiles(change: Partial<Project>, rest: Partial<Saved> = {}): void {
  const { origin, editedFrom = origin, disk, project: old } = record.peek();
  const name = origin === undefined ? old.name : unusedProjectName(`${old.name} (edited)`);
  for (const { path, found } of disk?.files ?? [])
    if (found !== "gone" && change.files && !fileAt(change.files, path) && fileAt(old.files, path))
      warn(`${path} is still on the disk under that name, and will be here again after a reload.`);
  update({ ...rest, origin: undefined, editedFrom, project: { ...old, ...change, name } });
}

/** `moved` are all the breakpoints, where the edit has left them. */
export function editFile(path: string, text: string, moved: readonly Plan[]): void {
  const old = project.peek();
  const edited = { ...old, files: old.files.map((file) => (file.path === path ? { path, text } : file)) };
  const now = mayNoteBitmap(text) ? withChangedComment(old, edited) : edited;
  changeFiles({ files: now.files, bitmap: now.bitmap }, { breakpoints: moved });
}

/** None replaces a file that is there. Returns their paths. */
export function addFiles(added: readonly ProjectFile[]): string[] {
  const taken = [...paths.peek()];
  const named = added.map((file) => {
    const path = unusedName(file.path, taken);
    if (path !== file.path) inform(`There is a ${file.path} already, so the new one is ${path}.`);
    taken.push(path);
    return { ...file, path };
  });
  changeFiles({ files: [...files.peek(), ...named] });
  showFile(named[0]!.path);
  return named.map(({ path }) => path);
}

/** What each renamed file was called, until the editor has carried its undo history over. */
export const formerPaths = new Map<string, string>();

export function renameFile(from: string, to: string): void {
  if (to === from) return;
  formerPaths.set(to, from);
  const { project: renamed, ...rest } = withPathsRenamed(record.peek(), (path) => (path === from ? to : path));
  changeFiles(renamed, rest);
}

export function deleteFile(path: string): void {
  const left = files.peek().filter((file) => file.path !== path);
  const named = project.peek().entries.filter((entry) => entry !== path);
  const sources = left.map((file) => file.path).filter(isSourcePath);
  const entries = named.length > 0 ? named : sources.slice(0, 1);
  changeFiles({ files: left, entries });
  closeTab(path);
}

export function showFile(path: string): void {
  const { tabs, shown } = record.peek();
  if (path === shown || !paths.peek().includes(path)) return;
  update({ shown: path, tabs: tabs.includes(path) ? tabs : [...tabs, path] });
}

export function closeTab(path: string): void {
  const { tabs, shown } = record.peek();
  const left = tabs.length > 1 ? tabs.filter((each) => each !== path) : [files.peek()[0]!.path];
  update({ tabs: left, shown: shown === path ? left[Math.max(0, tabs.indexOf(path) - 1)]! : shown });
}
