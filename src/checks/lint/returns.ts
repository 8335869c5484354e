// At each way out of a routine, $ra must lead back to the caller, and $sp be where it was.
import type { Step } from "../../flow/blocks.js";
import { RA, registerName, SP } from "../../isa/registers.js";
import { howToKeepRa, howToLoop, OWN_WORDS, stackUnbalanced } from "../wording.js";
import type { LintContext } from "./context.js";
import type { Remark } from "./notes.js";
import { movesStack, type CallSite, type Exit, type Routine } from "./routine.js";
import type { ValueSource } from "./values.js";

export function checkReturns(context: LintContext): void {
  for (const routine of context.survey.all) {
    for (const exit of routine.isPartial || context.survey.loops.has(routine) ? [] : routine.exits) {
      if (returnsForCaller(routine, exit)) continue;
      if (context.survey.fellOut.has(routine) && isInAnother(context, routine, exit)) continue;
      const isOutOfPlace = !routine.isMain && checkStack(context, routine, exit);
      checkDestination(context, routine, exit, isOutOfPlace);
    }
  }
}

/** What goes wrong in a routine that was fallen into is the fall's doing. */
function isInAnother({ survey }: LintContext, routine: Routine, { step }: Exit): boolean {
  return survey.fellOut.get(routine)!.some(({ exits }) => exits.some((exit) => exit.step === step));
}

/** A helper may give up by jumping to the end of the routine that called it, which then returns as usual. */
function returnsForCaller(routine: Routine, { step, destination }: Exit): boolean {
  const isCallers = ({ kind, step: load }: ValueSource): boolean =>
    kind === "written" && routine.loads.get(load!)! >= 0;
  const endsThere = ({ caller }: CallSite): boolean =>
    caller !== routine && caller.exits.some((exit) => exit.step === step);
  return destination.sources.every(isCallers) && routine.calls.some(endsThere);
}

function checkStack({ notes }: LintContext, routine: Routine, { step, state: { depths } }: Exit): boolean {
  const drifts = depths?.filter((depth) => depth !== routine.summary!.moves) ?? [];
  // A push and a pop under the same condition look like too little on one way, and too much on another.
  if (drifts.length === 0 || (drifts.some((drift) => drift < 0) && drifts.some((drift) => drift > 0))) return false;
  notes.add("not-restored", `${step.address} ${SP}`, [step], () => {
    const moves = routine.steps.filter(movesStack);
    const places = [...new Set(moves.toSorted((a, b) => a.address - b.address).map((move) => notes.place(move)))];
    const mover = [...routine.callsMade.values()].find(({ callee }) => callee.summary!.moves);
    return {
      ...stackUnbalanced(notes.routine(routine), drifts[0]!),
      origins: [
        depths!.length > 1 ? "That is so on only some of the ways here." : undefined,
        places.length > 0 && places.length <= 4 ? `The routine moves $sp at ${places.join(", ")}.` : undefined,
        mover && `The call of ${notes.routine(mover.callee)} at ${notes.place(mover.block.last)} leaves $sp moved.`,
      ],
    };
  });
  return true;
}

function checkDestination(context: LintContext, routine: Routine, exit: Exit, isOutOfPlace: boolean): void {
  const { notes } = context;
  const { step, destination } = exit;
  const saving = routine.savingOf(RA);
  // A load from anywhere but this routine's frame may bring back what was saved there.
  const isWrongLoad = ({ kind, step: load, takenAt }: ValueSource): boolean => {
    if (isOutOfPlace) return false;
    if (!saving) return kind === "written" && routine.loadsUnstored(load!);
    return kind === "written" ? routine.loads.has(load!) : takenAt?.effects.access !== undefined;
  };
  const isRight = ({ kind, slot }: ValueSource): boolean => kind === "unknown" || (kind === "given" && slot === RA);
  const wrong = destination.sources.filter(
    (source) => !isRight(source) && (source.kind === "link" || isWrongLoad(source)),
  );
  const [source] = wrong.toSorted((a, b) => (a.step?.address ?? 0) - (b.step?.address ?? 0));
  if (!source || step.effects.transfer!.register !== RA) return;
  const isCall = source.kind === "link";
  const writer = isCall || source.kind === "written" ? source.step! : source.takenAt!;
  notes.add("wrong-return", routine.entry.start, [step, writer], () => {
    const always = wrong.length === destination.sources.length;
    const isOnlyExit = routine.exits.length === 1;
    const name = notes.routine(routine);
    return {
      message: routine.isMain
        ? `this ${always ? "does not" : "does not always"} end the program${isCall ? ": it goes back to just after a call" : ""}`
        : `${name} ${always && isOnlyExit ? "does not return" : "does not always return"} to its caller`,
      ...(isCall ? explainCall(context, routine, writer, always) : explainLoad(context, routine, writer, source)),
    };
  });
}

type Explanation = Pick<Remark, "origins" | "hint">;

function explainCall({ notes, survey }: LintContext, routine: Routine, call: Step, always: boolean): Explanation {
  const lost = `${always ? "$ra" : "On a way here, $ra"} is overwritten by the call at ${notes.place(call)}`;
  const origins = [`${lost}, and its first value is not loaded back.`];
  const loop = [...survey.loops].find(({ calls }) => calls.some(({ block }) => block.last === call));
  if (loop) return { origins, hint: howToLoop(notes.routine(loop)) };
  const saving = routine.savingOf(RA);
  if (!saving) return { origins, hint: howToKeepRa(true, routine.isMain) };
  const hint = `Save $ra before the first call, and load it back on every way out. It is saved at ${notes.place(saving)}.`;
  return { origins, hint };
}

function explainLoad({ notes }: LintContext, routine: Routine, load: Step, { kind, slot }: ValueSource): Explanation {
  const saving = routine.savingOf(RA);
  if (!saving) {
    return {
      origins: [`$ra is loaded at ${notes.place(load)}, from a word of the stack where nothing was saved.`],
      hint: "Save $ra on the stack at the start of the routine, at the offset that this load reads.",
    };
  }
  const saved = `$ra is saved at ${notes.place(saving)}, but`;
  const spoiler = routine.storeOver(saving, load);
  if (spoiler)
    return { origins: [`${saved} the store at ${notes.place(spoiler)} uses the same word.`], hint: OWN_WORDS };
  const word = kind === "given" ? `the word where ${registerName(slot)} was saved` : "another word";
  return {
    origins: [`${saved} the load at ${notes.place(load)} reads ${word}.`],
    hint: howToKeepRa(false, routine.isMain),
  };
}
