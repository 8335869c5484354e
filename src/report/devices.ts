// The lab and the bot in words and in characters, and the geometry that the terminal and the page share.
import { MILLISECONDS_A_PIXEL, strideOf } from "../machine/devices/bot.js";
import type { BotView, Displays, KeypadView, Stroke, Point } from "../machine/devices/device.js";
import { hexDigits } from "../isa/hex.js";
import { plural } from "../program/diagnostic.js";
import type { Palette } from "./text.js";

/** The side of MARS's window for the bot, in pixels. */
const USUAL_FIELD = 512;
/** By row and column, the bit of each dot of a Braille character. */
const DOTS = [
  [0x01, 0x08],
  [0x02, 0x10],
  [0x04, 0x20],
  [0x40, 0x80],
] as const;
const ARROWS = "↑↗→↘↓↙←↖";

export const keyName = (key: number): string => key.toString(16).toUpperCase();

export function describeDisplays({ left, right, text }: Displays): string {
  if (left === 0 && right === 0) return "The displays are dark";
  return `The displays show "${text}" (left 0x${hexDigits(left, 2)}, right 0x${hexDigits(right, 2)})`;
}

export function describeBot({ x, y, heading, isMoving, track }: BotView): string {
  const trail = track.length > 0 ? `${plural(track.length, "line")} of track` : "no track";
  return `The bot is ${isMoving ? "moving" : "still"} at (${x}, ${y}), heading ${heading}°, with ${trail}`;
}

/** A sleep moves the run's clock on at once. This is the bot while that much of the sleep is still to come. */
export function botBeforeWaking(bot: BotView, milliseconds: number): BotView {
  if (!bot.isMoving || milliseconds < MILLISECONDS_A_PIXEL) return bot;
  const [stride, pixels] = [strideOf(bot.heading), Math.floor(milliseconds / MILLISECONDS_A_PIXEL)];
  const to = { x: Math.round(bot.x - pixels * stride.x), y: Math.round(bot.y - pixels * stride.y) };
  const track = bot.leavesTrack ? [...bot.track.slice(0, -1), { from: bot.track.at(-1)!.from, to }] : bot.track;
  return { ...bot, ...to, track };
}

/** A square that holds MARS's window, the bot and all of its track. */
export function fieldOf(bot: BotView): Point & { readonly size: number } {
  const points = [{ x: 0, y: 0 }, bot, ...bot.track.flatMap(({ from, to }) => [from, to])];
  const [xs, ys] = [points.map(({ x }) => x), points.map(({ y }) => y)];
  const [x, y] = [Math.min(...xs), Math.min(...ys)];
  return { x, y, size: Math.max(USUAL_FIELD, Math.max(...xs) - x, Math.max(...ys) - y) };
}

/** Four rows: the displays, and beside them the keypad if there is one. */
export function drawLab({ left, right }: Displays, keypad: KeypadView | undefined, palette: Palette): string[] {
  const rowsOf = (segments: number): string[] => {
    const [a, b, c, d, e, f, g, point] = "_||_||_.".split("").map((mark, bit) => ((segments >> bit) & 1 ? mark : " "));
    return [` ${a}  `, `${f}${g}${b} `, `${e}${d}${c}${point}`, "    "];
  };
  const keyAt = (key: number): string =>
    key === keypad?.down ? palette.changed(`[${keyName(key)}]`) : palette.faint(` ${keyName(key)} `);
  return rowsOf(left).map((part, row) => {
    const keys = keypad ? `   ${[0, 1, 2, 3].map((column) => keyAt(4 * row + column)).join("")}` : "";
    return palette.error(` ${part}${rowsOf(right)[row]}`) + keys;
  });
}

/** A square of so many rows, each twice as many characters wide, with a frame. */
export function drawBot(bot: BotView, rows: number, palette: Palette): string[] {
  const field = fieldOf(bot);
  const scale = (4 * rows - 1) / field.size;
  const dotAt = ({ x, y }: Point): Point => ({
    x: Math.round((x - field.x) * scale),
    y: Math.round((y - field.y) * scale),
  });
  const cells = Array.from({ length: rows }, () => Array.from({ length: 2 * rows }, () => 0));
  for (const { from, to } of bot.track)
    for (const { x, y } of dotsAlong({ from: dotAt(from), to: dotAt(to) }))
      cells[y >> 2]![x >> 1]! |= DOTS[y & 3]![x & 1]!;
  const shown = cells.map((row) => row.map((dots) => (dots ? palette.hint(String.fromCharCode(0x2800 + dots)) : " ")));
  const { x, y } = dotAt(bot);
  shown[y >> 2]![x >> 1] = palette.strong(ARROWS[Math.round((bot.heading % 360) / 45) & 7]!);
  const [edge, side] = ["─".repeat(2 * rows), palette.faint("│")];
  return [palette.faint(`┌${edge}┐`), ...shown.map((row) => side + row.join("") + side), palette.faint(`└${edge}┘`)];
}

function dotsAlong({ from, to }: Stroke): Point[] {
  const count = Math.max(Math.abs(to.x - from.x), Math.abs(to.y - from.y), 1);
  return Array.from({ length: count + 1 }, (_, i) => ({
    x: Math.round(from.x + ((to.x - from.x) * i) / count),
    y: Math.round(from.y + ((to.y - from.y) * i) / count),
  }));
}
