// Follows a run and a test bench's trace together, up to their first difference. It keeps only the last few of each.
import type { BenchWrite } from "./bench-lines.js";
import { isVisible, type Executed, type TracedWrite } from "./recorder.js";

/** An instruction, and the earlier ones that last wrote what it read. */
export interface HazardLink {
  readonly executed: Executed;
  /** One for each of its `reads`. It is undefined for a register that the program has not written. */
  readonly sources: readonly (OperandSource | undefined)[];
}

export interface OperandSource {
  readonly writer: Executed;
  /** What the register held before that write. */
  readonly old: number;
}

export interface Difference {
  /** The writes that agreed first. */
  readonly agreed: number;
  /** Undefined if the program has ended. */
  readonly expected: TracedWrite | undefined;
  /** Undefined if the bench's trace has. */
  readonly actual: BenchWrite | undefined;
  /** The latest instructions, ending with the one that makes `expected`. */
  readonly recent: readonly HazardLink[];
  /** The number of the instruction that made the last write to agree, or 0. */
  readonly lastAgreed: number;
}

const REMEMBERED = 16;
/** A pipeline stores in MEM and writes registers in WB, so a store can be printed before this many earlier writes. */
const MOST_OVERTAKEN = 2;

export class TraceComparison {
  agreed = 0;
  difference: Difference | undefined;
  private lastAgreed = 0;
  private readonly recent: HazardLink[] = [];
  private readonly sources: (OperandSource | undefined)[] = [];
  private readonly values: Int32Array;
  /** Read from the bench, and not yet matched. */
  private readonly ahead: BenchWrite[] = [];
  /** For each store among them that has been passed over: how often, and the difference that it would have been. */
  private readonly early = new Map<BenchWrite, { times: number; readonly difference: Difference }>();

  constructor(
    private readonly bench: Iterator<BenchWrite, void>,
    registers: Int32Array,
  ) {
    this.values = registers.slice();
  }

  /** Whether the bench has a write that has not been matched. */
  get hasMore(): boolean {
    return this.peek(0) !== undefined;
  }

  take(executed: Executed): void {
    if (this.difference) return;
    const { recent, sources, values } = this;
    if (recent.push({ executed, sources: executed.reads.map((slot) => sources[slot]) }) > REMEMBERED) recent.shift();
    for (const write of executed.writes) {
      if (isVisible(write)) this.difference ??= this.match(executed, write);
      if (write.kind === "memory") continue;
      sources[write.place] = { writer: executed, old: values[write.place]! };
      values[write.place] = write.value;
    }
  }

  /** The program has ended, so the bench should have too. */
  end(): void {
    const extra = this.difference ? undefined : this.peek(0);
    if (extra) this.difference = this.early.get(extra)?.difference ?? this.differenceOf(undefined, extra);
  }

  private match(executed: Executed, expected: TracedWrite): Difference | undefined {
    const index = expected.kind === "register" ? this.storesBefore(executed) : 0;
    const actual = this.peek(index);
    if (!actual || !agree(executed, expected, actual)) {
      // A store that no instruction turns out to make was wrong where it was first met.
      const stray = actual && actual.address !== executed.address ? this.early.get(actual) : undefined;
      return stray?.difference ?? this.differenceOf(expected, actual);
    }
    for (const store of this.ahead.slice(0, index)) {
      const passed = this.early.get(store) ?? { times: 0, difference: this.differenceOf(expected, store) };
      this.early.set(store, passed);
      if (++passed.times > MOST_OVERTAKEN) return passed.difference;
    }
    this.early.delete(actual);
    this.ahead.splice(index, 1);
    this.agreed++;
    this.lastAgreed = executed.number;
    return undefined;
  }

  /** How many stores stand before this instruction's write to a register. It is 0 if that write is not there. */
  private storesBefore({ address }: Executed): number {
    let index = 0;
    while (index < MOST_OVERTAKEN && this.peek(index)?.kind === "memory") index++;
    return this.peek(index)?.address === address ? index : 0;
  }

  private peek(index: number): BenchWrite | undefined {
    while (this.ahead.length <= index) {
      const next = this.bench.next();
      if (next.done) return undefined;
      this.ahead.push(next.value);
    }
    return this.ahead[index];
  }

  private differenceOf(expected: TracedWrite | undefined, actual: BenchWrite | undefined): Difference {
    return { agreed: this.agreed, expected, actual, recent: [...this.recent], lastAgreed: this.lastAgreed };
  }
}

/** A store may be printed with the address of its own byte, in place of its word's. */
export function isSamePlace({ accessed }: Executed, expected: TracedWrite, { kind, place }: BenchWrite): boolean {
  return (
    kind === expected.kind &&
    (place === expected.place || (kind === "memory" && place !== undefined && place === accessed))
  );
}

function agree(executed: Executed, expected: TracedWrite, actual: BenchWrite): boolean {
  return (
    actual.address === executed.address && actual.value === expected.value && isSamePlace(executed, expected, actual)
  );
}
