// A caller uses a register that a call has changed. Was that a result, or did the routine spoil the caller's value?
import type { Step } from "../../flow/blocks.js";
import { KEPT } from "../../isa/convention.js";
import { constantIn, isComparison } from "../../isa/effects.js";
import { AT, GP, HI, RA, SP, V0 } from "../../isa/registers.js";
import { isAmong, isArgument, isResult } from "../roles.js";
import { alwaysUses, DEEPEST_SEARCH, matters } from "./inputs.js";
import type { CallSite, Routine, UseSite } from "./routine.js";
import { isIntact, type ValueSource } from "./values.js";

/** A `likely` one is a mistake only in a program that otherwise keeps to the convention. */
export type Judgement = "spoilt" | "likely" | "result";

export interface ChangedUse {
  readonly use: UseSite;
  readonly source: ValueSource;
  readonly call: CallSite;
  readonly verdict: Judgement;
}

/** Whether something is sure to come of the value, there or in the routine that it is passed to. */
export function relies(use: UseSite): boolean {
  return matters(use) || use.manner === "stored" || (use.callee !== undefined && alwaysUses(use.callee, use.slot));
}

export class Clobbers {
  readonly all: ChangedUse[] = [];
  private readonly usesBySource = new Map<Routine, Map<ValueSource, UseSite[]>>();

  constructor(private readonly routines: readonly Routine[]) {
    for (const routine of routines) {
      for (const use of routine.isPartial ? [] : routine.uses) {
        for (const source of use.value.sources) {
          const { kind, slot, step } = source;
          if (kind !== "left" || slot >= HI || [AT, GP, SP, RA].includes(slot) || !relies(use)) continue;
          const call = routine.callsMade.get(step!);
          if (call) this.all.push({ use, source, call, verdict: this.judge(use, source, call) });
        }
      }
    }
  }

  /** An instruction that leaves its value in a register as the routine returns, in the routine or in one that it calls. */
  writerIn(routine: Routine, slot: number, seen = new Set<Routine>()): Step | undefined {
    if (seen.has(routine) || seen.size > DEEPEST_SEARCH) return undefined;
    seen.add(routine);
    const sources = finalSources(routine, slot);
    for (const source of sources) if (writerOf(source, slot)) return writerOf(source, slot);
    for (const { step, changedAt } of sources) {
      const callee = routine.callsMade.get((step ?? changedAt)!)?.callee;
      const writer = callee && this.writerIn(callee, slot, seen);
      if (writer) return writer;
    }
    return undefined;
  }

  private judge(use: UseSite, { slot }: ValueSource, { caller, callee, before }: CallSite): Judgement {
    const { replaces, term } = callee.summary!.changes.get(slot)!;
    const own = before[slot]!.sources.filter((source) => source.kind === "written" || isPassedTo(caller, source));
    if (isAmong(KEPT, slot) && replaces && this.meantToKeep(callee, slot)) return "spoilt";
    if (own.length === 0) return "result";
    // A register is often cleared before a routine gives it its real value.
    const unread = constantIn(before[slot]!.term) === 0 ? [] : own.filter((each) => !this.usesOf(caller, each).length);
    if (isResult(slot)) return unread.length > 0 && this.holdsService(callee, slot) ? "spoilt" : "result";
    if (!replaces) return caller === callee && isArgument(slot) && isOperand(use, slot) ? "spoilt" : "result";
    if (!isArgument(slot) && callee.summary!.reads.includes(slot)) return "result";

    const isCounter = use.manner === "updated" && own.some(({ step }) => step === use.step);
    // A counter has a start. What the caller only ever adds to is a result that it builds on.
    if (isCounter && own.length === 1 && caller !== callee && !this.isScratch(callee, slot)) return "result";
    if (!this.isScratch(callee, slot)) {
      // What a routine works out and never reads is for its caller. One number that it always leaves tells nothing.
      const constant = constantIn(term);
      const isLost = constant !== undefined && unread.some(({ kind }) => kind === "written");
      return isLost || (isCounter && constant !== 0) ? "likely" : "result";
    }
    const isNested = use.value.sources.some(({ step }) => step === use.step);
    if (unread.length > 0 || (isCounter && !isNested) || caller === callee) return "spoilt";
    return hasOtherWork(callee) ? "likely" : "result";
  }

  /** It saves the register, or loads it as if it had, and so does not mean it as a result. */
  private meantToKeep(routine: Routine, slot: number): boolean {
    const writer = this.writerIn(routine, slot);
    const owner =
      writer &&
      this.routines.find((each) => finalSources(each, slot).some((source) => writerOf(source, slot) === writer));
    if (!owner) return false;
    const isRestored = [...owner.loads.keys()].some(({ effects }) => effects.writes[0]!.slot === slot);
    // A routine that saves all and then sets a result has restored this one first.
    return (
      owner.loadsUnstored(writer) || (owner.savingOf(slot) !== undefined && !isRestored && this.isScratch(owner, slot))
    );
  }

  /** The routine has had a use for every value that it may leave there. One that it at most adds to is meant for its caller. */
  private isScratch(routine: Routine, slot: number, seen = new Set<Routine>()): boolean {
    if (seen.has(routine) || seen.size > DEEPEST_SEARCH) return seen.has(routine);
    seen.add(routine);
    return finalSources(routine, slot).every((source) => {
      if (this.usesOf(routine, source).some(({ manner }) => manner !== "updated")) return true;
      const callee = source.kind === "left" ? routine.callsMade.get(source.step!)?.callee : undefined;
      return callee ? this.isScratch(callee, slot, seen) : false;
    });
  }

  /** All that it leaves in $v0 is the number of its last syscall. */
  private holdsService(routine: Routine, slot: number): boolean {
    const choosesService = (source: ValueSource): boolean =>
      source.kind === "written" && this.usesOf(routine, source).some(({ manner }) => manner === "syscall");
    return slot === V0 && finalSources(routine, slot).every(choosesService);
  }

  usesOf(routine: Routine, source: ValueSource): readonly UseSite[] {
    let uses = this.usesBySource.get(routine);
    if (!uses) {
      this.usesBySource.set(routine, (uses = new Map()));
      for (const use of routine.uses)
        for (const each of use.value.sources) (uses.get(each) ?? uses.set(each, []).get(each)!).push(use);
    }
    return uses.get(source) ?? [];
  }
}

/** It is an argument that the routine's callers do set, as far as they are known. */
function isPassedTo({ isMain, calls }: Routine, { kind, slot }: ValueSource): boolean {
  if (kind !== "given" || !isArgument(slot) || isMain) return false;
  return (
    calls.length === 0 || calls.some(({ before }) => before[slot]!.sources.some((each) => each.kind === "written"))
  );
}

/** It gives a result, stores or prints. A routine that does none of those is there for the registers that it leaves. */
function hasOtherWork({ uses, summary }: Routine): boolean {
  const acts = ({ manner, callee }: UseSite): boolean =>
    manner === "stored" || manner === "syscall" || callee !== undefined;
  return uses.some(acts) || [...summary!.changes.values()].some(({ replaces, slot }) => replaces && isResult(slot));
}

function finalSources(routine: Routine, slot: number): ValueSource[] {
  const sources = new Set(routine.results(slot).flatMap((value) => value.sources));
  return [...sources].filter((source) => !isIntact(source, slot) && source.kind !== "unknown");
}

/** The routine's own instruction that put it in that register, if that is known. */
export function writerOf({ kind, step, takenAt, changedAt }: ValueSource, slot: number): Step | undefined {
  const writes = (each: Step | undefined): boolean =>
    each !== undefined &&
    !each.effects.transfer &&
    each.effects.writes.some((use) => use.slot === (use.view === "double" ? slot & ~1 : slot));
  return kind === "written" ? step : [takenAt, changedAt].find(writes);
}

/** It is worked into another value, as `n` is in `n * factorial(n - 1)`, and not put back or used as an address. */
function isOperand({ manner, step: { effects }, slot }: UseSite, register: number): boolean {
  return (
    manner === "computed" &&
    slot === register &&
    !effects.access &&
    !isComparison(effects) &&
    effects.writes[0]?.slot !== AT
  );
}
