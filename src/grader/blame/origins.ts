// Where a value in a recorded run came from, and which branch kept the run from going somewhere.
import { isCopy } from "../../isa/effects.js";
import { RA, SP, V0 } from "../../isa/registers.js";
import { toWidth } from "../shapes.js";
import { isWithin, type RecordedCall, type Recording } from "./recording.js";

const MOST_LINKS = 40;

export interface ValueOrigin {
  /** Undefined when the register has had this value from the start. */
  readonly step: number | undefined;
  readonly slot: number;
  readonly value: number;
}

/**
 * The steps that made what a register holds at `step`, newest first. A loop's turns count as one, and a register that a
 * routine saves and puts back has not changed.
 */
export function originsOf(run: Recording, slot: number | undefined, step: number): ValueOrigin[] {
  const origins: ValueOrigin[] = [];
  for (let links = 0; slot !== undefined && links < MOST_LINKS; links++) {
    const writer = run.writerOf(slot, step);
    const origin: ValueOrigin = { step: writer, slot, value: run.valueOf(slot, step) };
    if (writer === undefined) return [...origins, origin];
    const store = storeBehind(run, writer);
    const isRestored = store !== undefined && run.sourcesAt(store)[0] === slot && run.frameAt(writer).end <= step;
    const previous = origins.at(-1)?.step;
    if (!isRestored && (previous === undefined || run.pcAt(previous) !== run.pcAt(writer))) origins.push(origin);
    step = store ?? writer;
    slot = run.sourcesAt(step)[0];
  }
  return origins;
}

/** For a load, the store whose value it got. */
function storeBehind(run: Recording, step: number): number | undefined {
  const { access } = run.effectsAt(step);
  if (access?.kind !== "load") return undefined;
  const store = run.writerOfByte(run.addressAt(step), step);
  if (store !== undefined && run.serviceAt(store)) return undefined;
  const [loaded, width] = [run.resultAt(step), Math.min(4, access.width)];
  return store !== undefined && toWidth(run.resultAt(store), width) === toWidth(loaded, width) ? store : undefined;
}

/** The call, made by the routine at `step`, whose result a register holds there. */
export function callBehind(run: Recording, slot: number | undefined, step: number): RecordedCall | undefined {
  const user = run.frameAt(step);
  let usedAt = step;
  for (const origin of originsOf(run, slot, step)) {
    const earlier = user.children.filter(({ end }) => end <= usedAt);
    const maker = earlier.find((call) => origin.step !== undefined && isWithin(call, origin.step));
    const latest = earlier.at(-1);
    // It is taken as the latest call's result, even if that call never set it.
    if (origin.slot === V0 && latest && (origin.step ?? -1) < latest.end) return latest;
    // Beside a result in $v0, any other register is the call's litter.
    if (maker) return givesResult(run, maker) ? undefined : maker;
    if (origin.step === undefined || origin.step < user.start) return undefined;
    const effects = run.effectsAt(origin.step);
    if (!isCopy(effects) && !effects.access) return undefined;
    usedAt = origin.step;
  }
  return undefined;
}

export const givesResult = (run: Recording, call: RecordedCall): boolean =>
  isWithin(call, run.writerOf(V0, call.end) ?? -1);

export function isBranch(run: Recording, step: number): boolean {
  const { transfer, happens } = run.effectsAt(step);
  return transfer !== undefined && happens === "sometimes";
}

/** The step within a call at which it settled on its result. */
export function resultStep(run: Recording, call: RecordedCall): number {
  const writer = run.writerOf(V0, call.end);
  return writer !== undefined && isWithin(call, writer) ? writer : lastStepOf(run, call);
}

export function lastStepOf(run: Recording, frame: RecordedCall): number {
  return run.last(frame.start, frame.end, (step) => run.frameAt(step) === frame) ?? frame.start;
}

export const GOALS = {
  store: (run: Recording, pc: number): boolean => {
    const { access } = run.flow.effectsAt(pc)!;
    return access?.kind === "store" && access.base !== SP;
  },
  call: (run: Recording, pc: number): boolean => run.flow.effectsAt(pc)!.transfer?.kind === "call",
};

/**
 * The first branch after `from`, in the same call, that left the way to a goal: its other side reaches one, and the side
 * taken does not, short of coming round to `from` again.
 */
export function partingBranch(
  run: Recording,
  from: number,
  isGoal: (run: Recording, pc: number) => boolean,
): number | undefined {
  const [frame, barrier] = [run.frameAt(from), run.pcAt(from)];
  const leadsToGoal = (start: number): boolean => {
    const reached = new Set([start]);
    for (const pc of reached) {
      if (pc === barrier) continue;
      if (isGoal(run, pc)) return true;
      if (run.flow.effectsAt(pc)!.transfer?.register !== RA)
        for (const next of run.flow.successors(pc)) reached.add(next);
    }
    return false;
  };
  const again = run.first(from + 1, frame.end, (step) => run.frameAt(step) === frame && run.pcAt(step) === barrier);
  const slot = Number(run.machine.program.delaySlots);
  return run.first(from + 1, Math.min(again ?? frame.end, run.length - 1 - slot), (step) => {
    if (run.frameAt(step) !== frame || !isBranch(run, step)) return false;
    const [sides, taken] = [run.flow.successors(run.pcAt(step)), run.pcAt(step + 1 + slot)];
    return sides.includes(taken) && !leadsToGoal(taken) && sides.some(leadsToGoal);
  });
}
