// The sentences that `--check` and `lint` both say. A routine's name comes already quoted.
import { A1, F12, FLAG, FLOAT, HI, LO, registerName, V0 } from "../isa/registers.js";
import { plural, quote } from "../program/diagnostic.js";
import { entryNameAt, type Program } from "../program/program.js";
import { placeAt } from "../runner/faults.js";
import type { Service } from "../syscalls/service.js";
import { howToSetFor, type Purpose } from "./purposes.js";

interface Advice {
  readonly message: string;
  readonly hint: string;
}

/** `names` is the program's `namesByAddress`. */
export function routineName(program: Program, names: ReadonlyMap<number, string>, entry: number): string {
  const name = names.get(entry >>> 0) ?? entryNameAt(program, entry);
  if (name !== undefined) return quote(name);
  return entry >>> 0 === program.entry ? "the main program" : `the routine at ${placeAt(program, entry)}`;
}

export const nameOf = ({ number, name }: Service): string => `syscall ${number} (${name})`;

export function nameOfSlot(slot: number): string {
  return slot >= FLAG ? `flag ${slot - FLAG}` : slot === HI ? "HI" : slot === LO ? "LO" : registerName(slot);
}

export function usedUnset(slot: number, purpose?: Purpose): Advice {
  return { message: `${nameOfSlot(slot)} is used before it has a value`, hint: howToSet(slot, purpose) };
}

function howToSet(slot: number, purpose: Purpose | undefined): string {
  if (slot >= FLAG)
    return "Compare first, with an instruction such as `c.lt.s`. A plain copy of a real is `mov.s`, not `movf.s`.";
  if (slot >= HI) return "`mult` and `div` set HI and LO, so one of them must come first.";
  if (slot >= FLOAT) return "Load it first, with `l.s`, `l.d` or `mtc1`. Only in a simulator does it start at 0.";
  if (slot === V0)
    return "If it should hold a routine's result, the routine must put the result in $v0 before `jr $ra`. If not, set it first, or check that it is the register you meant.";
  if (purpose) return howToSetFor(purpose, slot);
  const advice = `Set it first, as in \`li ${registerName(slot)}, 0\`, or check that it is the register you meant.`;
  return `${advice} ${slot === A1 ? "It starts with a value only if the program is given arguments." : "Only in a simulator does it start at 0."}`;
}

/** `service` is undefined if it is the service's own number that is missing. */
export function howToSupply(service: Service | undefined, slot: number, isInF0: boolean): string {
  if (slot === V0 || !service)
    return "Put the service's number in $v0 before `syscall`: 1 prints an integer, 4 a string, and 10 exits.";
  const name = registerName(slot);
  const kind = service.wants?.[slot];
  if (kind === "room") return `Put the buffer's size in ${name}: ${nameOf(service)} takes ${service.takes}.`;
  const copy =
    slot === F12 && isInF0
      ? ` To print what is in $f0, copy it with \`mov.${kind === "double" ? "d" : "s"} $f12, $f0\`.`
      : "";
  return `Set ${name} first: ${nameOf(service)} takes ${service.takes}.${copy}`;
}

/** Undefined if a value is used on the line that took it. */
export function goesOnTo(how: string, takenAt: string, usedAt: string): string | undefined {
  return takenAt === usedAt ? undefined : `From here the value goes on to be ${how} at ${usedAt}.`;
}

export function notRestored(routine: string, name: string): Advice {
  return {
    message: `${routine} returns without restoring ${name}`,
    hint: `Save ${name} on the stack at the start of the routine, and load it from the same offset before \`jr $ra\`.`,
  };
}

export function stackUnbalanced(routine: string, drift: number): Advice {
  return {
    message: `${routine} returns with $sp ${plural(Math.abs(drift), "byte")} ${drift < 0 ? "lower" : "higher"} than it was given`,
    hint: "On every way out of the routine, add to $sp exactly what was taken from it.",
  };
}

export const OWN_WORDS =
  "Give each value its own word of the stack. After `addi $sp, $sp, -12`, those are at offsets 0, 4 and 8.";

export function usesCallersValue(routine: string, name: string, wasRestored: boolean): Advice {
  return {
    message: `${routine} uses its caller's value of ${name}`,
    hint: wasRestored ? `Move this line above the one that restores ${name}.` : howToSetInRoutine(name),
  };
}

export function howToSetInRoutine(name: string): string {
  return `Set ${name} in this routine before using it. A value from the caller should come in $a0 to $a3.`;
}

export function reliedOnAcrossCall(slot: number, callee: string, isResult: boolean): Advice {
  const name = registerName(slot);
  return {
    message: `${name} is relied on across a call of ${callee}`,
    hint: isResult
      ? `If ${callee} should give a result, set ${name} on every way out of it. If not, keep the value in an $s register.`
      : slot >= FLOAT
        ? "Keep the value in one of $f20 to $f31, or save it on the stack before the call and load it afterwards."
        : "Keep the value in an $s register, or save it on the stack before the call and load it afterwards. A result belongs in $v0.",
  };
}

export function fallsInto(routine: string, next: string, isMain: boolean): Advice {
  return {
    message: `after this line, ${routine} falls into ${next}`,
    hint: isMain
      ? "A label does not stop the run. End the program here, with `li $v0, 10` and `syscall`."
      : "A label does not stop the run. End the routine here, with `jr $ra`.",
  };
}

export function runsOffEnd(routine: string): Advice {
  return {
    message: `${routine} runs off the end of the program, and never returns`,
    hint: "End the routine with `jr $ra`. To stop the program here, use `li $v0, 10` and `syscall`.",
  };
}

export function howToLoop(label: string): string {
  return `If ${label} is the top of a loop, go back to it with \`j\`. \`jal\` calls a routine, and overwrites $ra.`;
}

export function enteredByJump(
  routine: string,
  returnsAt: string,
  { isBranch, isMain }: { isBranch: boolean; isMain: boolean },
): Advice & { origins: string[] } {
  const [verb, noun] = isBranch ? ["branches", "branch"] : ["jumps", "jump"];
  const call = isBranch ? "Branch on the opposite condition, over a `jal` that calls it" : "Call it with `jal`";
  return {
    message: `this ${verb} to ${routine}, which ends by returning as if it had been called`,
    origins: [
      `A ${noun} does not set $ra, so the return at ${returnsAt} does not come back to the line after this one.`,
    ],
    hint: `${call}${isMain ? "" : ", and save $ra on the stack first"}.`,
  };
}

export function howToKeepRa(isOverwrittenByCall: boolean, isMain: boolean): string {
  if (!isOverwrittenByCall) return "Load $ra from the offset where it was saved, while $sp is in the same place.";
  return isMain
    ? "Every `jal` overwrites $ra. End the program with syscall 10, or save $ra on the stack first. A routine must be entered with `jal`, not `j`."
    : "Every `jal` overwrites $ra. A routine that calls another must save $ra on the stack first, and load it back before `jr $ra`.";
}
