// Code from a textbook, typed on the command line or saved in a file.
import { assemble, type Assembled, type AssemblerOptions } from "../../assembler/assemble.js";
import type { Source } from "../../assembler/files/loader.js";
import { closest } from "../../assembler/suggest.js";
import { hasHashedNumber, rewrite, type Rewritten } from "../../models/snippet/notation.js";
import { Snippet } from "../../models/snippet/snippet.js";
import type { Slip } from "../../program/diagnostic.js";
import { textOf } from "../../program/source.js";
import { kindOf } from "../files/disk.js";
import { assembleAndReport, assemblerOptionsOf, reported, type AssemblyFlags } from "../options/assembly.js";
import { withBundled } from "../options/execution.js";
import { plainText } from "./plain-text.js";

/** A longer file is not tried again as a snippet. */
const MOST_BYTES = 16 << 10;

/** `rewritten` is there if the code was typed, or is a file in a book's notation. */
type MaybePrinted = Assembled & { readonly rewritten?: Rewritten };

function isTypedCode(name: string): boolean {
  return /\s(?:\$|[rf]\d\d?\s*,)/i.test(name) && !kindOf(name);
}

export async function assembleProgramOrSnippet(names: readonly string[], flags: AssemblyFlags): Promise<MaybePrinted> {
  if (names.every(isTypedCode)) {
    const typed = { path: "snippet", content: names.join("\n").replace(/; */g, "\n") };
    return reported(assemblePrinted(typed, assemblerOptionsOf(flags)));
  }
  return assembleAndReport(await withBundled(names), flags, (items, options = {}) => {
    const assembled = assemble(items, options);
    const [only] = items;
    if (items.length > 1 || !only || !("path" in only) || only.content.length > MOST_BYTES) return assembled;
    if (assembled.program && !hasHashedNumber(plainText(only.content))) return assembled;
    const printed = assemblePrinted(only, options);
    return printed.program && Snippet.of(printed.program) ? printed : assembled;
  });
}

function assemblePrinted({ path, content }: Source, options: AssemblerOptions): MaybePrinted {
  const assembleAlone = (code: string): Assembled =>
    assemble([{ path, content: code }], { ...options, linkNeighbours: false });
  const rewritten = rewrite(plainText(content), (code) => missingLabelsIn(assembleAlone(code)));
  return { ...assembleAlone(rewritten.code), rewritten };
}

/** A misspelt label is not among them: it stays an error, or the wrong code would be charted. */
function missingLabelsIn({ diagnostics }: Assembled): string[] {
  return diagnostics.flatMap(({ code, span, slip }) =>
    code === "undefined-label" && span && !(slip && isMisspelling(slip)) ? textOf(span) : [],
  );
}

/** `L1` and `L2`, or `LoopA` and `LoopB`, are two of a series. */
function isMisspelling({ written, meant }: Slip): boolean {
  const stemOf = (label: string): string => label.replace(/\d+$|[A-Z]$|^.$/, "");
  return stemOf(written) !== stemOf(meant) && closest(written, [meant]) !== undefined;
}
