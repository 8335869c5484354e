// A zip in memory. Its names are only ever keys: nothing is written to the disk.
import { gzipSync, unzipSync } from "fflate";
import { isLitter, type Entry, type HandedFile, type FileStore } from "./files.js";

/** Bytes 128 to 255 of code page 850, in which Windows writes a zip's names in Western Europe and Latin America. */
const DOS_LETTERS =
  "ÇüéâäàåçêëèïîìÄÅÉæÆôöòûùÿÖÜø£Ø×ƒáíóúñÑªº¿®¬½¼¡«»░▒▓│┤ÁÂÀ©╣║╗╝¢¥┐└┴┬├─┼ãÃ╚╔╩╦╠═╬¤ðÐÊËÈıÍÎÏ┘┌█▄¦Ì▀ÓßÔÒõÕµþÞÚÛÙýÝ¯´\u00ad±‗¾¶§÷¸°¨·¹³²■\u00a0";
const [STORED, DEFLATED] = [0, 8];
export const DAMAGED = "is damaged, or has a password";

interface ZipEntry extends Entry {
  readonly index: number;
  readonly written: string;
  readonly method: number;
}

export const isZip = (bytes: Uint8Array): boolean => bytes[0] === 0x50 && bytes[1] === 0x4b && bytes[2]! < 8;

/** Undefined if its list of files cannot be read. The list stops one past `most`. Names in `kept` are not litter. */
export function openZip(bytes: Uint8Array, most: number, kept: ReadonlySet<string> = new Set()): FileStore | undefined {
  const entries: ZipEntry[] = [];
  let index = -1;
  try {
    unzipSync(bytes, {
      filenameDecoder,
      filter: ({ name, size, originalSize, compression }) => {
        const path = kept.has(name) ? name : safePath(name);
        index++;
        if (path !== undefined && entries.length <= most)
          entries.push({ path, size: Math.max(size, originalSize), index, written: name, method: compression });
        return false;
      },
    });
  } catch {
    return undefined;
  }
  const own = new Map<Entry, ZipEntry>(entries.map((entry) => [entry, entry]));
  return {
    entries,
    read: (wanted) =>
      extract(
        bytes,
        wanted.map((entry) => own.get(entry)!),
      ),
  };
}

/** Undefined for litter. `..` is dropped and not followed, so that a name cannot reach another student's folder. */
export function safePath(written: string): string | undefined {
  const parts = written
    .normalize()
    .replace(/^[a-z]:/i, "")
    .split(/[\\/]/)
    .filter((part) => !["", ".", ".."].includes(part));
  if (parts.length === 0 || parts.some(isLitter)) return undefined;
  return parts.join("/") + (/[\\/]$/.test(written) ? "/" : "");
}

/** For a name that is not marked as UTF-8, which macOS's are even so. */
function filenameDecoder(bytes: Uint8Array): string {
  const utf8 = new TextDecoder().decode(bytes);
  if (!utf8.includes("\ufffd")) return utf8;
  return Array.from(bytes, (byte) => DOS_LETTERS[byte - 128] ?? String.fromCharCode(byte)).join("");
}

function extract(zip: Uint8Array, entries: readonly ZipEntry[]): HandedFile[] {
  const contents = inflate(zip, entries);
  // One bad entry fails all that are asked for with it, so halve them until it is alone.
  if (!contents && entries.length > 1) {
    const half = entries.length >> 1;
    return [...extract(zip, entries.slice(0, half)), ...extract(zip, entries.slice(half))];
  }
  return entries.map(({ path, written, method }) => {
    const content = contents?.[written];
    if (content && isChecksumIn(zip, content)) return { path, content };
    const isUsual = method === STORED || method === DEFLATED;
    return { path, problem: isUsual ? DAMAGED : "has a password, or is compressed in an unusual way" };
  });
}

/** Undefined also if two have one name, since the answer is by name. */
function inflate(zip: Uint8Array, entries: readonly ZipEntry[]): Record<string, Uint8Array> | undefined {
  if (new Set(entries.map(({ written }) => written)).size < entries.length) return undefined;
  const wanted = new Set(entries.map(({ index }) => index));
  let index = 0;
  try {
    return unzipSync(zip, { filenameDecoder, filter: () => wanted.has(index++) });
  } catch {
    return undefined;
  }
}

/**
 * fflate neither checks an entry's CRC-32 nor gives it, and a damaged source must not be graded. So the CRC is taken
 * from the end of a gzip of the content, and looked for in the zip's list of files, which comes last.
 */
function isChecksumIn(zip: Uint8Array, content: Uint8Array): boolean {
  const crc = gzipSync(content, { level: 0 }).subarray(-8, -4);
  for (let at = zip.length - 4; at >= 16; at--)
    if (zip[at] === crc[0] && crc.every((byte, i) => zip[at + i] === byte) && isZip(zip.subarray(at - 16))) return true;
  return false;
}
