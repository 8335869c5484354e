// A call may change any temporary register, so afterwards what its caller had put in one is in doubt.
import { A0, A3, FLOAT, FP, SP } from "../isa/registers.js";
import { lowestIn, REAL_RESULTS, RESULTS, TEMPORARIES } from "../isa/convention.js";
import { isCompilersCode } from "../runner/call-chain.js";
import type { Wording } from "./findings.js";
import type { CheckedFrame } from "./frames.js";
import type { Outlived, StepPlan } from "./plan.js";
import { firstOfPair, isAmong } from "./roles.js";
import { NOWHERE, type DoubtfulUse } from "./shadow.js";
import type { CheckContext } from "./context.js";
import { reliedOnAcrossCall } from "./wording.js";

class OutlivedTemporary implements Outlived {
  readonly check = "temporary";
  callee = NOWHERE;
  setAt = NOWHERE;
  overwrittenAt = NOWHERE;
  readonly tag: number;

  constructor(
    private readonly context: CheckContext,
    private readonly site: StepPlan,
    readonly slot: number,
    private readonly wasChanged: boolean,
  ) {
    this.tag = context.shadow.tagOf(this);
  }

  subject(): string {
    return `${this.context.findings.place(this.site.address)} ${firstOfPair(this.slot)}`;
  }

  word(_routine: number, { isSyscall, isDirect }: DoubtfulUse): Wording {
    const { findings } = this.context;
    const callee = findings.routine(this.callee);
    const isResult = isAmong(RESULTS, this.slot);
    const call = `The call at ${findings.place(this.site.address)}`;
    return {
      ...reliedOnAcrossCall(this.slot, callee, isResult),
      origins: [
        findings.whereSet(this.slot, this.setAt),
        this.overwrittenAt !== NOWHERE
          ? `${call} overwrote it, at ${findings.place(this.overwrittenAt)}.`
          : isResult
            ? `${call} put no result in it.`
            : `${call} happens to leave it alone, but any routine may change it.`,
      ],
      // What is in $v0 may be a result that was never given, unless it chooses a service.
      harmless: !this.wasChanged && (!isResult || (isSyscall && isDirect)),
      cause: `${this.callee} ${this.slot}`,
    };
  }
}

export class Temporaries {
  private readonly compiled = new Map<number, boolean>();

  constructor(private readonly context: CheckContext) {}

  onReturn(frame: CheckedFrame): void {
    const { site } = frame;
    // From -O2, gcc counts on the registers that it knows a function of its own leaves alone.
    if (!site || (this.isCompiled(site.address) && this.isCompiled(frame.entry))) return;
    const written = frame.own | frame.nested;
    const writtenReal = frame.ownReal | frame.nestedReal;
    this.doubt(frame, site, frame.held & TEMPORARIES & ~(written & RESULTS), written, 0);
    this.doubt(frame, site, frame.heldReal & ~(writtenReal & REAL_RESULTS), writtenReal, FLOAT);
  }

  private isCompiled(address: number): boolean {
    const { program } = this.context.machine;
    if (!program.dialect.gnuLanguage) return false;
    if (!this.compiled.has(address)) this.compiled.set(address, isCompilersCode(program, address));
    return this.compiled.get(address)!;
  }

  private doubt(frame: CheckedFrame, site: StepPlan, registers: number, written: number, first: number): void {
    if (registers === 0) return;
    const { shadow, machine } = this.context;
    const doubts = (site.outlived ??= Array<undefined>(4 * FLOAT).fill(undefined));
    for (let rest = registers; rest !== 0; rest &= rest - 1) {
      const slot = first + lowestIn(rest);
      const wasWritten = (written & rest & -rest) !== 0;
      // Many routines promise to keep their arguments. A doubt that a register had already is the earlier mistake.
      const isKeptArgument = slot >= A0 && slot <= A3 && machine.registers[slot] === frame.values[slot];
      if (isKeptArgument && wasWritten && shadow.isUnsound(frame.tags[slot]!)) continue;
      if (isKeptArgument || (wasWritten ? this.wasPutBack(frame, slot) : shadow.isUnsound(frame.tags[slot]!))) {
        shadow.registers[slot] = frame.tags[slot]!;
        shadow.writers[slot] = frame.writers[slot]!;
        continue;
      }
      const wasChanged = wasWritten && machine.registers[slot] !== frame.values[slot];
      const doubt = (doubts[wasChanged ? 2 * FLOAT + slot : slot] ??= new OutlivedTemporary(
        this.context,
        site,
        slot,
        wasChanged,
      ));
      doubt.callee = frame.entry;
      doubt.setAt = frame.writers[slot]!;
      doubt.overwrittenAt = wasWritten ? shadow.writers[slot]! : NOWHERE;
      shadow.registers[slot] = doubt.tag;
    }
  }

  /** Some people's routines save and restore every register that they use, and their callers may count on it. */
  private wasPutBack(frame: CheckedFrame, slot: number): boolean {
    const { machine, shadow } = this.context;
    if (machine.registers[slot] !== frame.values[slot]) return false;
    if (shadow.writers[slot] === frame.writers[slot]) return true;
    const writer = machine.code.fetch(shadow.writers[slot]!);
    return writer !== undefined && writer.isLoad && (writer.rs === SP || writer.rs === FP);
  }
}
