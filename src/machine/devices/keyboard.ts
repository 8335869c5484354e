// MARS's memory-mapped keyboard, which takes its keys from the program's input.
import type { Machine } from "../machine.js";
import type { Restore } from "../storage.js";
import { Blocked, endOfInput } from "../trap.js";
import type { Device, Wiring } from "./device.js";
import type { Keys } from "./keys.js";
import { READY, RegisterDevice, wantsInterrupts } from "./register-device.js";

const [CONTROL, DATA] = [0, 1];
const INTERRUPT_BIT = 0x100;
/** Piped keys are all there at once. This gives the main program time for each before the next interrupts. */
const KEY_INTERVAL = 20_000;

// A loop this short, with no syscall, that comes round to the same registers, can only be waiting for a key.
const LONGEST_IDLE_LOOP = 5;
const POLLS_BEFORE_IDLE_CHECK = 1000;

/**
 * In MARS the registers are plain memory, so a program may set or clear Ready itself. Here piped keys wait in the input,
 * and a store clears only one that the program was told of, so that none is lost.
 *
 * - `offered`: a poll or an interrupt has told of the next key.
 * - `dismissed`: a store then cleared Ready. The key is in the data register, and the next poll finds no other.
 * - `held`: that poll is past, and the key is still there to be read.
 * - `raised`: a store set Ready, with no key offered.
 */
type KeyState = "idle" | "offered" | "dismissed" | "held" | "raised";

export class Keyboard extends RegisterDevice implements Device {
  /** The step from which a key may interrupt. After one has, there is none until it is read. */
  private interruptsFrom = Infinity;
  /** How many live keys had been pressed at the last interrupt. */
  private pressesTold = 0;
  private readonly keys: Keys;
  private readonly areOthersBusy: () => boolean;
  private interrupts = false;
  private key: KeyState = "idle";
  private lastPoll = 0;
  private tightPolls = 0;
  private idleState = "";

  constructor(machine: Machine, { keys, isAnyBusy }: Wiring) {
    super(machine, 0, ["Keyboard control", "Keyboard data"]);
    [this.keys, this.areOthersBusy] = [keys, isAnyBusy];
  }

  /** As in MARS, a live key interrupts whether or not the one before it was read. */
  get nextEvent(): number {
    return this.interrupts && this.machine.input.presses > this.pressesTold ? 0 : this.interruptsFrom;
  }

  beforeLoad(offset: number): void {
    if (offset >> 2 === CONTROL) {
      const ready = this.poll();
      this.registers[CONTROL] = (this.registers[CONTROL]! & ~READY) | (ready ? READY : 0);
    } else {
      if (this.key !== "dismissed" && this.key !== "held") this.takeKey();
      this.key = "idle";
    }
  }

  afterStore(offset: number): void {
    if (offset !== 4 * CONTROL) return;
    this.storeReady((this.registers[CONTROL]! & READY) !== 0);
    const wanted = wantsInterrupts(this.registers[CONTROL]!);
    if (wanted === this.interrupts) return;
    this.interrupts = wanted;
    this.interruptsFrom = Infinity;
    this.expectKey();
  }

  interrupt(): number {
    this.pressesTold = this.machine.input.presses;
    if (!this.keys.hasForKeyboard()) return 0;
    this.interruptsFrom = Infinity;
    this.key = "offered";
    return INTERRUPT_BIT;
  }

  save(): Restore {
    const { interruptsFrom, pressesTold, interrupts, key, lastPoll, tightPolls, idleState } = this;
    return () => Object.assign(this, { interruptsFrom, pressesTold, interrupts, key, lastPoll, tightPolls, idleState });
  }

  private poll(): boolean {
    if (this.key === "dismissed") {
      this.key = "held";
      return false;
    }
    if (this.keys.hasForKeyboard()) this.key = "offered";
    else if (this.key === "offered") this.key = "idle";
    const ready = this.key === "offered" || this.key === "raised";
    const { input } = this.machine;
    // Waits in place of a loop that would only burn time, and ends one that would wait for ever.
    if (!ready && (this.isInIdleLoop() || input.isOnlyWaiting?.()) && !this.areOthersBusy())
      throw input.ended ? endOfInput("a key from the keyboard") : new Blocked("keyboard");
    return ready;
  }

  private storeReady(ready: boolean): void {
    if (ready) {
      if (this.key === "idle") this.key = "raised";
    } else if (this.key === "offered") {
      this.takeKey();
      this.key = "dismissed";
    } else if (this.key === "raised") {
      this.key = "idle";
    }
  }

  private takeKey(): void {
    if (!this.keys.hasForKeyboard()) return;
    this.registers[DATA] = this.machine.input.takeKey(this.keys.isLive);
    this.expectKey();
  }

  private expectKey(): void {
    if (!this.interrupts) return;
    this.keys.keyboardListens = true;
    this.interruptsFrom = this.machine.steps + (this.keys.isLive ? 0 : KEY_INTERVAL);
    this.machine.leaveEngine();
  }

  private isInIdleLoop(): boolean {
    const { machine } = this;
    this.tightPolls = machine.steps - this.lastPoll <= LONGEST_IDLE_LOOP ? this.tightPolls + 1 : 0;
    this.lastPoll = machine.steps;
    if (this.tightPolls < POLLS_BEFORE_IDLE_CHECK) return false;

    const state = [machine.pc, machine.syscalls, ...machine.registers].join();
    if (this.tightPolls === POLLS_BEFORE_IDLE_CHECK) {
      this.idleState = state;
      return false;
    }
    this.tightPolls = 0;
    return state === this.idleState;
  }
}
