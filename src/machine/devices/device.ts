// What every device has. Its time is the run's own, so a run can be repeated exactly.
import type { Range } from "../../program/layout.js";
import type { Restore } from "../storage.js";
import type { RunClock } from "./clock.js";
import type { Keys } from "./keys.js";

/** What a device may know of the place where the program's output is shown. */
export interface OutputTarget {
  isTerminal(): boolean;
  /** Then live keys are not the keypad's, which has a `KeypadAction` for each of its own. */
  readonly drawsKeypad?: boolean;
}

/** What the devices share. */
export interface Wiring {
  readonly screen: OutputTarget;
  readonly clock: RunClock;
  readonly keys: Keys;
  /** Whether a device has something in hand, so that the run must go on even if the program only waits. */
  readonly isAnyBusy: () => boolean;
}

/** A click holds a key down, or lets go of the one that is held. A typed key goes up by itself. */
export interface KeypadAction {
  readonly kind: "click" | "type";
  readonly key: number;
}

export interface Register {
  readonly name: string;
  readonly address: number;
  readonly value: number;
  readonly isByte?: true;
}

export interface Picture {
  readonly columns: number;
  readonly rows: number;
  /** As a canvas wants them: red, green, blue and opacity. */
  readonly pixels: ArrayBuffer;
}

export interface Displays {
  /** A bit for each segment. */
  readonly left: number;
  readonly right: number;
  /** As a person reads them, such as `4.2`: a space for a dark display, and `?` for a shape that is no digit. */
  readonly text: string;
}

export interface KeypadView {
  readonly down: number | undefined;
  readonly isHeld: boolean;
  /** Whether the program has written the row yet. */
  readonly isScanned: boolean;
}

export interface Point {
  readonly x: number;
  readonly y: number;
}

export interface Stroke {
  readonly from: Point;
  readonly to: Point;
}

export interface BotView extends Point {
  readonly heading: number;
  readonly isMoving: boolean;
  /** Then the last line of `track` ends at the bot. */
  readonly leavesTrack: boolean;
  readonly track: readonly Stroke[];
}

/** What a front end draws. */
export interface DeviceState {
  readonly registers?: readonly Register[];
  readonly picture?: Picture;
  readonly displays?: Displays;
  readonly keypad?: KeypadView;
  readonly bot?: BotView;
}

export interface Device {
  readonly range: Range;
  /** For a range among the layout's `devices`. Both are given the offset into the range. */
  beforeLoad?(offset: number): void;
  afterStore?(offset: number, width: number): void;
  /** For one that has no range: whether the program uses it. */
  readonly isUsed?: boolean;
  /** Is told of each write to a register of coprocessor 0, if it has `catchUp` too. */
  setControl?(slot: number, value: number): void;
  /**
   * Does what time or input has brought about, and returns the step by which it must be called again. It is also called
   * at other steps, which differ in a replay, and so must make no difference.
   */
  catchUp?(): number;
  /** See `Wiring.isAnyBusy`. One that keeps time is busy too. */
  readonly isBusy?: boolean;
  /** Whether a person would now notice the run's clock going faster than a real one. */
  readonly keepsTime?: boolean;
  /** The step from which it wants to interrupt, or Infinity. After bringing that forward, call `leaveEngine`. */
  readonly nextEvent?: number;
  /** It interrupts even while bit 0 of Status is clear, as the lab does in MARS. */
  readonly ignoresEnable?: true;
  /** That step has come, and the program can be interrupted. Gives the bit to set in Cause, or 0 to let it be. */
  interrupt?(): number;
  /** Whatever it keeps outside memory, which goes backwards by itself. */
  save?(): Restore;
  state(): DeviceState;
}
