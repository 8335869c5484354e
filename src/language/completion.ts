// What could be typed at the cursor. The editor narrows the list by the letters that are there already.
import { ALL_DIRECTIVES } from "../assembler/directives/table.js";
import { formsNamed, MNEMONICS } from "../assembler/forms/table.js";
import { endOfLabels } from "../assembler/syntax/lexer.js";
import { isStray } from "../assembler/syntax/strays.js";
import type { Token } from "../assembler/syntax/token.js";
import { FLOAT, REGISTER_NAMES } from "../isa/registers.js";
import { SERVICES } from "../syscalls/table.js";
import type { Definition } from "./names.js";
import { rangeOf, type SourceRange } from "./ranges.js";
import { awaitsService } from "./services.js";
import type { Spot } from "./survey.js";

export interface Completion {
  readonly label: string;
  readonly kind: Definition["kind"] | "instruction" | "directive" | "register" | "service";
  readonly detail?: string;
  readonly summary?: string;
  /** What is put in, if not the label. */
  readonly text?: string;
  /** Of two that match equally well, the higher comes first. */
  readonly rank: number;
}

export interface Completions {
  /** What a choice replaces: from the start of the word to the cursor. */
  readonly range: SourceRange;
  readonly choices: readonly Completion[];
}

const STATEMENTS: readonly Completion[] = [
  ...MNEMONICS.map((label): Completion => {
    const { syntax, summary } = formsNamed(label)![0]!;
    // The shorter name is nearly always the commoner.
    return { label, kind: "instruction", detail: syntax, summary, rank: -label.length };
  }),
  ...ALL_DIRECTIVES.map(({ name, syntax, summary }): Completion => {
    return { label: name, kind: "directive", detail: syntax, summary, rank: 0 };
  }),
];

const REGISTERS = REGISTER_NAMES.map((label, slot): Completion => {
  return { label, kind: "register", rank: slot >= FLOAT ? -1 : 0 };
});

const SERVICE_NUMBERS = SERVICES.map(({ number, name, takes, does }): Completion => {
  const summary = `${takes && `Takes ${takes}. `}${does}`;
  return { label: name, kind: "service", detail: `syscall ${number}`, summary, text: String(number), rank: 2 };
});

/** Undefined in a comment, a string or a number. `linkable` are the globals that a use would bring into the program. */
export function completionsAt(spot: Spot, linkable: () => readonly Definition[]): Completions | undefined {
  const { survey, unit, file, offset, macro } = spot;
  const begun = spot.line?.tokens.filter(({ start }) => start < offset) ?? [];
  const last = begun.at(-1);
  if (begun.some(isStray) || isInComment(spot, last)) return undefined;
  const touched = last && last.end >= offset ? last : undefined;
  if (touched && ["number", "string", "character"].includes(touched.kind)) return undefined;

  // A `%` alone is the start of a parameter.
  const typed = touched?.kind !== "punctuation" || (macro && touched.text === "%") ? touched : undefined;
  const before = typed ? begun.slice(0, -1) : begun;
  const statement = before.slice(endOfLabels(before));
  const range = rangeOf({ origin: { file, via: undefined }, start: typed?.start ?? offset, end: offset });
  const visible = survey.names.visibleFrom(unit, macro);
  if (statement.length === 0) {
    const heads = visible.filter(({ kind }) => kind === "macro" || kind === "parameter");
    return { range, choices: [...STATEMENTS, ...choicesOf(heads)] };
  }
  const values = [...linkable(), ...visible.filter(({ kind }) => kind !== "macro")];
  return { range, choices: [...REGISTERS, ...choicesOf(values), ...(awaitsService(statement) ? SERVICE_NUMBERS : [])] };
}

/** The lexer makes no token of a comment, so it is what follows a `#` that is in none. */
function isInComment({ file, offset }: Spot, last: Token | undefined): boolean {
  const lineStart = offset - file.position(offset).column + 1;
  return file.text.slice(last?.end ?? lineStart, offset).includes("#");
}

/** One for each name. Of two, the later wins. */
function choicesOf(definitions: readonly Definition[]): Completion[] {
  const kinds = new Map(definitions.map(({ name, kind }) => [name, kind]));
  return Array.from(kinds, ([label, kind]) => ({ label, kind, detail: kind, rank: 1 }));
}
