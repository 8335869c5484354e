// Every device, and the bus that hands them the program's loads and stores, and takes their interrupts.
import { STATUS, STATUS_INTERRUPTS_ENABLED } from "../../isa/registers.js";
import { baseAddress, parseBitmap } from "../../program/bitmap.js";
import { DEVICE_NAMES, type DeviceName } from "../../program/devices.js";
import { contains, type Range } from "../../program/layout.js";
import type { Machine } from "../machine.js";
import type { Bus } from "../memory.js";
import { restoreAll, type Restore } from "../storage.js";
import { Bitmap } from "./bitmap.js";
import { Bot } from "./bot.js";
import { STEPS_A_MILLISECOND, type RunClock } from "./clock.js";
import { Counter } from "./counter.js";
import type { Device, DeviceState, OutputTarget, Wiring } from "./device.js";
import { Display } from "./display.js";
import { Keyboard } from "./keyboard.js";
import { Keypad } from "./keypad.js";
import { Keys } from "./keys.js";
import { SevenSegments } from "./seven-segments.js";
import { Timer } from "./timer.js";

interface Entry {
  /** What connects it, in the `devices` setting. One without a name is always there. */
  readonly name?: DeviceName;
  readonly Kind: new (machine: Machine, wiring: Wiring) => Device;
}

/** When several want to interrupt at once, the last goes first. Of two at one address, the first has it. */
const DEVICES: readonly Entry[] = [
  { name: "keyboard", Kind: Keyboard },
  { name: "keyboard", Kind: Display },
  { name: "lab", Kind: SevenSegments },
  { name: "lab", Kind: Counter },
  { name: "lab", Kind: Keypad },
  { name: "bot", Kind: Bot },
  { name: "timer", Kind: Timer },
  { Kind: Bitmap },
];

/** While a device keeps time for a person, the run waits this long after each such stretch of its own clock. */
const PACE_MILLISECONDS = 10;
const PACE_STEPS = PACE_MILLISECONDS * STEPS_A_MILLISECOND;

/** Just past the lab's registers, where the first row of a bitmap at the devices' address goes on. */
const STRAY = { start: 0x18, size: 8 };

interface Socket {
  readonly name: DeviceName | undefined;
  readonly device: Device;
  /** Its range, which is quicker to read here as from devices of many classes. */
  readonly start: number;
  readonly size: number;
  readonly isConnected: boolean;
  /** It stays set when the run goes back. */
  wasReached: boolean;
}

const isMapped = (device: Device): boolean => "beforeLoad" in device || "afterStore" in device;

export class Devices implements Bus {
  /** Those that are connected. */
  readonly all: readonly Device[];
  /** Those that are told of loads or stores. The others only read memory. */
  readonly mapped: readonly Device[];
  /** Whether the run is held back to its own clock, while that matters. */
  isPaced = (): boolean => false;
  private readonly sockets: readonly Socket[];
  private readonly mappedSockets: readonly Socket[];
  private readonly interrupting: readonly Device[];
  private covered: Range | undefined;
  private readonly timed: readonly Device[];
  private readonly keys: Keys;
  /** The program has reached `STRAY`, so it takes the registers for memory. */
  private hasStrayed = false;
  private pacedAt = 0;

  constructor(
    private readonly machine: Machine,
    screen: OutputTarget,
    clock: RunClock,
    readonly connected = machine.program.dialect.devices,
  ) {
    this.keys = new Keys(machine.input);
    const isAnyBusy = (): boolean => this.all.some(({ isBusy, keepsTime }) => isBusy === true || keepsTime === true);
    const wiring = { screen, clock, keys: this.keys, isAnyBusy };
    this.sockets = DEVICES.map(({ name, Kind }) => {
      const device = new Kind(machine, wiring);
      const isConnected = !name || connected.includes(name);
      return {
        name,
        device,
        start: device.range.start | 0,
        size: device.range.size | 0,
        isConnected,
        wasReached: false,
      };
    });
    this.mappedSockets = this.sockets.filter(({ device }) => isMapped(device));
    this.all = this.sockets.filter(({ isConnected }) => isConnected).map(({ device }) => device);
    this.mapped = this.all.filter(isMapped);
    this.interrupting = this.all.filter((device) => "interrupt" in device).toReversed();
    this.timed = this.all.filter((device) => "catchUp" in device);
  }

  /** Those that the program has used so far, whether or not they are connected. */
  get used(): DeviceName[] {
    const isUsed = ({ device, wasReached }: Socket): boolean => device.isUsed ?? (wasReached && !this.hasStrayed);
    return DEVICE_NAMES.filter((name) => this.sockets.some((socket) => socket.name === name && isUsed(socket)));
  }

  get missing(): DeviceName[] {
    return this.used.filter((name) => !this.connected.includes(name));
  }

  /** Whether the program has used the keyboard, or has taken the devices' addresses for a picture. */
  get mayBeGame(): boolean {
    return this.hasStrayed || this.used.includes("keyboard");
  }

  /** All that a connected device's parts show. */
  stateOf(name: DeviceName): DeviceState | undefined {
    if (!this.connected.includes(name)) return undefined;
    const parts = this.sockets.filter((socket) => socket.name === name).map(({ device }) => device.state());
    const registers = parts.flatMap((part) => part.registers ?? []).toSorted((a, b) => a.address - b.address);
    return Object.assign({}, ...parts, { registers });
  }

  /** Before the first step. Where the display covers other devices' registers, they become plain memory. */
  setUpBitmap(text: string): void {
    const setup = parseBitmap(text)!;
    const base = baseAddress(this.machine.program, setup.base);
    if (base !== undefined)
      this.covered = this.all.find((device) => device instanceof Bitmap)!.setUp(setup, base).range;
  }

  deviceAt(address: number): Device | undefined {
    if (this.covered && contains(this.covered, address)) return undefined;
    for (const socket of this.mappedSockets) {
      if ((address - socket.start) >>> 0 >= socket.size) continue;
      socket.wasReached = true;
      return socket.isConnected ? socket.device : undefined;
    }
    this.hasStrayed ||= (address - this.machine.program.layout.devices.start - STRAY.start) >>> 0 < STRAY.size;
    return undefined;
  }

  setControl(slot: number, value: number): void {
    for (const device of this.timed) device.setControl?.(slot, value);
  }

  /** Before an engine runs: brings the devices up to this step. Returns the step at which to be asked again. */
  attend(): number {
    let next = Infinity;
    for (const device of this.timed) next = Math.min(next, device.catchUp!());
    return Math.min(next, this.interrupt(), this.pace());
  }

  save(): Restore {
    return restoreAll([this.keys.save(), ...this.all.map((device) => device.save?.())]);
  }

  /** Takes an interrupt if one is due. */
  private interrupt(): number {
    const { machine } = this;
    if (machine.isInHandler) return Infinity;
    const isEnabled = (machine.registers[STATUS]! & STATUS_INTERRUPTS_ENABLED) !== 0;
    let next = Infinity;
    for (const device of this.interrupting) {
      const { nextEvent = Infinity, ignoresEnable = false } = device;
      if (nextEvent === Infinity || !(isEnabled || ignoresEnable) || !machine.hasHandler) continue;
      if (nextEvent > machine.steps) next = Math.min(next, nextEvent);
      else if (machine.delayedTarget !== undefined) return machine.steps + 1;
      else {
        const bit = device.interrupt!();
        if (bit === 0) continue;
        machine.enterHandler(bit);
        return Infinity;
      }
    }
    return next;
  }

  /** Translated code would make the run's clock race. The wait changes nothing that the program can see. */
  private pace(): number {
    const { machine } = this;
    if (!this.timed.some(({ keepsTime }) => keepsTime) || !this.isPaced()) return Infinity;
    const past = machine.steps % PACE_STEPS;
    if (past !== 0 || machine.steps === this.pacedAt) return machine.steps - past + PACE_STEPS;
    this.pacedAt = machine.steps;
    machine.halt({ kind: "sleep", milliseconds: PACE_MILLISECONDS });
    return machine.steps;
  }
}
