import { savedRegisters } from "../../flow/routines.js";
import { hex } from "../../isa/hex.js";
import { slotName } from "../../isa/registers.js";
import { Complaint } from "../../program/complaint.js";
import { plural, quote } from "../../program/diagnostic.js";
import {
  abandonedFrames,
  detourOf,
  frameCount,
  frameNumbered,
  listedFrameCount,
  type Frame,
} from "../../debugger/frames.js";
import { showLines } from "../views/code.js";
import { routineName } from "../views/stop.js";
import { naturalText, passedTo } from "../views/values.js";
import { countIn, type Command, type Context } from "./command.js";
import { lackingForm } from "./lacking.js";

const USUAL_FRAMES = 30;
const MOST_FRAMES = 10_000;
const MOST_WORDS = 40;

function showHeading({ session, screen }: Context, number: number): Frame {
  const frame = frameNumbered(session.timeline, number);
  const passed = passedTo(session, frame).map(({ name, text }) => `${name} = ${text}`);
  const isDetour = number > 0 && detourOf(session.timeline, number - 1) !== undefined;
  const place = isDetour ? "your `call`" : (session.map.placeAt(frame.address) ?? hex(frame.address));
  screen.say(
    `#${number}`.padEnd(4),
    ["strong", routineName(session, frame.entry)],
    `(${passed.join(", ")}) at ${place}`,
  );
  return frame;
}

export function backtrace(context: Context, text: string): void {
  const lacking = lackingForm("backtrace", text.split(" ")[0]!);
  if (lacking) throw lacking;
  const { timeline, machine } = context.session;
  const count = listedFrameCount(timeline);
  const shown = Math.min(count, MOST_FRAMES, countIn(text, USUAL_FRAMES));
  const abandoned = abandonedFrames(timeline);
  for (let number = 0; number < shown; number++)
    if (!abandoned.has(number)) showHeading(context, number);
    else if (!abandoned.has(number - 1))
      context.screen.say(["faint", "    (calls that `longjmp` has ended are not shown)"]);
  const rest = machine.calls.depth + 1 - frameCount(timeline) + count - shown;
  if (rest > 0) context.screen.say(["faint", `… and ${plural(rest, "outer frame")}`]);
}

function showFrame(context: Context, number: number): void {
  const { session, screen } = context;
  const { timeline, machine, map } = session;
  if (number < 0) throw new Complaint("this is the innermost frame");
  if (number >= frameCount(timeline)) throw new Complaint(`the outermost frame is #${frameCount(timeline) - 1}`);
  session.frame = number;
  context.listed = undefined;
  const { entry, address, top, bottom } = showHeading(context, number);
  const here = map.lineAt(address);
  if (here) showLines(session, screen, here.file, here.line, here.line, address);
  if (entry === undefined || top === undefined || bottom === undefined)
    return screen.say("This call is too far back for its stack to be known.");
  if (bottom !== top && machine.peekWord(bottom & ~3) === undefined)
    return screen.say(
      `$sp is ${hex(bottom)}, where there is no memory. It was ${hex(top)} on entry: \`why $sp\` shows what changed it.`,
    );
  if (bottom === top) return screen.say("It has nothing on the stack.");
  if (bottom > top) return screen.say(`$sp is ${plural(bottom - top, "byte")} above where it was on entry.`);

  const saved = savedRegisters(timeline.flow, entry, address);
  const lowest = bottom & ~3;
  const offsets = Array.from({ length: Math.min(MOST_WORDS, Math.ceil((top - lowest) / 4)) }, (_, i) => 4 * i);
  if (top - lowest > 4 * MOST_WORDS)
    screen.say(["faint", `  … ${plural(top - lowest - 4 * MOST_WORDS, "more byte")} above`]);
  for (const offset of offsets.toReversed()) {
    const at = lowest + offset;
    const [word, slot] = [machine.peekWord(at), saved.get(at - top)];
    if (word === undefined) continue;
    const value = naturalText(session, word);
    const use = slot === undefined ? "" : `saved ${slotName(slot)}`;
    screen.say(["faint", `  ${hex(at)}`], `${at - bottom}($sp)`.padStart(10), "  ", ["hint", use.padEnd(12)], value);
  }
}

export function chooseFrame(context: Context, text: string): void {
  if (!/^\d*$/.test(text))
    throw new Complaint(`${quote(text)} is not the number of a frame`, "`backtrace` lists them.");
  showFrame(context, text === "" ? context.session.frame : Number(text));
}

export const STACK: readonly Command[] = [
  {
    name: "backtrace",
    aliases: ["bt", "where"],
    usage: "[COUNT]",
    summary: "Show the calls in progress, with the arguments as they were passed",
    examples: ["bt", "bt 3"],
    run: backtrace,
  },
  {
    name: "frame",
    aliases: ["f"],
    usage: "[NUMBER]",
    summary: "Choose a call, and show its words on the stack",
    detail: ". Registers are always the present ones",
    examples: ["frame", "frame 1"],
    run: chooseFrame,
  },
  {
    name: "up",
    usage: "[COUNT]",
    summary: "Choose the caller's frame",
    repeats: true,
    run: (context, text) => showFrame(context, context.session.frame + countIn(text)),
  },
  {
    name: "down",
    usage: "[COUNT]",
    summary: "Choose the frame that it called",
    repeats: true,
    run: (context, text) => showFrame(context, context.session.frame - countIn(text)),
  },
];
