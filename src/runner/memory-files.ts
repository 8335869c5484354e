// Files for a program that must not touch the disk: what it writes stays in memory, and it reads only what it is given.
import type { OpenFile, OpenMode } from "../syscalls/service.js";

const MOST_WRITTEN_BYTES = 16 << 20;
const MOST_FILES = 256;
/** What each write costs beyond its bytes, when writes are what is counted. */
const WRITE_BYTES = 8;

/** One spelling for a relative path, however its slashes and dots were written. */
export function plainPath(path: string): string {
  return path.replaceAll("\\", "/").replace(/^(?:\.\/+)+|(\/)(?:\.?\/)+/g, "$1");
}

export interface FileRules {
  /** The file that the program means by a name. Undefined if no file may have that name. */
  pathOf(name: string, exists: (path: string) => boolean): string | undefined;
  readonly mostFiles: number;
  /** Whether the limit on bytes is on all that was ever written through `open`, as well as on what the files hold. */
  readonly countsWrites: boolean;
}

/** Nobody is there to stop a program that writes without end, even over the same file. */
const UNATTENDED: FileRules = { pathOf: plainPath, mostFiles: MOST_FILES, countsWrites: true };

export interface WrittenFile {
  readonly path: string;
  readonly size: number;
}

export interface StoredFile {
  /** Past `size` it holds zeros. It is the giver's own until `isChanged`. */
  bytes: Uint8Array;
  size: number;
  isChanged: boolean;
  readonly identity: number;
}

export class MemoryFiles {
  /** The files that were given to the program, and that it opened. */
  readonly opened = new Map<string, Uint8Array>();
  /** These hide the given files. Undefined for one that has been removed. */
  readonly stored = new Map<string, StoredFile | undefined>();
  private bytes = { writes: 0, contents: 0 };
  private serial = 0;

  constructor(
    private readonly find: (path: string) => Uint8Array | undefined,
    private readonly rules = UNATTENDED,
  ) {}

  /** For a new run, which must not find the last one's files. */
  reset(): void {
    this.opened.clear();
    this.stored.clear();
    [this.bytes, this.serial] = [{ writes: 0, contents: 0 }, 0];
  }

  open(name: string, mode: OpenMode): OpenFile | undefined {
    const path = this.rules.pathOf(name, (each) => this.stored.has(each) || this.find(each) !== undefined);
    if (path === undefined) return undefined;
    if (mode === "read") {
      const bytes = this.contentOf(path) ?? this.given(path);
      return bytes && readerOf(bytes);
    }
    if (this.isFull && !this.stored.has(path)) return undefined;
    const file = (mode !== "write" && this.fileAt(path)) || (mode !== "update" && this.create(path));
    return file ? this.writerOf(path, file, mode === "update") : undefined;
  }

  listWritten(): WrittenFile[] {
    return [...this.stored].flatMap(([path, file]) => (file ? { path, size: file.size } : []));
  }

  /** What the program has written there. The path is as `pathOf` gives it. */
  contentOf(path: string): Uint8Array<ArrayBuffer> | undefined {
    const file = this.stored.get(path);
    return file && bytesIn(file, 0, file.size);
  }

  get isFull(): boolean {
    return this.stored.size >= this.rules.mostFiles;
  }

  /** A given file is stored from now on, so that it can be changed. */
  fileAt(path: string): StoredFile | undefined {
    if (this.stored.has(path)) return this.stored.get(path);
    const given = this.given(path);
    return given && this.create(path, given);
  }

  /** It takes the place of any file at that path. */
  create(path: string, bytes: Uint8Array = new Uint8Array()): StoredFile {
    this.bytes.contents -= roomTakenBy(this.stored.get(path));
    const file = { bytes, size: bytes.length, isChanged: false, identity: ++this.serial };
    this.stored.set(path, file);
    return file;
  }

  /** False if there is no room. */
  resize(file: StoredFile, size: number): boolean {
    const contents = this.bytes.contents + size - roomTakenBy(file);
    if (contents > MOST_WRITTEN_BYTES) return false;
    if (!file.isChanged || size < file.size || size > file.bytes.length) {
      const kept = file.bytes.subarray(0, Math.min(size, file.size));
      (file.bytes = new Uint8Array(2 * size)).set(kept);
    }
    [this.bytes.contents, file.size, file.isChanged] = [contents, size, true];
    return true;
  }

  /** False if there is no room. */
  write(file: StoredFile, piece: Uint8Array, position: number): boolean {
    if (!this.resize(file, Math.max(file.size, position + piece.length))) return false;
    file.bytes.set(piece, position);
    return true;
  }

  /** One that `updates` reads too, and starts at the beginning. Any other writes at the end. */
  private writerOf(path: string, file: StoredFile, updates: boolean): OpenFile {
    let at = 0;
    const read = (most: number): Uint8Array => {
      const bytes = bytesIn(file, at, most);
      at += bytes.length;
      return bytes;
    };
    const write = (piece: Uint8Array): number | undefined => {
      this.bytes.writes += piece.length + WRITE_BYTES;
      if (this.rules.countsWrites && this.bytes.writes > MOST_WRITTEN_BYTES) return undefined;
      // Once the file has been opened afresh, nobody can read what is written to the old one.
      if (this.stored.get(path) === file && !this.write(file, piece, updates ? at : file.size)) return undefined;
      at += piece.length;
      return piece.length;
    };
    return { read: updates ? read : () => undefined, write, close: () => {} };
  }

  private given(path: string): Uint8Array | undefined {
    const bytes = this.opened.get(path) ?? this.find(path);
    if (bytes && this.opened.size < MOST_FILES) this.opened.set(path, bytes);
    return bytes;
  }
}

const roomTakenBy = (file: StoredFile | undefined): number => (file?.isChanged ? file.size : 0);

/** A copy, which later writes leave as it is. */
export function bytesIn({ bytes, size }: StoredFile, position: number, most: number): Uint8Array<ArrayBuffer> {
  return new Uint8Array(bytes.subarray(position, Math.min(size, position + most)));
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
