// The five-stage pipeline, cycle by cycle, up to the next instruction.
import type { JSX } from "preact";
import type { LiveRow } from "../../debugger/live-models.js";
import { BRANCH_STAGES } from "../../models/pipeline/pipeline.js";
import { PREDICTORS } from "../../models/predictor.js";
import { eventsOf } from "../../report/models/pipeline.js";
import { Choice, optionsOf, Tick } from "../controls/fields.js";
import { models } from "../state/project.js";
import type { RunState } from "../worker/views/state.js";
import { PipelineChart, hazardsOf } from "./pipeline-chart.js";
import { Figures, Live, percentOf, setModels } from "./shared.js";

function Hazards({ chart }: { chart: readonly LiveRow[] }): JSX.Element {
  const rows = chart.filter((row) => eventsOf(row).length > 0);
  return (
    <table class="results" aria-label="The latest hazards">
      <tbody>
        {rows.map((row) => (
          <tr>
            <td>
              <code>{row.instruction}</code>
            </td>
            <td class="faint wraps">{hazardsOf(row, chart).join("; ")}</td>
          </tr>
        ))}
      </tbody>
    </table>
  );
}

export function PipelineChoices(): JSX.Element {
  const { forwarding, branchStage, predictor } = models.value;
  return (
    <>
      <Tick label="Forwarding" value={forwarding} onChange={(chosen) => setModels({ forwarding: chosen })} />
      <Choice
        label="Branch in"
        value={branchStage}
        options={optionsOf(BRANCH_STAGES)}
        onChange={(chosen) => setModels({ branchStage: chosen })}
      />
      <Choice
        label="Predict"
        value={predictor}
        options={optionsOf(PREDICTORS)}
        onChange={(chosen) => setModels({ predictor: chosen })}
      />
    </>
  );
}

export function PipelinePanel({ now }: { now: RunState }): JSX.Element {
  return (
    <>
      <div class="bar">
        <PipelineChoices />
      </div>
      <Live now={now}>
        {({ pipeline, predictor: { branches, mispredictions }, instructions }) => (
          <>
            <Figures
              figures={{
                Cycles: pipeline.cycles,
                CPI: instructions > 0 ? pipeline.cpi.toFixed(2) : "–",
                Stalls: pipeline.stalls,
                Flushes: pipeline.flushes,
                Predicted: percentOf(branches - mispredictions, branches),
              }}
            />
            <PipelineChart pipeline={pipeline} />
            <p class="faint small">
              {!now.ending && "The last row is the next instruction. "}Arrows are forwarded values, and dashed boxes are
              lost cycles.
            </p>
            <Hazards chart={pipeline.chart} />
          </>
        )}
      </Live>
    </>
  );
}
