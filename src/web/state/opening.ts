// The ways in which a project comes to be open. None of them writes over another.
import { batch } from "@preact/signals";
import { isUsualBitmap } from "../../program/bitmap.js";
import { Complaint } from "../../program/complaint.js";
import { withLinesFollowed } from "../formats/breakpoints.js";
import { projectFrom } from "../formats/entry.js";
import { isLink, projectIn } from "../formats/link.js";
import type { Project, ProjectFile } from "../formats/project.js";
import type { Saved } from "../formats/store.js";
import { analyseNow, analysis } from "./analysis.js";
import { EXAMPLES, isExample, NEW_PROGRAM, type Example } from "./examples.js";
import { dismiss, inform, warn } from "./notices.js";
import { startWith } from "./panes.js";
import { isAtRisk, openRecord, record, newRecord, save, store, unusedProjectName } from "./project.js";
import { load, log, run } from "./run.js";
import { drawer, FIRST_MEMORY, memory, panel, question } from "./view.js";

/** All that can be changed without an edit. */
export const ALL_BUT_FILES = ["name", "entries", "settings", "bitmap", "models"] as const;

/** A notice that is true only until another program is opened. */
let aboutOriginal = "";

export function open(saved: Saved): void {
  if (!isAtRisk()) return void switchTo(saved);
  question.value = {
    title: "Leave this program?",
    text: `The latest changes to “${record.peek().project.name}” could not be saved, and will be lost.`,
    button: "Leave it",
    isDangerous: true,
    answer: () => void switchTo(saved),
  };
}

async function switchTo(saved: Saved): Promise<void> {
  const draws = !isUsualBitmap(saved.project.bitmap);
  batch(() => {
    dismiss(aboutOriginal);
    openRecord(saved);
    [analysis.value, memory.value, log.value] = [undefined, FIRST_MEMORY, []];
    [panel.value, drawer.value] = [draws ? "display" : "memory", "console"];
  });
  void analyseNow();
  const isGame = (await load())?.isGame;
  if (record.peek().id !== saved.id) return;
  if (isGame) panel.value = "board";
  startWith(isGame || draws ? "stage" : "source");
  if (isGame || (draws && EXAMPLES.some(({ entry }) => entry === saved.project.entries[0]))) await run();
}

/** An unedited copy from the same origin is used again, with its breakpoints and the `kept` parts. */
export function openFrom(origin: string, project: Project, kept: readonly (keyof Project)[]): void {
  save();
  const saved = store.list();
  // Version 1 told an edited copy only by its name.
  const edited = saved.find(({ editedFrom, project: { name } }) =>
    editedFrom === undefined ? name.startsWith(`${project.name} (edited)`) : editedFrom === origin,
  );
  const earlier = saved.find((each) => each.origin === origin);
  const parts = earlier && Object.fromEntries(kept.map((part) => [part, earlier.project[part]]));
  const breakpoints = earlier ? withLinesFollowed(earlier.breakpoints, earlier.project.files, project.files) : [];
  open(earlier ? { ...earlier, project: { ...project, ...parts }, breakpoints } : newRecord(project, origin));
  if (!edited) return;
  aboutOriginal = `This is the original. Your edits are in “${edited.project.name}”, in the menu of programs.`;
  (isExample(origin) ? inform : warn)(aboutOriginal);
}

export function openExample({ origin, project }: Example): void {
  openFrom(origin, project, ["settings", "bitmap", "models"]);
}

export function openNew(): void {
  openFiles([{ path: "main.asm", text: NEW_PROGRAM }], { name: "Untitled" });
}

/** `known` is what is known of the program besides, as from a zip. */
export function openFiles(files: readonly ProjectFile[], known: Partial<Project> = {}): void {
  const project = { ...projectFrom(files), ...known };
  save();
  open(newRecord({ ...project, name: unusedProjectName(project.name) }));
}

export function deleteProject(): void {
  const { id } = record.peek();
  save();
  const next = store.list().find((each) => each.id !== id);
  void switchTo(next ?? newRecord(EXAMPLES[0]!.project, EXAMPLES[0]!.origin));
  store.remove(id);
}

/** Returns whether the address held a program that could be read. */
export function openLink(): boolean {
  const { hash } = location;
  if (!isLink(hash)) return false;
  try {
    const project = projectIn(hash);
    // It ends with a checksum of the whole.
    openFrom(`link:${hash.length}:${hash.slice(-16)}`, project, ALL_BUT_FILES);
    // From here it is saved work like any other, and a reload must not bring back the text of the link.
    if (save()) history.replaceState(undefined, "", location.pathname + location.search);
    return true;
  } catch (error) {
    if (!(error instanceof Complaint)) throw error;
    warn(error.message);
    return false;
  }
}
