// Finds why an array is wrong: a store left a wrong value, or the store that was due never came.
import { V0 } from "../../isa/registers.js";
import { toWidth } from "../shapes.js";
import { concerns, describeReads, itemAt, itemsRead, quotedName, workOf, wrongArguments } from "./calls.js";
import { itemName, type Blame, type WrongData } from "./evidence.js";
import { callBehind, givesResult, GOALS, isBranch, lastStepOf, partingBranch, resultStep } from "./origins.js";
import { isWithin, type RecordedCall, type Recording } from "./recording.js";

export function blameData(run: Recording, data: WrongData): Blame | undefined {
  const { expected, found, since, place } = data;
  const lastStores = new Map<number, number>();
  for (let step = since; step < run.length; step++) {
    const item = itemAt(run, data, step, "store");
    if (item !== undefined) lastStores.set(item, step);
  }
  const wrong = [...expected.keys()].filter((item) => expected[item] !== found[item]);
  // An item may be wrong for a while, as in a sort, so only the last store to each counts.
  const [spoiled] = wrong
    .filter((item) => lastStores.has(item))
    .toSorted((a, b) => lastStores.get(a)! - lastStores.get(b)!);
  if (spoiled === undefined) return blameOmission(run, data, new Set(wrong), lastStores);

  const step = lastStores.get(spoiled)!;
  // A syscall may have written it since.
  const isWhole = run.effectsAt(step).access!.width === place.width;
  if (isWhole && toWidth(run.resultAt(step) ^ found[spoiled]!, place.width) !== 0) return undefined;
  const message = `this leaves ${found[spoiled]} in ${itemName(data, spoiled)}, where ${expected[spoiled]} belongs`;
  const blame = isDue(run, data, spoiled)
    ? blameValue(run, data, step, spoiled)
    : blameExcess(run, data, step, spoiled);
  return { ...blame, store: { step, message } };
}

/** Whether the rules change the item in this turn. Without a word from the suite, any item may change. */
function isDue(run: Recording, { first, leadsTo, place, since, expected }: WrongData, item: number): boolean {
  if (!leadsTo) return true;
  const earlier = run.storeTo(place.address + place.offsetOf(item), since);
  if (earlier !== undefined) return toWidth(run.resultAt(earlier), place.width) !== expected[item];
  return item === first || Object.values(leadsTo).some((items) => items.includes(item));
}

function blameValue(run: Recording, data: WrongData, step: number, item: number): Blame {
  const [slot] = run.sourcesAt(step);
  const call = callBehind(run, slot, step);
  if (!call) {
    const frame = run.frameAt(step);
    const misled = item === data.first && frame.parent && wrongArguments(run, data, frame, item);
    return misled || { step, reason: "it stores the wrong value, or stores it in the wrong place." };
  }
  const isUnset = slot === V0 && !givesResult(run, call);
  const reason = isUnset
    ? "it returns without a result in $v0."
    : `it returns ${run.resultAt(step)} for ${itemName(data, item)}, where ${data.expected[item]} is right. ` +
      describeReads(data, itemsRead(run, data, call));
  return (data.leadsTo && wrongArguments(run, data, call, item)) ?? { step: resultStep(run, call), reason };
}

/** The item should have been left alone. */
function blameExcess(run: Recording, data: WrongData, step: number, item: number): Blame {
  const frame = run.frameAt(step);
  const own = { step, reason: `it changes ${itemName(data, item)}, which should stay as it is.` };
  const { parent } = frame;
  if (data.first === undefined) {
    const outermost = workOf(run, data.since).find((call) => isWithin(call, step));
    const reason = "it goes on to change the data, in a turn that should change nothing.";
    return outermost ? { step: outermost.start, reason } : own;
  }
  if (!parent || frame.start < data.since) return own;

  // The item that the caller had in hand is why it called.
  const inCaller = (at: number): number | undefined =>
    run.frameAt(at) === parent ? (itemAt(run, data, at, "store") ?? itemAt(run, data, at, "load")) : undefined;
  const handled = run.last(data.since, frame.start, (at) => inCaller(at) !== undefined);
  if (handled === undefined) return wrongArguments(run, data, frame, data.first) ?? own;
  const cause = inCaller(handled)!;
  if (data.leadsTo![cause]) return wrongArguments(run, data, frame, cause) ?? own;
  const reason = `it calls ${quotedName(run, frame)}, though nothing should follow from ${itemName(data, cause)}.`;
  return { step: frame.start, reason };
}

function blameOmission(
  run: Recording,
  data: WrongData,
  missed: ReadonlySet<number>,
  lastStores: ReadonlyMap<number, number>,
): Blame | undefined {
  if (data.first !== undefined && missed.has(data.first)) return blameFirst(run, data, data.first);
  for (const [cause, step] of lastStores) {
    const item = data.leadsTo?.[cause]?.find((each) => missed.has(each));
    if (item !== undefined) return blameSpread(run, data, step, cause, item);
  }

  const [item = 0] = missed;
  const never = `nothing is stored in ${itemName(data, item)}`;
  const store = run.first(data.since, run.length, (step) => itemAt(run, data, step, "store") !== undefined);
  // A call that is given the data, gives no result and stores nothing has no other purpose.
  const [idle] = workOf(run, data.since);
  if (idle && idle.end <= (store ?? Infinity) && !givesResult(run, idle) && concerns(run, data, idle))
    return { step: lastStepOf(run, idle), reason: `it returns, and ${never}.` };
  const mayStore = (step: number): boolean =>
    store === undefined || run.frameAt(step).entry === run.frameAt(store).entry;
  const load = run.last(data.since, run.length, (step) => itemAt(run, data, step, "load") === item && mayStore(step));
  const parting = load === undefined ? undefined : partingBranch(run, load, GOALS.store);
  if (parting !== undefined) return { step: parting, reason: `this branch passes over the store, and ${never}.` };
  return store === undefined ? undefined : { step: store, reason: `it stores to other items, but ${never}.` };
}

/** The item that the turn is about was not changed. */
function blameFirst(run: Recording, data: WrongData, item: number): Blame {
  const name = itemName(data, item);
  const load = run.first(data.since, run.length, (step) => itemAt(run, data, step, "load") === item);
  const [call] = workOf(run, data.since);
  if (call && (load === undefined || load > call.start))
    return wrongArguments(run, data, call, item) ?? passedOver(run, data, call, item);
  const parting = load === undefined ? undefined : partingBranch(run, load, GOALS.store);
  if (parting !== undefined) return { step: parting, reason: `this branch passes over ${name}, which should change.` };
  const frame = run.frameAt(data.since);
  const step = partingBranch(run, data.since, (_, pc) => GOALS.call(run, pc) && !wasRun(run, pc, data.since));
  return { step: step ?? lastStepOf(run, frame), reason: `it goes on without any work on ${name}.` };
}

const wasRun = (run: Recording, pc: number, since: number): boolean =>
  run.first(since, run.length, (step) => run.pcAt(step) === pc) !== undefined;

/** The store at `step` changed `cause`, which should have led to `item`. */
function blameSpread(run: Recording, data: WrongData, step: number, cause: number, item: number): Blame {
  const frame = run.frameAt(step);
  const turnsToAnother = (at: number): boolean =>
    run.frameAt(at) === frame && (itemAt(run, data, at, "load") ?? cause) !== cause;
  const next = run.first(step + 1, frame.end, turnsToAnother);
  const call = frame.children.find(({ start }) => start > step && start < (next ?? Infinity));
  if (call) return wrongArguments(run, data, call, cause) ?? passedOver(run, data, call, item, cause);
  const reason = `it goes on from ${itemName(data, cause)} without turning to ${itemName(data, item)}, which should change too.`;
  return { step: partingBranch(run, step, GOALS.call) ?? step, reason };
}

/** The call was rightly asked to change the item, and did not. */
function passedOver(run: Recording, data: WrongData, call: RecordedCall, item: number, cause?: number): Blame {
  const name = itemName(data, item);
  const isOwn = (step: number): boolean => run.frameAt(step) === call;
  const load = run.first(call.start, call.end, (step) => isOwn(step) && itemAt(run, data, step, "load") === item);
  if (load !== undefined) {
    const parting = partingBranch(run, load, GOALS.store);
    return parting === undefined
      ? { step: load, reason: `it reads ${name}, and never stores to it.` }
      : {
          step: parting,
          reason: `this branch passes over ${name}, which holds ${run.resultAt(load)} and should change.`,
        };
  }
  const around = cause === undefined ? "" : `called for ${itemName(data, cause)}, `;
  const branch = run.last(call.start, call.end, (step) => isOwn(step) && isBranch(run, step));
  return {
    step: branch ?? lastStepOf(run, call),
    reason: `${around}it finishes here, and has never looked at ${name}. ${describeReads(data, itemsRead(run, data, call, true))}`,
  };
}
