// The $s registers and $fp must be as they were given, on every way out of a routine.
import type { Step } from "../../flow/blocks.js";
import { KEPT, membersOf } from "../../isa/convention.js";
import { AT, registerName, SP } from "../../isa/registers.js";
import { listOf } from "../../program/diagnostic.js";
import { notRestored, OWN_WORDS } from "../wording.js";
import { writerOf, type ChangedUse } from "./clobbers.js";
import type { LintContext } from "./context.js";
import type { Remark } from "./notes.js";
import type { Exit, Routine } from "./routine.js";
import { spoiltUses } from "./temporaries.js";
import { givenIn, isIntact } from "./values.js";

/** A way out on which the routine has left a value of its own in the register. */
interface Breach {
  readonly slot: number;
  readonly exit: Exit;
  readonly writer: Step;
}

export function checkSavedRegisters(context: LintContext): void {
  const { survey, customs, notes } = context;
  const spoilt = new Map<Step | undefined, ChangedUse>();
  for (const each of spoiltUses(context).toReversed())
    spoilt.set(customs.clobbers.writerIn(each.call.callee, each.source.slot), each);

  for (const routine of survey.routines.values()) {
    // Start-up code may call `main`, which owes it nothing. A stack that is out of place restores nothing rightly.
    if (routine.isPartial || routine.summary!.isUnbalanced || notes.routine(routine) === "`main`") continue;
    if (onlyExchanges(routine)) continue;
    const harmless: Breach[] = [];
    for (const slot of membersOf(KEPT)) {
      const breach = breachOf(routine, slot);
      if (!breach) continue;
      const victim = spoilt.get(customs.clobbers.writerIn(routine, slot));
      const saving = customs.registers.has(slot) ? undefined : routine.savingOf(slot);
      const isHalfDone = saving
        ? customs.keepsConvention || restores(routine, slot)
        : routine.loadsUnstored(breach.writer);
      if (victim || isHalfDone)
        report(context, routine, [breach], () => explain(context, routine, breach, saving, victim));
      // A total that is only added to is there for the caller.
      else if (customs.keepsConvention && routine.summary!.changes.get(slot)?.replaces) harmless.push(breach);
    }
    const together = harmless.filter(({ exit }) => exit === harmless[0]!.exit);
    if (together.length > 0) report(context, routine, together, () => explainUnsaved(context, together));
  }
}

/** It does nothing but push registers and pop them, so if they change places, that is what it is for. */
function onlyExchanges({ steps, loads, stores }: Routine): boolean {
  const isIdle = (step: Step): boolean =>
    loads.has(step) || (!step.effects.isSyscall && step.effects.writes.every(({ slot }) => slot <= AT || slot === SP));
  return stores.size > 1 && steps.every(isIdle);
}

function breachOf({ exits }: Routine, slot: number): Breach | undefined {
  for (const exit of exits) {
    const { sources, term } = exit.state.registers[slot]!;
    if (term?.slot === slot && term.offset === 0) continue;
    for (const source of sources) {
      const writer = isIntact(source, slot) ? undefined : writerOf(source, slot);
      if (writer) return { slot, exit, writer };
    }
  }
  return undefined;
}

function restores(routine: Routine, slot: number): boolean {
  return routine.results(slot).some(({ sources }) => sources.some(({ restoredAt, takenAt }) => restoredAt ?? takenAt));
}

function report(
  { notes }: LintContext,
  routine: Routine,
  breaches: readonly Breach[],
  word: () => Partial<Remark>,
): void {
  const { slot, exit, writer } = breaches[0]!;
  // What is kept in other memory may well come back from there.
  const mayBeBack = routine.summary!.changes.get(slot)?.isUnknown && writer.effects.access;
  if (mayBeBack && !routine.savingOf(slot) && !routine.loadsUnstored(writer)) return;
  notes.add("not-restored", `${writer.address} ${slot}`, [exit.step, ...breaches.map((each) => each.writer)], () => {
    const names = breaches.map((each) => registerName(each.slot));
    return { ...notRestored(notes.routine(routine), listOf(names, "and")), ...word() };
  });
}

function explain(
  { notes }: LintContext,
  routine: Routine,
  { slot, exit, writer }: Breach,
  saving: Step | undefined,
  victim: ChangedUse | undefined,
): Partial<Remark> {
  const name = registerName(slot);
  const other = givenIn(exit.state.registers[slot]!);
  const isSwapped = other !== undefined && other !== slot && writer.effects.access;
  const spoiler = saving && routine.storeOver(saving, writer);
  const whatHappens = (at: string): string => {
    if (spoiler) return `It is loaded back at ${at}, but the store at ${notes.place(spoiler)} uses the same word.`;
    if (isSwapped) return `The load at ${at} gives it the word where ${registerName(other)} was saved.`;
    if (routine.loadsUnstored(writer))
      return `It is loaded at ${at}, from a word of the stack where nothing was saved.`;
    return `On a way here, it is last written at ${at}.`;
  };
  const origins = [
    whatHappens(notes.place(writer)),
    saving && `It is saved at ${notes.place(saving)}.`,
    victim &&
      `The old value is needed in ${notes.routine(victim.call.caller)} at ${notes.place(victim.source.takenAt ?? victim.use.step)}, after the call at ${notes.place(victim.call.block.last)}.`,
  ];
  if (!saving) return { origins };
  if (spoiler) return { origins, hint: OWN_WORDS };
  return {
    origins,
    hint: `On every way out of ${notes.routine(routine)}, load ${name} from the offset where it was saved.`,
  };
}

function explainUnsaved({ notes }: LintContext, breaches: readonly Breach[]): Partial<Remark> {
  const origins = breaches.map(({ slot, writer }) => `${registerName(slot)} is written at ${notes.place(writer)}.`);
  if (breaches.length === 1) return { rank: "convention", origins };
  const hint = "Save each on the stack at the start of the routine, and load it from the same offset before `jr $ra`.";
  return { rank: "convention", origins, hint };
}
