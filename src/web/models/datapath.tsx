// The datapath, single-cycle or pipelined, at the present step of the run.
import { signal } from "@preact/signals";
import { ChevronLeft, ChevronRight, Download, Maximize2 } from "lucide-preact";
import type { JSX } from "preact";
import { cycleOf, cyclesAt } from "../../models/datapath/cycles.js";
import type { Figure } from "../../report/datapath/figure.js";
import { pipelinedFigure } from "../../report/datapath/pipelined.js";
import { singleCycleFigure } from "../../report/datapath/single-cycle.js";
import { figuresFile } from "../../report/datapath/svg.js";
import { IconButton } from "../controls/buttons.js";
import { Choice, labelled } from "../controls/fields.js";
import { ACTIONS } from "../state/actions.js";
import { filled, toggleFill } from "../state/panes.js";
import { theme } from "../state/preferences.js";
import { seek, step } from "../state/run.js";
import { download } from "../state/transfer.js";
import { datapathKind } from "../state/view.js";
import type { RunState } from "../worker/views/state.js";
import { Drawing } from "./datapath-drawing.js";
import { PipelineChoices } from "./pipeline.js";
import { Live } from "./shared.js";

const KINDS = labelled({ "single-cycle": "Single-cycle", pipelined: "Pipelined" });

/** By step: the cycle that was stepped to, and the one that stays on show until the run has moved. */
const chosenCycles = signal<Readonly<Record<number, number>>>({});

interface Shown {
  readonly figure: Figure | undefined;
  readonly fileName: string;
  /** Each is absent where there is no such cycle. */
  readonly back?: (() => unknown) | undefined;
  readonly on?: (() => unknown) | undefined;
}

const stepBack = (now: RunState): Shown["back"] => (ACTIONS.back.isEnabled() ? () => seek(now.step - 1) : undefined);
const stepOn = (): Shown["on"] => (ACTIONS.into.isEnabled() ? () => step("instruction") : undefined);

function singleCycle(now: RunState): Shown {
  const figure = now.passage && singleCycleFigure(now.passage);
  return { figure, fileName: `datapath-step-${now.step}.svg`, back: stepBack(now), on: stepOn() };
}

/** One stop of the run has several cycles if there are stalls or flushes. Past those, the run itself is stepped. */
function pipelined(now: RunState): Shown {
  if (!now.models) return { figure: undefined, fileName: "" };
  const { pipeline, step: at } = now.models;
  const next = pipeline.passages.get(at + 1);
  const { first, last } = cyclesAt(pipeline.chart, at, now.ending === "fault" && !!(next?.fault ?? next?.lacks));
  const chosen = chosenCycles.value[at] ?? -1;
  const cycle = chosen >= first && chosen <= last ? chosen : Math.max(first, pipeline.cycle);
  const move = (by: number, moveRun: Shown["on"]): Shown["on"] => {
    const isWithin = cycle + by >= first && cycle + by <= last;
    if (at !== now.step || (!isWithin && !moveRun)) return undefined;
    return () => {
      chosenCycles.value = { [at]: cycle, [isWithin ? at : at + by]: cycle + by };
      return isWithin || moveRun!();
    };
  };
  const figure = pipelinedFigure(cycleOf(pipeline, cycle));
  return { figure, fileName: `datapath-cycle-${cycle}.svg`, back: move(-1, stepBack(now)), on: move(1, stepOn()) };
}

export function Datapath({ now }: { now: RunState }): JSX.Element {
  const isPipelined = datapathKind.value === "pipelined";
  const { figure, fileName, back, on } = isPipelined ? pipelined(now) : singleCycle(now);
  const drawing = figure && <Drawing figure={figure} />;
  return (
    <>
      <div class="bar">
        <Choice
          label="Datapath"
          isBare
          value={datapathKind.value}
          options={KINDS}
          onChange={(kind) => (datapathKind.value = kind)}
        />
        <IconButton icon={ChevronLeft} label="Previous cycle" isEnabled={!!back} onClick={() => back?.()} />
        <IconButton icon={ChevronRight} label="Next cycle" isEnabled={!!on} onClick={() => on?.()} />
        {isPipelined && <PipelineChoices />}
        <IconButton
          icon={Download}
          caption="Save as SVG"
          isEnabled={!!figure}
          onClick={() => download(fileName, figuresFile([figure!], theme.peek()))}
        />
        {filled.value !== "stage" && (
          <IconButton
            icon={Maximize2}
            caption="Enlarge"
            keys={ACTIONS.fill.keys[0]}
            onClick={() => toggleFill("stage")}
          />
        )}
      </div>
      {isPipelined ? (
        <Live now={now}>{() => drawing}</Live>
      ) : drawing ? (
        <div class="body model">{drawing}</div>
      ) : (
        now.ending && <p class="empty">The program has ended. Step back to see an instruction.</p>
      )}
    </>
  );
}
