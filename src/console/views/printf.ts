// C's `printf`, over the debugger's expressions.
import { splitOperands, stringIn } from "../../debugger/operands.js";
import { textAt } from "../../debugger/search.js";
import type { Session } from "../../debugger/session.js";
import { hex } from "../../isa/hex.js";
import { Complaint } from "../../program/complaint.js";
import { plural, quote } from "../../program/diagnostic.js";

const CONVERSION = /%([-+ 0#]*)(\d{0,3})(?:\.(\d{0,2}))?(ll?|hh?|z|)(.?)/gs;
const LETTERS = "diuxXocspfeEgG";
const RADIXES: Readonly<Record<string, readonly [radix: number, prefix: string]>> = {
  u: [10, ""],
  o: [8, "0"],
  x: [16, "0x"],
  p: [16, "0x"],
};

/** Refuses what is wrongly written now. What it returns makes the text from the values of the moment. */
export function compilePrintf(session: Session, text: string, from = session.timeline.address): () => string {
  const [first = "", ...operands] = splitOperands(text);
  const format = stringIn(first);
  if (format === undefined)
    throw new Complaint("a format in double quotes must come first", 'For example: `"i is %d\\n", $t0`.');
  const wanted = [...format.matchAll(CONVERSION)].filter(([whole]) => whole !== "%%");
  const bad = wanted.find((match) => match[5] === "" || !LETTERS.includes(match[5]!));
  if (bad)
    throw new Complaint(
      `${quote(bad[0])} is not a format`,
      "There are %d, %u, %x, %o, %c, %s, %p, %f, %e and %g, with a width up to 999 and a precision up to 99. Write %% for a % sign.",
    );
  if (wanted.length !== operands.length)
    throw new Complaint(`the format takes ${plural(wanted.length, "value")}, but is given ${operands.length}`);
  const values = operands.map(
    (operand, i) => (wanted[i]![5] === "s" ? stringIn(operand) : undefined) ?? session.parse(operand, from),
  );

  return () => {
    const left = [...values];
    return format.replace(
      CONVERSION,
      (whole, flags: string, width: string, digits: string | undefined, size: string, letter: string) => {
        if (whole === "%%") return "%";
        const operand = left.shift()!;
        const value = typeof operand === "string" ? operand : operand.evaluate(session.machine);
        const precision = digits === undefined ? undefined : Number(digits);
        const isText = typeof value === "string" || "sc".includes(letter);
        const [prefix, body] = isText
          ? ["", textOf(session, value, letter).slice(0, precision)]
          : numberParts(narrowed(value, size, letter), letter.toLowerCase(), flags, precision);
        const room = Number(width);
        const padded = flags.includes("-")
          ? (prefix + body).padEnd(room)
          : (prefix + (flags.includes("0") && !isText ? body.padStart(room - prefix.length, "0") : body)).padStart(
              room,
            );
        return "XEG".includes(letter) ? padded.toUpperCase() : padded;
      },
    );
  };
}

function textOf({ machine }: Session, value: number | string, letter: string): string {
  if (typeof value === "string") return value;
  const text = letter === "c" ? String.fromCharCode(value & 0xff) : textAt(machine, value);
  if (text === undefined) throw new Complaint(`there is no memory at ${hex(value)}`);
  return text;
}

/** `h` takes the low half, and `hh` the low byte. */
function narrowed(value: number, size: string, letter: string): number {
  if (!size.startsWith("h")) return value;
  const spare = size === "h" ? 16 : 24;
  return "di".includes(letter) ? (value << spare) >> spare : (value << spare) >>> spare;
}

function numberParts(
  value: number,
  letter: string,
  flags: string,
  precision: number | undefined,
): [prefix: string, body: string] {
  const [radix, prefix = ""] = RADIXES[letter] ?? [];
  const isMarked = letter === "p" || (flags.includes("#") && value !== 0);
  if (radix) return [isMarked ? prefix : "", (value >>> 0).toString(radix).padStart(precision ?? 0, "0")];
  const isWhole = "di".includes(letter);
  const number = isWhole ? value | 0 : value;
  const sign = number < 0 || Object.is(number, -0) ? "-" : flags.includes("+") ? "+" : flags.includes(" ") ? " " : "";
  const size = Math.abs(number);
  return [sign, isWhole ? String(size).padStart(precision ?? 0, "0") : realText(size, letter, precision ?? 6)];
}

/** C rounds an exact tie to the even digit, and JavaScript rounds it up. */
function rounded(withDecimals: (count: number) => string, count: number): string {
  const tie = new RegExp(`^(\\d+\\.\\d{${count}})50*(e.*)?$`);
  const [, digits = "", exponent = ""] = tie.exec(withDecimals(100)) ?? [];
  const lower = digits.replace(/\.$/, "");
  return /[02468]$/.test(lower) ? lower + exponent : withDecimals(count);
}

function realText(size: number, letter: string, precision: number): string {
  if (!Number.isFinite(size)) return Number.isNaN(size) ? "nan" : "inf";
  if (letter === "e") return rounded((count) => size.toExponential(count), precision).replace(/\b\d$/, "0$&");
  if (letter === "f")
    return size < 1e21
      ? rounded((count) => size.toFixed(count), precision)
      : `${BigInt(size)}${(0).toFixed(precision).slice(1)}`;
  const decimals = Math.max(0, precision - 1);
  const exponent = Number(size.toExponential(decimals).split("e")[1]);
  const text =
    exponent < -4 || exponent > decimals
      ? realText(size, "e", decimals)
      : realText(size, "f", Math.min(100, decimals - exponent));
  return text.replace(/(\.\d*?)0*(?=e|$)/, (_, kept: string) => (kept === "." ? "" : kept));
}
