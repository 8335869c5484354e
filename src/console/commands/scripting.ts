// Printing text of one's own, and commands that are carried out later: by a breakpoint, or from a file.
import type { Breakpoint } from "../../debugger/breakpoints.js";
import { codeLocation, unlessComplaint } from "../../debugger/locations.js";
import { splitOperands, withEscapesRead } from "../../debugger/operands.js";
import { Complaint } from "../../program/complaint.js";
import { listOf, plural } from "../../program/diagnostic.js";
import type { Work } from "../../runner/work.js";
import { addedText } from "../views/breakpoints.js";
import { compilePrintf } from "../views/printf.js";
import { currentFile, diskOf, isTypedByHand, type Command, type Context } from "./command.js";
import { allNumbered } from "./stopping.js";

const MOST_NESTED_FILES = 10;
const MOST_RECORDED = 1000;

/** Where there are buttons too, those know nothing of the command line. */
function noteButtons({ screen }: Context): void {
  if (!screen.isTerminal)
    screen.say(["faint", "That happens when the run is moved from this command line, as by `continue`."]);
}

function dprintf(context: Context, text: string): void {
  const { session, screen } = context;
  const [where = "", ...rest] = splitOperands(text);
  if (rest.length === 0 || where.includes('"'))
    throw new Complaint(
      "`dprintf` needs a location, a comma and a format",
      'For example: `dprintf loop, "i is %d\\n", $t0`.',
    );
  const [trigger, prints] = [codeLocation(session, where, currentFile(context)), rest.join(", ")];
  compilePrintf(session, prints, trigger.addresses[0]);
  const added = session.addBreakpoint(trigger);
  session.breakpoints.change(added, { prints });
  screen.say(addedText(session, added));
  noteButtons(context);
}

export function printPassing({ session, screen }: Context, { number, prints = "" }: Breakpoint): void {
  const failure = unlessComplaint(() => screen.print(compilePrintf(session, prints)()));
  if (failure) screen.say(["warning", `Dprintf ${number}: `], failure.message);
}

function beginList(context: Context, text: string): void {
  const breakpoints = allNumbered(context, text || String(context.session.breakpoints.all.at(-1)?.number ?? ""));
  if (breakpoints.some(({ prints }) => prints !== undefined))
    throw new Complaint(
      "a `dprintf` never stops the run, so it can have no commands",
      "Use `break`, with `printf` among its commands.",
    );
  context.recording = { breakpoints, lines: [], depth: 0 };
  const numbers = breakpoints.map(({ number }) => String(number));
  if (isTypedByHand(context))
    context.screen.say(`The next lines are kept for breakpoint ${listOf(numbers, "and")}. \`end\` closes the list.`);
}

/** Takes a line of the list that `commands` began. */
export function record(context: Context, line: string, opensList: boolean): void {
  const recording = context.recording!;
  const { breakpoints, lines } = recording;
  recording.depth += Number(opensList) - Number(/^end\s*(?:#|$)/i.test(line));
  // A list that is too long is still read to its end, or the rest of it would be carried out now.
  if (recording.depth >= 0) {
    if (lines.length <= MOST_RECORDED) lines.push(line);
    return;
  }
  context.recording = undefined;
  if (lines.length > MOST_RECORDED)
    throw new Complaint(`a breakpoint can have at most ${plural(MOST_RECORDED, "command")}`);
  for (const each of breakpoints) context.session.breakpoints.change(each, { commands: lines.join("\n") || undefined });
  if (lines.length > 0) noteButtons(context);
}

function* source(context: Context, text: string): Work<void> {
  const disk = diskOf(context, "`source`");
  const path = text.replace(/^(["'])(.*)\1$/, "$2");
  if (path === "") throw new Complaint("`source` needs a file of commands", "For example: `source setup.gdb`.");
  if (context.sourceDepth >= MOST_NESTED_FILES)
    throw new Complaint(`\`source\` is nested more than ${MOST_NESTED_FILES} deep`);
  const { due } = context;
  let number = 0;
  context.due = [];
  context.sourceDepth++;
  try {
    for (const line of disk.linesOf(path)) {
      number++;
      yield { kind: "paused" };
      yield* context.perform(line);
      if (context.hasQuit || context.wasInterrupted) return;
    }
    while (context.recording) record(context, "end", false);
    context.due = due;
  } catch (error) {
    const isUnplaced = error instanceof Complaint && number > 0 && !(error instanceof ScriptComplaint);
    throw isUnplaced ? new ScriptComplaint(`${path}:${number}: ${error.message}`, error.hint) : error;
  } finally {
    [context.recording, context.repeat] = [undefined, undefined];
    context.sourceDepth--;
  }
}

/** It names the innermost file already. */
class ScriptComplaint extends Complaint {}

export const COMMANDS_LIST: Command = {
  name: "commands",
  usage: "[NUMBER...]",
  summary: "Give a breakpoint commands to carry out when it stops the run",
  detail: ": the lines that follow, up to `end`",
  note: "`silent` as the first hides the stop. One that moves the run is the last to be carried out.",
  examples: ["commands", "commands 2"],
  words: [],
  run: beginList,
};

export const SCRIPTING: readonly Command[] = [
  COMMANDS_LIST,
  {
    name: "dprintf",
    usage: 'LOCATION, "FORMAT", VALUE...',
    summary: "Print whenever the run passes a place, without stopping",
    examples: ['dprintf loop, "i is %d\\n", $t0'],
    run: dprintf,
  },
  {
    name: "printf",
    usage: '"FORMAT", VALUE...',
    summary: "Print values, as C does",
    examples: ['printf "%d at %#x\\n", $t0, $sp', 'printf "%s\\n", $a0'],
    run: ({ session, screen }, text) => screen.print(compilePrintf(session, text)()),
  },
  {
    name: "echo",
    usage: "TEXT",
    summary: "Print text",
    examples: ["echo the board is:\\n"],
    isVerbatim: true,
    words: [],
    run: ({ screen }, text) => screen.print(withEscapesRead(text.replace(/(\\.)|"|\\$/g, "$1"))),
  },
  {
    name: "source",
    usage: "FILE",
    summary: "Carry out the commands in a file",
    detail: ", up to the first that fails",
    examples: ["source setup.gdb"],
    isVerbatim: true,
    words: [],
    run: source,
  },
];
