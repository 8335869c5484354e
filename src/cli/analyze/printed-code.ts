// Code from a textbook, typed on the command line or saved in a file.
import { assembleMaybePrinted, assemblePrinted, type MaybePrinted } from "../../models/snippet/assembly.js";
import { kindOf } from "../files/disk.js";
import { assembleAndReport, assemblerOptionsOf, reported, type AssemblyFlags } from "../options/assembly.js";
import { withBundled } from "../options/execution.js";

function isTypedCode(name: string): boolean {
  return /\s(?:\$|[rf]\d\d?\s*,)/i.test(name) && !kindOf(name);
}

export async function assembleProgramOrSnippet(names: readonly string[], flags: AssemblyFlags): Promise<MaybePrinted> {
  if (names.every(isTypedCode)) {
    const typed = { path: "snippet", content: names.join("\n").replace(/; */g, "\n") };
    return reported(assemblePrinted(typed, assemblerOptionsOf(flags)));
  }
  return assembleAndReport(await withBundled(names), flags, assembleMaybePrinted);
}
