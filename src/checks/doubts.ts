// Follows a doubtful value as it is copied, and reports it when it is used: at the line that first took it.
import { NOWHERE, PLAIN } from "./shadow.js";
import { Duty, Passing, type StepPlan } from "./plan.js";
import { purposeAt } from "./purposes.js";
import type { CheckContext } from "./context.js";
import { isArgument } from "./roles.js";
import { goesOnTo } from "./wording.js";

const MOST_REMEMBERED = 32;
const NO_CALLS = { calls: [], omitted: 0 };

const copiesArgument = ({ passing, reads }: StepPlan): boolean => passing === Passing.copy && isArgument(reads[0]!);

export class Doubts {
  constructor(private readonly context: CheckContext) {}

  /** The tag of a copy, in a register or (with no slot) in memory. Back in its own register, it is as if never taken. */
  copied(tag: number, plan: StepPlan, slot?: number): number {
    const { shadow, frames } = this.context;
    const { doubt, original, takenAt, takenIn } = shadow.suspect(tag);
    if (slot !== undefined && slot === doubt.slot) {
      // A routine that keeps its argument in that register restores nothing: the doubt is its caller's doing.
      const isGiven = takenAt !== NOWHERE && takenIn !== frames.current.entry && copiesArgument(plan);
      if (!isGiven) return original;
    }
    if (takenAt !== NOWHERE) return tag;
    let taken = plan.made.get(tag);
    if (taken === undefined) plan.made.set(tag, (taken = shadow.tagTaken(tag, plan.address, frames.current.entry)));
    return taken;
  }

  used(tag: number, plan: StepPlan, how = "used"): void {
    if (plan.usedTags.includes(tag)) return;
    if (plan.usedTags.push(tag) > MOST_REMEMBERED) plan.usedTags.shift();
    const { shadow, frames, findings } = this.context;
    const { doubt, takenAt, takenIn } = shadow.suspect(tag);
    if ("onUse" in doubt) return doubt.onUse(plan.address);
    if (doubt.mayBeCompared && plan.compares) return;
    const wasTaken = takenAt !== NOWHERE;
    const routine = wasTaken ? takenIn : frames.current.entry;
    findings.add(doubt.check, doubt.subject(routine), wasTaken ? [takenAt, plan.address] : [plan.address], () => {
      const isAdded = plan.passing === Passing.add || plan.passing === Passing.subtract;
      const wording = doubt.word(routine, {
        isSyscall: plan.passing === Passing.syscall,
        isReturn: (plan.duties & Duty.jumpsToRegister) !== 0,
        counts: plan.compares || (isAdded && plan.result === doubt.slot),
        isDirect: !wasTaken,
        purpose: purposeAt(this.context.flow, plan.address, (slot) => shadow.registers[slot] === tag),
      });
      const sequel = wasTaken ? goesOnTo(how, findings.place(takenAt), findings.place(plan.address)) : undefined;
      const chain = routine === frames.current.entry ? undefined : NO_CALLS;
      return { ...wording, origins: [...wording.origins, sequel], chain, slot: doubt.slot };
    });
  }

  /** Uses a register, and gives its tag if that is no doubt. */
  read(slot: number, plan: StepPlan): number {
    const tag = this.context.shadow.registers[slot]!;
    if (tag >= 0) return tag;
    this.used(tag, plan);
    return PLAIN;
  }
}
