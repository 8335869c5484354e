// GNU's spellings are mostly rewritten, token by token, to ones that the rest of the assembler knows.
import type { Span } from "../../program/source.js";
import { tokensIn } from "../syntax/lexer.js";
import type { Token, TokenKind } from "../syntax/token.js";

const GAPS = { none: "", space: " ", comma: "," };

export const respelt = (token: Token, text: string, kind: TokenKind = token.kind): Token => ({ ...token, text, kind });

export function textOfTokens(tokens: readonly Token[]): string {
  return tokens.map(({ gap, blanks = 0, text }, i) => (i > 0 ? GAPS[gap] + ",".repeat(blanks) : "") + text).join("");
}

/** The lexer takes several commas for one, as MARS does. To GNU, there is an empty operand between them. */
export function withBlanks(tokens: readonly Token[]): Token[] {
  return tokens.map((token, i) => {
    if (i === 0 || token.gap !== "comma") return token;
    const blanks = token.origin.file.text.slice(tokens[i - 1]!.end, token.start).split(",").length - 2;
    return blanks > 0 ? { ...token, blanks } : token;
  });
}

/** The tokens of a line that stands in no file. Messages about them point at `place`. */
export function tokensOfText(text: string, place: Span): Token[] {
  const { origin, start, end } = place;
  return withBlanks(tokensIn(text)).map((token) => Object.assign(token, { origin, start, end }));
}

export function splitAtCommas(tokens: readonly Token[]): Token[][] {
  const parts: Token[][] = [];
  for (const token of tokens) {
    for (let left = token.blanks ?? 0; left > 0; left--) parts.push([]);
    if (parts.length === 0 || token.gap === "comma") parts.push([]);
    parts.at(-1)!.push(token);
  }
  return parts;
}

/** Where the statement starts, after labels, which here may be numbers. */
export function afterLabels(tokens: readonly Token[]): number {
  let at = 0;
  while (tokens[at + 1]?.text === ":" && (tokens[at]!.kind === "name" || /^\d+$/.test(tokens[at]!.text))) at += 2;
  return at;
}
