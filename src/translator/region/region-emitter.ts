// Emits a region's instructions, whose registers, offsets and targets are all known.
import { jumpsToRegister } from "../../isa/decode.js";
import type { View } from "../../isa/effects.js";
import { A0, RA, V0 } from "../../isa/registers.js";
import type { Machine } from "../../machine/machine.js";
import { AREA } from "../../machine/storage.js";
import { Emitter, PRINT_TOP, type EmitterOptions } from "../emitting/emitter.js";
import type { Place } from "../emitting/places.js";
import { OP, type FunctionBody, type Local, type Value } from "../emitting/wasm.js";
import { addressAt, positionOf } from "../partition.js";
import { PRINTS_END } from "../print-queue.js";
import type { Addressing } from "./addressing.js";
import type { Flow } from "./flow.js";
import type { RegisterCache } from "./register-cache.js";

export class RegionEmitter extends Emitter {
  constructor(
    body: FunctionBody,
    private readonly cache: RegisterCache,
    private readonly flow: Flow,
    private readonly addressing: Addressing,
    machine: Machine,
    options: EmitterOptions,
  ) {
    super(body, flow, cache.bounds, machine, options);
  }

  constant(value: number): Value {
    return value;
  }
  reg(slot: number): Value {
    return this.cache.valueOf(slot);
  }

  jump(target: number): void {
    const position = positionOf(this.machine, target);
    if (position === undefined) this.flow.bail();
    else this.flow.jumpTo(position);
  }
  call(target: Value, link: number): void {
    const { flow, machine } = this;
    // A register may be known to hold a constant, but the flow has no way ready for that.
    const isFixed = typeof target === "number" && !jumpsToRegister(machine.program.text.words[flow.position]!);
    if (isFixed && positionOf(machine, target) === undefined) return flow.bail();
    const entry = isFixed ? undefined : this.findEntry(target);
    this.link(link, addressAt(machine, flow.position + 1), target);
    if (entry) flow.jumpToEntry(entry.position, entry.word);
    else this.jump(Number(target));
  }
  jumpRegister(slot: number): void {
    const { flow } = this;
    const target = this.reg(slot);
    const isReturn = slot === RA;
    const pop = (): void => this.popCall();
    if (isReturn) flow.bailIf(() => this.pushNewestCall().with(OP.ne, target));
    flow.jumpIfExpected(target, isReturn ? pop : undefined);
    const { position, word } = this.findEntry(target);
    if (isReturn) pop();
    else {
      this.pushNewestCall().with(OP.eq, target);
      flow.conditionally(pop);
    }
    flow.jumpToEntry(position, word);
  }

  syscall(): void {
    const { body, flow } = this;
    const service = this.reg(V0);
    const onlyPrints = this.options.printingServices.reduce<Value>(
      (any, each) => this.or(any, this.equal(service, each)),
      0,
    );
    if (onlyPrints === 0) return flow.delegate();
    const [value, top] = [this.reg(A0), this.reg(PRINT_TOP)];
    const isQueued = this.and(onlyPrints, this.notEqual(top, PRINTS_END));
    this.when(isQueued, () => {
      body.push(top).push(service).access(OP.store, 0).push(top).push(value).access(OP.store, 4);
      this.set(PRINT_TOP, this.add(top, 8));
    });
    this.when(this.not(isQueued), () => flow.delegate());
  }

  protected read(slot: number, view: View): Local {
    return this.cache.read(slot, view);
  }

  protected write(slot: number, view: View, value: Value): void {
    this.cache.write(slot, view, value);
  }

  protected locate(base: number, offset: number, width: number): Place {
    return this.addressing.locate(base, offset, width);
  }

  /** Makes sure that the address is an entry, before anything is changed. */
  private findEntry(address: Value): { position: Local; word: Local } {
    const { body, flow } = this;
    const position = this.positionIn(address);
    body.push(position).with(OP.shl, 2).access(OP.load, AREA.text);
    const word = this.result("i32");
    flow.bailIf(() => body.with(OP.eqz, word));
    return { position, word };
  }
}
