import type { PipelineResult } from "../../models/analysis.js";
import type { ChartRow } from "../../models/pipeline/chart.js";
import {
  FLUSH_CAUSES,
  STALL_CAUSES,
  type FlushCause,
  type Losses,
  type StallCause,
} from "../../models/pipeline/pipeline.js";
import { grouped, plural } from "../../program/diagnostic.js";
import { bar, lineTable, ranked, type ReportBlock } from "./blocks.js";

const CAUSES: Readonly<Record<StallCause | FlushCause, { readonly short: string; readonly long: string }>> = {
  loadUse: { short: "load-use", long: "Stalls: a load's value is used at once" },
  branchOperand: { short: "branch operand", long: "Stalls: a branch needs a value in ID" },
  noForwarding: { short: "no forwarding", long: "Stalls: a value is not written back yet" },
  branch: { short: "mispredicted", long: "Flushes: a branch was mispredicted" },
  jump: { short: "jump", long: "Flushes: a jump, call or return" },
  exception: { short: "exception", long: "Flushes: an exception" },
};

function lossesOf({ stallsByCause, flushesByCause }: Losses): { short: string; long: string; cycles: number }[] {
  const cycles = { ...stallsByCause, ...flushesByCause };
  const causes = [...STALL_CAUSES, ...FLUSH_CAUSES].filter((cause) => cycles[cause] > 0);
  return causes.map((cause) => Object.assign({ cycles: cycles[cause] }, CAUSES[cause]));
}

export function pipelineSummary(pipeline: PipelineResult, instructions: number): ReportBlock[] {
  const { forwarding, branchStage, predictor, delaySlots, cycles, cpi, stalls, flushes } = pipeline;
  const prediction = predictor.endsWith("taken") ? predictor.replace("-", " ") : `by ${predictor}`;
  const detail = `${forwarding ? "" : "no "}forwarding; branches resolve in ${branchStage}, predicted ${prediction}`;
  const losses = `${plural(stalls, "stall")} and ${plural(flushes, "flush", "flushes")}`;
  return [
    { kind: "heading", text: "Pipeline", detail: detail + (delaySlots ? "; delay slots" : "") },
    {
      kind: "text",
      text: `${plural(cycles, "cycle")} for ${plural(instructions, "instruction")}: CPI ${cpi.toFixed(3)}, with ${losses}.`,
    },
  ];
}

export function pipelineBlocks(pipeline: PipelineResult, instructions: number): ReportBlock[] {
  const { cycles, stalls, flushes, chart, byLine } = pipeline;
  const parts = [
    { long: "Instructions", cycles: instructions },
    { long: "Filling the pipeline", cycles: cycles - instructions - stalls - flushes },
    ...lossesOf(pipeline),
  ];
  const losing = ranked(byLine, (line) => line.stalls + line.flushes);
  const causesOf = (line: Losses): string =>
    lossesOf(line)
      .map(({ short }) => short)
      .join(", ");
  return [
    ...pipelineSummary(pipeline, instructions),
    {
      kind: "table",
      headings: ["Where the cycles go", "Cycles", "Share"],
      rows: parts.map((part) => [part.long, part.cycles, bar(part.cycles, cycles)]),
    },
    lineTable("Cycles lost, by line", losing, {
      Stalls: (line) => line.stalls,
      Flushes: (line) => line.flushes,
      Cause: causesOf,
    }),
    chart.length > 0
      ? {
          kind: "chart",
          title: `Instructions ${grouped(chart[0]!.number!)} to ${grouped(chart.at(-1)!.number!)}`,
          rows: chart,
        }
      : { kind: "note", text: "There is no chart: the run did not reach the part that was chosen for it." },
  ];
}

/** What happens to an instruction, other than going straight through. */
export function eventsOf(
  { stall, forwards, flushedBy }: ChartRow,
  nameOf = (number: number): string => `#${grouped(number)}`,
): string[] {
  return [
    ...(flushedBy ? [`flushed (${CAUSES[flushedBy].short})`] : []),
    ...(stall ? [`waits ${plural(stall.cycles, "cycle")} for ${stall.register} (${CAUSES[stall.cause].short})`] : []),
    ...forwards.map(({ register, producer, from, to }) => {
      const latch = from === "EX" ? "EX/MEM" : "MEM/WB";
      return `gets ${register} from ${nameOf(producer)} (${latch} to ${to})`;
    }),
  ];
}
