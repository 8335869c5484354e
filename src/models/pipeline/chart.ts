// The cycle-by-stage chart of a stretch of the run. Outside that stretch it costs next to nothing.
import { slotName } from "../../isa/registers.js";
import type { Machine } from "../../machine/machine.js";
import type { PlacedInstruction, Site, Sites } from "../sites.js";
import { TO_WRITE_BACK, type FlushCause, type Pipeline, type StallCause } from "./pipeline.js";

export const STAGES = ["IF", "ID", "EX", "MEM", "WB"] as const;
export type Stage = (typeof STAGES)[number];

/** A value that leaves one stage at the end of a cycle, and is used by another in the next, which is `cycle`. */
export interface Forward {
  readonly register: string;
  /** The number of the instruction that made it. */
  readonly producer: number;
  readonly from: "EX" | "MEM";
  readonly to: "ID" | "EX";
  readonly cycle: number;
}

export interface ChartRow extends PlacedInstruction {
  /** Its place in the run, from 1. An instruction that was fetched and then flushed has none. */
  readonly number: number | undefined;
  readonly firstCycle: number;
  /** One for each cycle. A stage is repeated while the instruction is held in it. */
  readonly stages: readonly Stage[];
  readonly stall: { readonly cycles: number; readonly cause: StallCause; readonly register: string } | undefined;
  readonly flushedBy: FlushCause | undefined;
  readonly forwards: readonly Forward[];
}

/** Instructions `first` to `last`, counting from 1 at the start of the run, or else on first reaching an address. */
export interface ChartWindow {
  readonly first: number;
  readonly last: number;
  readonly from?: readonly number[] | undefined;
  /** Whether the chart ends early when the routine that it began in returns. */
  readonly endsAtReturn?: boolean | undefined;
}

export class Chart {
  rows: ChartRow[] = [];
  /** The number of the instruction before the window's 1. Unknown until the window's address is reached. */
  private origin: number;
  private depth = 0;
  private isOver = false;
  /** The cycle in which the latest instruction entered ID, which is when the fetch after it began. */
  private entered = 1;
  /** Where fetching went on after the latest instruction, rightly or not. */
  private fetchedNext = 0;
  private wrongTarget: number | undefined = undefined;

  constructor(
    public window: ChartWindow,
    private readonly pipeline: Pipeline,
    private readonly machine: Machine,
    private readonly sites: Sites,
    /** The instructions that had run before the pipeline began. */
    private readonly skipped: number,
  ) {
    this.origin = window.from ? Infinity : -skipped;
  }

  /** Call before the pipeline issues it. `depth` is the number of calls that were in progress as it began. */
  add(site: Site, depth: number): void {
    const { pipeline, window } = this;
    if (this.origin === Infinity && window.from!.includes(site.address)) {
      this.origin = pipeline.instructions;
      this.depth = depth;
    }
    // A return's delay slot is the routine's last instruction.
    if (window.endsAtReturn && depth < this.depth && !pipeline.awaitsDelaySlot) this.isOver = true;
    const place = pipeline.instructions + 1 - this.origin;
    if (place >= window.first && place <= window.last && !this.isOver) {
      const rows = this.rowsFor(site);
      this.rows.push(...(place === window.first ? rows.slice(-1) : rows));
    }
    this.entered = pipeline.decoded + 1 + pipeline.flushes;
    this.fetchedNext = this.wrongTarget ?? (site.address + 4) | 0;
    this.wrongTarget = undefined;
  }

  /** The latest instruction is a branch that was wrongly predicted taken. */
  followWrongly(target: number): void {
    if (this.sites.program.delaySlots) this.wrongTarget = target;
    else this.fetchedNext = target;
  }

  /** The next instruction's row, after those of any that are flushed first. Its timing is known before it runs. */
  rowsFor(site: Site): ChartRow[] {
    const { pipeline, sites } = this;
    const { flushes } = pipeline;
    const enters = pipeline.decoded + 1 + flushes;
    const firstCycle = Math.max(this.entered, pipeline.fetchableAt);
    const leaves = Math.max(enters, ...site.reads.map((slot) => pipeline.readyAt(site, slot)));
    const awaited = site.reads.find((slot) => leaves > enters && pipeline.readyAt(site, slot) === leaves);
    const row: ChartRow = {
      number: this.skipped + pipeline.instructions + 1,
      ...sites.describe(site.address, site.decoded.word),
      firstCycle,
      stages: stagesOf(firstCycle, enters, leaves),
      stall:
        awaited === undefined
          ? undefined
          : { cycles: leaves - enters, cause: pipeline.stallCause(site), register: slotName(awaited) },
      flushedBy: undefined,
      forwards: pipeline.settings.forwarding ? site.reads.flatMap((slot) => this.forwardOf(site, slot, leaves)) : [],
    };
    // A stall in a delay slot can hide the cost of a flush, but the wrong instruction is fetched all the same.
    const flushed = Math.max(flushes, firstCycle > this.entered ? 1 : 0);
    return [...Array.from({ length: flushed }, (_, i) => this.flushedRow(i, firstCycle)), row];
  }

  private forwardOf(site: Site, slot: number, leaves: number): Forward[] {
    const { pipeline } = this;
    const distance = leaves - pipeline.writtenAt[slot]!;
    if (distance >= TO_WRITE_BACK) return [];
    const isEarly = pipeline.decidesEarly(site);
    const forward: Forward = {
      register: slotName(slot),
      producer: this.skipped + pipeline.writtenBy[slot]!,
      from: isEarly || distance === 1 ? "EX" : "MEM",
      to: isEarly ? "ID" : "EX",
      cycle: isEarly ? leaves : leaves + 1,
    };
    return [forward];
  }

  private flushedRow(order: number, goneBy: number): ChartRow {
    const { pipeline, sites } = this;
    const address = (this.fetchedNext + 4 * order) | 0;
    const word = this.machine.code.textWord(address);
    const enters = pipeline.decoded + 1 + order;
    const firstCycle = order === 0 ? this.entered : enters - 1;
    return {
      number: undefined,
      ...sites.describe(address, word ?? 0),
      ...(word === undefined && { instruction: "(no instruction)", source: "" }),
      firstCycle,
      stages: stagesOf(firstCycle, enters, enters).slice(0, goneBy - firstCycle),
      stall: undefined,
      flushedBy: pipeline.flushCause,
      forwards: [],
    };
  }
}

function stagesOf(fetched: number, enters: number, leaves: number): Stage[] {
  const held = (stage: Stage, cycles: number): Stage[] => Array<Stage>(cycles).fill(stage);
  return [...held("IF", enters - fetched), ...held("ID", leaves + 1 - enters), "EX", "MEM", "WB"];
}

/** Whether the instruction makes no progress in the cycle at that index of its `stages`. */
export function isHeld({ stages }: ChartRow, index: number): boolean {
  return stages[index] === stages[index + 1];
}

export function lastCycleOf({ firstCycle, stages }: ChartRow): number {
  return firstCycle + stages.length - 1;
}

/** What each stage holds in a cycle. A stage that holds a bubble has no row. */
export function stagesAt(rows: readonly ChartRow[], cycle: number): { stage: Stage; row: ChartRow | undefined }[] {
  return STAGES.map((stage) => ({ stage, row: rows.find((row) => row.stages[cycle - row.firstCycle] === stage) }));
}

/** Cuts a chart into pieces that each span at most that many cycles. */
export function piecesOf(rows: readonly ChartRow[], cycles: number): ChartRow[][] {
  const pieces: ChartRow[][] = [];
  for (const row of rows) {
    const piece = pieces.at(-1);
    if (piece && (row.flushedBy || lastCycleOf(row) - piece[0]!.firstCycle < cycles)) piece.push(row);
    else pieces.push([row]);
  }
  return pieces;
}
