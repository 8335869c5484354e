// On the R2000 a load takes two instructions, so the one after it still sees the register's old value.
import { slotName } from "../isa/registers.js";
import type { DelayedLoad } from "../machine/machine.js";
import type { StepPlan } from "./plan.js";
import type { CheckContext } from "./context.js";

export function reportLoadDelay({ findings, machine }: CheckContext, plan: StepPlan, load: DelayedLoad): void {
  const { address, slot, value } = load;
  findings.add("load-delay", plan.address, [plan.address, address], () => ({
    message: `${slotName(slot)} is used in the delay slot of its load, so this sees its old value`,
    origins: [
      `The load at ${findings.place(address)} brings ${value}, but ${slotName(slot)} is still ${machine.registers[slot]}.`,
    ],
    hint: "Put a `nop`, or an instruction that does not need the value, between the two. After `.set reorder` the assembler does that.",
  }));
}
