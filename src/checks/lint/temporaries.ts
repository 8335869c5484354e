// A value that is kept in a temporary register across a call.
import { KEPT } from "../../isa/convention.js";
import { registerName } from "../../isa/registers.js";
import { listOf } from "../../program/diagnostic.js";
import { firstOfPair, isAmong, isResult } from "../roles.js";
import { isSilenced } from "../silence.js";
import { reliedOnAcrossCall } from "../wording.js";
import { relies, type ChangedUse } from "./clobbers.js";
import type { LintContext } from "./context.js";
import type { CallSite, Routine, UseSite } from "./routine.js";

/** A use of a temporary that has come through a call unchanged. */
interface Lucky {
  readonly use: UseSite;
  readonly call: CallSite;
}

export function checkTemporaries(context: LintContext): void {
  const { survey, customs, notes } = context;
  for (const changed of spoiltUses(context)) if (!isAmong(KEPT, changed.source.slot)) reportSpoilt(context, changed);
  if (!customs.keepsConvention) return;
  for (const routine of survey.all.filter(({ isPartial }) => !isPartial)) {
    const byCallee = new Map<Routine, Lucky[]>();
    const named = new Set<number>();
    for (const use of routine.uses) {
      const call = use.value.across && routine.callsMade.get(use.value.across);
      if (!call || call.callee.summary!.changes.has(use.slot) || !(use.manner === "copied" || relies(use))) continue;
      const group = byCallee.get(call.callee) ?? byCallee.set(call.callee, []).get(call.callee)!;
      const isNew = !named.has(use.slot) && !notes.has("temporary", subjectOf(routine, use.slot));
      if (!isNew || isSilenced(survey.program, "temporary", use.step.address)) continue;
      named.add(use.slot);
      group.push({ use, call });
    }
    for (const group of byCallee.values()) if (group.length > 0) reportLucky(context, group);
  }
}

export function spoiltUses({ customs }: LintContext): ChangedUse[] {
  return customs.clobbers.all.filter(
    ({ verdict }) => verdict === "spoilt" || (verdict === "likely" && customs.keepsConvention),
  );
}

/** One for each register of a routine. */
function subjectOf({ entry }: Routine, slot: number): string {
  return `${entry.start} ${firstOfPair(slot)}`;
}

function whereSet({ notes }: LintContext, { before, caller }: CallSite, slot: number): string | undefined {
  const { sources } = before[slot]!;
  const step = sources.find(({ kind }) => kind === "written")?.step ?? sources.find(({ takenAt }) => takenAt)?.takenAt;
  if (step) return `${registerName(slot)} was set at ${notes.place(step)}.`;
  const isArgument = sources.every(({ kind, changedAt }) => kind === "given" && !changedAt);
  return isArgument ? `${registerName(slot)} was given to ${notes.routine(caller)} by its caller.` : undefined;
}

function reportSpoilt(context: LintContext, { use, source: { slot, takenAt }, call }: ChangedUse): void {
  const { notes, customs } = context;
  notes.add("temporary", subjectOf(call.caller, slot), [takenAt ?? use.step, use.step], () => {
    const writer = customs.clobbers.writerIn(call.callee, slot);
    const overwrites = call.callee.summary!.changes.get(slot)!.keeps ? "can overwrite" : "overwrites";
    const again = call.callee === call.caller ? `runs ${notes.routine(call.callee)} again, which ` : "";
    return {
      ...reliedOnAcrossCall(slot, notes.routine(call.callee), false),
      origins: [
        whereSet(context, call, slot),
        `The call at ${notes.place(call.block.last)} ${again}${overwrites} it${writer ? `, at ${notes.place(writer)}` : ""}.`,
        use.callee && !takenAt ? `${notes.routine(use.callee)}, which is called here, reads it.` : undefined,
      ],
    };
  });
}

/** The registers that one routine keeps across calls of another are one finding. */
function reportLucky(context: LintContext, [first, ...others]: readonly Lucky[]): void {
  const { notes } = context;
  const { call, use } = first!;
  const { slot, step } = use;
  const names = others.map((other) => registerName(other.use.slot));
  notes.add("temporary", subjectOf(call.caller, slot), [step], () => ({
    ...reliedOnAcrossCall(slot, notes.routine(call.callee), isResult(slot)),
    rank: "convention",
    origins: [
      whereSet(context, call, slot),
      `The call at ${notes.place(call.block.last)} ${isResult(slot) ? "puts no result in it" : "happens to leave it alone, but any routine may change it"}.`,
      names.length > 0 ? `The same goes for ${listOf(names, "and")}.` : undefined,
    ],
  }));
}
