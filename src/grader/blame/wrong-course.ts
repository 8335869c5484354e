// Finds why a turn took the wrong course: it decided wrongly, it ended in a fault, or it did not end.
import { argumentCount } from "../../flow/routines.js";
import { V0 } from "../../isa/registers.js";
import { plural } from "../../program/diagnostic.js";
import {
  concerns,
  describeReads,
  isAddress,
  itemAt,
  itemsRead,
  quotedName,
  recordedValueText,
  workOf,
  wrongArguments,
} from "./calls.js";
import type { Blame, Breakdown, NamedArray, WrongDecision } from "./evidence.js";
import { givesResult, isBranch, lastStepOf, originsOf, resultStep } from "./origins.js";
import type { RecordedCall, Recording } from "./recording.js";

/** Four arguments, in bytes. */
const MOST_POPPED = 16;

/**
 * A routine that returns with `$sp` astray makes its caller go wrong in ways that say nothing of the caller. But it may
 * mean to take its arguments off the stack, so it is blamed only if its caller then goes astray too, or it takes more.
 */
export function blameStack(run: Recording): Blame | undefined {
  const isAstray = ({ stackDrift, parent }: RecordedCall): boolean =>
    stackDrift !== 0 && (parent!.stackDrift !== 0 || Math.abs(stackDrift) > MOST_POPPED);
  const [call] = run.frames.filter(isAstray).toSorted((a, b) => a.end - b.end);
  if (!call) return undefined;
  const drift = `${plural(Math.abs(call.stackDrift), "byte")} ${call.stackDrift < 0 ? "lower" : "higher"}`;
  return { step: lastStepOf(run, call), reason: `it returns with $sp ${drift} than it found it.` };
}

/** The turn's calls are taken to answer the suite's questions in order. The first wrong answer is to blame, or else its use. */
export function blameDecision(run: Recording, { since, data, questions }: WrongDecision): Blame {
  if (data && questions.length === 0) {
    const blame = blameLastWorker(run, data, since);
    if (blame) return blame;
  }
  const calls = data ? workOf(run, since).filter((call) => concerns(run, data, call)) : [];
  let answered: RecordedCall | undefined;
  for (const [i, { item, answer, means }] of questions.entries()) {
    const call = calls[i];
    if (!call || call.end === Infinity) break;
    const result = run.valueOf(V0, call.end);
    const isSet = givesResult(run, call);
    const misled = wrongArguments(run, data!, call, item);
    if (misled) return misled;
    if (!isSet || (result !== 0) !== answer) {
      const gives = isSet ? `returns ${result}` : "returns nothing in $v0";
      const reads = describeReads(data!, itemsRead(run, data!, call, true));
      // What an inner call left in $v0 was no answer to this question.
      const made = resultStep(run, call);
      return {
        step: run.frameAt(made) === call ? made : lastStepOf(run, call),
        reason: `it ${gives}, when ${means}. ${reads}`,
      };
    }
    answered = call;
  }

  const [from, frame] = answered ? [answered.end, answered.parent!] : [since, run.frameAt(since)];
  const isDecision = (step: number): boolean => run.frameAt(step) === frame && isBranch(run, step);
  const step = run.first(from, run.length, isDecision) ?? run.length - 1;
  if (!answered) return { step, reason: "the turn takes its course from here." };
  const result = run.valueOf(V0, answered.end);
  return {
    step,
    reason: `${quotedName(run, answered)} has returned ${result}, and the run goes the wrong way from here.`,
  };
}

/** The data as a whole is wrong. The last call to work on it, short of printing it, is where to look. */
function blameLastWorker(run: Recording, data: NamedArray, since: number): Blame | undefined {
  const store = run.last(since, run.length, (step) => itemAt(run, data, step, "store") !== undefined);
  if (store === undefined) return undefined;
  const idle = run.frames.find(
    (call) => call.start > store && call.args.includes(data.place.address) && !prints(run, call) && call.end < Infinity,
  );
  return idle
    ? { step: lastStepOf(run, idle), reason: `it is given ${data.name}, and returns without storing to it.` }
    : { step: store, reason: `this is the last store to ${data.name}.` };
}

function prints(run: Recording, call: RecordedCall): boolean {
  return run.first(call.start, call.end, (step) => run.serviceAt(step)?.print !== undefined) !== undefined;
}

export function blameBreakdown(run: Recording, { kind, since }: Breakdown): Blame {
  const last = run.length - 1;
  if (kind !== "fault") return blameEndless(run, since, kind === "recursion");
  const { access } = run.effectsAt(last);
  let blame: Blame = { step: last, reason: "the fault is here." };
  if (!access) return blame;
  // A routine that is given no usable address, and has none of its own, has been misled.
  const isUsable = (value: number): boolean => isAddress(run, value) && value % access.width === 0;
  const origins = originsOf(run, access.base, last);
  for (let call = run.frameAt(last); call.parent; call = call.parent) {
    const args = call.args.slice(0, argumentCount(run.flow, call.entry));
    if (args.length === 0 || args.some(isUsable) || origins.some(({ value }) => isUsable(value))) break;
    const given = args.map((value) => recordedValueText(run, value)).join(", ");
    blame = {
      step: call.start,
      reason: `it gives ${quotedName(run, call)} (${given}), and no address that it can use.`,
    };
  }
  return blame;
}

/** The loop is in the innermost call that lasts through the second half of the turn. A recursion is in what it repeats. */
function blameEndless(run: Recording, since: number, isRecursion: boolean): Blame {
  const half = (since + run.length) >> 1;
  const open = run.frames.filter(({ end }) => end === Infinity);
  const lasting = open.findLast(({ start }) => start <= half)!;
  if (isRecursion) {
    const again = open.findLast((call) => open.some(({ entry, start }) => entry === call.entry && start < call.start));
    if (again) return { step: again.start, reason: "this call is made again and again, and none returns." };
  }
  let back: number | undefined;
  for (let step = half; step < run.length - 1; step++) {
    const goesBack =
      run.frameAt(step) === lasting && run.frameAt(step + 1) === lasting && run.pcAt(step + 1) <= run.pcAt(step);
    if (goesBack && (back === undefined || run.pcAt(step) > run.pcAt(back))) back = step;
  }
  return { step: back ?? lastStepOf(run, lasting), reason: "the loop that this closes never ends." };
}
