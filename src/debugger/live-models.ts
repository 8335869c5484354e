// The models at a debugger's stop. They are off while the program runs, and catch up by a replay when they are asked for.
// So running loses no speed, and going backwards needs nothing more.
import type { Decoded } from "../isa/decode.js";
import type { Machine } from "../machine/machine.js";
import { Analysis, type PipelineResult } from "../models/analysis.js";
import type { CacheBlock, CacheResult } from "../models/cache/cache.js";
import { LEVELS, type ByLevel } from "../models/cache/hierarchy.js";
import { parseCache, USUAL_CACHE, type CacheSettings } from "../models/cache/settings.js";
import { passageIn, type Passage } from "../models/datapath/passage.js";
import { stagesAt, type ChartRow, type Stage } from "../models/pipeline/chart.js";
import type { PipelineSettings } from "../models/pipeline/pipeline.js";
import type { PredictorResult, PredictorSettings } from "../models/predictor.js";
import type { ProfileResult } from "../models/profile.js";
import type { Work } from "../runner/work.js";
import type { Session } from "./session.js";
import type { Timeline } from "./timeline.js";

export interface LiveSettings {
  readonly pipeline: PipelineSettings;
  readonly caches: ByLevel<CacheSettings>;
  readonly predictor: PredictorSettings;
}

export interface LiveRow extends ChartRow {
  readonly mnemonic: string | undefined;
}

export interface LivePipeline extends PipelineResult {
  readonly chart: readonly LiveRow[];
  /** The cycle in which the next instruction, the last row of the chart, is fetched; or else the run's last. */
  readonly cycle: number;
  /** By number, for the instructions that may be in the pipeline now. */
  readonly passages: ReadonlyMap<number, Passage>;
  readonly stages: readonly { readonly stage: Stage; readonly row: ChartRow | undefined }[];
}

export interface LiveCache extends CacheResult {
  readonly blocks: readonly CacheBlock[];
}

export interface LiveView extends ByLevel<LiveCache> {
  /** The instructions that ran before the models began, cold. It is 0 unless the history has lost its start. */
  readonly skipped: number;
  readonly instructions: number;
  readonly pipeline: LivePipeline;
  readonly predictor: PredictorResult;
  readonly profile: ProfileResult;
}

const USUAL_CHART_INSTRUCTIONS = 8;
/** Five stages hold no more than this many instructions that have run, and one before them may have steered. */
const PASSAGES = 6;
export const MOST_CHART_INSTRUCTIONS = 64;

function passageOf(next: Decoded, machine: Machine, { sites }: Analysis): Passage {
  return passageIn(machine, next, (address) => sites.nameOf(address));
}

export class LiveModels {
  /** Replace it to change the machine. The next view is as if it had always been so. */
  settings: LiveSettings = {
    pipeline: { forwarding: true, branchStage: "ID" },
    caches: { cache: parseCache(USUAL_CACHE) },
    predictor: { kind: "not-taken", tableSize: 0, historyBits: 0 },
  };
  /** The step that the models are catching up to, while they are. */
  goal: number | undefined;
  private analysis: Analysis | undefined;
  private passages = new Map<number, Passage>();
  /** What the analysis was made from. */
  private basis: readonly unknown[] = [];

  constructor(private readonly session: Session) {}

  /** How many instructions the next view has to go through. */
  get stepsBehind(): number {
    const { machine, history } = this.session;
    return machine.steps - (this.usable()?.steps ?? history.firstStep);
  }

  /** How much of the run up to `goal` has been counted, from 0 to 1. */
  get progress(): number {
    const { analysis, goal = 0 } = this;
    return analysis ? (analysis.steps - analysis.firstStep) / Math.max(1, goal - analysis.firstStep) : 0;
  }

  /** What the models have counted is kept if this changes nothing. */
  change(changes: Partial<LiveSettings>): void {
    const settings = { ...this.settings, ...changes };
    if (JSON.stringify(settings) !== JSON.stringify(this.settings)) this.settings = settings;
  }

  /** The chart has that many of the latest instructions, and then the next. Take the program's output first. */
  *view(chartInstructions = USUAL_CHART_INSTRUCTIONS): Work<LiveView> {
    const { machine, timeline } = this.session;
    const analysis = yield* this.catchUp();
    const result = analysis.result();
    // An instruction that has failed is still the next one.
    const { next } = timeline;
    const rows = [
      ...result.pipeline!.chart,
      ...(next ? analysis.chart!.rowsFor(analysis.sites.siteFor(machine.pc, next)) : []),
    ];
    const start = rows.findIndex(({ number }) => number! > machine.steps - chartInstructions);
    const chart = rows
      .slice(Math.max(0, start))
      .map((row) => ({ ...row, mnemonic: machine.code.fetch(row.address | 0)?.instruction?.name }));
    const cycle = next ? chart.at(-1)!.firstCycle : result.pipeline!.cycles;
    const passages = new Map(this.passages);
    if (next) passages.set(machine.steps + 1, passageOf(next, machine, analysis));
    const cacheAt = (level: (typeof LEVELS)[number]): LiveCache | undefined =>
      result[level] && { ...result[level], blocks: analysis.hierarchies[0]![level]!.contents() };
    return {
      skipped: analysis.firstStep,
      instructions: result.instructions,
      pipeline: { ...result.pipeline!, chart, cycle, passages, stages: stagesAt(rows, cycle) },
      cache: cacheAt("cache"),
      icache: cacheAt("icache"),
      l2: cacheAt("l2"),
      predictor: result.predictor!,
      profile: result.profile!,
    };
  }

  private presentBasis(): unknown[] {
    const { timeline, history } = this.session;
    return [timeline, history.edits, history.firstStep, this.settings];
  }

  /** What has been counted, if it is a beginning of the run up to the present. */
  private usable(): Analysis | undefined {
    const { analysis, basis, session } = this;
    const isSameRun = this.presentBasis().every((part, i) => part === basis[i]);
    return isSameRun && analysis && analysis.steps <= session.machine.steps ? analysis : undefined;
  }

  private *catchUp(): Work<Analysis> {
    const { timeline, machine } = this.session;
    [this.analysis, this.basis, this.goal] = [this.usable(), this.presentBasis(), machine.steps];
    try {
      return yield* timeline.excursion(this.countTo(machine.steps, timeline));
    } finally {
      this.goal = undefined;
    }
  }

  /** If it is interrupted, the next count goes on from there. */
  private *countTo(present: number, timeline: Timeline): Work<Analysis> {
    const { machine, history } = timeline;
    yield* timeline.travelTo(this.analysis?.steps ?? history.firstStep);
    const analysis = (this.analysis ??= this.begin(timeline));
    const chart = analysis.chart!;
    chart.rows = chart.rows.slice(-4 * MOST_CHART_INSTRUCTIONS);
    if (present - analysis.steps >= MOST_CHART_INSTRUCTIONS) chart.rows = [];
    chart.window = { first: present - MOST_CHART_INSTRUCTIONS + 1, last: Infinity };
    this.passages = new Map(
      [...this.passages].filter(([number]) => number > present - PASSAGES && number <= analysis.steps),
    );
    const before = (next: Decoded): void =>
      void this.passages.set(machine.steps + 1, passageOf(next, machine, analysis));
    const unwatch = [machine.watch(analysis)];
    function* countUpTo(last: number): Work<void> {
      for (const { step } of timeline.detours.filter((each) => each.step >= machine.steps && each.step <= last)) {
        yield* timeline.runTo(step);
        analysis.rejoin();
      }
      yield* timeline.runTo(last);
    }
    try {
      yield* countUpTo(present - PASSAGES);
      unwatch.push(machine.watch({ before, after: () => {} }));
      yield* countUpTo(present);
    } finally {
      for (const stop of unwatch) stop();
      analysis.settle();
    }
    return analysis;
  }

  private begin({ history }: Timeline): Analysis {
    const { pipeline, caches, predictor } = this.settings;
    const analysis = new Analysis(history.runner, {
      pipeline,
      caches: [caches],
      predictors: [predictor],
      profile: true,
    });
    for (const cache of LEVELS.map((level) => analysis.hierarchies[0]![level])) if (cache) cache.log.endsAt = Infinity;
    return analysis;
  }
}
