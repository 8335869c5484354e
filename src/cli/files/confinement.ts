// What a submission can see: its own files, on the disk or in memory, and the suite's data.
import fs from "node:fs";
import path from "node:path";
import type { Source } from "../../assembler/files/loader.js";
import { folderOf, isAbsolute, isAssemblyFile } from "../../assembler/files/paths.js";
import type { DataFiles } from "../../grader/driver.js";
import type { Submission } from "../../grader/submission.js";
import { isOtherArchive, isZipName, type HandedFile } from "../../grader/handed-in/files.js";
import {
  findSources,
  leftOut,
  whyNoSource,
  WHOLE_CLASS,
  type Sought,
  type Unopened,
} from "../../grader/handed-in/sources.js";
import { isWholeClass } from "../../grader/handed-in/students.js";
import { Unpacked } from "../../grader/handed-in/unpacking.js";
import { OWN_DATA } from "../../grader/results.js";
import { portableText } from "../../report/shell.js";
import { Confined, liesWithin } from "./confined.js";
import { attempt, kindOf, withSlashes } from "./disk.js";
import { entriesIn, folderStore, readSubmission } from "./download.js";

/** How far to look for the sources, as when an archive was unpacked with its own folder. */
const SEARCH = { deepest: 3, most: 10_000 };

/** Where one student's work is. */
export interface SubmissionPath {
  readonly name: string;
  readonly path: string;
  /** For a file: whether its folder holds no other submission, and so is its own. */
  readonly isAlone: boolean;
  /** When `path` is a whole download: what `--student` would be given, and that student's files. */
  readonly student?: { readonly key: string; readonly files: readonly HandedFile[] };
}

export interface SuiteFiles {
  readonly data: string | undefined;
  /** The suite itself, which has the answers, and may lie in either folder. */
  readonly secret: string | undefined;
  /** As secret, unless it is itself what is graded. */
  readonly solution?: string | undefined;
}

/** A submission's own files. */
interface Work extends Pick<Submission, "path" | "sources" | "elsewhere" | "notes"> {
  /** Where its sources are. */
  readonly folder: string;
  readonly files: { read(path: string): Uint8Array | undefined; list(folder: string): string[] };
  /** What the debugger needs, to find the same files. */
  readonly options: readonly string[];
  /** Whether it finds the same sources even without those. */
  readonly isPlain: boolean;
}

/** `others` are secret too. */
export function dataFilesOf({ data, secret, solution }: SuiteFiles, ...others: string[]): DataFiles {
  const shared = new Confined(data, [secret, solution, ...others]);
  return (relative) => (data === undefined ? undefined : shared.read(path.resolve(data, relative)));
}

export function openSubmission(
  job: SubmissionPath,
  suiteFiles: SuiteFiles,
  sought: Sought = {},
): Submission | Unopened {
  const { name, student } = job;
  const { data, secret, solution } = suiteFiles;
  const secrets = solution !== undefined && liesWithin(job.path, solution) ? [secret] : [secret, solution];
  const work = student
    ? inMemory(job.path, student.files, ["--student", portableText(student.key)], sought)
    : onDisk(job, secrets, sought);
  if ("verdict" in work) return work;

  const { folder, files, options: ownOptions, isPlain, ...rest } = work;
  // A download beside the suite may lie in its data.
  const inData = dataFilesOf(suiteFiles, ...(student ? [job.path] : []));
  let includesData = false;
  const include = (file: string): Uint8Array | undefined => {
    const content = inData(path.relative(folder, file));
    includesData ||= content !== undefined;
    return content;
  };
  const dataOptions = data === undefined ? [] : ["--data", withSlashes(path.relative(".", data)) || "."];
  return {
    ...rest,
    name,
    includes: { read: (file) => files.read(file) ?? include(file), list: (each) => files.list(each) },
    // The suite's files come first, so that a submission cannot bring easier ones.
    find: (file) => inData(file) ?? files.read(isAbsolute(file) ? file : path.join(folder, file)),
    debugOptions: (isWanted, own) => {
      if (!own) return isWanted || includesData || !isPlain ? ["--as-graded", ...dataOptions, ...ownOptions] : [];
      if (data !== undefined && (includesData || own.needsData)) return ["--as-graded", "--data", OWN_DATA];
      const { sources } = work;
      return isWanted || (sources.length > 1 && !sources.every((each) => isAssemblyFile(each.path)))
        ? ["--as-graded"]
        : [];
    },
  };
}

/** Its zips are opened only if the work is not outside them. */
function onDisk(
  { path: given, isAlone }: SubmissionPath,
  secrets: readonly (string | undefined)[],
  sought: Sought,
): Work | Unopened {
  if (kindOf(given) !== "folder") return oneFile(given, isAlone, secrets, sought);
  const files = new Confined(given, secrets);
  const entries = entriesIn(given, SEARCH.deepest, SEARCH.most).filter((entry) =>
    files.hasFile(path.join(given, entry.path)),
  );
  const paths = entries.map((entry) => entry.path);
  if (isWholeClass(paths)) return WHOLE_CLASS;
  const whole = (own: string): string => path.join(given, own);
  const found = findSources(paths, (own) => files.read(whole(own), { isNoted: false }), sought);
  const archives = paths.filter((own) => isZipName(own) || isOtherArchive(own));
  if (found.sources.length === 0 || sought.within !== undefined || (!found.isWork && archives.length > 0))
    return inMemory(given, readSubmission(folderStore(given, entries), entries), [], sought);

  const inner = folderOf(found.sources[0]!).slice(0, -1);
  const folder = inner ? whole(inner) : given;
  return {
    path: withSlashes(folder),
    folder,
    files,
    sources: sourcesAt(found.sources.map(whole), files),
    elsewhere: [...found.elsewhere, ...archives].map(whole),
    options: [],
    isPlain: found.sources.every(isAssemblyFile),
  };
}

function oneFile(
  given: string,
  isAlone: boolean,
  secrets: readonly (string | undefined)[],
  sought: Sought,
): Work | Unopened {
  const folder = path.dirname(given);
  const stats = attempt(() => fs.lstatSync(given));
  if (isZipName(given) || isOtherArchive(given)) {
    const entries = [{ path: path.basename(given), size: stats?.size ?? 0 }];
    return inMemory(given, readSubmission(folderStore(folder, entries), entries), [], sought);
  }
  // One file that is a link could be anything, and the messages would quote it.
  const files = new Confined(stats?.isSymbolicLink() ? undefined : isAlone ? folder : given, secrets);
  const sources = sourcesAt([given], files);
  if (sources.length === 0) return whyNoSource([]);
  return { path: withSlashes(given), folder, files, sources, options: isAlone ? [] : ["--alone"], isPlain: true };
}

function inMemory(
  given: string,
  handed: readonly HandedFile[],
  options: readonly string[],
  sought: Sought,
): Work | Unopened {
  const files = new Unpacked(handed);
  if (isWholeClass(files.paths)) return WHOLE_CLASS;
  const { sources, elsewhere, isWork, within } = findSources(files.paths, (each) => files.read(each), sought);
  if (sources.length === 0 && sought.within !== undefined)
    return { verdict: "refused", summary: `it has no source in ${sought.within || "./"}`, notes: [] };
  if (sources.length === 0 || (!isWork && files.mayLackProgram)) return whyNoSource(files.paths, files);
  return {
    path: withSlashes(given),
    folder: folderOf(sources[0]!),
    files,
    sources: sourcesAt(sources, files),
    elsewhere,
    notes: files.problems.map(leftOut),
    options: within === undefined ? options : [...options, "--within", portableText(within || "./")],
    isPlain: false,
  };
}

function sourcesAt(paths: readonly string[], files: Work["files"]): Source[] {
  return paths.flatMap((file) => {
    const content = files.read(file);
    return content ? [{ path: file, content }] : [];
  });
}
