// A floating-point register holds bits, and nothing converts them unasked. These are the bits that are not what the
// instruction or the syscall takes them for.
import { FLOAT, registerName } from "../isa/registers.js";
import type { CheckContext } from "./context.js";
import { labelTakenAt, type StepPlan } from "./plan.js";
import { FIRST_LABEL, HIGH_HALF, LOW_HALF, NOWHERE, PLAIN, SINGLE } from "./shadow.js";

type Wanted = "integer" | "single" | "double";

interface Mismatch {
  /** What the register holds, with its article. */
  readonly holds: string;
  readonly hint: string;
  /** The register that has the wrong bits, if that is the second of a pair. */
  readonly slot?: number;
}

/** As a single, an integer this small would be under 1e-38 or not a number, which nobody means. */
export const isSmallInteger = (bits: number): boolean => Math.abs(bits) < 1 << 23;
const isSmallHighHalf = (bits: number): boolean => Math.abs(bits) < 1 << 20;

export class Reals {
  private readonly tags: Int32Array;
  private readonly values: Int32Array;
  private readonly isOn: boolean;

  constructor(private readonly context: CheckContext) {
    const { shadow, machine, findings } = context;
    [this.tags, this.values, this.isOn] = [shadow.registers, machine.registers, findings.isOn("wrong-kind")];
    for (const { address, reals } of machine.program.labels) {
      if (!reals) continue;
      for (let offset = 0; offset < reals.size; offset += 4)
        shadow.tagWord(address + offset, reals.precision === "single" ? SINGLE : offset % 8 ? HIGH_HALF : LOW_HALF);
    }
  }

  /** Before arithmetic whose operands do not all have the tags that it expects. */
  checkOperands(plan: StepPlan): void {
    plan.reads.forEach((slot, i) => {
      const tag = plan.expected[i];
      if (tag !== HIGH_HALF) this.check(plan, slot, tag === PLAIN ? "integer" : tag === SINGLE ? "single" : "double");
    });
  }

  /** `user` names the syscall, if it is one. Bits that pass are of that kind from then on. */
  check(plan: StepPlan, slot: number, wanted: Wanted, user?: string): void {
    const { tags } = this;
    if (tags[slot]! < 0) return;
    const mismatch = this.isOn && !plan.isSettled ? this.mismatch(slot, wanted, user !== undefined) : undefined;
    if (mismatch) this.report(plan, slot, wanted, mismatch, user);
    if (wanted === "integer") return;
    tags[slot] = wanted === "single" ? SINGLE : LOW_HALF;
    // That the second register has no value is part of the same mistake.
    if (wanted === "double" && (mismatch || tags[slot + 1]! >= 0)) tags[slot + 1] = HIGH_HALF;
  }

  private mismatch(slot: number, wanted: Wanted, isPrinted: boolean): Mismatch | undefined {
    if (wanted === "integer") return this.notInteger(slot);
    if (this.tags[slot]! >= FIRST_LABEL)
      return { holds: "an address", hint: `\`la\` gives an address. Load the number with \`l.${wanted[0]}\`.` };
    return wanted === "single" ? this.notSingle(slot, isPrinted) : this.notDouble(slot, isPrinted);
  }

  private notInteger(slot: number): Mismatch | undefined {
    const { tags, values } = this;
    const isSingle = tags[slot] === SINGLE && !isSmallInteger(values[slot]!);
    const isDouble = tags[slot] === LOW_HALF && tags[slot + 1] === HIGH_HALF && values[slot + 1] !== 0;
    if (!isSingle && !isDouble) return undefined;
    const [kind, letter] = isSingle ? ["single", "s"] : ["double", "d"];
    const hint = `In a \`cvt\`, the last letter is what the register holds now, and \`w\` is an integer. \`cvt.w.${letter}\` turns a ${kind} into one.`;
    return { holds: `a ${kind}`, hint };
  }

  private notSingle(slot: number, isPrinted: boolean): Mismatch | undefined {
    const [tag, bits] = [this.tags[slot], this.values[slot]!];
    if (tag === PLAIN) return this.isInteger(slot) ? this.integer(slot, "s", isPrinted) : undefined;
    if ((tag !== LOW_HALF && tag !== HIGH_HALF) || (bits === 0 && (tag === HIGH_HALF || this.isZeroDouble(slot))))
      return undefined;
    const use = isPrinted ? "Print a double with syscall 3" : "Use the instructions that end in `.d` on a double";
    return { holds: "half of a double", hint: `${use}, or convert it first with \`cvt.s.d\`.` };
  }

  private notDouble(slot: number, isPrinted: boolean): Mismatch | undefined {
    const { tags, values } = this;
    const [low, high] = [values[slot]!, values[slot + 1]!];
    const lacksHighHalf = tags[slot] === LOW_HALF && this.context.shadow.writers[slot + 1] === NOWHERE;
    if (lacksHighHalf && (low !== 0 || !this.isZeroDouble(slot))) {
      const hint = "A double fills two registers. Load it with `l.d`, and copy it with `mov.d`.";
      return { holds: "only half of one", hint };
    }
    if (low === 0 && high === 0) return undefined;
    if (tags[slot] === SINGLE && (low !== 0 || tags[slot + 1] !== PLAIN)) {
      const use = isPrinted ? "Print a single with syscall 2" : "Use the instructions that end in `.s` on a single";
      return { holds: "a single", hint: `${use}, or convert it first with \`cvt.d.s\`.` };
    }
    if (tags[slot] === HIGH_HALF && tags[slot + 1] === LOW_HALF)
      return {
        holds: "the wrong half",
        hint: "The even register takes the word at the lower address. `l.d` loads both.",
      };
    if (tags[slot] === LOW_HALF && tags[slot + 1] === SINGLE) {
      const hint = `A double fills ${registerName(slot)} and ${registerName(slot + 1)}. Keep the single in another register.`;
      return { holds: "a single", hint, slot: slot + 1 };
    }
    // The second register may still have half of an earlier double.
    const isInteger = tags[slot + 1] === HIGH_HALF ? this.isInteger(slot) : isSmallHighHalf(high);
    if (tags[slot] !== PLAIN || !isInteger) return undefined;
    return this.integer(slot, "d", isPrinted, low === 0 ? slot + 1 : slot);
  }

  /** `holder` has the integer, and may be the second of a pair. */
  private integer(slot: number, letter: string, isPrinted: boolean, holder = slot): Mismatch {
    const convert = `Convert it first, with \`cvt.${letter}.w ${registerName(slot)}, ${registerName(holder)}\`.`;
    const why = this.isConverted(holder)
      ? "The line that set it converts a real to an integer."
      : "`mtc1` and loads copy bits, and do not convert them.";
    return {
      holds: `the integer ${this.values[holder]}`,
      hint: isPrinted
        ? `${convert} Or copy it to $a0 with \`mfc1\`, and print it with syscall 1.`
        : `${why} ${convert}`,
      slot: holder,
    };
  }

  /** Any size of integer can be told when it is the result of a conversion. */
  private isInteger(slot: number): boolean {
    const bits = this.values[slot]!;
    return isSmallInteger(bits) ? bits !== 0 : this.isConverted(slot);
  }

  private isConverted(slot: number): boolean {
    const { reads = [], writes = [] } = this.context.flow.effectsAt(this.context.shadow.writers[slot]!) ?? {};
    return writes[0]?.view === "bits" && reads.some((use) => use.slot >= FLOAT && use.view !== "bits");
  }

  /** The low half of many doubles is 0, and only that of 0.0 is right as a single. */
  private isZeroDouble(slot: number): boolean {
    const { machine, shadow } = this.context;
    if (this.tags[slot + 1] === HIGH_HALF && shadow.writers[slot] === shadow.writers[slot + 1])
      return this.values[slot + 1] === 0;
    const label = labelTakenAt(machine.program, shadow.writers[slot]!);
    if (label) return machine.peekWord(label.address + 4) === 0;
    return this.tags[slot + 1] === HIGH_HALF && this.values[slot + 1] === 0;
  }

  private report(plan: StepPlan, first: number, wanted: Wanted, mismatch: Mismatch, user = "this"): void {
    const { findings, shadow } = this.context;
    const { holds, hint, slot = first } = mismatch;
    const writer = shadow.writers[slot]!;
    plan.isSettled = true;
    findings.add("wrong-kind", `${writer} ${wanted}`, [plan.address, writer], () => ({
      message: `${user} takes ${registerName(first)} for ${wanted === "integer" ? "an" : "a"} ${wanted}, but ${slot === first ? "it" : registerName(slot)} holds ${holds}`,
      origins: [findings.whereSet(slot, writer)],
      hint,
    }));
  }
}
