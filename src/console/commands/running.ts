import type { Arrival } from "../../debugger/forwards.js";
import { codeLocation } from "../../debugger/locations.js";
import type { Motion } from "../../debugger/motions.js";
import { V0 } from "../../isa/registers.js";
import { Complaint } from "../../program/complaint.js";
import { linesOfAll } from "../../report/diagnostics.js";
import { Interruption, type Work } from "../../runner/work.js";
import { showStop } from "../views/stop.js";
import { naturalText } from "../views/values.js";
import { countIn, currentFile, type Command, type Context } from "./command.js";
import { setLaunch } from "./launch.js";

export function arrive(context: Context, arrival: Arrival, byInstruction = false): void {
  const { session, screen, displays } = context;
  context.listed = undefined;
  showStop(session, screen, arrival, byInstruction);
  if (arrival.ending?.kind !== "exit") for (const display of displays.values()) display.show();
}

/** The commands of its breakpoints replace any that were due. Going backwards there are none: they might undo it. */
function reach(context: Context, arrival: Arrival, motion: Motion): void {
  const lists = motion.isBackward ? [] : arrival.hits.map(({ breakpoint }) => breakpoint.commands?.split("\n") ?? []);
  context.due = lists.flat().filter((line) => line !== "silent");
  const hasNews = arrival.ending || arrival.findings?.length || arrival.hits.some((hit) => hit.conditionError);
  if (!hasNews && lists.length > 0 && lists.every(([first]) => first === "silent")) context.listed = undefined;
  else arrive(context, arrival, "grain" in motion && motion.grain === "instruction");
}

/** Nothing is shown of an arrival that `isExpected`. Undefined if it was interrupted. */
export function* travel(
  context: Context,
  motion: Motion,
  isExpected?: (arrival: Arrival) => boolean,
  showsChanges = true,
): Work<Arrival | undefined> {
  const { session, screen } = context;
  try {
    const arrival = yield* session.move(motion);
    if (!showsChanges) session.changes.mark();
    if (!isExpected?.(arrival)) reach(context, arrival, motion);
    return arrival;
  } catch (thrown) {
    if (!(thrown instanceof Interruption)) throw thrown;
    screen.say(["warning", "Interrupted."]);
    arrive(context, session.stop());
    [context.due, context.wasInterrupted] = [[], true];
    return undefined;
  }
}

/** What was `set` before the first step is kept. */
function restart(context: Context, launch: string): void {
  const { session } = context;
  if (launch !== "") setLaunch(context, launch);
  context.due = [];
  if (context.isLaunchChanged || session.history.frontier > 0 || session.history.runner.ending) session.restart();
}

function* finish(context: Context): Work<void> {
  const { session, screen } = context;
  const depth = session.machine.calls.depth - session.frame;
  const arrival = yield* travel(context, { kind: "out", frame: session.frame });
  if (session.machine.calls.depth < depth && !arrival?.returned && !session.history.runner.ending) {
    screen.say(`It returned with $v0 = ${naturalText(session, session.machine.registers[V0]!)}.`);
  }
}

export function addressesNamed(context: Context, command: string, text: string): readonly number[] {
  if (text === "")
    throw new Complaint(`\`${command}\` needs a location`, `For example: \`${command} 40\`, or a label.`);
  return codeLocation(context.session, text, currentFile(context)).addresses;
}

function stepping(name: string, alias: string, summary: string, motion: Motion): Command {
  const run: Command["run"] = (context, text) => travel(context, { ...motion, count: countIn(text) });
  return { name, aliases: [alias], usage: "[COUNT]", summary, examples: [name, `${alias} 3`], repeats: true, run };
}

const LAUNCHING = { usage: "[ARGUMENT...] [< FILE]", isVerbatim: true, startsAfresh: true } as const;
const STEP: Motion = { kind: "into", grain: "line" };
const NEXT: Motion = { kind: "over", grain: "line" };
const STEPI: Motion = { kind: "into", grain: "instruction" };
const NEXTI: Motion = { kind: "over", grain: "instruction" };
const reverse = (motion: Motion): Motion => ({ ...motion, isBackward: true });

export const RUNNING: readonly Command[] = [
  {
    name: "run",
    aliases: ["r"],
    ...LAUNCHING,
    summary: "Start the program afresh, and run until something stops it",
    detail: ". Later runs keep the arguments and the file",
    examples: ["run", "run < moves.txt", 'run 3 "two words"'],
    run: (context, text) => {
      restart(context, text);
      return travel(context, { kind: "continue", mayStopAtOnce: true });
    },
  },
  {
    name: "start",
    ...LAUNCHING,
    summary: "Start the program afresh, and stop before its first instruction",
    detail: ". C stops at its first line",
    *run(context, text) {
      restart(context, text);
      const { session } = context;
      if (session.map.stops && !session.map.isStop(session.machine.pc)) yield* travel(context, STEP, undefined, false);
      else arrive(context, session.stop());
    },
  },
  {
    name: "starti",
    ...LAUNCHING,
    summary: "Like `start`, but stop at the very first machine instruction, even in C",
    run: (context, text) => {
      restart(context, text);
      arrive(context, context.session.stop(), true);
    },
  },
  {
    ...stepping("continue", "c", "Run until something stops it", { kind: "continue" }),
    detail: "; with a count, until that many stops",
  },
  stepping("step", "s", "Run one source line, going into calls", STEP),
  stepping("next", "n", "Run one source line, and any call in it whole", NEXT),
  stepping("stepi", "si", "Run one machine instruction", STEPI),
  stepping("nexti", "ni", "Run one machine instruction, or a call whole", NEXTI),
  { name: "finish", aliases: ["fin"], summary: "Run until this routine returns", repeats: true, run: finish },
  {
    name: "until",
    aliases: ["u"],
    usage: "[LOCATION]",
    summary: "Run to a later line, and so out of a loop",
    detail: "; or to a location, unless this routine returns first",
    examples: ["until", "until 40", "until done"],
    repeats: true,
    run: (context, text) =>
      travel(context, { kind: "until", addresses: text === "" ? undefined : addressesNamed(context, "until", text) }),
  },
  {
    name: "advance",
    usage: "LOCATION",
    summary: "Run to a location, even inside a call, unless this routine returns first",
    examples: ["advance 40", "advance printBoard"],
    repeats: true,
    run: (context, text) => travel(context, { kind: "advance", addresses: addressesNamed(context, "advance", text) }),
  },
];

export const BACKWARDS: readonly Command[] = [
  stepping(
    "reverse-continue",
    "rc",
    "Go back to the last breakpoint or watched change, or to the start",
    reverse({ kind: "continue" }),
  ),
  stepping("reverse-step", "rs", "Go back one source line, into calls", reverse(STEP)),
  stepping("reverse-next", "rn", "Go back one source line, over calls", reverse(NEXT)),
  stepping("reverse-stepi", "rsi", "Go back one machine instruction", reverse(STEPI)),
  stepping("reverse-nexti", "rni", "Go back one machine instruction, or over a call", reverse(NEXTI)),
  {
    name: "reverse-finish",
    summary: "Go back to the call of this routine",
    repeats: true,
    run: (context) => travel(context, reverse({ kind: "out", frame: context.session.frame })),
  },
];

export const RELOAD: Command = {
  name: "reload",
  summary: "Assemble the sources again after an edit, and start afresh",
  detail: ". Breakpoints follow their lines",
  startsAfresh: true,
  run: (context) => {
    const { session, screen } = context;
    const { program, diagnostics } = session.options.reassemble();
    if (diagnostics.length > 0) screen.write("stderr", linesOfAll(diagnostics));
    if (!program) throw new Complaint("the sources have errors, so the old program stays loaded");
    for (const { breakpoint, reason } of session.reload(program))
      screen.say(["warning", `Breakpoint ${breakpoint.number} is deleted: `], reason.message);
    arrive(context, session.stop());
  },
};
