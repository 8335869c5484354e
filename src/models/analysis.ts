// The one watcher behind all the models. It works out what each instruction did, and tells those that are switched on.
import type { Decoded } from "../isa/decode.js";
import type { Machine, Watcher } from "../machine/machine.js";
import type { Runner } from "../runner/runner.js";
import type { CacheResult } from "./cache/cache.js";
import { Hierarchy, type ByLevel } from "./cache/hierarchy.js";
import { USUAL_TIMES, type AccessTimes, type CacheSettings } from "./cache/settings.js";
import { Chart, type ChartRow, type ChartWindow } from "./pipeline/chart.js";
import { Pipeline, type PipelineSettings, type PipelineTotals } from "./pipeline/pipeline.js";
import { Predictor, type PredictorKind, type PredictorResult, type PredictorSettings } from "./predictor.js";
import { Profile, type ProfileResult } from "./profile.js";
import { Sites, type Site } from "./sites.js";

export interface AnalysisSettings {
  readonly pipeline?: PipelineSettings | undefined;
  readonly window?: ChartWindow | undefined;
  /** Each is a machine of its own, to be compared with the others. */
  readonly caches?: readonly ByLevel<CacheSettings>[] | undefined;
  readonly times?: AccessTimes | undefined;
  /** The first steers the pipeline. */
  readonly predictors?: readonly PredictorSettings[] | undefined;
  readonly profile?: boolean | undefined;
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
  readonly predictor?: PredictorResult | undefined;
  readonly profile?: ProfileResult | undefined;
  readonly caches?: readonly ByLevel<CacheResult>[] | undefined;
  readonly predictors?: readonly PredictorResult[] | undefined;
}

export const USUAL_WINDOW: ChartWindow = { first: 1, last: 16 };

export class Analysis implements Watcher {
  readonly sites: Sites;
  readonly chart: Chart | undefined;
  readonly hierarchies: readonly Hierarchy[];
  /** The step at which it began to watch, and the one that it has reached. */
  readonly firstStep: number;
  steps: number;
  private readonly machine: Machine;
  private readonly pipeline: Pipeline | undefined;
  private readonly predictors: readonly Predictor[];
  private readonly profile: Profile | undefined;
  private readonly devicesStart: number;
  private readonly devicesSize: number;
  // Of the instruction in hand.
  private site: Site | undefined = undefined;
  private base = 0;
  private depth = 0;

  constructor(
    { machine, entryStackPointer }: Runner,
    private readonly settings: AnalysisSettings,
  ) {
    const { pipeline, window = USUAL_WINDOW, caches = [], predictors = [], profile } = settings;
    const sites = (this.sites = new Sites(machine.program));
    this.machine = machine;
    this.firstStep = this.steps = machine.steps;
    this.pipeline = pipeline && new Pipeline(pipeline, sites);
    this.chart = this.pipeline && new Chart(window, this.pipeline, machine, sites, machine.steps);
    this.hierarchies = caches.map((levels) => new Hierarchy(levels, sites));
    this.predictors = predictors.map((each) => new Predictor(each, sites));
    this.profile = profile ? new Profile(machine, sites, entryStackPointer) : undefined;
    this.devicesStart = machine.program.layout.devices.start | 0;
    this.devicesSize = machine.program.layout.devices.size;
    this.depth = machine.calls.depth;
  }

  before(decoded: Decoded): void {
    const { machine } = this;
    if (machine.steps !== this.steps) this.catchUp();
    this.site = this.sites.at(machine.pc, decoded);
    // A load may overwrite its own base.
    this.base = machine.registers[decoded.rs]!;
  }

  after(decoded: Decoded): void {
    const { machine, pipeline, hierarchies } = this;
    const site = this.site!;
    this.begin(site);
    pipeline?.complete(site, machine.delayedLoad !== undefined);
    if (site.flow !== "none") this.steer(site);
    else if (site.width > 0 && hierarchies.length > 0) {
      const address = (this.base + decoded.signed) | 0;
      const intoDevices = (address - this.devicesStart) | 0;
      if (intoDevices >= 0 && intoDevices < this.devicesSize) return;
      for (let i = 0; i < hierarchies.length; i++) hierarchies[i]!.transfer(site, address);
    }
  }

  /** Counts an instruction that went to the exception handler, since no watcher is told that it ended. */
  catchUp(): void {
    if (this.machine.steps === this.steps) return;
    this.begin(this.site!);
    this.pipeline?.fail(this.site!);
  }

  result(): AnalysisResult {
    this.catchUp();
    const { pipeline, settings } = this;
    const caches = this.hierarchies.map((hierarchy) => hierarchy.result(settings.times ?? USUAL_TIMES));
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
      predictor: predictors[0],
      profile: this.profile?.result(),
      caches: caches.length > 1 ? caches : undefined,
      predictors: predictors.length > 1 ? predictors : undefined,
    };
  }

  /** What happens to an instruction whether or not it finishes. */
  private begin(site: Site): void {
    const { pipeline, hierarchies } = this;
    this.steps++;
    if (pipeline !== undefined) {
      this.chart!.add(site, this.depth);
      pipeline.issue(site);
    }
    for (let i = 0; i < hierarchies.length; i++) hierarchies[i]!.icache?.access(site.address, false, site);
    this.profile?.count(site);
  }

  private steer(site: Site): void {
    const { machine, predictors, pipeline } = this;
    const { jumped } = machine;
    let prediction = false;
    if (site.flow === "branch")
      for (let i = predictors.length - 1; i >= 0; i--) prediction = predictors[i]!.observe(site, jumped);
    if (pipeline === undefined) return;
    this.depth = machine.calls.depth;
    if (site.flow === "branch" && prediction === jumped) return;
    // `eret` has no delay slot.
    pipeline.redirect(site, machine.program.delaySlots && (jumped || prediction));
    if (prediction) this.chart!.followWrongly(site.decoded.target);
  }
}
