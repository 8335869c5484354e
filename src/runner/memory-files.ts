// Files for a program that must not touch the disk: what it writes stays in memory, and it reads only what it is given.
import type { OpenFile, OpenMode } from "../syscalls/service.js";

const MOST_WRITTEN_BYTES = 16 << 20;
const MOST_WRITTEN_FILES = 256;

/** One spelling for a relative path, however its slashes and dots were written. */
export function plainPath(path: string): string {
  return path.replaceAll("\\", "/").replace(/(?<=^|\/)\.\/+|(?<=\/)\/+/g, "");
}

export class MemoryFiles {
  /** The files that were given to the program, and that it opened. */
  readonly opened = new Map<string, Uint8Array>();
  private readonly written = new Map<string, Uint8Array[]>();
  private size = 0;

  constructor(private readonly find: (path: string) => Uint8Array | undefined) {}

  open(path: string, mode: OpenMode): OpenFile | undefined {
    return mode === "read" ? this.reader(plainPath(path)) : this.writer(plainPath(path), mode);
  }

  /** What the program has written there. */
  contentOf(path: string): Uint8Array | undefined {
    const pieces = this.written.get(plainPath(path));
    return pieces && joinBytes(pieces);
  }

  private reader(path: string): OpenFile | undefined {
    const bytes = this.contentOf(path) ?? this.given(path);
    return bytes && readerOf(bytes);
  }

  private writer(path: string, mode: OpenMode): OpenFile | undefined {
    if (!this.written.has(path) && this.written.size >= MOST_WRITTEN_FILES) return undefined;
    const pieces = mode === "write" ? [] : (this.written.get(path) ?? [this.given(path) ?? new Uint8Array()]);
    this.written.set(path, pieces);
    const write = (bytes: Uint8Array): number | undefined => {
      // Each piece costs something, however short it is.
      if ((this.size += bytes.length + 8) > MOST_WRITTEN_BYTES) return undefined;
      pieces.push(bytes);
      return bytes.length;
    };
    return { read: () => undefined, write, close: () => {} };
  }

  private given(path: string): Uint8Array | undefined {
    const bytes = this.opened.get(path) ?? this.find(path);
    if (bytes && this.opened.size < MOST_WRITTEN_FILES) this.opened.set(path, bytes);
    return bytes;
  }
}

export function readerOf(bytes: Uint8Array): OpenFile {
  let at = 0;
  return { read: (most) => bytes.subarray(at, (at += most)), write: () => undefined, close: () => {} };
}

export function joinBytes(pieces: readonly Uint8Array[]): Uint8Array<ArrayBuffer> {
  const all = new Uint8Array(pieces.reduce((size, { length }) => size + length, 0));
  pieces.reduce((at, piece) => (all.set(piece, at), at + piece.length), 0);
  return all;
}
