// The values of numbers, characters and strings, as MARS reads them or, where the dialect says so, as SPIM does.
import { quote } from "../../program/diagnostic.js";
import { warnIfGuessed } from "../files/guess-warning.js";
import { Refusal, type Problems } from "../problems.js";
import type { Token } from "./token.js";

const ESCAPES = new Map(
  Object.entries({
    n: "\n",
    t: "\t",
    r: "\r",
    b: "\b",
    f: "\f",
    0: "\0",
    "\\": "\\",
    "'": "'",
    '"': '"',
  }),
);

const REAL = /^(?:\d+(?:\.\d*)?|\.\d+)(?:e[+-]?\d+)?[fd]?$/i;
const LONGEST_NUMBER = 400;

/** The value of an integer or a character, before any sign. Undefined for a real number. */
export function integerOf(token: Token, problems: Problems): number | undefined {
  const { text } = token;
  const short = shortDecimalOf(text);
  if (short >= 0) return short;
  warnIfGuessed(token, problems);
  const isSpims = problems.dialect.literals === "spim";
  if (token.kind === "character") return (isSpims ? spimCharacterCode(text) : undefined) ?? characterOf(token);
  if (text.length > LONGEST_NUMBER) throw new Refusal("bad-number", token, "this number is too long");

  if (/^(?:0x[\da-f]+|0b[01]+)$/i.test(text)) {
    if (/^0b/i.test(text)) problems.uses("binaryLiteral", token, "Write it in hexadecimal.");
    if (Number(text) <= 0xffff_ffff) return Number(text);
    const hint = "The largest word is 0xffffffff.";
    throw new Refusal("out-of-range", token, `${quote(text)} does not fit in 32 bits`, hint);
  }
  // MARS reads as decimal whatever it cannot read as a positive octal word.
  if (!isSpims && /^0[0-7]+$/.test(text) && parseInt(text, 8) <= 0x7fff_ffff) return parseInt(text, 8);
  if (/^\d+$/.test(text)) return Number(BigInt.asUintN(32, BigInt(text)));
  if (REAL.test(text)) return undefined;

  const hint = /^0x|^[\da-f]+h$/i.test(text)
    ? "A hexadecimal number is 0x and then the digits 0 to 9 and a to f."
    : "Numbers look like 42, -7, 0x2a or 1.5. A label cannot start with a digit.";
  throw new Refusal("bad-number", token, `${quote(text)} is not a number`, hint);
}

/** MARS reads a register's number as it does any integer, and no digits as 0: `$08`, `$010`, `$0x8`, `$`. */
export function numberedRegisterSlot(text: string): number | undefined {
  const [, digits] = /^\$(0[xX][\da-fA-F]+|\d*)$/.exec(text) ?? [];
  if (digits === undefined) return undefined;
  const number = /^0[0-7]+$/.test(digits) ? parseInt(digits, 8) : Number(digits);
  return number < 32 ? number : undefined;
}

/** The commonest kind of number: at most nine digits, with no 0 in front. Any other text gives -1. */
export function shortDecimalOf(text: string): number {
  if (text.length > 9) return -1;
  let value = 0;
  for (let i = 0; i < text.length; i++) {
    const digit = text.charCodeAt(i) - 0x30;
    if (digit < 0 || digit > 9 || (i > 0 && value === 0)) return -1;
    value = 10 * value + digit;
  }
  return value;
}

/** A decimal literal as a real number, in which a leading zero means nothing. */
export function realOf({ text }: Token): number | undefined {
  return REAL.test(text) ? parseFloat(text) : undefined;
}

/** The code of what stands between single quotes, if that is one character. */
export function characterCode(inside: string): number | undefined {
  if (/^\\[0-3][0-7]{2}$/.test(inside)) return parseInt(inside.slice(1), 8);
  const character = inside.startsWith("\\") ? ESCAPES.get(inside.slice(1)) : inside;
  const code = character?.codePointAt(0);
  return code !== undefined && String.fromCodePoint(code) === character ? code : undefined;
}

/** The escapes that only SPIM has in single quotes. */
function spimCharacterCode(quoted: string): number | undefined {
  if (/^'\\x[\da-f]{2}'$/i.test(quoted)) return parseInt(quoted.slice(3), 16);
  return quoted === "'\\a'" ? 7 : undefined;
}

function characterOf(token: Token): number {
  const code = characterCode(token.text.slice(1, -1));
  if (code !== undefined) return code;
  const hint = "Single quotes hold one character, such as 'a' or '\\n'. Text goes in double quotes, after `.asciiz`.";
  throw new Refusal("bad-character", token, `${quote(token.text)} is not one character`, hint);
}

export function stringOf(token: Token, problems: Problems): string {
  warnIfGuessed(token, problems);
  const inside = token.text.slice(1, -1);
  if (!/\\[^n]/.test(inside)) return inside.replaceAll("\\n", "\n");
  return inside.replace(/\\([^])(\d\d)?/g, (whole, letter: string, digits = "") => {
    const meant = ESCAPES.get(letter);
    if (meant === undefined || (letter === "0" && digits)) {
      const message = `${quote(whole)} is not an escape in a string: ${meant ? "\\0 is a zero byte" : "its backslash is dropped"}`;
      const octal = /^\\[0-3][0-7]{2}$/.test(whole)
        ? " In the `spim` dialect (--dialect spim) it is one byte, in octal."
        : "";
      const hint = `Write \\\\ for a backslash, and use \`.byte\` for other codes.${octal}`;
      problems.doubt("unknown-escape", token, message, hint);
    }
    return `${meant ?? letter}${digits}`;
  });
}

/** A string as SPIM stores it. An escape gives any byte, so this is bytes and not text. */
export function spimBytesOf(token: Token, problems: Problems): number[] {
  warnIfGuessed(token, problems);
  const inside = token.text.slice(1, -1);
  if (inside.includes("\n")) {
    const hint = 'If that is not meant, add the closing quote (").';
    problems.doubt("long-string", token, "this string goes on to the next line", hint);
  }
  // The odd pieces are the escapes.
  return inside.split(/(\\(?:[nt"]|[0-3][0-7]{2}|0|X[\dA-F]{2}))/).flatMap((piece, i) => {
    if (i % 2 === 1) return piece[1] === "X" ? parseInt(piece.slice(2), 16) : characterCode(piece)!;
    const [kept] = /\\[\\'rbfx]/.exec(piece) ?? [];
    if (kept) {
      const hint =
        'Its escapes are \\n, \\t, \\" and three octal digits, such as \\015. Any other backslash is itself.';
      problems.doubt("unknown-escape", token, `as in SPIM, ${quote(kept)} is stored as two characters`, hint);
    }
    return [...new TextEncoder().encode(piece)];
  });
}

/** A string as GNU as stores it. */
export function gnuBytesOf(token: Token, problems: Problems): number[] {
  warnIfGuessed(token, problems);
  const encoder = new TextEncoder();
  // The odd pieces are the escapes, without their backslash.
  return token.text
    .slice(1, -1)
    .split(/\\([0-7]{1,3}|[xX][\da-fA-F]+|[^])/u)
    .flatMap((piece, i) => {
      if (i % 2 === 0) return [...encoder.encode(piece)];
      if (/^[0-7]/.test(piece)) return parseInt(piece, 8) & 0xff;
      if (/^x./i.test(piece)) return parseInt(piece.slice(1).slice(-2), 16);
      return [...encoder.encode(piece === "v" ? "\v" : (ESCAPES.get(piece) ?? piece))];
    });
}
