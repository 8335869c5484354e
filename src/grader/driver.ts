// Assembles a submission with the teacher's own `main`, which links to it or includes it under a name of its choosing.
import { assemble, type Assembled, type AssemblerOptions } from "../assembler/assemble.js";
import { Loader, unlessRefused, type Source, type SourceFiles } from "../assembler/files/loader.js";
import { folderOf, normalize, partsOf } from "../assembler/files/paths.js";
import { outline, type Outline } from "../assembler/files/selection.js";
import { Complaint } from "../program/complaint.js";
import { quote } from "../program/diagnostic.js";
import { labelNamed, startOfText } from "../program/program.js";
import type { SourceFile, Span } from "../program/source.js";
import { placedMessage } from "../report/messages.js";

/** A file of the suite's `data`, by its path there. */
export type DataFiles = (name: string) => Uint8Array | undefined;

/** The teacher's files go by this folder, so that a submission may have files of the same names. */
const DATA = "(suite)/";
/** Stands for the submission while the driver is looked at alone. */
const EMPTY: Source = { path: "(submission)", content: "" };

export const isInData = ({ path }: Pick<SourceFile, "path">): boolean => path.startsWith(DATA);

interface OwnFile extends Outline {
  readonly source: Source;
  readonly file: SourceFile;
}

export function assembleWithDriver(
  name: string,
  data: DataFiles,
  sources: readonly Source[],
  options: AssemblerOptions,
): Assembled {
  requireInData(name, data);
  const path = DATA + normalize(name);
  const read: SourceFiles["read"] = (each) =>
    each.startsWith(DATA) ? data(each.slice(DATA.length)) : options.files?.read(each);
  const list: SourceFiles["list"] = (folder) => (folder.startsWith(DATA) ? [] : (options.files?.list?.(folder) ?? []));
  const driver = driverOf({ path, content: read(path)! }, read, options.encoding);
  const loader = new Loader({ read, list }, options.encoding);
  // The assembler says what is wrong with a file that cannot be opened.
  const unopened = sources.filter((source) => !unlessRefused(() => loader.open(source)));
  if (unopened.length > 0) return assemble([unopened], options);
  const own = ownFilesOf(sources, driver, loader);
  const standIns = standInsFor(driver, own);

  const standIn: SourceFiles["standIn"] = (written, includer) =>
    standIns.get(includer.startsWith(DATA) ? normalize(folderOf(includer) + written) : written);
  const withFiles = { ...options, files: { read, list, standIn } };
  const included = new Set(standIns.values());
  const reached = new Set(own.flatMap((each) => (included.has(each.source) ? [each.file, ...each.included] : [])));
  const linked = own.filter(({ file }) => !reached.has(file));
  // A submission may keep a `main` with which to try its routines, and two cannot both be global.
  const hasMain = linked.some(({ labels }) => labels.has("main"));
  const content = hasMain ? withPrivateMain(driver.file.text) : read(path)!;
  const apart = assemble([{ path, content }, linked.map(({ source }) => source)], withFiles);
  if (apart.program || linked.length === 0) return enteredAtDriver(apart, path);

  const tops = linked.filter(({ file }) => !linked.some((other) => other.included.has(file)));
  const including = (source: Source): string => {
    const part = `(part ${standIns.size})`;
    standIns.set(part, source);
    return `.text\n.include "${part}"\n`;
  };
  // It may lack a `.globl`.
  const exporting = tops.map((each, i): Source => {
    const lines = offersOf(each, driver).flatMap((label) => (each.globals.has(label) ? [] : `.globl ${label}\n`));
    return { path: `(file ${i})`, content: lines.join("") + including(each.source) };
  });
  const exported = assemble([{ path, content }, ...exporting], withFiles);
  if (exported.program) return enteredAtDriver(exported, path);

  // It may use the driver's labels or macros, as if it were written to be included.
  const parts = [{ path, content }, ...tops.map(({ source }) => source)];
  const joined = assemble([{ path: "(all files)", content: parts.map(including).join("") }], withFiles);
  return joined.program ? joined : apart;
}

/** Its lines keep their numbers. */
function withPrivateMain(text: string): string {
  return text.replace(/(\.globa?l)([ \t][^#\r\n]*)/gi, (line, directive: string, list: string) => {
    const names = list.split(/[\s,]+/).filter(Boolean);
    if (!names.includes("main")) return line;
    const others = names.filter((name) => name !== "main");
    return others.length > 0 ? `${directive} ${others.join(" ")} ` : `#${line}`;
  });
}

function requireInData(name: string, data: DataFiles): void {
  if (data(name) === undefined) throw new Complaint(`the driver ${quote(name)} is not a file in the suite's \`data\``);
}

/** Throws `Complaint` for what is wrong with a driver whatever the submission. Labels are left for that to define. */
export function requireDriver(name: string, data: DataFiles, options: AssemblerOptions): void {
  requireInData(name, data);
  const path = DATA + normalize(name);
  const read = (each: string): Uint8Array | undefined => data(each.slice(DATA.length));
  const standIn = (written: string, includer: string): Source | undefined =>
    read(normalize(folderOf(includer) + written)) ? undefined : EMPTY;
  const { diagnostics } = assemble([{ path, content: read(path)! }], { ...options, files: { read, standIn } });
  const error = diagnostics.find(({ severity, code }) => severity === "error" && code !== "undefined-label");
  if (!error) return;
  throw new Complaint(
    `the driver does not assemble: ${placedMessage(error)}`,
    error.hint ?? "If it needs a submission's macros or constants, give the suite a `solution` that has them.",
  );
}

/** The driver, with what it includes. */
interface Driver {
  readonly file: SourceFile;
  /** What it includes from the suite's data, and the labels of each. */
  readonly parts: ReadonlyMap<SourceFile, ReadonlySet<string>>;
  /** The paths of what it includes that the data lacks. */
  readonly missing: readonly string[];
  /** The names in it, other than the labels that it defines itself. */
  readonly needed: ReadonlySet<string>;
}

function driverOf(source: Source, read: SourceFiles["read"], encoding: string | undefined): Driver {
  const missing = new Set<string>();
  const standIn = (written: string, includer: string): Source | undefined => {
    const path = normalize(folderOf(includer) + written);
    return read(path) === undefined ? (missing.add(path), EMPTY) : undefined;
  };
  const loader = new Loader({ read, standIn }, encoding);
  const file = loader.open(source);
  const included = [...outline(file, loader).included].filter(isInData);
  const { labels, names } = outline(file, new Loader(undefined, encoding));
  return {
    file,
    parts: new Map(included.map((part) => [part, outline(part, loader).labels])),
    missing: [...missing],
    needed: new Set([...names].filter((name) => !labels.has(name))),
  };
}

const nameOf = (path: string): string => partsOf(path).at(-1)?.toLowerCase() ?? "";
const stemOf = (path: string): string => nameOf(path).replace(/\..*/, "");
const offersOf = ({ labels }: Outline, { needed }: Driver): string[] => [...labels].filter((each) => needed.has(each));

/** Without its copies of the teacher's files, and its own trials of the routines, so long as some code is left. */
function ownFilesOf(sources: readonly Source[], driver: Driver, loader: Loader): OwnFile[] {
  const all = sources.map((source) => ({ ...outline(loader.open(source), loader), source, file: loader.open(source) }));
  const parts = [...driver.parts.keys()];
  const offered = new Set(all.flatMap((each) => (each.labels.has("main") ? [] : offersOf(each, driver))));
  const tests: ((each: OwnFile) => boolean)[] = [
    ({ file }) => ![driver.file, ...parts].some(({ text }) => text === file.text),
    (each) => !each.labels.has("main") || offersOf(each, driver).some((label) => !offered.has(label)),
    ({ file }) => !parts.some(({ path }) => nameOf(path) === nameOf(file.path)),
  ];
  const leavesCode = (kept: readonly OwnFile[]): boolean => kept.some(({ labels }) => labels.size > 0);
  return tests.reduce((kept, test) => (leavesCode(kept.filter(test)) ? kept.filter(test) : kept), all);
}

/** For each file that the driver includes, the submission's of that name, or else the one with most of what it needs. */
function standInsFor(driver: Driver, own: readonly OwnFile[]): Map<string, Source> {
  const worth = (each: OwnFile): number => offersOf(each, driver).length;
  const free = new Set(own.toSorted((a, b) => worth(b) - worth(a) || b.labels.size - a.labels.size));
  const standIns = new Map<string, Source>();
  const match = (path: string, fits: (each: OwnFile) => boolean): void => {
    const found = standIns.has(path) ? undefined : [...free].find(fits);
    if (found && free.delete(found)) standIns.set(path, found.source);
  };
  for (const path of driver.missing) match(path, ({ file }) => stemOf(file.path) === stemOf(path));
  for (const path of driver.missing) match(path, () => true);
  // The data may hold the file that students start from. But if the driver needs more of them, its parts are its own.
  const inParts = new Set([...driver.parts.values()].flatMap((labels) => [...labels]));
  const isLinked = own.some((each) => offersOf(each, driver).some((label) => !inParts.has(label)));
  for (const [{ path }, labels] of driver.missing.length === 0 && !isLinked ? driver.parts : []) {
    const needed = [...labels].filter((name) => driver.needed.has(name));
    if (needed.length > 0) match(path, (each) => needed.every((name) => each.labels.has(name)));
  }
  return standIns;
}

/** A submission's `main` must not be where the run starts. */
function enteredAtDriver(assembled: Assembled, path: string): Assembled {
  const { program } = assembled;
  const isDrivers = ({ span }: { readonly span?: Span }): boolean => span?.origin.file.path === path;
  const main = program && labelNamed(program.labels, "main");
  if (!main?.span || isInData(main.span.origin.file)) return assembled;
  const entry = labelNamed(program!.labels.filter(isDrivers), "main")?.address ?? startOfText(program!);
  return { ...assembled, program: { ...program!, entry } };
}
