// Cuts text into lines of tokens. Nothing is refused here: what has no meaning becomes a token that says so.
import moo from "moo";
import { looseRegisterSlot } from "../../isa/registers.js";
import { grouped } from "../../program/diagnostic.js";
import { SourceFile, type Origin } from "../../program/source.js";
import { LIMITS } from "../limits.js";
import { Overrun } from "../problems.js";
import { numberedRegisterSlot } from "./literals.js";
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

// The sign in `1e-3` belongs to the number, and the one in `0x1e-3` does not.
const NUMBER = `(?:(?:\\d+(?:\\.\\d*)?|\\.\\d+)[eE][+-]\\d|\\.?\\d)${REST_OF_WORD}`;
const NAME = `[${LETTER}.$]${REST_OF_WORD}`;

const RULES = {
  // moo finds single characters without running its regular expression, provided that they come first.
  newline: { match: "\n", lineBreaks: true },
  bracketOrColon: { match: ["(", ")", ":"], type: () => "punctuation" },
  // Most of a line is these, so they are matched several at a time. The bounds keep a very long line's cost linear.
  words: new RegExp(`[ \\t,]{0,40}(?:(?:${NUMBER}|${NAME})[ \\t,]*){1,8}`),
  gap: new RegExp(`[ \\t,${SPACE}${INVISIBLE}]+(?:#[^\\n]*)?|#[^\\n]*`),
  parameter: new RegExp(`%[${LETTER}0-9.$]${REST_OF_WORD}`),
  string: /"[^"\\\n]*(?:\\[^\n][^"\\\n]*)*"/,
  unclosedString: /"[^\n]*/,
  character: /'(?:\\[^\n]|[^'\\\n]){0,8}'/,
  foreignComment: { match: /(?:\/\/|;)[^\n]*|\/\*[^]*?(?:\*\/|(?=\n(?![^])))/, lineBreaks: true },
  punctuation: /<<|>>|[-+*/%&|^~=]/,
  stray: /`+|[\ud800-\udbff][\udc00-\udfff]|[^\n]/,
} satisfies moo.Rules;

/** Each is compiled when it is first wanted. */
const LEXERS = {
  plain: once(() => moo.compile(RULES)),
  longStrings: once(() => moo.compile({ ...RULES, string: { match: /"[^"\\]*(?:\\[^][^"\\]*)*"/, lineBreaks: true } })),
  statements: once(() => moo.compile({ ...RULES, newline: { match: ["\n", ";"], lineBreaks: true } })),
};

function once(make: () => moo.Lexer): () => moo.Lexer {
  let made: moo.Lexer | undefined;
  return () => (made ??= make());
}

const [TAB, BLANK, DOLLAR, COMMA, DOT, ZERO, NINE] = [0x09, 0x20, 0x24, 0x2c, 0x2e, 0x30, 0x39];

export function readLines(origin: Origin, onLine: (line: Line) => void, longStrings = false): void {
  const reader = new LineReader(origin, longStrings ? LEXERS.longStrings() : LEXERS.plain(), 0, origin.file.text);
  for (let line; (line = reader.next()) !== undefined;) onLine(line);
}

/** The tokens of a line that stands in no file. `path` names it in messages. */
export function tokensIn(line: string, path = ""): readonly Token[] {
  const origin = { file: new SourceFile(path, line), via: undefined };
  return new LineReader(origin, LEXERS.plain(), 0, line).next()?.tokens ?? [];
}

/** Reads a token that runs from a `;` to the end of its line as statements, each ended by a `;`. */
export function statementsIn({ origin, start, end }: Token): Line[] {
  const reader = new LineReader(origin, LEXERS.statements(), start, origin.file.text.slice(start, end));
  const lines: Line[] = [];
  for (let line; (line = reader.next()) !== undefined;) lines.push(line);
  return lines;
}

class LineReader {
  private readonly lexer: moo.Lexer;
  private readonly hasInvisibles: boolean;
  /** Reused, because an array that grows by itself takes three times the room that a line needs. */
  private readonly tokens: Token[] = [];
  private count = 0;
  /** What stands before the next token. */
  private gap: Gap = "none";

  /** `text` is the part of the file that begins at `from`. */
  constructor(
    private readonly origin: Origin,
    lexer: moo.Lexer,
    private readonly from: number,
    text: string,
  ) {
    this.lexer = lexer.clone().reset(`${text}\n`);
    this.hasInvisibles = text.search(INVISIBLES) >= 0;
  }

  /** The next line that is not blank. */
  next(): Line | undefined {
    const { origin, tokens } = this;
    this.count = 0;
    for (let found; (found = this.lexer.next()) !== undefined;) {
      const { type, text } = found;
      const offset = this.from + found.offset;
      if (type === "words") {
        this.addWords(offset, offset + text.length);
      } else if (type === "newline") {
        const { count } = this;
        if (count > 0)
          return { origin, start: tokens[0]!.start, end: tokens[count - 1]!.end, tokens: tokens.slice(0, count) };
      } else if (type === "gap") {
        if (this.gap !== "comma") this.gap = text.includes(",") ? "comma" : "space";
      } else {
        // oxlint-disable-next-line typescript/no-unsafe-type-assertion -- the other rules are named after the kinds
        this.add(type as TokenKind, text, offset);
      }
    }
    return undefined;
  }

  private addWords(from: number, to: number): void {
    const { text: source } = this.origin.file;
    for (let at = from; at < to;) {
      const start = at;
      const first = source.charCodeAt(at++);
      if (isGap(first)) {
        if (this.gap !== "comma") this.gap = first === COMMA ? "comma" : "space";
        continue;
      }
      while (at < to && !isGap(source.charCodeAt(at))) at++;
      const lead = first === DOT && start + 1 < at ? source.charCodeAt(start + 1) : first;
      this.add(lead >= ZERO && lead <= NINE ? "number" : "name", source.slice(start, at), start);
    }
  }

  private add(lexed: TokenKind, written: string, start: number): void {
    const { origin, gap } = this;
    const isCleaned = this.hasInvisibles && lexed !== "string" && lexed !== "character";
    const text = isCleaned ? written.replace(INVISIBLES, "") : written;
    const kind = text.charCodeAt(0) === DOLLAR && isRegister(text) ? "register" : lexed;
    this.tokens[this.count++] = { origin, start, end: start + written.length, kind, text, gap, scope: 0 };
    this.gap = "none";
    if (this.count > LIMITS.tokensOnLine) throw lineTooLong(this.tokens[0]!);
  }
}

function isRegister(text: string): boolean {
  return (looseRegisterSlot(text) ?? numberedRegisterSlot(text)) !== undefined;
}

function isGap(code: number): boolean {
  return code === BLANK || code === COMMA || code === TAB;
}

function lineTooLong(first: Token): Overrun {
  const message = `this line is too long: the limit is ${grouped(LIMITS.tokensOnLine)} tokens`;
  return new Overrun("line-too-long", first, message, "Spread it over several lines.");
}

/** MARS's directives are reserved words, so `.text:` is no label. */
const RESERVED =
  /^\.(?:k?text|k?data|word|half|byte|float|double|asciiz?|space|align|globl|extern|set|eqv|macro|end_macro|include)$/i;
/** As in `table: .word0:10`, which lacks a space. */
const RUN_TOGETHER = /^\.(?:word|half|byte|float|double)\d/i;

export function isReserved(name: string): boolean {
  return RESERVED.test(name);
}

export function labelsIn(tokens: readonly Token[]): Token[] {
  return Array.from({ length: endOfLabels(tokens) / 2 }, (_, i) => tokens[2 * i]!);
}

/** The position just past the `name:` pairs that start the line, where its statement begins. */
export function endOfLabels(tokens: readonly Token[]): number {
  let at = 0;
  for (; at + 1 < tokens.length && tokens[at + 1]!.text === ":"; at += 2) {
    const { kind, text } = tokens[at]!;
    if (kind !== "name") break;
    if (text.charCodeAt(0) === DOT && (isReserved(text) || (at > 0 && RUN_TOGETHER.test(text)))) break;
  }
  return at;
}
