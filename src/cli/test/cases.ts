// The cases of `mips-run test`: each input, paired by name with its expected output.
import fs from "node:fs";
import path from "node:path";
import { decodeText, utf16Of } from "../../assembler/files/encoding.js";
import { Complaint } from "../../program/complaint.js";
import { kindOf, listFolder, orComplain } from "../files/disk.js";
import { isSamePlace } from "../files/paths.js";
import { isRead } from "../files/reads.js";
import { hasSourceName } from "../writing/source-like.js";
import type { TestFlags } from "./options.js";

export interface TestCase {
  readonly name: string;
  readonly inputPath: string;
  /** The name of its expected output, which may be yet to be written. */
  readonly outputName: string;
}

const stemOf = (name: string): string => path.parse(name).name;
const isCase = (name: string): boolean => !/^\.|~$|^(?:Thumbs\.db|desktop\.ini)$/i.test(name);
const DOCUMENT = /\.(?:pdf|docx?|odt|md|tex|zip|png|jpe?g)$/i;

function filesIn(folder: string): string[] {
  const names = listFolder(folder).filter((name) => isCase(name) && kindOf(path.join(folder, name)) === "file");
  return names.toSorted((a, b) => a.localeCompare(b, "en", { numeric: true }));
}

/** `01.txt` goes with `01.txt`, or else `01.in` with the only other `01.*`. In one folder, the inputs are the `.in` files. */
export function findCases({ inputs, expected, actual, diffs, update }: TestFlags): TestCase[] {
  for (const folder of [inputs, expected])
    if (kindOf(folder) !== "folder" && !(update && folder !== inputs && !kindOf(folder)))
      throw new Complaint(
        `${folder} is not a folder`,
        folder === expected ? "--update makes it, from what the program prints now." : undefined,
      );
  for (const [flag, folder, others] of [
    ["--actual", actual, [inputs, expected]],
    ["--diffs", diffs, [inputs, expected, actual]],
  ] as const) {
    if (folder !== undefined && others.some((other) => other !== undefined && isSamePlace(folder, other)))
      throw new Complaint(`${flag} would overwrite the files in ${folder}`, "Give it a folder of its own.");
  }

  const isShared = isSamePlace(inputs, expected);
  const names = filesIn(inputs).filter((name) => !isShared || name.endsWith(".in"));
  if (names.length === 0)
    throw new Complaint(
      `the folder ${inputs} has no ${isShared ? ".in " : ""}files`,
      "Each case is one file, which holds the program's input.",
    );
  // Beside lab1.in there may be lab1.asm, lab1.c and lab1.pdf, and none of them is its output.
  const isOutput = (name: string): boolean => !name.endsWith(".in") && !hasSourceName(name) && !DOCUMENT.test(name);
  const outputs = filesIn(expected).filter(
    (name) => (!isShared || isOutput(name)) && !isRead(path.join(expected, name)),
  );
  return names.map((name) => {
    const alike = outputs.filter((other) => stemOf(other) === stemOf(name) && !names.includes(other));
    const outputName = outputs.includes(name) ? name : alike.length === 1 ? alike[0]! : name.replace(/\.in$/, ".out");
    return { name, inputPath: path.join(inputs, name), outputName };
  });
}

const readBytes = (file: string): Uint8Array => orComplain(`read ${file}`, () => fs.readFileSync(file));

/** PowerShell's `>` writes UTF-16. */
export function readInput(file: string): Uint8Array {
  const bytes = readBytes(file);
  return utf16Of(bytes) ? new TextEncoder().encode(decodeText(bytes).text) : bytes;
}

export function readExpected(file: string): Uint8Array | undefined {
  return kindOf(file) && readBytes(file);
}
