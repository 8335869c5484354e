// What the checks need to know of an instruction, worked out when it first runs.
import { Decoded } from "../isa/decode.js";
import { constantIn, effectsOf, isComparison, isCopy, slotsOf, type Effects, type Use } from "../isa/effects.js";
import { AT, FLOAT, HI, LO, SP, ZERO } from "../isa/registers.js";
import { contains } from "../program/layout.js";
import { shareStatement, wordAt, type Label, type Program } from "../program/program.js";
import type { Service } from "../syscalls/service.js";
import { HIGH_HALF, LOW_HALF, NOWHERE, PLAIN, SINGLE, type Doubt, type Marker } from "./shadow.js";

/** The doubt about a temporary register after a call. Each call site keeps one for it, and updates it at every return. */
export interface Outlived extends Doubt {
  readonly tag: number;
  callee: number;
  setAt: number;
  overwrittenAt: number;
}

/** What is known of one `syscall` while it asks for one service, and has its $v0 from one instruction. */
export interface SyscallSite {
  readonly service: Service | undefined;
  readonly chooser: number;
  /** The tag of $v0 afterwards, unless the service sets it. */
  readonly spent: number;
  /** That of $a0, if the code reads it and drops the result. */
  readonly rival: number;
}

/** How tags pass from what it reads to what it writes. */
export enum Passing {
  compute,
  copy,
  add,
  subtract,
  load,
  store,
  syscall,
}

/**
 * Which quick path follows its tags. A `simple` instruction reads at most two registers and writes at most one. This is
 * a number, like all that is tested at every step, because V8 takes ten times as long to test a field for truth.
 */
export enum Shape {
  simple,
  load,
  store,
  real,
  other,
}

/** When there is more to do than to follow its tags, and what, as bits. */
export enum Duty {
  before = 1,
  after = 2,
  startsRoutine = 4,
  /** The source, and not an expansion, has it read or write $at. */
  namesAt = 8,
  jumpsToRegister = 16,
  movesStack = 32,
  /** It is a jump or a branch that may have been written for a call. */
  isMeantAsCall = 64,
}

/** What a plan needs to know of the rest of the program. */
export interface PlanContext {
  readonly program: Program;
  readonly tagOf: (label: Label) => number;
  readonly startsRoutine: (address: number) => boolean;
  readonly namesAt: (address: number) => boolean;
  readonly isMeantAsCall: (address: number) => boolean;
}

const NONE: readonly number[] = [];

export class StepPlan {
  readonly passing: Passing;
  readonly shape: Shape;
  readonly duties: number;
  /** The registers whose values matter to it. For a store, those that it stores; a base register is apart. */
  readonly reads: readonly number[];
  readonly writes: readonly number[];
  /** The first two of `reads` and the first of `writes`, or else $zero. */
  readonly first: number;
  readonly second: number;
  readonly result: number;
  /** `writes` as bits, for the general registers and for `$f0` to `$f31`. */
  readonly generalMask: number = 0;
  readonly realMask: number = 0;
  /** For arithmetic on reals: the tag that each of `reads` should have, and that each of `writes` is given. */
  readonly expected: readonly number[] = NONE;
  readonly given: readonly number[] = NONE;
  readonly width: number;
  /** For a load or a store: its base register and offset. */
  readonly base: number;
  readonly offset: number;
  readonly index: number;
  /** It moves part of a word, as `lwl` does. */
  readonly isPartial: boolean;
  readonly calls: boolean;
  /** For a call: the last routine that it entered and that can return, and what its temporaries have become. */
  callee = NOWHERE;
  outlived: (Outlived | undefined)[] | undefined = undefined;
  /** It is a conditional branch, or part of one. */
  readonly compares: boolean;
  readonly isInKernel: boolean;
  /** The tag of the label or the real that its statement names: for the address that it reaches, or else for its result. */
  readonly labelTag: number;
  /** The tags that it has made, by the tag that each was made from. */
  readonly made = new Map<number, number>();
  lastTaken = PLAIN;
  lastMade = PLAIN;
  /** What it has been reported for, which spares a hot loop the cost of making one finding again. */
  readonly usedTags: number[] = [];
  strayed = false;
  hasFallen = false;
  /** Its values need no further look: they have been reported. */
  isSettled = false;
  /** For a syscall: what it was last time. */
  lastSite: SyscallSite | undefined = undefined;
  unrestored = 0;
  /** For a return: by slot, the marker of each value that it has left in a caller's register. */
  leftBehind: (Marker | undefined)[] | undefined = undefined;

  constructor(
    readonly decoded: Decoded,
    readonly address: number,
    { program, tagOf, startsRoutine, namesAt, isMeantAsCall }: PlanContext,
  ) {
    const effects = effectsOf(decoded);
    const { writes, access, transfer, isSyscall, returnsFromException } = effects;
    this.writes = slotsOf(writes);
    this.width = access?.width ?? 0;
    this.isPartial = access?.side !== undefined;
    [this.base, this.offset, this.index] = [decoded.rs, decoded.signed, decoded.index];
    this.calls = transfer?.kind === "call";
    // MARS begins `ble r, n` and its like by adding a number to the register, into $at.
    this.compares =
      isComparison(effects) || (this.writes[0] === AT && effects.operations[0] === "add" && !!effects.result?.offset);
    this.isInKernel = contains(program.layout.kernelText, address);

    this.reads = operandsOf(effects);
    this.passing = access ? Passing[access.kind] : isSyscall ? Passing.syscall : passingOf(effects, this.reads);
    const isPlainAccess = !this.isPartial && this.width <= 4 && this.writes.length === Number(access?.kind === "load");
    const isSimple = this.reads.length <= 2 && this.writes.length <= 1;
    this.shape = access && isPlainAccess ? Shape[access.kind] : !access && isSimple ? Shape.simple : Shape.other;
    if (isRealArithmetic(effects)) {
      this.shape = Shape.real;
      this.expected = this.reads.map((slot) => realTagOf(slot, effects.inputs));
      this.given = this.writes.map((slot) => realTagOf(slot, writes));
    }
    [this.first = ZERO, this.second = ZERO] = this.reads;
    this.result = this.writes[0] ?? ZERO;
    const involvesAt = [...effects.inputs, ...writes].some(({ slot }) => slot === AT);
    const before =
      (startsRoutine(address) ? Duty.startsRoutine : 0) |
      (involvesAt && namesAt(address) ? Duty.namesAt : 0) |
      (transfer?.kind === "indirect" ? Duty.jumpsToRegister : 0);
    const after =
      ((this.writes.includes(SP) && !endsPop(program, address + 4)) || endsPop(program, address)
        ? Duty.movesStack
        : 0) | (transfer?.kind === "jump" && isMeantAsCall(address) ? Duty.isMeantAsCall : 0);
    const entersRoutine = transfer !== undefined && (this.calls || startsRoutine(decoded.target));
    const isSpecialBefore = before !== 0 || isSyscall || program.isa === "r2000";
    const isSpecialAfter = after !== 0 || isSyscall || entersRoutine || program.delaySlots || returnsFromException;
    this.duties = before | after | (isSpecialBefore ? Duty.before : 0) | (isSpecialAfter ? Duty.after : 0);
    // A handler's writes are not those of the routine that it interrupted.
    for (const slot of this.isInKernel ? [] : this.writes) {
      if (slot < FLOAT) this.generalMask |= 1 << slot;
      else if (slot < FLOAT + 32) this.realMask |= 1 << (slot - FLOAT);
    }

    const label = labelTakenAt(program, address);
    if (label) this.labelTag = access || !shareStatement(program, address, address + 4) ? tagOf(label) : PLAIN;
    else this.labelTag = !access && this.realMask !== 0 ? tagOfLiteral(program, address) : PLAIN;
  }
}

/** It is a load whose own statement has just moved $sp, as in `end`. The move counts only once the load is done. */
function endsPop(program: Program, address: number): boolean {
  if (!shareStatement(program, address - 4, address)) return false;
  const [move, load] = [address - 4, address].map((at) => effectsOf(new Decoded(wordAt(program, at)!, at, undefined)));
  return load!.access?.kind === "load" && move!.writes.some(({ slot }) => slot === SP);
}

function startOfStatement(program: Program, address: number): number {
  let first = address;
  while (shareStatement(program, first - 4, address)) first -= 4;
  return first;
}

/** The label from which the statement at an address makes an address. */
export function labelTakenAt(program: Program, address: number): Label | undefined {
  return program.addressesTaken.get(startOfStatement(program, address) >>> 0);
}

/** `li.s` and `li.d` make a real's bits in $at, and copy them to one register or two. */
function tagOfLiteral(program: Program, address: number): number {
  const copies: number[] = [];
  let isMade = false;
  for (let at = startOfStatement(program, address); shareStatement(program, at, address); at += 4) {
    const [slot = ZERO] = slotsOf(effectsOf(new Decoded(wordAt(program, at)!, at, undefined)).writes);
    if (slot >= FLOAT) copies.push(at);
    isMade ||= slot === AT;
  }
  return !isMade ? PLAIN : copies.length === 1 ? SINGLE : copies[0] === address ? LOW_HALF : HIGH_HALF;
}

/** It takes or gives a real as a number, and does not merely move its bits. */
function isRealArithmetic(effects: Effects): boolean {
  const { inputs, writes, access, happens } = effects;
  return (
    !access && happens === "always" && !isCopy(effects) && [...inputs, ...writes].some(({ view }) => view !== "bits")
  );
}

function realTagOf(slot: number, uses: readonly Use[]): number {
  const view = uses.find((use) => use.slot === slot)?.view;
  return view === undefined ? HIGH_HALF : view === "double" ? LOW_HALF : view === "single" ? SINGLE : PLAIN;
}

/** The registers whose values matter to an instruction, apart from a base register. */
export function operandsOf(effects: Effects): number[] {
  const { inputs, result, access, transfer, happens } = effects;
  if (access?.kind === "load") return [];
  // A store's value is the first thing that it reads. Even $zero gives memory a value.
  if (access) return inputs[0]!.slot === ZERO ? [ZERO] : slotsOf(inputs.slice(0, 1));
  // No value matters to `xor $t0, $t0, $t0`, which clears it, or to `beq $t0, $t0`, which always branches.
  if (constantIn(result) !== undefined || (transfer?.kind === "jump" && happens !== "sometimes")) return [];
  // A sum of products may start from nothing.
  return slotsOf(inputs).filter((slot) => (slot !== HI && slot !== LO) || isCopy(effects));
}

function passingOf(effects: Effects, operands: readonly number[]): Passing {
  const { operations, inputs, writes } = effects;
  if (operands.length === 0 || slotsOf(writes).length === 0) return Passing.compute;
  if (isCopy(effects)) return Passing.copy;
  const only = operations.length === 1 ? operations[0] : undefined;
  if (only === "add") return Passing.add;
  return only === "subtract" && inputs[0]!.slot !== ZERO ? Passing.subtract : Passing.compute;
}
