// MARS's memory-mapped display of characters, which here prints them. It is never busy.
import type { Machine } from "../machine.js";
import type { Restore } from "../storage.js";
import type { Device, DeviceState, Wiring } from "./device.js";
import { READY, RegisterDevice, wantsInterrupts } from "./register-device.js";

const [CONTROL, DATA] = [0, 1];
const INTERRUPT_BIT = 0x200;
const STEPS_TO_SHOW = 5;
const FORM_FEED = 12;
const BELL = 7;

export class Display extends RegisterDevice implements Device {
  nextEvent = Infinity;

  constructor(
    machine: Machine,
    private readonly wiring: Wiring,
  ) {
    super(machine, 8, ["Display control", "Display data"]);
  }

  beforeLoad(offset: number): void {
    if (offset >> 2 === CONTROL) this.registers[CONTROL]! |= READY;
  }

  afterStore(offset: number): void {
    if (offset !== 4 * DATA) return;
    this.show(this.registers[DATA]!);
    if (!wantsInterrupts(this.registers[CONTROL]!)) return;
    this.nextEvent = this.machine.steps + 1 + STEPS_TO_SHOW;
    this.machine.leaveEngine();
  }

  interrupt(): number {
    this.nextEvent = Infinity;
    return INTERRUPT_BIT;
  }

  save(): Restore {
    const { nextEvent } = this;
    return () => (this.nextEvent = nextEvent);
  }

  /** Ready is put in memory only when the program looks, but is always so. */
  override state(): DeviceState {
    const [control, data] = super.state().registers!;
    return { registers: [{ ...control!, value: control!.value | READY }, data!] };
  }

  /** On a terminal, the codes to clear the display and to move its cursor become the terminal's own. */
  private show(word: number): void {
    const { machine } = this;
    const byte = word & 0xff;
    if (byte === FORM_FEED && this.wiring.screen.isTerminal()) machine.output.printAscii("\x1b[2J\x1b[H");
    else if (byte === BELL && this.wiring.screen.isTerminal())
      machine.output.printAscii(`\x1b[${((word >>> 8) & 0xfff) + 1};${(word >>> 20) + 1}H`);
    else machine.output.printByte(byte);
    if (machine.output.isFull) machine.halt({ kind: "paused" });
  }
}
