// What the pipeline's, the cache's and the profile's panels have in common.
import type { ComponentChildren, JSX } from "preact";
import { grouped } from "../../program/diagnostic.js";
import type { ModelSettings } from "../formats/project.js";
import { configure, models } from "../state/project.js";
import { counting } from "../state/run.js";
import type { ModelsView } from "../worker/models.js";
import type { RunState } from "../worker/views/state.js";

export function setModels(change: Partial<ModelSettings>): void {
  configure({ models: { ...models.peek(), ...change } });
}

export function percentOf(part: number, whole: number): string {
  return whole === 0 ? "–" : `${((100 * part) / whole).toFixed(1)}%`;
}

export function Figures({ figures }: { figures: Readonly<Record<string, string | number>> }): JSX.Element {
  return (
    <dl class="figures">
      {Object.entries(figures).map(([name, value]) => (
        <div>
          <dt>{name}</dt>
          <dd>{typeof value === "number" ? grouped(value) : value}</dd>
        </div>
      ))}
    </dl>
  );
}

interface LiveProps {
  readonly now: RunState;
  readonly children: (view: ModelsView) => ComponentChildren;
}

function adviceFor({ activity, isCountStopped }: RunState): string {
  if (isCountStopped) return "The count was paused before it reached this step.";
  if (activity !== "paused" && counting.value === undefined) return "Pause, or slow down, to have the run counted.";
  return "Counting the whole run…";
}

/** The models catch up at each stop, so during a run at full speed they are behind. */
export function Live({ now, children }: LiveProps): JSX.Element {
  const view = now.models;
  const advice = adviceFor(now);
  if (!view) return <p class="empty">{advice}</p>;
  const isBehind = view.step !== now.step;
  return (
    <div class={`body model ${isBehind ? "behind" : ""}`} tabIndex={0} role="group" aria-label="Results">
      {isBehind && (
        <p class="remark">
          As at step {grouped(view.step)}. {advice}
        </p>
      )}
      {view.skipped > 0 && (
        <p class="remark">
          The start of the run is no longer kept, so this leaves out its first {grouped(view.skipped)} instructions.
        </p>
      )}
      {children(view)}
    </div>
  );
}
