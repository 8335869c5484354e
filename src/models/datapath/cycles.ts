// The pipelined datapath in one cycle. Its stages, stalls, forwards and flushes are read off the chart's rows, and are
// worked out nowhere else, so the two cannot differ. Only the values come from the passages.
import type { PipelineResult } from "../analysis.js";
import { isHeld, lastCycleOf, STAGES, stagesAt, type ChartRow, type Forward, type Stage } from "../pipeline/chart.js";
import type { FlushCause } from "../pipeline/pipeline.js";
import type { Passage, RegisterValue } from "./passage.js";
import type { WireValue } from "./wires.js";

/** The chart of the latest instructions, with the passages of those that have numbers. */
export interface PipelinedRun extends PipelineResult {
  readonly passages: ReadonlyMap<number, Passage>;
}

export interface StageState {
  readonly row: ChartRow | undefined;
  /** An instruction on the wrong path has none. */
  readonly passage: Passage | undefined;
  readonly isHeld: boolean;
  /** This is its last cycle, on the wrong path. */
  readonly isFlushed: boolean;
  /** Why it has no row, unless the pipeline is filling or draining. */
  readonly bubble: "stall" | "flush" | undefined;
  /** The values that are forwarded to it in this cycle. */
  readonly forwards: readonly Forward[];
}

/** What chooses the next fetch. `held` is a stall, and the drawing has no part for `predictor` or `exception`. */
export type Steering = FlushCause | "register" | "next" | "held" | "predictor" | "none";

export interface Cycle extends Pick<PipelinedRun, "forwarding" | "branchStage"> {
  readonly number: number;
  readonly stages: Readonly<Record<Stage, StageState>>;
  /** What the register file gives to ID. It is stale if an instruction in EX or MEM has yet to write it. */
  readonly reads: Readonly<Record<"rs" | "rt", { readonly value: WireValue; readonly isStale: boolean } | undefined>>;
  readonly steering: Steering;
  readonly nextPc: WireValue;
}

/**
 * The cycles that belong to a stop: from the one after the last instruction to run left IF, until the next one leaves it.
 * Later cycles depend on what that does. Once the run has ended, they go on until the pipeline is empty, and so they do if
 * the next instruction `hasFailed`.
 */
export function cyclesAt(chart: readonly ChartRow[], step: number, hasFailed = false): { first: number; last: number } {
  const leavesFetch = (row: ChartRow): number => row.firstCycle + row.stages.lastIndexOf("IF");
  const [latest, next] = [step, step + 1].map((number) => chart.find((row) => row.number === number));
  const first = latest ? leavesFetch(latest) + 1 : (next?.firstCycle ?? 1);
  if (next && hasFailed) return { first, last: lastCycleOf(next) };
  return { first, last: next ? leavesFetch(next) : latest ? lastCycleOf(latest) : first };
}

export function cycleOf(run: PipelinedRun, number: number): Cycle {
  const { chart, passages, forwarding, branchStage } = run;
  const rows = stagesAt(chart, number);
  const stateOf = (stage: Stage): StageState => {
    const index = STAGES.indexOf(stage);
    const { row } = rows[index]!;
    return {
      row,
      passage: row?.number === undefined ? undefined : passages.get(row.number),
      isHeld: row !== undefined && isHeld(row, number - row.firstCycle),
      isFlushed: row?.flushedBy !== undefined && lastCycleOf(row) === number,
      bubble: row ? undefined : bubbleIn(chart, index, number),
      forwards: row?.forwards.filter(({ cycle }) => cycle === number) ?? [],
    };
  };
  const stages = { IF: stateOf("IF"), ID: stateOf("ID"), EX: stateOf("EX"), MEM: stateOf("MEM"), WB: stateOf("WB") };
  const read = (operand: RegisterValue | undefined): Cycle["reads"]["rs"] => {
    if (!operand) return undefined;
    const writers = operand.slot === 0 ? [] : [stages.MEM, stages.EX];
    const unwritten = writers
      .map(({ passage }) => passage?.write ?? passage?.undrawnWrite)
      .find((write) => write?.slot === operand.slot);
    return { value: unwritten ? unwritten.before : operand.value, isStale: unwritten !== undefined };
  };
  const reads = { rs: read(stages.ID.passage?.rs), rt: read(stages.ID.passage?.rt) };
  return { number, forwarding, branchStage, stages, reads, ...steeringOf(run, stages) };
}

export function forwardTo({ forwards }: StageState, operand: RegisterValue | undefined): Forward | undefined {
  return operand && forwards.find(({ register }) => register === operand.name);
}

/** A bubble moves along like an instruction, so this follows it back to where it began. */
function bubbleIn(chart: readonly ChartRow[], index: number, cycle: number): StageState["bubble"] {
  if (index === 0) return undefined;
  const { row } = stagesAt(chart, cycle - 1)[index - 1]!;
  if (!row) return bubbleIn(chart, index - 1, cycle - 1);
  return row.flushedBy && lastCycleOf(row) < cycle ? "flush" : "stall";
}

function steeringOf(run: PipelinedRun, stages: Cycle["stages"]): Pick<Cycle, "steering" | "nextPc"> {
  const { chart, passages, delaySlots, branchStage, predictor } = run;
  const { IF, ID } = stages;
  const flushed = STAGES.map((stage) => stages[stage]).find(({ isFlushed }) => isFlushed)?.row;
  if (flushed) {
    const at = chart.indexOf(flushed);
    const ran = chart.slice(0, at).flatMap(({ number }) => passages.get(number!) ?? []);
    const turn = ran.slice(delaySlots ? -2 : -1).find(({ transfer }) => transfer)?.transfer;
    const steering = flushed.flushedBy === "jump" && turn?.kind !== "jump" ? "register" : flushed.flushedBy!;
    return { steering, nextPc: chart.slice(at).find(({ number }) => number !== undefined)?.address };
  }
  if (!IF.row) return { steering: "none", nextPc: undefined };
  if (IF.isHeld) return { steering: "held", nextPc: undefined };
  // With a delay slot, a decision in ID comes in time for the next fetch, and nothing is flushed.
  const decided = delaySlots ? ID.passage?.transfer : undefined;
  if (decided?.isTaken && (decided.kind === "jump" || branchStage === "ID"))
    return { steering: decided.kind, nextPc: decided.target };
  const guessed = (delaySlots ? ID : IF).passage;
  // A branch on a floating-point flag is not drawn, and has no `transfer`.
  const mayBranch =
    guessed?.transfer?.kind === "branch" || (guessed?.lacks !== undefined && guessed.next === undefined);
  if (mayBranch && predictor !== "not-taken") return { steering: "predictor", nextPc: undefined };
  return { steering: "next", nextPc: (IF.row.address + 4) | 0 };
}
