// The operations of `isa/operations.ts`, on plain numbers: the reference for what every instruction does.
import type { Decoded } from "../isa/decode.js";
import { MODE_MASK, ROUNDING_MODES } from "../isa/float-control.js";
import type { Operations, Precision, Raised, Rounding, SignChange, Signedness, Width } from "../isa/operations.js";
import {
  ADDRESS_SUM,
  BAD_ADDRESS,
  CAUSE,
  EPC,
  FCSR,
  RA,
  SLOT_COUNT,
  STATUS,
  STATUS_IN_HANDLER,
  ZERO,
} from "../isa/registers.js";
import { transferSize } from "../program/program.js";
import { LoadDelay } from "./load-delay.js";
import type { Engine, Machine, Watcher } from "./machine.js";
import type { Memory } from "./memory.js";
import { directedProduct, directedQuotient, directedRoot, directedSingle, directedSum, rounded } from "./rounding.js";
import { AREA } from "./storage.js";
import { Trap, type Access } from "./trap.js";

/** The words of a result that is NaN. To MIPS, Java's NaN is one that signals. */
export const NAN_WORDS = {
  mars: { single: [0x7fc0_0000], double: [0, 0x7ff8_0000] },
  chip: { single: [0x7fbf_ffff], double: [-1, 0x7ff7_ffff] },
};
const SIGN = 1 << 31;
export const LARGEST = 0x7fff_ffff;
export const SMALLEST = -0x8000_0000;

export class Interpreter implements Engine, Operations<number, number> {
  private readonly registers: Int32Array;
  private readonly singles: Float32Array;
  private readonly doubles: Float64Array;
  private readonly memory: Memory;
  private readonly delaySlots: boolean;
  private readonly transferSize: number;
  private readonly loadDelay: LoadDelay;
  private nextPc = 0;
  /** For a device that has registers in coprocessor 0. */
  onSetControl: ((slot: number, value: number) => void) | undefined;

  constructor(
    private readonly machine: Machine,
    readonly syscall: () => void,
  ) {
    this.registers = new Int32Array(machine.storage.buffer, AREA.registers, ADDRESS_SUM + 1);
    this.singles = new Float32Array(machine.storage.buffer, AREA.registers, SLOT_COUNT);
    this.doubles = new Float64Array(machine.storage.buffer, AREA.registers, SLOT_COUNT / 2);
    this.memory = machine.memory;
    this.delaySlots = machine.program.delaySlots;
    this.transferSize = transferSize(machine.program);
    this.loadDelay = new LoadDelay(machine);
  }

  advance(): void {
    const { machine } = this;
    if (machine.tracer) return this.advanceWatched();
    while (machine.steps < machine.deadline) this.stepUnwatched();
  }

  advanceWatched(): void {
    const { machine } = this;
    const watchers = machine.tracer ? [...machine.watchers, machine.tracer] : machine.watchers;
    // There is nearly always one, and a loop over it at every step would cost a tenth of the time.
    const watcher = watchers.length === 1 ? watchers[0]! : together(watchers);
    while (machine.steps < machine.deadline) this.stepWatched(watcher);
  }

  step(): void {
    const { tracer } = this.machine;
    if (tracer === undefined) this.stepUnwatched();
    else this.stepWatched(tracer);
  }

  /** For a syscall after which the run goes on elsewhere, as into a signal's handler. */
  divert(address: number | undefined): void {
    if (address !== undefined) this.nextPc = address;
  }

  private stepUnwatched(): void {
    const { machine } = this;
    const decoded = machine.code.fetch(machine.pc);
    if (decoded !== undefined) this.execute(decoded);
    else machine.halt({ kind: "noInstruction" });
  }

  private stepWatched(watcher: Watcher): void {
    const { machine } = this;
    const { pc, steps } = machine;
    const decoded = machine.code.fetch(pc);
    if (decoded === undefined) return machine.halt({ kind: "noInstruction" });
    watcher.before(decoded);
    if (machine.halted !== undefined) return;
    machine.jumped = false;
    this.execute(decoded);
    if (machine.steps !== steps) watcher.after(decoded, pc);
  }

  private execute(decoded: Decoded): void {
    const { machine } = this;
    const { pc, delayedTarget, tripwire } = machine;
    // Comparing with undefined is several times as fast as testing a field for truth.
    const hasTripwire = tripwire !== undefined && decoded.hasTripwire;
    if (hasTripwire && tripwire.before(decoded)) return machine.halt({ kind: "paused" });
    this.nextPc = delayedTarget === undefined ? (pc + 4) | 0 : delayedTarget;
    if (decoded.lateSlot !== ZERO || machine.delayedLoad !== undefined) this.runWithLoadDelay(decoded);
    else decoded.run(this, decoded);
    if (delayedTarget !== undefined && machine.lastJump !== pc) machine.delayedTarget = undefined;
    machine.countStep();
    machine.pc = this.nextPc;
    if (hasTripwire && tripwire.after()) machine.halt(machine.halted ?? { kind: "paused" });
  }

  private runWithLoadDelay(decoded: Decoded): void {
    const slot = decoded.lateSlot;
    const before = this.registers[slot]!;
    decoded.run(this, decoded);
    this.loadDelay.after(decoded, slot, before, this.nextPc);
  }

  constant(value: number): number {
    return value;
  }
  reg(slot: number): number {
    return this.registers[slot]!;
  }
  peek(slot: number): number {
    return this.registers[slot]!;
  }
  set(slot: number, value: number): void {
    if (slot !== ZERO) this.registers[slot] = value;
  }
  when(condition: number, action: () => void): void {
    if (condition !== 0) action();
  }

  add(a: number, b: number): number {
    return (a + b) | 0;
  }
  subtract(a: number, b: number): number {
    return (a - b) | 0;
  }
  addChecked(a: number, b: number): number {
    const sum = (a + b) | 0;
    if (((a ^ sum) & (b ^ sum)) >= 0) return sum;
    if (this.machine.program.harmlessOverflows.has(this.machine.pc >>> 0)) return a;
    throw new Trap({ kind: "overflow" });
  }
  subtractChecked(a: number, b: number): number {
    const difference = (a - b) | 0;
    if (((a ^ b) & (a ^ difference)) >= 0) return difference;
    throw new Trap({ kind: "overflow" });
  }
  multiply(a: number, b: number): number {
    return Math.imul(a, b);
  }
  multiplyHigh(a: number, b: number, signedness: Signedness): number {
    // The product as a double is off by far less than 2^31, so taking away the exact low word leaves the high one.
    const product = signedness === "signed" ? a * b : (a >>> 0) * (b >>> 0);
    return Math.round((product - (Math.imul(a, b) >>> 0)) / 2 ** 32) | 0;
  }
  divide(a: number, b: number, signedness: Signedness): number {
    return (signedness === "signed" ? a / b : (a >>> 0) / (b >>> 0)) | 0;
  }

  and(a: number, b: number): number {
    return a & b;
  }
  or(a: number, b: number): number {
    return a | b;
  }
  xor(a: number, b: number): number {
    return a ^ b;
  }
  shiftLeft(a: number, count: number): number {
    return a << count;
  }
  shiftRight(a: number, count: number): number {
    return (a >>> count) | 0;
  }
  shiftRightSigned(a: number, count: number): number {
    return a >> count;
  }
  leadingZeros(a: number): number {
    return Math.clz32(a);
  }

  equal(a: number, b: number): number {
    return a === b ? 1 : 0;
  }
  notEqual(a: number, b: number): number {
    return a !== b ? 1 : 0;
  }
  less(a: number, b: number): number {
    return a < b ? 1 : 0;
  }
  lessUnsigned(a: number, b: number): number {
    return a >>> 0 < b >>> 0 ? 1 : 0;
  }
  not(condition: number): number {
    return condition === 0 ? 1 : 0;
  }

  load(width: Width, signedness: Signedness, base: number, offset: number): number {
    const value = this.memory.load(this.address(base, offset), width);
    const unused = signedness === "signed" ? 32 - 8 * width : 0;
    return (value << unused) >> unused;
  }
  store(width: Width, base: number, offset: number, value: number): void {
    this.memory.store(this.address(base, offset), width, value);
  }
  indexed(base: number, index: number): number {
    this.registers[ADDRESS_SUM] = this.reg(base) + this.reg(index);
    return ADDRESS_SUM;
  }
  loadAround(base: number, offset: number): number {
    return this.wordAround(this.address(base, offset), "load");
  }
  storeAround(base: number, offset: number, value: number, mask: number): void {
    const address = this.address(base, offset);
    this.memory.store(address & ~3, 4, (this.wordAround(address, "store") & ~mask) | (value & mask));
  }

  jump(target: number): void {
    const { machine } = this;
    machine.lastJump = machine.pc;
    machine.jumped = true;
    if (!this.delaySlots) {
      this.nextPc = target;
      return;
    }
    // The manual leaves a jump in a delay slot undefined. In MARS it only puts off the first jump.
    machine.delayedTarget ??= target;
    this.nextPc = (machine.pc + 4) | 0;
  }
  branch(condition: number, target: number): void {
    if (condition !== 0) this.jump(target);
  }
  call(target: number, link: number): void {
    const returnAddress = (this.machine.pc + this.transferSize) | 0;
    this.set(link, returnAddress);
    this.machine.calls.push(returnAddress, target);
    this.jump(target);
  }
  linkOnly(link: number): void {
    this.set(link, (this.machine.pc + this.transferSize) | 0);
  }
  skipSlot(): void {
    if (this.machine.delayedTarget === undefined) this.nextPc = (this.machine.pc + this.transferSize) | 0;
  }
  jumpRegister(slot: number): void {
    this.machine.calls.noteJump(this.reg(slot), slot === RA);
    this.jump(this.reg(slot));
  }

  real(precision: Precision, slot: number): number {
    return precision === "single" ? this.singles[slot]! : this.doubles[slot >> 1]!;
  }
  /** A double holds enough bits that rounding a single's result twice gives the same as rounding it once. */
  setReal(precision: Precision, slot: number, value: number): void {
    if (Number.isNaN(value))
      this.registers.set(NAN_WORDS[this.machine.program.chipResults ? "chip" : "mars"][precision], slot);
    else if (precision === "single") this.singles[slot] = this.mode === 0 ? value : directedSingle(value, this.mode);
    else this.doubles[slot >> 1] = value;
  }
  /** The rounding mode of arithmetic, where 0 is to the nearest. */
  private get mode(): number {
    const mode = this.registers[FCSR]! & MODE_MASK;
    return mode !== 0 && this.machine.program.chipResults ? mode : 0;
  }
  toPrecision(precision: Precision, a: number): number {
    return precision === "double" ? a : this.mode === 0 ? Math.fround(a) : directedSingle(a, this.mode);
  }
  realAdd(a: number, b: number): number {
    return this.mode === 0 ? a + b : directedSum(a, b, this.mode);
  }
  realSubtract(a: number, b: number): number {
    return this.mode === 0 ? a - b : directedSum(a, -b, this.mode);
  }
  realMultiply(a: number, b: number): number {
    return this.mode === 0 ? a * b : directedProduct(a, b, this.mode);
  }
  realDivide(a: number, b: number): number {
    return this.mode === 0 ? a / b : directedQuotient(a, b, this.mode);
  }
  realSquareRoot(a: number): number {
    return this.mode === 0 ? Math.sqrt(a) : directedRoot(a, this.mode);
  }
  realRound(a: number, mode: number): number {
    return rounded(a, ROUNDING_MODES[mode]!);
  }
  realEqual(a: number, b: number): number {
    return a === b ? 1 : 0;
  }
  realLess(a: number, b: number): number {
    return a < b ? 1 : 0;
  }
  realLessOrEqual(a: number, b: number): number {
    return a <= b ? 1 : 0;
  }
  fromInteger(a: number): number {
    return a;
  }
  toIntegerSaturating(a: number): number {
    return Math.max(SMALLEST, Math.min(LARGEST, a)) | 0;
  }
  toInteger(a: number, rounding: Rounding): number {
    return a >= SMALLEST && a <= LARGEST ? rounded(a, rounding) | 0 : LARGEST;
  }

  copyReal(precision: Precision, to: number, from: number, sign: SignChange): void {
    const { registers } = this;
    const top = precision === "double" ? 1 : 0;
    const word = registers[from + top]!;
    registers[to] = registers[from]!;
    registers[to + top] = sign === "keep" ? word : sign === "flip" ? word ^ SIGN : word & ~SIGN;
  }
  loadReal(precision: Precision, slot: number, base: number, offset: number): void {
    const { registers, memory } = this;
    const at = memory.locate(this.address(base, offset), precision === "double" ? 8 : 4, "load") >> 2;
    registers[slot] = memory.words[at]!;
    if (precision === "double") registers[slot + 1] = memory.words[at + 1]!;
  }
  storeReal(precision: Precision, slot: number, base: number, offset: number): void {
    const { registers, memory } = this;
    const address = this.address(base, offset);
    if (precision === "double") memory.locate(address, 8, "store");
    memory.store(address, 4, registers[slot]!);
    if (precision === "double") memory.store((address + 4) | 0, 4, registers[slot + 1]!);
  }

  raise(reason: Raised): void {
    throw new Trap({ kind: reason });
  }
  setControl(slot: number, value: number): void {
    if (slot === BAD_ADDRESS || slot === STATUS || slot === CAUSE || slot === EPC) this.registers[slot] = value;
    this.onSetControl?.(slot, value);
    // An interrupt may have been waiting for this.
    if (slot === STATUS) this.machine.leaveEngine();
  }
  returnFromException(): void {
    this.setControl(STATUS, this.reg(STATUS) & ~STATUS_IN_HANDLER);
    this.machine.lastJump = this.machine.pc;
    this.machine.delayedTarget = undefined;
    this.nextPc = this.reg(EPC);
  }

  private address(base: number, offset: number): number {
    return (this.registers[base]! + offset) | 0;
  }

  /** Located as a byte, so that a fault names the address that the program gave. */
  private wordAround(address: number, access: Access): number {
    return this.memory.words[this.memory.locate(address, 1, access) >> 2]!;
  }
}

function together(watchers: readonly Watcher[]): Watcher {
  return {
    before: (decoded) => watchers.forEach((watcher) => watcher.before(decoded)),
    after: (decoded, address) => watchers.forEach((watcher) => watcher.after(decoded, address)),
  };
}
