// Which of a student's files are source, and which folder of them is the work.
import { assemble } from "../../assembler/assemble.js";
import { decodeText, utf16Of } from "../../assembler/files/encoding.js";
import { folderOf } from "../../assembler/files/paths.js";
import { formsNamed } from "../../assembler/forms/table.js";
import { looksLikeAssembly } from "../../assembler/syntax/recognition.js";
import { Decoded } from "../../isa/decode.js";
import { noMarkNote, noProgramNote } from "../results.js";
import { byCode, isSpare, nameOf } from "./files.js";
import { someOf } from "./programs.js";
import { namesIncludedBy, plainName, type Unpacked } from "./unpacking.js";

const SOURCE_NAME = /\.(?:asm|s|mips|spim)(?:\.txt)?$/i;
/** No extension, one that is only a number as in `lab3.2`, or Notepad's. */
const NEUTRAL_NAME = /^[^.]+$|\.(?:\d+|txt)$/i;
/** What was typed into the platform's own text box. */
const PAGE_NAME = /\.html?$/i;
/** A label, a mnemonic or a directive, and the next operand or, if that is a register, the one after it. */
const STATEMENT = /^(?:([\w.$]+)\s*:\s*)?([\w.$]*)\s*(?:\$\w+[\s,]+(?=[\w.$]))?([\w.$]*)/;
const EXAMINED_BYTES = 1 << 18;

/** What tells the folder with the work from the others. */
export interface Sought {
  /** For each case that calls a routine, the names that it may have. */
  readonly routines?: readonly (readonly string[])[];
  /** The answer, for the debugger, which has no suite. */
  readonly within?: string | undefined;
}

export interface FoundSources {
  /** All in one folder. */
  readonly sources: readonly string[];
  /** The other files that are source. */
  readonly elsewhere: readonly string[];
  /** False if they have no instructions, or none of the routines. */
  readonly isWork: boolean;
  /** Their folder, if only the routines led to it. */
  readonly within?: string | undefined;
}

/** Why a submission cannot be tried at all. */
export interface Unopened {
  readonly verdict: "refused" | "unreadable";
  readonly summary: string;
  readonly notes: readonly string[];
}

export const WHOLE_CLASS: Unopened = {
  verdict: "unreadable",
  summary: "it holds the work of several students",
  notes: ["No mark: it is a download with several students in it. Name it with --class."],
};

export function findSources(
  paths: readonly string[],
  read: (path: string) => Uint8Array | undefined,
  { routines = [], within }: Sought = {},
): FoundSources {
  const textOf = (path: string): string => {
    const bytes = read(path)?.subarray(0, EXAMINED_BYTES) ?? new Uint8Array();
    return decodeText(bytes, utf16Of(bytes) ?? "utf-8").text;
  };
  const named = paths.filter((path) => SOURCE_NAME.test(path));
  const maybe = paths.filter((path) => (named.length === 0 ? !PAGE_NAME.test(path) : NEUTRAL_NAME.test(nameOf(path))));
  const unnamed = maybe.filter((path) => !SOURCE_NAME.test(path) && isMostlyAssembly(textOf(path)));
  const all = [...named, ...unnamed];
  const sketches = new Map(all.map((path) => [path, sketchOf(textOf(path))]));
  const hasCode = (path: string): boolean => sketches.get(path)!.hasCode;
  const defines = (some: readonly string[], label: string): boolean =>
    some.some((path) => sketches.get(path)!.labels.has(label));

  const known = new Map<string, boolean>();
  const calls = (mnemonic: string): boolean =>
    known.get(mnemonic) ?? known.set(mnemonic, isCall(mnemonic)).get(mnemonic)!;

  // Beside files that are named as source, one without such a name counts only if it brings something that they lack.
  const sourcesIn = (folder: string): string[] => {
    const sure = named.filter((path) => folderOf(path) === folder);
    const uses = sure.flatMap((path) => sketches.get(path)!.uses);
    const brings = (path: string, label: string): boolean => defines([path], label) && !defines(sure, label);
    // A label that is neither called nor global is more likely that of a draft.
    const serves = (path: string, { mnemonic, name }: NameUse): boolean =>
      brings(path, name) && (sketches.get(path)!.globals.has(name) || calls(mnemonic));
    const isWanted = (path: string): boolean =>
      !sure.some(hasCode) || brings(path, "main") || uses.some((use) => serves(path, use));
    return [...sure, ...unnamed.filter((path) => folderOf(path) === folder && isWanted(path))].toSorted(byCode);
  };
  const withIncluded = (folder: string): string[] => {
    const reached = new Set(sourcesIn(folder));
    const here = new Set([...reached].map(plainName));
    // A set's iterator also visits what is added meanwhile.
    for (const path of reached)
      for (const name of namesIncludedBy(read(path) ?? new Uint8Array()))
        if (!here.has(name)) for (const other of all) if (plainName(other) === name) reached.add(other);
    return [...reached];
  };
  const reach = new Map([...new Set(all.map(folderOf))].map((folder) => [folder, withIncluded(folder)]));
  const served = (folder: string): number =>
    routines.filter((names) => names.some((name) => defines(reach.get(folder)!, name))).length;

  const withCode = [...reach.keys()].filter((folder) => reach.get(folder)!.some(hasCode));
  const withNamed = (folders: readonly string[]): string[] =>
    folders.filter((each) => named.some((path) => folderOf(path) === each));
  const usual = firstFolder(withNamed(withCode)) ?? firstFolder(withCode) ?? firstFolder([...reach.keys()]);
  if (usual === undefined) return { sources: [], elsewhere: [], isWork: false };
  const most = Math.max(...withCode.map(served), 0);
  const best = 2 * served(usual) >= most ? usual : firstFolder(withCode.filter((each) => served(each) === most))!;
  const folder = within ?? best;
  const sources = sourcesIn(folder);
  return {
    sources,
    elsewhere: all.filter((path) => !sources.includes(path)).toSorted(byCode),
    isWork: withCode.includes(folder) && (routines.length === 0 || most > 0),
    within: folder === usual ? undefined : folder,
  };
}

interface NameUse {
  readonly mnemonic: string;
  readonly name: string;
}

/** A glance at a source, which is enough to tell the work from what lies about it. */
function sketchOf(text: string): { labels: Set<string>; globals: Set<string>; uses: NameUse[]; hasCode: boolean } {
  const [labels, globals, uses] = [new Set<string>(), new Set<string>(), new Array<NameUse>()];
  let [hasCode, isInMacro] = [false, false];
  for (const line of text.split(/[\r\n]+/)) {
    const [label, head = "", name] = STATEMENT.exec(line.trim())!.slice(1);
    const word = head.toLowerCase();
    if (word === ".macro" || word === ".end_macro") isInMacro = word === ".macro";
    if (isInMacro) continue;
    if (label) labels.add(label);
    if (word === ".globl" || word === ".global")
      for (const each of line.split("#")[0]!.split(/[\s,]+/)) globals.add(each);
    if (name && formsNamed(word)) uses.push({ mnemonic: word, name });
    hasCode ||= /^[a-z_]/.test(word);
  }
  return { labels, globals, uses, hasCode };
}

/** Whether it calls a label. Only assembling tells that of a pseudo-instruction, such as `bal`. */
function isCall(mnemonic: string): boolean {
  return ["target", "$t0, target"].some((operands) => {
    const { program } = assemble([{ path: "", content: `target: ${mnemonic} ${operands}` }]);
    return program?.text.words.some((word) => new Decoded(word, 0).links);
  });
}

/** Work that may be there, in an archive that was not opened, has no mark rather than 0. */
export function whyNoSource(
  paths: readonly string[],
  unpacked?: Pick<Unpacked, "problems" | "mayLackProgram">,
): Unopened {
  const { problems = [], mayLackProgram = false } = unpacked ?? {};
  const only = paths.length > 0 ? `, only ${someOf(paths.toSorted(byCode))}` : "";
  const summary = mayLackProgram ? someOf(problems) : `it has no .asm or .s file of its own${only}`;
  const notes = mayLackProgram ? [noMarkNote(summary)] : [noProgramNote(summary), ...problems.map(leftOut)];
  return { verdict: mayLackProgram ? "unreadable" : "refused", summary, notes };
}

export const leftOut = (problem: string): string => `Left out: ${problem}.`;

/** A report that quotes some code is not. */
function isMostlyAssembly(text: string): boolean {
  const lines = text.split(/[\r\n]+/).filter((line) => !/^\s*(?:[\w.$]+\s*:\s*)?(?:#|$)/.test(line));
  return 2 * lines.filter((line) => looksLikeAssembly(line.trim())).length > lines.length;
}

/** Of the folders that lie in no other with source: `src`, or else the least deep, or else the first by name. Spares come last. */
function firstFolder(all: readonly string[]): string | undefined {
  const folders = all.every(isSpare) ? all : all.filter((folder) => !isSpare(folder));
  const outermost = folders.filter((folder) => !folders.some((other) => other !== folder && folder.startsWith(other)));
  const rank = (folder: string): number => (/(?:^|[\\/])src[\\/]$/.test(folder) ? 0 : folder.split(/[\\/]/).length);
  return outermost.toSorted((a, b) => rank(a) - rank(b) || byCode(a, b))[0];
}
