// For the commands that assemble, when what they are given is an executable, or C to make one from.
import fs from "node:fs";
import type { Assembled, SourceItem } from "../../assembler/assemble.js";
import type { Source, SourceFiles } from "../../assembler/files/loader.js";
import { LIMITS } from "../../assembler/limits.js";
import { isElf } from "../../elf/magic.js";
import { ELF_LIMITS } from "../../elf/refusals.js";
import { Complaint } from "../../program/complaint.js";
import type { Diagnostic } from "../../program/diagnostic.js";
import type { Program } from "../../program/program.js";
import { inert } from "../../report/text.js";
import { executableAmong, loadExecutable } from "../../runner/executable/load.js";
import { compile } from "../files/compiler.js";
import { kindOf, readSource, SOURCE_FILES } from "../files/disk.js";
import { isC } from "../files/sources.js";
import { write } from "../terminal/streams.js";

/** What a compiler takes: C and its headers, assembly in its own dialect, and what it has compiled before. */
export const FOR_COMPILER = /\.[chsSoa]$/;
/** Files that are copied or unpacked together get their times in any order. */
const COPYING_MS = 2000;

export interface Built extends Assembled {
  /** The file that holds the program. One that is made from C is not on the disk. */
  readonly executable?: Source | undefined;
}

/** `show` is given what the compiler says. The program's C is looked for in `disk`. */
export function buildExecutable(
  items: readonly SourceItem[],
  show = (messages: string): void => void write("stderr", messages),
  disk: SourceFiles = SOURCE_FILES,
): Built {
  const files = items.flat().filter(({ path }) => !path.endsWith(".h"));
  const first = files.find(({ path, content }) => isC(path) && !isElf(content));
  if (!first) {
    const wholeFiles = files.map(whole);
    const { program, diagnostics = [] } = executableAmong(wholeFiles, disk) ?? {};
    if (!program) return { diagnostics };
    return { program, diagnostics: editedSince(files[0]!.path, program), executable: wholeFiles[0] };
  }

  const stray = files.find(({ path }) => !FOR_COMPILER.test(path));
  if (stray) {
    const hint =
      "Beside .c files it takes .s files in the GNU dialect, and .o and .a files. Arguments for the program go after `--`.";
    throw new Complaint(`the C compiler cannot build ${stray.path} into the program`, hint);
  }
  const { executable: content, messages, diagnostics } = compile(files.map(({ path }) => path));
  if (messages) show(messages.split("\n").map(inert).join("\n"));
  const name = first.path.slice(0, -".c".length);
  return content ? { ...loadExecutable(name, content, disk), executable: { path: name, content } } : { diagnostics };
}

/** A line table has no checksum of its C, so the files' times are all that there is to go by. */
function editedSince(executable: string, { text }: Program): Diagnostic[] {
  const timeOf = (path: string): number => (kindOf(path) === "file" ? fs.statSync(path).mtimeMs : NaN);
  const built = timeOf(executable);
  return [...new Set(text.lines.map((line) => line?.origin.file))]
    .filter((file) => file && !file.isMissing && timeOf(file.path) > built + COPYING_MS)
    .map((file) => ({
      severity: "warning",
      code: "source-is-newer",
      message: `${file!.path} is newer than ${executable}, so the lines that are shown may not be those that run`,
      hint: "Compile it again, or give mips-run the .c file.",
    }));
}

/** A file is first read as source would be, and an executable may be longer than that. */
function whole({ path, content }: Source): Source {
  if (!isElf(content) || content.length <= LIMITS.sourceBytes) return { path, content };
  if (kindOf(path) === "file") return { path, content: readSource(path, { most: ELF_LIMITS.fileBytes }) };
  throw new Complaint(`${path} is too large to be read from a pipe`, "Save it as a file.");
}
