// Compares the display with what was expected, and makes the three pictures of a failure.
import { OPAQUE, isBlack, swapRedAndBlue } from "../../machine/devices/bitmap.js";
import type { Picture } from "../../machine/devices/device.js";
import { hex } from "../../isa/hex.js";
import type { BitmapSetup } from "../../program/bitmap.js";
import { grouped, plural } from "../../program/diagnostic.js";
import { pngOf } from "../../report/pictures/png.js";
import { Failure, type Pictures } from "../failure.js";

/** A unit that may have any colour is transparent in the expected picture. */
export const IGNORED = 0;
const MARK = OPAQUE | swapRedAndBlue(0xff30ff);

const differs = (expected: number, actual: number): boolean => expected !== IGNORED && expected !== actual;

function differences(expected: Picture, actual: Picture): number[] {
  const [wanted, found] = [new Int32Array(expected.pixels), new Int32Array(actual.pixels)];
  const indexes: number[] = [];
  for (let i = 0; i < wanted.length; i++) if (differs(wanted[i]!, found[i]!)) indexes.push(i);
  return indexes;
}

export const countDifferences = (expected: Picture, actual: Picture): number => differences(expected, actual).length;

/** Throws `Failure`. `when` follows the word "display". */
export function compareDisplay(
  expected: Picture,
  actual: Picture,
  setup: BitmapSetup,
  base: number,
  when: string,
): void {
  const wrong = differences(expected, actual);
  if (wrong.length === 0) return;
  const { columns, rows } = actual;
  const colourIn = ({ pixels }: Picture): string =>
    `0x${swapRedAndBlue(new Int32Array(pixels)[wrong[0]!]!).toString(16).padStart(6, "0")}`;
  const details = (): string => {
    const [first, last] = [wrong[0]!, wrong.at(-1)!];
    const xs = wrong.map((i) => i % columns);
    const [left, right] = [xs.reduce((a, b) => Math.min(a, b)), xs.reduce((a, b) => Math.max(a, b))];
    const [top, bottom] = [Math.floor(first / columns), Math.floor(last / columns)];
    return [
      `The unit at x = ${xs[0]}, y = ${top} is ${colourIn(actual)}, and should be ${colourIn(expected)}. Its address is ${hex(base + 4 * first)}.\n`,
      wrong.length > 1 ? `All that differ have x from ${left} to ${right}, and y from ${top} to ${bottom}.\n` : "",
      isBlack(actual) ? `The display is all black. Does the program draw at its base address, ${hex(base)}?\n` : "",
    ].join("");
  };
  const count = `${grouped(wrong.length)} of ${plural(columns * rows, "unit")} ${wrong.length === 1 ? "differs" : "differ"}`;
  const pictures = (): Pictures => picturesOf(expected, actual, setup);
  throw new Failure("wrong", `has a wrong display${when}: ${count}`, details, { pictures });
}

function picturesOf(expected: Picture, actual: Picture, { unitWidth, unitHeight }: BitmapSetup): Pictures {
  const wanted = new Int32Array(expected.pixels);
  // What is right stays as a dark grey, so that the marks can be placed.
  const marked = new Int32Array(actual.pixels).map((pixel, i) => {
    const grey = ((pixel & 0xff) + ((pixel >> 8) & 0xff) + ((pixel >> 16) & 0xff)) >> 3;
    return differs(wanted[i]!, pixel) ? MARK : OPAQUE | (grey * 0x010101);
  });
  return {
    expected: base64Of(expected),
    actual: base64Of(actual),
    difference: base64Of({ ...actual, pixels: marked.buffer }),
    width: actual.columns * unitWidth,
    height: actual.rows * unitHeight,
  };
}

const base64Of = (picture: Picture): string =>
  btoa(Array.from(pngOf(picture), (byte) => String.fromCharCode(byte)).join(""));
