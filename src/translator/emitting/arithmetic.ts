// The operations of `isa/operations.ts` that only compute, as WebAssembly.
import { ROUNDING_MODES } from "../../isa/float-control.js";
import type { Rounding, Signedness } from "../../isa/operations.js";
import { LARGEST, SMALLEST } from "../../machine/interpreter.js";
import { ANY, type ValueRanges } from "./value-ranges.js";
import { OP, REAL_OP, type FunctionBody, type Local, type WasmValue, type ValueType } from "./wasm.js";

export type RealLocal = Local<"f32" | "f64">;

/** Whatever could fault is only tested for. The interpreter then runs it, so faults are raised and worded in one place. */
export interface Exits {
  /** Leaves the current instruction to the interpreter if the condition, which `push` emits, holds. */
  bailIf(push: () => void): void;
  bail(): void;
  /** Has the interpreter run the current instruction, as something ordinary. */
  delegate(): void;
  /** Runs `write` under the condition on the stack. */
  conditionally(write: () => void): void;
}

export class Arithmetic {
  private readonly temporaries: { [Type in ValueType]: Local<Type>[] } = { i32: [], f32: [], f64: [] };
  private readonly inUse: Record<ValueType, number> = { i32: 0, f32: 0, f64: 0 };

  constructor(
    protected readonly body: FunctionBody,
    protected readonly exits: Exits,
    protected readonly ranges: ValueRanges,
  ) {}

  beginInstruction(): void {
    const { inUse } = this;
    inUse.i32 = inUse.f32 = inUse.f64 = 0;
  }

  add(a: WasmValue, b: WasmValue): WasmValue {
    if (typeof a === "number" && typeof b === "number") return (a + b) | 0;
    if (a === 0 || b === 0) return a === 0 ? b : a;
    const x = this.ranges.of(a);
    const y = this.ranges.of(b);
    return this.ranges.set(this.binary(OP.add, a, b), x.least + y.least, x.most + y.most);
  }
  subtract(a: WasmValue, b: WasmValue): WasmValue {
    const x = this.ranges.of(a);
    const y = this.ranges.of(b);
    return this.ranges.set(this.binary(OP.sub, a, b), x.least - y.most, x.most - y.least);
  }
  addChecked(a: WasmValue, b: WasmValue): WasmValue {
    const { body, exits } = this;
    const x = this.ranges.of(a);
    const y = this.ranges.of(b);
    const least = x.least + y.least;
    const most = x.most + y.most;
    if (least >= SMALLEST && most <= LARGEST) return this.add(a, b);
    if (typeof b === "number") {
      exits.bailIf(() => body.push(a).with(b > 0 ? OP.gtS : OP.ltS, (b > 0 ? LARGEST : SMALLEST) - b));
      return this.ranges.clamp(this.binary(OP.add, a, b), least, most);
    }
    const sum = this.binary(OP.add, a, b);
    // Adding what is not negative can only make a number larger.
    if (x.least >= 0 || y.least >= 0) exits.bailIf(() => body.push(sum).with(OP.ltS, x.least >= 0 ? b : a));
    else exits.bailIf(() => body.push(a).with(OP.xor, sum).push(b).with(OP.xor, sum).op(OP.and).with(OP.ltS, 0));
    return this.ranges.clamp(sum, least, most);
  }
  subtractChecked(a: WasmValue, b: WasmValue): WasmValue {
    const { body, exits } = this;
    const difference = this.subtract(a, b);
    if (this.ranges.of(difference) === ANY)
      exits.bailIf(() => body.push(a).with(OP.xor, b).push(a).with(OP.xor, difference).op(OP.and).with(OP.ltS, 0));
    return difference;
  }
  multiply(a: WasmValue, b: WasmValue): WasmValue {
    return this.binary(OP.mul, a, b);
  }
  multiplyHigh(a: WasmValue, b: WasmValue, signedness: Signedness): WasmValue {
    const extend = signedness === "signed" ? OP.extendS : OP.extendU;
    this.body.with(extend, a).with(extend, b).op(OP.mul64).op(OP.const64).op(32).op(OP.shrU64).op(OP.wrap);
    return this.result("i32");
  }
  divide(a: WasmValue, b: WasmValue, signedness: Signedness): WasmValue {
    if (signedness === "unsigned") return this.binary(OP.divU, a, b);
    if (this.ranges.of(b).least >= 0) return this.binary(OP.divS, a, b);
    // WebAssembly traps on the smallest integer divided by -1.
    this.body.push(b).with(OP.eq, -1).begin(OP.if, "i32");
    this.body.push(0).with(OP.sub, a).op(OP.else).push(a).with(OP.divS, b).end();
    return this.result("i32");
  }

  and(a: WasmValue, b: WasmValue): WasmValue {
    const x = this.ranges.of(a);
    const y = this.ranges.of(b);
    const most = Math.min(x.least >= 0 ? x.most : Infinity, y.least >= 0 ? y.most : Infinity);
    return this.ranges.set(this.binary(OP.and, a, b), 0, most);
  }
  or(a: WasmValue, b: WasmValue): WasmValue {
    return typeof a === "number" && typeof b === "number" ? a | b : this.binary(OP.or, a, b);
  }
  xor(a: WasmValue, b: WasmValue): WasmValue {
    return this.binary(OP.xor, a, b);
  }
  shiftLeft(a: WasmValue, count: WasmValue): WasmValue {
    if (typeof a === "number" && typeof count === "number") return a << count;
    const { least, most } = this.ranges.of(a);
    const shifted = this.binary(OP.shl, a, count);
    if (typeof count !== "number") return shifted;
    return this.ranges.set(shifted, least * 2 ** (count & 31), most * 2 ** (count & 31));
  }
  shiftRight(a: WasmValue, count: WasmValue): WasmValue {
    const shifted = this.binary(OP.shrU, a, count);
    return typeof count === "number" ? this.ranges.set(shifted, 0, -1 >>> count) : shifted;
  }
  shiftRightSigned(a: WasmValue, count: WasmValue): WasmValue {
    const { least, most } = this.ranges.of(a);
    const shifted = this.binary(OP.shrS, a, count);
    return typeof count === "number" ? this.ranges.set(shifted, least >> count, most >> count) : shifted;
  }
  leadingZeros(a: WasmValue): WasmValue {
    return this.unary(OP.clz, a);
  }

  equal(a: WasmValue, b: WasmValue): WasmValue {
    return typeof a === "number" && typeof b === "number" ? Number(a === b) : this.compare(OP.eq, a, b);
  }
  notEqual(a: WasmValue, b: WasmValue): WasmValue {
    return this.compare(OP.ne, a, b);
  }
  less(a: WasmValue, b: WasmValue): WasmValue {
    return this.compare(OP.ltS, a, b);
  }
  lessUnsigned(a: WasmValue, b: WasmValue): WasmValue {
    return this.compare(OP.ltU, a, b);
  }
  not(condition: WasmValue): WasmValue {
    return this.unary(OP.eqz, condition);
  }

  realAdd(a: RealLocal, b: RealLocal): RealLocal {
    return this.realResult("add", a, b);
  }
  realSubtract(a: RealLocal, b: RealLocal): RealLocal {
    return this.realResult("sub", a, b);
  }
  realMultiply(a: RealLocal, b: RealLocal): RealLocal {
    return this.realResult("mul", a, b);
  }
  realDivide(a: RealLocal, b: RealLocal): RealLocal {
    return this.realResult("div", a, b);
  }
  realSquareRoot(a: RealLocal): RealLocal {
    return this.realResult("sqrt", a);
  }
  realEqual(a: RealLocal, b: RealLocal): WasmValue {
    return this.binary(REAL_OP[a.type].eq, a, b);
  }
  realLess(a: RealLocal, b: RealLocal): WasmValue {
    return this.binary(REAL_OP[a.type].lt, a, b);
  }
  realLessOrEqual(a: RealLocal, b: RealLocal): WasmValue {
    return this.binary(REAL_OP[a.type].le, a, b);
  }
  realRound(a: RealLocal, mode: WasmValue): RealLocal {
    if (typeof mode === "number") return this.realResult(ROUNDING_MODES[mode]!, a);
    ROUNDING_MODES.forEach((rounding, i) => {
      this.body.push(a).op(REAL_OP[a.type][rounding]);
      if (i > 0) this.body.push(mode).with(OP.ne, i).op(OP.select);
    });
    return this.result(a.type);
  }
  fromInteger(a: WasmValue): RealLocal {
    this.body.with(OP.f64FromInt, a);
    return this.result("f64");
  }
  toIntegerSaturating(a: RealLocal): WasmValue {
    this.body.with(OP.prefix, a).op(REAL_OP[a.type].truncate);
    return this.result("i32");
  }
  toInteger(a: RealLocal, rounding: Rounding): WasmValue {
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

  protected realResult(name: keyof (typeof REAL_OP)["f32"], a: RealLocal, b?: RealLocal): RealLocal {
    this.body.push(a);
    if (b) this.body.push(b);
    this.body.op(REAL_OP[a.type][name]);
    return this.result(a.type);
  }

  /** Takes the top of the stack into a local, so that a definition may use a value any number of times. */
  protected result<Type extends ValueType>(type: Type): Local<Type> {
    const local = (this.temporaries[type][this.inUse[type]++] ??= this.body.local(type));
    this.body.set(local);
    this.ranges.forget(local);
    return local;
  }

  private unary(code: number, a: WasmValue): WasmValue {
    this.body.with(code, a);
    return this.result("i32");
  }

  private compare(code: number, a: WasmValue, b: WasmValue): WasmValue {
    return this.ranges.set(this.binary(code, a, b), 0, 1);
  }

  private binary(code: number, a: WasmValue, b: WasmValue): Local {
    this.body.push(a).with(code, b);
    return this.result("i32");
  }
}
