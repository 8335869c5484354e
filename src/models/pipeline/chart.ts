// The cycle-by-stage chart of a stretch of the run. Outside that stretch it costs next to nothing.
import { slotName } from "../../isa/registers.js";
import type { Machine } from "../../machine/machine.js";
import type { PlacedInstruction, Site, Sites } from "../sites.js";
import { INDEX_SHIFT, TAKEN, type Trace } from "../../machine/trace.js";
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
  /** `CallStack.top`, and what it was as the window began. */
  private callTop: number;
  private callTopAtOrigin = 0;
  private isOver = false;
  /** Of the latest instruction. */
  private address = 0;

  constructor(
    public window: ChartWindow,
    private readonly pipeline: Pipeline,
    private readonly machine: Machine,
    private readonly sites: Sites,
    /** The instructions that had run before the pipeline began. */
    private readonly skipped: number,
  ) {
    this.origin = window.from ? Infinity : -skipped;
    this.callTop = machine.calls.top;
  }

  /** Has the pipeline time the trace: an instruction at a time inside the window, and in long strides outside it. */
  run(trace: Trace): void {
    const { pipeline, sites, window } = this;
    for (let i = 0; i < trace.length;) {
      const stride = this.origin === Infinity ? this.distanceToOrigin(trace, i) : this.distanceToWindow();
      const end = Math.min(trace.length, i + Math.max(1, stride));
      if (stride === 0) this.add(sites.at(trace.entries[i]! >> INDEX_SHIFT)!);
      pipeline.run(trace, i, end);
      this.address = sites.addresses[trace.entries[end - 1]! >> INDEX_SHIFT]!;
      if (window.endsAtReturn && !this.isOver) {
        const jump = trace.entries.subarray(i, end).findLastIndex((entry) => (entry & TAKEN) !== 0);
        if (jump >= 0) this.callTop = trace.values[i + jump]!;
      }
      i = end;
    }
  }

  /** The next instruction's row, after those of any that are flushed first. Its timing is known before it runs. */
  rowsFor(site: Site): ChartRow[] {
    const { pipeline, sites } = this;
    const { flushes } = pipeline;
    const enters = pipeline.decoded + 1 + flushes;
    const firstCycle = Math.max(pipeline.entered, pipeline.fetchableAt);
    const leaves = Math.max(enters, ...site.reads.map((slot) => pipeline.readyAt(site.kind, slot)));
    const awaited = site.reads.find((slot) => leaves > enters && pipeline.readyAt(site.kind, slot) === leaves);
    const row: ChartRow = {
      number: this.skipped + pipeline.instructions + 1,
      ...sites.describe(site.address, site.decoded.word),
      firstCycle,
      stages: stagesOf(firstCycle, enters, leaves),
      stall:
        awaited === undefined
          ? undefined
          : { cycles: leaves - enters, cause: pipeline.stallCause(site.kind), register: slotName(awaited) },
      flushedBy: undefined,
      forwards: pipeline.settings.forwarding ? site.reads.flatMap((slot) => this.forwardOf(site, slot, leaves)) : [],
    };
    // A stall in a delay slot can hide the cost of a flush, but the wrong instruction is fetched all the same.
    const flushed = Math.max(flushes, firstCycle > pipeline.entered ? 1 : 0);
    return [...Array.from({ length: flushed }, (_, i) => this.flushedRow(i, firstCycle)), row];
  }

  private distanceToOrigin({ entries, length }: Trace, from: number): number {
    const { addresses } = this.sites;
    const origins = this.window.from!;
    for (let i = from; i < length; i++) {
      if (!origins.includes(addresses[entries[i]! >> INDEX_SHIFT]!)) continue;
      if (i > from) return i - from;
      [this.origin, this.callTopAtOrigin] = [this.pipeline.instructions, this.callTop];
      return this.distanceToWindow();
    }
    return Infinity;
  }

  private distanceToWindow(): number {
    const { pipeline, window } = this;
    // A return's delay slot is the routine's last instruction.
    if (window.endsAtReturn && this.callTop < this.callTopAtOrigin && !pipeline.awaitsDelaySlot) this.isOver = true;
    const place = pipeline.instructions + 1 - this.origin;
    return this.isOver || place > window.last ? Infinity : Math.max(0, window.first - place);
  }

  private add(site: Site): void {
    const rows = this.rowsFor(site);
    this.rows.push(...(this.rows.length === 0 ? rows.slice(-1) : rows));
  }

  private forwardOf(site: Site, slot: number, leaves: number): Forward[] {
    const { pipeline } = this;
    const distance = leaves - pipeline.writtenAt[slot]!;
    if (distance >= TO_WRITE_BACK) return [];
    const isEarly = pipeline.decidesEarly(site.kind);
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
    const address = ((pipeline.wrongTarget ?? this.address + 4) + 4 * order) | 0;
    const word = this.machine.code.textWord(address);
    const enters = pipeline.decoded + 1 + order;
    const firstCycle = order === 0 ? pipeline.entered : enters - 1;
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
