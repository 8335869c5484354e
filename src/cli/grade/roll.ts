// Who is to be graded: the submissions that are named, or the students of a download.
import fs from "node:fs";
import path from "node:path";
import type { SubmissionResult } from "../../grader/results.js";
import { Complaint } from "../../program/complaint.js";
import type { SubmissionPath } from "../files/confinement.js";
import { attempt } from "../files/disk.js";
import { Download } from "../files/download.js";
import { identityOf } from "../files/reads.js";
import type { GradeFlags } from "./options.js";
import { holdsPages } from "./pages.js";
import { isEarlierReport, ownReportsOf, withoutOwnReports } from "./reports.js";

export interface GradingJob extends SubmissionPath {
  /** For a student of a download, whose files are read only when their turn comes. */
  readonly load?: () => SubmissionPath;
  /** What the platform says of the student. */
  readonly listing?: Pick<SubmissionResult, "id" | "notes">;
}

export function jobsFor(suite: string, paths: readonly string[], flags: GradeFlags): GradingJob[] {
  if (flags.class !== undefined && paths.length > 0)
    throw new Complaint(
      `--class takes one zip or folder, but ${paths[0]} is named too`,
      "Put a name with spaces in double quotes.",
    );
  if (flags.class !== undefined) return studentsOf(flags.class, suite, flags);
  if (flags.student) throw new Complaint("--student picks from a download", "Name that with --class.");
  if (paths.length > 0) return named(withoutOwnReports(paths, flags));
  throw new Complaint(
    "there is nothing to grade",
    "After the suite, name the submissions, or a download with --class.",
  );
}

export function withListing(result: SubmissionResult, { listing }: GradingJob): SubmissionResult {
  const notes = [...(listing?.notes ?? []), ...(result.notes ?? [])];
  return { ...result, id: listing?.id, notes: notes.length > 0 ? notes : undefined };
}

function studentsOf(given: string, suite: string, flags: GradeFlags): GradingJob[] {
  const ours = ownReportsOf(flags).add(identityOf(suite));
  ours.delete(undefined);
  const isOurs = (file: string): boolean =>
    path.resolve(file, "..") === path.resolve(given) &&
    (ours.has(identityOf(file)) || holdsPages(file) || (/\.(?:csv|json|xml)$/i.test(file) && isEarlierReport(file)));
  const download = new Download(given, isOurs);
  const students = flags.student ? [...new Set(flags.student.map((key) => download.find(key)))] : download.students;
  return students.map((student) => {
    const job = { name: student.name, path: given, isAlone: false };
    return {
      ...job,
      load: () => ({ ...job, student: { key: download.keyOf(student), files: download.filesOf(student) } }),
      listing: { id: student.id, notes: student.isLate ? ["Canvas marks it as late."] : [] },
    };
  });
}

/** Each has its own name if those differ. If not, `class/ana/src` and `class/bo/src` are `ana` and `bo`. */
function named(paths: readonly string[]): SubmissionPath[] {
  const missing = paths.find((each) => !attempt(() => fs.lstatSync(each)));
  // cmd and PowerShell leave `class/*` as it is.
  const hint = missing?.includes("*") ? "To grade all that is in a folder, name the folder with --class." : undefined;
  if (missing !== undefined) throw new Complaint(`cannot read ${missing}: there is no such file or folder`, hint);
  const distinct = [...new Map(paths.map((each) => [path.resolve(each), each]))];
  let parts = distinct.map(([whole]) => whole.split(path.sep));
  if (new Set(parts.map((each) => each.at(-1))).size === parts.length) parts = parts.map((each) => each.slice(-1));
  const isShared = (at: number): boolean => parts.every((each) => each.length > 1 && each.at(at) === parts[0]!.at(at));
  while (isShared(0)) parts = parts.map((each) => each.slice(1));
  while (isShared(-1)) parts = parts.map((each) => each.slice(0, -1));
  return distinct.map(([whole, given], i) => {
    const folder = path.join(path.dirname(whole), path.sep);
    const isAlone = !distinct.some(([other]) => other !== whole && other.startsWith(folder));
    return { name: parts[i]!.join("/"), path: given, isAlone };
  });
}
