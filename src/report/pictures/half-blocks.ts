// Pictures in a terminal. A character is about twice as high as it is wide, so `▀` shows two square dots: the upper
// in the colour of the text, and the lower in the background's.
import type { Picture } from "../../machine/devices/device.js";

/** In dots. */
export interface DotExtent {
  readonly across: number;
  readonly down: number;
}

/** The levels of each primary among a terminal's 256 colours. */
const LEVELS = [0, 95, 135, 175, 215, 255];

/** The fewest dots that show every unit in its true shape. `unitShape` is a unit's width over its height. */
export function wholeExtent({ columns, rows }: Pick<Picture, "columns" | "rows">, unitShape: number): DotExtent {
  return { across: Math.round(columns * Math.max(1, unitShape)), down: Math.round(rows * Math.max(1, 1 / unitShape)) };
}

/** It is enlarged only by a whole number, so that all units are alike. */
export function fittedExtent({ across, down }: DotExtent, room: DotExtent): DotExtent {
  const most = Math.min(room.across / across, room.down / down);
  const scale = most >= 1 ? Math.floor(most) : most;
  return { across: Math.max(1, Math.round(across * scale)), down: Math.max(1, Math.round(down * scale)) };
}

/** A line of text for each two rows of dots. Without `hasTrueColour`, it uses the nearest of the 256 colours. */
export function halfBlocks(picture: Picture, extent: DotExtent, hasTrueColour: boolean): string[] {
  const { across, down } = extent;
  const dots = dotsOf(picture, extent);
  const code = hasTrueColour ? trueColour : nearestOf256;
  const lines: string[] = [];
  for (let y = 0; y < down; y += 2) {
    let [line, text, background] = ["", -1, -1];
    for (let x = 0; x < across; x++) {
      const upper = dots[y * across + x]!;
      const lower = y + 1 < down ? dots[(y + 1) * across + x]! : -1;
      if (lower !== background) line += `\x1b[48;${code((background = lower))}m`;
      if (upper !== lower && upper !== text) line += `\x1b[38;${code((text = upper))}m`;
      line += upper === lower ? " " : "▀";
    }
    lines.push(`${line}\x1b[0m`);
  }
  return lines;
}

/** Each dot is the mean of the units that it covers, so that a thin line fades and does not vanish. */
function dotsOf({ columns, rows, pixels }: Picture, { across, down }: DotExtent): Int32Array {
  const [bytes, dots] = [new Uint8Array(pixels), new Int32Array(across * down)];
  for (let y = 0; y < down; y++) {
    const top = Math.floor((y * rows) / down);
    const bottom = Math.max(top + 1, Math.floor(((y + 1) * rows) / down));
    for (let x = 0; x < across; x++) {
      const left = Math.floor((x * columns) / across);
      const right = Math.max(left + 1, Math.floor(((x + 1) * columns) / across));
      let [red, green, blue] = [0, 0, 0];
      for (let row = top; row < bottom; row++) {
        for (let at = 4 * (row * columns + left); at < 4 * (row * columns + right); at += 4) {
          red += bytes[at]!;
          green += bytes[at + 1]!;
          blue += bytes[at + 2]!;
        }
      }
      const count = (bottom - top) * (right - left);
      dots[y * across + x] = ((red / count) << 16) | ((green / count) << 8) | (blue / count);
    }
  }
  return dots;
}

const primariesOf = (colour: number): number[] => [colour >> 16, (colour >> 8) & 0xff, colour & 0xff];

const trueColour = (colour: number): string => `2;${primariesOf(colour).join(";")}`;

/** Of the cube of colours from 16, and the 24 greys from 232. */
function nearestOf256(colour: number): string {
  const primaries = primariesOf(colour);
  const steps = primaries.map((value) => LEVELS.findIndex((level, i) => 2 * value < level + (LEVELS[i + 1] ?? 512)));
  const mean = primaries.reduce((sum, value) => sum + value) / 3;
  const grey = Math.max(0, Math.min(23, Math.round((mean - 8) / 10)));
  const error = (levelOf: (i: number) => number): number =>
    primaries.reduce((sum, value, i) => sum + (value - levelOf(i)) ** 2, 0);
  const isGrey = error(() => 8 + 10 * grey) < error((i) => LEVELS[steps[i]!]!);
  return `5;${isGrey ? 232 + grey : 16 + steps.reduce((sum, step) => 6 * sum + step)}`;
}
