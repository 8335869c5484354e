// Fetches instructions, decoding each word once.
import { Decoded } from "../isa/decode.js";
import { hasLabel, registerIn } from "../isa/format.js";
import type { Instruction } from "../isa/instruction.js";
import { laterRevisionOf } from "../isa/revisions.js";
import { RFE } from "../isa/table.js";
import { contains, type Range } from "../program/layout.js";
import { wordAt, type Program } from "../program/program.js";
import type { Memory } from "./memory.js";
import { AREA, type Restore } from "./storage.js";

/** Whether an instruction's `onChip` is the definition to run. The only branches that have one are those that link. */
export function followsChip({ chipResults, dialect }: Program, { format }: Instruction): boolean {
  return chipResults || (dialect.alwaysLinks && hasLabel(format));
}

/** The stores that start in it are watched, and perhaps the loads. */
export interface Guard extends Range {
  readonly hasLoads?: boolean;
}

export function isGuardedBy({ hasLoads }: Guard, decoded: Decoded): boolean {
  return decoded.isStore || (hasLoads === true && decoded.isLoad);
}

export class Code {
  private readonly textStart: number;
  private readonly userText: (Decoded | undefined)[];
  private readonly elsewhere = new Map<number, Decoded>();
  /** Text words that the program wrote. They hold an instruction even if the source put none there. */
  private patched = new Set<number>();
  tripwired: ReadonlySet<number> = new Set();
  guarded: readonly Guard[] = [];
  readonly tripwireListeners: ((address: number) => void)[] = [];

  constructor(
    private readonly program: Program,
    private readonly memory: Memory,
    private readonly selfModifying: boolean,
  ) {
    this.textStart = program.text.start | 0;
    this.userText = Array<undefined>(program.text.words.length).fill(undefined);
    if (!selfModifying) return;
    memory.words.set(program.text.words, AREA.text >> 2);
    memory.onTextWrite = (address) => {
      const index = (address - this.textStart) >> 2;
      if (index < this.userText.length) this.userText[index] = undefined;
      this.patched.add(address & ~3);
    };
  }

  /** Undefined when there is no instruction at the address. */
  fetch(address: number): Decoded | undefined {
    const index = (address - this.textStart) >> 2;
    const isUserText = (address & 3) === 0 && index >= 0 && index < this.userText.length;
    if (!isUserText) return this.fetchElsewhere(address);
    const known = this.userText[index];
    return known !== undefined ? known : (this.userText[index] = this.decode(address));
  }

  private fetchElsewhere(address: number): Decoded | undefined {
    const known = this.elsewhere.get(address);
    if (known && (!this.selfModifying || known.word === this.instructionWord(address))) return known;
    const decoded = this.decode(address);
    if (decoded) this.elsewhere.set(address, decoded);
    return decoded;
  }

  /** The word at an address in either text segment, unless that is a gap. */
  textWord(address: number): number | undefined {
    const { program, memory } = this;
    if (this.patched.has(address | 0)) return memory.words[memory.offsetOf(address)! >> 2];
    return wordAt(program, address);
  }

  /**
   * Chooses the instructions that the machine's tripwire is told of: those at `addresses`, and at least those stores
   * that reach one of the `guarded` ranges.
   */
  setTripwires(addresses: ReadonlySet<number>, guarded: readonly Guard[] = []): void {
    const before = this.tripwired;
    const changed = [...before, ...addresses].filter((address) => before.has(address) !== addresses.has(address));
    const guardsChanged = JSON.stringify(guarded) !== JSON.stringify(this.guarded);
    [this.tripwired, this.guarded] = [addresses, guarded];
    if (guardsChanged) {
      const mayChange = (decoded?: Decoded): boolean | undefined => decoded?.isStore || decoded?.isLoad;
      this.userText.forEach((decoded, index) => mayChange(decoded) && changed.push(this.textStart + 4 * index));
      this.elsewhere.forEach((decoded, address) => mayChange(decoded) && changed.push(address));
    }
    for (const address of changed) {
      const decoded = this.fetch(address);
      if (decoded) this.mark(decoded, address);
      for (const listener of this.tripwireListeners) listener(address);
    }
  }

  /** What a word would mean to this machine's processor. */
  decodeWord(word: number, address: number, farTarget?: number): Decoded {
    const decoded = new Decoded(word, address, farTarget);
    const { isa, dialect } = this.program;
    if (isa === "r2000" ? laterRevisionOf(decoded) : decoded.instruction === RFE && !dialect.additions)
      decoded.forbid();
    if (decoded.instruction?.notInMars && !dialect.additions) decoded.forbid();
    if (decoded.instruction && followsChip(this.program, decoded.instruction)) decoded.followChip();
    if (isa === "r2000" && decoded.isLoad) decoded.lateSlot = registerIn(decoded.instruction!.format[0]!, word)!;
    return decoded;
  }

  /** The size of what `save` copies. */
  get savedBytes(): number {
    return 8 * this.patched.size;
  }

  save(): Restore {
    const patched = [...this.patched];
    return () => {
      if (this.patched.size + patched.length > 0) this.userText.fill(undefined);
      this.patched = new Set(patched);
    };
  }

  private mark(decoded: Decoded, address: number): void {
    decoded.hasTripwire = this.tripwired.has(address) || this.guarded.some((guard) => isGuardedBy(guard, decoded));
  }

  private instructionWord(address: number): number | undefined {
    const { data, stack } = this.program.layout;
    const isRunnableData =
      this.selfModifying && (address & 3) === 0 && (contains(data, address) || contains(stack, address));
    return isRunnableData ? this.memory.load(address, 4) : this.textWord(address);
  }

  private decode(address: number): Decoded | undefined {
    const word = this.instructionWord(address);
    const farTarget = this.patched.has(address) ? undefined : this.program.farTargets.get(address >>> 0);
    if (word === undefined) return undefined;
    const decoded = this.decodeWord(word, address, farTarget);
    this.mark(decoded, address);
    return decoded;
  }
}
