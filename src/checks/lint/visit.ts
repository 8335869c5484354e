// Takes a state through one block, and notes each use of a register on the way.
import { onwardFrom, type Block, type Step } from "../../flow/blocks.js";
import { membersOf, ARGUMENTS, TEMPORARIES } from "../../isa/convention.js";
import { constantIn, effectsOf, isCopy, slotsOf, type Term } from "../../isa/effects.js";
import { A0, A1, AT, F0, FLOAT, FP, GP, RA, SP, V0, ZERO } from "../../isa/registers.js";
import { serviceNumbered } from "../../syscalls/table.js";
import { operandsOf } from "../plan.js";
import { isArgument } from "../roles.js";
import type { RegisterChange, Manner, Routine, Summary, Visit } from "./routine.js";
import type { State } from "./state.js";
import { givenIn, ValueSource, union, UNKNOWN, valueOf, type SourceKind, type TracedValue } from "./values.js";

/** What some syscall gives. */
const SYSCALL_RESULTS = [V0, A0, A1, F0, F0 + 1];
const HELD_TEMPORARIES = membersOf(TEMPORARIES & ~ARGUMENTS);

/** What an instruction reads and writes, as slots. It depends on the word alone. */
interface Operands {
  readonly reads: readonly number[];
  readonly writes: readonly number[];
  readonly copies: boolean;
}

export class Visitor {
  private readonly operands = new Map<number, Operands>();
  private readonly sources = new Map<Step, ValueSource[]>();
  private routine!: Routine;
  private block!: Block;
  private state!: State;
  private visit!: Visit;

  constructor(private readonly routineAt: (entry: Block) => Routine) {}

  /** It changes `state`. */
  through(routine: Routine, block: Block, state: State): Visit {
    const visit: Visit = {
      uses: [],
      call: undefined,
      isFinished: false,
      onward: [],
      exit: undefined,
      mayExit: false,
    };
    this.routine = routine;
    this.block = block;
    this.state = state;
    this.visit = visit;
    const { transfer } = block.last.effects;
    let { happens } = block.last.effects;
    for (const step of block.steps) {
      if (step === block.last && transfer?.kind === "indirect")
        visit.exit = { step, destination: state.registers[transfer.register!]!, state };
      if (step === block.last && transfer && happens === "sometimes") happens = this.knowing(step).happens;
      if (step.effects.isSyscall) {
        if (!this.syscall(step)) return visit;
      } else if (step.effects.access) this.access(step);
      else this.compute(step);
    }
    const isCall = transfer?.kind === "call" && happens !== "never" && block.callee?.canReturn !== false;
    if (isCall) {
      const skipped = happens === "sometimes" ? state.copy() : undefined;
      if (!this.call() && !skipped) return visit;
      if (skipped) state.absorb(skipped);
    }
    visit.isFinished = true;
    const untaken = transfer?.kind !== "jump" || block.target === block.below ? "sometimes" : happens;
    visit.onward = onwardFrom(block).filter(
      (next) => untaken === "sometimes" || (next === block.target) === (untaken === "always"),
    );
    return visit;
  }

  private operandsOf({ decoded, effects }: Step): Operands {
    let operands = this.operands.get(decoded.word);
    if (operands) return operands;
    const reads = operandsOf(effects).filter((slot) => slot !== ZERO);
    this.operands.set(decoded.word, (operands = { reads, writes: slotsOf(effects.writes), copies: isCopy(effects) }));
    return operands;
  }

  /** The instruction's effects, given what is known of the registers that it reads. */
  private knowing({ decoded, effects }: Step): Step["effects"] {
    const { registers } = this.state;
    // A constant may be added to any term, as in `subi`, but the rest of the arithmetic needs constants alone.
    let unknowns = 0;
    for (const { slot } of effects.inputs) {
      const base = registers[slot]!.term?.slot;
      if (base === undefined) return effects;
      if (base !== ZERO) unknowns++;
    }
    const isKnown = unknowns === 0 || (unknowns === 1 && effects.inputs.length > 1 && !effects.transfer);
    return isKnown ? effectsOf(decoded, (slot) => registers[slot]!.term) : effects;
  }

  private compute(step: Step): void {
    const { reads, writes, copies } = this.operandsOf(step);
    const { state } = this;
    const { result, transfer, happens } = step.effects;
    if (copies && happens === "always") {
      if (reads[0] === writes[0]) return;
      const values = reads.map((slot) => this.use(step, slot, "copied"));
      return writes.forEach((slot, i) => this.set(step, slot, this.copyOf(values[i] ?? UNKNOWN, step, slot)));
    }
    const isReturn = transfer?.kind === "indirect";
    for (const slot of isReturn ? [] : reads) this.use(step, slot, writes.includes(slot) ? "updated" : "computed");
    if (writes.length === 0) return;
    this.routine.sharesFrame ||= !writes.includes(SP) && reads.some((slot) => state.registers[slot]!.term?.slot === SP);
    const known = result ? undefined : this.knowing(step);
    const term = result ? state.resolve(result) : known === step.effects ? undefined : known!.result;
    const last = step.effects.writes.at(-1)!.slot;
    for (const slot of writes) {
      const own = this.sourceAt(step, slot, transfer ? "link" : "written");
      const old = state.registers[slot]!;
      const sources = reads.includes(slot) ? updated(old, slot, step, own) : [own];
      // A conditional move may leave what was there, and is often the second half of a choice.
      if (happens !== "always" && !transfer) this.set(step, slot, valueOf(union(sources, UNKNOWN.sources)));
      else this.set(step, slot, valueOf(sources, slot === last && writes.length === 1 ? term : undefined));
    }
  }

  private access(step: Step): void {
    const { state, routine } = this;
    const { kind, base, width, side } = step.effects.access!;
    const { reads, writes } = this.operandsOf(step);
    const address = this.use(step, base, "computed").term;
    const offset = address?.slot === SP ? address.offset + step.decoded.signed : undefined;
    const isWhole = width >= 4 && side === undefined;
    if (kind === "store") {
      const values = reads.map((slot) =>
        this.use(step, slot, offset !== undefined || base === SP ? "pushed" : "stored"),
      );
      if (offset === undefined) return writes.forEach((slot) => this.set(step, slot, UNKNOWN));
      for (let i = 0; 4 * i < width; i++) {
        const own = isWhole && values[i] ? values[i]! : valueOf([this.sourceAt(step, ZERO, "written")]);
        const word = (offset & ~3) + 4 * i;
        state.store(word, own);
        routine.stores.set(word, (routine.stores.get(word) ?? new Set<Step>()).add(step));
      }
    }
    writes.forEach((slot, i) => {
      if (offset !== undefined) routine.loads.set(step, offset & ~3);
      const word = offset !== undefined && isWhole && kind === "load" ? state.stack.get(offset + 4 * i) : undefined;
      if (word) this.set(step, slot, this.copyOf(word, step, slot));
      else if (offset === undefined && (base === SP || (base === FP && !address))) this.set(step, slot, UNKNOWN);
      else this.set(step, slot, valueOf([this.sourceAt(step, slot, "written")]));
    });
  }

  /** Tells whether the run goes on. */
  private syscall(step: Step): boolean {
    const { registers } = this.state;
    const service = serviceNumbered(constantIn(this.use(step, V0, "syscall").term) ?? NaN);
    this.visit.mayExit = !service;
    if (!service) {
      for (const slot of SYSCALL_RESULTS) registers[slot] = UNKNOWN;
      return true;
    }
    for (const slot of service.uses ?? [])
      this.visit.uses.push({ block: this.block, step, slot, value: registers[slot]!, manner: "syscall", service });
    for (const slot of service.gives ?? []) registers[slot] = valueOf([this.sourceAt(step, slot, "written")]);
    return !service.exits;
  }

  /** Tells whether it returns. */
  private call(): boolean {
    const { block, state, visit } = this;
    const { registers } = state;
    const step = block.last;
    const callee = block.callee && this.routineAt(block.callee);
    const before = registers.slice();
    if (callee) visit.call = { caller: this.routine, block, callee, before };
    if (!callee || callee.isPartial) {
      this.routine.sharesFrame = true;
      for (let slot = AT; slot < registers.length; slot++)
        if (![GP, SP, FP, RA].includes(slot)) registers[slot] = UNKNOWN;
      return true;
    }
    const { summary } = callee;
    for (const slot of summary?.reads ?? [])
      visit.uses.push({ block, step, slot, value: before[slot]!, manner: "passed", callee });
    if (!summary?.returns) return false;

    for (const slot of HELD_TEMPORARIES) {
      const value = before[slot]!;
      if (!summary.changes.get(slot) && !value.across && value.sources.some(({ kind }) => kind === "written"))
        registers[slot] = valueOf(value.sources, value.term, step);
    }
    // Each term is in the registers as they were before the call.
    const changes = [...summary.changes.values()];
    const values = changes.map((change) => this.afterCall(before[change.slot]!, change, state.resolve(change.term)));
    changes.forEach(({ slot }, i) => (registers[slot] = values[i]!));
    this.moveStack(summary, callee.isRecursive);
    return true;
  }

  private afterCall(
    old: TracedValue,
    { slot, keeps, updates, replaces, isUnknown }: RegisterChange,
    term: Term | undefined,
  ): TracedValue {
    if (!updates && !replaces && !isUnknown) return old;
    const step = this.block.last;
    const left = this.sourceAt(step, slot, "left");
    let sources = keeps ? old.sources : [];
    if (updates) sources = union(sources, updated(old, slot, step, left));
    // A routine that calls itself changes its own argument, and may forget that it has.
    if (updates && this.block.callee === this.routine.entry && isArgument(slot))
      sources = union(sources, [left.changed(step)]);
    if (replaces) sources = union(sources, [left]);
    return valueOf(isUnknown ? union(sources, UNKNOWN.sources) : sources, term);
  }

  private moveStack({ moves, isUnbalanced, overwrites }: Summary, isRecursive: boolean): void {
    const { state } = this;
    const { sources, term } = state.registers[SP]!;
    if (term?.slot === SP) for (const offset of overwrites) state.store(term.offset + offset, UNKNOWN);
    this.routine.sharesFrame ||= overwrites.length > 0;
    // The routine is told of its own mistake, and its callers are not blamed for what follows.
    if (isUnbalanced && !isRecursive) [state.registers[SP], state.depths] = [UNKNOWN, undefined];
    else if (moves !== 0) {
      state.registers[SP] = valueOf(sources, state.resolve({ slot: SP, offset: moves }));
      state.depths = state.depths?.map((depth) => depth + moves);
    }
  }

  private use(step: Step, slot: number, manner: Manner): TracedValue {
    const value = this.state.registers[slot]!;
    if (slot > AT && slot !== SP) this.visit.uses.push({ block: this.block, step, slot, value, manner });
    // MARS's expansions copy a register to $at before they use it.
    else if (slot === AT && givenIn(value)) this.visit.uses.push({ block: this.block, step, slot, value, manner });
    return value;
  }

  private set({ effects: { result } }: Step, slot: number, value: TracedValue): void {
    const { state } = this;
    state.registers[slot] = slot === SP ? valueOf(UNKNOWN.sources, value.term) : value;
    if (slot !== SP) {
      this.routine.sharesFrame ||= value.term?.slot === SP && slot !== FP;
      return;
    }
    this.routine.sharesFrame ||= value.term === undefined;
    if (result?.slot === SP) state.depths = state.depths?.map((depth) => depth + result.offset);
    else state.depths = value.term?.slot === SP ? [value.term.offset] : undefined;
  }

  private copyOf({ sources, term }: TracedValue, step: Step, slot: number): TracedValue {
    const copies = sources.map((source) => {
      if (source.kind === "unknown") return source;
      return source.kind === "written" ? this.sourceAt(step, slot, "written") : source.copied(step, slot);
    });
    return valueOf(copies.length > 1 ? union([], copies) : copies, term);
  }

  private sourceAt(step: Step, slot: number, kind: SourceKind): ValueSource {
    const made = this.sources.get(step) ?? this.sources.set(step, []).get(step)!;
    for (const source of made) if (source.slot === slot && source.kind === kind) return source;
    made.push(new ValueSource(kind, slot, step));
    return made.at(-1)!;
  }
}

/** A register that is only ever added to still owes its value to what it was given. */
function updated({ sources }: TracedValue, slot: number, step: Step, own: ValueSource): readonly ValueSource[] {
  const next = sources.map((source) => {
    if (source.kind === "unknown") return slot < FLOAT && slot !== RA ? own : source;
    return source.kind === "given" && source.slot === slot ? source.changed(step) : own;
  });
  return next.length > 1 ? union([], next) : next;
}
