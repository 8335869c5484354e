// Keeps registers in locals. A write reaches the register file before the next jump or check, so that an exit has
// nothing to save. Only an innermost loop holds some back for longer, and stores them on its ways out.
import type { Decoded } from "../../isa/decode.js";
import { effectsOf, type View } from "../../isa/effects.js";
import { CONTROL, FLOAT, HI, ZERO } from "../../isa/registers.js";
import { AREA } from "../../machine/storage.js";
import { ACCESS } from "../emitting/emitter.js";
import { ValueRanges } from "../emitting/value-ranges.js";
import { type FunctionBody, type Local, type WasmValue } from "../emitting/wasm.js";

/** A bit for each local that is up to date at some point of the code. Where paths meet, it is the bits of both. */
export type Fresh = bigint;
export const EVERYTHING: Fresh = -1n;

/** About as many as the host has registers to spare. Past that, V8 would keep them in memory anyway. */
const MOST_IN_REGISTERS = 7;

interface Cached {
  readonly slot: number;
  readonly view: View;
  readonly local: Local;
  readonly bit: Fresh;
}

/** `frame` is not the register's value but where in the buffer it points, once that has been checked. */
type Views = Record<View | "frame", Cached | undefined>;

const isFloat = (slot: number): boolean => slot >= FLOAT && slot < CONTROL;

export class RegisterCache {
  fresh: Fresh = 0n;
  readonly ranges = new ValueRanges();
  private readonly slots = new Map<number, Views>();
  private readonly all: Cached[] = [];
  private readonly unstored: Cached[] = [];
  private held: readonly Cached[] = [];

  constructor(private readonly body: FunctionBody) {}

  /** A constant, if the register is known to hold one. */
  valueOf(slot: number): WasmValue {
    if (slot === ZERO) return 0;
    const local = this.read(slot, "bits");
    const { least, most } = this.ranges.of(local);
    return least === most ? least : local;
  }

  read(slot: number, view: View): Local {
    return this.load(this.cached(slot, view));
  }

  write(slot: number, view: View, value: WasmValue): void {
    if (slot === ZERO) return;
    const cached = this.cached(slot, view);
    this.body.push(value).set(cached.local);
    this.ranges.copy(value, cached.local);
    this.forgetOtherViews(slot);
    if (view === "double") this.forgetOtherViews(slot + 1);
    this.fresh |= cached.bit;
    // The other views of a real are read from the register file.
    if (isFloat(slot)) this.store(cached);
    else if (!this.unstored.includes(cached) && !this.held.includes(cached)) this.unstored.push(cached);
    if (this.unstored.length > MOST_IN_REGISTERS) this.store(this.unstored.shift()!);
  }

  /** Whether it is known to hold only 0 or 1, as after `slt`. */
  isFlag(slot: number): boolean {
    const { local, bit } = this.cached(slot, "bits");
    const { least, most } = this.ranges.of(local);
    return (this.fresh & bit) !== 0n && least === 0 && most === 1;
  }

  /** Its value need not be stored, since it will be written again before any way out. */
  abandon(slot: number): void {
    const index = this.unstored.indexOf(this.cached(slot, "bits"));
    if (index >= 0) this.unstored.splice(index, 1);
  }

  /** Where in the buffer a register points. `find` is called to set that, unless it is still known. */
  frameOf(slot: number, find: (local: Local) => void): Local {
    const { local, bit } = (this.viewsOf(slot).frame ??= this.allocate(slot, "bits"));
    if ((this.fresh & bit) === 0n) find(local);
    this.fresh |= bit;
    return local;
  }

  /** Brings the register file up to date, but for what a loop holds. */
  commit(): void {
    while (this.unstored.length > 0) this.store(this.unstored.pop()!);
  }

  storeHeld(): void {
    for (const cached of this.held) this.store(cached);
  }

  /** Something else has changed the register file. */
  forgetAll(): void {
    this.fresh = 0n;
    for (const cached of this.held) this.load(cached);
  }

  /** Loads those of `wanted` that are not fresh. */
  refresh(wanted: Fresh): void {
    const missing = wanted & ~this.fresh;
    if (missing !== 0n) for (const cached of this.all) if ((missing & cached.bit) !== 0n) this.load(cached);
  }

  /** Loads the registers that carry values into an innermost loop or round it, and returns them. */
  enterLoop(instructions: readonly (Decoded | undefined)[]): Fresh {
    const [carried, written] = [new Set<Cached>(), new Set<Cached>()];
    for (const decoded of instructions) {
      const effects = decoded && effectsOf(decoded);
      if (!effects || effects.isSyscall || effects.transfer?.kind === "call") return 0n;
      for (const { slot, view } of effects.inputs)
        if (slot !== ZERO && !written.has(this.cached(slot, view))) carried.add(this.cached(slot, view));
      for (const { slot, view } of effects.writes) if (slot !== ZERO) written.add(this.cached(slot, view));
    }
    // Every `mul` writes HI, which is seldom read, so it is not worth one of the host's registers.
    const mayHold = [...written].filter(({ slot }) => !isFloat(slot) && slot !== HI);
    const passing = mayHold.filter((cached) => !carried.has(cached));
    const room = Math.max(0, MOST_IN_REGISTERS - carried.size);
    this.held = [...mayHold.filter((cached) => carried.has(cached)), ...passing.slice(0, room)];
    const wanted = [...carried, ...this.held].reduce((bits, { bit }) => bits | bit, 0n);
    this.refresh(wanted);
    return wanted;
  }

  leaveLoop(): void {
    this.held = [];
  }

  private load({ slot, view, local, bit }: Cached): Local {
    if ((this.fresh & bit) !== 0n) return local;
    this.body.loadFixed(local, AREA.registers + 4 * slot, ACCESS[view].load);
    this.fresh |= bit;
    this.ranges.forget(local);
    return local;
  }

  private store({ slot, view, local }: Cached): void {
    this.body.storeFixed(local, AREA.registers + 4 * slot, ACCESS[view].store);
  }

  private forgetOtherViews(slot: number): void {
    const views = this.viewsOf(slot);
    this.forget(views.frame);
    if (!isFloat(slot)) return;
    this.forget(views.bits);
    this.forget(views.single);
    this.forget(this.viewsOf(slot & ~1).double);
  }

  private forget(cached: Cached | undefined): void {
    if (cached !== undefined) this.fresh &= ~cached.bit;
  }

  private cached(slot: number, view: View): Cached {
    return (this.viewsOf(slot)[view] ??= this.allocate(slot, view));
  }

  private viewsOf(slot: number): Views {
    let views = this.slots.get(slot);
    if (views === undefined)
      this.slots.set(slot, (views = { bits: undefined, single: undefined, double: undefined, frame: undefined }));
    return views;
  }

  private allocate(slot: number, view: View): Cached {
    const cached = { slot, view, local: this.body.local(ACCESS[view].type), bit: 1n << BigInt(this.all.length) };
    this.all.push(cached);
    return cached;
  }
}
