// The operations of `isa/operations.ts` that reach registers, memory and the call stack, as WebAssembly. How operands
// are found, and where control goes, is left to the two kinds of generated code.
import type { View } from "../../isa/effects.js";
import { MODE_MASK } from "../../isa/float-control.js";
import type { Operations, Precision, SignChange, Signedness, Width } from "../../isa/operations.js";
import { A0, ADDRESS_SUM, FCSR, V0 } from "../../isa/registers.js";
import { CALLS_END, RECORD_SIZE, RECORDED, RECORDS_MASK } from "../../machine/call-stack.js";
import { NAN_WORDS } from "../../machine/interpreter.js";
import { AREA } from "../../machine/storage.js";
import type { Access } from "../../machine/trap.js";
import { PRINTS_END } from "../print-queue.js";
import type { Text } from "../text.js";
import { markWritten, type BufferPlace } from "./addresses.js";
import { Arithmetic, type Exits, type RealLocal } from "./arithmetic.js";
import type { ValueRanges } from "./value-ranges.js";
import { OP, REAL_OP, type FunctionBody, type Local, type WasmValue } from "./wasm.js";

// These two are reached like registers.
export const CALL_TOP = (AREA.callTop - AREA.registers) / 4;
const PRINT_TOP = (AREA.printTop - AREA.registers) / 4;

export const ACCESS = {
  bits: { type: "i32", load: OP.load, store: OP.store },
  single: { type: "f32", load: OP.loadF32, store: OP.storeF32 },
  double: { type: "f64", load: OP.loadF64, store: OP.storeF64 },
} as const;

const LOADS = {
  signed: { 1: OP.load8S, 2: OP.load16S, 4: OP.load },
  unsigned: { 1: OP.load8U, 2: OP.load16U, 4: OP.load },
};
const STORES = { 1: OP.store8, 2: OP.store16, 4: OP.store };

export interface EmitterOptions {
  readonly tracksWrites: boolean;
  readonly printingServices: readonly number[];
}

export interface Expectations {
  /** If not, a result that is NaN is left to the interpreter. */
  readonly expectsNaN: boolean;
}

export abstract class Emitter extends Arithmetic implements Operations<WasmValue, RealLocal> {
  constructor(
    body: FunctionBody,
    exits: Exits,
    ranges: ValueRanges,
    protected readonly text: Text,
    private readonly options: EmitterOptions & Expectations,
  ) {
    super(body, exits, ranges);
  }

  abstract constant(value: number): WasmValue;
  abstract reg(slot: number): WasmValue;
  abstract jump(target: number): void;
  abstract call(target: WasmValue, link: number): void;
  abstract linkOnly(link: number): void;
  abstract skipSlot(): void;
  abstract jumpRegister(slot: number): void;
  protected abstract read(slot: number, view: View): Local;
  protected abstract write(slot: number, view: View, value: WasmValue): void;
  protected abstract locate(base: number, offset: number, width: number, access: Access): BufferPlace;

  peek(slot: number): WasmValue {
    return this.reg(slot);
  }
  set(slot: number, value: WasmValue): void {
    this.write(slot, "bits", value);
  }
  when(condition: WasmValue, action: () => void): void {
    if (condition === 0) return;
    this.body.push(condition);
    this.exits.conditionally(action);
  }
  branch(condition: WasmValue, target: number): void {
    this.when(condition, () => this.jump(target));
  }

  load(width: Width, signedness: Signedness, base: number, offset: number): WasmValue {
    const value = this.loadFrom(this.locate(base, offset, width, "load"), LOADS[signedness][width]);
    const count = 2 ** (8 * width);
    const least = signedness === "signed" ? -count / 2 : 0;
    return width === 4 ? value : this.ranges.set(value, least, least + count - 1);
  }
  store(width: Width, base: number, offset: number, value: WasmValue): void {
    this.storeAt(this.locate(base, offset, width, "store"), STORES[width], value);
  }
  indexed(base: number, index: number): number {
    // The trace and the guards know only of a base and an offset.
    const { tracer, code } = this.text.machine;
    if (tracer || code.guarded.length > 0) this.exits.bailIf(() => this.body.push(1));
    this.set(ADDRESS_SUM, this.add(this.reg(base), this.reg(index)));
    return ADDRESS_SUM;
  }
  loadAround(base: number, offset: number): WasmValue {
    return this.loadFrom(this.wordAround(base, offset, "load"), OP.load);
  }
  storeAround(base: number, offset: number, value: WasmValue, mask: WasmValue): void {
    const place = this.wordAround(base, offset, "store");
    const kept = this.and(this.loadFrom(place, OP.load), this.xor(mask, -1));
    this.storeAt(place, OP.store, this.or(kept, this.and(value, mask)));
  }

  real(precision: Precision, slot: number): RealLocal {
    return { type: ACCESS[precision].type, index: this.read(slot, precision).index };
  }
  toPrecision(precision: Precision, value: RealLocal): RealLocal {
    const { type } = ACCESS[precision];
    this.body.push(value);
    if (value.type !== type) this.body.op(type === "f32" ? OP.demote : OP.promote);
    return this.result(type);
  }
  setReal(precision: Precision, slot: number, value: RealLocal): void {
    const { body } = this;
    const { type } = ACCESS[precision];
    const { chipResults } = this.text.machine.program;
    // WebAssembly rounds only to the nearest.
    const control = chipResults ? this.reg(FCSR) : 0;
    if (control !== 0) this.exits.bailIf(() => body.push(control).with(OP.and, MODE_MASK));
    const rounded = this.toPrecision(precision, value);
    // This takes the host one branch, where `!=` takes two.
    const pushIsNaN = (): FunctionBody => body.push(rounded).with(REAL_OP[type].le, rounded).op(OP.eqz);
    if (this.options.expectsNaN) {
      pushIsNaN().begin(OP.if);
      const nan = Int32Array.from(NAN_WORDS[chipResults ? "chip" : "mars"][precision]);
      body.op(REAL_OP[type].const).raw(new Uint8Array(nan.buffer)).set(rounded).end();
    } else {
      this.exits.bailIf(pushIsNaN);
    }
    this.write(slot, precision, rounded);
  }
  copyReal(precision: Precision, to: number, from: number, sign: SignChange): void {
    const value = this.real(precision, from);
    this.write(to, precision, sign === "keep" ? value : this.realResult(sign === "flip" ? "neg" : "abs", value));
  }
  loadReal(precision: Precision, slot: number, base: number, offset: number): void {
    const place = this.locate(base, offset, precision === "double" ? 8 : 4, "load");
    this.body.push(place.local).access(ACCESS[precision].load, place.offset);
    this.write(slot, precision, this.result(ACCESS[precision].type));
  }
  storeReal(precision: Precision, slot: number, base: number, offset: number): void {
    const place = this.locate(base, offset, precision === "double" ? 8 : 4, "store");
    this.storeAt(place, ACCESS[precision].store, this.real(precision, slot));
  }

  raise(): void {
    this.exits.bail();
  }
  syscall(): void {
    const { body, exits } = this;
    const service = this.reg(V0);
    const onlyPrints = this.options.printingServices.reduce<WasmValue>(
      (any, each) => this.or(any, this.equal(service, each)),
      0,
    );
    if (onlyPrints === 0) return exits.delegate();
    const [value, top] = [this.reg(A0), this.reg(PRINT_TOP)];
    const isQueued = this.and(onlyPrints, this.notEqual(top, PRINTS_END));
    this.when(isQueued, () => {
      body.push(top).push(service).access(OP.store, 0).push(top).push(value).access(OP.store, 4);
      this.set(PRINT_TOP, this.add(top, 8));
    });
    this.when(this.not(isQueued), () => exits.delegate());
  }
  setControl(): void {
    this.exits.delegate();
  }
  returnFromException(): void {
    this.exits.delegate();
  }

  /** Makes sure that an address lies in this text. */
  protected positionIn(address: WasmValue): Local {
    const { start, length } = this.text;
    this.body.push(address).with(OP.sub, start).with(OP.rotr, 2);
    const position = this.result("i32");
    this.exits.bailIf(() => this.body.push(position).with(OP.geU, length));
    return position;
  }

  /** All that a call does but jump. */
  protected link(slot: number, returnAddress: WasmValue, routine: WasmValue): void {
    const top = this.add(this.reg(CALL_TOP), 4);
    this.exits.bailIf(() => this.body.push(top).with(OP.eq, CALLS_END));
    this.body.push(top).push(returnAddress).access(OP.store, 0);
    if (this.text.machine.calls.keepsRecords) this.recordCall(top, routine);
    this.set(CALL_TOP, top);
    this.set(slot, returnAddress);
  }

  /** Puts its return address on the stack. */
  protected pushNewestCall(): FunctionBody {
    return this.body.push(this.reg(CALL_TOP)).access(OP.load, 0);
  }

  protected popCall(): void {
    this.set(CALL_TOP, this.add(this.reg(CALL_TOP), -4));
  }

  private recordCall(top: WasmValue, routine: WasmValue): void {
    const record = this.and(this.multiply(this.add(top, -AREA.calls), RECORD_SIZE / 4), RECORDS_MASK);
    [...RECORDED.map((slot) => this.reg(slot)), routine, top].forEach((value, i) => {
      this.body
        .push(record)
        .push(value)
        .access(OP.store, AREA.callRecords + 4 * i);
    });
  }

  private wordAround(base: number, offset: number, access: Access): BufferPlace {
    const place = this.locate(base, offset, 1, access);
    this.body.push(place.local).with(OP.add, place.offset).with(OP.and, ~3);
    return { local: this.result("i32"), offset: 0 };
  }

  private loadFrom(place: BufferPlace, code: number): Local {
    this.body.push(place.local).access(code, place.offset);
    return this.result("i32");
  }

  private storeAt(place: BufferPlace, code: number, value: WasmValue): void {
    this.body.push(place.local).push(value).access(code, place.offset);
    if (this.options.tracksWrites) markWritten(this.body, place);
  }
}
