// A routine that uses an $s register after restoring it, when it meant the value that it had worked out there.
import { SAVED } from "../../isa/convention.js";
import { registerName } from "../../isa/registers.js";
import { isAmong } from "../roles.js";
import { usesCallersValue } from "../wording.js";
import type { LintContext } from "./context.js";
import { matters } from "./inputs.js";
import type { Routine, UseSite } from "./routine.js";
import { givenIn, type ValueSource } from "./values.js";

export function checkCallersValues(context: LintContext): void {
  for (const routine of context.survey.routines.values()) {
    for (const use of routine.isPartial ? [] : routine.uses) {
      if (!matters(use)) continue;
      const source = use.value.sources.find(({ restoredAt, slot }) => restoredAt && isAmong(SAVED, slot));
      if (!source || context.customs.registers.has(source.slot)) continue;
      const isMeant = !context.customs.keepsConvention && use.manner !== "returned";
      const isOnEveryWay = givenIn(use.value) === source.slot;
      if (isMeant || !(isOnEveryWay || use.manner === "returned")) continue;
      if (routine.writes(source.slot, source.restoredAt)) report(context, routine, use, source);
    }
  }
}

function report({ notes }: LintContext, routine: Routine, use: UseSite, source: ValueSource): void {
  const { slot, restoredAt, takenAt } = source;
  const name = registerName(slot);
  const shown = takenAt ?? use.step;
  notes.add("callers-value", `${routine.entry.start} ${slot}`, [shown, use.step], () => ({
    ...usesCallersValue(notes.routine(routine), name, true),
    origins: [
      `The caller's ${name} is ${restoredAt!.effects.access ? "loaded" : "put"} back at ${notes.place(restoredAt!)}, over the routine's own.`,
      notes.sequel(shown, use),
    ],
  }));
}
