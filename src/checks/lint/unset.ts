// A register that is used when nothing has given it a value.
import { branches, reachedFrom, type Block, type Step } from "../../flow/blocks.js";
import { SAVED, TEMPORARIES } from "../../isa/convention.js";
import { constantIn } from "../../isa/effects.js";
import { F0, FP, registerName, V0 } from "../../isa/registers.js";
import { serviceNumbered } from "../../syscalls/table.js";
import { purposeAt } from "../purposes.js";
import { firstOfPair, isAmong, isArgument } from "../roles.js";
import { howToSetInRoutine, howToSupply, nameOfSlot, usedUnset, usesCallersValue } from "../wording.js";
import type { LintContext } from "./context.js";
import { isUnconditional, matters } from "./inputs.js";
import type { Remark } from "./notes.js";
import type { Routine, UseSite } from "./routine.js";
import { givenIn, type ValueSource } from "./values.js";

export function checkUnset(context: LintContext): void {
  // A sum that was never started is shown where it is added to, before where it is printed.
  for (const isUpdate of [true, false]) {
    for (const routine of context.survey.all) {
      for (const use of routine.isPartial ? [] : routine.uses) {
        if (!matters(use) || (use.manner === "updated") !== isUpdate) continue;
        const source = use.value.sources.find(
          ({ kind, changedAt, takenAt }) => kind === "given" && !changedAt && (takenAt ?? use.manner !== "returned"),
        );
        if (source && !source.restoredAt) checkUse(context, routine, use, source);
      }
    }
  }
}

function checkUse(context: LintContext, routine: Routine, use: UseSite, source: ValueSource): void {
  const { notes, customs } = context;
  const { slot } = source;
  const name = nameOfSlot(slot);
  const isNeverSet = customs.inputs.isUnset(routine, slot) && !isSetForAnother(context, routine, use, slot);
  const hasNoCaller = customs.inputs.hasNoCaller(routine);
  const isSlip = customs.slip?.routine === routine && customs.slip.slot === slot;
  const isNoInput =
    (hasNoCaller || isSlip) && customs.keepsConvention && isAmong(TEMPORARIES | SAVED, slot) && !isArgument(slot);

  const isSure = givenIn(use.value) === slot;
  if (!isSure && !isNeverSet && !isNoInput) return;
  // A copy hides where the register's other values came from, so the question is asked where it was made.
  const first = isSure || !source.takenAt ? use : routine.uses.find(({ step }) => step === source.takenAt);
  if (!first || (!isSure && (first.slot !== slot || use.value.sources.some(isMadeElsewhere(source))))) return;
  if (!isSure && !isSetOnlyAfter(routine, first)) {
    const branch = branchPastSetting(routine, first, slot);
    if (!branch) return;
    const way = `The branch at ${notes.place(branch)} has a way here on which nothing sets ${name}.`;
    return report(context, routine, use, source, way, { message: `${name} can be used before it has a value` });
  }
  if (isNeverSet) {
    const change = isSure && use.value.sources.find(({ changedAt }) => changedAt)?.changedAt;
    const origin =
      change || (isSure && use.manner === "updated" && !source.takenAt && !routine.isMain)
        ? `Nothing gives ${name} a first value: its value here is only ever worked out from itself.`
        : isSure && routine.isMain
          ? `Nothing has set ${name} since the program started.`
          : `The first time that this runs, nothing has set ${name}.`;
    // As under `--check`, a count in `main` that starts at 0 by luck does no harm in a simulator.
    const isLucky = routine.isMain && isSure && use.manner === "updated" && !source.takenAt && slot !== FP;
    return report(context, routine, use, source, origin, isLucky ? { rank: "convention" } : {});
  }
  if (isNoInput && isAmong(SAVED, slot)) {
    return notes.add("callers-value", `${routine.entry.start} ${slot}`, [source.takenAt ?? use.step, use.step], () => ({
      ...usesCallersValue(notes.routine(routine), name, false),
      origins: [`${notes.routine(routine)} has not set ${name} when it first gets here.`],
    }));
  }
  if (isNoInput) {
    const origin = `${name} is not an argument, so it holds whatever the caller happened to leave there.`;
    return report(context, routine, use, source, origin, {
      message: `${notes.routine(routine)} uses ${name} before setting it`,
      hint: howToSetInRoutine(name),
    });
  }
  if (!isArgument(slot) || !isUnconditional(routine, use.block)) return;
  const call = routine.calls.find((each) => customs.inputs.isUnsetAt(each, slot));
  if (!call) return;
  notes.add("uninitialized", slot, [call.block.last, use.step], () => ({
    message: `${notes.routine(routine)} is called before ${name} has a value`,
    origins: [`It uses ${name} at ${notes.place(use.step)}, and nothing has set ${name} before this call.`],
    hint: `Put the argument in ${name} before the call.`,
  }));
}

function report(
  { notes, survey }: LintContext,
  routine: Routine,
  use: UseSite,
  { slot, takenAt }: ValueSource,
  origin: string,
  ownWords: Partial<Remark> = {},
): void {
  const { step, service, manner, slot: usedSlot } = use;
  const shown = takenAt ?? step;
  const register = firstOfPair(slot);
  const subject = routine.calls.length === 0 && !routine.isMain ? `${routine.entry.start} ${register}` : register;
  notes.add("uninitialized", subject, [shown, step], () => {
    const purpose = purposeAt(survey.flow, step.address, (each) => each === usedSlot);
    const advice = usedUnset(slot, purpose);
    const isDirect = manner === "syscall" && !takenAt;
    let { hint } = advice;
    if (isSecondHalf(use))
      hint = `A double fills two registers, here ${registerName(usedSlot - 1)} and ${registerName(usedSlot)}. Load it with \`l.d\`, and copy it with \`mov.d\`.`;
    else if (isDirect) hint = howToSupply(service, usedSlot, isWrittenAbove(routine, step, F0));
    return { message: advice.message, origins: [origin, notes.sequel(shown, use)], hint, ...ownWords };
  });
}

function isSecondHalf({ step, service, slot }: UseSite): boolean {
  if (service) return service.wants?.[slot - 1] === "double";
  return step.effects.inputs.some((input) => input.view === "double" && input.slot === slot - 1);
}

function isWrittenAbove({ steps, uses }: Routine, { address }: Step, slot: number): boolean {
  const writes = (step: Step): boolean => step.address < address && step.effects.writes[0]?.slot === slot;
  const choosesGiver = (use: UseSite): boolean =>
    use.step.address < address &&
    use.manner === "syscall" &&
    use.slot === V0 &&
    !!serviceNumbered(constantIn(use.value.term) ?? NaN)?.gives?.includes(slot);
  return steps.some(writes) || uses.some(choosesGiver);
}

/** Code that several routines run, by falling or jumping into it, may have the value when another of them runs it. */
function isSetForAnother(
  { survey, customs }: LintContext,
  routine: Routine,
  { block, step, slot }: UseSite,
  given: number,
): boolean {
  return survey.all.some((other) => {
    if (other === routine) return false;
    const use = other.visits.get(block)?.uses.find((each) => each.step === step && each.slot === slot);
    return use !== undefined && (givenIn(use.value) !== given || !customs.inputs.isUnset(other, given));
  });
}

/** The copy is only one of the ways in which the register that is used gets its value. */
function isMadeElsewhere({ takenAt }: ValueSource): (other: ValueSource) => boolean {
  return (other) => takenAt !== undefined && other.takenAt !== takenAt && other.step !== takenAt;
}

/** In a loop, all that sets it comes after the use, so the first time round it has no value. */
function isSetOnlyAfter(routine: Routine, { block, value }: UseSite): boolean {
  if (value.sources.some(({ kind }) => kind === "unknown")) return false;
  const setters = new Set(value.sources.map((source) => source.takenAt ?? source.step));
  const earlier = reachedFrom([routine.entry], (at) => (at === block ? [] : routine.onwardFrom(at)));
  return [...earlier].every((at) => at === block || !at.steps.some((step) => setters.has(step)));
}

const LONGEST_ARM = 8;

/**
 * A register that is set on one side of a single branch, and used just after the two sides meet. Where more branches or
 * a loop take part, the way with no value is too often one that cannot be taken.
 */
function branchPastSetting(routine: Routine, { block, value }: UseSite, slot: number): Step | undefined {
  const onward = (from: Block): Block[] => routine.onwardFrom(from);
  const waysTo = (to: Block): Block[] => to.before.filter((from) => onward(from).includes(to));
  const isPlain = (from: Block): boolean => onward(from).length === 1;
  const topOf = (from: Block): Block => {
    let at = from;
    for (let count = 0; count < LONGEST_ARM && waysTo(at).length === 1 && isPlain(waysTo(at)[0]!); count++)
      at = waysTo(at)[0]!;
    return at;
  };
  const meeting = topOf(block);
  const ways = waysTo(meeting);
  if (ways.length !== 2) return undefined;
  const [fork, other] = ways.map((way) => (isPlain(way) ? waysTo(topOf(way)) : [way]));
  if (fork!.length !== 1 || other!.length !== 1 || fork![0] !== other![0] || !branches(fork![0]!)) return undefined;
  const branch = fork![0]!;
  const arms = reachedFrom(onward(branch), (from) => (from === meeting ? [] : onward(from)));
  const steps = new Set([...arms].flatMap((arm) => (arm === meeting ? [] : arm.steps)));
  const isGivenOrSet = (source: ValueSource): boolean =>
    source.slot === slot && source.kind === "given" ? !source.changedAt : steps.has((source.step ?? source.takenAt)!);
  if (!value.sources.every(isGivenOrSet) || reachedFrom(onward(branch), onward).has(branch)) return undefined;
  // The second of two tests may have only one outcome left.
  return waysTo(branch).some(branches) ? undefined : branch.last;
}
