// Shares the run's instructions out among its routines. A routine is whatever was called, and the machine's own stack of
// return addresses says when it has returned.
import type { Machine } from "../machine/machine.js";
import { INDEX_SHIFT, TAKEN, type Trace } from "../machine/trace.js";
import { transferSize } from "../program/program.js";
import { KIND, type ReportedLine, type Site, type Sites } from "./sites.js";

export interface RoutineResult extends Omit<ReportedLine, "source"> {
  readonly name: string;
  readonly address: number;
  readonly calls: number;
  /** Its own instructions, and those together with all that it called. Recursion is counted once. */
  readonly self: number;
  readonly total: number;
}

/** Two files may each have a routine of one name, so the addresses are given too. */
export interface CallEdge {
  readonly caller: string;
  readonly callee: string;
  readonly callerAddress: number;
  readonly calleeAddress: number;
  readonly calls: number;
}

class Routine {
  calls = 0;
  self = 0;
  total = 0;
  /** How many of its calls are in progress, and the step at which the outermost began. */
  active = 0;
  since = 0;
  readonly callees = new Map<Routine, { calls: number }>();

  constructor(readonly address: number) {}
}

/** Calls of one routine that are each inside the last. A `jal` that loops for ever therefore takes no more room. */
interface NestedCalls {
  readonly routine: Routine;
  count: number;
}

/** Deeper calls are charged to the routine in hand. */
const MOST_FRAMES = 1 << 18;

export class Calls {
  deepest: number;
  private depth: number;
  private readonly routines = new Map<number, Routine>();
  private readonly frames: NestedCalls[] = [];
  /** The step up to which instructions have been shared out. */
  private charged: number;
  /** The step at which the next trace begins. */
  private steps: number;
  /** `CallStack.top`, as of the last jump in the trace. */
  private callTop: number;
  /** A call or return that has yet to take effect: it does so at step `turnsAt`, after any delay slot. */
  private turn: Site | undefined = undefined;
  private turnsAt = 0;
  private returns = 0;

  constructor(
    private readonly machine: Machine,
    private readonly sites: Sites,
    entry: number,
  ) {
    const { calls, steps } = machine;
    this.charged = this.steps = steps;
    this.callTop = calls.top;
    this.deepest = this.depth = calls.depth;
    this.enter(this.routineAt(entry));
    // A debugger may begin in the middle of a run.
    const known = calls.returnAddresses.length;
    this.top.count += calls.depth - known;
    for (let i = 0; i < known; i++) this.enter(this.routineAt(calls.recordOf(i)?.routine ?? entry));
  }

  run({ entries, values, length }: Trace): void {
    const { sites, steps } = this;
    const transferSteps = transferSize(sites.program) / 4;
    for (let i = 0; i < length; i++) {
      const entry = entries[i]!;
      if (this.turn !== undefined && steps + i === this.turnsAt) this.follow(sites.addresses[entry >> INDEX_SHIFT]!);
      if ((entry & TAKEN) === 0 || values[i] === this.callTop) continue;
      // A jump in a delay slot leaves no time for the one before it.
      if (this.turn !== undefined) this.follow(this.turn.decoded.target);
      this.turn = sites.at(entry >> INDEX_SHIFT);
      this.turnsAt = steps + i + transferSteps;
      this.returns = (this.callTop - values[i]!) >> 2;
      this.callTop = values[i]!;
    }
    this.steps += length;
    if (this.turn !== undefined && this.steps === this.turnsAt) this.follow(this.machine.pc);
  }

  /** Follows a call or a return that a debugger made, and so is in no trace. */
  rejoin(): void {
    const { calls, pc } = this.machine;
    this.turnsAt = this.steps;
    if (this.turn !== undefined) this.follow(pc);
    this.charge(this.steps);
    for (; this.depth > calls.depth; this.depth--) this.leave();
    for (; this.depth < calls.depth; this.depth++) this.call(this.routineAt(calls.recordOf(this.depth)?.routine ?? pc));
    this.deepest = Math.max(this.deepest, this.depth);
    this.callTop = calls.top;
  }

  result(): { routines: RoutineResult[]; callGraph: CallEdge[] } {
    const { sites } = this;
    this.charge(this.steps);
    const all = [...this.routines.values()];
    const routines = all.map(({ address, calls, self, total, active, since }) => {
      const { file, line } = sites.lineAt(address);
      const [name, unfinished] = [sites.nameOf(address), active > 0 ? this.charged - since : 0];
      return { name, address: address >>> 0, file, line, calls, self, total: total + unfinished };
    });
    const callGraph = all.flatMap((caller) =>
      Array.from(caller.callees, ([callee, { calls }]) => ({
        caller: sites.nameOf(caller.address),
        callee: sites.nameOf(callee.address),
        callerAddress: caller.address >>> 0,
        calleeAddress: callee.address >>> 0,
        calls,
      })),
    );
    return { routines, callGraph };
  }

  private get top(): NestedCalls {
    return this.frames[this.frames.length - 1]!;
  }

  private routineAt(address: number): Routine {
    let routine = this.routines.get(address);
    if (routine === undefined) this.routines.set(address, (routine = new Routine(address)));
    return routine;
  }

  private charge(step: number): void {
    this.top.routine.self += step - this.charged;
    this.charged = step;
  }

  /** `next` is the address that ran next, which is the handler's if an interrupt came between. */
  private follow(next: number): void {
    const { kind, decoded } = this.turn!;
    const isCall = decoded.links;
    this.turn = undefined;
    this.charge(this.turnsAt);
    if (isCall) this.call(this.routineAt(kind === KIND.indirect ? next : decoded.target));
    else for (let i = 0; i < this.returns; i++) this.leave();
    this.depth += isCall ? 1 : -this.returns;
    if (this.depth > this.deepest) this.deepest = this.depth;
  }

  private call(callee: Routine): void {
    const { callees } = this.top.routine;
    const edge = callees.get(callee);
    if (edge === undefined) callees.set(callee, { calls: 1 });
    else edge.calls++;
    callee.calls++;
    this.enter(callee);
  }

  private enter(routine: Routine): void {
    const { frames } = this;
    if (frames.length > 0 && (this.top.routine === routine || frames.length === MOST_FRAMES)) {
      this.top.count++;
      return;
    }
    frames.push({ routine, count: 1 });
    if (routine.active++ === 0) routine.since = this.charged;
  }

  private leave(): void {
    if (--this.top.count > 0) return;
    const { routine } = this.frames.pop()!;
    if (--routine.active === 0) routine.total += this.charged - routine.since;
  }
}
