// MARS's bitmap display: a word for each unit, row after row, with red, green and blue in its low three bytes.
import type { Session } from "../../../debugger/session.js";
import { dataRangeAt, endOf } from "../../../program/layout.js";
import type { BitmapSettings } from "../../formats/project.js";
import { addressMeant, unlessRefused, type Refused } from "./memory.js";

const OPAQUE = 0xff << 24;

export interface Frame {
  /** In units. */
  readonly columns: number;
  readonly rows: number;
  readonly base: number;
  /** As a canvas wants them: red, green, blue and opacity. */
  readonly pixels: ArrayBuffer;
}

export function frameOf(session: Session, settings: BitmapSettings): Frame | Refused {
  return unlessRefused(() => {
    const { memory, program } = session.machine;
    const [columns, rows] = [settings.width / settings.unitWidth, settings.height / settings.unitHeight];
    const base = addressMeant(session, settings.base, 4);
    const range = dataRangeAt(program.layout, base);
    const first = (memory.offsetOf(base) ?? 0) >> 2;
    const count = Math.min(columns * rows, range ? (endOf(range) - (base >>> 0)) / 4 : 0);
    return { columns, rows, base, pixels: paint(memory.words.subarray(first, first + count), columns * rows).buffer };
  });
}

function paint(words: Int32Array, size: number): Int32Array<ArrayBuffer> {
  const pixels = new Int32Array(size).fill(OPAQUE, words.length);
  for (let i = 0; i < words.length; i++) {
    const word = words[i]!;
    pixels[i] = OPAQUE | ((word & 0xff) << 16) | (word & 0xff00) | ((word >> 16) & 0xff);
  }
  return pixels;
}
