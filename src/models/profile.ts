// Where a run spends its instructions.
import { SP } from "../isa/registers.js";
import { FAMILIES } from "../isa/table.js";
import { contains, dataRangeAt, type Range } from "../program/layout.js";
import type { Runner } from "../runner/runner.js";
import { Calls, type CallEdge, type RoutineResult } from "./calls.js";
import { KIND, sumOf, type ReportedLine, type Site, type Sites } from "./sites.js";
import { FAILED, INDEX_SHIFT, type Trace } from "../machine/trace.js";

export type InstructionClass =
  "arithmetic" | "logic" | "load" | "store" | "branch" | "jump" | "float" | "system" | "nop";

export interface LineCount extends ReportedLine {
  /** How often the line was begun, and the machine instructions that those times came to. */
  readonly count: number;
  readonly instructions: number;
}

export interface ProfileResult {
  /** Only the classes that ran. */
  readonly mix: Readonly<Partial<Record<InstructionClass, number>>>;
  readonly byInstruction: Readonly<Record<string, number>>;
  /** In the order they were first called, starting with the one that the run began in. */
  readonly routines: readonly RoutineResult[];
  readonly callGraph: readonly CallEdge[];
  /** The most calls in progress at once; and the furthest that `$sp` went down, with the line that took it there. */
  readonly deepestStack: { readonly calls: number; readonly bytes: number; readonly at: ReportedLine | undefined };
  /** The lines that ran, and those that did not. */
  readonly byLine: readonly LineCount[];
  readonly neverRun: readonly ReportedLine[];
}

export class Profile {
  private readonly counts: Float64Array;
  readonly calls: Calls;
  private readonly stack: Range;
  private readonly stackTop: number;
  private lowestPointer: number;
  private deepestAt: number | undefined = undefined;

  constructor(
    { machine, call, entryStackPointer }: Runner,
    private readonly sites: Sites,
  ) {
    this.counts = sites.tally();
    this.calls = new Calls(machine, sites, (call?.entry ?? machine.program.entry) | 0);
    this.lowestPointer = this.stackTop = entryStackPointer;
    this.stack = dataRangeAt(machine.program.layout, entryStackPointer)!;
  }

  run(trace: Trace): void {
    const { entries, values, length } = trace;
    const { counts } = this;
    const { kinds, writes } = this.sites;
    for (let i = 0; i < length; i++) {
      const index = entries[i]! >> INDEX_SHIFT;
      counts[index]!++;
      if (writes[index] === SP && kinds[index] === KIND.plain && (entries[i]! & FAILED) === 0)
        this.measureStack(values[i]!, index);
    }
    this.calls.run(trace);
  }

  result(): ProfileResult {
    const { counts, sites, deepestAt } = this;
    const ran = sites.reached.filter(({ index }) => counts[index]! > 0);
    const countsBy = (keyOf: (site: Site) => string): Record<string, number> => {
      const sums = new Map<string, number>();
      for (const site of ran) sums.set(keyOf(site), (sums.get(keyOf(site)) ?? 0) + counts[site.index]!);
      return Object.fromEntries([...sums].toSorted(([, a], [, b]) => b - a));
    };
    const lines = sites.lines.map(({ line, indexes, starts }) =>
      Object.assign({}, line, { count: sumOf(counts, starts), instructions: sumOf(counts, indexes) }),
    );
    return {
      mix: countsBy(classOf),
      byInstruction: countsBy(({ decoded }) => decoded.instruction?.name ?? ".word"),
      ...this.calls.result(),
      deepestStack: {
        calls: this.calls.deepest,
        bytes: this.stackTop - this.lowestPointer,
        at: deepestAt === undefined ? undefined : sites.lineAt(deepestAt),
      },
      byLine: lines.filter(({ instructions }) => instructions > 0),
      neverRun: sites.lines
        .filter(({ line }, i) => line.line > 0 && lines[i]!.instructions === 0)
        .map(({ line }) => line),
    };
  }

  /** A `$sp` that points elsewhere is a stack of the program's own, or no stack at all. */
  private measureStack(pointer: number, index: number): void {
    if (pointer >= this.lowestPointer || !contains(this.stack, pointer)) return;
    this.lowestPointer = pointer;
    this.deepestAt = this.sites.addresses[index];
  }
}

const BY_FAMILY: Readonly<Record<string, InstructionClass>> = {
  Arithmetic: "arithmetic",
  "Logic, shifts and comparisons": "logic",
  "Floating point": "float",
};

function classOf({ decoded, kind }: Site): InstructionClass {
  if (kind === KIND.load || kind === KIND.store) return kind === KIND.load ? "load" : "store";
  if (kind !== KIND.plain) return kind === KIND.branch ? "branch" : "jump";
  if (decoded.word === 0) return "nop";
  const family = Object.keys(BY_FAMILY).find((name) => FAMILIES[name]!.includes(decoded.instruction!));
  return family === undefined ? "system" : BY_FAMILY[family]!;
}
