// The foot of the page: what the run is doing, and a slider through all of it.
import { useSignal } from "@preact/signals";
import type { JSX } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { grouped } from "../../program/diagnostic.js";
import { PlaceLink } from "../controls/buttons.js";
import { Counting } from "../models/counting.js";
import { analysis } from "../state/analysis.js";
import { isSearching, isStale, seek, state } from "../state/run.js";
import type { RunState } from "../worker/views/state.js";

function statusOf(now: RunState | undefined): [kind: string, text: string] {
  if (analysis.value?.assembles === false) return ["fault", "Does not assemble"];
  if (!now || !analysis.value) return ["idle", "Assembling…"];
  if (isStale.value && now.frontier > 0) return ["idle", "Edited: Run starts afresh"];
  if (isSearching.value) return ["running", "Looking back…"];
  if (now.activity === "waiting") return ["waiting", "Waiting for input"];
  if (now.activity === "running") return ["running", "Running"];
  if (now.ending === "fault") return ["fault", "Stopped by a fault"];
  if (now.ending) return ["idle", now.note];
  return now.frontier === 0 && !now.note ? ["idle", "Ready"] : ["paused", now.note || "Paused"];
}

export function TimelineBar(): JSX.Element {
  const now = state.value;
  const { step = 0, firstStep = 0, frontier = 0 } = now ?? {};
  // The handle stays under the hand while the machine catches up.
  const dragged = useSignal<number | undefined>(undefined);
  const shown = dragged.value ?? step;
  const [kind, text] = statusOf(now);
  const seeks = useRef(0);
  useLayoutEffect(() => {
    if (seeks.current === 0 || step === dragged.peek()) dragged.value = undefined;
  }, [now]);
  const drag = (to: number): void => {
    dragged.value = to;
    seeks.current++;
    void seek(to).then(() => seeks.current--);
  };
  return (
    <footer class="timeline" data-pane>
      <span class={`status ${kind}`}>
        <span class="clipped" role="status" aria-label="Status" title={text}>
          {text}
        </span>
        {now?.place && !isStale.value && (kind === "paused" || kind === "fault") && <PlaceLink place={now.place} />}
        <Counting />
      </span>
      <input
        id="timeline"
        type="range"
        data-first
        aria-label="Timeline"
        aria-valuetext={`Step ${grouped(shown)} of ${grouped(frontier)}`}
        title="Drag through the run (Alt+T)"
        min={firstStep}
        max={frontier}
        value={shown}
        disabled={frontier === 0 || isStale.value}
        style={{ "--filled": (shown - firstStep) / Math.max(1, frontier - firstStep) }}
        onInput={({ currentTarget }) => drag(currentTarget.valueAsNumber)}
      />
      <span class="steps">
        <span>
          Step <strong>{grouped(shown)}</strong>
        </span>{" "}
        <span>of {grouped(frontier)}</span>
      </span>
    </footer>
  );
}
