// Many programs pass values in registers of their own choosing, on purpose. Those are not held to the convention.
import type { Step } from "../../flow/blocks.js";
import { SAVED } from "../../isa/convention.js";
import { A0, FP, GP, HI, registerName } from "../../isa/registers.js";
import { listOf } from "../../program/diagnostic.js";
import { isAmong, isArgument, isResult } from "../roles.js";
import { Clobbers } from "./clobbers.js";
import { Inputs, matters } from "./inputs.js";
import type { LintNotes } from "./notes.js";
import type { CallSite, Routine, UseSite } from "./routine.js";
import type { Survey } from "./survey.js";
import { givenIn, isIntact } from "./values.js";

const MOST_NAMED = 6;

export class Customs {
  readonly inputs: Inputs;
  readonly clobbers: Clobbers;
  /** The registers that carry values into or out of routines against the convention, each with a place where one does. */
  readonly registers = new Map<number, Step>();
  /** The one input that looks like a slip, such as a sum that was not started, in a program that has no others. */
  readonly slip: { readonly routine: Routine; readonly slot: number } | undefined;

  constructor(survey: Survey) {
    this.inputs = new Inputs(survey);
    this.clobbers = new Clobbers(survey.all);
    const takers = new Set<Routine>();
    for (const routine of survey.routines.values()) {
      for (const use of survey.loops.has(routine) ? [] : routine.uses) {
        const slot = givenIn(use.value);
        if (slot === undefined || !this.isInput(routine, use, slot)) continue;
        this.note(slot, use.step);
        takers.add(routine);
      }
    }
    const results = this.clobbers.all.filter(({ verdict, source }) => verdict === "result" && !isResult(source.slot));
    for (const { source, use } of results) this.note(source.slot, use.step);

    const [[routine], [slot]] = [takers, this.registers.keys()];
    if (takers.size !== 1 || this.registers.size !== 1 || results.length > 0 || !this.isLeftOver(routine!, slot!))
      return;
    this.slip = { routine: routine!, slot: slot! };
    this.registers.clear();
  }

  get keepsConvention(): boolean {
    return this.registers.size === 0;
  }

  private note(slot: number, step: Step): void {
    if (!this.registers.has(slot)) this.registers.set(slot, step);
  }

  /** The routine has proper arguments, saves this register or adds to it, and no caller set it for the routine's sake. */
  private isLeftOver(routine: Routine, slot: number): boolean {
    const isAddedTo = routine.uses.some(({ manner, value }) => manner === "updated" && givenIn(value) === slot);
    // A number that was read may be left in $v0 for the routine to start from. A service's number never is.
    const isSpent = (use: UseSite): boolean => isOwnUse(use) && (!isResult(slot) || use.manner === "syscall");
    const isCallersOwn = ({ caller, before }: CallSite): boolean =>
      before[slot]!.sources.every(
        (source) => source.kind === "given" || this.clobbers.usesOf(caller, source).some(isSpent),
      );
    const calls = routine.calls.filter(({ caller }) => caller !== routine);
    const passesUnread = ({ caller, before }: CallSite): boolean =>
      before[A0]!.sources.some((source) => source.kind === "written" && !this.clobbers.usesOf(caller, source).length);
    const hasArguments = routine.summary!.reads.some(isArgument) || calls.some(passesUnread);
    const isOwn = isAddedTo || routine.savingOf(slot) !== undefined;
    return isOwn && hasArguments && calls.length > 0 && calls.every(isCallersOwn);
  }

  private isInput(routine: Routine, use: UseSite, slot: number): boolean {
    if (isArgument(slot) || (slot >= GP && slot !== FP && slot < 32) || slot >= HI) return false;
    const isStoredAsData = use.manner === "stored" && use.step.decoded.rs !== FP && !routine.summary!.changes.get(slot);
    if (!(matters(use) || isStoredAsData) || use.value.sources.some(({ restoredAt }) => restoredAt)) return false;
    if (!this.inputs.hasNoCaller(routine)) return !this.inputs.isUnset(routine, slot);
    // A sum that was not started is added to in a loop. One that is added to once is a total that the callers keep.
    if (isAmong(SAVED, slot) && isAddedToOnce(routine, slot)) return true;
    // With no caller to go by, a routine that reads no argument and leaves the register alone has it for an argument.
    return !routine.summary!.changes.get(slot) && !routine.summary!.reads.some(isArgument);
  }
}

function isAddedToOnce({ uses }: Routine, slot: number): boolean {
  const reads = uses.filter((use) => use.slot === slot && matters(use) && givenIn(use.value) === slot);
  const isFirstValue = ({ value }: UseSite): boolean => value.sources.every((source) => isIntact(source, slot));
  return reads[0]?.manner === "updated" && isFirstValue(reads[0]);
}

/** The caller has a use for the value as it is, and not as a routine may have changed it. */
function isOwnUse({ callee, value }: UseSite): boolean {
  return !callee && value.sources.every(({ kind }) => kind !== "left");
}

export function remarkOnCustoms({ registers }: Customs, notes: LintNotes): void {
  if (registers.size === 0) return;
  const names = [...registers.keys()].toSorted((a, b) => a - b).map(registerName);
  const listed = names.length > MOST_NAMED ? [...names.slice(0, MOST_NAMED - 1), "others"] : names;
  const [slot, step] = [...registers][0]!;
  notes.add("own-convention", "", [step], () => ({
    rank: "remark",
    message: `values pass between routines in ${listOf(listed, "and")}`,
    origins: [
      `Here the value in ${registerName(slot)} comes from another routine.`,
      "That is taken to be on purpose, so a broken convention is reported only where it spoils a value.",
    ],
    hint: "By the convention, arguments go in $a0 to $a3, and results in $v0 and $v1. If your course asks for that, move these values there.",
  }));
}
