// The one watcher behind all the models. It writes the trace for interpreted instructions, and hands the trace to the
// models that are switched on. As `Machine.tracer` it lets code be translated; among `Machine.watchers` it can begin late.
import type { Decoded } from "../isa/decode.js";
import { SP } from "../isa/registers.js";
import type { Machine, TraceRecorder } from "../machine/machine.js";
import type { Runner } from "../runner/runner.js";
import type { CacheResult } from "./cache/cache.js";
import { Hierarchy, type ByLevel } from "./cache/hierarchy.js";
import type { AccessTimes, CacheSettings } from "./cache/settings.js";
import { tlbResult, type TlbResult } from "./cache/tlb.js";
import { Chart, type ChartRow, type ChartWindow } from "./pipeline/chart.js";
import { Pipeline, type PipelineSettings, type PipelineTotals } from "./pipeline/pipeline.js";
import { Predictor, type PredictorKind, type PredictorResult, type PredictorSettings } from "./predictor.js";
import { Profile, type ProfileResult } from "./profile.js";
import { Sites } from "./sites.js";
import { BATCH, FAILED, INDEX_SHIFT, LATE, mayMoveStack, TAKEN, Trace } from "../machine/trace.js";

export interface AnalysisSettings {
  readonly pipeline?: PipelineSettings | undefined;
  readonly window?: ChartWindow | undefined;
  /** Each is a machine of its own, to be compared with the others. */
  readonly caches?: readonly ByLevel<CacheSettings>[] | undefined;
  readonly times?: AccessTimes | undefined;
  readonly tlb?: CacheSettings | undefined;
  /** How many accesses the `trace` of each cache and the TLB holds, if not the usual few. */
  readonly listed?: number | undefined;
  /** The first steers the pipeline. */
  readonly predictors?: readonly PredictorSettings[] | undefined;
  readonly profile?: boolean | undefined;
  /** The lines that the report is to show, if the program's one file was rewritten from them. */
  readonly writtenLines?: readonly string[] | undefined;
}

export interface PipelineResult extends PipelineTotals {
  readonly predictor: PredictorKind;
  readonly delaySlots: boolean;
  readonly chart: readonly ChartRow[];
}

/** `cache`, `icache`, `l2` and `predictor` are the first of each. The lists are there when several are compared. */
export interface AnalysisResult extends ByLevel<CacheResult> {
  readonly instructions: number;
  readonly pipeline?: PipelineResult | undefined;
  readonly tlb?: TlbResult | undefined;
  readonly predictor?: PredictorResult | undefined;
  readonly profile?: ProfileResult | undefined;
  readonly caches?: readonly ByLevel<CacheResult>[] | undefined;
  readonly predictors?: readonly PredictorResult[] | undefined;
}

export const USUAL_WINDOW: ChartWindow = { first: 1, last: 16 };

export class Analysis implements TraceRecorder {
  readonly sites: Sites;
  readonly chart: Chart | undefined;
  readonly hierarchies: readonly Hierarchy[];
  /** The step at which it began to watch, and the one up to which the models have had the trace. */
  readonly firstStep: number;
  steps: number;
  private readonly machine: Machine;
  private readonly pipeline: Pipeline | undefined;
  /** The TLB stands where a data cache would. */
  private readonly translation: Hierarchy | undefined;
  private readonly predictors: readonly Predictor[];
  private readonly profile: Profile | undefined;
  private readonly trace: Trace;
  private readonly textStart: number;
  /** For each word of user text, the instruction whose site is defined there. */
  private readonly known: (Decoded | undefined)[];

  constructor(
    runner: Runner,
    private readonly settings: AnalysisSettings,
  ) {
    const { machine } = runner;
    const { pipeline, window = USUAL_WINDOW, caches = [], predictors = [], profile } = settings;
    const sites = (this.sites = new Sites(machine.program, settings.writtenLines));
    this.machine = machine;
    this.trace = new Trace(machine.storage.buffer);
    this.firstStep = this.steps = machine.steps;
    this.pipeline = pipeline && new Pipeline(pipeline, sites);
    this.chart = this.pipeline && new Chart(window, this.pipeline, machine, sites, machine.steps);
    this.hierarchies = caches.map((levels) => new Hierarchy(levels, sites));
    this.translation = settings.tlb && new Hierarchy({ cache: settings.tlb }, sites);
    if (settings.listed !== undefined)
      for (const each of [...this.hierarchies, this.translation]) each?.keepFirst(settings.listed);
    this.predictors = predictors.map((each) => new Predictor(each, sites));
    this.profile = profile ? new Profile(runner, sites) : undefined;
    this.textStart = machine.program.text.start | 0;
    this.known = Array<undefined>(machine.program.text.words.length).fill(undefined);
  }

  /** The place in the trace comes from the machine's count, so an instruction that is tried again takes the same one. */
  before(decoded: Decoded): void {
    const { machine, trace, known } = this;
    let index = (machine.pc - this.textStart) >> 2;
    if (index < 0 || index >= known.length || known[index] !== decoded) {
      // The handler's first instruction always comes this way.
      this.noteFailure();
      index = this.learn(machine.pc, decoded);
    }
    if (machine.steps - this.steps === BATCH) this.settle();
    const at = machine.steps - this.steps;
    trace.entries[at] = index << INDEX_SHIFT;
    trace.values[at] = machine.registers[decoded.rs]! + decoded.signed + machine.registers[decoded.index]!;
  }

  after(decoded: Decoded): void {
    const { machine, trace } = this;
    const at = machine.steps - 1 - this.steps;
    if (machine.jumped) {
      trace.entries[at]! |= TAKEN;
      trace.values[at] = machine.calls.top;
    } else if (machine.delayedLoad !== undefined) {
      trace.entries[at]! |= LATE;
    } else if (mayMoveStack(decoded)) {
      trace.values[at] = machine.registers[SP]!;
    }
  }

  /** Returns the index of its site. */
  learn(address: number, decoded: Decoded): number {
    const { sites, known } = this;
    const site = sites.siteFor(address | 0, decoded);
    const { index } = site;
    if (sites.at(index) !== site) {
      // The trace may still refer to the instruction that this one replaces.
      if (sites.at(index)) this.settle();
      sites.define(site);
    }
    if (index < known.length) known[index] = decoded;
    return index;
  }

  /** Brings the models up to the machine's present step. */
  settle(): void {
    const { machine, trace, sites } = this;
    this.noteFailure();
    trace.length = machine.steps - this.steps;
    this.steps = machine.steps;
    this.predictors.forEach((predictor, i) => predictor.run(trace, i === 0));
    this.chart?.run(trace);
    for (const hierarchy of this.hierarchies) hierarchy.run(trace, sites);
    this.translation?.run(trace, sites);
    this.profile?.run(trace);
  }

  /** A debugger has just changed the calls in progress. */
  rejoin(): void {
    this.settle();
    this.profile?.calls.rejoin();
  }

  result(): AnalysisResult {
    this.settle();
    const { pipeline, settings } = this;
    const caches = this.hierarchies.map((hierarchy) => hierarchy.result(settings.times));
    const predictors = this.predictors.map((predictor) => predictor.result());
    return {
      instructions: this.steps - this.firstStep,
      pipeline: pipeline && {
        predictor: predictors[0]?.kind ?? "not-taken",
        delaySlots: this.machine.program.delaySlots,
        ...pipeline.totals(),
        chart: [...this.chart!.rows],
      },
      ...caches[0],
      tlb: this.translation && tlbResult(this.translation.cache!),
      predictor: predictors[0],
      profile: this.profile?.result(),
      caches: caches.length > 1 ? caches : undefined,
      predictors: predictors.length > 1 ? predictors : undefined,
    };
  }

  /** No watcher is told of the end of an instruction that went to the exception handler. */
  private noteFailure(): void {
    const { steps, stepsAtException } = this.machine;
    if (steps === stepsAtException && steps > this.steps) this.trace.entries[steps - 1 - this.steps]! |= FAILED;
  }
}
