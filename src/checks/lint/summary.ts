// From all that is known of a routine to what its callers need.
import type { Step } from "../../flow/blocks.js";
import { KEPT, RESULTS } from "../../isa/convention.js";
import { AT, CONTROL, HI, RA, SLOT_COUNT, SP, ZERO } from "../../isa/registers.js";
import { isAmong } from "../roles.js";
import { movesStack, type RegisterChange, type Routine, type Summary, type UseSite } from "./routine.js";
import { isIntact, joined, type ValueSource } from "./values.js";

export function summaryOf(routine: Routine): Summary {
  const { exits, uses, stores } = routine;
  const reads = new Set<number>();
  // The registers whose first values it puts in memory, from where a load may bring them back.
  const stowed = new Set<number>();
  for (const { value, manner, step } of uses) {
    for (const { kind, slot } of value.sources) {
      if (kind !== "given" || slot === RA || slot === AT) continue;
      if (manner !== "pushed") reads.add(slot);
      if (manner === "stored" || (manner === "pushed" && step.effects.access)) stowed.add(slot);
    }
  }
  const changes = new Map<number, RegisterChange>();
  for (let slot = ZERO + 1; slot < SLOT_COUNT && exits.length > 0; slot = slot + 1 === CONTROL ? HI : slot + 1) {
    const change = slot === SP || slot === RA ? undefined : changeOf(routine, slot, stowed.has(slot));
    if (change) changes.set(slot, change);
  }

  const depths = new Set(exits.flatMap(({ state }) => state.depths ?? [NaN]));
  const [depth = 0] = depths;
  const moves = depths.size === 1 && (isOnPurpose(routine, depth) || onlyPushesOrPops(routine, depth)) ? depth : 0;
  return {
    returns: exits.length > 0,
    changes,
    reads: [...reads].toSorted((a, b) => a - b),
    moves,
    isUnbalanced: [...depths].some((each) => each !== moves),
    overwrites: [...stores.keys()].filter((offset) => offset >= moves),
  };
}

function changeOf(routine: Routine, slot: number, isStowed: boolean): RegisterChange | undefined {
  let value = routine.exits[0]!.state.registers[slot]!;
  for (let i = 1; i < routine.exits.length; i++) value = joined(value, routine.exits[i]!.state.registers[slot]!);
  const { sources, term } = value;
  if (sources.length === 1 && isIntact(sources[0]!, slot) && !sources[0]!.restoredAt) return undefined;
  if (term?.slot === slot && term.offset === 0)
    return { slot, keeps: true, updates: false, replaces: false, isUnknown: false, term };
  const isOwn = ({ kind, slot: first, changedAt }: ValueSource): boolean =>
    first === slot && (kind === "given" || changedAt !== undefined);
  // The caller may have pushed it, for the routine to load back.
  const mayBeBack = (load: Step): boolean =>
    isStowed ? load.effects.access?.kind === "load" : routine.loads.get(load)! >= 0 && !isAmong(RESULTS, slot);
  const isUnknown = ({ kind, step }: ValueSource): boolean =>
    kind === "unknown" || (kind === "written" && mayBeBack(step!));
  return {
    slot,
    keeps: sources.some((source) => isIntact(source, slot)),
    updates: sources.some((source) => isOwn(source) && source.changedAt),
    replaces: sources.some((source) => !isOwn(source) && !isUnknown(source)),
    isUnknown: sources.some(isUnknown),
    term,
  };
}

/** It pops arguments that it has read, or leaves on top a result that it has not read back. */
function isOnPurpose({ loads, stores, exits, uses }: Routine, depth: number): boolean {
  // A load that nothing goes on to use was meant to restore a register.
  const takesArgument = ([load, offset]: [Step, number]): boolean =>
    offset >= 0 &&
    offset < depth &&
    (!isAmong(KEPT | (1 << RA), load.effects.writes[0]!.slot) ||
      uses.some(({ value }) => value.sources.some(({ step }) => step === load)));
  if (depth > 0) return [...loads].some(takesArgument);
  const isOwn = ({ kind }: ValueSource): boolean => kind !== "given";
  const lastStore = uses.findLast(({ manner }) => manner === "pushed")?.step.address ?? -Infinity;
  const isReadBack = [...loads].some(([{ address }, offset]) => offset === depth && address > lastStore);
  return stores.has(depth) && !isReadBack && exits.every(({ state }) => state.stack.get(depth)?.sources.some(isOwn));
}

/** It is one of a pair such as `save_all` and `restore_all`, which are there to move the stack for their callers. */
function onlyPushesOrPops(routine: Routine, depth: number): boolean {
  const { loads, stores, uses } = routine;
  const moves = routine.steps.filter(movesStack);
  if (moves.some(({ effects }) => Math.sign(effects.result?.offset ?? depth) !== Math.sign(depth))) return false;
  if (depth > 0) {
    const isOnlyLoaded = (load: Step, slot = load.effects.writes[0]!.slot): boolean =>
      slot !== RA && !routine.writes(slot, load);
    return stores.size === 0 && loads.size > 0 && [...loads.keys()].every((load) => isOnlyLoaded(load));
  }
  // What is pushed and then changed was being saved, and should have been popped.
  const isSaved = ({ manner, slot }: UseSite): boolean =>
    manner === "pushed" && (slot === RA || (isAmong(KEPT, slot) && routine.writes(slot)));
  return loads.size === 0 && stores.size > 0 && !uses.some(isSaved);
}

/** Whether a recursive routine's summary has settled. */
export function sameSummary(a: Summary, b: Summary): boolean {
  const spelt = (summary: Summary): string => JSON.stringify([summary, ...summary.changes.values()]);
  return spelt(a) === spelt(b);
}
