// The stage of each of the latest instructions in each cycle. The cycles scroll, under their numbers, and the instructions stay.
import type { JSX } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import type { LivePipeline, LiveRow } from "../../debugger/live-models.js";
import { lastCycleOf, type ChartRow } from "../../models/pipeline/chart.js";
import { eventsOf } from "../../report/models/pipeline.js";
import { CHART_DESCRIPTION, COLUMN, cycleLabel, ROW, stagesSvg } from "../../report/models/svg-chart.js";
import { reveal } from "../state/view.js";

/** The size of the text, in the drawing's units. */
const EM = 12;
const FEWEST_CYCLES = 8;

/** The chart has no room for the instructions' numbers, so a value is said to come from a mnemonic. */
export function hazardsOf(row: ChartRow, chart: readonly LiveRow[]): string[] {
  const mnemonicOf = (producer: number): string =>
    chart.find(({ number }) => number === producer)?.mnemonic ?? "an earlier instruction";
  return eventsOf(row, mnemonicOf);
}

function Instructions({ chart, cycle }: LivePipeline): JSX.Element {
  return (
    <div class="instructions" style={{ gridAutoRows: `${ROW / EM}em` }}>
      {chart.map((row) => (
        <div
          class={row.flushedBy ? "flushed" : row.firstCycle === cycle ? "next" : ""}
          title={[`${row.file}:${row.line}: ${row.source}`, ...hazardsOf(row, chart)].join("\n")}
          onClick={() => reveal({ path: row.file, line: row.line })}
        >
          {row.instruction}
        </div>
      ))}
    </div>
  );
}

function cyclesOf({ chart, cycle }: LivePipeline): number[] {
  const first = chart[0]?.firstCycle ?? cycle;
  const length = Math.max(FEWEST_CYCLES, ...chart.map((row) => lastCycleOf(row) + 1 - first));
  return Array.from({ length }, (_, i) => first + i);
}

function Stages({ pipeline }: { pipeline: LivePipeline }): JSX.Element {
  const { chart, cycle } = pipeline;
  const { 0: first = cycle, length: count } = cyclesOf(pipeline);
  const [width, height] = [count * COLUMN, chart.length * ROW];
  return (
    <svg
      viewBox={`0 0 ${width} ${height}`}
      style={{ width: `${width / EM}em`, height: `${height / EM}em` }}
      role="img"
      aria-label={CHART_DESCRIPTION}
    >
      <rect class="now" x={(cycle - first) * COLUMN} width={COLUMN} height={height} />
      {/* `markup` has escaped every text in it. */}
      <g dangerouslySetInnerHTML={{ __html: stagesSvg(chart).source }} />
    </svg>
  );
}

export function PipelineChart({ pipeline }: { pipeline: LivePipeline }): JSX.Element {
  const scroller = useRef<HTMLDivElement>(null);
  // The last instruction and the present cycle are kept in sight, with the cycle after it.
  useLayoutEffect(() => {
    const chart = scroller.current!;
    const now = chart.querySelector(".now")!.getBoundingClientRect();
    chart.scrollLeft += now.right + now.width - chart.getBoundingClientRect().right;
    chart.scrollTop = chart.scrollHeight;
  }, [pipeline.cycle]);
  return (
    <div class="chart" ref={scroller} tabIndex={0} role="group" aria-label="Pipeline chart">
      <div>
        <span class="corner">Cycle</span>
        <div class="cycles" style={{ gridAutoColumns: `${COLUMN / EM}em` }}>
          {cyclesOf(pipeline).map((each) => (
            <small class={each === pipeline.cycle ? "present" : ""}>{cycleLabel(each)}</small>
          ))}
        </div>
        <Instructions {...pipeline} />
        <Stages pipeline={pipeline} />
      </div>
    </div>
  );
}
