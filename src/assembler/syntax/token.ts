import type { Span } from "../../program/source.js";

export type TokenKind =
  | "name"
  | "register"
  | "number"
  | "character"
  | "string"
  /** A macro's `%name`; also `%hi` and `%lo`. */
  | "parameter"
  | "punctuation"
  // The rest are mistakes, which `strays.ts` explains.
  | "unclosedString"
  | "foreignComment"
  | "stray";

/** What stands before a token. Commas are white space, but they show where an operand starts. */
export type Gap = "none" | "space" | "comma";

export interface Token extends Span {
  readonly kind: TokenKind;
  readonly text: string;
  readonly gap: Gap;
  /** For a label that is private to one macro call, the number of that call; otherwise 0. */
  readonly scope: number;
  /** For GNU, the operands that are left out just before it: one in `1,,3`. */
  readonly blanks?: number;
}

/** A line that is not blank. Its span leaves out the comment. */
export interface Line extends Span {
  readonly tokens: readonly Token[];
}

export const spelling = (tokens: readonly Token[]): string => tokens.map(({ text }) => text).join(" ");

/** The punctuation that MARS knows. Where it is left over, nothing is lost with it. */
export function isMark({ text }: Token): boolean {
  return text.length === 1 && ":()+-.".includes(text);
}

/** `token`'s meaning at another place. */
export function moveToken({ kind, text }: Token, { origin, start, end }: Span, gap: Gap, scope: number): Token {
  return { origin, start, end, kind, text, gap, scope };
}

/** A line's span from one of its tokens on. It is not a line, so that it does not keep the tokens alive. */
export function spanFrom(head: Token, { origin, start, end }: Line): Span {
  return { origin, start: head.origin === origin ? head.start : start, end };
}

export function withTokens({ origin, start, end }: Line, tokens: readonly Token[]): Line {
  return { origin, start, end, tokens };
}
