// How a bitmap display is set up, and how that is written in an option or a suite: `256x256/8@0x10008000`.
import { labelNamed, type Program } from "./program.js";

/** In pixels. */
export interface BitmapSizes {
  readonly unitWidth: number;
  readonly unitHeight: number;
  readonly width: number;
  readonly height: number;
}

export interface BitmapSetup extends BitmapSizes {
  /** An address, `$gp`, `heap` or a label. Empty for the start of `.data`. */
  readonly base: string;
}

/** As MARS's window first has it. */
export const USUAL_BITMAP: BitmapSetup = { unitWidth: 1, unitHeight: 1, width: 512, height: 256, base: "0x10010000" };

export const isUsualBitmap = (setup: BitmapSetup): boolean => bitmapText(setup) === bitmapText(USUAL_BITMAP);

/** So a picture takes 16 MiB at most. */
export const LARGEST_SIDE = 2048;

export const BITMAP_FORM = "WIDTHxHEIGHT[/UNIT[xUNIT]][@BASE], such as 256x256/8@0x10008000";

/** A comment that sets up a display is looked for in this many characters. */
export const HEAD_OF_SOURCE = 8000;

/** A quick test, which spares most runs the loading of `bitmap-comment.ts`. */
export function mayNoteBitmap(source: string): boolean {
  const head = source.slice(0, HEAD_OF_SOURCE).toLowerCase();
  return head.includes("display width") || head.includes("--bitmap");
}

/** As in MARS, a part of a unit at the edge is not shown. */
export function unitsOf({ width, height, unitWidth, unitHeight }: BitmapSizes): { columns: number; rows: number } {
  return { columns: Math.floor(width / unitWidth), rows: Math.floor(height / unitHeight) };
}

/** What keeps a display from being set up so, as a sentence. */
export function flawIn({ width, height, unitWidth, unitHeight, base }: BitmapSetup): string | undefined {
  if ([width, height].some((side) => side < 1 || side > LARGEST_SIDE))
    return `The width and the height must be from 1 to ${LARGEST_SIDE} pixels.`;
  if (unitWidth < 1 || unitHeight < 1 || unitWidth > width || unitHeight > height)
    return "A unit must be at least 1 pixel, and no larger than the display.";
  if (/^\d/.test(base) && !(Number(base) < 2 ** 32 && Number(base) % 4 === 0))
    return "The base must be a word's address: a multiple of 4, such as 0x10008000.";
  return undefined;
}

/** Undefined unless it has `BITMAP_FORM`. It may still have a flaw. */
export function parseBitmap(text: string): BitmapSetup | undefined {
  const parts = /^(\d+)[x×](\d+)(?:\/(\d+)(?:[x×](\d+))?)?(?:@([\w$.]+))?$/i.exec(text.replaceAll(" ", ""));
  if (!parts) return undefined;
  const [, width, height, unitWidth = "1", unitHeight = unitWidth, base = ""] = parts;
  const unit = { unitWidth: Number(unitWidth), unitHeight: Number(unitHeight) };
  return { ...unit, width: Number(width), height: Number(height), base };
}

export function bitmapText({ width, height, unitWidth, unitHeight, base }: BitmapSetup): string {
  const unit = unitWidth !== unitHeight ? `/${unitWidth}x${unitHeight}` : unitWidth > 1 ? `/${unitWidth}` : "";
  return `${width}x${height}${unit}${base && `@${base}`}`;
}

/**
 * `$gp` is where that register starts, as in MARS's list. Undefined for a name that the program lacks. A label cannot hide
 * `heap` or `gp`, since programs keep the display's address in a variable of that name.
 */
export function baseAddress({ layout, labels }: Pick<Program, "layout" | "labels">, base: string): number | undefined {
  if (/^(?:0x[\da-f]+|\d+)$/i.test(base)) return Number(base);
  const named = new Map([
    ["", layout.dataBase],
    ["$gp", layout.globalPointer],
    ["gp", layout.globalPointer],
    ["heap", layout.heapBase],
  ]);
  const address = named.get(base) ?? labelNamed(labels, base)?.address;
  return address === undefined ? undefined : (address & ~3) >>> 0;
}
