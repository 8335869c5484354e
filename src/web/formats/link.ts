// A project in the fragment of an address, which browsers never send to a server:
// `#program=VERSION.DATA`, where DATA is JSON, compressed by zlib, in the base 64 of URLs.
import { strFromU8, strToU8, Unzlib, zlibSync } from "fflate";
import * as v from "valibot";
import { Complaint } from "../../program/complaint.js";
import { joinBytes } from "../../runner/memory-files.js";
import { fromBase64, toBase64 } from "./files.js";
import { PROJECT, type Project } from "./project.js";

const VERSION = 1;
const PREFIX = "#program=";
const MOST_BYTES = 32 << 20;
const PIECE = 4096;
const ADLER_MODULUS = 65521;

export function isLink(fragment: string): boolean {
  return fragment.startsWith(PREFIX);
}

export function linkTo(project: Project): string {
  const data = toBase64(zlibSync(strToU8(JSON.stringify(project))));
  return `${PREFIX}${VERSION}.${data.replaceAll("+", "-").replaceAll("/", "_").replaceAll("=", "")}`;
}

export function projectIn(fragment: string): Project {
  const [version, data = ""] = fragment.slice(PREFIX.length).split(".");
  if (Number(version) > VERSION) throw new Complaint("This link was made by a newer version of the workbench.");
  try {
    return v.parse(PROJECT, JSON.parse(strFromU8(unpack(fromBase64(data)))));
  } catch {
    throw new Complaint("This link is damaged. Perhaps its end was cut off when it was copied.");
  }
}

/** A short link can unpack to gigabytes, so it is unpacked a little at a time. */
function unpack(packed: Uint8Array): Uint8Array {
  const pieces: Uint8Array[] = [];
  let size = 0;
  const stream = new Unzlib((piece) => {
    if ((size += piece.length) > MOST_BYTES) throw new RangeError("too large");
    pieces.push(piece);
  });
  for (let at = 0; at < packed.length; at += PIECE)
    stream.push(packed.subarray(at, at + PIECE), at + PIECE >= packed.length);
  const bytes = joinBytes(pieces);
  if (adler32(bytes) !== new DataView(packed.slice(-4).buffer).getUint32(0)) throw new RangeError("wrong checksum");
  return bytes;
}

/** The checksum that ends zlib's data. fflate writes it, but does not check it. */
function adler32(bytes: Uint8Array): number {
  let [low, high] = [1, 0];
  for (const byte of bytes) {
    low = (low + byte) % ADLER_MODULUS;
    high = (high + low) % ADLER_MODULUS;
  }
  return high * 0x10000 + low;
}
