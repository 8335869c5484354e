// Runs a program unattended, within limits. `test` and `grade` both do all their running here.
import { Checker, type CheckOptions } from "../checks/checker.js";
import type { InputPiece } from "../machine/input.js";
import type { Machine } from "../machine/machine.js";
import type { Restore } from "../machine/storage.js";
import type { InputKind } from "../machine/trap.js";
import { grouped, plural } from "../program/diagnostic.js";
import type { Program } from "../program/program.js";
import type { Settings } from "../program/settings.js";
import { formatDiagnostic } from "../report/diagnostics.js";
import { NO_COLOUR } from "../report/text.js";
import { buildRun } from "../runner/build.js";
import type { Call } from "../runner/call.js";
import { Pages } from "../runner/history/pages.js";
import { joinBytes } from "../runner/memory-files.js";
import type { Runner } from "../runner/runner.js";
import { Script, type Plot } from "../runner/script.js";
import { explainStepLimit } from "../runner/step-limit.js";
import { ENOUGH_STEPS, STEPS_AT_A_TIME } from "../runner/work.js";
import type { Host } from "../syscalls/service.js";
import { Failure } from "./failure.js";

export interface TrialConditions {
  readonly seed: bigint;
  readonly open: Host["open"];
  readonly maxSteps: number;
  readonly maxOutput: number;
  /** When to give up, by the real clock. Only syscalls and exceptions can be slow enough for it. */
  readonly deadline: number;
  readonly arguments?: readonly string[] | undefined;
  readonly call?: Call | undefined;
  readonly check?: CheckOptions | undefined;
  readonly plot?: Plot | undefined;
}

export const MAX_STEPS = { program: 100_000_000, call: 10_000_000 };
/** At the step limit, so many unfinished calls mean that the recursion is what has no end. */
const RUNAWAY_DEPTH = 1000;

/** One machine for all of a program's trials, because its translated code outlasts them. */
export class Bench {
  readonly runner: Runner;
  open: Host["open"] = () => undefined;
  /** Whether this trial has sent the display a code that a terminal would obey. */
  usedScreen = false;
  /** The steps that have been run again to find what printed a wrong output. */
  stepsRetraced = 0;
  /** Ends the watching of the last trial. */
  unwatch: (() => void) | undefined;
  private readonly pages: Pages;
  private readonly restore: Restore;

  /** The seed, the arguments and the step limit are each trial's own. */
  constructor(program: Program, settings: Settings<"running"> = {}, files?: Host["files"]) {
    const host: Host = { now: Date.now, open: (path, mode) => this.open(path, mode), files };
    this.runner = buildRun(program, {
      ...settings,
      host,
      maxSteps: undefined,
      arguments: [],
      tracksWrites: true,
      simulatesClock: true,
      screen: {
        isTerminal: () => {
          this.usedScreen = true;
          return false;
        },
      },
    }).runner;
    this.pages = new Pages(this.runner.machine);
    this.restore = this.runner.save();
  }

  reset(): void {
    this.unwatch?.();
    this.runner.closeFiles();
    this.runner.machine.output.take();
    this.restore();
    this.usedScreen = false;
    this.pages.restore(new Map());
  }
}

export class Trial {
  readonly runner: Runner;
  readonly machine: Machine;
  readonly checker: Checker | undefined;
  /** Set when the program has ended, or the routine has returned. */
  status: number | undefined;
  /** Whether it has asked for a key when there was none, so that it matters when its input arrives. */
  hasPolled = false;
  /** What the program was last left waiting for. */
  waitsFor: InputKind | undefined;
  private readonly printed = { stdout: [] as Uint8Array[], stderr: [] as Uint8Array[] };
  private printedBytes = 0;
  private lastPrintedAt = 0;

  /** Throws `Complaint`. */
  constructor(
    bench: Bench,
    private readonly conditions: TrialConditions,
  ) {
    const { seed, open, check, plot } = conditions;
    bench.reset();
    const { machine, system } = (this.runner = bench.runner);
    this.machine = machine;
    bench.open = open;
    system.seed = seed;
    machine.input.isLive = () => plot?.keys !== undefined;
    machine.input.isOnlyWaiting = undefined;
    this.runner.script = plot && new Script(system, plot);
    this.runner.startWith(conditions);
    this.checker = check && new Checker(this.runner, check);
    bench.unwatch = this.checker && machine.watch(this.checker);
  }

  feed(piece: InputPiece): void {
    this.machine.input.feed(piece);
  }

  /**
   * Runs until the program ends or waits for input, or its plot is over, or the real time `pauseAt`. A sleep takes no
   * time. Throws `Failure`.
   */
  run(pauseAt = Infinity, moreSteps = Infinity): void {
    const { machine, runner } = this;
    const { deadline } = this.conditions;
    const maxSteps = Math.min(this.conditions.maxSteps, machine.steps + moreSteps);
    while (this.status === undefined) {
      const stop = runner.run(Math.min(STEPS_AT_A_TIME, maxSteps - machine.steps), ENOUGH_STEPS);
      this.collectOutput();
      if (stop.kind === "exit") {
        this.status = stop.status;
        if (!runner.call) this.checker?.finish();
      } else if (stop.kind === "fault") {
        const { code, message } = stop.fault;
        const details = (): string => formatDiagnostic(stop.fault, NO_COLOUR);
        throw code === "stack-overflow" && machine.calls.depth >= RUNAWAY_DEPTH
          ? new Failure("endless-recursion", "recurses until the stack is full", details)
          : new Failure("fault", `faults: ${message}`, details);
      } else if (stop.kind === "needsInput" && stop.wants !== "poll") {
        this.waitsFor = stop.wants;
        return;
      } else if (runner.script?.isOver) return;
      else if (machine.steps >= maxSteps) throw this.atStepLimit();
      else if (Date.now() > deadline) throw new Failure("timeout", "takes too long", () => this.describeLoop("time"));
      else if (stop.kind === "needsInput") this.hasPolled = true;
      if (Date.now() > pauseAt) return;
    }
  }

  /** What has been printed there since the last time that it was taken. */
  take(stream: "stdout" | "stderr"): Uint8Array {
    return joinBytes(this.printed[stream].splice(0));
  }

  private collectOutput(): void {
    for (const { stream, bytes } of this.machine.output.take()) {
      this.printed[stream].push(bytes);
      [this.printedBytes, this.lastPrintedAt] = [this.printedBytes + bytes.length, this.machine.steps];
    }
    if (this.printedBytes <= this.conditions.maxOutput) return;
    const summary = `prints without end: it was stopped after ${plural(this.conditions.maxOutput, "byte")}`;
    throw new Failure("endless-output", summary, () => this.describeLoop("output"));
  }

  private atStepLimit(): Failure {
    const { steps, calls } = this.machine;
    const details = (): string => this.describeLoop("step");
    const after = `after ${plural(steps, "instruction")}`;
    const { frames } = this.conditions.plot ?? {};
    if (frames !== undefined && calls.depth < RUNAWAY_DEPTH) {
      const done = `${this.runner.script!.frames} of ${plural(frames, "frame")}`;
      return new Failure(
        "endless-loop",
        `has finished ${done} ${after}: a frame ends with a sleep, syscall 32`,
        details,
      );
    }
    if (calls.depth >= RUNAWAY_DEPTH)
      return new Failure(
        "endless-recursion",
        `recurses without end: ${grouped(calls.depth)} calls deep ${after}`,
        details,
      );
    return this.lastPrintedAt === steps && this.printedBytes > steps / 1000
      ? new Failure("endless-output", `is still printing ${after}`, details)
      : new Failure("endless-loop", `is still running ${after}`, details);
  }

  private describeLoop(limit: string): string {
    return formatDiagnostic(explainStepLimit(this.machine, limit), NO_COLOUR);
  }
}
