// Whether `jr $ra` goes where it should.
import { effectsOf } from "../isa/effects.js";
import { hex } from "../isa/hex.js";
import { RA, SP } from "../isa/registers.js";
import type { StepPlan } from "./plan.js";
import { CODE_ADDRESS, NOWHERE } from "./shadow.js";
import type { CheckContext } from "./context.js";
import { enteredByJump, howToKeepRa } from "./wording.js";

const isBranch = ({ decoded }: StepPlan): boolean => effectsOf(decoded).happens === "sometimes";

export class Returns {
  constructor(
    private readonly context: CheckContext,
    private readonly firstReturnAddress: number | undefined,
  ) {}

  /** A jump or a branch that may have been written for a call has been taken. */
  onJumpIn(jump: StepPlan): void {
    const { frames, routines } = this.context;
    const earlier = frames.current.jumpedIn;
    // A branch inside a routine that was itself jumped to is not the mistake.
    if (earlier && isBranch(jump) && routines.contains(earlier.decoded.target | 0, jump.address)) return;
    frames.current.jumpedIn = jump;
  }

  /** `ended` is the depth of the frame that the jump returns from, if it does. */
  onJump(plan: StepPlan, target: number, ended: number | undefined): void {
    const { frames, shadow } = this.context;
    const { jumpedIn } = frames.current;
    if (ended === frames.depth && jumpedIn === undefined) return;
    // Put there with `la`, it is a jump that the programmer chose.
    if (plan.decoded.rs !== RA || shadow.registers[RA] === CODE_ADDRESS || plan.isInKernel) return;
    const isRight = ended === frames.depth || this.isRight(target, ended);
    frames.current.jumpedIn = undefined;
    if (jumpedIn && this.isUncalled(plan, jumpedIn, isRight)) this.reportUncalled(plan, jumpedIn);
    else if (!isRight) this.report(plan, target);
  }

  private isRight(target: number, ended: number | undefined): boolean {
    const { frames, machine } = this.context;
    // Passing over calls is right if they were plain jumps, which leave $sp as the outer routine was given it.
    const isBalanced = frames.at(ended ?? 0).stackPointer === machine.registers[SP];
    const endsRun = target === this.firstReturnAddress && (frames.depth === 0 || isBalanced);
    return ended === undefined ? endsRun || (frames.depth === 0 && !frames.isComplete) : isBalanced;
  }

  /** Whether this is the return of a routine that was entered by that jump, in place of a call. */
  private isUncalled(plan: StepPlan, jump: StepPlan, isRight: boolean): boolean {
    const { findings, frames, routines } = this.context;
    const entry = jump.decoded.target | 0;
    if (!findings.isOn("not-called") || !routines.contains(entry, plan.address)) return false;
    if (!isBranch(jump)) return true;
    // A routine may end with a branch to another, which returns for both. And `main` may have a second way out.
    if (frames.depth > 0) return !isRight && routines.startsAt(entry);
    return !isRight || routines.startsAt(entry) || routines.awaitsResult(jump.address);
  }

  private reportUncalled(plan: StepPlan, jump: StepPlan): void {
    const { findings, frames } = this.context;
    findings.add("not-called", jump.address, [jump.address, plan.address], () =>
      enteredByJump(findings.routine(jump.decoded.target | 0), findings.place(plan.address), {
        isBranch: isBranch(jump),
        isMain: frames.depth === 0,
      }),
    );
  }

  private report(plan: StepPlan, target: number): void {
    const { frames, findings, shadow, machine } = this.context;
    if (plan.strayed) return;
    plan.strayed = true;
    findings.add("wrong-return", findings.place(plan.address), [plan.address], () => {
      const { entry, site } = frames.current;
      const writer = shadow.writers[RA]!;
      const byCall = machine.code.fetch(writer)?.links && writer !== site?.address;
      const where = machine.code.fetch(target) ? findings.place(target) : hex(target);
      const rightly = site ? `back after its call at ${findings.place(site.address)}` : "back to its caller";
      return {
        message: `${findings.routine(entry)} returns to ${where}, and not ${rightly}`,
        origins: [
          writer === NOWHERE
            ? undefined
            : `$ra was ${byCall ? "overwritten by the call" : "last written"} at ${findings.place(writer)}.`,
        ],
        hint: howToKeepRa(byCall === true, frames.depth === 0),
      };
    });
  }
}
