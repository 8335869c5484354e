// Finds a program's routines, and follows each along all its ways, after the routines that it calls.
import { blocksOf, branches, callsRa, onwardFrom, reachedFrom, type Block, type Step } from "../../flow/blocks.js";
import { FlowGraph } from "../../flow/graph.js";
import { Decoded } from "../../isa/decode.js";
import { RESULTS, membersOf } from "../../isa/convention.js";
import { RA, SP } from "../../isa/registers.js";
import { forEachInstruction, labelNamed, transferSize, type Program } from "../../program/program.js";
import { serviceNumbered } from "../../syscalls/table.js";
import { isArgument } from "../roles.js";
import { movesStack, Routine, type Exit } from "./routine.js";
import { State } from "./state.js";
import { sameSummary, summaryOf } from "./summary.js";
import { Visitor } from "./visit.js";

/** The times that routines which call each other are followed, before they are given up. */
const MOST_ROUNDS = 8;
const FEWEST_FOR_HABIT = 3;
/** Over the whole program, which is about a second's work. */
const MOST_VISITS = 300_000;

export class Survey {
  readonly flow: FlowGraph;
  readonly blocks: Map<number, Block>;
  /** Undefined for a file of routines. */
  readonly main: Routine | undefined;
  /** By their first blocks. */
  readonly routines = new Map<Block, Routine>();
  /** The routines that may be called from code that is not here. */
  readonly offered = new Set<Block>();
  /** The routines that each has been found to fall into. */
  readonly fellOut = new Map<Routine, Routine[]>();
  /** The tops of loops that are closed by `jal` in place of `j`, and so only look like routines. */
  readonly loops = new Set<Routine>();
  private readonly visitor = new Visitor((entry) => this.routines.get(entry)!);
  private readonly start = State.atEntry();
  /** The code of `main` that has calls still to make. A routine that jumps there has given up returning. */
  private readonly mainLoop: ReadonlySet<Block>;
  /** Its author writes `jal` for `j` by habit, so a call with no saving of $ra is taken for one more. */
  private readonly jumpsWithJal: boolean;
  private visits = 0;

  constructor(readonly program: Program) {
    const decoded = new Map<number, Decoded>();
    forEachInstruction(program, (address, word) => {
      decoded.set(address | 0, new Decoded(word, address | 0, program.farTargets.get(address)));
    });
    this.flow = new FlowGraph(program, serviceNumbered, (address) => decoded.get(address));
    this.blocks = blocksOf(this.flow);
    const first = this.blocks.get(program.entry | 0);
    this.main = first && this.isProgram(first) ? new Routine(first, true) : undefined;
    const own = this.main ? this.ownBlocks(this.main.entry) : new Set<Block>();
    const calling = [...own].filter(({ callee }) => callee?.canReturn);
    this.mainLoop = reachedFrom(calling, ({ before }) => before.filter((block) => own.has(block)));
    const endsRoutine = ({ callee, below }: Block): boolean =>
      !!callee?.canReturn && this.flow.called.has(below?.start ?? NaN);
    const jumps = [...this.blocks.values()].filter((block) => this.isGoTo(block) || endsRoutine(block));
    this.jumpsWithJal = jumps.length >= FEWEST_FOR_HABIT;
    this.findOffered();

    // Calls that the run is not seen to reach, such as those in the cases of a jump table, name routines too.
    const called = [...this.blocks.values()].flatMap(({ callee }) => (callee?.canReturn ? [callee] : []));
    const order = this.calleesFirst([...called, ...this.offered]);
    this.followAll(order);
    if (this.main) this.follow(this.main);
    for (const routine of this.all) for (const call of routine.callsMade.values()) call.callee.calls.push(call);
    for (const routine of this.routines.values()) if (this.isLoop(routine)) this.loops.add(routine);
  }

  get all(): Routine[] {
    return [...(this.main ? [this.main] : []), ...this.routines.values()];
  }

  get isTooLarge(): boolean {
    return this.visits > MOST_VISITS;
  }

  /** A `jal` written for `j`: a label follows it, and it leads to the next line or to where other code branches. */
  isGoTo({ callee, below }: Block): boolean {
    const { called } = this.flow;
    if (!callee?.canReturn || !below || (below.before.length < 2 && !called.has(below.start))) return false;
    // A routine's own loop may begin at its first line.
    const isOutside = ({ start }: Block): boolean =>
      start < callee.start || [...called].some((entry) => entry > callee.start && entry <= start);
    return (
      callee === below || callee.before.some((from) => from.target === callee && branches(from) && isOutside(from))
    );
  }

  private isLoop(routine: Routine): boolean {
    const { entry, calls, visits } = routine;
    if (calls.length === 0 || routine.savingOf(RA) || !calls.every(({ block }) => visits.has(block))) return false;
    return calls.some(({ caller }) => caller !== routine && caller.visits.has(entry));
  }

  /** With no `main`, code that begins at a label and returns by itself is a routine like those after it. */
  private isProgram(first: Block): boolean {
    const { labels } = this.program;
    if (labelNamed(labels, "main")) return true;
    const named = labels.filter(({ address, inMacro }) => (address | 0) === first.start && !inMacro);
    if (named.length === 0 || named.some(({ name }) => /^_*(?:main|start)$/i.test(name))) return true;
    return ![...this.ownBlocks(first)].some(({ last }) => last.effects.transfer?.kind === "indirect");
  }

  /** Up to the start of any other routine. */
  private ownBlocks(entry: Block): Set<Block> {
    const isOwn = ({ start, canReturn }: Block): boolean => !canReturn || !this.flow.called.has(start);
    return reachedFrom([entry], (block) => onwardFrom(block).filter(isOwn));
  }

  private findOffered(): void {
    const { labels } = this.program;
    const everything = (block: Block): Block[] => [...onwardFrom(block), ...(block.callee ? [block.callee] : [])];
    const known = reachedFrom(this.main ? [this.main.entry] : [], everything);
    for (const { address, global, inMacro, name } of labels.toSorted((a, b) => Number(b.global) - Number(a.global))) {
      const block = this.blocks.get(address | 0);
      if (!block?.canReturn || inMacro || name === "main" || block === this.main?.entry) continue;
      // Only its being `.globl` tells a program's unused routine from a piece that was left behind.
      const isRoutine = global
        ? block.before.every((each) => each.below === block) && (!this.main || !known.has(block))
        : !this.main &&
          !known.has(block) &&
          block.before.every(({ start }) => start >= block.start) &&
          !this.isLeftBehind(block, known);
      if (!isRoutine) continue;
      this.offered.add(block);
      for (const each of reachedFrom([block], (at) => everything(at).filter((next) => !known.has(next))))
        known.add(each);
    }
  }

  /** A piece of another routine that nothing leads to: it joins that routine's code, or takes down its frame. */
  private isLeftBehind(entry: Block, known: ReadonlySet<Block>): boolean {
    const own = [...this.ownBlocks(entry)];
    // Below a jump, a routine shows itself by its frame or its arguments; most labels there are ends of loops.
    const above = this.flow.effectsAt(entry.start - transferSize(this.program));
    if (above?.transfer?.kind === "jump" && !entry.steps.some(opensRoutine)) return true;
    if (own.some((block) => known.has(block) && block.steps[0]!.effects.transfer?.kind !== "indirect")) return true;
    const move = own.flatMap(({ steps }) => steps).find(movesStack);
    const result = move?.effects.result;
    return result !== undefined && (result.slot !== SP || result.offset > 0);
  }

  /** A depth-first walk of the calls, with a stack of its own because calls may nest thousands deep. */
  private calleesFirst(roots: readonly Block[]): Routine[] {
    const order: Routine[] = [];
    const open: { routine?: Routine; callees: Block[] }[] = [{ callees: [...roots] }];
    for (let top = open.at(-1); top; top = open.at(-1)) {
      const entry = top.callees.pop();
      if (!entry) {
        open.pop();
        if (top.routine) order.push(top.routine);
      } else if (this.routines.has(entry)) {
        const from = open.findLastIndex(({ routine }) => routine?.entry === entry);
        if (from >= 0) for (const { routine } of open.slice(from)) routine!.isRecursive = true;
      } else {
        const routine = new Routine(entry, false, this.ownCallees(entry));
        this.routines.set(entry, routine);
        open.push({ routine, callees: [...routine.callees] });
      }
    }
    return order;
  }

  /** Those that it calls before it returns. */
  private ownCallees(entry: Block): Block[] {
    const body = this.isTooLarge ? [] : [...reachedFrom([entry], (block) => this.within(onwardFrom(block)))];
    this.visits += body.length / 8;
    return body.flatMap(({ callee }) => (callee?.canReturn ? [callee] : []));
  }

  private within(blocks: readonly Block[]): Block[] {
    return blocks.filter((block) => this.isWithin(block));
  }

  private isWithin(block: Block): boolean {
    return block.canReturn && (!this.mainLoop.has(block) || this.flow.called.has(block.start));
  }

  /** Routines that call each other are settled together, before any that calls them. */
  private followAll(order: readonly Routine[]): void {
    const awaited = new Set<Block>();
    let circle: Routine[] = [];
    for (const routine of order) {
      for (const callee of routine.callees) if (!this.routines.get(callee)!.summary) awaited.add(callee);
      if (awaited.size > 0) circle.push(routine);
      this.follow(routine);
      if (!awaited.delete(routine.entry) || awaited.size > 0) continue;
      this.settle(circle);
      circle = [];
    }
  }

  private settle(circle: readonly Routine[]): void {
    for (let round = 1, hasChanged = true; hasChanged; round++) {
      hasChanged = false;
      for (const routine of circle.filter(({ isPartial }) => !isPartial)) {
        const { summary } = routine;
        this.follow(routine);
        if (!routine.isPartial && sameSummary(summary!, routine.summary!)) continue;
        hasChanged = true;
        if (round > MOST_ROUNDS) routine.isPartial = true;
      }
    }
  }

  private follow(routine: Routine): void {
    const states = new Map([[routine.entry, this.start.copy()]]);
    if (routine.isMain) {
      for (const block of this.escapes()) if (!states.has(block)) states.set(block, this.lost());
    }
    routine.visits = new Map();
    // In the order of the text, most blocks come after all the blocks that lead to them.
    const waiting = [...states.keys()].toSorted((a, b) => b.start - a.start);
    for (let block = waiting.pop(); block && !this.isTooLarge; block = waiting.pop()) {
      this.visits++;
      const after = states.get(block)!.copy();
      const visit = this.visitor.through(routine, block, after);
      routine.visits.set(block, visit);
      for (const next of routine.isMain ? visit.onward : this.within(visit.onward)) {
        const state = states.get(next);
        if (!state) states.set(next, after.copy());
        if ((state && !state.absorb(after)) || waiting.includes(next)) continue;
        waiting.splice(waiting.findLastIndex(({ start }) => start > next.start) + 1, 0, next);
      }
    }
    this.collect(routine);
  }

  /** Where routines leave for good, as with `j game_over`. From there on the code counts as `main`'s. */
  private escapes(): Block[] {
    const visits = [...this.routines.values()].flatMap((routine) => [...routine.visits.values()]);
    return visits.flatMap(({ onward }) => onward.filter((block) => !this.isWithin(block)));
  }

  private lost(): State {
    const state = this.start.copy();
    state.forget();
    return state;
  }

  private collect(routine: Routine): void {
    const visits = [...routine.visits].toSorted(([a], [b]) => a.start - b.start);
    routine.uses = visits.flatMap(([, { uses }]) => uses);
    routine.callsMade = new Map();
    for (const [{ last }, { call }] of routine.visits) if (call) routine.callsMade.set(last, call);
    routine.exits = [];
    for (const [block, { exit, isFinished }] of visits) {
      if (!exit || !isFinished) continue;
      if (!isReturn(exit)) routine.isPartial = true;
      routine.exits.push(exit);
      for (const slot of routine.isMain ? [] : membersOf(RESULTS)) {
        const value = exit.state.registers[slot]!;
        if (value.sources.some(({ takenAt }) => takenAt))
          routine.uses.push({ block, step: block.last, slot, value, manner: "returned" });
      }
    }
    const losesRa = !routine.isMain && routine.callsMade.size > 0 && !routine.savingOf(RA);
    routine.isPartial ||= this.jumpsWithJal && losesRa;
    routine.isPartial ||= this.isTooLarge || visits.some(([block]) => this.isGoTo(block) || callsRa(block));
    if (!routine.isMain) routine.summary = summaryOf(routine);
  }
}

/** Any other `jr` goes to an address that the program has worked out. */
function isReturn({ step, destination }: Exit): boolean {
  if (step.effects.transfer!.register !== RA) return destination.sources.every(({ slot }) => slot === RA);
  return destination.sources.every(({ kind, step: writer }) => kind !== "written" || writer!.effects.access);
}

function opensRoutine(step: Step): boolean {
  return movesStack(step) || step.effects.inputs.some(({ slot }) => isArgument(slot));
}
