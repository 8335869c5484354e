import { Complaint } from "../../program/complaint.js";
import { plural, quote } from "../../program/diagnostic.js";
import { lineOf, type Breakpoint, type Breakpoints, type Trigger } from "../../debugger/breakpoints.js";
import { codeLocation, lineNamed, SERVICE_NAMES, servicesNamed, watchedPlace } from "../../debugger/locations.js";
import type { WatchedAccess } from "../../debugger/plan.js";
import { awaitingRestart } from "../../debugger/planning.js";
import { addedText, capitalised, kindText, lineText, whereText } from "../views/breakpoints.js";
import { abbreviates, countIn, currentFile, splitCommand, type Command, type Context } from "./command.js";
import { lackingForm } from "./lacking.js";
import { undisplay } from "./values.js";

/** `WHAT if CONDITION`. */
function splitCondition(text: string): [what: string, condition: string | undefined] {
  const [, what = text, condition] = /^(.*?)(?:^|\s)if\b(.*)$/.exec(text) ?? [];
  return [what.trim(), condition?.trim()];
}

function add({ session, screen }: Context, trigger: Trigger, condition?: string, isTemporary = false): void {
  screen.say(addedText(session, session.addBreakpoint(trigger, condition, isTemporary)));
}

function addBreakpoint(context: Context, text: string, isTemporary: boolean): void {
  const [what, condition] = splitCondition(text);
  const [{ session }, file] = [context, currentFile(context)];
  // A line's number is that of the text on show.
  const edited = session.isOutdated && lineNamed(session, what, file);
  add(context, edited ? awaitingRestart(edited) : codeLocation(session, what, file), condition, isTemporary);
}

function numbered({ session }: Context, word: string): Breakpoint {
  const found = session.breakpoints.all.find(({ number }) => String(number) === word);
  if (found) return found;
  const message = word === "" ? "the number of a breakpoint is missing" : `there is no breakpoint ${quote(word)}`;
  throw new Complaint(message, "`info breakpoints` lists them.");
}

/** `1 3-5`. A range may have gaps, where breakpoints were deleted. */
export function allNumbered(context: Context, text: string): Breakpoint[] {
  const chosen = text.split(/[\s,]+/).flatMap((word) => {
    const [, first, last] = /^(\d+)-(\d+)$/.exec(word) ?? [];
    const within = context.session.breakpoints.all.filter(
      ({ number }) => number >= Number(first) && number <= Number(last),
    );
    return within.length > 0 ? within : numbered(context, word);
  });
  return [...new Set(chosen)];
}

/** gdb's `-location` asks for what is always done here. */
function watch(context: Context, text: string, access?: WatchedAccess): void {
  const [what, condition] = splitCondition(text.replace(/^-l(?:ocation)? /, ""));
  add(context, watchedPlace(context.session, what, access), condition);
}

function forEach(
  name: string,
  aliases: string[],
  summary: string,
  act: (breakpoints: Breakpoints, each: Breakpoint) => void,
): Command {
  const run: Command["run"] = (context, typed) => {
    const [word, rest] = splitCommand(typed);
    if (name === "delete" && abbreviates(word, "display")) return undisplay(context, rest);
    const lacking = lackingForm(name, word);
    if (lacking) throw lacking;
    const text = abbreviates(word, "breakpoints") ? rest : typed;
    const chosen = text === "" ? context.session.breakpoints.all : allNumbered(context, text);
    for (const each of chosen) act(context.session.breakpoints, each);
    context.screen.say(`${capitalised(name)}d ${chosen.map(({ number }) => number).join(", ") || "nothing"}.`);
  };
  return { name, aliases, usage: "[NUMBER...]", summary, examples: [`${name} 2`, `${name} 2-4`, name], words: [], run };
}

function clear(context: Context, text: string): void {
  const { session, screen } = context;
  const { addresses, line } = codeLocation(session, text, currentFile(context));
  // A line has all its instructions, and an address only its own.
  const wanted = text.startsWith("*") ? addresses : addresses.flatMap((address) => session.map.wordsOfLine(address));
  const chosen = session.breakpoints.all.filter(
    ({ trigger }) => trigger.kind === "breakpoint" && trigger.addresses.some((address) => wanted.includes(address)),
  );
  if (chosen.length === 0)
    throw new Complaint(
      `there is no breakpoint at ${line ? lineText(line) : text || "this instruction"}`,
      "`info breakpoints` lists them.",
    );
  for (const each of chosen) session.breakpoints.remove(each);
  screen.say(`Deleted ${chosen.map(({ number }) => number).join(", ")}.`);
}

export function showBreakpoints({ session, screen }: Context): void {
  if (session.breakpoints.all.length === 0) screen.say("There are no breakpoints.");
  for (const each of session.breakpoints.all) {
    const { number, trigger, condition, isEnabled, isTemporary, hits, ignored } = each;
    const line = lineOf(trigger);
    const use = trigger.kind === "breakpoint" && !session.isOutdated && session.map.lineAt(trigger.addresses[0]!);
    const notes = [
      ...(line && use && lineText(line) !== lineText(use) ? [`set inside the macro, at ${lineText(line)}`] : []),
      ...(trigger.kind === "pending" ? [`cannot apply: ${trigger.reason}`] : []),
      ...(condition?.problem ? [`its condition cannot apply: ${condition.problem}`] : []),
      ...(isTemporary ? ["temporary"] : []),
      ...(isEnabled ? [] : ["disabled"]),
      `hit ${plural(hits, "time")}`,
      ...(ignored > 0 ? [`to be ignored ${plural(ignored, "time")}`] : []),
    ];
    screen.say(
      ["strong", String(number).padEnd(3)],
      `${kindText(each)} ${whereText(session, each)}${condition ? ` if ${condition.text}` : ""}`,
      ["faint", `; ${notes.join(", ")}`],
    );
    if (each.prints !== undefined) screen.say(`     printf ${each.prints}`);
    for (const command of each.commands?.split("\n") ?? []) screen.say(`     ${command}`);
  }
}

export const STOPPING: readonly Command[] = [
  {
    name: "break",
    aliases: ["b", "br"],
    usage: "[LOCATION] [if CONDITION]",
    summary: "Stop before the instruction at a label, line, `file:line` or address",
    examples: [
      "break play",
      "break 12",
      "break +1",
      "break play.asm:27",
      "break *0x00400020",
      "break play if $a0 == 3",
    ],
    run: (context, text) => addBreakpoint(context, text, false),
  },
  {
    name: "tbreak",
    aliases: ["tb"],
    usage: "[LOCATION] [if CONDITION]",
    summary: "Like `break`, but only once",
    examples: ["tbreak printBoard"],
    run: (context, text) => addBreakpoint(context, text, true),
  },
  {
    name: "watch",
    aliases: ["wa"],
    usage: "PLACE [if CONDITION]",
    summary: "Stop when a register or a piece of memory changes",
    detail: "; the address is worked out once, now",
    examples: ["watch $s0", "watch count", "watch board[9]", "watch 4($sp) if $a0 < 0"],
    run: (context, text) => watch(context, text),
  },
  {
    name: "rwatch",
    usage: "PLACE [if CONDITION]",
    summary: "Stop when a register or a piece of memory is read",
    examples: ["rwatch count", "rwatch board[9]"],
    run: (context, text) => watch(context, text, "read"),
  },
  {
    name: "awatch",
    usage: "PLACE [if CONDITION]",
    summary: "Stop when it is read or written, even with the same value",
    examples: ["awatch count"],
    run: (context, text) => watch(context, text, "any"),
  },
  {
    name: "catch",
    usage: "syscall [NUMBER or NAME...] [if CONDITION]",
    summary: "Stop before a syscall",
    examples: ["catch syscall", "catch syscall 42", "catch syscall read_int"],
    words: ["syscall", ...SERVICE_NAMES],
    run: (context, text) => {
      const [what, condition] = splitCondition(text);
      const [kind, ...names] = what.split(/[\s,]+/);
      if (kind !== "syscall") throw new Complaint("only syscalls can be caught", "Write `catch syscall`.");
      add(context, { kind: "catchpoint", services: servicesNamed(names.join(" "), context.session.map) }, condition);
    },
  },
  {
    name: "condition",
    usage: "NUMBER [CONDITION]",
    summary: "Change a breakpoint's condition, or remove it",
    examples: ["condition 1 $t0 > 10"],
    run: (context, text) => {
      const [, word = "", condition] = /^(\S*)\s*(.+)?$/.exec(text)!;
      const breakpoint = numbered(context, word);
      const { session } = context;
      session.breakpoints.change(breakpoint, { condition: session.conditionFor(breakpoint.trigger, condition) });
      context.screen.say(`Breakpoint ${word} now stops ${condition ? `if ${condition}` : "every time"}.`);
    },
  },
  {
    name: "ignore",
    usage: "NUMBER COUNT",
    summary: "Pass over a breakpoint's next hits",
    examples: ["ignore 1 5"],
    words: [],
    run: (context, text) => {
      const [, word = "", count = ""] = /^(\S*)\s*(.*)$/.exec(text)!;
      const breakpoint = numbered(context, word);
      if (count === "") throw new Complaint("the count is missing", "For example: `ignore 1 5`.");
      context.session.breakpoints.change(breakpoint, { ignored: count === "0" ? 0 : countIn(count) });
      context.screen.say(`Breakpoint ${word} will be passed over ${plural(breakpoint.ignored, "time")}.`);
    },
  },
  {
    name: "clear",
    usage: "[LOCATION]",
    summary: "Remove the breakpoints at a location, or at this line",
    examples: ["clear", "clear play"],
    run: clear,
  },
  forEach("delete", ["d"], "Remove breakpoints, or all of them", (all, each) => all.remove(each)),
  forEach("disable", ["dis"], "Switch breakpoints off", (all, each) => all.change(each, { isEnabled: false })),
  forEach("enable", ["en"], "Switch them on again", (all, each) => all.change(each, { isEnabled: true })),
];
