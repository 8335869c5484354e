// Moving through a run, forwards and backwards, with probes on chosen instructions. The rest run at full speed.
import { FlowGraph } from "../flow/graph.js";
import type { Decoded } from "../isa/decode.js";
import { isGuardedBy, type Guard } from "../machine/code.js";
import type { Machine } from "../machine/machine.js";
import type { History } from "../runner/history/history.js";
import type { Ending, Stop } from "../runner/runner.js";
import { ENOUGH_STEPS, Interruption, isEnding, STEPS_AT_A_TIME, type Work } from "../runner/work.js";
import { servicesOf } from "../syscalls/table.js";
import type { LiveChecks } from "./live-checks.js";
import type { MemoryPlace, ValuePlace } from "../runner/places/places.js";
import type { SourceMap } from "./source-map.js";

/** Is told of the instructions at `addresses`. Anything but undefined is a find. */
export interface Probe<Find> {
  readonly addresses: ReadonlySet<number>;
  /** It is also told of at least those accesses that this guards. */
  readonly guards?: Guard | undefined;
  before(decoded: Decoded): Find | undefined;
  after?(): Find | undefined;
  /** Is told just before the exception handler is entered. What it returns is asked just after. */
  entersHandler?(isInterrupt: boolean): () => Find | undefined;
}

/** Widened to a double's bounds, the range holds the start of any access that reaches the place. */
export function guardOf({ address, width }: MemoryPlace): Guard {
  return { start: address & -8, size: width > 4 ? 16 : 8 };
}

export interface PastFind<Find> {
  readonly find: Find;
  /** The state in which the instruction had yet to run. */
  readonly step: number;
}

/** A call or a return that the person has made, which no instruction marks. */
export interface Detour {
  readonly step: number;
  /** Where it took the run. */
  readonly address: number;
  readonly call: DetourCall | undefined;
}

export interface DetourCall {
  /** The depth of calls inside it. */
  readonly depth: number;
  /** `$pc` and `$sp` just before it. */
  readonly from: number;
  readonly stackPointer: number;
  /** The step at which it returned or was given up, once the run has come that far. */
  endedAt?: number | undefined;
}

/** An instruction with a tripwire is slow, so the driver gets a turn after this many. */
const OBSERVATIONS_AT_A_TIME = 50_000;
const FIRST_WINDOW = 256;
const WIDEST_WINDOW = 1 << 28;
/** A long journey leaves a checkpoint this far short of its end, since the next is likely to end near there. */
const LAST_LEG = 50_000;

export class Timeline {
  readonly machine: Machine;
  readonly flow: FlowGraph;
  detours: readonly Detour[] = [];
  /** Set to the routine's last registers whenever a call that the person made returns. */
  returned: Int32Array | undefined;

  constructor(
    readonly history: History,
    readonly map: SourceMap,
    readonly checks?: LiveChecks,
  ) {
    const { program, code } = (this.machine = history.machine);
    this.flow = new FlowGraph(program, servicesOf(program), (address) => code.fetch(address));
  }

  /** Where the run is said to be: at the next instruction or, once the program has ended, at the one that ended it. */
  get address(): number {
    const { pc, lastJump, registers } = this.machine;
    const { ending } = this.history.runner;
    if (ending?.kind !== "exit") return this.failedJump ?? pc;
    const jump = lastJump === undefined ? undefined : this.flow.fetch(lastJump);
    const register = jump && this.flow.effectsOf(jump).transfer?.register;
    const hasJumped = jump && (register === undefined ? jump.target | 0 : registers[register]) === pc;
    if (ending.by !== "syscall") return hasJumped ? lastJump! : this.flow.fetch(pc - 4) ? pc - 4 : pc;
    const slot = hasJumped ? this.flow.withSlot(lastJump!)[1] : undefined;
    return slot !== undefined && this.flow.effectsAt(slot)!.isSyscall ? slot : pc - 4;
  }

  /** The jump that stopped the run by leading where there is no instruction. */
  get failedJump(): number | undefined {
    const { ending } = this.history.runner;
    return ending?.kind === "fault" && !this.next ? ending.fault.address | 0 : undefined;
  }

  /** The instruction that will run next. What lies after an exit never will. */
  get next(): Decoded | undefined {
    return this.history.runner.ending?.kind === "exit" ? undefined : this.flow.fetch(this.machine.pc);
  }

  /** In the delay slot of a return, the call is off the stack but not yet over. */
  get isInSlotOfReturn(): boolean {
    const { delayedTarget, pc } = this.machine;
    return delayedTarget !== undefined && this.flow.effectsAt(pc - 4)?.transfer?.kind === "indirect";
  }

  /** Sets up the probes. `onFind` says whether to pause. The returned function takes them off again. */
  attach<Find>(probes: readonly Probe<Find>[], onFind: (found: PastFind<Find>) => boolean, skipStep = -1): () => void {
    const { machine } = this;
    /** The probes that were told of the instruction that is running. */
    let told: readonly Probe<Find>[] = [];
    let [step, toldAt, observations] = [-1, 0, 0];
    let mustPause = false;
    const report = (find: Find | undefined): boolean => find !== undefined && onFind({ find, step });
    machine.code.setTripwires(
      new Set(probes.flatMap(({ addresses }) => [...addresses])),
      probes.flatMap(({ guards }) => guards ?? []),
    );
    machine.tripwire = {
      before: (decoded) => {
        if (mustPause) {
          mustPause = false;
          return true;
        }
        // An instruction comes round again after a pause or a wait, and is found only once.
        const isNew = (machine.steps !== step || machine.pc !== toldAt) && machine.steps !== skipStep;
        [step, toldAt] = [machine.steps, machine.pc];
        told =
          probes.length === 1
            ? probes
            : probes.filter(
                ({ addresses, guards }) => addresses.has(toldAt) || (guards && isGuardedBy(guards, decoded)),
              );
        let pauses = false;
        for (const probe of told) {
          const find = probe.before(decoded);
          if (isNew && report(find)) pauses = true;
        }
        return pauses;
      },
      after: () => {
        let pauses = ++observations % OBSERVATIONS_AT_A_TIME === 0;
        for (const probe of told) if (report(probe.after?.())) pauses = true;
        return pauses;
      },
      entersHandler: () => {
        // An instruction that failed has been counted already.
        const isInterrupt = machine.stepsAtException !== machine.steps;
        const checks = probes.map((probe) => probe.entersHandler?.(isInterrupt));
        return () => {
          for (const find of checks.map((check) => check?.())) {
            const pauses = find !== undefined && onFind({ find, step: machine.steps - Number(!isInterrupt) });
            // The run pauses by itself after an exception. After an interrupt, the handler's first instruction must.
            if (pauses && isInterrupt) mustPause = true;
          }
        };
      },
    };
    return () => (machine.tripwire = undefined);
  }

  /** Runs up to a step, or until `isDone`, which is asked at each pause. Returns the ending if it comes first. */
  *runTo(step: number, isDone = (): boolean => false): Work<Ending | undefined> {
    const { machine, history } = this;
    while (machine.steps < step && !isDone()) {
      const turn = (): Stop => history.run(Math.min(step - machine.steps, STEPS_AT_A_TIME), ENOUGH_STEPS);
      const stop = this.checks ? this.checks.watch(turn) : turn();
      if (isEnding(stop)) return stop;
      if (stop.kind !== "returned") yield stop;
    }
    return undefined;
  }

  /** To any step that the run has reached. */
  *travelTo(step: number): Work<void> {
    const { machine, history } = this;
    history.approach(step);
    // Moving the tripwires costs the translations around them, which a short journey would not repay.
    if (step - machine.steps > 4 * LAST_LEG) {
      machine.code.setTripwires(new Set());
      yield* this.runTo(step - LAST_LEG);
      history.checkpoint();
    }
    yield* this.runTo(step);
  }

  /** Whether the machine is as it would be at this step however it came there: not half way through a read or a fault. */
  get isSettled(): boolean {
    return !this.history.reading && !this.history.isShortOfFault;
  }

  *settle(): Work<void> {
    const { machine, history } = this;
    if (history.reading) yield* this.returnTo(machine.steps, false);
    if (history.isShortOfFault) yield* this.returnTo(machine.steps, true);
  }

  /**
   * Goes back to before a jump to nowhere, so that it can be tried again, and returns whether it did. A call, or a jump
   * with a delay slot, has done more than jump, and that is not to be lost or done twice.
   */
  *undoFailedJump(): Work<boolean> {
    const { failedJump, machine, history, flow } = this;
    if (failedJump === undefined || machine.program.delaySlots || machine.steps === history.firstStep) return false;
    const jump = flow.effectsAt(failedJump)?.transfer;
    if (!jump || jump.kind === "call") return false;
    yield* this.travelTo(machine.steps - 1);
    return true;
  }

  /** Changes the machine from outside, here and now. `place` is what the change sets, if it is not `pc`. */
  *edit(change: () => void, place: ValuePlace | undefined): Work<void> {
    const { machine, history, checks } = this;
    if (checks && machine.steps < history.frontier) yield* checks.dropFuture(this);
    // A read that was cut short may have taken some input. The edit must come before it, as it will in a replay.
    yield* this.travelTo(machine.steps);
    this.detours = this.detours.filter(({ step }) => step <= machine.steps);
    for (const { call } of this.detours) if (call?.endedAt && call.endedAt > machine.steps) call.endedAt = undefined;
    history.edit(change);
    if (place) checks?.noteEdit(place);
  }

  /** The latest find from step `earliest` up to, not including, step `end`. It leaves the run at some other step. */
  *findLast<Find>(
    probes: readonly Probe<Find>[],
    end: number,
    earliest = this.history.firstStep,
  ): Work<PastFind<Find> | undefined> {
    let latest: PastFind<Find> | undefined;
    for (const [from, to] of probes.length > 0 ? windows(earliest, end) : []) {
      yield* this.travelTo(from);
      const detach = this.attach(probes, (found) => {
        latest = found;
        return false;
      });
      try {
        yield* this.runTo(to);
      } finally {
        detach();
      }
      if (latest) break;
    }
    return latest;
  }

  /** Like `findLast`, for a state that is never far back, and so is not worth a probe on every instruction. */
  *findLastState(holds: () => boolean, end: number): Work<number | undefined> {
    let latest: number | undefined;
    for (const [from, to] of windows(this.history.firstStep, end)) {
      yield* this.travelTo(from);
      for (let step = from; step < to; step++) {
        if (holds()) latest = step;
        yield* this.runTo(step + 1);
      }
      if (latest !== undefined) break;
    }
    return latest;
  }

  /** Does work that travels, and comes back to the present even if that is interrupted. */
  *excursion<T>(work: Work<T>): Work<T> {
    const { machine, history } = this;
    const [present, hasEnded] = [machine.steps, history.runner.ending !== undefined];
    try {
      return yield* work;
    } finally {
      yield* this.returnTo(present, hasEnded);
    }
  }

  /** An interruption is put off until it has arrived. */
  private *returnTo(step: number, hasEnded: boolean): Work<void> {
    try {
      yield* this.travelTo(step);
      if (hasEnded && this.history.isShortOfFault) yield* this.runTo(step + 1);
    } catch (thrown) {
      if (thrown instanceof Interruption) yield* this.returnTo(step, hasEnded);
      throw thrown;
    }
  }
}

/** Stretches of the run, from the latest back, each wider than the last. */
function* windows(earliest: number, end: number): Generator<[from: number, to: number]> {
  for (let to = end, width = FIRST_WINDOW; to > earliest; to -= width, width = Math.min(8 * width, WIDEST_WINDOW)) {
    yield [Math.max(earliest, to - width), to];
  }
}
