// What `test` writes for each case: under --update, --actual and --diffs.
import fs from "node:fs";
import path from "node:path";
import { kindOf, orComplain } from "../files/disk.js";
import { noteRead } from "../files/reads.js";
import { failAtEnd, WouldOverwrite } from "../status.js";
import type { Destination, Destinations } from "../writing/destination.js";
import { beginningOf, isSourceText, textOfBeginning } from "../writing/source-like.js";
import type { TestCase } from "./cases.js";
import type { TestFlags } from "./options.js";

const DIFFERENCE = /^--- (.*)\n\+\+\+ |^Files (.*) and .* differ from line \d+ on\n$/;

export interface CaseFiles {
  /** Both give whether the file was written. */
  update(printed: Uint8Array): Promise<boolean>;
  keepActual(printed: Uint8Array): Promise<boolean>;
  /** Without a difference, the one from an earlier run is removed. */
  keepDifference(difference: (() => string) | undefined): Promise<void>;
}

export function claimCaseFiles(cases: readonly TestCase[], flags: TestFlags, destinations: Destinations): CaseFiles[] {
  return cases.map(({ name, outputName }): CaseFiles => {
    // Where the inputs are named like source, as for an assembler, so are the outputs.
    const rules = {
      makesFolders: true,
      allows: { sourceName: outputName === name, sourceText: true, anyNewName: true },
    };
    const [expectedPath, actualPath, diffPath] = [flags.expected, flags.actual, flags.diffs].map((folder) =>
      folder === undefined ? undefined : path.join(folder, outputName),
    );
    const objection = (target: string): string | undefined =>
      isDifferenceOf(outputName, beginningOf(target)) ? undefined : "which it did not write";
    // An expected output that is right already need not be writable.
    const expected = flags.update ? destinations.reserve("--update", expectedPath!, rules) : undefined;
    const actual = actualPath === undefined ? undefined : destinations.claim("--actual", actualPath, rules);
    const diff = diffPath === undefined ? undefined : destinations.claim("--diffs", diffPath, { ...rules, objection });
    return {
      update: async (printed) => expected !== undefined && writeOutput(expected, printed),
      keepActual: async (printed) => actual !== undefined && writeOutput(actual, printed),
      keepDifference: async (difference) => {
        if (difference) await diff?.write(difference());
        else if (diff && kindOf(diff.name) === "file") diff.remove();
      },
    };
  });
}

/** Before anything is claimed. Under --update the expected outputs are claimed instead. */
export function noteCases(cases: readonly TestCase[], { expected, update: updates }: TestFlags): void {
  for (const { inputPath, outputName } of cases) {
    noteRead(inputPath);
    if (!updates) noteRead(path.join(expected, outputName));
  }
}

export function makeFolders({ expected, actual, diffs }: TestFlags): void {
  for (const folder of [expected, actual, diffs])
    if (folder !== undefined) orComplain(`make the folder ${folder}`, () => fs.mkdirSync(folder, { recursive: true }));
}

/** A program may print assembly, so a file that holds some is taken for an old output only if this one does. */
async function writeOutput(file: Destination, printed: Uint8Array): Promise<boolean> {
  const holdsSource = kindOf(file.name) === "file" && isSourceText(beginningOf(file.name));
  if (!holdsSource || isSourceText(textOfBeginning(printed))) return file.write(printed);
  failAtEnd(new WouldOverwrite(file.writer, file.name, "which holds source code", "Move it, or delete it."));
  return false;
}

function isDifferenceOf(outputName: string, text: string): boolean {
  // As `diff` leaves it when there is no difference.
  if (text === "") return true;
  const [, patched, compared] = DIFFERENCE.exec(text) ?? [];
  const first = patched ?? compared;
  // A name with unusual letters is put in quotes, and escaped.
  return first !== undefined && (first.endsWith(outputName) || first.startsWith('"'));
}
