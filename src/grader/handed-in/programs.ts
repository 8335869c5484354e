// Which program is graded when a submission holds several. `docs/submissions.md` states the rule.
import { assemble } from "../../assembler/assemble.js";
import { Loader, unlessRefused } from "../../assembler/files/loader.js";
import { folderOf, isAssemblyFile, normalize } from "../../assembler/files/paths.js";
import { arrangeFolder, outline, type Outline } from "../../assembler/files/selection.js";
import { listOf } from "../../program/diagnostic.js";
import { partOf } from "../../program/settings.js";
import type { SourceFile } from "../../program/source.js";
import { portableText } from "../../report/shell.js";
import type { Submission } from "../submission.js";
import type { Case } from "../suite.js";
import { byCode, isSpare, nameOf } from "./files.js";

const MOST_NAMED = 8;
const STUB_RATIO = 4;
const COPY_NUMBER = / ?\((\d+)\)(?=(?:\.\w+)*$)/;

export interface ProgramChoice {
  /** The names of the sources that are not to be assembled. */
  readonly without: readonly string[];
  readonly notes: readonly string[];
}

/** A file that no other includes. */
interface Candidate extends Outline {
  readonly file: SourceFile;
  /** In lines that are neither blank nor comments, with what it includes. */
  readonly length: number;
  /** The cases whose routine it defines. */
  readonly serves: readonly Case[];
}

export function chooseProgram(
  { sources, includes, elsewhere = [] }: Submission,
  cases: readonly Case[],
): ProgramChoice {
  if (sources.length + elsewhere.length < 2) return { without: [], notes: [] };
  const loader = new Loader(includes, undefined);
  const files = sources.flatMap((source) => unlessRefused(() => loader.open(source)) ?? []);
  // With the teacher's driver, a file with a `main` only tries the routines out.
  const isDriven = cases.every(({ driver }) => driver !== undefined);
  const rest = isDriven ? files.filter((file) => !outline(file, loader).labels.has("main")) : [];
  const candidateOf = (file: SourceFile): Candidate => {
    const found = outline(file, loader);
    return {
      ...found,
      file,
      length: [file, ...found.included].reduce(
        (sum, { text }) => sum + (text.match(/^[ \t]*[^\s#]/gm)?.length ?? 0),
        0,
      ),
      serves: cases.filter(({ call = [] }) => [call].flat().some((name) => found.labels.has(name))),
    };
  };
  const outermost = arrangeFolder(rest.length > 0 ? rest : files, loader).map(candidateOf);
  const verdicts = new Map<Candidate, boolean>();
  const assembles = (each: Candidate): boolean => {
    const options = { ...partOf(cases[0]!, "suite"), files: includes, linkNeighbours: true };
    const source = { path: each.file.path, content: each.file.text };
    if (!verdicts.has(each)) verdicts.set(each, assemble([source], options).program !== undefined);
    return verdicts.get(each)!;
  };
  const isRunWhole = cases.some(({ call, driver }) => call === undefined && driver === undefined);
  // Several programs that include the file with the routines only try it out, so that file stands for them.
  const tried = isRunWhole
    ? []
    : files.filter((file) => outermost.filter(({ included }) => included.has(file)).length > 1);
  const standsFor = (inner: Candidate, outer: Candidate): boolean =>
    outer.included.has(inner.file) && outer.labels.has("main") && outer.serves.length === inner.serves.length;
  const inners = arrangeFolder(tried, loader)
    .map(candidateOf)
    .filter(
      (inner) =>
        inner.serves.length > 0 &&
        outermost.every((outer) => !outer.included.has(inner.file) || standsFor(inner, outer)),
    )
    .filter(assembles);
  const trials = outermost.filter((outer) => inners.some((inner) => standsFor(inner, outer)));
  const candidates = [...outermost.filter((each) => !trials.includes(each)), ...inners];
  // MARS needs no `main`: a file that stands alone and offers nothing to others is a program too.
  const isProgram = (each: Candidate): boolean =>
    each.labels.has("main") || (exported(each).length + each.serves.length === 0 && assembles(each));
  // The cases do not say which routines a driver calls, so there any label may be one.
  const hasDriver = cases.some(({ driver }) => driver !== undefined);
  const repeats = (a: Candidate, b: Candidate): boolean =>
    a.serves.some((each) => b.serves.includes(each)) ||
    exported(a).some((name) => name !== "main" && exported(b).includes(name)) ||
    (hasDriver && (hasAllLabels(a, b) || hasAllLabels(b, a)));
  const areRivals = (a: Candidate, b: Candidate): boolean =>
    repeats(a, b) ||
    [a, b].every((each) => exported(each).includes("main")) ||
    (isRunWhole && isProgram(a) && isProgram(b));

  const contested = candidates.filter((a) => candidates.some((b) => a !== b && areRivals(a, b)));
  const longest = contested.reduce((most, each) => Math.max(most, each.length), 0);
  // The file that the course gave out is often handed in beside the work.
  const isStub = ({ length }: Candidate): boolean => STUB_RATIO * length < longest;
  const chosen: Candidate[] = [];
  for (const each of contested.toSorted((a, b) => compare(a, b, { assembles, isStub }, hasDriver))) {
    const isNeeded =
      each.serves.some((served) => !chosen.some(({ serves }) => serves.includes(served))) ||
      (hasDriver && !chosen.some((other) => repeats(each, other)));
    if (isNeeded || !chosen.some((other) => areRivals(each, other))) chosen.push(each);
  }
  const losers = [...contested.filter((each) => !chosen.includes(each)), ...trials];
  const kept = candidates.filter((each) => !losers.includes(each));
  const [used, lost] = [pathsOf(kept), pathsOf(losers)];

  const shown = shortNames([...sources.map(({ path }) => path), ...elsewhere]);
  const names = (some: readonly Candidate[]): string[] => some.map(({ file }) => shown(file.path));
  const apart = elsewhere.filter((path) => !used.has(normalize(path))).map(shown);
  const unused = [...names(losers), ...byFolder(apart, [...used].map(shown))];
  const mains = isRunWhole ? names(kept.filter(({ labels }) => labels.has("main"))) : [];
  return {
    without: sources
      .filter(({ path }) => lost.has(normalize(path)) && !used.has(normalize(path)))
      .map(({ path }) => nameOf(path)),
    notes: [
      ...(unused.length > 0 && kept.length > 0
        ? [`Graded ${someOf(byFolder(names(kept), [...names(losers), ...apart]))}, and not ${someOf(unused, "or")}.`]
        : []),
      ...(mains.length > 1 ? [`${someOf(mains)} each have a main. The one in ${mains[0]} was run.`] : []),
    ],
  };
}

/** The submission without some of its sources, which its commands for the debugger then leave out too. */
export function narrowed(whole: Submission, without: readonly string[]): Submission {
  if (without.length === 0) return whole;
  const sources = whole.sources.filter(({ path }) => !without.includes(nameOf(path)));
  const options = without.flatMap((name) => ["--without", portableText(name)]);
  // A student's command names a single source itself.
  const debugOptions: Submission["debugOptions"] = (isWanted, own) =>
    own && sources.length === 1 ? whole.debugOptions(isWanted, own) : [...whole.debugOptions(true, own), ...options];
  return { ...whole, sources, debugOptions };
}

export function someOf(names: readonly string[], conjunction: "and" | "or" = "and"): string {
  const more = names.length - MOST_NAMED;
  return listOf(more > 1 ? [...names.slice(0, MOST_NAMED), `${more} more`] : names, conjunction);
}

const exported = ({ labels, globals }: Candidate): string[] => [...globals].filter((name) => labels.has(name));

const hasAllLabels = (a: Candidate, b: Candidate): boolean =>
  b.labels.size > 0 && [...b.labels].every((name) => a.labels.has(name));

const pathsOf = (candidates: readonly Candidate[]): Set<string> =>
  new Set(candidates.flatMap(({ file, included }) => [file, ...included].map(({ path }) => normalize(path))));

/** The better one comes first. */
function compare(
  a: Candidate,
  b: Candidate,
  { assembles, isStub }: Record<"assembles" | "isStub", (each: Candidate) => boolean>,
  hasDriver: boolean,
): number {
  const prefer = (merit: (each: Candidate) => number | boolean): number => Number(merit(b)) - Number(merit(a));
  const uncopied = ({ file }: Candidate): string => nameOf(file.path).replace(COPY_NUMBER, "");
  return (
    prefer(({ serves }) => serves.length) ||
    prefer(({ labels }) => hasDriver && labels.size) ||
    prefer(({ labels }) => labels.has("main")) ||
    prefer(assembles) ||
    prefer((each) => exported(each).includes("main")) ||
    prefer((each) => !isStub(each)) ||
    prefer(({ file }) => !isSpare(nameOf(file.path))) ||
    prefer(({ file }) => isAssemblyFile(nameOf(file.path))) ||
    byCode(uncopied(a), uncopied(b)) ||
    prefer(({ file }) => Number(COPY_NUMBER.exec(nameOf(file.path))?.[1] ?? 0))
  );
}

/** Several files of a folder that holds none of the `others` are named by that folder. */
function byFolder(paths: readonly string[], others: readonly string[]): string[] {
  const isWhole = (folder: string): boolean =>
    folder !== "" &&
    !others.some((path) => path.startsWith(folder)) &&
    paths.filter((path) => folderOf(path) === folder).length > 2;
  return [...new Set(paths.map((path) => (isWhole(folderOf(path)) ? `the files in ${folderOf(path)}` : path)))];
}

/** Leaves out the folder that they all lie in. */
function shortNames(paths: readonly string[]): (path: string) => string {
  let shared = folderOf(paths[0]!);
  while (!paths.every((path) => path.startsWith(shared))) shared = folderOf(shared.slice(0, -1));
  return (path) => path.slice(shared.length);
}
