// The debugger as lines of text in and out. A terminal or a page supplies the lines, and drives the work.
import { MNEMONICS } from "../assembler/forms/table.js";
import { REGISTER_NAMES, SPECIAL_REGISTERS } from "../isa/registers.js";
import { Complaint } from "../program/complaint.js";
import { quote } from "../program/diagnostic.js";
import { diagnosticLines } from "../report/diagnostics.js";
import { inert, type Palette, type StyledLine } from "../report/text.js";
import { Interruption, type Work } from "../runner/work.js";
import { STRING } from "../debugger/operands.js";
import { Context, splitCommand, type FrontEnd } from "./commands/command.js";
import { COMMANDS_LIST, printPassing, record } from "./commands/scripting.js";
import { pipelineView, showFollowed } from "./commands/models.js";
import { COMMAND_NAMES, commandNamed, commandsMeant } from "./commands/table.js";
import { LiveModels } from "../debugger/live-models.js";
import type { Session } from "../debugger/session.js";
import { PaneLayout } from "./views/layout.js";
import { Screen } from "./views/screen.js";

export const PROMPT = "(mips) ";

const SPACES_OR_STRING = new RegExp(`(${STRING.source})|\\s+`, "g");

export function startsAfresh(line: string): boolean {
  const meant = commandsMeant(splitCommand(line)[0].toLowerCase());
  return meant.length === 1 && meant[0]!.startsAfresh === true;
}

export class DebugConsole {
  readonly screen: Screen;
  readonly models: LiveModels;
  readonly layout: PaneLayout;
  private readonly context: Context;
  private isExecuting = false;

  constructor(
    readonly session: Session,
    palette?: Palette,
    frontEnd: FrontEnd = {},
  ) {
    this.screen = new Screen(session, palette);
    this.models = new LiveModels(session);
    this.layout = new PaneLayout(session);
    this.context = new Context(session, this.screen, this.models, this.layout, frontEnd, (line) => this.perform(line));
    session.listeners.push((event) => {
      if (event.kind === "passed" && this.isExecuting) printPassing(this.context, event.breakpoint);
      if (event.kind === "restarted") this.context.isLaunchChanged = false;
    });
  }

  /** Between `commands` and its `end`. */
  get isRecording(): boolean {
    return this.context.recording !== undefined;
  }

  get prompt(): string {
    return this.isRecording ? "> " : PROMPT;
  }

  get hasQuit(): boolean {
    return this.context.hasQuit;
  }

  /** As `pipeline on` does. */
  followPipeline(): void {
    this.context.followed.set("pipeline", pipelineView);
  }

  /** Returns whether the command was carried out. */
  *execute(typed: string): Work<boolean> {
    const { context, screen } = this;
    const line = typed.trim() || context.repeat;
    if (!line || line.startsWith("#")) return true;
    [context.repeat, context.wasInterrupted, this.isExecuting] = [undefined, false, true];
    // A page goes on after `quit`.
    context.hasQuit = false;
    try {
      const [{ timeline }, { steps }] = [this.session, this.session.machine];
      yield* this.perform(line);
      if (this.session.timeline !== timeline || this.session.machine.steps !== steps) yield* showFollowed(context);
      return true;
    } catch (thrown) {
      if (thrown instanceof Interruption) screen.say(["warning", "Interrupted."]);
      else if (thrown instanceof Complaint) this.complain(thrown);
      else throw thrown;
      return false;
    } finally {
      [context.due, context.isInList, this.isExecuting] = [[], false, false];
      screen.finishLine();
    }
  }

  /** For when the commands have run out. Returns whether all that were given have been dealt with. */
  finish(): boolean {
    if (!this.context.recording) return true;
    this.complain(new Complaint("`commands` has no `end`, so the lines after it were not carried out"));
    return false;
  }

  /** The words that could finish a line, and the part of it that they would replace. */
  complete(line: string): [candidates: string[], partial: string] {
    const { map } = this.session;
    const [, first = "", rest] = /^\s*([\w-]*)(.+)?$/.exec(line) ?? [];
    const partial = rest === undefined ? first : /[\w$.\u00aa-\uffff-]*$/.exec(rest)![0].replace(/^.*-(?=\$)|^-/, "");
    const [command] = commandsMeant(first);
    const names = (): readonly string[] => {
      if (rest === undefined) return COMMAND_NAMES;
      if (command?.name === "help") return [...COMMAND_NAMES, ...MNEMONICS];
      if (partial.startsWith("$")) return [...REGISTER_NAMES, ...SPECIAL_REGISTERS.keys(), "$pc"];
      return command?.words ?? [...map.labelNames(), ...map.program.constants.keys(), ...map.fileNames()];
    };
    const candidates = [...new Set(names())].filter((name) => name.startsWith(partial) && name === inert(name));
    return [candidates.toSorted(), partial];
  }

  /** A line, and then the commands of the breakpoints that it runs into. Those may run into more. */
  private *perform(line: string): Work<void> {
    const { context } = this;
    yield* this.performOne(line);
    const { repeat, isInList } = context;
    context.isInList = true;
    for (let next; !context.hasQuit && (next = context.due.shift()) !== undefined;) {
      yield { kind: "paused" };
      yield* this.performOne(next);
    }
    [context.repeat, context.isInList] = [repeat, isInList];
  }

  private *performOne(line: string): Work<void> {
    const { context } = this;
    const [word, typed] = splitCommand(line);
    if (word === "" || word.startsWith("#")) return;
    if (context.recording) return record(context, line.trim(), commandsMeant(word)[0] === COMMANDS_LIST);
    const command = commandNamed(word);
    const text = command.isVerbatim ? typed : typed.replace(SPACES_OR_STRING, (_, string?: string) => string ?? " ");
    if (!command.usage && text !== "")
      throw new Complaint(`\`${command.name}\` takes nothing after it, but found ${quote(text)}`);
    const work = command.run(context, text);
    if (work) yield* work;
    if (command.repeats) context.repeat = line;
  }

  private complain({ message, hint }: Complaint): void {
    const heading = (): StyledLine => [["error", "error:"], ` ${inert(message)}`];
    this.screen.write("stderr", diagnosticLines({ severity: "error", code: "command", message, hint }, heading));
  }
}
