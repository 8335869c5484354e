// Lessons and test drivers print addresses, and the bits of reals, on purpose. These are the signs of that.
import { ARGUMENTS, RESULTS } from "../../isa/convention.js";
import { isCopy, slotsOf } from "../../isa/effects.js";
import { FLOAT, SP } from "../../isa/registers.js";
import { shareStatement, type Label } from "../../program/program.js";
import type { CheckContext } from "../context.js";
import type { StepPlan } from "../plan.js";
import { isAmong } from "../roles.js";

/** The stems are of the languages that courses use. */
const ADDRESSES = /addr|adres|endere|direcci|indirizz|pointer|ponteiro|puntero|\bptr|locat|memory|&\w|0x|地址|주소/i;
const BITS = /\bbits?\b|binar|ieee|hex|represent/i;
const LONGEST_STRING = 1 << 12;
/** How many instructions are searched, back from a syscall and on to a call. */
const [BEFORE_SYSCALL, BEFORE_CALL] = [64, 8];

export class Intent {
  private readonly spoken = new Map<RegExp, boolean>();
  private readonly passedOn = new Map<StepPlan, boolean>();
  private readonly handlings = new Map<Label, { readonly loadedInto: number; readonly isPassed: boolean }>();

  constructor(private readonly context: CheckContext) {}

  get showsBits(): boolean {
    return this.speaksOf(BITS);
  }

  /** `isStart` says that the address in the register is the label's own. */
  showsAddress(syscall: StepPlan, slot: number, label: Label, isStart: boolean): boolean {
    if (!this.passedOn.has(syscall)) this.passedOn.set(syscall, this.isPassedOn(syscall, slot));
    if (this.speaksOf(ADDRESSES) || this.passedOn.get(syscall)) return true;
    if (!this.handlings.has(label)) this.handlings.set(label, this.handlingOf(label));
    const { loadedInto, isPassed } = this.handlings.get(label)!;
    // It prints the value too, for contrast. Or the label is a record, which routines know by its address.
    return (loadedInto & (1 << slot)) !== 0 || (isPassed && isStart && label.size > 4 && label.holds !== "text");
  }

  private speaksOf(subject: RegExp): boolean {
    if (!this.spoken.has(subject)) {
      const { machine } = this.context;
      const isSpoken = machine.program.labels.some(({ holds, address, size }) => {
        const offset = holds === "text" ? machine.memory.offsetOf(address | 0) : undefined;
        if (offset === undefined) return false;
        return subject.test(
          machine.decodeText(machine.memory.bytes.slice(offset, offset + Math.min(size, LONGEST_STRING))),
        );
      });
      this.spoken.set(subject, isSpoken);
    }
    return this.spoken.get(subject)!;
  }

  /** A driver prints whatever a routine returns, and a dump whatever is in memory. Either may be a pointer. */
  private isPassedOn({ address }: StepPlan, argument: number): boolean {
    let slot = argument;
    for (let at = address - 4; at >= address - 4 * BEFORE_SYSCALL; at -= 4) {
      const effects = this.context.flow.effectsAt(at);
      if (!effects) break;
      if (effects.transfer?.kind === "call" && isAmong(RESULTS, slot)) return true;
      if (!slotsOf(effects.writes).includes(slot)) continue;
      if (!isCopy(effects)) return effects.access !== undefined && effects.access.base !== SP;
      slot = effects.result!.slot;
    }
    return false;
  }

  /** The general registers that the label's value is loaded into, as bits, and whether its address is an argument. */
  private handlingOf(label: Label): { loadedInto: number; isPassed: boolean } {
    const { program } = this.context.machine;
    const handling = { loadedInto: 0, isPassed: false };
    for (const [first, taken] of program.addressesTaken) {
      if (taken !== label) continue;
      for (let at = first | 0; shareStatement(program, first, at); at += 4) {
        const { access, writes = [] } = this.context.flow.effectsAt(at) ?? {};
        const written = writes[0] && writes[0].slot < FLOAT ? 1 << writes[0].slot : 0;
        if (access) handling.loadedInto |= written;
        else if (written & ARGUMENTS) handling.isPassed ||= this.leadsToCall(at);
      }
    }
    return handling;
  }

  private leadsToCall(address: number): boolean {
    for (let at = address + 4; at <= address + 4 * BEFORE_CALL; at += 4) {
      const effects = this.context.flow.effectsAt(at);
      if (!effects || effects.isSyscall || effects.transfer) return effects?.transfer?.kind === "call";
    }
    return false;
  }
}
