// The vocabulary of `isa/operations.ts` once more, for the datapath: it changes nothing, and notes what an instruction
// takes from its word and the register file, and what it gives to the register file, memory and the PC.
import type { Decoded } from "../../isa/decode.js";
import type { Operation } from "../../isa/effects.js";
import type { Fields } from "../../isa/instruction.js";
import type { Operations, Signedness, Width } from "../../isa/operations.js";
import { HI, LO } from "../../isa/registers.js";

/** Undefined when there is no run to tell it, or a device has yet to be asked. */
export type WireValue = number | undefined;

/** What an instruction finds as it begins. */
export interface WireInputs {
  readonly address: number;
  readonly returnAddress: number;
  register(slot: number): WireValue;
  /** The aligned word in which an address lies. */
  word(address: number): WireValue;
  allows(access: "load" | "store", address: number): boolean;
}

export interface MemoryAccess {
  readonly kind: "load" | "store";
  readonly address: WireValue;
  readonly width: Width;
  /** It moves the part of a word on one side of the address. */
  readonly isPartial: boolean;
  /** What is read, once extended; or the bits that are written. */
  readonly value: WireValue;
}

/** Stand-ins for two fields, which tell the register file's ports apart even when both name one register. */
const PORT = { rs: -1, rt: -2 };

type Work = (a: number, b: number) => number | boolean;

/** Thrown by an operation for which the drawing has no part. */
export class Undrawn extends Error {}

const undrawn = (): never => {
  throw new Undrawn();
};

// prettier-ignore
export class Wires implements Operations<WireValue, never> {
  readonly ports: { rs?: WireValue; rt?: WireValue } = {};
  /** The fields of the word that the definition asked for. */
  readonly fields = new Set<keyof Fields>();
  readonly operations: Operation[] = [];
  readonly writes = new Map<number, WireValue>();
  usesHiOrLo = false;
  access: MemoryAccess | undefined;
  /** Of a branch, or of a write that may not happen. A test that cannot be worked out is taken to hold. */
  test: { readonly holds: boolean; readonly isKnown: boolean } | undefined;
  jumps: { readonly to: WireValue } | undefined;
  links = false;
  skipsSlot = false;
  fault: "overflow" | "address" | undefined;

  constructor(private readonly decoded: Decoded, private readonly around: WireInputs) {
    const fields = new Proxy<Fields>(decoded, {
      get: (_, name: keyof Fields) => {
        this.fields.add(name);
        return name === "rs" || name === "rt" ? PORT[name] : decoded[name];
      },
    });
    decoded.run(this, fields);
  }

  constant(value: number): WireValue { return value | 0; }
  reg(slot: number): WireValue {
    if (slot === PORT.rs) return (this.ports.rs = this.around.register(this.decoded.rs));
    if (slot === PORT.rt) return (this.ports.rt = this.around.register(this.decoded.rt));
    this.usesHiOrLo = true;
    return this.writes.has(slot) ? this.writes.get(slot) : this.around.register(slot);
  }
  set(slot: number, value: WireValue): void {
    this.usesHiOrLo ||= slot === HI || slot === LO;
    if (!this.fault) this.writes.set(slot === PORT.rt ? this.decoded.rt : slot, value);
  }
  when(condition: WireValue, action: () => void): void { if (this.holds(condition)) action(); }

  add(a: WireValue, b: WireValue): WireValue { return this.work("add", a, b, (x, y) => x + y); }
  subtract(a: WireValue, b: WireValue): WireValue { return this.work("subtract", a, b, (x, y) => x - y); }
  addChecked(a: WireValue, b: WireValue): WireValue { return this.work("add", a, b, (x, y) => this.checked(x + y)); }
  subtractChecked(a: WireValue, b: WireValue): WireValue { return this.work("subtract", a, b, (x, y) => this.checked(x - y)); }
  multiply(a: WireValue, b: WireValue): WireValue { return this.work("multiply", a, b, Math.imul); }
  multiplyHigh(a: WireValue, b: WireValue, sign: Signedness): WireValue {
    return this.work("multiplyHigh", a, b, (x, y) => Number((BigInt(read(x, sign)) * BigInt(read(y, sign))) >> 32n));
  }
  divide(a: WireValue, b: WireValue, sign: Signedness): WireValue { return this.work("divide", a, b, (x, y) => read(x, sign) / read(y, sign)); }
  and(a: WireValue, b: WireValue): WireValue { return this.work("and", a, b, (x, y) => x & y); }
  or(a: WireValue, b: WireValue): WireValue { return this.work("or", a, b, (x, y) => x | y); }
  xor(a: WireValue, b: WireValue): WireValue { return this.work("xor", a, b, (x, y) => x ^ y); }
  shiftLeft(a: WireValue, by: WireValue): WireValue { return this.work("shiftLeft", a, by, (x, y) => x << y); }
  shiftRight(a: WireValue, by: WireValue): WireValue { return this.work("shiftRight", a, by, (x, y) => x >>> y); }
  shiftRightSigned(a: WireValue, by: WireValue): WireValue { return this.work("shiftRightSigned", a, by, (x, y) => x >> y); }
  leadingZeros(a: WireValue): WireValue { return this.work("leadingZeros", a, 0, Math.clz32); }
  equal(a: WireValue, b: WireValue): WireValue { return this.work("equal", a, b, (x, y) => x === y); }
  notEqual(a: WireValue, b: WireValue): WireValue { return this.work("notEqual", a, b, (x, y) => x !== y); }
  less(a: WireValue, b: WireValue): WireValue { return this.work("less", a, b, (x, y) => x < y); }
  lessUnsigned(a: WireValue, b: WireValue): WireValue { return this.work("lessUnsigned", a, b, (x, y) => x >>> 0 < y >>> 0); }
  not(condition: WireValue): WireValue { return known(condition, 0, (x) => x === 0); }

  load(width: Width, sign: Signedness, base: number, offset: number): WireValue {
    const address = this.reach("load", base, offset, width);
    const unused = 32 - 8 * width;
    const atTop = known(this.wordAt(address), address, (word, at) => word << (unused - 8 * (at & 3)));
    const value = known(atTop, unused, (bits, by) => (sign === "signed" ? bits >> by : bits >>> by));
    this.access = { kind: "load", address, width, isPartial: false, value };
    return value;
  }
  store(width: Width, base: number, offset: number, whole: WireValue): void {
    const value = known(whole, 32 - 8 * width, (bits, unused) => (bits << unused) >>> unused);
    this.access = { kind: "store", address: this.reach("store", base, offset, width), width, isPartial: false, value };
  }
  loadAround(base: number, offset: number): WireValue {
    const address = this.reach("load", base, offset, 1);
    this.access = { kind: "load", address, width: 4, isPartial: true, value: this.wordAt(address) };
    return this.access.value;
  }
  storeAround(base: number, offset: number, part: WireValue, mask: WireValue): void {
    const address = this.reach("store", base, offset, 1);
    const kept = known(this.wordAt(address), mask, (word, bits) => word & ~bits);
    const value = known(kept, known(part, mask, (x, y) => x & y), (x, y) => x | y);
    this.access = { kind: "store", address, width: 4, isPartial: true, value };
  }

  jump(to: WireValue): void { this.jumps = { to }; }
  branch(condition: WireValue, target: number): void { if (this.holds(condition)) this.jump(target); }
  call(target: WireValue, link: number): void { this.linkOnly(link); this.jump(target); }
  linkOnly(link: number): void { this.links = true; this.set(link, this.around.returnAddress); }
  jumpRegister(slot: number): void { this.jump(this.reg(slot)); }
  skipSlot(): void { this.skipsSlot = true; }

  peek = undrawn; indexed = undrawn; raise = undrawn; syscall = undrawn; setControl = undrawn; returnFromException = undrawn;
  real = undrawn; setReal = undrawn; toPrecision = undrawn; copyReal = undrawn; loadReal = undrawn; storeReal = undrawn;
  realAdd = undrawn; realSubtract = undrawn; realMultiply = undrawn; realDivide = undrawn; realSquareRoot = undrawn;
  realEqual = undrawn; realLess = undrawn; realLessOrEqual = undrawn; realRound = undrawn;
  fromInteger = undrawn; toIntegerSaturating = undrawn; toInteger = undrawn;

  private work(operation: Operation, a: WireValue, b: WireValue, work: Work): WireValue {
    this.operations.push(operation);
    return known(a, b, work);
  }
  private checked(exact: number): number {
    if (exact !== (exact | 0)) this.fault = "overflow";
    return exact;
  }
  private holds(condition: WireValue): boolean {
    this.test = { holds: condition !== 0, isKnown: condition !== undefined };
    return this.test.holds;
  }
  private reach(access: "load" | "store", base: number, offset: number, width: Width): WireValue {
    const address = known(this.reg(base), offset, (x, y) => x + y);
    if (address !== undefined && (address % width !== 0 || !this.around.allows(access, address))) this.fault = "address";
    return address;
  }
  private wordAt(address: WireValue): WireValue {
    return address === undefined || this.fault ? undefined : this.around.word(address & ~3);
  }
}

function known(a: WireValue, b: WireValue, work: Work): WireValue {
  return a === undefined || b === undefined ? undefined : Number(work(a, b)) | 0;
}

function read(bits: number, sign: Signedness): number {
  return sign === "signed" ? bits : bits >>> 0;
}
