// The heap starts at a fixed address, as in MARS, however far `.data` reaches.
import { hex } from "../../isa/hex.js";
import { V0 } from "../../isa/registers.js";
import { plural, quote } from "../../program/diagnostic.js";
import { endOf } from "../../program/layout.js";
import type { Label } from "../../program/program.js";
import type { CheckContext } from "../context.js";
import type { StepPlan } from "../plan.js";

export class HeapOverlap {
  /** The data that lies where the heap may come to be. */
  private exposed: readonly Label[];

  constructor(private readonly context: CheckContext) {
    const { labels, layout } = context.machine.program;
    this.exposed = labels.filter(
      ({ kind, address, size }) =>
        kind === "data" && size > 0 && address + size > layout.heapBase && address < endOf(layout.data),
    );
  }

  afterAllocation(plan: StepPlan): void {
    if (this.exposed.length === 0) return;
    const { machine, system, findings } = this.context;
    const [start, end] = [machine.registers[V0]! >>> 0, system.heapEnd];
    const label = this.exposed.find(({ address, size }) => Math.max(start, address) < Math.min(end, address + size));
    if (!label) return;
    this.exposed = this.exposed.filter((each) => each !== label);
    const { heapBase, dataBase } = machine.program.layout;
    findings.add("heap-overlap", findings.place(plan.address), [plan.address], () => ({
      message: `sbrk gives memory at ${hex(start)} that ${quote(label.name)} already has`,
      origins: [
        `${quote(label.name)} goes from ${hex(label.address)} to ${hex(label.address + label.size - 1)}, and the heap always starts at ${hex(heapBase)}.`,
      ],
      hint: `There is room for ${plural(heapBase - dataBase, "byte")} of \`.data\` below the heap. Get a large array from sbrk too.`,
    }));
  }
}
