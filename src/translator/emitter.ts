// The operations of `isa/operations.ts`, as WebAssembly. Whatever could fault is only tested here: the instruction is
// then left to the interpreter, so faults are raised and worded in one place.
import type { Operations, Precision, Rounding, SignChange, Signedness, Width } from "../isa/operations.js";
import { A0, RA, V0, ZERO } from "../isa/registers.js";
import { CALLS_END, RECORD_SIZE, RECORDED, RECORDS_MASK } from "../machine/call-stack.js";
import { DOUBLE_NAN_HIGH, SINGLE_NAN } from "../machine/interpreter.js";
import type { Machine } from "../machine/machine.js";
import { AREA } from "../machine/storage.js";
import type { Addressing, Place } from "./addressing.js";
import type { Flow } from "./flow.js";
import { PRINTS_END } from "./print-queue.js";
import { addressAt, positionOf } from "./regions.js";
import { ACCESS, type RegisterCache } from "./register-cache.js";
import { OP, REAL_OP, type FunctionBody, type Local, type Value, type ValueType } from "./wasm.js";

const LARGEST = 0x7fff_ffff;
const SMALLEST = -0x8000_0000;
// These two are cached like registers.
const CALL_TOP = (AREA.callTop - AREA.registers) / 4;
const PRINT_TOP = (AREA.printTop - AREA.registers) / 4;

const LOADS = {
  signed: { 1: OP.load8S, 2: OP.load16S, 4: OP.load },
  unsigned: { 1: OP.load8U, 2: OP.load16U, 4: OP.load },
};
const STORES = { 1: OP.store8, 2: OP.store16, 4: OP.store };
const NAN_WORDS = { f32: [SINGLE_NAN], f64: [0, DOUBLE_NAN_HIGH] };

interface Real extends Local {
  readonly type: "f32" | "f64";
}

export interface EmitterOptions {
  readonly tracksWrites: boolean;
  readonly printingServices: readonly number[];
}

export class Emitter implements Operations<Value, Real> {
  private readonly temporaries: Record<ValueType, Local[]> = { i32: [], f32: [], f64: [] };
  private inUse: Record<ValueType, number> = { i32: 0, f32: 0, f64: 0 };
  private touched = 0;

  constructor(
    private readonly body: FunctionBody,
    private readonly cache: RegisterCache,
    private readonly flow: Flow,
    private readonly addressing: Addressing,
    private readonly machine: Machine,
    private readonly options: EmitterOptions,
  ) {}

  /** `touched` says which segments the instruction has been seen to use. */
  beginInstruction(touched: number): void {
    this.inUse = { i32: 0, f32: 0, f64: 0 };
    this.touched = touched;
  }

  constant(value: number): Value {
    return value;
  }
  reg(slot: number): Value {
    return slot === ZERO ? 0 : this.cache.read(slot, "bits");
  }
  set(slot: number, value: Value): void {
    this.cache.write(slot, "bits", value);
  }
  when(condition: Value, action: () => void): void {
    this.body.push(condition);
    this.flow.conditionally(action);
  }

  add(a: Value, b: Value): Value {
    return a === 0 ? b : b === 0 ? a : this.binary(OP.add, a, b);
  }
  subtract(a: Value, b: Value): Value {
    return this.binary(OP.sub, a, b);
  }
  addChecked(a: Value, b: Value): Value {
    const { body, flow } = this;
    const sum = this.add(a, b);
    if (a === 0 || b === 0) return sum;
    if (typeof b === "number")
      flow.bailIf(() => body.push(a).with(b > 0 ? OP.gtS : OP.ltS, (b > 0 ? LARGEST : SMALLEST) - b));
    else flow.bailIf(() => body.push(a).with(OP.xor, sum).push(b).with(OP.xor, sum).op(OP.and).with(OP.ltS, 0));
    return sum;
  }
  subtractChecked(a: Value, b: Value): Value {
    const difference = this.subtract(a, b);
    this.flow.bailIf(() =>
      this.body.push(a).with(OP.xor, b).push(a).with(OP.xor, difference).op(OP.and).with(OP.ltS, 0),
    );
    return difference;
  }
  multiply(a: Value, b: Value): Value {
    return this.binary(OP.mul, a, b);
  }
  multiplyHigh(a: Value, b: Value, signedness: Signedness): Value {
    const extend = signedness === "signed" ? OP.extendS : OP.extendU;
    this.body.with(extend, a).with(extend, b).op(OP.mul64).op(OP.const64).op(32).op(OP.shrU64).op(OP.wrap);
    return this.result("i32");
  }
  divide(a: Value, b: Value, signedness: Signedness): Value {
    if (signedness === "unsigned") return this.binary(OP.divU, a, b);
    // WebAssembly traps on the smallest integer divided by -1.
    this.body.push(b).with(OP.eq, -1).begin(OP.if, "i32");
    this.body.push(0).with(OP.sub, a).op(OP.else).push(a).with(OP.divS, b).end();
    return this.result("i32");
  }

  and(a: Value, b: Value): Value {
    return this.binary(OP.and, a, b);
  }
  or(a: Value, b: Value): Value {
    return this.binary(OP.or, a, b);
  }
  xor(a: Value, b: Value): Value {
    return this.binary(OP.xor, a, b);
  }
  shiftLeft(a: Value, count: Value): Value {
    return this.binary(OP.shl, a, count);
  }
  shiftRight(a: Value, count: Value): Value {
    return this.binary(OP.shrU, a, count);
  }
  shiftRightSigned(a: Value, count: Value): Value {
    return this.binary(OP.shrS, a, count);
  }
  leadingZeros(a: Value): Value {
    return this.unary(OP.clz, a);
  }

  equal(a: Value, b: Value): Value {
    return this.binary(OP.eq, a, b);
  }
  notEqual(a: Value, b: Value): Value {
    return this.binary(OP.ne, a, b);
  }
  less(a: Value, b: Value): Value {
    return this.binary(OP.ltS, a, b);
  }
  lessUnsigned(a: Value, b: Value): Value {
    return this.binary(OP.ltU, a, b);
  }
  not(condition: Value): Value {
    return this.unary(OP.eqz, condition);
  }

  load(width: Width, signedness: Signedness, base: number, offset: number): Value {
    const place = this.addressing.locate(base, offset, width, this.touched);
    this.body.push(place.local).access(LOADS[signedness][width], place.offset);
    return this.result("i32");
  }
  store(width: Width, base: number, offset: number, value: Value): void {
    this.storeAt(this.addressing.locate(base, offset, width, this.touched), STORES[width], value);
  }

  jump(target: number): void {
    const position = positionOf(this.machine, target);
    if (position === undefined) this.flow.bail();
    else this.flow.jumpTo(position);
  }
  branch(condition: Value, target: number): void {
    this.when(condition, () => this.jump(target));
  }
  call(target: Value, link: number): void {
    const { body, flow, machine } = this;
    if (typeof target === "number" && positionOf(machine, target) === undefined) return flow.bail();
    const go = typeof target === "number" ? () => this.jump(target) : this.prepareJump(target);
    const top = this.add(this.reg(CALL_TOP), 4);
    const returnAddress = addressAt(machine, flow.position + 1);
    flow.bailIf(() => body.push(top).with(OP.eq, CALLS_END));
    body.push(top).push(returnAddress).access(OP.store, 0);
    if (machine.calls.keepsRecords) this.recordCall(top, target);
    this.set(CALL_TOP, top);
    this.set(link, returnAddress);
    go();
  }
  jumpRegister(slot: number): void {
    const { body, flow } = this;
    const [target, top] = [this.reg(slot), this.reg(CALL_TOP)];
    const go = this.prepareJump(target);
    const pop = (): void => this.set(CALL_TOP, this.add(top, -4));
    if (slot === RA) {
      flow.bailIf(() => body.push(top).access(OP.load, 0).with(OP.ne, target));
      pop();
    } else {
      body.push(top).access(OP.load, 0).with(OP.eq, target);
      flow.conditionally(pop);
    }
    go();
  }

  real(precision: Precision, slot: number): Real {
    return { index: this.cache.read(slot, precision).index, type: ACCESS[precision].type };
  }
  setReal(precision: Precision, slot: number, value: Real): void {
    const { body } = this;
    const { type } = ACCESS[precision];
    body.push(value);
    if (value.type !== type) body.op(type === "f32" ? OP.demote : OP.promote);
    const rounded = this.result(type);
    body.push(rounded).with(REAL_OP[type].ne, rounded).begin(OP.if);
    body
      .op(REAL_OP[type].const)
      .raw(new Uint8Array(Int32Array.from(NAN_WORDS[type]).buffer))
      .set(rounded)
      .end();
    this.cache.write(slot, precision, rounded);
  }
  realAdd(a: Real, b: Real): Real {
    return this.realResult("add", a, b);
  }
  realSubtract(a: Real, b: Real): Real {
    return this.realResult("sub", a, b);
  }
  realMultiply(a: Real, b: Real): Real {
    return this.realResult("mul", a, b);
  }
  realDivide(a: Real, b: Real): Real {
    return this.realResult("div", a, b);
  }
  realSquareRoot(a: Real): Real {
    return this.realResult("sqrt", a);
  }
  realEqual(a: Real, b: Real): Value {
    return this.binary(REAL_OP[a.type].eq, a, b);
  }
  realLess(a: Real, b: Real): Value {
    return this.binary(REAL_OP[a.type].lt, a, b);
  }
  realLessOrEqual(a: Real, b: Real): Value {
    return this.binary(REAL_OP[a.type].le, a, b);
  }
  fromInteger(a: Value): Real {
    this.body.with(OP.f64FromInt, a);
    return this.result("f64");
  }
  toIntegerSaturating(a: Real): Value {
    this.body.with(OP.prefix, a).op(REAL_OP[a.type].truncate);
    return this.result("i32");
  }
  toInteger(a: Real, rounding: Rounding): Value {
    // Saturation covers the top of the range. NaN and what lies below it both fail this comparison.
    const smallest = new Uint8Array((a.type === "f32" ? Float32Array : Float64Array).of(SMALLEST).buffer);
    const rounded = this.toIntegerSaturating(this.realResult(rounding, a));
    this.body
      .push(rounded)
      .push(LARGEST)
      .op(REAL_OP[a.type].const)
      .raw(smallest)
      .with(REAL_OP[a.type].le, a)
      .op(OP.select);
    return this.result("i32");
  }

  copyReal(precision: Precision, to: number, from: number, sign: SignChange): void {
    const value = this.real(precision, from);
    this.cache.write(to, precision, sign === "keep" ? value : this.realResult(sign === "flip" ? "neg" : "abs", value));
  }
  loadReal(precision: Precision, slot: number, base: number, offset: number): void {
    const place = this.addressing.locate(base, offset, precision === "double" ? 8 : 4, this.touched);
    this.body.push(place.local).access(ACCESS[precision].load, place.offset);
    this.cache.write(slot, precision, this.result(ACCESS[precision].type));
  }
  storeReal(precision: Precision, slot: number, base: number, offset: number): void {
    const place = this.addressing.locate(base, offset, precision === "double" ? 8 : 4, this.touched);
    this.storeAt(place, ACCESS[precision].store, this.real(precision, slot));
  }

  raise(): void {
    this.flow.bail();
  }

  syscall(): void {
    const { body, flow } = this;
    const [service, value, top] = [this.reg(V0), this.reg(A0), this.reg(PRINT_TOP)];
    const onlyPrints = this.options.printingServices.reduce<Value>(
      (any, each) => this.or(any, this.equal(service, each)),
      0,
    );
    const isQueued = this.and(onlyPrints, this.notEqual(top, PRINTS_END));
    this.when(isQueued, () => {
      body.push(top).push(service).access(OP.store, 0).push(top).push(value).access(OP.store, 4);
      this.set(PRINT_TOP, this.add(top, 8));
    });
    this.when(this.not(isQueued), () => flow.delegate());
  }

  // Instructions that use these are special, and are delegated whole.
  readonly loadAround = notTranslated;
  readonly storeAround = notTranslated;
  readonly setControl = notTranslated;
  readonly returnFromException = notTranslated;

  private recordCall(top: Value, routine: Value): void {
    const record = this.and(this.multiply(this.add(top, -AREA.calls), RECORD_SIZE / 4), RECORDS_MASK);
    [...RECORDED.map((slot) => this.reg(slot)), routine, top].forEach((value, i) => {
      this.body
        .push(record)
        .push(value)
        .access(OP.store, AREA.callRecords + 4 * i);
    });
  }

  /** Makes sure that the address is an entry, before anything is changed. Returns what emits the jump. */
  private prepareJump(address: Value): () => void {
    const { body, flow } = this;
    const { start, words } = this.machine.program.text;
    body.push(address).with(OP.sub, start).with(OP.rotr, 2);
    const position = this.result("i32");
    flow.bailIf(() => body.push(position).with(OP.geU, words.length));
    body.push(position).with(OP.shl, 2).access(OP.load, AREA.text);
    const word = this.result("i32");
    flow.bailIf(() => body.with(OP.eqz, word));
    return () => flow.jumpToEntry(position, word);
  }

  private storeAt(place: Place, code: number, value: Value): void {
    this.body.push(place.local).push(value).access(code, place.offset);
    if (this.options.tracksWrites) this.addressing.markWritten(place);
  }

  private unary(code: number, a: Value): Value {
    this.body.with(code, a);
    return this.result("i32");
  }

  private binary(code: number, a: Value, b: Value): Value {
    this.body.push(a).with(code, b);
    return this.result("i32");
  }

  private realResult(name: keyof (typeof REAL_OP)["f32"], a: Real, b?: Real): Real {
    this.body.push(a);
    if (b) this.body.push(b);
    this.body.op(REAL_OP[a.type][name]);
    return this.result(a.type);
  }

  /** Takes the top of the stack into a local, so that a definition may use a value any number of times. */
  private result<Type extends ValueType>(type: Type): Local & { readonly type: Type } {
    const { index } = (this.temporaries[type][this.inUse[type]++] ??= this.body.local(type));
    const local = { type, index };
    this.body.set(local);
    return local;
  }
}

function notTranslated(): never {
  throw new Error("a special instruction reached the translator");
}
