// Writes each instruction of a region, with whatever the one before it has left undone.
//
// A branch's delay slot is written twice: on the way to the target, and in its own place, where it is an ordinary
// instruction for a branch that was not taken or a jump that lands on it. A load's value waits in a local while the next
// instruction reads the old one. Neither costs anything unless the code is left in the slot.
import { isGuardedBy } from "../../machine/code.js";
import { isTransfer, type Decoded } from "../../isa/decode.js";
import { effectsOf, slotsOf } from "../../isa/effects.js";
import { isLate } from "../../machine/load-delay.js";
import { AREA } from "../../machine/storage.js";
import { LATE } from "../../machine/trace.js";
import { ACCESS } from "../emitting/emitter.js";
import { OP, type FunctionBody, type WasmValue } from "../emitting/wasm.js";
import type { Observations } from "../observations.js";
import type { Text } from "../text.js";
import type { Addressing } from "./addressing.js";
import type { RegionFlow } from "./flow.js";
import { shortSkipAt } from "./predication.js";
import type { HeldWrite, RegionEmitter } from "./region-emitter.js";
import type { TraceWriter } from "./tracing.js";

export class InstructionWriter {
  /** What the previous instruction loaded, if the current one goes without it. */
  private arriving: HeldWrite | undefined;

  constructor(
    private readonly body: FunctionBody,
    private readonly flow: RegionFlow,
    private readonly emitter: RegionEmitter,
    private readonly addressing: Addressing,
    private readonly trace: TraceWriter | undefined,
    private readonly text: Text,
    private readonly observations: Observations,
  ) {
    flow.beforeJump = (target) => {
      trace?.taken();
      if (text.delay > 0) this.writeSlot(target);
    };
  }

  /** The instruction at the flow's position, in its own place. */
  write(): void {
    const { flow, text } = this;
    const decoded = text.fetch(flow.position);
    this.emitter.beginInstruction();
    if (decoded === undefined) return flow.bail();
    if (this.writeShortSkip(decoded)) return;
    const late = this.isLate(decoded, flow.position + 1);
    const isDelegated = this.needsInterpreter(decoded) || (late && !flow.isOnlyWayToNext());
    if (isDelegated) flow.delegate();
    this.awaitLoad(isDelegated ? undefined : this.translate(decoded, late));
  }

  /** Returns whether the instruction was one. Only a profile shows that what it skips is ever run. */
  private writeShortSkip(branch: Decoded): boolean {
    const { body, flow, emitter, text } = this;
    if (!this.observations.profile || this.arriving || branch.hasTripwire) return false;
    const following = shortSkipAt(text, flow.position);
    if (!following || !flow.isFollowedInOrder(following.length)) return false;
    const emitNext = (decoded: Decoded): void => {
      flow.position++;
      emitter.beginInstruction();
      emitter.emit(decoded, false);
    };
    const test = emitter.emitTest(branch);
    const skipped = following.splice(text.delay);
    following.forEach(emitNext);
    const changed = slotsOf(skipped.flatMap((decoded) => effectsOf(decoded).writes));
    emitter.undoIf(test, changed, () => skipped.forEach(emitNext));
    const uncounted = emitter.choose(test, skipped.length, 0);
    body.increase(flow.fuel, uncounted);
    flow.goOn();
    return true;
  }

  /** The emitter's temporaries are not given back first, since the jump still needs its own. */
  private writeSlot(target: WasmValue): void {
    const { body, flow, text, arriving } = this;
    this.finishLoad(text.fetch(flow.position)!);
    this.arriving = undefined;
    flow.noteDelayed = () => body.push(0).push(target).with(OP.add, 1).access(OP.store, AREA.delayedTarget);
    const decoded = flow.moveToSlot() ? text.fetch(flow.position) : undefined;
    if (decoded === undefined || isTransfer(decoded)) flow.bail();
    else if (this.needsInterpreter(decoded) || this.isLate(decoded, target)) flow.delegate();
    else this.translate(decoded, false);
    this.arriving = arriving;
  }

  /** Returns what a `late` load has yet to write. */
  private translate(decoded: Decoded, late: boolean): HeldWrite | undefined {
    const { emitter, trace } = this;
    const guards = this.text.machine.code.guarded.filter((guard) => isGuardedBy(guard, decoded));
    this.addressing.guard(decoded.rs, decoded.signed, guards);
    trace?.before(decoded, late ? LATE : 0);
    const held = emitter.emit(decoded, late);
    this.finishLoad(decoded, held);
    trace?.after(decoded);
    return this.flow.reachable ? held : undefined;
  }

  private needsInterpreter(decoded: Decoded): boolean {
    const { text, arriving } = this;
    const { position } = this.flow;
    // An `lwr` may have the old value for its base, and the new one to merge with.
    if (arriving && arriving.slot === decoded.lateSlot && effectsOf(decoded).access?.side) return true;
    return text.machine.code.tripwired.has(text.addressAt(position)) || this.observations.reachesDevices(position);
  }

  /** If it cannot be known what runs `next`, any load may be late. */
  private isLate(decoded: Decoded, next: WasmValue): boolean {
    const { text } = this;
    if (!decoded.isLoad || text.machine.program.isa !== "r2000") return false;
    return typeof next !== "number" || isLate(decoded, text.fetch(next));
  }

  private awaitLoad(load: HeldWrite | undefined): void {
    const { body } = this;
    this.arriving = load;
    this.flow.noteDelayed =
      load &&
      (() =>
        body
          .storeFixed(load.slot, AREA.delayedSlot)
          .storeFixed(load.value, AREA.delayedValue, ACCESS[load.view].store));
  }

  /** Of two writes to one register, the later instruction's stands, unless that is `held` back in its turn. */
  private finishLoad(reader: Decoded, held?: HeldWrite): void {
    const { arriving } = this;
    if (!arriving || !this.flow.reachable) return;
    if (held || !slotsOf(effectsOf(reader).writes).includes(arriving.slot)) this.emitter.release(arriving);
  }
}
