// One assembly, and what is worked out from it when first asked for.
import type { Reading, Unit } from "../assembler/assemble.js";
import type { Macro } from "../assembler/expansion/macro.js";
import type { WrittenLine } from "../assembler/expansion/transcript.js";
import { normalize } from "../assembler/files/paths.js";
import type { Token } from "../assembler/syntax/token.js";
import type { SourceFile } from "../program/source.js";
import { codeByLine, type CodeByLine } from "./code.js";
import { SourceNames } from "./names.js";
import type { Cursor } from "./ranges.js";

/** What is at a cursor. */
export interface Spot {
  readonly survey: SourceSurvey;
  readonly unit: Unit;
  readonly file: SourceFile;
  readonly offset: number;
  /** Undefined where there is only white space or a comment. */
  readonly line: WrittenLine | undefined;
  /** The name, register, parameter or number that the cursor is in or just after. */
  readonly word: Token | undefined;
  /** The macro in whose body it is. */
  readonly macro: Macro | undefined;
}

const WORDS: readonly Token["kind"][] = ["name", "register", "parameter", "number"];

export class SourceSurvey {
  private knownNames: SourceNames | undefined;
  private knownCode: CodeByLine | undefined;

  constructor(readonly reading: Reading) {}

  get names(): SourceNames {
    return (this.knownNames ??= new SourceNames(this.reading));
  }

  get code(): CodeByLine {
    return (this.knownCode ??= this.reading.program ? codeByLine(this.reading.program) : new Map());
  }

  /** Those that were named, included or linked. */
  get files(): SourceFile[] {
    return [...new Set(this.reading.units.flatMap(({ transcript }) => [...transcript.files]))];
  }

  fileAt(path: string): SourceFile | undefined {
    return this.files.find((file) => normalize(file.path) === normalize(path));
  }

  spotAt(cursor: Cursor): Spot | undefined {
    const file = this.fileAt(cursor.path);
    const offset = file?.offsetOf(cursor);
    if (!file || offset === undefined) return undefined;
    const unit = this.reading.units.find(({ transcript }) => transcript.files.has(file))!;
    const [first, last] = [1, Infinity].map((column) => file.offsetOf({ line: cursor.line, column })!);
    const { lines } = unit.transcript;
    const next = lines.find(({ origin, end }) => origin.file === file && end >= first!);
    // Statements after a `;` follow the line that holds them.
    const line =
      next && next.start <= last!
        ? (lines.findLast(({ origin, start }) => origin === next.origin && start > next.start && start <= offset) ??
          next)
        : undefined;
    const word = line?.tokens.findLast(
      ({ kind, start, end }) => start <= offset && offset <= end && WORDS.includes(kind),
    );
    return { survey: this, unit, file, offset, line, word, macro: next?.macro };
  }
}
