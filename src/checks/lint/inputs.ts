// What a routine takes from its callers, and whether they have put anything there.
import type { Block } from "../../flow/blocks.js";
import { KEPT } from "../../isa/convention.js";
import { slotsOf } from "../../isa/effects.js";
import { A0, A1 } from "../../isa/registers.js";
import { forEachInstruction } from "../../program/program.js";
import { contains } from "../../program/layout.js";
import { isAmong, STARTS_SET } from "../roles.js";
import type { CallSite, Routine, UseSite } from "./routine.js";
import type { Survey } from "./survey.js";
import { givenIn } from "./values.js";

/** A question about a register is followed through this many calls, and past them nothing is reported. */
export const DEEPEST_SEARCH = 200;

/** The value matters there: it is not only moved, or handed on. */
export function matters({ manner }: UseSite): boolean {
  return manner === "computed" || manner === "updated" || manner === "syscall" || manner === "returned";
}

/** Whether it uses the first value of a register on every way through it. */
export function alwaysUses(routine: Routine, slot: number, depth = 0): boolean {
  return routine.uses.some((use) => {
    if (givenIn(use.value) !== slot || !isUnconditional(routine, use.block)) return false;
    return matters(use) || (use.callee !== undefined && depth < 4 && alwaysUses(use.callee, use.slot, depth + 1));
  });
}

const LONGEST_OPENING = 16;

/** No branch comes between the routine's start and this block. */
export function isUnconditional(routine: Routine, block: Block): boolean {
  let at: Block | undefined = routine.entry;
  for (let count = 0; at && at !== block && count < LONGEST_OPENING; count++) {
    const onward: Block[] = routine.onwardFrom(at);
    at = onward.length === 1 ? onward[0] : undefined;
  }
  return at === block;
}

export class Inputs {
  /** The registers that have a value before the program sets them, or that a handler may set at any time. */
  private readonly preset = new Set(STARTS_SET);
  private readonly answers = new Map<Routine, Map<number, boolean>>();

  constructor(private readonly survey: Survey) {
    const { program, flow, main } = survey;
    if (program.kernelText.words.length > 0)
      forEachInstruction(program, (address) => {
        if (!contains(program.layout.kernelText, address)) return;
        for (const slot of slotsOf(flow.effectsAt(address | 0)!.writes)) this.preset.add(slot);
      });
    // A test harness puts the $s registers by, to compare them afterwards with whatever they were.
    for (const { manner, slot, value } of main?.uses ?? [])
      if (manner === "stored" && isAmong(KEPT, slot) && value.term?.slot === slot) this.preset.add(slot);
    if (main?.uses.some(readsCommandLine)) this.preset.add(A0).add(A1);
  }

  /** Whether nothing has set the register since the program started, whichever call it was that led to the routine. */
  isUnset(routine: Routine, slot: number, depth = 0): boolean {
    if (this.preset.has(slot) || depth > DEEPEST_SEARCH) return false;
    if (routine.isMain) return true;
    const answers = this.answers.get(routine) ?? this.answers.set(routine, new Map()).get(routine)!;
    if (!answers.has(slot)) {
      // This is the answer that a circle of calls gets. A routine's calls of itself are passed over.
      answers.set(slot, false);
      const others = routine.calls.filter(
        ({ caller, before }) => caller !== routine || givenIn(before[slot]!) !== slot,
      );
      const isKnown = !this.survey.offered.has(routine.entry) && hasAllCalls(routine) && others.length > 0;
      answers.set(slot, isKnown && others.every((call) => this.isUnsetAt(call, slot, depth + 1)));
    }
    return answers.get(slot)!;
  }

  /** It is there for code that is not in the program, which can only be expected to keep to the convention. */
  hasNoCaller(routine: Routine): boolean {
    const { entry, calls } = routine;
    const isOffered = this.survey.offered.has(entry) && calls.every(({ caller }) => caller === routine);
    return isOffered && calls.length === entry.callers.length;
  }

  isUnsetAt({ caller, before }: CallSite, slot: number, depth = 0): boolean {
    return givenIn(before[slot]!) === slot && !caller.isPartial && this.isUnset(caller, slot, depth);
  }
}

function hasAllCalls({ entry, calls }: Routine): boolean {
  return new Set(calls.map(({ block }) => block)).size === entry.callers.length;
}

/** `main` is given the number of arguments in $a0, which it tests, and a table of them in $a1, which it reads. */
function readsCommandLine({ value, manner, step }: UseSite): boolean {
  const given = givenIn(value);
  if (given === A1) return manner !== "syscall" && manner !== "passed" && manner !== "pushed" && manner !== "copied";
  return given === A0 && (manner === "stored" || (manner === "computed" && !step.effects.access));
}
