// Pictures to and from PNG files.
import { decode, encode, hasPngSignature, type DecodedPng } from "fast-png";
import { Unzlib } from "fflate";
import { OPAQUE } from "../../machine/devices/bitmap.js";
import type { Picture } from "../../machine/devices/device.js";
import { LARGEST_SIDE, type BitmapSizes } from "../../program/bitmap.js";
import { Complaint } from "../../program/complaint.js";

/** Where a file's header has each fact. */
const [WIDTH_AT, HEIGHT_AT, DEPTH_AT, INTERLACE_AT] = [16, 20, 24, 28];
const FIRST_CHUNK_AT = 8;
/** The largest picture takes 32 MiB, with 16 bits for each of four channels. */
const MOST_UNPACKED = 40 << 20;
const PIECE = 1 << 14;

export function pngOf({ columns, rows, pixels }: Picture): Uint8Array {
  return encode({ width: columns, height: rows, data: new Uint8Array(pixels) });
}

/** With each unit as large as it is on the display. */
export function atFullSize(picture: Picture, { width, height, unitWidth, unitHeight }: BitmapSizes): Picture {
  const [units, pixels] = [new Int32Array(picture.pixels), new Int32Array(width * height).fill(OPAQUE)];
  for (let y = 0; y < picture.rows * unitHeight; y++) {
    const first = Math.floor(y / unitHeight) * picture.columns;
    for (let x = 0; x < picture.columns * unitWidth; x++)
      pixels[y * width + x] = units[first + Math.floor(x / unitWidth)]!;
  }
  return { columns: width, rows: height, pixels: pixels.buffer };
}

/** Throws `Complaint`. */
export function readPng(bytes: Uint8Array, name: string): Picture {
  if (bytes.length <= INTERLACE_AT || !hasPngSignature(bytes)) throw new Complaint(`${name} is not a PNG`);
  const header = new DataView(bytes.buffer, bytes.byteOffset);
  if (Math.max(header.getUint32(WIDTH_AT), header.getUint32(HEIGHT_AT)) > LARGEST_SIDE)
    throw new Complaint(`${name} is too large: the limit is ${LARGEST_SIDE} pixels each way`);
  // The library misreads these, and does not always notice.
  if (bytes[INTERLACE_AT] !== 0 && bytes[DEPTH_AT]! < 8)
    throw new Complaint(`${name} is interlaced, with 16 colours or fewer`, "Save it again, without interlacing.");
  try {
    checkUnpackedSize(bytes);
    return pictureIn(decode(bytes, { checkCrc: true }));
  } catch (error) {
    throw new Complaint(`${name} cannot be read: ${Complaint.from(error).message}`, "Save it again, as an RGB PNG.");
  }
}

/** A small file can unpack to gigabytes, and the library has no limit, so it is first unpacked a little at a time. */
function checkUnpackedSize(bytes: Uint8Array): void {
  let size = 0;
  const count = (piece: Uint8Array): void => {
    if ((size += piece.length) > MOST_UNPACKED) throw new Error(`it unpacks to more than ${MOST_UNPACKED >> 20} MiB`);
  };
  const unpack = (stream: Unzlib, data: Uint8Array): void => {
    for (let at = 0; at < data.length; at += PIECE) stream.push(data.subarray(at, at + PIECE));
  };
  const [view, pixels] = [new DataView(bytes.buffer, bytes.byteOffset), new Unzlib(count)];
  // A chunk has a length, a type, its data and a checksum.
  for (let at = FIRST_CHUNK_AT; at + 8 <= bytes.length; at += view.getUint32(at) + 12) {
    const type = String.fromCharCode(...bytes.subarray(at + 4, at + 8));
    const data = bytes.subarray(at + 8, at + 8 + view.getUint32(at));
    if (type === "IEND") return;
    if (type === "IDAT") unpack(pixels, data);
    // A colour profile is packed too, after its name and one more byte.
    if (type === "iCCP") unpack(new Unzlib(count), data.subarray(data.indexOf(0) + 2));
  }
}

/** An editor may save any of PNG's forms: grey or colour, with or without opacity, by palette, and of any depth. */
function pictureIn({ width, height, depth, channels, data, palette, transparency }: DecodedPng): Picture {
  const most = 2 ** depth - 1;
  // Samples of less than a byte are packed, and each row starts a new byte.
  const rowBits = 8 * Math.ceil((width * depth) / 8);
  const samplesAt = (x: number, y: number): number[] => {
    if (depth >= 8) return Array.from({ length: channels }, (_, c) => data[(y * width + x) * channels + c]!);
    const bit = y * rowBits + x * depth;
    return [(data[bit >> 3]! >> (8 - depth - (bit & 7))) & most];
  };
  const colourOf = (samples: readonly number[]): readonly number[] => {
    if (palette && channels === 1) return [...palette[samples[0]!]!, 255].slice(0, 4);
    const levels = samples.map((sample) => Math.round((255 * sample) / most));
    const isClear = transparency?.every((sample, c) => sample === samples[c]);
    const opacity = channels % 2 === 0 ? levels.pop()! : isClear ? 0 : 255;
    return [0, 1, 2].map((c) => levels[c % levels.length]!).concat(opacity);
  };
  const pixels = new Uint8Array(4 * width * height);
  if (channels === 4 && depth === 8) pixels.set(data);
  else
    for (let i = 0; i < width * height; i++) pixels.set(colourOf(samplesAt(i % width, Math.floor(i / width))), 4 * i);
  return { columns: width, rows: height, pixels: pixels.buffer };
}
