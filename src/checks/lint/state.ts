// The registers and the stack at one place in a routine, over every way there.
import type { Term } from "../../isa/effects.js";
import { CONTROL, HI, SLOT_COUNT, ZERO } from "../../isa/registers.js";
import { joined, ValueSource, union, UNKNOWN, valueOf, type TracedValue } from "./values.js";

/** A stack with more depths than this at one place is being pushed in a loop. */
const MOST_DEPTHS = 3;

export class State {
  private ownsStack = false;

  constructor(
    readonly registers: TracedValue[],
    /** Words by their offset from the routine's first `$sp`. States share one map until they change it. */
    private words: Map<number, TracedValue>,
    /** Each offset that `$sp` may have from its first value, unless that is not known. */
    public depths: readonly number[] | undefined,
  ) {}

  static atEntry(): State {
    const registers = Array.from({ length: SLOT_COUNT }, (_, slot) => {
      if (slot >= CONTROL && slot < HI) return UNKNOWN;
      return valueOf(slot === ZERO ? UNKNOWN.sources : [new ValueSource("given", slot)], { slot, offset: 0 });
    });
    return new State(registers, new Map(), [0]);
  }

  copy(): State {
    this.ownsStack = false;
    return new State(this.registers.slice(), this.words, this.depths);
  }

  get stack(): ReadonlyMap<number, TracedValue> {
    return this.words;
  }

  store(offset: number, value: TracedValue): void {
    if (!this.ownsStack) [this.words, this.ownsStack] = [new Map(this.words), true];
    this.words.set(offset, value);
  }

  /** A term in the registers as they are now, put in terms of those that the routine was given. */
  resolve(term: Term | undefined): Term | undefined {
    if (term === undefined || term.slot === ZERO) return term;
    const base = this.registers[term.slot]!.term;
    return base && term.offset !== 0 ? { slot: base.slot, offset: (base.offset + term.offset) | 0 } : base;
  }

  forget(): void {
    this.registers.fill(UNKNOWN, ZERO + 1);
    for (const offset of this.words.keys()) this.store(offset, UNKNOWN);
    this.depths = undefined;
  }

  /** Adds another way here, and tells whether that changed anything. */
  absorb(other: State): boolean {
    const { registers } = this;
    let changed = false;
    for (let slot = 0; slot < SLOT_COUNT; slot++) {
      const before = registers[slot]!;
      if (before === other.registers[slot]) continue;
      registers[slot] = joined(before, other.registers[slot]!);
      changed ||= registers[slot] !== before;
    }
    if (this.words !== other.words) {
      for (const offset of new Set([...this.words.keys(), ...other.words.keys()])) {
        const before = this.words.get(offset);
        const after = joined(before ?? UNKNOWN, other.words.get(offset) ?? UNKNOWN);
        if (after === before) continue;
        this.store(offset, after);
        changed = true;
      }
    }
    const { depths } = this;
    const all = depths && other.depths && union(depths, other.depths);
    this.depths = all && all.length <= MOST_DEPTHS ? all : undefined;
    return changed || this.depths !== depths;
  }
}
