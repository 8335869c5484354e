// Accesses outside the memory that an address was meant for: a label's data, the heap, or the stack above $sp.
import { hex } from "../isa/hex.js";
import { registerName, SP } from "../isa/registers.js";
import type { Access } from "../machine/trap.js";
import { grouped, plural, quote } from "../program/diagnostic.js";
import { dataRangeAt, endOf } from "../program/layout.js";
import type { Label, Program } from "../program/program.js";
import { outsideMacros, placeOf } from "../program/source.js";
import type { DataBlock } from "../runner/call.js";
import { BelowSp } from "./below-sp.js";
import { Duty, type StepPlan } from "./plan.js";
import { CODE_ADDRESS, FIRST_LABEL, HEAP_ADDRESS, PLAIN } from "./shadow.js";
import type { CheckContext } from "./context.js";

interface LabelledData {
  /** Undefined for data that a call from outside was given. */
  readonly label?: Label;
  readonly name: string;
  readonly origin: string;
  readonly start: number;
  readonly size: number;
  /** The label of what follows. */
  readonly next: Label | undefined;
  /** Whether any access has been within it. */
  isUsed: boolean;
}

const VERBS = { load: "reads", store: "writes" };
/** A push may store first and move $sp within this many instructions. */
const LONGEST_PUSH = 24;
const MOST_BLOCKS = 1 << 16;

export class Bounds {
  private readonly extents: LabelledData[] = [];
  private readonly tags = new Map<Label, number>();
  private readonly sorted: readonly Label[];
  /** Each piece of the heap, with the syscall that made it. A run of them from one line counts as one. */
  private readonly blocks: { readonly start: number; readonly site: number }[] = [];
  private readonly registers: Int32Array;
  /** The stores that were found to be part of a push. */
  private readonly pushes = new Set<StepPlan>();
  private readonly belowSp: BelowSp;
  private readonly heapBase: number;
  private readonly stackStart: number;
  private readonly stackEnd: number;

  constructor(private readonly context: CheckContext) {
    const { labels, layout, dataEnd } = context.machine.program;
    this.registers = context.machine.registers;
    this.belowSp = new BelowSp(context);
    this.sorted = labels.toSorted((a, b) => a.address - b.address);
    this.heapBase = Math.max(layout.heapBase, dataEnd) | 0;
    // In the compact layouts the stack and the heap share one range.
    this.stackStart = layout.stack.size > 0 ? layout.stack.start | 0 : (this.heapBase + layout.stackBase) >> 1;
    this.stackEnd = (layout.stackBase + 3) | 0;
  }

  get stackFloor(): number {
    return Math.max(this.stackStart, this.context.system.heapEnd);
  }

  isStack(address: number): boolean {
    return address >= this.stackStart && address <= this.stackEnd && address >= this.context.system.heapEnd;
  }

  /** The tag of an address made from the label. */
  tagOf(label: Label): number {
    if (!this.tags.has(label)) {
      const { program } = this.context.machine;
      const extent = label.kind === "data" && extentOf(label, this.sorted, program);
      const other = this.context.machine.code.fetch(label.address | 0) ? CODE_ADDRESS : PLAIN;
      this.tags.set(label, extent ? FIRST_LABEL + this.extents.push(extent) - 1 : other);
    }
    return this.tags.get(label)!;
  }

  /** The tag of the address of data that a call from outside was given in that register. */
  tagOfBlock({ start, size }: DataBlock, slot: number): number {
    const name = `the data passed in ${registerName(slot)}`;
    const origin = `The address was made from ${name}.`;
    return FIRST_LABEL + this.extents.push({ name, origin, start, size, next: undefined, isUsed: true }) - 1;
  }

  /** The label that an address with this tag was made from. */
  labelOf(tag: number): Label | undefined {
    return tag >= FIRST_LABEL ? this.extents[tag - FIRST_LABEL]!.label : undefined;
  }

  noteBlock(start: number, site: number): void {
    if (this.blocks.at(-1)?.site !== site && this.blocks.length < MOST_BLOCKS) this.blocks.push({ start, site });
  }

  describeBlock(address: number, given = "it"): string {
    const block = this.blocks.findLast(({ start }) => start <= address);
    return block ? `sbrk gave ${given}, at ${this.context.findings.place(block.site)}` : "the program started";
  }

  /** `tag` is that of the address that the access was reached from. */
  allows(tag: number, address: number, size: number): boolean {
    if (tag >= FIRST_LABEL) {
      const extent = this.extents[tag - FIRST_LABEL]!;
      const offset = (address - extent.start) | 0;
      return offset >= 0 && offset + size <= extent.size && (extent.isUsed = true);
    }
    if (this.isStack(address)) return address >= this.registers[SP]!;
    // A bitmap display is often put at the heap's start, by number and without sbrk.
    return tag !== HEAP_ADDRESS || address < this.heapBase || address + size <= this.context.system.heapEnd;
  }

  /** Reports an access that is out of bounds, and returns whether it is within them. */
  check(plan: StepPlan, access: Access, tag: number, address: number, size: number): boolean {
    if (this.allows(tag, address, size)) return true;
    const extent = this.extents[tag - FIRST_LABEL];
    if (extent) this.outsideLabel(plan, access, extent, (address - extent.start) | 0, size);
    else if (!this.isStack(address)) this.pastHeap(plan, access, address, size);
    else if (access === "store" && !plan.strayed && this.isPush(plan)) return true;
    // The statement itself has moved $sp past what it loads.
    else if (access === "load" && plan.duties & Duty.movesStack && plan.result !== SP) return true;
    else this.belowStack(plan, access, address);
    return false;
  }

  /** An access that will fault needs no finding as well. */
  private isNew(plan: StepPlan, address: number): boolean {
    if (plan.strayed || !dataRangeAt(this.context.machine.program.layout, address)) return false;
    return (plan.strayed = true);
  }

  private outsideLabel(plan: StepPlan, access: Access, data: LabelledData, offset: number, width: number): void {
    const { name, origin, start, size, next, isUsed } = data;
    // A label whose own data is never used marks the top of something that grows downwards.
    if ((offset < 0 && !isUsed) || !this.isNew(plan, start + offset)) return;
    const { findings } = this.context;
    findings.add("out-of-bounds", `${findings.place(plan.address)} ${start}`, [plan.address], () => {
      const reach = width === 1 ? `byte ${grouped(offset)}` : `bytes ${offset} to ${offset + width - 1}`;
      const isInNext = next && offset >= 0 && start + offset + width > (next.address | 0);
      const count = plan.width > 1 && size % plan.width === 0 ? size / plan.width : 0;
      const elements = count > 1 ? ` Its ${grouped(count)} elements are at offsets 0 to ${size - plan.width}.` : "";
      return {
        message: `this ${VERBS[access]} ${offset < 0 ? "before the start" : "past the end"} of ${name}: ${offset < 0 ? `at offset ${offset}` : `${reach}, when it has ${plural(size, "byte")}`}`,
        cause: String(start),
        origins: [origin, isInNext ? `What follows it in memory is ${quote(next.name)}.` : undefined],
        hint:
          plan.width > 0
            ? `Check the index, and where the loop stops.${elements} \`.space\` counts bytes, and a word takes 4.`
            : access === "load"
              ? "A string ends at a zero byte: use `.asciiz`, or store a zero after the last character."
              : "Make the buffer as large as the size that the syscall is given.",
      };
    });
  }

  private belowStack(plan: StepPlan, access: Access, address: number): void {
    const { findings, machine, shadow, frames } = this.context;
    if (plan.isSettled) return;
    const harmless = this.belowSp.isHarmless(plan, access, address);
    if (!this.isNew(plan, address) && (harmless || !plan.strayed)) return;
    plan.isSettled = !harmless && plan.width > 0;
    findings.add("below-sp", frames.current.entry, [plan.address], () => ({
      harmless,
      message: `this ${VERBS[access]} the stack ${plural(machine.registers[SP]! - address, "byte")} below $sp, where nothing is safe`,
      origins: [
        `The address is ${hex(address)}. $sp ${machine.code.fetch(shadow.writers[SP]!) ? `was last moved at ${findings.place(shadow.writers[SP]!)}` : "has not been moved"}.`,
      ],
      hint: "The next call would overwrite it. Subtract from $sp first, use offsets of 0 or more, and add it back only when you have finished.",
    }));
  }

  /** Whether $sp is moved down before anything else could use the stack. */
  private isPush(plan: StepPlan): boolean {
    if (!this.pushes.has(plan) && this.movesStackSoon(plan)) this.pushes.add(plan);
    return this.pushes.has(plan);
  }

  private movesStackSoon({ address }: StepPlan): boolean {
    for (let i = 1; i <= LONGEST_PUSH; i++) {
      const effects = this.context.flow.effectsAt(address + 4 * i);
      if (!effects || effects.transfer || effects.isSyscall) break;
      const { writes, result } = effects;
      if (writes.some(({ slot }) => slot === SP)) return result?.slot !== SP || result.offset < 0;
    }
    return false;
  }

  private pastHeap(plan: StepPlan, access: Access, address: number, size: number): void {
    const { findings, system } = this.context;
    if (!this.isNew(plan, address)) return;
    findings.add("past-heap", findings.place(plan.address), [plan.address], () => ({
      message: `this ${VERBS[access]} ${plural(address + size - system.heapEnd, "byte")} past the end of the heap`,
      origins: [`The heap has ended at ${hex(system.heapEnd)} since ${this.describeBlock(address, "its last piece")}.`],
      hint: "Ask sbrk for enough: it counts bytes, and a word takes 4. Then check the index, and where the loop stops.",
    }));
  }
}

/** Undefined for a label that only marks a place, such as the end of an array or the start of its rows. */
function extentOf(label: Label, sorted: readonly Label[], { layout, dataEnd }: Program): LabelledData | undefined {
  const { address, span } = label;
  const following = sorted[sorted.indexOf(label) + 1];
  const next =
    following && dataRangeAt(layout, following.address) === dataRangeAt(layout, address) ? following : undefined;
  // Data that is put below `.data`'s usual start, as a display at $gp is, may use the free memory after it.
  const isOpenEnded = address < layout.dataBase && address + label.size === dataEnd && next?.address !== dataEnd;
  const size = isOpenEnded ? (next?.address ?? endOf(layout.data)) - address : label.size;
  // `row0`, `row1` and so on name the parts of one table.
  const isRow = label.name.endsWith("0") && next?.name === `${label.name.slice(0, -1)}1`;
  const name = quote(label.name);
  const origin = `The address was made from ${name}${span ? `, which is defined at ${placeOf(outsideMacros(span))}` : ""}.`;
  return size > 0 && !isRow ? { label, name, origin, start: address | 0, size, next, isUsed: false } : undefined;
}
