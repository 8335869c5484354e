import { bodyOf } from "../../flow/routines.js";
import { hex } from "../../isa/hex.js";
import { Complaint } from "../../program/complaint.js";
import { locate } from "../../program/source.js";
import { frameNumbered, ownAddress } from "../../debugger/frames.js";
import { codeLocation, lineNamed } from "../../debugger/locations.js";
import type { SourceLine } from "../../debugger/source-map.js";
import { lineCount, showInstruction, showLines, statementText } from "../views/code.js";
import { currentFile, type Command, type Context } from "./command.js";

const LINES = 10;
const MOST_INSTRUCTIONS = 400;

/** Unlike a breakpoint's location, it may be a line of data or a comment. */
function lineToList(context: Context, text: string): SourceLine {
  const { session } = context;
  const { map, machine, timeline, frame } = session;
  const label = map.labelNamed(text, timeline.address);
  if (label && map.isC(label.address)) return map.lineAt(label.address)!;
  if (label?.span) return { file: label.span.origin.file, line: locate(label.span).line };
  const address = (): number =>
    text === "" ? ownAddress(timeline, frame) : codeLocation(session, text, undefined).addresses[0]!;
  const found =
    lineNamed(session, text, currentFile(context)) ??
    map.lineAt(address()) ??
    (text === "" ? (map.lineAt(machine.pc - 4) ?? (map.stops && map.firstLine)) : undefined);
  if (found) return found;
  throw new Complaint("there is no source line there");
}

function list(context: Context, text: string): void {
  const { session, screen, listed } = context;
  const [from = "", to] = text.split(",").map((part) => part.trim());
  const isMove = listed && (text === "" || text === "-");
  const { file, line } = isMove ? { file: listed.file, line: 0 } : lineToList(context, from === "-" ? "" : from);
  if (file.isMissing)
    throw new Complaint(
      `cannot find ${file.path}`,
      "Put it beside the executable. `disassemble` shows the code without it.",
    );
  const aroundLine = to === undefined ? line - LINES / 2 : line;
  const start = !isMove ? aroundLine : text === "" ? listed.last + 1 : listed.first - LINES;
  const first = Math.max(1, start);
  const last = to ? lineNamed(session, to, file)?.line : first + LINES - 1;
  if (last === undefined || last < first) throw new Complaint("a range of lines is written `list 10,20`");
  if (Math.max(first, line) > lineCount(file)) throw new Complaint(`${file.path} has only ${lineCount(file)} lines`);

  if (file !== listed?.file) screen.say(["faint", file.path]);
  showLines(session, screen, file, first, last, ownAddress(session.timeline, session.frame));
  context.listed = { file, first, last };
  context.repeat = text === "-" ? "list -" : "list";
}

function addressesToShow(context: Context, text: string): number[] {
  const { session } = context;
  const [from = "", to] = text.split(",").map((part) => part.trim());
  const frame = frameNumbered(session.timeline, session.frame);
  const start =
    from === "" ? (frame.entry ?? frame.address) : codeLocation(session, from, currentFile(context)).addresses[0]!;
  // Only its symbol says where a compiled function ends, since a `switch` jumps through a table.
  const whole = session.map.isC(start) ? session.map.functionAt(start) : undefined;
  if (to === undefined && whole)
    return session.map.addresses.filter((at) => at >= start && at < whole.address + whole.size);
  if (to === undefined) return bodyOf(session.timeline.flow, start);
  const end = to.startsWith("+") ? start + session.evaluate(to) : session.evaluate(to);
  return session.map.addresses.filter((address) => address >= start && address < end);
}

function disassemble(context: Context, typed: string): void {
  // gdb's /r adds the machine words, and its /s or /m the source. Both are always shown.
  const [, modifiers = "", text = ""] = /^(?:\/(\S*))?\s*(.*)$/.exec(typed)!;
  if (!/^[rsm]*$/.test(modifiers))
    throw new Complaint("`disassemble` takes only /r, /s and /m", "To see the bytes, use `x/4xb ADDRESS`.");
  const { session, screen } = context;
  const { map } = session;
  const addresses = addressesToShow(context, text);
  if (addresses.length === 0) throw new Complaint("there are no instructions in that range");
  for (const address of addresses.slice(0, MOST_INSTRUCTIONS)) {
    const name = map.labelAt(address);
    if (name) screen.say(["strong", `${name}:`]);
    const line = map.startsLine(address) && map.lineAt(address)?.line;
    const source = map.lineAt(address)?.file.isMissing
      ? map.placeAt(address)
      : `${line}: ${statementText(session, address)}`;
    if (line) screen.say(["faint", `   # ${source}`]);
    showInstruction(session, screen, address);
  }
  if (addresses.length > MOST_INSTRUCTIONS)
    screen.say(["faint", `It goes on at ${hex(addresses[MOST_INSTRUCTIONS]!)}.`]);
}

export const CODE: readonly Command[] = [
  {
    name: "list",
    aliases: ["l"],
    usage: "[LOCATION or FIRST,LAST or -]",
    summary: "Show source",
    detail: ". Alone, it goes on from where it was",
    examples: ["list", "list play", "list main.asm:20", "list 5,30"],
    run: list,
  },
  {
    name: "disassemble",
    aliases: ["disas"],
    usage: "[/r] [LOCATION or START,END or START,+BYTES]",
    summary: "Show a routine's machine code",
    examples: ["disassemble", "disas play", "disas $pc,+16"],
    run: disassemble,
  },
];
