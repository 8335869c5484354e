// Which files make up a program, when the person named a folder or only some of them.
import type { SourceFile } from "../../program/source.js";
import { endOfLabels, labelsIn, readLines } from "../syntax/lexer.js";
import { unlessRefused, type Loader } from "./loader.js";

export interface Outline {
  readonly labels: Set<string>;
  readonly globals: Set<string>;
  /** Every name that is written in it, for whatever purpose. */
  readonly names: Set<string>;
  readonly included: Set<SourceFile>;
}

/** What a file and its includes declare, found without assembling them. */
export function outline(file: SourceFile, loader: Loader): Outline {
  const found: Outline = { labels: new Set(), globals: new Set(), names: new Set(), included: new Set() };
  const scan = (each: SourceFile): void =>
    readLines({ file: each, via: undefined }, ({ tokens }) => {
      for (const { text } of labelsIn(tokens)) found.labels.add(text);
      for (const { kind, text } of tokens) if (kind === "name") found.names.add(text);
      const [head, ...operands] = tokens.slice(endOfLabels(tokens));
      const directive = head?.text.toLowerCase();
      if (directive === ".globl" || directive === ".global") for (const { text } of operands) found.globals.add(text);
      const path = operands[0];
      const included =
        directive === ".include" && path && unlessRefused(() => loader.include(path.text.slice(1, -1), path));
      if (included && included !== file) found.included.add(included);
    });
  unlessRefused(() => scan(file));
  // A set's iterator also visits what is added meanwhile.
  for (const included of found.included) unlessRefused(() => scan(included));
  return found;
}

/** A folder's files: the one that defines `main` first, and none that another of them includes. */
export function arrangeFolder(files: readonly SourceFile[], loader: Loader): SourceFile[] {
  const outlines = new Map(files.map((file) => [file, outline(file, loader)]));
  const includes = (a: SourceFile, b: SourceFile): boolean => outlines.get(a)!.included.has(b);
  const rank = (file: SourceFile): number => {
    const { labels, globals } = outlines.get(file)!;
    return labels.has("main") ? (globals.has("main") ? 0 : 1) : 2;
  };
  // Files that include each other stay, so that the cycle is reported.
  const isPart = (file: SourceFile): boolean => files.some((other) => includes(other, file) && !includes(file, other));
  return files.filter((file) => !isPart(file)).toSorted((a, b) => rank(a) - rank(b));
}

/** For each global name, the files beside `named` that declare and define it. */
export function globalsBeside(named: readonly SourceFile[], loader: Loader): Map<string, SourceFile[]> {
  const others = loader.beside(named).filter((file) => !named.includes(file) && /\.(?:glob|include)/i.test(file.text));
  const declaring = new Map<string, SourceFile[]>();
  for (const file of arrangeFolder(others, loader)) {
    const { labels, globals, included } = outline(file, loader);
    if (named.some((each) => included.has(each))) continue;
    for (const name of globals) if (labels.has(name)) declaring.set(name, [...(declaring.get(name) ?? []), file]);
  }
  return declaring;
}

/** The named files, what they include, and the neighbours that would be linked, even if they do not assemble. */
export function filesNeededBy(named: readonly SourceFile[], loader: Loader): SourceFile[] {
  const offers = globalsBeside(named, loader);
  const outlines = named.map((file) => outline(file, loader));
  const defined = new Set(outlines.flatMap(({ labels, globals }) => [...globals].filter((name) => labels.has(name))));
  const [units, files] = [new Set(named), new Set<SourceFile>()];
  // A set's iterator also visits what is added meanwhile.
  for (const unit of units) {
    const { labels, names, included } = outline(unit, loader);
    for (const file of [unit, ...included]) files.add(file);
    for (const name of names)
      if (!labels.has(name) && !defined.has(name) && offers.get(name)?.length === 1) units.add(offers.get(name)![0]!);
  }
  return [...files];
}
