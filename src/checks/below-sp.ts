// Whether a value that was kept below $sp was still there when it was loaded.
import { SP } from "../isa/registers.js";
import type { Access } from "../machine/trap.js";
import type { CheckContext } from "./context.js";
import type { StepPlan } from "./plan.js";

/** A pop may move $sp first, and load within this many bytes of code. */
const LONGEST_POP = 96;
/** Each address shares a record with those a multiple of this away, and the later store wins. */
const RECORDS = 1 << 10;

export class BelowSp {
  private readonly addresses = new Int32Array(RECORDS);
  private readonly depths = new Int32Array(RECORDS);
  private readonly values = new Int32Array(RECORDS);

  constructor(private readonly context: CheckContext) {}

  /** Call at each access below $sp. */
  isHarmless(plan: StepPlan, access: Access, address: number): boolean {
    const { machine, frames, shadow } = this.context;
    const index = address & (RECORDS - 1);
    if (access === "store") {
      this.addresses[index] = address;
      this.depths[index] = frames.depth;
      this.values[index] = machine.registers[plan.first]!;
      return true;
    }
    const distance = plan.address - shadow.writers[SP]!;
    const move = distance > 0 && distance <= LONGEST_POP ? machine.code.fetch(shadow.writers[SP]!) : undefined;
    if (move && move.signed >= machine.registers[SP]! - address) return true;
    const isOwn = this.addresses[index] === address && this.depths[index] === frames.depth;
    return isOwn && (plan.width !== 4 || machine.peekWord(address & ~3) === this.values[index]);
  }
}
