// Emits a region's instructions, whose registers, offsets and targets are all known.
import { jumpsToRegister, type Decoded } from "../../isa/decode.js";
import { constantTerm, effectsOf, type View } from "../../isa/effects.js";
import { RA } from "../../isa/registers.js";
import type { Access } from "../../machine/trap.js";
import type { BufferPlace } from "../emitting/addresses.js";
import { ACCESS, Emitter, type EmitterOptions, type Expectations } from "../emitting/emitter.js";
import { OP, type FunctionBody, type Local, type WasmValue } from "../emitting/wasm.js";
import type { TextProfile } from "../profile.js";
import { HANDLER } from "../stepper/tables.js";
import type { Text } from "../text.js";
import type { Addressing } from "./addressing.js";
import type { RegionFlow } from "./flow.js";
import { pushEntryWord } from "./linkage.js";
import { isHarmless } from "./predication.js";
import type { RegisterCache } from "./register-cache.js";

/** A write to a register that has not been made yet. */
export interface HeldWrite {
  readonly slot: number;
  readonly view: View;
  readonly value: Local;
}

/** A branch is taken if `value` is not 0 or, if it `isInverted`, if it is. */
export interface Test {
  readonly value: Local;
  isInverted: boolean;
}

/** Which of 0 and 1 in `rs` has the branch taken, if one does and the other does not. */
function flagThatTakes(branch: Decoded): number | undefined {
  const ways = [0, 1].map(
    (flag) => effectsOf(branch, (slot) => constantTerm(slot === branch.rs ? flag : undefined)).happens,
  );
  return ways.includes("always") && ways.includes("never") ? ways.indexOf("always") : undefined;
}

export class RegionEmitter extends Emitter {
  private holdsBack = false;
  private held: HeldWrite | undefined;
  /** While there is one, a write is made only if it is not 0. */
  private predicate: WasmValue | undefined;
  /** While there is one, a branch only fills it in. */
  private test: Test | undefined;

  constructor(
    body: FunctionBody,
    private readonly cache: RegisterCache,
    private readonly flow: RegionFlow,
    private readonly addressing: Addressing,
    text: Text,
    private readonly profile: TextProfile | undefined,
    options: EmitterOptions & Expectations,
  ) {
    super(body, flow, cache.ranges, text, options);
  }

  /** If it `holdsBack`, the instruction's write is returned instead of being made. */
  emit(decoded: Decoded, holdsBack: boolean): HeldWrite | undefined {
    this.holdsBack = holdsBack;
    decoded.run(this, decoded);
    const { held } = this;
    [this.holdsBack, this.held] = [false, undefined];
    return held;
  }

  /** Emits a branch's test, and no jump. */
  emitTest(branch: Decoded): Test {
    const test = (this.test = { value: this.body.local("i32"), isInverted: false });
    this.emit(branch, false);
    this.test = undefined;
    return test;
  }

  /** Keeps the registers that `write` changes as they were, if the branch is taken. */
  undoIf(test: Test, slots: readonly number[], write: () => void): void {
    const { body } = this;
    const kept = slots.map((slot) => {
      const before = body.local("i32");
      body.push(this.reg(slot)).set(before);
      return { slot, before };
    });
    write();
    for (const { slot, before } of kept) this.set(slot, this.choose(test, before, this.reg(slot)));
  }

  choose({ value, isInverted }: Test, taken: WasmValue, notTaken: WasmValue): Local {
    this.body
      .push(isInverted ? notTaken : taken)
      .push(isInverted ? taken : notTaken)
      .with(OP.select, value);
    return this.result("i32");
  }

  release({ slot, view, value }: HeldWrite): void {
    this.cache.write(slot, view, value);
  }

  constant(value: number): WasmValue {
    return value;
  }
  reg(slot: number): WasmValue {
    return this.cache.valueOf(slot);
  }

  override when(condition: WasmValue, action: () => void): void {
    if (condition === 0 || !isHarmless(this.text.fetch(this.flow.position))) return super.when(condition, action);
    this.predicate = condition;
    action();
    this.predicate = undefined;
  }
  override branch(condition: WasmValue, target: number): void {
    if (this.test) return void this.body.push(condition).set(this.test.value);
    const decoded = this.text.fetch(this.flow.position)!;
    const flag = this.cache.isFlag(decoded.rs) ? flagThatTakes(decoded) : undefined;
    if (flag === undefined) return super.branch(condition, target);
    // Each way sets the flag as a constant. Its comparison then has one use, which the host joins to the branch.
    this.cache.abandon(decoded.rs);
    this.when(condition, () => {
      this.set(decoded.rs, flag);
      this.jump(target);
    });
    this.set(decoded.rs, 1 - flag);
  }
  // A choice can be made on a difference itself, sooner than on a 0 or 1 that is worked out from it.
  override equal(a: WasmValue, b: WasmValue): WasmValue {
    if (!this.test) return super.equal(a, b);
    this.test.isInverted = true;
    return this.xor(a, b);
  }
  override notEqual(a: WasmValue, b: WasmValue): WasmValue {
    return this.test ? this.xor(a, b) : super.notEqual(a, b);
  }

  jump(target: number): void {
    const position = this.text.positionOf(target);
    if (position === undefined) this.flow.bail();
    else this.flow.jumpTo(position);
  }
  call(target: WasmValue, link: number): void {
    const { flow, text, profile } = this;
    // A register may be known to hold a constant, but the flow has no way ready for that.
    const isFixed = typeof target === "number" && !jumpsToRegister(text.segment.words[flow.position]!);
    if (isFixed && text.positionOf(target) === undefined) return flow.bail();
    const entry = isFixed ? undefined : this.findEntry(target);
    this.link(link, this.returnAddress, target);
    if (profile) flow.callTo(entry?.position ?? text.positionOf(Number(target))!, profile.tables.arrivals);
    else if (entry) flow.jumpToEntry(entry.position, entry.word);
    else this.jump(Number(target));
  }
  linkOnly(link: number): void {
    this.set(link, this.returnAddress);
  }
  skipSlot(): void {
    if (this.text.delay > 0) this.flow.skipNext();
  }
  jumpRegister(slot: number): void {
    const { flow } = this;
    const target = this.reg(slot);
    const isReturn = slot === RA;
    const pop = (): void => this.popCall();
    if (isReturn) flow.bailIf(() => this.pushNewestCall().with(OP.ne, target));
    if (isReturn && this.profile) {
      const position = this.positionIn(target);
      this.requireSteppable(position, this.profile);
      pop();
      return flow.returnTo(position);
    }
    flow.jumpIfExpected(target, isReturn ? pop : undefined);
    const { position, word } = this.findEntry(target);
    if (isReturn) pop();
    else {
      this.pushNewestCall().with(OP.eq, target);
      flow.conditionally(pop);
    }
    flow.jumpToEntry(position, word);
  }

  protected read(slot: number, view: View): Local {
    return this.cache.read(slot, view);
  }

  protected write(slot: number, view: View, value: WasmValue): void {
    if (this.predicate !== undefined) {
      const before = this.reg(slot);
      this.body.push(value).push(before).with(OP.select, this.predicate);
      return this.cache.write(slot, view, this.result("i32"));
    }
    if (!this.holdsBack) return this.cache.write(slot, view, value);
    this.held = { slot, view, value: this.body.local(ACCESS[view].type) };
    this.body.push(value).set(this.held.value);
  }

  protected locate(base: number, offset: number, width: number, access: Access): BufferPlace {
    return this.addressing.locate(base, offset, width, access);
  }

  private get returnAddress(): number {
    return this.text.addressAt(this.flow.position + this.text.delay + 1);
  }

  /** Makes sure, before anything is changed, that the address is an entry or that the stepper can go on from there. */
  private findEntry(address: WasmValue): { position: Local; word: Local } {
    const { body, flow, profile } = this;
    const position = this.positionIn(address);
    pushEntryWord(body, this.text, position);
    const word = this.result("i32");
    if (profile) {
      body.with(OP.eqz, word);
      flow.conditionally(() => {
        this.requireSteppable(position, profile);
        body.push(position).push(1).access(OP.store8, profile.tables.arrivals);
      });
    } else {
      flow.bailIf(() => body.with(OP.eqz, word));
    }
    return { position, word };
  }

  private requireSteppable(position: Local, { tables }: TextProfile): void {
    this.flow.bailIf(() =>
      this.body.push(position).access(OP.load8U, tables.handlers).with(OP.eq, HANDLER.interpreter),
    );
  }
}
