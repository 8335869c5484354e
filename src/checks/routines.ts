// Which addresses start a routine. `jal` is often used as a plain jump, so only code that can return counts.
import { constantIn, slotsOf } from "../isa/effects.js";
import { SP, V0 } from "../isa/registers.js";
import type { FlowGraph } from "../flow/graph.js";
import { bodyOf, hasOwnReturn } from "../flow/routines.js";
import { transferSize } from "../program/program.js";

export class Routines {
  private readonly called: Set<number>;
  private readonly returning = new Map<number, boolean>();
  private readonly reloading = new Map<number, boolean>();
  private readonly bodies = new Map<number, ReadonlySet<number>>();
  private isExitInMain: boolean | undefined;
  private readonly labelled: ReadonlySet<number>;
  /** The general registers that the program names at all, as bits. */
  readonly mentioned: number = 0;

  constructor(private readonly flow: FlowGraph) {
    const { text, labels, entry } = flow.program;
    this.labelled = new Set(labels.map(({ address }) => address | 0));
    this.called = new Set(flow.called);
    for (const { global, address } of labels) if (global) this.called.add(address | 0);
    this.called.delete(entry | 0);
    for (const { name, address } of labels) if (name === "main") this.called.delete(address | 0);
    for (let i = 0; i < text.words.length; i++) {
      const decoded = flow.fetch((text.start + 4 * i) | 0);
      if (decoded && decoded.instruction?.format[0]?.kind !== "jump")
        this.mentioned |= (1 << decoded.rs) | (1 << decoded.rt) | (1 << decoded.rd);
    }
  }

  startsAt(address: number): boolean {
    return this.called.has(address) && this.hasOwnReturn(address);
  }

  hasOwnReturn(entry: number): boolean {
    let answer = this.returning.get(entry);
    if (answer === undefined) this.returning.set(entry, (answer = hasOwnReturn(this.flow, entry)));
    return answer;
  }

  contains(entry: number, address: number): boolean {
    return this.bodyOf(entry).has(address);
  }

  /** Whether any instruction of the routine writes the register. */
  writes(entry: number, slot: number): boolean {
    return [...this.bodyOf(entry)].some((at) => slotsOf(this.flow.effectsAt(at)!.writes).includes(slot));
  }

  /** Whether one adds to it or subtracts from it, where it is. */
  counts(entry: number, slot: number): boolean {
    return [...this.bodyOf(entry)].some((at) => {
      const { writes, inputs, operations } = this.flow.effectsAt(at)!;
      const isSum = operations[0] === "add" || operations[0] === "subtract";
      return isSum && writes[0]?.slot === slot && inputs.some((use) => use.slot === slot);
    });
  }

  exits(entry: number): boolean {
    return [...this.bodyOf(entry)].some((at) => this.flow.exitsAt(at));
  }

  /** Whether it has a way to end other than by running off. */
  canEnd(entry: number): boolean {
    return this.exits(entry) || this.hasOwnReturn(entry);
  }

  /** Whether the code after a call can load from the stack, before it moves $sp, a word that it has not stored since. */
  reloadsAfter(call: number): boolean {
    const { flow } = this;
    let answer = this.reloading.get(call);
    if (answer !== undefined) return answer;
    const [reached, stored] = [new Set(flow.successors(call)), new Set<number>()];
    for (const at of reached) {
      const { access, writes } = flow.effectsAt(at)!;
      const offset = access?.base === SP ? flow.fetch(at)!.signed : undefined;
      if (offset !== undefined && access!.kind === "store") stored.add(offset);
      if (offset !== undefined && !stored.has(offset)) answer = true;
      if (!slotsOf(writes).includes(SP)) for (const next of flow.successors(at)) reached.add(next);
    }
    this.reloading.set(call, answer ?? false);
    return answer ?? false;
  }

  setsConstant(address: number): boolean {
    return constantIn(this.flow.effectsAt(address)?.result) !== undefined;
  }

  /** It is an instruction with no label, so nothing jumps to it. */
  isOnlyFallenInto(address: number): boolean {
    return !this.labelled.has(address) && this.flow.fetch(address) !== undefined;
  }

  /** Whether the jump or branch at an address may have been written for a call. Only the return can settle that. */
  isMeantAsCall(address: number): boolean {
    const { flow } = this;
    const target = flow.fetch(address)!.target | 0;
    if (!flow.fetch(target)) return false;
    const { happens } = flow.effectsAt(address)!;
    return happens === "always"
      ? this.jumpsAsCall(address, target)
      : happens === "sometimes" && this.branchesAsCall(address, target);
  }

  /** Whether the lines after a branch use a result that the code at its target gives. */
  awaitsResult(address: number): boolean {
    const { flow } = this;
    for (let at = address + transferSize(flow.program); ; at += 4) {
      const effects = flow.effectsAt(at);
      if (!effects || effects.isSyscall) return false;
      if (slotsOf(effects.inputs).includes(V0)) return this.writes(flow.fetch(address)!.target | 0, V0);
      if (effects.transfer || slotsOf(effects.writes).includes(V0)) return false;
    }
  }

  /** It leads to a routine, and is followed by work that only its return could reach. */
  private jumpsAsCall(address: number, target: number): boolean {
    const { flow } = this;
    const next = address + transferSize(flow.program);
    if (!this.isOnlyFallenInto(next) || !this.returnsWithout(target, address)) return false;
    // A spare jump or `nop` after a jump is common, and so is a spare end to the routine.
    let first = next;
    while (flow.fetch(first)?.word === 0) first += 4;
    const { transfer } = flow.effectsAt(first) ?? {};
    if (!this.isOnlyFallenInto(first) || (transfer && transfer.kind !== "call")) return false;
    if (this.called.has(target)) return true;
    // Otherwise a routine is code that stands apart: nothing falls or branches into it, nor does the code after the jump.
    if (flow.jumpsTo(target).some((from) => flow.effectsAt(from)!.happens !== "always")) return false;
    return !this.isFallenInto(target) && !this.contains(first, target);
  }

  /** In a routine, a branch to a return of its own is the usual way out. In a `main` that exits by a syscall, it is not. */
  private branchesAsCall(address: number, target: number): boolean {
    const main = this.flow.program.entry | 0;
    const standsApart = (): boolean =>
      !this.isFallenInto(target) && this.contains(main, address) && (this.isExitInMain ??= this.exits(main));
    return (this.called.has(target) || standsApart()) && this.returnsWithout(target, address);
  }

  /** The code at `entry` can return, and never comes to `address`. */
  private returnsWithout(entry: number, address: number): boolean {
    return this.hasOwnReturn(entry) && !this.contains(entry, address);
  }

  private isFallenInto(address: number): boolean {
    const { flow } = this;
    const above = [address - transferSize(flow.program), address - 4].find((at) => flow.effectsAt(at)?.transfer);
    const from = above ?? address - 4;
    return flow.fetch(from) !== undefined && flow.successors(from).includes(address);
  }

  private bodyOf(entry: number): ReadonlySet<number> {
    if (!this.bodies.has(entry)) this.bodies.set(entry, new Set(bodyOf(this.flow, entry)));
    return this.bodies.get(entry)!;
  }
}
