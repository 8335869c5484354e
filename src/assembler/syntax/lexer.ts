// Cuts text into lines of tokens. Nothing is refused here: what has no meaning becomes a token that says so.
import moo from "moo";
import { looseRegisterSlot } from "../../isa/registers.js";
import { grouped } from "../../program/diagnostic.js";
import type { Origin } from "../../program/source.js";
import { LIMITS } from "../limits.js";
import { Overrun } from "../problems.js";
import type { Gap, Line, Token, TokenKind } from "./token.js";

declare module "moo" {
  // Part of moo, but missing from its published types. An include is lexed while its includer waits.
  interface Lexer {
    clone(): Lexer;
  }
}

// Ranges, because a class such as \p{L} takes milliseconds to compile, at every start.
const LETTER =
  "A-Za-z_\\u00aa\\u00b5\\u00ba\\u00c0-\\u00d6\\u00d8-\\u00f6\\u00f8-\\u02af\\u0300-\\u167f\\u1e00-\\u1fff" +
  "\\u3041-\\u3163\\u3400-\\ud7ff\\uf900-\\ufdff";
/** Left behind by web pages and word processors. They mean nothing, even inside a word. */
const INVISIBLE = "\\u00ad\\u200b-\\u200f\\u202a-\\u202e\\u2060\\ufeff";
const SPACE = "\\f\\v\\u00a0\\u1680\\u2000-\\u200a\\u202f\\u205f\\u3000";
const REST_OF_WORD = `[${LETTER}${INVISIBLE}0-9.$]*`;
const INVISIBLES = new RegExp(`[${INVISIBLE}]`, "g");

/** Taken along with the commonest tokens, which halves the number that moo makes. */
const THEN_GAP = "[ \\t,]*";

const LEXER = moo.compile({
  // moo finds single characters without running its regular expression, provided that they come first.
  newline: { match: "\n", lineBreaks: true },
  tab: "\t",
  bracketOrColon: { match: ["(", ")", ":"], type: () => "punctuation" },
  // The sign in `1e-3` belongs to the number, and the one in `0x1e-3` does not.
  number: new RegExp(`(?:(?:\\d+(?:\\.\\d*)?|\\.\\d+)[eE][+-]\\d|\\.?\\d)${REST_OF_WORD}${THEN_GAP}`),
  name: new RegExp(`[${LETTER}.$]${REST_OF_WORD}${THEN_GAP}`),
  gap: new RegExp(`[ ,${SPACE}${INVISIBLE}]+|#[^\\n]*`),
  parameter: new RegExp(`%[${LETTER}0-9.$]${REST_OF_WORD}`),
  string: /"[^"\\\n]*(?:\\[^\n][^"\\\n]*)*"/,
  unclosedString: /"[^\n]*/,
  character: /'(?:\\[^\n]|[^'\\\n]){0,8}'/,
  foreignComment: { match: /(?:\/\/|;)[^\n]*|\/\*[^]*?(?:\*\/|(?=\n(?![^])))/, lineBreaks: true },
  punctuation: /<<|>>|[-+*/%&|^~=]/,
  stray: /`+|[\ud800-\udbff][\udc00-\udfff]|[^\n]/,
});

export function readLines(origin: Origin, onLine: (line: Line) => void): void {
  const { text: source } = origin.file;
  const hasInvisibles = source.search(INVISIBLES) >= 0;
  const lexer = LEXER.clone().reset(`${source}\n`);
  // Reused, because an array that grows by itself takes three times the room that a line needs.
  const tokens: Token[] = [];
  let count = 0;
  let gap: Gap = "none";

  for (let found = lexer.next(); found; found = lexer.next()) {
    const { type, offset: start } = found;
    let { text } = found;
    if (type === "gap" || type === "tab") {
      gap = gap === "comma" || text.includes(",") ? "comma" : "space";
    } else if (type === "newline") {
      if (count === 0) continue;
      onLine({ origin, start: tokens[0]!.start, end: tokens[count - 1]!.end, tokens: tokens.slice(0, count) });
      count = 0;
    } else {
      // oxlint-disable-next-line typescript/no-unsafe-type-assertion -- the other rules are named after the kinds
      let kind = type as TokenKind;
      const length = kind === "name" || kind === "number" ? lengthBeforeGap(text) : text.length;
      const gapAfter =
        length === text.length ? "none" : text[length] === "," || text.includes(",", length) ? "comma" : "space";
      text = text.slice(0, length);
      if (hasInvisibles && kind !== "string" && kind !== "character") text = text.replace(INVISIBLES, "");
      if (text[0] === "$" && looseRegisterSlot(text) !== undefined) kind = "register";
      tokens[count] = { origin, start, end: start + length, kind, text, gap, scope: 0 };
      if (++count > LIMITS.tokensOnLine) {
        const message = `this line is too long: the limit is ${grouped(LIMITS.tokensOnLine)} tokens`;
        throw new Overrun("line-too-long", tokens[0], message, "Spread it over several lines.");
      }
      gap = gapAfter;
    }
  }
}

function lengthBeforeGap(text: string): number {
  let { length } = text;
  // A space, a tab and a comma all come before `-`, and of a word's characters only `$` does.
  for (let code; (code = text.charCodeAt(length - 1)) < 0x2d && code !== 0x24;) length--;
  return length;
}

/** How many `name:` pairs start the line. */
export function countLabels(tokens: readonly Token[]): number {
  let count = 0;
  while (2 * count + 1 < tokens.length && tokens[2 * count + 1]!.text === ":" && tokens[2 * count]!.kind === "name")
    count++;
  return count;
}
