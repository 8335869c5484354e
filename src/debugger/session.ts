// One person's debugging of one program: operations go in, and data and events come out. It has no text and no terminal.
import type { Assembled } from "../assembler/assemble.js";
import type { CheckOptions } from "../checks/checker.js";
import type { InputPiece } from "../machine/input.js";
import type { Machine } from "../machine/machine.js";
import type { OutputChunk } from "../machine/output.js";
import { Complaint } from "../program/complaint.js";
import type { Program } from "../program/program.js";
import { History, type HistoryOptions } from "../runner/history/history.js";
import type { Work } from "../runner/work.js";
import { Breakpoints, type Breakpoint, type Trigger } from "./breakpoints.js";
import { Changes } from "./changes.js";
import { caller, returner, type Argument, type Diversion } from "./detours.js";
import { parseExpression, placeMeant, type Evaluable } from "./expression.js";
import type { Arrival } from "./forwards.js";
import { LiveChecks } from "./live-checks.js";
import { triggerAgain, unlessComplaint } from "./locations.js";
import { perform, type Motion } from "./motions.js";
import { jumper, writer, type ValuePlace } from "../runner/places/places.js";
import { SourceMap } from "./source-map.js";
import { Timeline } from "./timeline.js";
import { Variables, type Remembered } from "./variables.js";

export interface SessionOptions extends HistoryOptions {
  /** A restart makes the same random draws, so it cannot be left to chance. */
  readonly seed: bigint;
  /** Assembles the sources again, as they are now. */
  reassemble(): Assembled;
  /** Is told before a new run begins, so that it can give the input again. It may refuse with a `Complaint`. */
  readonly onRestart?: (() => void) | undefined;
  /** Turns the run-time checks on. Each finding then stops the run. */
  readonly check?: CheckOptions | undefined;
}

export type SessionEvent =
  | { readonly kind: "stopped"; readonly arrival: Arrival }
  | { readonly kind: "restarted" | "breakpointsChanged" }
  /** A detour is a call or a return that the person made. A stop follows it. */
  | { readonly kind: "edited"; readonly isDetour?: true }
  /** The run is passing a breakpoint that `prints`, and stands just before its instruction. */
  | { readonly kind: "passed"; readonly breakpoint: Breakpoint }
  | { readonly kind: "output"; readonly chunks: readonly OutputChunk[] };

/** What a `set` did. */
export interface Edit {
  readonly target: ValuePlace | "pc";
  readonly droppedFuture: boolean;
  /** The run had stopped at a jump to nowhere, and has gone back to just before it. */
  readonly undidJump?: boolean | undefined;
  /** The checks need the history from its start, and that is no longer kept. */
  readonly stoppedChecks: boolean;
}

export class Session {
  /** Each hears of everything, whoever asked for it. */
  readonly listeners: ((event: SessionEvent) => void)[] = [];
  readonly breakpoints = new Breakpoints(
    () => this.emit({ kind: "breakpointsChanged" }),
    (breakpoint) => this.emit({ kind: "passed", breakpoint }),
  );
  readonly variables = new Variables();
  timeline!: Timeline;
  changes!: Changes;
  /** The frame that `frame`, `up` and `down` have chosen. */
  frame = 0;
  /** The sources have been edited since they were assembled, so the next move starts a new run. */
  isOutdated = false;
  /** How many times `set` has changed the machine. */
  edits = 0;
  private givenArguments: readonly string[] | undefined;

  constructor(
    program: Program,
    readonly options: SessionOptions,
  ) {
    this.begin(new SourceMap(program));
  }

  get history(): History {
    return this.timeline.history;
  }

  get machine(): Machine {
    return this.timeline.machine;
  }

  get map(): SourceMap {
    return this.timeline.map;
  }

  /** For the runs to come, in place of those in the options. Any that do not fit are refused now, while this run is whole. */
  setArguments(words: readonly string[]): void {
    this.historyFor(this.map.program, words);
    this.givenArguments = words;
  }

  /** If this is interrupted, there is no stop: the caller may move on, or call `stop`. */
  *move(motion: Motion): Work<Arrival> {
    return this.stop(yield* perform(motion, this.timeline, this.breakpoints));
  }

  /** Makes the present step a stop, from which changes are counted. */
  stop(arrival: Arrival = { hits: [], ending: this.history.runner.ending }): Arrival {
    this.frame = 0;
    this.changes.mark();
    this.emit({ kind: "stopped", arrival });
    return arrival;
  }

  /** The run takes a new course from here, and its future is dropped. */
  *set(target: Edit["target"], value: number | bigint): Work<Edit> {
    const { timeline, machine, history } = this;
    this.refuseVainEdit();
    const place = target === "pc" ? undefined : target;
    const change = place ? writer(machine, place, value) : jumper(machine, Number(value));
    const undidJump = place && (yield* timeline.undoFailedJump());
    if (undidJump) this.frame = 0;
    const [droppedFuture, wasChecking] = [history.frontier > machine.steps, timeline.checks?.isOn === true];
    yield* timeline.edit(change, place);
    this.edits++;
    this.emit({ kind: "edited" });
    return { target, droppedFuture, undidJump, stoppedChecks: wasChecking && !timeline.checks?.isOn };
  }

  /** Enters a routine from here. A motion then stops when it returns, with the registers put back. */
  *enter(entry: number, given: readonly Argument[]): Work<Edit> {
    this.refuseVainEdit("called", "make the call");
    return yield* this.divert(caller(this.timeline, entry, given));
  }

  /** Leaves a frame's routine at once, without running the rest of it. */
  *leave(frame: number, result?: Remembered): Work<Edit> {
    this.refuseVainEdit("changed", "return");
    return yield* this.divert(yield* returner(this.timeline, frame, result));
  }

  addBreakpoint(trigger: Trigger, condition?: string, isTemporary = false): Breakpoint {
    return this.breakpoints.add(trigger, this.conditionFor(trigger, condition), isTemporary);
  }

  feed(piece: InputPiece, echo?: string): void {
    this.history.feed(piece, echo);
  }

  press(keys: Uint8Array): void {
    this.history.press(keys);
  }

  /** Hands what the program has printed to the listeners. A driver calls it between turns. */
  flush(): void {
    const chunks = this.history.takeOutput();
    if (chunks.length > 0) this.emit({ kind: "output", chunks });
  }

  /** A new run, with the same random draws. */
  restart(map = this.map): void {
    this.options.onRestart?.();
    this.flush();
    this.history.closeFiles();
    this.begin(map);
    for (const breakpoint of this.breakpoints.all) breakpoint.hits = 0;
    this.emit({ kind: "restarted" });
  }

  /** A new run of an edited program. Breakpoints follow their lines. Returns those that could not, and are deleted. */
  reload(program: Program): { readonly breakpoint: Breakpoint; readonly reason: Complaint }[] {
    const old = this.map;
    this.restart(new SourceMap(program));
    return this.breakpoints.all.flatMap((breakpoint) => {
      const reason = unlessComplaint(() => {
        const trigger = triggerAgain(this, breakpoint.trigger, old);
        const condition = this.conditionFor(trigger, breakpoint.condition?.text);
        this.breakpoints.change(breakpoint, { trigger, condition });
      });
      if (reason) this.breakpoints.remove(breakpoint);
      return reason ? { breakpoint, reason } : [];
    });
  }

  /** Its labels are looked up as the breakpoint's own code would see them. */
  conditionFor(trigger: Trigger, text: string | undefined): Breakpoint["condition"] {
    const from = trigger.kind === "breakpoint" ? trigger.addresses[0] : undefined;
    return text === undefined ? undefined : { text, expression: this.parse(text, from) };
  }

  parse(text: string, from = this.timeline.address): Evaluable {
    return parseExpression(text, this.map, from, this.variables);
  }

  placeNamed(text: string): ValuePlace {
    return placeMeant(this.parse(text), this.machine, this.map);
  }

  evaluate(text: string): number {
    return this.parse(text).evaluate(this.machine);
  }

  /** With its kind, so that it can be kept or passed on. */
  remember(text: string): Remembered {
    const expression = this.parse(text);
    return { value: expression.evaluate(this.machine), real: expression.real, pointsTo: expression.pointsTo };
  }

  /** The checks pair each call with its return, and cannot follow one that no instruction made. */
  private *divert({ change, call }: Diversion): Work<Edit> {
    const { timeline, machine, history } = this;
    const [droppedFuture, stoppedChecks] = [history.frontier > machine.steps, timeline.checks?.isOn === true];
    if (timeline.checks) timeline.checks.isOn = false;
    yield* timeline.edit(change, undefined);
    timeline.detours = [...timeline.detours, { step: machine.steps, address: machine.pc, call }];
    this.edits++;
    this.emit({ kind: "edited", isDetour: true });
    return { target: "pc", droppedFuture, stoppedChecks };
  }

  /** After a fault, a new value may mend it. After any other ending, no instruction would see one. */
  private refuseVainEdit(done = "set", again = "set the value"): void {
    const { ending } = this.history.runner;
    if (this.isOutdated)
      throw new Complaint(
        `nothing was ${done}, because the program has been edited and will start afresh`,
        `Restart it or take a step, and then ${again}.`,
      );
    if (ending && ending.kind !== "fault")
      throw new Complaint(`nothing was ${done}, because the program has ended`, `Step back, and then ${again}.`);
  }

  /** Output always comes before the events that followed it. */
  private emit(event: SessionEvent): void {
    if (event.kind !== "output") this.flush();
    for (const listener of this.listeners) listener(event);
  }

  private historyFor(program: Program, words = this.givenArguments): History {
    return new History(program, words ? { ...this.options, arguments: words } : this.options);
  }

  private begin(map: SourceMap): void {
    const history = this.historyFor(map.program);
    const { check } = this.options;
    this.timeline = new Timeline(history, map, check && new LiveChecks(history, check));
    this.changes = new Changes(this.timeline);
    this.frame = 0;
  }
}
