// What the expander read and where it went, which is kept only for an editor.
import type { Origin, SourceFile } from "../../program/source.js";
import { Overrun } from "../problems.js";
import { readLines } from "../syntax/lexer.js";
import type { Line, Token } from "../syntax/token.js";
import type { Macro } from "./macro.js";

/** A line as it was written, before anything in it was replaced. */
export interface WrittenLine extends Line {
  /** The macro in whose body it stands. */
  readonly macro: Macro | undefined;
}

export class SourceTranscript {
  readonly files = new Set<SourceFile>();
  readonly lines: WrittenLine[] = [];
  readonly macros: Macro[] = [];
  readonly calls: { readonly name: Token; readonly macro: Macro }[] = [];
  readonly includes: { readonly line: Line; readonly file: SourceFile }[] = [];

  /** The statements after a `;` on the last line read. Each counts as a line too. */
  addStatements(statements: readonly Line[], macro: Macro | undefined): void {
    for (const statement of statements) this.lines.push({ ...statement, macro });
  }

  /** Like `readLines`, but it keeps the rest of the file's lines even when `onLine` gives up on the program. */
  readLines(
    origin: Origin,
    openMacro: () => Macro | undefined,
    onLine: (line: Line) => void,
    longStrings: boolean,
  ): void {
    let overrun: Overrun | undefined;
    this.files.add(origin.file);
    const keep = (line: Line): void => {
      this.lines.push({ ...line, macro: openMacro() });
      try {
        if (!overrun) onLine(line);
      } catch (thrown) {
        if (!(thrown instanceof Overrun)) throw thrown;
        overrun = thrown;
      }
    };
    readLines(origin, keep, longStrings);
    if (overrun) throw overrun;
  }
}
