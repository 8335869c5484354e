// The files that a running program sees: the project's, under those that it has written. Its writes change no source.
import { folderOf, normalize } from "../../assembler/files/paths.js";
import { joinBytes, readerOf } from "../../runner/memory-files.js";
import type { Host, OpenFile, OpenMode } from "../../syscalls/service.js";
import { bytesOf } from "../formats/files.js";
import type { Build } from "./sources.js";

const MOST_WRITTEN_BYTES = 16 << 20;

export interface WrittenFile {
  readonly path: string;
  readonly size: number;
}

export class Disk implements Host {
  private readonly written = new Map<string, Uint8Array[]>();
  private readonly sizes = new Map<string, number>();

  constructor(private readonly build: Build) {}

  now(): number {
    return Date.now();
  }

  open(named: string, mode: OpenMode): OpenFile | undefined {
    // The working folder may be meant as the project's top, or as the folder of its first source.
    const paths = ["", folderOf(this.build.entries[0] ?? "")].map((folder) => normalize(folder + named));
    const path = paths.find((each) => this.has(each)) ?? paths[0]!;
    if (path === "" || (mode === "read" && !this.has(path))) return undefined;
    return mode === "read" ? readerOf(this.contentOf(path)) : this.writer(path, mode);
  }

  listWritten(): WrittenFile[] {
    return Array.from(this.sizes, ([path, size]) => ({ path, size }));
  }

  contentOf(path: string): Uint8Array<ArrayBuffer> {
    const pieces = this.written.get(path);
    if (!pieces) return bytesOf(this.build.files.find((file) => file.path === path) ?? { path, text: "" });
    return joinBytes(pieces);
  }

  private has(path: string): boolean {
    return this.written.has(path) || this.build.files.some((file) => file.path === path);
  }

  private writer(path: string, mode: OpenMode): OpenFile {
    const { sizes } = this;
    const pieces: Uint8Array[] = [mode === "append" ? this.contentOf(path) : new Uint8Array()];
    this.written.set(path, pieces);
    sizes.set(path, pieces[0]!.length);
    return {
      read: () => undefined,
      write: (bytes) => {
        if ([...sizes.values()].reduce((a, b) => a + b, bytes.length) > MOST_WRITTEN_BYTES) return undefined;
        // Once the file has been opened afresh, this is a copy that nobody will read.
        if (this.written.get(path) === pieces) sizes.set(path, sizes.get(path)! + bytes.length);
        pieces.push(bytes);
        return bytes.length;
      },
      close: () => {},
    };
  }
}
