// Looking at values, and asking where they came from.
import { Complaint } from "../../program/complaint.js";
import { plural, quote } from "../../program/diagnostic.js";
import { dataRangeAt } from "../../program/layout.js";
import type { Work } from "../../runner/work.js";
import { bitsOf, valueOf } from "../../runner/places/places.js";
import { unlessComplaint } from "../../debugger/locations.js";
import { chainOf } from "../../debugger/provenance.js";
import type { Session } from "../../debugger/session.js";
import { showChain } from "../views/chain.js";
import { showInstruction } from "../views/code.js";
import { FORMAT_LETTERS, FORMATS_HINT, formatted, formattedAt, heldText, naturalText } from "../views/values.js";
import type { Command, Context } from "./command.js";
import { callIn, makeCall } from "./detours.js";
import { showGrid } from "./memory.js";
import { SET } from "./set.js";

const LIKELIEST_TYPES: Readonly<Record<number, string>> = { 1: "char", 2: "short", 8: "double" };

const MOST_ELEMENTS = 200;

function splitFormat(text: string): [letter: string, expression: string] {
  const [, letter = "", expression = ""] = /^(?:\/(\S*))?\s*(.*)$/.exec(text)!;
  if (letter.length > 1 || !FORMAT_LETTERS.includes(letter))
    throw new Complaint(`${quote(letter)} is not a format`, FORMATS_HINT);
  return [letter, expression];
}

/** `FIRST@COUNT`. */
export function splitArray(text: string): [first: string, count?: string] {
  const [, first, count] = /^(.+)@((?!').+)$/.exec(text) ?? [];
  return first === undefined ? [text] : [first, count!];
}

export function arrayText(session: Session, first: string, count: number, letter: string): string {
  const start = session.placeNamed(first);
  if (start.kind !== "memory")
    throw new Complaint(
      "only memory can be shown as an array",
      `For what it points to, write ${quote(`*${first.trim()}@${count}`)}.`,
    );
  if (!Number.isInteger(count) || count < 1) throw new Complaint("the count after @ must be a whole number, 1 or more");
  const elements = Array.from({ length: Math.min(count, MOST_ELEMENTS) }, (_, i) => {
    const bits = bitsOf(session.machine, { ...start, address: (start.address + i * start.width) | 0 });
    if (typeof bits === "number" && letter !== "") return formatted(session, bits, letter, start.width);
    return naturalText(session, valueOf(bits, start), start.real);
  });
  return `{${elements.join(", ")}${count > MOST_ELEMENTS ? "…" : ""}}`;
}

function valueText(session: Session, text: string, letter: string): string {
  const [first, count] = splitArray(text);
  if (count !== undefined) return arrayText(session, first, session.evaluate(count), letter);
  const { machine } = session;
  const expression = session.parse(text);
  const value = expression.evaluate(machine);
  if (expression.real && (letter === "" || letter === "f")) return naturalText(session, value, expression.real);
  const place = expression.place?.(machine);
  if (letter !== "")
    return place ? formattedAt(session, place, bitsOf(machine, place), letter) : formatted(session, value | 0, letter);
  // C's types are not known, and the first word of a `double` or a `char` would pass for its value.
  const { map } = session;
  const variable = map.stops && /^\w+$/.test(text) ? map.labelNamed(text, session.timeline.address) : undefined;
  if (variable?.kind === "data" && variable.size > 0 && variable.size !== 4) {
    const type = LIKELIEST_TYPES[variable.size];
    const ways = type ? `*(${type} *)${text}` : `${text}[0]`;
    const how = `Its type is not known: try \`print ${ways}\` or \`x/s ${text}\``;
    return `${naturalText(session, value)}, the address of ${plural(variable.size, "byte")}. ${how}`;
  }
  const isDataLabel = expression.pointsTo && value % 4 === 0 && dataRangeAt(machine.program.layout, value);
  const target = isDataLabel && session.placeNamed(String(value));
  const held = target ? `, which holds ${heldText(session, target, bitsOf(machine, target))}` : "";
  return naturalText(session, value) + held;
}

function print({ session, screen }: Context, letter: string, expression: string, prefix = ""): void {
  if (letter !== "i")
    return screen.say(`${prefix}${expression} = `, ["strong", valueText(session, expression, letter)]);
  showInstruction(session, screen, session.evaluate(expression) & ~3, prefix);
}

/** Unlike a display, it may call a routine, and `$` remembers its value. */
function* printOnce(context: Context, text: string): Work<void> {
  const { session } = context;
  const [letter, typed] = splitFormat(text);
  const call = callIn(session, typed);
  if (call) return yield* makeCall(context, call, letter);
  const expression = typed || "$";
  print(context, letter, expression);
  const [first, count] = splitArray(expression);
  // As in C, an array stands for its address, so `x/4x $` shows it again.
  const array = count === undefined ? undefined : session.placeNamed(first);
  session.variables.notePrinted(array?.kind === "memory" ? { value: array.address } : session.remember(first));
}

function display(context: Context, text: string): void {
  const { displays, screen } = context;
  if (text === "") return displays.forEach((each) => each.show());
  const number = Math.max(0, ...displays.keys()) + 1;
  const grid = /^grid\s+(.*)/.exec(text)?.[1];
  const draw = (): void => (grid ? showGrid(context, grid) : print(context, ...splitFormat(text), `${number}: `));
  // Only what is wrongly written is refused. A pointer that leads nowhere now may be good later.
  if (grid) draw();
  else for (const part of splitArray(splitFormat(text)[1])) context.session.parse(part!);
  const show = (): void => {
    const failure = unlessComplaint(draw);
    if (failure) screen.say(`${number}: ${text}: `, ["faint", failure.message]);
  };
  displays.set(number, { text, show });
  if (!grid) show();
}

export function undisplay({ displays }: Context, text: string): void {
  const numbers = text === "" ? [...displays.keys()] : text.split(/\s+/).map(Number);
  if (!numbers.every((number) => displays.has(number)))
    throw new Complaint(`there is no display ${quote(text)}`, "`info display` lists them.");
  for (const number of numbers) displays.delete(number);
}

function* why({ session, screen }: Context, text: string): Work<void> {
  if (text.toLowerCase() === "$pc")
    throw new Complaint("`why` follows values, not jumps", "Use `backtrace` or `reverse-step`.");
  const place = session.placeNamed(text);
  showChain(session, screen, yield* session.timeline.excursion(chainOf(session.timeline, place)));
}

export const VALUES: readonly Command[] = [
  {
    name: "print",
    aliases: ["p"],
    usage: "[/FORMAT] EXPRESSION",
    summary: "Show a value",
    note: FORMATS_HINT,
    examples: ["print $t0", "p/x $sp + 8", "p board[9]", "p 4($sp)", "p/s $a0", "p $f2.d", "p *board@4", "p/x $"],
    run: printOnce,
  },
  {
    name: "display",
    aliases: ["disp"],
    usage: "[/FORMAT] EXPRESSION",
    summary: "Show a value, or a grid, at every stop",
    note: FORMATS_HINT,
    examples: ["display $t0", "display/x $sp", "display grid board 8 8"],
    run: display,
  },
  {
    name: "undisplay",
    usage: "[NUMBER...]",
    summary: "Remove displays, or all of them",
    examples: ["undisplay 1"],
    words: [],
    run: undisplay,
  },
  SET,
  {
    name: "why",
    usage: "PLACE",
    summary: "Show the chain of instructions that produced the value in a register or at an address",
    examples: ["why $v0", "why board[9]", "why 0x10010024"],
    run: why,
  },
];
