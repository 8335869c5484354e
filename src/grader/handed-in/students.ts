// Whose each file of a download is, from the names that Moodle and Canvas give.
import { byCode, type Entry } from "./files.js";

/** `Ana Silva_101_assignsubmission_file_`, which is a folder or has the file's name after it. A group may lack the number. */
const MOODLE = /^(?<name>.+?)(?:_(?<id>\d+))?_assignsubmission_[a-z]+(?:_(?<file>.*))?$/s;
/** `silvaana_LATE_101_9001_lab3.asm`, where the name has no capitals, and 9001 is the file's number.
 * Anonymous grading has `anon_x7Kq2` and no name. */
const CANVAS =
  /^(?:(?<name>[\p{Ll}\p{Lo}\p{Lm}\p{M}\p{N}_]*?)_)??(?<late>LATE_|late_)?(?<id>anon_[A-Za-z\d]+|(?<=_)\d+)_(?:\d{3,}_(?<file>.+)|(?<page>(?:text|link)\.html))$/su;

export interface Student {
  /** No two have the same. */
  readonly name: string;
  readonly id: string | undefined;
  readonly isLate: boolean;
  /** The path that the student gave to each entry. */
  readonly files: Map<Entry, string>;
}

interface Owner {
  /** The folders above the student's own, such as a section's. */
  readonly above: string;
  readonly name: string;
  readonly id?: string | undefined;
  readonly isLate?: boolean;
  readonly isFromCanvas?: boolean;
  readonly path: string;
}

/**
 * Every entry goes to exactly one student. One that no platform has named goes by its first folder, or is a submission
 * by itself. `mayBeWrapped` is for a zip, which often has one folder round everything.
 */
export function studentsIn(entries: readonly Entry[], mayBeWrapped: boolean): Student[] {
  const wrapping = wrappingOf(entries, mayBeWrapped);
  const named = withoutLookalikes(entries.map(({ path }) => platformOwner(path.slice(wrapping.length))));
  const sections = new Set(named.flatMap((owner) => (owner?.above ? foldersDownTo(owner.above) : [])));
  const groups = new Map<string, [Entry, Owner][]>();
  entries.forEach((entry, i) => {
    const path = entry.path.slice(wrapping.length);
    if (path === "" || sections.has(path)) return;
    const owner = named[i] ?? plainOwner(path);
    const key = JSON.stringify([owner.above, owner.name, owner.id, named[i] === undefined]);
    if (!groups.has(key)) groups.set(key, []);
    groups.get(key)!.push([entry, owner]);
  });

  const taken = new Set<string>();
  const students = [...groups.values()].map((group): Student => {
    const { above, name: own, id } = group[0]![1];
    const wanted = above + (id === undefined ? own.replace(/^\.+$/, "_") : own ? `${own} (${id})` : id);
    let name = wanted;
    // A report is a file for each name, and some disks take no notice of case.
    for (let count = 2; taken.has(name.toLowerCase()); count++) name = `${wanted} ${count}`;
    taken.add(name.toLowerCase());
    const files = new Map(group.map(([entry, { path }]) => [entry, path]));
    return { name, id, isLate: group.some(([, { isLate }]) => isLate), files };
  });
  return students.toSorted((a, b) => byCode(sortingName(a), sortingName(b)));
}

/** Whether these files, which were taken for one submission, are a whole download. */
export function isWholeClass(paths: readonly string[]): boolean {
  const owners = paths.flatMap((path) => path.split("/").flatMap((part) => platformOwner(part) ?? []));
  // One student's `lab_1_2026_a.asm` and `test_2_2026_a.asm` have numbers too small to be a platform's.
  const likely = owners.filter(({ id = "" }) => id.length > 2);
  return new Set(likely.map(({ id }) => id)).size > 1;
}

/**
 * A course's own rule for names, as in `hw_1_20231234_ana.asm`, has Canvas's shape, and would make the class one student.
 * It shows by a small number that is the same in all.
 */
function withoutLookalikes(owners: readonly (Owner | undefined)[]): readonly (Owner | undefined)[] {
  const numbered = owners.flatMap((owner) => (owner?.isFromCanvas ? [owner] : []));
  const isOwnRule = numbered.length > 1 && numbered.every(({ id }) => id === numbered[0]!.id && id!.length <= 2);
  return isOwnRule ? owners.map((owner) => (owner?.isFromCanvas ? undefined : owner)) : owners;
}

const sortingName = ({ name }: Student): string => name.normalize("NFD").toLowerCase();

/** `a/` and `a/b/`, for `a/b/`. */
const foldersDownTo = (path: string): string[] =>
  Array.from(path.matchAll(/\//g), ({ index }) => path.slice(0, index + 1));

/** The folders that hold everything. Unless a platform's names lie within, the second such folder may be a student's. */
function wrappingOf(entries: readonly Entry[], mayBeWrapped: boolean): string {
  const deepest = entries.reduce((a, { path }) => (path.split("/").length > a.split("/").length ? path : a), "");
  const shared = foldersDownTo(deepest).filter((folder) =>
    entries.every(({ path }) => path.startsWith(folder) || (path.endsWith("/") && folder.startsWith(path))),
  );
  const aboveStudents = ["", ...shared].filter((folder) => !folder.split("/").some((part) => platformOwner(part)));
  const innermost = aboveStudents.at(-1)!;
  if (entries.some(({ path }) => platformOwner(path.slice(innermost.length)))) return innermost;
  return (mayBeWrapped && shared[0]) || "";
}

function platformOwner(path: string): Owner | undefined {
  const parts = path.split("/");
  for (const [at, part] of parts.entries()) {
    // Deeper down, a student's own `lab_3_2026_final.asm` would look like one of Canvas's names.
    const found = (MOODLE.exec(part) ?? (at === 0 ? CANVAS.exec(part) : null))?.groups;
    if (!found) continue;
    const { name = "", id, late, file, page } = found;
    const own = [file ?? page, ...parts.slice(at + 1)].filter((each) => each && !/^\.\.?$/.test(each));
    const above = parts.slice(0, at).map((folder) => `${folder}/`);
    return {
      above: above.join(""),
      name,
      id,
      isLate: late !== undefined,
      isFromCanvas: "page" in found,
      path: own.join("/"),
    };
  }
  return undefined;
}

function plainOwner(path: string): Owner {
  const name = path.split("/", 1)[0]!;
  return { above: "", name, path: path === name ? name : path.slice(name.length + 1) };
}
