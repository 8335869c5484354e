// What the page is given of a compiled program. The compiler runs here, so the page gets an executable and its C.
import path from "node:path";
import { assemble } from "../../assembler/assemble.js";
import type { SourceFiles } from "../../assembler/files/loader.js";
import { isElf } from "../../elf/magic.js";
import { Complaint } from "../../program/complaint.js";
import { labelNamed, statementAt, type Program } from "../../program/program.js";
import { outsideMacros, type SourceFile } from "../../program/source.js";
import { readIfFile } from "../files/disk.js";
import { isC, openItem } from "../files/sources.js";
import { buildExecutable, FOR_COMPILER } from "../options/compiled.js";

export interface CompiledForPage {
  /** Its path is a whole one. For C, there is no such file on the disk. */
  readonly executable: { readonly path: string; readonly base64: string };
  readonly sources: readonly SourceFile[];
}

/** Those of the names that make up a compiled program, if they do. The rest are data. */
export function compiledAmong(names: readonly string[]): string[] | undefined {
  if (names.some(isC)) return names.filter((file) => FOR_COMPILER.test(file));
  return names.length > 0 && isElf(readIfFile(names[0]!) ?? "") ? names.slice(0, 1) : undefined;
}

/** Throws `Complaint`. */
export function compiledFrom(names: readonly string[], disk: SourceFiles): CompiledForPage {
  let messages = "";
  const { program, diagnostics, executable } = buildExecutable(names.map(openItem), (said) => (messages = said), disk);
  if (!executable || !program) {
    const { message, hint } = diagnostics[0]!;
    const firstError = /^.*(?:error:|undefined reference).*/m.exec(messages)?.[0];
    throw new Complaint(firstError ? `${message}: ${firstError}` : message, hint);
  }
  const base64 = Buffer.from(executable.content).toString("base64");
  return { executable: { path: path.resolve(executable.path), base64 }, sources: filesWithCode(program) };
}

/** The C that a compiler's assembly names. */
export function cBehind(sources: readonly SourceFile[], names: readonly string[], disk: SourceFiles): SourceFile[] {
  if (!sources.some(({ text }) => text.includes(".loc"))) return [];
  const { program } = assemble(names.map(openItem), { files: disk, dialect: "gnu", linkNeighbours: true });
  return program ? filesWithCode(program) : [];
}

/** The one with `main` is first. */
function filesWithCode(program: Program): SourceFile[] {
  const first = statementAt(program, labelNamed(program.labels, "main")?.address ?? program.entry);
  const files = [first, ...program.text.lines].flatMap((span) => (span ? outsideMacros(span).origin.file : []));
  return [...new Set(files)].filter(({ isMissing }) => !isMissing);
}
