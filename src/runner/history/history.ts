// A run that can go back. Everything from outside is recorded with its step, so any earlier state can be had by
// restoring a checkpoint and running forward again. Up to the furthest step reached, running is such a replay.
import type { InputPiece } from "../../machine/input.js";
import type { Machine } from "../../machine/machine.js";
import { restoreAll } from "../../machine/storage.js";
import type { Program } from "../../program/program.js";
import { Runner, type RunOptions, type Stop } from "../runner.js";
import { Checkpoints } from "./checkpoints.js";
import { Journal } from "./journal.js";
import { Pages } from "./pages.js";

/** So no replay takes much longer than this, where checkpoints have not been thinned. */
const CHECKPOINT_MILLISECONDS = 30;
const FEWEST_STEPS_BETWEEN = 5000;
/** Past this much recorded input and file content, the past is given up. */
const MOST_RECORDED_BYTES = 48 << 20;
const STREAM_BYTES = 100;

interface Event {
  readonly step: number;
  /** It came in answer to a read that had begun, and must not be replayed before that read begins. */
  readonly answersRead: boolean;
  readonly input?: InputPiece;
  readonly edit?: () => void;
}

export class History {
  readonly runner: Runner;
  readonly machine: Machine;
  readonly pages: Pages;
  /** The furthest step reached. */
  frontier = 0;
  /** How many times `edit` has changed the course of the run. */
  edits = 0;
  private readonly journal: Journal;
  private checkpoints = new Checkpoints();
  private events: Event[] = [];
  private applied = 0;
  /** Input that has arrived, but has no place in the run yet. */
  private readonly unplaced: InputPiece[] = [];
  private isReading = false;
  private lastCheckpointTime = 0;

  constructor(
    program: Program,
    private readonly options: RunOptions,
  ) {
    this.journal = new Journal(options.host);
    this.runner = new Runner(program, { ...options, host: this.journal, tracksWrites: true, recordsCalls: true });
    this.machine = this.runner.machine;
    this.pages = new Pages(this.machine);
    this.checkpoint();
  }

  /** The earliest step that can be reached. */
  get firstStep(): number {
    return this.checkpoints.firstStep;
  }

  /** All that the program has been given. */
  get input(): InputPiece[] {
    return [...this.events.flatMap(({ input }) => input ?? []), ...this.unplaced];
  }

  feed(piece: InputPiece): void {
    this.unplaced.push(piece);
  }

  /** Like `Runner.run`. A replay prints nothing, and neither sleeps nor waits. */
  run(budget: number, enough = budget): Stop {
    const { machine, runner } = this;
    const isReplay = machine.steps < this.frontier;
    if (!isReplay && this.applied === this.events.length) this.placeInput();
    const until = this.events[this.applied]?.step ?? (isReplay ? this.frontier : Infinity);
    const stop = runner.run(Math.min(budget, Math.max(1, until - machine.steps)), enough);
    if (isReplay) machine.output.take();
    this.frontier = Math.max(this.frontier, machine.steps);
    this.isReading = stop.kind === "needsInput";

    const wasAnswered = this.applyDueEvents();
    if (stop.kind === "paused" || stop.kind === "sleep") this.checkpointIfDue();
    const isOver =
      stop.kind === "needsInput"
        ? isReplay || wasAnswered || this.unplaced.length > 0
        : stop.kind === "sleep" && isReplay;
    // An edit may have mended a fault.
    return isOver || ("fault" in stop && !runner.ending) ? { kind: "paused" } : stop;
  }

  /** Gets as near to a step as is possible without running, and not past it. */
  approach(step: number): void {
    const { machine } = this;
    const checkpoint = this.checkpoints.latestUpTo(step);
    const isClean = !this.isReading && !this.runner.ending;
    if (machine.steps <= step && machine.steps >= checkpoint.step && isClean) return;
    // The call stack's extent tells which of its pages to restore.
    checkpoint.restore();
    this.pages.restore(checkpoint.picture);
    this.isReading = false;
  }

  /** Changes the machine from outside. What was recorded after this step no longer follows, except the input. */
  edit(change: () => void): void {
    const { machine, runner } = this;
    this.unplaced.unshift(...this.events.splice(this.applied).flatMap(({ input }) => input ?? []));
    this.journal.dropFuture([...runner.system.descriptors.values()].map(({ file }) => file));
    this.checkpoints.dropAfter(machine.steps);
    this.frontier = machine.steps;
    this.edits++;
    const edit = (): void => {
      change();
      if (runner.ending?.kind === "fault") runner.ending = undefined;
    };
    this.events.push({ step: machine.steps, answersRead: false, edit });
    this.applyDueEvents();
    this.checkpoint();
  }

  checkpoint(): void {
    const { applied, journal, runner } = this;
    const { calls } = journal;
    const restore = restoreAll([runner.save(), () => ([this.applied, journal.calls] = [applied, calls])]);
    const stateBytes = runner.system.streams.size * STREAM_BYTES;
    this.checkpoints.add({ step: this.machine.steps, picture: this.pages.capture(), restore, stateBytes });
    this.lastCheckpointTime = this.options.host.now();
  }

  private placeInput(): void {
    for (const input of this.unplaced.splice(0)) {
      this.events.push({ step: this.machine.steps, answersRead: this.isReading, input });
      if (input !== "end") this.journal.size += 2 * input.length;
    }
    this.applyDueEvents();
  }

  private applyDueEvents(): boolean {
    const { machine } = this;
    const first = this.applied;
    for (let event; (event = this.events[this.applied]); this.applied++) {
      if (event.step > machine.steps || (event.step === machine.steps && event.answersRead && !this.isReading)) break;
      if (event.input) machine.input.feed(event.input);
      event.edit?.();
    }
    return this.applied > first;
  }

  private checkpointIfDue(): void {
    const { steps } = this.machine;
    if (this.journal.size > MOST_RECORDED_BYTES && steps === this.frontier) {
      [this.checkpoints, this.events, this.applied] = [new Checkpoints(), this.events.slice(this.applied), 0];
      this.journal.dropPast();
      return this.checkpoint();
    }
    if (this.options.host.now() - this.lastCheckpointTime < CHECKPOINT_MILLISECONDS) return;
    if (steps - this.checkpoints.latestUpTo(steps).step >= FEWEST_STEPS_BETWEEN) this.checkpoint();
  }
}
