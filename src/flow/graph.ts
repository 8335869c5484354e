// What can run before and after each instruction of a program, and what a register is sure to hold there.
import { Decoded, jumpsToRegister } from "../isa/decode.js";
import { constantIn, constantTerm, effectsOf, slotsOf, type Effects } from "../isa/effects.js";
import { RA, V0 } from "../isa/registers.js";
import { transferSize, wordAt, type CodeSegment, type Program } from "../program/program.js";
import { leavesNoCase, onlyTests } from "./cases.js";
import { waysOut, type Edge, type Fetch, type WaysOut } from "./edges.js";
import { KIND, transfersIn } from "./transfers.js";

/** What is needed of an entry in the table of syscalls. */
interface ServiceEffects {
  readonly uses?: readonly number[];
  readonly gives?: readonly number[];
  readonly stream?: string;
  readonly exits?: true;
}

/** The search for a constant goes back over this many instructions, and through this many registers in a chain. */
const MOST_SEARCHED = 200;
const LONGEST_CHAIN = 4;
const MOST_BRANCHES_IN_ROW = 4;

export class FlowGraph {
  /** Every branch, jump and call. */
  readonly edges: readonly Edge[];
  /** The addresses that calls are known to lead to. */
  readonly called = new Set<number>();
  /** The branches and jumps that name each address. */
  private readonly jumps = new Map<number, number[]>();
  private readonly effects = new Map<number, Effects>();

  /** A caller with a machine may give that machine's `fetch`, which knows of code that the program has changed. */
  constructor(
    readonly program: Program,
    private readonly services: (number: number) => ServiceEffects | undefined,
    readonly fetch: Fetch = (address) => {
      const word = wordAt(program, address);
      return word === undefined ? undefined : new Decoded(word, address, program.farTargets.get(address >>> 0));
    },
  ) {
    this.edges = [program.text, program.kernelText].flatMap((text) => this.edgesIn(text));
    for (const { from, to, isCall } of this.edges) {
      if (isCall || to === undefined) continue;
      if (!this.jumps.has(to)) this.jumps.set(to, []);
      this.jumps.get(to)!.push(from);
    }
    for (const { from, isCall } of this.edges) {
      const routine = isCall ? this.calleeAt(from) : undefined;
      if (routine !== undefined) this.called.add(routine);
    }
  }

  effectsOf(decoded: Decoded): Effects {
    if (!this.effects.has(decoded.word)) this.effects.set(decoded.word, effectsOf(decoded));
    return this.effects.get(decoded.word)!;
  }

  effectsAt(address: number): Effects | undefined {
    const decoded = this.fetch(address);
    return decoded && this.effectsOf(decoded);
  }

  /** The instruction, and the one in its delay slot if it has one. */
  withSlot(address: number): number[] {
    const hasSlot = this.program.delaySlots && this.effectsAt(address)?.transfer && this.fetch(address + 4);
    return hasSlot ? [address, address + 4] : [address];
  }

  /** The branches and jumps that name an address. */
  jumpsTo(address: number): readonly number[] {
    return this.jumps.get(address) ?? [];
  }

  /** Where the instruction leads, if it is a call and always leads to the same place. */
  calleeAt(address: number): number | undefined {
    const { links, word, rs, target } = this.fetch(address)!;
    if (!links) return undefined;
    return jumpsToRegister(word) ? this.constantBefore(address, rs) : target | 0;
  }

  /** There is no way below an exit, or below the last of some branches that leave no case. */
  waysOut(address: number): WaysOut {
    const decoded = this.fetch(address)!;
    const effects = this.effectsOf(decoded);
    const ways = waysOut(this.program, address, decoded, effects);
    if (this.passesToJumpInSlot(address)) return { ...ways, below: address + 4 };
    const stops = ways.target === undefined ? this.exitsAt(address) : this.isLastCase(address);
    return stops ? { ...ways, below: undefined } : ways;
  }

  /** The instructions that its ways out lead to. */
  successors(address: number): number[] {
    const { below, target } = this.waysOut(address);
    const { transfer } = this.effectsAt(address)!;
    // Where a jump table leads is not known, but its cases usually follow it.
    const next = address + transferSize(this.program);
    const isTable = transfer?.kind === "indirect" && transfer.register !== RA && !this.startsRoutine(next);
    return [isTable ? next : below, target].filter((each) => each !== undefined).filter(this.fetch);
  }

  /** The number of the service that the `syscall` at an address asks for, if it is always the same. */
  serviceAt(address: number): number | undefined {
    return this.constantBefore(address | 0, V0);
  }

  serviceEffectsAt(syscall: number): ServiceEffects | undefined {
    return this.services(this.serviceAt(syscall) ?? NaN);
  }

  exitsAt(address: number): boolean {
    return this.effectsAt(address)!.isSyscall && this.serviceEffectsAt(address)?.exits === true;
  }

  /** What a register holds just before an instruction, if every way there gives it the same number. */
  constantBefore(address: number, slot: number, chain = LONGEST_CHAIN): number | undefined {
    const reached = new Set([address]);
    const syscalls: number[] = [];
    let constant: number | undefined;
    for (const at of reached) {
      const earlier = this.predecessors(at);
      if (!earlier || chain === 0 || reached.size > MOST_SEARCHED) return undefined;
      for (const each of earlier) {
        const { writes, isSyscall } = this.effectsAt(each)!;
        if (isSyscall) syscalls.push(each);
        if (!slotsOf(writes).includes(slot)) {
          reached.add(each);
          continue;
        }
        const { result } = effectsOf(this.fetch(each)!, (read) =>
          constantTerm(this.constantBefore(each, read, chain - 1)),
        );
        const value = writes.at(-1)!.slot === slot ? constantIn(result) : undefined;
        if (value === undefined || value !== (constant ??= value)) return undefined;
      }
    }
    // A syscall on the way may have overwritten it.
    const isKept = (syscall: number): boolean => {
      const service = slot === V0 ? this.services(constant ?? NaN) : this.serviceEffectsAt(syscall);
      return service !== undefined && !service.gives?.includes(slot);
    };
    return syscalls.every(isKept) ? constant : undefined;
  }

  /** Any `nop`s that pad the code above are passed over. */
  startsRoutine(address: number): boolean {
    let at = address;
    while (!this.called.has(at) && this.fetch(at)?.word === 0) at += 4;
    return this.called.has(at);
  }

  private edgesIn(text: CodeSegment): Edge[] {
    const transfers = transfersIn(this.program, text, this.fetch);
    return Array.from(transfers.kinds.subarray(0, transfers.count), (kind, i) => {
      const from = (text.start + 4 * transfers.from[i]!) | 0;
      const to = kind & KIND.throughRegister ? undefined : this.fetch(from)!.target | 0;
      return { from, to, isCall: (kind & KIND.call) !== 0 };
    });
  }

  /** A branch that is not taken runs its delay slot, and a jump or call there then has its usual effect. */
  private passesToJumpInSlot(address: number): boolean {
    const [, slot] = this.withSlot(address);
    if (slot === undefined || !this.effectsAt(slot)!.transfer) return false;
    const { transfer, happens } = this.effectsAt(address)!;
    return transfer!.kind === "jump" && happens !== "always" && !this.fetch(address)!.instruction!.skipsSlot;
  }

  /** Whether a branch is sure to be taken if those just above it were not. */
  private isLastCase(branch: number): boolean {
    const row: Decoded[] = [];
    let branches = 0;
    for (let at = this.withSlot(branch).at(-1)!, decoded; (decoded = this.fetch(at)); at -= 4) {
      const effects = this.effectsOf(decoded);
      if (!onlyTests(effects) || (effects.transfer && ++branches > MOST_BRANCHES_IN_ROW)) break;
      if (decoded.word !== 0) {
        row.unshift(decoded);
        if (branches > 1 && leavesNoCase(row)) return true;
      }
      // A way in from elsewhere has not passed the tests above.
      if (this.called.has(at) || this.jumps.has(at)) break;
    }
    return false;
  }

  /** What may have run just before. That is not known at a routine's start, after a call, or at a jump table's case. */
  private predecessors(address: number): number[] | undefined {
    const size = transferSize(this.program);
    const { transfer, happens } = this.effectsAt(address - size) ?? {};
    if (transfer?.kind === "call" || this.called.has(address) || address === (this.program.entry | 0)) return undefined;
    const above = this.effectsAt(address - 4);
    const falls = above && !above.returnsFromException && !(transfer && happens === "always");
    const jumps = this.jumpsTo(address).map((from) => this.withSlot(from).at(-1)!);
    if (falls && size > 4 && this.fetch(address - size)?.instruction?.skipsSlot) jumps.push(address - size);
    if (falls) return [address - 4, ...jumps];
    // A `nop` that nothing leads to is padding.
    return jumps.length > 0 || this.fetch(address)?.word === 0 ? jumps : undefined;
  }
}
