// What a call must leave alone: the memory around its data, and the registers that belong to its caller.
import { KEPT, membersOf } from "../isa/convention.js";
import { FLOAT, looseRegisterSlot, registerName, SP } from "../isa/registers.js";
import type { Machine } from "../machine/machine.js";
import { plural } from "../program/diagnostic.js";
import { valueText } from "../report/call-text.js";
import { MARGIN, type Call, type DataBlock, type PreparedCall } from "../runner/call.js";
import { argumentName } from "./comparison.js";
import { Failure } from "./failure.js";
import { bytesAt } from "./reading.js";
import type { Case, Expected } from "./suite.js";
import { shortened } from "./views.js";

const RESTORED = [SP, ...membersOf(KEPT)];

/** Make it before the call runs. Its methods throw `Failure`. */
export class Guards {
  private readonly registers: Int32Array;
  private readonly margins: readonly (readonly [DataBlock, before: Uint8Array])[];

  constructor(
    private readonly machine: Machine,
    private readonly call: Call,
    private readonly prepared: PreparedCall,
  ) {
    this.registers = machine.registers.slice(0, FLOAT);
    this.margins = [...prepared.blocks, ...prepared.inner]
      .filter((block) => block !== undefined)
      .map((block) => [block, bytesAt(machine, block.start - MARGIN, block.size + 2 * MARGIN)]);
  }

  requireMargins(each: Case): void {
    for (const [block, before] of this.margins) {
      const changed = changeInMargins(this.machine, block, before);
      if (changed < 0) continue;
      const where = `at offset ${changed - MARGIN}, when it has ${plural(block.size, "byte")}`;
      throw new Failure("wrong", `writes outside ${this.nameOf(block, each)}: ${where}`);
    }
  }

  /** But for those that hold results. */
  requireRegisters({ registers = {} }: Expected): void {
    const results = Object.keys(registers).map(looseRegisterSlot);
    const lost = RESTORED.find(
      (slot) => this.machine.registers[slot] !== this.registers[slot] && !results.includes(slot),
    );
    if (lost !== undefined)
      throw new Failure("wrong", `returns without restoring ${registerName(lost)}`, undefined, { isUnrestored: true });
  }

  private nameOf(block: DataBlock, each: Case): string {
    const { call } = this;
    const { owner, data } = block;
    if (owner === undefined) return shortened(valueText(data));
    const { length } = call.args;
    const name = owner < length ? argumentName(each, owner, call) : registerName(call.registers[owner - length]![0]);
    return this.prepared.blocks[owner] === block ? name : `the ${shortened(valueText(data))} that ${name} leads to`;
  }
}

/** The offset from the start of the first margin, or -1. */
function changeInMargins(
  { memory: { bytes }, memory }: Machine,
  { start, size }: DataBlock,
  before: Uint8Array,
): number {
  const first = memory.offsetOf(start)! - MARGIN;
  for (let at = 0; at < before.length; at += at === MARGIN - 1 ? size + 1 : 1)
    if (bytes[first + at] !== before[at]) return at;
  return -1;
}
