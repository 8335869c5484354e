// MarsBot: a robot that goes one pixel along its heading every 40 milliseconds, and can leave a track.
import type { Machine } from "../machine.js";
import { AREA, type Restore } from "../storage.js";
import type { Device, DeviceState, Stroke, Point, Wiring } from "./device.js";

/** The same in every layout, so the compact ones cannot reach it. */
const START = 0xffff_8010;
const IN_BUFFER = AREA.devices + (START & 0xffff);
const [HEADING, LEAVE_TRACK, X, Y, MOVING] = [0x00, 0x10, 0x20, 0x30, 0x40];
const NAMES = { [HEADING]: "Heading", [LEAVE_TRACK]: "Leave track", [X]: "X", [Y]: "Y", [MOVING]: "Moving" };

export const MILLISECONDS_A_PIXEL = 40;
const MOST_LINES = 4096;
/** Adding a pixel at a time rounds as MARS does. After a sleep of over an hour, the rest is one stride. */
const MOST_ADDED = 100_000;

/** The latest first. A saved state shares the lines before it. */
interface Track {
  readonly line: Stroke;
  readonly count: number;
  readonly earlier: Track | undefined;
}

interface BotState {
  place: Point;
  /** How many of the clock's 40 milliseconds had passed when it was at `place`. */
  beat: number;
  heading: number;
  isMoving: boolean;
  /** Where the line that it is drawing began. However it turns, that line stays straight. */
  lineFrom: Point | undefined;
  track: Track | undefined;
}

const pixelAt = ({ x, y }: Point): Point => ({ x: toWord(x), y: toWord(y) });
const toWord = (value: number): number => Math.max(-(2 ** 31), Math.min(2 ** 31 - 1, value)) | 0;

/** 0 is up and 90 is to the right, and y grows downwards. */
export function strideOf(heading: number): Point {
  const angle = (((450 - heading) | 0) % 360) * (Math.PI / 180);
  return { x: Math.cos(angle), y: -Math.sin(angle) };
}

export class Bot implements Device {
  readonly range = { start: START, size: MOVING + 4 };
  private bot: BotState = {
    place: { x: 0, y: 0 },
    beat: 0,
    heading: 0,
    isMoving: false,
    lineFrom: undefined,
    track: undefined,
  };

  constructor(
    private readonly machine: Machine,
    private readonly wiring: Wiring,
  ) {}

  get keepsTime(): boolean {
    return this.bot.isMoving;
  }

  afterStore(offset: number, width: number): void {
    const { bot, machine } = this;
    const word = this.wordAt(offset & ~3);
    const value = width === 4 ? word : word & ((1 << (8 * width)) - 1);
    if (offset === HEADING) bot.heading = value;
    else if (offset === LEAVE_TRACK && value === 1) bot.lineFrom ??= pixelAt(bot.place);
    else if (offset === LEAVE_TRACK && value === 0) this.endLine();
    else if (offset === MOVING && bot.isMoving !== (value !== 0)) {
      [bot.isMoving, bot.beat] = [value !== 0, this.beat];
      machine.leaveEngine();
    }
  }

  catchUp(): number {
    const { bot, beat } = this;
    if (!bot.isMoving) return Infinity;
    if (beat > bot.beat) {
      [bot.place, bot.beat] = [this.placeNow(), beat];
      const { memory } = this.machine;
      const { x, y } = pixelAt(bot.place);
      memory.words[(IN_BUFFER + X) >> 2] = x;
      memory.words[(IN_BUFFER + Y) >> 2] = y;
      memory.markWritten(IN_BUFFER);
    }
    return this.wiring.clock.stepAt((beat + 1) * MILLISECONDS_A_PIXEL);
  }

  save(): Restore {
    const saved = { ...this.bot };
    return () => (this.bot = { ...saved });
  }

  state(): DeviceState {
    const { heading, isMoving, lineFrom, beat } = this.bot;
    const place = pixelAt(this.placeNow());
    const track: Stroke[] = lineFrom ? [{ from: lineFrom, to: place }] : [];
    for (let each = this.bot.track; each; each = each.earlier) track.push(each.line);
    const moved: Record<number, number> = isMoving && this.beat > beat ? { [X]: place.x, [Y]: place.y } : {};
    const registers = [HEADING, LEAVE_TRACK, X, Y, MOVING].map((offset) => ({
      name: NAMES[offset]!,
      address: START + offset,
      value: moved[offset] ?? this.wordAt(offset),
    }));
    return {
      registers,
      bot: { ...place, heading, isMoving, leavesTrack: lineFrom !== undefined, track: track.toReversed() },
    };
  }

  private get beat(): number {
    return Math.floor(this.wiring.clock.now / MILLISECONDS_A_PIXEL);
  }

  private placeNow(): Point {
    const { place, heading, isMoving, beat } = this.bot;
    const pixels = isMoving ? this.beat - beat : 0;
    const [stride, added] = [strideOf(heading), Math.min(pixels, MOST_ADDED)];
    let { x, y } = place;
    for (let i = 0; i < added; i++) {
      x += stride.x;
      y += stride.y;
    }
    return { x: x + (pixels - added) * stride.x, y: y + (pixels - added) * stride.y };
  }

  private endLine(): void {
    const { bot } = this;
    const [from, to, count] = [bot.lineFrom, pixelAt(bot.place), (bot.track?.count ?? 0) + 1];
    bot.lineFrom = undefined;
    const hasLength = from !== undefined && (from.x !== to.x || from.y !== to.y);
    if (hasLength && count <= MOST_LINES) bot.track = { line: { from, to }, count, earlier: bot.track };
  }

  private wordAt(offset: number): number {
    return this.machine.memory.words[(IN_BUFFER + offset) >> 2]!;
  }
}
