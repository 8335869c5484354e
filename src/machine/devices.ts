// MARS's memory-mapped keyboard and display. Their time is counted in instructions, so a run can be repeated exactly.
import { STATUS, STATUS_IN_HANDLER, STATUS_INTERRUPTS_ENABLED } from "../isa/registers.js";
import type { Machine } from "./machine.js";
import type { Device } from "./memory.js";
import { AREA, type Restore } from "./storage.js";
import { Blocked, endOfInput } from "./trap.js";

const [KEYBOARD_CONTROL, KEYBOARD_DATA, DISPLAY_CONTROL, DISPLAY_DATA] = [0, 1, 2, 3];
const READY = 1;
const INTERRUPT_ENABLED = 2;
const KEYBOARD_CAUSE = 0x100;
const DISPLAY_CAUSE = 0x200;
const FORM_FEED = 12;
const BELL = 7;

const DISPLAY_DELAY = 5;
/** Piped keys are all there at once. This gives the main program time for each before the next interrupts. */
const KEY_INTERVAL = 20_000;

// A loop this short, with no syscall, that comes round to the same registers, can only be waiting for a key.
const LONGEST_IDLE_LOOP = 5;
const POLLS_BEFORE_IDLE_CHECK = 1000;

export interface Screen {
  /** On a terminal, the display's codes to clear it and to move the cursor become the terminal's own. */
  isTerminal(): boolean;
}

export class Devices implements Device {
  private readonly registers: Int32Array;
  private keyInterruptAt = Infinity;
  private displayInterruptAt = Infinity;
  private keyboardInterrupts = false;
  private lastPoll = 0;
  private tightPolls = 0;
  private idleState = "";

  constructor(
    private readonly machine: Machine,
    private readonly screen: Screen,
  ) {
    this.registers = new Int32Array(machine.storage.buffer, AREA.devices, 4);
  }

  beforeLoad(offset: number): void {
    const { registers, machine } = this;
    const register = offset >> 2;
    machine.memory.markWritten(AREA.devices);
    if (register === KEYBOARD_CONTROL) {
      const ready = machine.input.hasKey();
      if (!ready) this.noticeIdleLoop();
      registers[register] = (registers[register]! & INTERRUPT_ENABLED) | (ready ? READY : 0);
    } else if (register === KEYBOARD_DATA && machine.input.hasKey()) {
      registers[register] = machine.input.readKey("poll") ?? 0;
      this.expectKey();
    } else if (register === DISPLAY_CONTROL) {
      registers[register] = (registers[register]! & INTERRUPT_ENABLED) | READY;
    }
  }

  afterStore(offset: number): void {
    const { registers, machine } = this;
    if (offset === 4 * KEYBOARD_CONTROL) {
      const wanted = (registers[KEYBOARD_CONTROL]! & INTERRUPT_ENABLED) !== 0;
      if (wanted === this.keyboardInterrupts) return;
      this.keyboardInterrupts = wanted;
      this.keyInterruptAt = Infinity;
      this.expectKey();
    } else if (offset === 4 * DISPLAY_DATA) {
      this.display(registers[DISPLAY_DATA]!);
      if ((registers[DISPLAY_CONTROL]! & INTERRUPT_ENABLED) === 0) return;
      this.displayInterruptAt = machine.steps + 1 + DISPLAY_DELAY;
      machine.leaveEngine();
    }
  }

  /** Takes an interrupt if one is due. Returns the step at which to be asked again. */
  interrupt(): number {
    const { machine } = this;
    const dueAt = Math.min(this.keyInterruptAt, this.displayInterruptAt);
    const status = machine.registers[STATUS]! & (STATUS_INTERRUPTS_ENABLED | STATUS_IN_HANDLER);
    if (dueAt === Infinity || status !== STATUS_INTERRUPTS_ENABLED || !machine.hasHandler) return Infinity;
    if (dueAt > machine.steps) return dueAt;
    if (machine.delayedTarget !== undefined) return machine.steps + 1;

    if (this.displayInterruptAt <= machine.steps) {
      this.displayInterruptAt = Infinity;
      machine.enterHandler(DISPLAY_CAUSE);
    } else if (machine.input.hasKey()) {
      this.keyInterruptAt = Infinity;
      machine.enterHandler(KEYBOARD_CAUSE);
    } else {
      return this.displayInterruptAt;
    }
    return Infinity;
  }

  save(): Restore {
    const { keyInterruptAt, displayInterruptAt, keyboardInterrupts, lastPoll, tightPolls, idleState } = this;
    return () =>
      Object.assign(this, { keyInterruptAt, displayInterruptAt, keyboardInterrupts, lastPoll, tightPolls, idleState });
  }

  private expectKey(): void {
    if (!this.keyboardInterrupts) return;
    this.keyInterruptAt = this.machine.steps + KEY_INTERVAL;
    this.machine.leaveEngine();
  }

  private display(word: number): void {
    const { machine } = this;
    const byte = word & 0xff;
    if (byte === FORM_FEED && this.screen.isTerminal()) machine.output.printAscii("\x1b[2J\x1b[H");
    else if (byte === BELL && this.screen.isTerminal())
      machine.output.printAscii(`\x1b[${((word >>> 8) & 0xfff) + 1};${(word >>> 20) + 1}H`);
    else machine.output.printByte(byte);
    if (machine.output.isFull) machine.halt({ kind: "paused" });
  }

  /** Waits in place of a loop that would only burn time, and ends one that would wait for ever. */
  private noticeIdleLoop(): void {
    const { machine } = this;
    this.tightPolls = machine.steps - this.lastPoll <= LONGEST_IDLE_LOOP ? this.tightPolls + 1 : 0;
    this.lastPoll = machine.steps;
    if (this.tightPolls < POLLS_BEFORE_IDLE_CHECK) return;

    const state = [machine.pc, machine.syscalls, ...machine.registers].join();
    if (this.tightPolls === POLLS_BEFORE_IDLE_CHECK) {
      this.idleState = state;
      return;
    }
    this.tightPolls = 0;
    if (state === this.idleState)
      throw machine.input.ended ? endOfInput("a key from the keyboard") : new Blocked("keyboard");
  }
}
