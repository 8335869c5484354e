// Digital Lab Sim's hexadecimal keypad: four rows of four keys, which a program scans a row at a time.
import type { Machine } from "../machine.js";
import { restoreAll, type Restore } from "../storage.js";
import { Blocked, endOfInput } from "../trap.js";
import type { Device, DeviceState, KeypadAction, Wiring } from "./device.js";
import { IdleScan } from "./idle-scan.js";
import { ByteDevice } from "./register-device.js";

const [ROW, CODE] = [0x12, 0x14];
const [ROW_BITS, INTERRUPT_BITS] = [0x0f, 0xf0];
const INTERRUPT_BIT = 0x800;

/** Between typed keys, so that the main program has time for each. */
const GAP_MILLISECONDS = 2;
/** A typed key that the program does not find goes up after this long if it interrupts, or else this many scans. */
const PATIENCE = { milliseconds: 250, scans: 64 };
const MOST_WAITING = 64;

const rowOf = (key: number): number => 1 << (key >> 2);
const codeOf = (key: number): number => rowOf(key) | (0x10 << (key & 3));

/**
 * As in MARS, a key that is clicked is held until the next click. Typing has no release to go by, so a typed key is down
 * until a scan has found it. The next waits until that row has been found empty twice, so that a whole turn of the
 * program's loop sees no key, and `55` or `25` is two presses.
 */
interface KeypadState {
  down: number | undefined;
  isHeld: boolean;
  wasFound: boolean;
  /** The row of the last typed key, until it has been seen empty twice. Otherwise 0. */
  clearing: number;
  wasSeenEmpty: boolean;
  /** Since a key last went down or up. */
  scans: number;
  /** While keys interrupt, nothing is typed or given up on before this time. */
  restsUntil: number;
  /** Typed on a keypad that the front end draws. */
  waiting: readonly number[];
  isScanned: boolean;
  interrupts: boolean;
  interruptsOwed: number;
}

export class Keypad extends ByteDevice implements Device {
  readonly ignoresEnable = true;
  private readonly idleScan: IdleScan;
  private pad: KeypadState = {
    down: undefined,
    isHeld: false,
    wasFound: false,
    clearing: 0,
    wasSeenEmpty: false,
    scans: 0,
    restsUntil: 0,
    waiting: [],
    isScanned: false,
    interrupts: false,
    interruptsOwed: 0,
  };

  constructor(
    machine: Machine,
    private readonly wiring: Wiring,
  ) {
    super(machine, { [ROW]: "Keypad row", [CODE]: "Keypad code" });
    this.idleScan = new IdleScan(machine);
  }

  get nextEvent(): number {
    return this.pad.interruptsOwed > 0 ? 0 : Infinity;
  }

  get isBusy(): boolean {
    return this.hasTypedKeys && this.pad.interrupts && this.machine.hasHandler;
  }

  /** MARS scans at a load too. */
  beforeLoad(offset: number): void {
    if (offset === CODE - ROW) this.noticeIdleLoop();
    this.afterStore(offset);
  }

  afterStore(offset: number): void {
    if (offset !== 0) return;
    const { pad, wiring } = this;
    const row = this.bytes[ROW]! & ROW_BITS;
    const interrupts = (this.bytes[ROW]! & INTERRUPT_BITS) !== 0;
    const finds = pad.down !== undefined && row === rowOf(pad.down);
    const seesEmpty = !finds && pad.clearing !== 0 && row === pad.clearing;
    const clears = seesEmpty && pad.wasSeenEmpty;
    const isNews = !pad.isScanned || interrupts !== pad.interrupts || clears || (finds && !pad.wasFound);
    this.bytes[CODE] = finds ? codeOf(pad.down!) : 0;
    if (!pad.isScanned) {
      wiring.keys.keypadListens = !this.isDrawn;
      if (interrupts) this.rest(GAP_MILLISECONDS);
    }
    if (clears) pad.clearing = 0;
    pad.wasSeenEmpty ||= seesEmpty;
    pad.wasFound ||= finds;
    [pad.isScanned, pad.interrupts] = [true, interrupts];
    if (++pad.scans === PATIENCE.scans || isNews) this.machine.leaveEngine();
  }

  catchUp(): number {
    const { pad, machine } = this;
    const { clock } = this.wiring;
    // A handler may scan more than once for the key that it was called for.
    if (!pad.isScanned || pad.isHeld || machine.isInHandler || (pad.interruptsOwed > 0 && machine.hasHandler))
      return Infinity;
    const interrupts = pad.interrupts && machine.hasHandler;
    const isResting = (): boolean => clock.now < pad.restsUntil;
    if (pad.down !== undefined) {
      if (pad.wasFound || (interrupts ? !isResting() : pad.scans >= PATIENCE.scans)) this.lift(interrupts);
      else return interrupts ? clock.stepAt(pad.restsUntil) : Infinity;
    }
    if (!interrupts && pad.clearing !== 0 && pad.scans < PATIENCE.scans) return Infinity;
    if (isResting()) return clock.stepAt(pad.restsUntil);
    const key = this.takeTyped();
    if (key === undefined) return Infinity;
    if (key === "later") this.rest(GAP_MILLISECONDS);
    else this.push(key, false);
    return clock.stepAt(pad.restsUntil);
  }

  interrupt(): number {
    this.pad.interruptsOwed--;
    return INTERRUPT_BIT;
  }

  /** From a keypad that the front end draws. */
  act({ kind, key }: KeypadAction): void {
    const { pad } = this;
    const letsGo = pad.isHeld && (kind === "type" || key === pad.down);
    if (letsGo) {
      this.lift(false);
      this.bytes[CODE] = 0;
      this.markWritten();
    }
    if (kind === "type") pad.waiting = [...pad.waiting, key].slice(0, MOST_WAITING);
    else if (!letsGo) this.push(key, true);
  }

  save(): Restore {
    const saved = { ...this.pad };
    return restoreAll([() => (this.pad = { ...saved }), this.idleScan.save()]);
  }

  override state(): DeviceState {
    const { down, isHeld, isScanned } = this.pad;
    return { ...super.state(), keypad: { down, isHeld, isScanned } };
  }

  private get hasTypedKeys(): boolean {
    const { waiting, down, isHeld } = this.pad;
    return waiting.length > 0 || (down !== undefined && !isHeld) || this.wiring.keys.hasForKeypad;
  }

  private get isDrawn(): boolean {
    return this.wiring.screen.drawsKeypad === true && this.wiring.keys.isLive;
  }

  /** As the keyboard does, it waits in place of a loop that would only burn time, and ends one that would wait for ever. */
  private noticeIdleLoop(): void {
    const { pad, idleScan, wiring } = this;
    if (!idleScan.isIdle()) return;
    idleScan.startAgain();
    if (this.hasTypedKeys || !pad.isScanned || wiring.isAnyBusy()) return;
    throw this.machine.input.ended && !this.isDrawn ? endOfInput("a key from the keypad") : new Blocked("keyboard");
  }

  private takeTyped(): number | "later" | undefined {
    const [first, ...others] = this.pad.waiting;
    this.pad.waiting = others;
    return first ?? (this.isDrawn ? undefined : this.wiring.keys.takeForKeypad());
  }

  private push(key: number, isHeld: boolean): void {
    const { pad } = this;
    Object.assign(pad, { down: key, isHeld, wasFound: false, clearing: 0, scans: 0 });
    if (pad.interrupts) pad.interruptsOwed++;
    this.idleScan.startAgain();
    this.rest(PATIENCE.milliseconds);
  }

  private lift(rests: boolean): void {
    const { pad } = this;
    Object.assign(pad, { down: undefined, isHeld: false, clearing: pad.wasFound ? rowOf(pad.down!) : 0, scans: 0 });
    pad.wasSeenEmpty = false;
    this.rest(rests ? GAP_MILLISECONDS : 0);
  }

  private rest(milliseconds: number): void {
    this.pad.restsUntil = this.wiring.clock.now + milliseconds;
  }
}
