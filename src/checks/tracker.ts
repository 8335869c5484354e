// Carries tags through one instruction, and has each value that it uses and each address that it reaches checked.
import { A0, SP, V0, ZERO } from "../isa/registers.js";
import type { Service } from "../syscalls/service.js";
import type { Bounds } from "./bounds.js";
import type { Doubts } from "./doubts.js";
import { Passing, Shape, type StepPlan } from "./plan.js";
import type { Reals } from "./reals.js";
import { ELSEWHERE, HEAP_ADDRESS, HIGH_HALF, LOW_HALF, PLAIN, SINGLE, type Shadow } from "./shadow.js";
import { doubtMemory } from "./uninitialized.js";
import type { CheckContext } from "./context.js";

export class Tracker {
  private readonly shadow: Shadow;
  private readonly tags: Int32Array;
  private readonly writers: Int32Array;
  private readonly values: Int32Array;
  /** For the syscall in hand, the address and tag of each buffer: it may overwrite their registers. */
  private buffers: readonly number[] = [];

  constructor(
    private readonly context: CheckContext,
    private readonly doubts: Doubts,
    private readonly bounds: Bounds,
    private readonly reals: Reals,
  ) {
    this.shadow = context.shadow;
    this.tags = context.shadow.registers;
    this.writers = context.shadow.writers;
    this.values = context.machine.registers;
  }

  /** Before any instruction but a syscall. */
  follow(plan: StepPlan): void {
    const { tags } = this;
    const { shape, result } = plan;
    if (shape !== Shape.simple)
      return shape < Shape.real
        ? this.followAccess(plan)
        : shape === Shape.real
          ? this.followReal(plan)
          : this.followFully(plan);
    const first = tags[plan.first]!;
    const second = tags[plan.second]!;
    if ((first | second) < 0) return this.followFully(plan);
    if (result === ZERO) return;
    tags[result] = plan.labelTag !== PLAIN ? plan.labelTag : combined(plan.passing, first, second);
    this.writers[result] = plan.address;
  }

  private addressOf({ base, offset, index }: StepPlan): number {
    return (this.values[base]! + offset + this.values[index]!) | 0;
  }

  private followReal(plan: StepPlan): void {
    const { tags } = this;
    const { reads, writes, expected, given } = plan;
    for (let i = 0; i < reads.length; i++) {
      if (tags[reads[i]!] === expected[i]) continue;
      this.reals.checkOperands(plan);
      for (let j = 0; j < reads.length; j++) this.doubts.read(reads[j]!, plan);
      break;
    }
    for (let i = 0; i < writes.length; i++) {
      tags[writes[i]!] = given[i]!;
      this.writers[writes[i]!] = plan.address;
    }
  }

  /** The usual load or store is within bounds, and of a word all of which has a value. */
  private followAccess(plan: StepPlan): void {
    const { tags, shadow } = this;
    const { width, labelTag } = plan;
    const base = tags[plan.base]!;
    const address = this.addressOf(plan);
    const index = shadow.indexOf(address);
    const isInFrame = plan.base === SP && base === PLAIN && plan.offset >= 0;
    const isAllowed =
      isInFrame || (base >= 0 && this.bounds.allows(labelTag !== PLAIN ? labelTag : base, address, width));
    if (!isAllowed || index === ELSEWHERE) return this.followFully(plan);
    if (plan.shape === Shape.load) {
      if (shadow.missing[index] !== 0) return this.followFully(plan);
      const tag = width === 4 ? shadow.words[index]! : PLAIN;
      tags[plan.result] = tag >= 0 ? tag : this.copiedAgain(tag, plan, plan.result);
      this.writers[plan.result] = plan.address;
    } else if (width === 4) {
      const tag = tags[plan.first]!;
      shadow.words[index] =
        tag >= 0 ? tag : isInFrame ? this.copiedAgain(tag, plan, undefined) : this.saved(tag, plan, address);
      shadow.missing[index] = 0;
    } else this.storePart(plan, address);
  }

  /** A line that saves or restores a register nearly always meets the same doubt as it did last time. */
  private copiedAgain(tag: number, plan: StepPlan, slot: number | undefined): number {
    if (plan.lastTaken !== tag) {
      plan.lastTaken = tag;
      plan.lastMade = this.doubts.copied(tag, plan, slot);
    }
    return plan.lastMade;
  }

  private followFully(plan: StepPlan): void {
    const { passing, reads, writes } = plan;
    if (passing === Passing.load) this.load(plan);
    else if (passing === Passing.store) return this.store(plan);
    else if (passing === Passing.copy)
      for (let i = 0; i < writes.length; i++) this.put(plan, writes[i]!, this.tags[reads[i]!]!);
    else {
      const { tags } = this;
      for (let i = 0; i < reads.length; i++) if (tags[reads[i]!]! < 0) this.doubts.used(tags[reads[i]!]!, plan);
      const result =
        plan.labelTag || combined(passing, Math.max(PLAIN, tags[plan.first]!), Math.max(PLAIN, tags[plan.second]!));
      for (let i = 0; i < writes.length; i++) tags[writes[i]!] = result;
    }
    for (let i = 0; i < writes.length; i++) this.writers[writes[i]!] = plan.address;
  }

  beforeSyscall({ uses, buffers }: Service, plan: StepPlan): void {
    if (uses !== undefined) for (let i = 0; i < uses.length; i++) this.doubts.read(uses[i]!, plan);
    if (buffers) this.buffers = buffers.flatMap(({ slot }) => [this.values[slot]!, Math.max(PLAIN, this.tags[slot]!)]);
  }

  afterSyscall({ allocates, gives, yields, buffers }: Service, plan: StepPlan): void {
    const { shadow, frames, system } = this.context;
    buffers?.forEach(({ access, extent }, i) => {
      const [start, tag] = [this.buffers[2 * i]!, this.buffers[2 * i + 1]!];
      const size = extent === "result" ? this.values[V0]! : this.stringSize(start);
      const isInside = size > 0 && this.bounds.check(plan, access, tag, start, size);
      if (access === "store") shadow.give(start, size);
      else if (isInside) this.readBuffer(plan, start, size);
    });
    if (!gives) return;
    for (const slot of gives) {
      [this.tags[slot], shadow.writers[slot]] = [PLAIN, plan.address];
      frames.current.noteWritten(slot);
    }
    if (yields === "single") this.tags[gives[0]!] = SINGLE;
    if (yields === "double") [this.tags[gives[0]!], this.tags[gives[1]!]] = [LOW_HALF, HIGH_HALF];
    if (!allocates) return;
    this.tags[V0] = HEAP_ADDRESS;
    if (this.values[A0]! > 0) this.bounds.noteBlock(this.values[V0]!, plan.address);
    shadow.forget(this.values[V0]!, system.heapEnd);
  }

  private put(plan: StepPlan, slot: number, tag: number): void {
    this.tags[slot] = tag < 0 ? this.doubts.copied(tag, plan, slot) : tag;
  }

  private load(plan: StepPlan): void {
    const { shadow } = this;
    const { width, writes, isPartial } = plan;
    const address = this.addressOf(plan);
    const base = this.doubts.read(plan.base, plan);
    // One finding is enough for an access that is out of bounds.
    const isInside = this.bounds.check(plan, "load", plan.labelTag || base, address, isPartial ? 1 : width);
    for (let i = 0; i < writes.length; i++) {
      const at = address + 4 * i;
      if (!isInside || isPartial) this.tags[writes[i]!] = PLAIN;
      else if (shadow.lacksValue(at, Math.min(width, 4)))
        this.tags[writes[i]!] = doubtMemory(this.context, this.bounds, plan, at);
      else this.put(plan, writes[i]!, width < 4 ? PLAIN : shadow.words[shadow.indexOf(at)]!);
    }
  }

  private store(plan: StepPlan): void {
    const { shadow } = this;
    const { width, reads, isPartial } = plan;
    const address = this.addressOf(plan);
    const base = this.doubts.read(plan.base, plan);
    this.bounds.check(plan, "store", plan.labelTag || base, address, isPartial ? 1 : width);
    if (width < 4 || isPartial) return this.storePart(plan, isPartial ? address & ~3 : address);
    for (let i = 0; i < reads.length; i++) {
      const index = shadow.indexOf(address + 4 * i);
      const tag = this.tags[reads[i]!]!;
      shadow.words[index] = index === ELSEWHERE ? PLAIN : tag < 0 ? this.saved(tag, plan, address) : tag;
      shadow.missing[index] = 0;
    }
  }

  /** A temporary is saved on the stack. To store one elsewhere, after a call, is to rely on it. */
  private saved(tag: number, plan: StepPlan, address: number): number {
    const isKept = plan.base === SP || plan.isInKernel || this.bounds.isStack(address);
    if (isKept || this.context.shadow.suspect(tag).doubt.check !== "temporary") return this.doubts.copied(tag, plan);
    this.doubts.used(tag, plan, "stored");
    return PLAIN;
  }

  /** Nobody saves part of a register, so this is a use, unless it copies bytes that had no value themselves. */
  private storePart(plan: StepPlan, address: number): void {
    const { shadow } = this;
    const tag = this.tags[plan.first]!;
    const isCopy = tag < 0 && shadow.suspect(tag).doubt.slot === undefined;
    if (tag < 0 && !isCopy) this.doubts.used(tag, plan, "stored");
    if (!isCopy) shadow.give(address, plan.width);
  }

  private readBuffer(plan: StepPlan, start: number, size: number): void {
    const { shadow } = this;
    for (let address = start; address < start + size; address++) {
      if (shadow.lacksValue(address, 1))
        return this.doubts.used(doubtMemory(this.context, this.bounds, plan, address), plan);
    }
  }

  private stringSize(start: number): number {
    const { memory } = this.context.machine;
    const offset = memory.offsetOf(start);
    return offset === undefined ? 0 : memory.bytes.indexOf(0, offset) - offset + 1;
  }
}

/** An address plus or minus a number is still that label's. The distance between two addresses is not. */
function combined(passing: Passing, first: number, second: number): number {
  if (passing === Passing.compute) return PLAIN;
  return second === PLAIN ? first : passing === Passing.add && first === PLAIN ? second : PLAIN;
}
