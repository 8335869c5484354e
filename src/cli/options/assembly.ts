// What the commands that assemble have in common: their options, and how they report.
import type { Command } from "commander";
import { assemble, type Assembled, type AssemblerOptions, type SourceItem } from "../../assembler/assemble.js";
import { isElf } from "../../elf/magic.js";
import { plural } from "../../program/diagnostic.js";
import { partOf, type Settings } from "../../program/settings.js";
import { formatDiagnostics } from "../../report/diagnostics.js";
import { describeDiagnostic } from "../../report/messages.js";
import { SOURCE_FILES } from "../files/disk.js";
import { isC, openItem } from "../files/sources.js";
import { paletteFor, write } from "../terminal/streams.js";
import type { Destination } from "../writing/destination.js";
import { withSettings } from "./settings.js";

const REPORT_VERSION = 1;

export interface AssemblyFlags extends Settings<"assembling"> {
  readonly json?: string;
}

export function withAssemblyOptions(command: Command): Command {
  return withSettings(
    command.argument("<source...>", "files, or folders of .asm and .s files; or .c files, or an executable"),
    "assembling",
  );
}

export function withJsonOption(command: Command): Command {
  return command.option("--json <file>", "also write the report as JSON (- is standard output)");
}

export function assembleNamed(names: readonly string[], flags: AssemblyFlags, assembleItems = assemble): Assembled {
  return assembleItems(names.map(openItem), assemblerOptionsOf(flags));
}

export function assemblerOptionsOf(flags: AssemblyFlags): AssemblerOptions {
  return { ...partOf(flags, "assembling"), files: SOURCE_FILES, linkNeighbours: true };
}

/** An executable, or C to make one from. */
export function isCompiled(item: SourceItem): boolean {
  return "path" in item && (isElf(item.content) || isC(item.path));
}

export async function assembleAndReport(
  names: readonly string[],
  flags: AssemblyFlags,
  assembleItems = assemble,
): Promise<Assembled> {
  const items = names.map(openItem);
  if (items.some(isCompiled)) return reported((await import("./compiled.js")).buildExecutable(items));
  return reported(assembleItems(items, assemblerOptionsOf(flags)));
}

/** Shows an assembly's diagnostics, and returns the assembly. */
export async function reported(assembled: Assembled): Promise<Assembled> {
  const { diagnostics, program } = assembled;
  if (diagnostics.length > 0) {
    const errors = diagnostics.filter(({ severity }) => severity === "error").length;
    const summary = program || errors < 2 ? "" : `\n${plural(errors, "error")}.\n`;
    await write("stderr", formatDiagnostics(diagnostics, await paletteFor("stderr")) + summary);
  }
  return assembled;
}

/** For a command whose only file is its JSON. What writes files is loaded only if there is one. */
export async function claimJson({ json }: Pick<AssemblyFlags, "json">): Promise<Destination | undefined> {
  if (json === undefined) return undefined;
  const { Destinations } = await import("../writing/destination.js");
  return new Destinations().report("--json", json);
}

export async function reportJson(
  json: Destination | undefined,
  { diagnostics }: Assembled,
  fields: () => object,
): Promise<void> {
  if (json === undefined) return;
  const report = { version: REPORT_VERSION, ...fields(), diagnostics: diagnostics.map(describeDiagnostic) };
  await json.write(`${JSON.stringify(report, undefined, 2)}\n`);
}
