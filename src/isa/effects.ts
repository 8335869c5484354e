// What an instruction does to control and data, found by running its definition on registers whose values are unknown.
import { hasLabel } from "./format.js";
import type { Behaviour, Fields, Instruction } from "./instruction.js";
import type { Operations, Precision, Side, SignChange, Signedness } from "./operations.js";
import { ZERO } from "./registers.js";

/** What is needed of a `Decoded`. */
type Runnable = Fields & { readonly instruction: Instruction | undefined; readonly run: Behaviour };

/** How a register's content is taken. A double also covers the next slot. */
export type View = "bits" | Precision;

export interface Use {
  readonly slot: number;
  readonly view: View;
}

/** What a register held beforehand, plus a number. With `$zero` it is a constant, and with no offset a copy. */
export interface Term {
  readonly slot: number;
  readonly offset: number;
}

/** Its address is `base` plus the instruction's offset or index. Only `lwl` and its kin have a side. */
export interface MemoryUse {
  readonly kind: "load" | "store";
  readonly base: number;
  readonly width: number;
  readonly side: Side | undefined;
}

/** It leads to the address in `register`, or else to the instruction's `target`. A return is `indirect`, through `$ra`. */
export interface Transfer {
  readonly kind: "jump" | "call" | "indirect";
  readonly register: number | undefined;
}

export type Operation = keyof Operations<unknown, unknown>;

export interface Effects {
  readonly reads: readonly Use[];
  readonly writes: readonly Use[];
  /** Those of `reads` that it has not just written itself, as `mul` has LO. */
  readonly inputs: readonly Use[];
  /** What the last of `writes` is sure to be given, if that is a term. */
  readonly result: Term | undefined;
  /** The integer arithmetic, tests and exceptions in its definition, in order. A checked `add` counts as `add`. */
  readonly operations: readonly Operation[];
  readonly transfer: Transfer | undefined;
  /** Whether the transfer is taken, or the write is made. `beq $t0, $t0` is "always". */
  readonly happens: "always" | "sometimes" | "never";
  readonly mayOverflow: boolean;
  readonly access: MemoryUse | undefined;
  /** What a syscall reads and writes depends on the service, and is not listed. */
  readonly isSyscall: boolean;
  /** It changes Status and goes on at EPC, with no delay slot. Neither register is listed. */
  readonly returnsFromException: boolean;
}

/** `valueIn` may tell what the registers hold, and then more is known of the result. */
export function effectsOf(decoded: Runnable, valueIn = (slot: number): Value => ({ slot, offset: 0 })): Effects {
  const recorder = new EffectsRecorder(decoded, valueIn);
  decoded.run(recorder, decoded);
  return recorder;
}

export function constantTerm(value: number | undefined): Value {
  return value === undefined ? undefined : { slot: ZERO, offset: value | 0 };
}

export function constantIn(value: Value): number | undefined {
  return value?.slot === ZERO ? value.offset : undefined;
}

/** All that it does is to give one register the value of another, as `addu $a0, $zero, $t0` does. */
export function isCopy({ result, writes }: Effects): boolean {
  return writes.length === 1 && result?.offset === 0 && result.slot !== ZERO;
}

/** It is a branch on a test of integers, or sets a register to the outcome of one. */
export function isComparison({ operations: [first, next], transfer, writes }: Effects): boolean {
  const tests = first === "less" || first === "lessUnsigned" || first === "equal" || first === "notEqual";
  return tests && (transfer !== undefined || (writes.length > 0 && next === undefined));
}

/** Each register once, with both halves of a double, and without `$zero`. */
export function slotsOf(uses: readonly Use[]): number[] {
  const slots = uses.flatMap(({ slot, view }) => (view === "double" ? [slot, slot + 1] : slot));
  return [...new Set(slots)].filter((slot) => slot !== ZERO);
}

/** The bytes that a load or store at an address moves. */
export function bytesMoved({ width, side }: MemoryUse, address: number): { start: number; size: number } {
  if (side === "below") return { start: address & ~3, size: (address & 3) + 1 };
  return side === "above" ? { start: address, size: 4 - (address & 3) } : { start: address & -width, size: width };
}

const WIDTH = { single: 4, double: 8 };

/** Undefined when nothing is known of it. */
type Value = Term | undefined;

const NOUGHT = constantTerm(0);
const isZero = (value: Value): boolean => constantIn(value) === 0;
const plus = (a: Value, offset: number | undefined): Value =>
  a && offset !== undefined ? { slot: a.slot, offset: (a.offset + offset) | 0 } : undefined;
const difference = (a: Value, b: Value): Value =>
  a && a.slot === b?.slot ? constantTerm(a.offset - b.offset) : b?.slot === ZERO ? plus(a, -b.offset) : undefined;
const product = (a: Value, b: Value): Value => (isZero(a) || isZero(b) ? NOUGHT : undefined);
const otherThanZero = (a: Value, b: Value): Value => (isZero(a) ? b : isZero(b) ? a : undefined);

function fold(a: Value, b: Value, work: (a: number, b: number) => number | boolean): Value {
  return a?.slot === ZERO && b?.slot === ZERO ? constantTerm(Number(work(a.offset, b.offset))) : undefined;
}

// prettier-ignore
class EffectsRecorder implements Effects, Operations<Value, void> {
  readonly reads: Use[] = [];
  readonly writes: Use[] = [];
  readonly inputs: Use[] = [];
  readonly operations: Operation[] = [];
  result: Value;
  transfer: Transfer | undefined;
  happens: Effects["happens"] = "always";
  access: MemoryUse | undefined;
  mayOverflow = false;
  isSyscall = false;
  returnsFromException = false;
  private index: number | undefined;

  constructor(private readonly decoded: Runnable, private readonly valueIn: (slot: number) => Value) {}

  constant(value: number): Value { return constantTerm(value); }
  reg(slot: number): Value { return this.read({ slot, view: "bits" }); }
  peek(): undefined {}
  set(slot: number, value: Value): void { this.write({ slot, view: "bits" }, value); }
  when(condition: Value, action: () => void): void {
    this.operations.push("when");
    this.happens = constantIn(condition) === undefined ? "sometimes" : isZero(condition) ? "never" : "always";
    action();
  }

  add(a: Value, b: Value): Value { return this.note("add", plus(a, constantIn(b)) ?? plus(b, constantIn(a))); }
  subtract(a: Value, b: Value): Value { return this.note("subtract", difference(a, b)); }
  addChecked(a: Value, b: Value): Value { this.mayOverflow = true; return this.add(a, b); }
  subtractChecked(a: Value, b: Value): Value { this.mayOverflow = true; return this.subtract(a, b); }
  multiply(a: Value, b: Value): Value { return this.note("multiply", product(a, b)); }
  multiplyHigh(): Value { return this.note("multiplyHigh"); }
  divide(): Value { return this.note("divide"); }
  and(a: Value, b: Value): Value { return this.note("and", product(a, b) ?? fold(a, b, (x, y) => x & y)); }
  or(a: Value, b: Value): Value { return this.note("or", otherThanZero(a, b) ?? fold(a, b, (x, y) => x | y)); }
  xor(a: Value, b: Value): Value {
    return this.note("xor", isZero(difference(a, b)) ? NOUGHT : (otherThanZero(a, b) ?? fold(a, b, (x, y) => x ^ y)));
  }
  shiftLeft(a: Value, by: Value): Value { return this.note("shiftLeft", isZero(by) ? a : fold(a, by, (x, y) => x << y)); }
  shiftRight(a: Value, by: Value): Value { return this.note("shiftRight", isZero(by) ? a : undefined); }
  shiftRightSigned(a: Value, by: Value): Value { return this.shiftRight(a, by); }
  leadingZeros(): Value { return this.note("leadingZeros"); }
  equal(a: Value, b: Value): Value { return this.note("equal", fold(difference(a, b), NOUGHT, (x) => x === 0)); }
  notEqual(a: Value, b: Value): Value { return this.note("notEqual", fold(difference(a, b), NOUGHT, (x) => x !== 0)); }
  less(a: Value, b: Value): Value { return this.note("less", fold(a, b, (x, y) => x < y)); }
  lessUnsigned(): Value { return this.note("lessUnsigned"); }
  not(condition: Value): Value { return fold(condition, NOUGHT, (x) => x === 0); }

  load(width: number, _signedness: Signedness, base: number): undefined { this.reach("load", base, width); }
  store(width: number, base: number): void { this.reach("store", base, width); }
  indexed(base: number, index: number): number { this.index = index; return base; }
  loadAround(base: number, _offset: number, side: Side): undefined { this.reach("load", base, 4, side); }
  storeAround(base: number, _offset: number, _value: Value, _mask: Value, side: Side): void { this.reach("store", base, 4, side); }

  jump(): void { this.transfer = { kind: "jump", register: undefined }; }
  branch(condition: Value): void { this.when(condition, () => this.jump()); }
  call(_target: Value, link: number): void {
    this.set(link, undefined);
    this.transfer = { kind: "call", register: hasLabel(this.decoded.instruction!.format) ? undefined : this.reads[0]!.slot };
  }
  linkOnly(link: number): void { this.set(link, this.note("linkOnly")); }
  skipSlot(): void {}
  jumpRegister(slot: number): void { this.reg(slot); this.transfer = { kind: "indirect", register: slot }; }

  real(view: Precision, slot: number): void { this.read({ slot, view }); }
  setReal(view: Precision, slot: number): void { this.write({ slot, view }, undefined); }
  toPrecision(): void {}
  realAdd(): void {}
  realSubtract(): void {}
  realMultiply(): void {}
  realDivide(): void {}
  realSquareRoot(): void {}
  realEqual(): undefined {}
  realLess(): undefined {}
  realLessOrEqual(): undefined {}
  realRound(): void {}
  fromInteger(): void {}
  toIntegerSaturating(): undefined {}
  toInteger(): undefined {}
  copyReal(view: Precision, to: number, from: number, sign: SignChange): void {
    const value = this.read({ slot: from, view });
    this.write({ slot: to, view }, sign === "keep" ? value : undefined);
  }
  loadReal(view: Precision, slot: number, base: number): void { this.reach("load", base, WIDTH[view]); this.setReal(view, slot); }
  storeReal(view: Precision, slot: number, base: number): void { this.real(view, slot); this.reach("store", base, WIDTH[view]); }

  raise(): void { this.note("raise"); }
  syscall(): void { this.isSyscall = true; }
  setControl(slot: number): void { this.set(slot, undefined); }
  returnFromException(): void { this.returnsFromException = true; }

  private note(operation: Operation, value?: Value): Value { this.operations.push(operation); return value; }
  private read(use: Use): Value {
    this.reads.push(use);
    const written = this.writes.findLast(({ slot }) => slot === use.slot);
    if (written) return written === this.writes.at(-1) ? this.result : undefined;
    this.inputs.push(use);
    return use.slot === ZERO ? NOUGHT : this.valueIn(use.slot);
  }
  private write(use: Use, value: Value): void { this.writes.push(use); this.result = this.happens === "always" ? value : undefined; }
  private reach(kind: MemoryUse["kind"], base: number, width: number, side?: Side): void {
    this.reg(base);
    if (this.index !== undefined) this.reg(this.index);
    this.access = { kind, base, width, side };
  }
}
