// SPIM's timer. Coprocessor 0's Count goes up every 10 milliseconds, and on reaching Compare it sets a bit of Cause.
import { controlSlotOf } from "../../isa/decode.js";
import { CAUSE, COMPARE, COUNT, STATUS } from "../../isa/registers.js";
import type { Program } from "../../program/program.js";
import type { Machine } from "../machine.js";
import type { Restore } from "../storage.js";
import type { Device, DeviceState, Wiring } from "./device.js";

const TICK_MILLISECONDS = 10;
/** The same bit of Status masks it. */
const INTERRUPT_BIT = 0x8000;

const isTimerSlot = (slot: number | undefined): boolean => slot === COUNT || slot === COMPARE;

function namesTimer({ text, kernelText }: Program): boolean {
  return [text, kernelText].some(({ words }) => words.some((word) => isTimerSlot(controlSlotOf(word))));
}

export class Timer implements Device {
  readonly range = { start: 0, size: 0 };
  private isNamed: boolean | undefined;
  /** How many ticks Count has been given. */
  private ticks = 0;

  constructor(
    private readonly machine: Machine,
    private readonly wiring: Wiring,
  ) {}

  /** Reading Count is no access to memory, so the code is searched. The timer is still for a program that cannot tell. */
  get isUsed(): boolean {
    return (this.isNamed ??= namesTimer(this.machine.program));
  }

  get keepsTime(): boolean {
    return this.isUsed;
  }

  /** It interrupts again and again until the handler clears the bit, by writing Compare or Cause. */
  get nextEvent(): number {
    const { registers } = this.machine;
    return (registers[CAUSE]! & registers[STATUS]! & INTERRUPT_BIT) !== 0 && this.isUsed ? 0 : Infinity;
  }

  setControl(slot: number, value: number): void {
    const { registers } = this.machine;
    if (isTimerSlot(slot)) registers[slot] = value;
    if (slot === COMPARE) registers[CAUSE]! &= ~INTERRUPT_BIT;
    if (slot === CAUSE) this.machine.leaveEngine();
  }

  catchUp(): number {
    if (!this.isUsed) return Infinity;
    const { registers } = this.machine;
    const ticks = Math.floor(this.wiring.clock.now / TICK_MILLISECONDS);
    const passed = ticks - this.ticks;
    if ((registers[COMPARE]! - registers[COUNT]! - 1) >>> 0 < passed) registers[CAUSE]! |= INTERRUPT_BIT;
    registers[COUNT]! += passed;
    this.ticks = ticks;
    return this.wiring.clock.stepAt((ticks + 1) * TICK_MILLISECONDS);
  }

  interrupt(): number {
    return INTERRUPT_BIT;
  }

  save(): Restore {
    const { ticks } = this;
    return () => (this.ticks = ticks);
  }

  /** Its registers are shown with coprocessor 0's others. */
  state(): DeviceState {
    return {};
  }
}
