// The files that `grade` writes: claimed before the grading, which a bad name would otherwise waste.
import path from "node:path";
import { formatCsv } from "../../grader/reports/csv.js";
import { formatGradescope } from "../../grader/reports/gradescope.js";
import { formatJson } from "../../grader/reports/json.js";
import { formatJunit } from "../../grader/reports/junit.js";
import type { ClassResult } from "../../grader/results.js";
import { Complaint } from "../../program/complaint.js";
import type { SubmissionPath } from "../files/confinement.js";
import { attempt, kindOf, listFolder, readSource } from "../files/disk.js";
import { identityOf, noteRead } from "../files/reads.js";
import { Destinations, type Destination } from "../writing/destination.js";
import { beginningOf } from "../writing/source-like.js";
import type { GradeFlags } from "./options.js";
import { claimPages, holdsPages } from "./pages.js";

/** Of an earlier report, this much is searched for its students. */
const LARGEST_REPORT = 64 << 20;

/** How each kind of report begins. One from an earlier run may be replaced, even among a submission's files. */
const EARLIER_REPORT = [
  /^\{\s*"version": \d+,[^]*"submissions": \[/,
  /^submission[,;]score[,;]points[,;]verdict[,;]/,
  /^<\?xml .*\s*<testsuites /,
  /^\{\s*"score": [^]*"tests": \[/,
  /^\{\s*"output": "Not graded, /,
];

export function isEarlierReport(file: string): boolean {
  const text = kindOf(file) === "file" ? beginningOf(file) : "";
  return EARLIER_REPORT.some((pattern) => pattern.test(text));
}

/** The second time, `class/*` also names the report that the first time put there. */
export function withoutOwnReports(paths: readonly string[], flags: GradeFlags): readonly string[] {
  const own = ownReportsOf(flags);
  const others = paths.filter((each) => !own.has(identityOf(each)));
  return others.length > 0 ? others : paths;
}

/** The identities of what an earlier grading with these options wrote. */
export function ownReportsOf({ json, csv, junit, html, gradescope }: GradeFlags): Set<string | undefined> {
  const own = new Set([json, csv, junit].flatMap((name) => (name && isEarlierReport(name) ? identityOf(name) : [])));
  if (html !== undefined && holdsPages(html)) own.add(identityOf(html));
  if (gradescope !== undefined && holdsOnlyResults(gradescope)) own.add(identityOf(gradescope));
  return own;
}

function holdsOnlyResults(folder: string): boolean {
  const isResult = (name: string): boolean =>
    listFolder(path.join(folder, name)).length === 1 && isEarlierReport(path.join(folder, name, "results.json"));
  return listFolder(folder).length > 0 && listFolder(folder).every(isResult);
}

/** Of an earlier report. JSON that cannot be read to its end may have any number. */
function studentsIn(report: string): number {
  if (report.startsWith("{")) return attempt(() => JSON.parse(report).submissions?.length ?? 0) ?? Infinity;
  return report.match(report.startsWith("<") ? /<testsuite /g : /\n(?=.)/g)?.length ?? 0;
}

/** `--student` is easily added to the command that graded everyone. */
function requireNoClassIn(file: string | undefined, students: number): void {
  if (file === undefined || !isEarlierReport(file)) return;
  const text = new TextDecoder().decode(attempt(() => readSource(file, { most: LARGEST_REPORT, isNoted: false })));
  if (studentsIn(text) > students)
    throw new Complaint(
      `${file} has the marks of other students, which --student would lose`,
      "Name another file, or leave that option out.",
    );
}

/** Gives the function that writes them all. */
export function claimReports(
  suite: string,
  jobs: readonly SubmissionPath[],
  flags: GradeFlags,
  data?: string,
): (all: ClassResult) => Promise<void> {
  const { gradescope } = flags;
  if (flags.semicolons && flags.csv === undefined)
    throw new Complaint("--semicolons is for the CSV", "Add --csv grades.csv.");
  const isOneResult = jobs.length === 1 && kindOf(gradescope ?? "") !== "folder";
  if (gradescope !== undefined && !isOneResult && /^-$|\.json$/.test(gradescope))
    throw new Complaint("Gradescope's results.json is for one submission", "For several, give --gradescope a folder.");

  if (data !== undefined && flags.class !== undefined && identityOf(data) === identityOf(flags.class))
    throw new Complaint(
      `${flags.class} is the suite's data, which every student may read`,
      "Move the class to a folder of its own.",
    );

  if (kindOf(suite) === "file") noteRead(suite);
  const roles = new Map(jobs.map((job) => [identityOf(job.path), "which is a submission, or part of one"]));
  if (data !== undefined) roles.set(identityOf(data), "which is in the suite's data");
  roles.delete(undefined);
  const roleOf = (target: string): string | undefined =>
    roles.get(identityOf(target)) ?? (path.dirname(target) === target ? undefined : roleOf(path.dirname(target)));
  const objection = (target: string): string | undefined => (isEarlierReport(target) ? undefined : roleOf(target));
  const destinations = new Destinations();
  // Several reports may go to standard output, one after another.
  const claim = (option: string, name: string | undefined): Destination | undefined =>
    (name === "-" ? new Destinations() : destinations).report(option, name, { makesFolders: true, objection });
  if (/\.(?:xlsx?|ods)$/i.test(flags.csv ?? "") && kindOf(flags.csv!) === "file" && !isEarlierReport(flags.csv!))
    throw new Complaint(`--csv would overwrite the workbook ${flags.csv}`, "Name a .csv file, and open that.");
  if (flags.student) for (const name of [flags.csv, flags.json, flags.junit]) requireNoClassIn(name, jobs.length);
  const [json, csv, junit] = [claim("--json", flags.json), claim("--csv", flags.csv), claim("--junit", flags.junit)];
  const resultsFile = (name: string): string | undefined =>
    gradescope === undefined || isOneResult ? gradescope : path.join(gradescope, name, "results.json");
  const forGradescope = new Map(jobs.map(({ name }) => [name, claim("--gradescope", resultsFile(name))]));
  const writePages = claimPages(flags.html, jobs, destinations, flags.student !== undefined || jobs.length === 1);

  return async (all) => {
    await json?.write(formatJson(all));
    await csv?.write(formatCsv(all, flags.semicolons ? ";" : ","));
    await junit?.write(formatJunit(all));
    for (const result of all.submissions) await forGradescope.get(result.name)?.write(formatGradescope(result));
    await writePages?.(all);
  };
}
