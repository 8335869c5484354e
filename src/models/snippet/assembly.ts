// Assembles code as a textbook prints it, which may have its own notation and lack some labels.
import { assemble, type Assembled, type AssemblerOptions, type SourceItem } from "../../assembler/assemble.js";
import type { Source } from "../../assembler/files/loader.js";
import { closest } from "../../assembler/suggest.js";
import type { Slip } from "../../program/diagnostic.js";
import { textOf } from "../../program/source.js";
import { plainText } from "../plain-text.js";
import { hasHashedNumber, rewrite, type Rewritten } from "./notation.js";
import { Snippet } from "./snippet.js";

/** A longer file is not tried again as a snippet. */
const MOST_BYTES = 16 << 10;

/** `rewritten` is there if the code was read in a book's notation. */
export type MaybePrinted = Assembled & { readonly rewritten?: Rewritten };

/** Files are read as a program, unless there is one alone that makes sense only as a snippet. */
export function assembleMaybePrinted(items: readonly SourceItem[], options: AssemblerOptions = {}): MaybePrinted {
  const assembled = assemble(items, options);
  const [only] = items;
  if (items.length > 1 || !only || !("path" in only) || only.content.length > MOST_BYTES) return assembled;
  if (assembled.program && !hasHashedNumber(plainText(only.content))) return assembled;
  const printed = assemblePrinted(only, options);
  return printed.program && Snippet.of(printed.program) ? printed : assembled;
}

export function assemblePrinted({ path, content }: Source, options: AssemblerOptions): MaybePrinted {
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
