// The pipeline, the cache and the profile at the present step, worked out only while the page shows one of them.
import type { LiveModels, LiveSettings, LiveView } from "../../debugger/live-models.js";
import type { Session } from "../../debugger/session.js";
import { cacheOf } from "../../models/cache/settings.js";
import { parsePredictor } from "../../models/predictor.js";
import type { Work } from "../../runner/work.js";
import type { ModelSettings } from "../formats/project.js";

const CHART_INSTRUCTIONS = 14;
/** The page is not kept waiting for a count of more instructions than this. */
const LONG_COUNT = 500_000;

export interface ModelsView extends LiveView {
  readonly step: number;
}

function settingsOf({ forwarding, branchStage, predictor, cache }: ModelSettings): LiveSettings {
  const { holds, sets, ways, blockSize, replacement, writes } = cache;
  const writeAllocate = writes === "back";
  const chosen = cacheOf(sets, ways, blockSize, { replacement, writePolicy: `write-${writes}`, writeAllocate });
  return {
    pipeline: { forwarding, branchStage },
    caches: holds === "data" ? { cache: chosen } : { icache: chosen },
    predictor: parsePredictor(predictor),
  };
}

export class Models {
  private latest: { readonly view: ModelsView; readonly course: readonly unknown[] } | undefined;
  /** The course and the step at which Pause stopped a count. It is not begun again there unless that is asked for. */
  private stoppedAt: readonly unknown[] = [];

  constructor(
    private readonly session: Session,
    private readonly live: LiveModels,
    private readonly wanted: () => ModelSettings | undefined,
  ) {}

  /** It may be of another step, but never of another course of the run, or of other settings. */
  get view(): ModelsView | undefined {
    const { latest } = this;
    return latest && isSame(this.course(), latest.course) ? latest.view : undefined;
  }

  /** While they count, the machine is away in the past. */
  get isBusy(): boolean {
    return this.live.goal !== undefined;
  }

  get isStopped(): boolean {
    return this.isBehind && isSame([...this.course(), this.session.machine.steps], this.stoppedAt);
  }

  get isDue(): boolean {
    return this.isBehind && !this.isStopped;
  }

  get isFarBehind(): boolean {
    this.applySettings();
    return this.live.stepsBehind > LONG_COUNT;
  }

  stop(): void {
    this.stoppedAt = [...this.course(), this.live.goal ?? this.session.machine.steps];
  }

  resume(): void {
    this.stoppedAt = [];
  }

  *catchUp(): Work<void> {
    if (!this.isDue) return;
    this.applySettings();
    const course = this.course();
    const view = yield* this.live.view(CHART_INSTRUCTIONS);
    this.latest = { view: { ...view, step: this.session.machine.steps }, course };
  }

  private get isBehind(): boolean {
    return this.wanted() !== undefined && this.view?.step !== this.session.machine.steps;
  }

  private applySettings(): void {
    const wanted = this.wanted();
    if (wanted) this.live.change(settingsOf(wanted));
  }

  private course(): unknown[] {
    const { timeline, history } = this.session;
    return [timeline, history.edits, JSON.stringify(this.wanted())];
  }
}

function isSame(parts: readonly unknown[], others: readonly unknown[]): boolean {
  return parts.every((part, i) => part === others[i]);
}
