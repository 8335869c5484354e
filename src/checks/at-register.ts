// The assembler keeps $at for the expansions of pseudo-instructions, so a value that the program puts there is soon lost.
import { AT, SP } from "../isa/registers.js";
import { contains } from "../program/layout.js";
import { shareStatement, statementAt } from "../program/program.js";
import { textOf } from "../program/source.js";
import type { CheckContext } from "./context.js";
import type { StepPlan } from "./plan.js";
import { NOWHERE } from "./shadow.js";

const NAMES_AT = /\$(?:at|1)\b/g;

export class AtRegister {
  /** The instruction with which the program itself last set it. */
  private setAt = NOWHERE;
  private readonly uses = new Map<number, { readonly reads: boolean; readonly sets: boolean }>();

  constructor(private readonly context: CheckContext) {}

  /** Whether an instruction that involves $at does so because the source says so. A handler must, to save it. */
  isNamedAt(address: number): boolean {
    if (contains(this.context.machine.program.layout.kernelText, address)) return false;
    const reads = this.readsOwnValue(address) || this.spoilsOperand(address);
    const sets = this.does(address, "writes") && !this.isExpansion(address);
    if (reads || sets) this.uses.set(address, { reads, sets });
    return reads || sets;
  }

  before(plan: StepPlan): void {
    const { address } = plan;
    const { reads, sets } = this.uses.get(address)!;
    if (reads && this.setAt !== NOWHERE) {
      const writer = this.readsOwnValue(address) ? this.context.shadow.writers[AT]! : address;
      if (writer !== this.setAt && !this.isSaved(plan)) this.report(address, writer);
    }
    if (sets) this.setAt = address;
  }

  private isSaved({ decoded, base }: StepPlan): boolean {
    return this.context.flow.effectsOf(decoded).access?.kind === "store" && base === SP;
  }

  private report(address: number, writer: number): void {
    const { findings } = this.context;
    const { setAt } = this;
    this.setAt = NOWHERE;
    findings.add("at-overwritten", setAt, [address, writer], () => ({
      message: "$at no longer holds what the program put in it",
      origins: [
        `It was set at ${findings.place(setAt)}.`,
        `${writer === address ? "This line" : `The line at ${findings.place(writer)}`} is a pseudo-instruction, whose expansion overwrites $at.`,
      ],
      hint: "$at belongs to the assembler. Use a $t register instead.",
    }));
  }

  /** It reads a value that was in $at before its statement began. */
  private readsOwnValue(address: number): boolean {
    return this.does(address, "inputs") && !this.around(address, -4).some((at) => this.does(at, "writes"));
  }

  /** It writes $at for a later instruction of its statement. */
  private isExpansion(address: number): boolean {
    return this.does(address, "writes") && this.around(address, 4).some((at) => this.does(at, "inputs"));
  }

  /** As in `add $t0, $at, 100000`, where the number goes through $at. */
  private spoilsOperand(address: number): boolean {
    if (this.around(address, -4).length > 0 || !this.isExpansion(address)) return false;
    const isDestination = this.around(address, 4).some((at) => this.does(at, "writes") && !this.isExpansion(at));
    const names = textOf(statementAt(this.context.machine.program, address)!).match(NAMES_AT) ?? [];
    return names.length > Number(isDestination);
  }

  /** The rest of its statement, in one direction. */
  private around(address: number, step: number): number[] {
    const others: number[] = [];
    for (let at = address + step; shareStatement(this.context.machine.program, address, at); at += step)
      others.push(at);
    return others;
  }

  private does(address: number, what: "inputs" | "writes"): boolean {
    return this.context.flow.effectsAt(address)?.[what].some(({ slot }) => slot === AT) ?? false;
  }
}
