// What following a routine finds out: each use of a register, each call, and how things stand at each way out.
import type { Block, Step } from "../../flow/blocks.js";
import type { Term } from "../../isa/effects.js";
import { SP } from "../../isa/registers.js";
import type { Service } from "../../syscalls/service.js";
import type { State } from "./state.js";
import { isIntact, type TracedValue } from "./values.js";

/** A copy or a store only moves a value, which is no mistake even if the value is one. */
export type Manner = "computed" | "updated" | "syscall" | "passed" | "returned" | "copied" | "stored" | "pushed";

export interface UseSite {
  readonly block: Block;
  readonly step: Step;
  readonly slot: number;
  readonly value: TracedValue;
  readonly manner: Manner;
  /** For a value that is passed: the routine that reads it. */
  readonly callee?: Routine | undefined;
  readonly service?: Service | undefined;
}

export interface CallSite {
  readonly caller: Routine;
  readonly block: Block;
  readonly callee: Routine;
  readonly before: readonly TracedValue[];
}

/** What is seen on going through one block. */
export interface Visit {
  readonly uses: UseSite[];
  call: CallSite | undefined;
  /** False if the run stops on the way, at an exit or in a call. */
  isFinished: boolean;
  /** The blocks that the run can go on to. */
  onward: Block[];
  /** Set if it ends with `jr`. */
  exit: Exit | undefined;
  /** It ends with a syscall that may be an exit. */
  mayExit: boolean;
}

export interface Exit {
  readonly step: Step;
  readonly destination: TracedValue;
  readonly state: State;
}

/** What a call does to one register. More than one may hold, on different ways through the routine. */
export interface RegisterChange {
  readonly slot: number;
  readonly keeps: boolean;
  /** It makes the new value from the old. */
  readonly updates: boolean;
  readonly replaces: boolean;
  /** The routine's own value cannot be followed. */
  readonly isUnknown: boolean;
  readonly term: Term | undefined;
}

/** All that a caller needs to know. */
export interface Summary {
  readonly returns: boolean;
  /** By slot. There is none for a register that the routine never touches. */
  readonly changes: ReadonlyMap<number, RegisterChange>;
  /** The registers whose first values it may read. */
  readonly reads: readonly number[];
  /** How far it moves `$sp` on purpose, by taking arguments from the stack or leaving results. */
  readonly moves: number;
  readonly isUnbalanced: boolean;
  /** The offsets of the caller's stack words that it stores to. */
  readonly overwrites: readonly number[];
}

export function movesStack({ effects }: Step): boolean {
  return effects.writes[0]?.slot === SP;
}

export class Routine {
  visits = new Map<Block, Visit>();
  uses: UseSite[] = [];
  exits: Exit[] = [];
  /** The calls of it that have been followed. */
  readonly calls: CallSite[] = [];
  /** The calls that it makes, by their instructions. */
  callsMade = new Map<Step, CallSite>();
  /** Undefined until it has been followed once. */
  summary: Summary | undefined;
  isRecursive = false;
  /** It has a jump that cannot be followed, such as through a table or by `jal`, so some of its ways are not known. */
  isPartial = false;
  /** Each load from its frame or its caller's, with its offset from the first `$sp`. */
  readonly loads = new Map<Step, number>();
  /** The instructions that store to each offset. */
  readonly stores = new Map<number, Set<Step>>();
  /** Its frame may be stored to in a way that is not followed: through a pointer, or by a routine that it calls. */
  sharesFrame = false;

  constructor(
    readonly entry: Block,
    /** The run begins in it, so it has no caller. */
    readonly isMain: boolean,
    /** The first blocks of the routines that it may call before it returns. */
    readonly callees: readonly Block[] = [],
  ) {}

  get steps(): Step[] {
    return [...this.visits.keys()].flatMap(({ steps }) => steps);
  }

  /** The blocks that its run can go on to. */
  onwardFrom(block: Block): Block[] {
    return this.visits.get(block)?.onward ?? [];
  }

  writes(slot: number, except?: Step): boolean {
    return this.steps.some((step) => step !== except && step.effects.writes.some((use) => use.slot === slot));
  }

  /** The instruction that puts the caller's value of a register on the stack. */
  savingOf(slot: number): Step | undefined {
    const saves = ({ manner, value }: UseSite): boolean =>
      manner === "pushed" && value.sources.some((source) => isIntact(source, slot));
    return this.uses.find(saves)?.step;
  }

  /** Whether it loads a word of its own frame that it never stores, and cannot have given another routine to fill. */
  loadsUnstored(load: Step): boolean {
    const offset = this.loads.get(load) ?? 0;
    return offset < 0 && !this.stores.has(offset) && !this.sharesFrame;
  }

  /** Another store to the word that `saving` fills and `load` reads, if they do use one word. */
  storeOver(saving: Step, load: Step): Step | undefined {
    const stores = this.stores.get(this.loads.get(load) ?? NaN);
    const storesOther = (store: Step): boolean => store.decoded.rt !== saving.decoded.rt;
    return stores?.has(saving) ? [...stores].find(storesOther) : undefined;
  }

  /** What a register may hold at each way out. */
  results(slot: number): TracedValue[] {
    return this.exits.map(({ state }) => state.registers[slot]!);
  }
}
