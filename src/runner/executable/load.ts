// Joins a program that `elf/` has read with the Linux that it runs on. Nothing here is loaded until there is one.
import type { Assembled } from "../../assembler/assemble.js";
import { withCLines } from "../../assembler/files/c-lines.js";
import { Loader, type Source, type SourceFiles } from "../../assembler/files/loader.js";
import { folderOf } from "../../assembler/files/paths.js";
import { ElfFile } from "../../elf/file.js";
import { addressOfOffset, programOf } from "../../elf/load.js";
import { isElf } from "../../elf/magic.js";
import { Unrunnable } from "../../elf/refusals.js";
import type { Kernel } from "../../syscalls/service.js";
import { createProcess, LINUX_SERVICES } from "../../syscalls/linux/table.js";
import type { Explainer } from "../faults.js";
import { chainBySymbol } from "./call-chain.js";
import { wordBadJump, wordProblem } from "./faults.js";

const EXPLAINER: Explainer = { wordProblem, wordBadJump, callChain: chainBySymbol };

/** `name` is the file's, for messages and for `argv[0]`. Its C is looked for in `sources`. */
export function loadExecutable(name: string, bytes: Uint8Array, sources?: SourceFiles): Assembled {
  try {
    const file = new ElfFile(bytes);
    const { offset, entrySize } = file.segmentTable;
    const headers = { address: addressOfOffset(file, offset), size: entrySize, count: file.segments.length };
    const kernel: Kernel = {
      services: LINUX_SERVICES,
      createProcess: (system) => createProcess(system, { name, headers }),
    };
    const program = withCLines(programOf(file), new Loader(sources, undefined), folderOf(name));
    const executable = { ...program, kernel, explainer: EXPLAINER };
    return { program: executable, diagnostics: [] };
  } catch (thrown) {
    if (!(thrown instanceof Unrunnable)) throw thrown;
    const { code, message, hint } = thrown;
    return { diagnostics: [{ severity: "error", code, message: `${name} ${message}`, hint }] };
  }
}

/** Undefined if none of the files is one. */
export function executableAmong(files: readonly Source[], sources?: SourceFiles): Assembled | undefined {
  const { path = "", content = "" } = files.find((file) => isElf(file.content)) ?? {};
  if (!isElf(content)) return undefined;
  const loaded = loadExecutable(path, content, sources);
  if (files.length === 1 || !loaded.program) return loaded;
  const message = `${path} is an executable, which cannot be joined with other files`;
  const hint = "Give it alone. On the command line, arguments for the program go after `--`.";
  return { diagnostics: [{ severity: "error", code: "executable-not-alone", message, hint }] };
}
