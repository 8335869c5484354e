// The $s registers belong to the caller: a routine must put them back, and has no business with what is in them.
import { FP, registerName, SP } from "../isa/registers.js";
import { labelNamed } from "../program/program.js";
import { KEPT, lowestIn, membersOf, RESULTS, SAVED } from "../isa/convention.js";
import type { Doubts } from "./doubts.js";
import type { Finding } from "./findings.js";
import type { CheckedFrame } from "./frames.js";
import type { StepPlan } from "./plan.js";
import { NOWHERE, PLAIN, type Doubt, type Marker } from "./shadow.js";
import type { CheckContext } from "./context.js";
import { notRestored, stackUnbalanced, usesCallersValue } from "./wording.js";

/** A value that a routine left in its caller's register. That does harm only if it comes to be used. */
class LeftBehind implements Marker {
  readonly check = "not-restored";
  readonly isWeak = true;
  readonly tag: number;

  constructor(
    private readonly context: CheckContext,
    readonly finding: Finding,
    readonly slot: number,
  ) {
    this.tag = context.shadow.tagOf(this);
  }

  onUse(address: number): void {
    const { findings, shadow } = this.context;
    findings.noteHarm(this.finding, `The changed value goes on to be used at ${findings.place(address)}.`);
    if (shadow.registers[this.slot] === this.tag) shadow.registers[this.slot] = PLAIN;
  }
}

export class SavedRegisters {
  /** By slot, the tag of the caller's value. */
  private readonly callers = new Int32Array(32);
  private readonly main: number;

  constructor(
    private readonly context: CheckContext,
    private readonly doubts: Doubts,
  ) {
    this.main = (labelNamed(context.machine.program.labels, "main")?.address ?? NOWHERE) | 0;
    for (const slot of membersOf(SAVED)) this.callers[slot] = context.shadow.tagOf(this.callersValue(slot));
  }

  onCall(frame: CheckedFrame): void {
    // Even when start-up code calls it, `main` owes its caller nothing but $sp.
    if (frame.entry === this.main && frame.site) frame.held &= ~KEPT;
    const { held } = frame;
    const { registers } = this.context.shadow;
    for (let rest = held & SAVED; rest !== 0; rest &= rest - 1)
      registers[lowestIn(rest)] = this.callers[lowestIn(rest)]!;
  }

  onReturn(frame: CheckedFrame, plan: StepPlan): void {
    const { registers } = this.context.machine;
    const { registers: tags, writers } = this.context.shadow;
    for (let rest = frame.own & RESULTS; rest !== 0; rest &= rest - 1)
      if (tags[lowestIn(rest)]! < 0) this.checkResult(lowestIn(rest), plan);
    for (let rest = frame.held & KEPT; rest !== 0; rest &= rest - 1) {
      const slot = lowestIn(rest);
      // By its tag, a value that is the same only by chance is told from one that was put back.
      if (registers[slot] === frame.values[slot] && (slot === FP || tags[slot] === this.callers[slot])) {
        tags[slot] = frame.tags[slot]!;
        writers[slot] = frame.writers[slot]!;
      } else {
        if ((frame.own & rest & -rest) !== 0) this.reportChanged(frame, slot, plan);
        tags[slot] = this.tagOfChanged(frame, slot, plan, (frame.own & rest & -rest) !== 0);
      }
    }
    const drift = (registers[SP]! - frame.stackPointer) | 0;
    if (drift === 0) return;
    if (drift !== frame.drift) this.reportStack(frame, drift - frame.drift, plan);
    this.context.frames.at(this.context.frames.depth - 1).drift += drift;
  }

  private tagOfChanged(frame: CheckedFrame, slot: number, plan: StepPlan, isOwn: boolean): number {
    const { shadow, machine } = this.context;
    const [before, now] = [frame.tags[slot]!, shadow.registers[slot]!];
    const left = isOwn ? plan.leftBehind?.[slot] : now < 0 ? shadow.suspect(now).doubt : undefined;
    if (!(left instanceof LeftBehind) || !left.finding.harmless) return PLAIN;
    if (before === left.tag) return before;
    const isSame = machine.registers[slot] === frame.values[slot];
    // A caller that had nothing in the register loses nothing, and may well expect a result there.
    const hadNothing = before < 0 ? before !== this.callers[slot] : frame.writers[slot] === NOWHERE;
    return isSame || hadNothing ? PLAIN : left.tag;
  }

  private checkResult(slot: number, plan: StepPlan): void {
    const { shadow } = this.context;
    const tag = shadow.registers[slot]!;
    if (shadow.suspect(tag).doubt.check !== "callers-value") return;
    this.doubts.used(tag, plan, "returned");
    shadow.registers[slot] = PLAIN;
  }

  private reportChanged(frame: CheckedFrame, slot: number, plan: StepPlan): void {
    const { findings, shadow, machine } = this.context;
    const writer = shadow.writers[slot]!;
    if (plan.unrestored & (1 << slot)) return;
    plan.unrestored |= 1 << slot;
    const finding = findings.add("not-restored", `${frame.entry} ${slot}`, [plan.address, writer], () => {
      const name = registerName(slot);
      const [before, after] = [frame.values[slot], machine.registers[slot]];
      const values =
        before === after
          ? `It is ${after} again only by chance`
          : `The caller had ${before} in it, and gets back ${after}`;
      return {
        ...notRestored(findings.routine(frame.entry), name),
        unrestored: { routine: findings.routine(frame.entry), register: name },
        origins: [`${values}: it was last written at ${findings.place(writer)}.`],
        harmless: true,
        cause: String(frame.entry),
      };
    });
    if (finding) (plan.leftBehind ??= [])[slot] = new LeftBehind(this.context, finding, slot);
  }

  private reportStack(frame: CheckedFrame, drift: number, plan: StepPlan): void {
    const { findings, shadow, frames, routines } = this.context;
    // Room that is never given back matters only to a caller that has something on the stack.
    const isUnmoved = frames.depth === 1 && frame.stackPointer === frames.at(0).stackPointer + frames.at(0).drift;
    const harmless = drift < 0 && isUnmoved && !(frame.site && routines.reloadsAfter(frame.site.address));
    if (harmless && plan.unrestored & (1 << SP)) return;
    plan.unrestored |= 1 << SP;
    findings.add("not-restored", `${frame.entry} ${SP}`, [plan.address], () => ({
      ...stackUnbalanced(findings.routine(frame.entry), drift),
      harmless,
      origins: [`$sp was last moved at ${findings.place(shadow.writers[SP]!)}.`],
    }));
  }

  private callersValue(slot: number): Doubt {
    const { findings } = this.context;
    const name = registerName(slot);
    return {
      check: "callers-value",
      slot,
      subject: (routine) => `${routine} ${slot}`,
      word: (routine, { isReturn }) => {
        const setAt = this.whereSet(slot, routine);
        const wasRestored = this.wasRestored(slot, routine);
        return {
          ...usesCallersValue(findings.routine(routine), name, wasRestored !== undefined),
          origins: [
            wasRestored === undefined
              ? undefined
              : `The caller's ${name} was loaded back at ${findings.place(wasRestored)}, over the routine's own.`,
            setAt === NOWHERE
              ? `Nothing in the program has set ${name} for it.`
              : `That value was set at ${findings.place(setAt)}.`,
          ],
          // A routine that only reads it has a global variable. One that also writes it may have forgotten to set it.
          harmless: setAt !== NOWHERE && !isReturn && !this.context.routines.writes(routine, slot),
          cause: String(slot),
        };
      },
    };
  }

  /** By the nearest caller of the routine that did not itself inherit the register. */
  private whereSet(slot: number, routine: number): number {
    const { frames } = this.context;
    let depth = frames.depth;
    while (depth > 1 && frames.at(depth).entry !== routine) depth--;
    while (depth > 1 && frames.at(depth).tags[slot] === this.callers[slot]) depth--;
    return frames.at(depth).writers[slot]!;
  }

  private wasRestored(slot: number, routine: number): number | undefined {
    const { frames, shadow } = this.context;
    const { entry, writers } = frames.current;
    const wasWritten = shadow.writers[slot] !== writers[slot];
    const isBack = entry === routine && wasWritten && shadow.registers[slot] === this.callers[slot];
    return isBack ? shadow.writers[slot] : undefined;
  }
}
