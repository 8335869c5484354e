// A host that remembers its answers. In a replay it gives them again, and leaves the real clock and files alone.
import { restoreAll, type Restore } from "../../machine/storage.js";
import type { Host, OpenFile, OpenMode } from "../../syscalls/service.js";
import { FileJournal } from "./file-journal.js";
import { ByteTape, NumberTape } from "./tapes.js";

const FAILED = -1;
const SKIPPED_AT_A_TIME = 1 << 20;

interface FileState {
  readonly path: string;
  readonly mode: OpenMode;
  bytesRead: number;
}

export class Journal implements Host {
  readonly files: FileJournal | undefined;
  private readonly clock = new NumberTape();
  private readonly opens = new NumberTape();
  /** By how many bytes each read or write fell short. That is nearly always 0, which takes no room. */
  private readonly reads = new NumberTape();
  private readonly writes = new NumberTape();
  private readonly content = new ByteTape();
  private readonly tapes = [this.clock, this.opens, this.reads, this.writes, this.content];
  /** A file is known by the count of those opened before it. */
  private filesOpened = 0;
  /** The files that the program has open at this step, and those really open, as of the furthest step. */
  private openFiles = new Map<number, FileState>();
  private readonly realFiles = new Map<number, { readonly file: OpenFile; bytesRead: number }>();

  constructor(private readonly real: Host) {
    this.files = real.files && new FileJournal(real.files);
  }

  /** The bytes recorded from the start of the run up to this step. */
  get position(): number {
    return this.tapes.reduce((sum, tape) => sum + tape.position, this.files?.position ?? 0);
  }

  now(): number {
    return this.clock.answer(() => this.real.now());
  }

  whyNotOpened(path: string, mode: OpenMode, source: string | undefined): string[] | undefined {
    return this.real.whyNotOpened?.(path, mode, source);
  }

  open(path: string, mode: OpenMode): OpenFile | undefined {
    const id = this.filesOpened;
    if (this.opens.answer(() => (this.openReal(id, path, mode) ? 0 : FAILED)) === FAILED) return undefined;
    this.openFiles.set(this.filesOpened++, { path, mode, bytesRead: 0 });
    return {
      read: (most) => this.read(id, most),
      write: (bytes) => this.write(id, bytes),
      close: () => {
        this.openFiles.delete(id);
        this.closeReal(id);
      },
    };
  }

  /** Restoring it starts a replay. */
  save(): Restore {
    const { filesOpened } = this;
    const files = copyOf(this.openFiles);
    const own = (): unknown => Object.assign(this, { filesOpened, openFiles: copyOf(files) });
    return restoreAll([own, this.files?.save(), ...this.tapes.map((tape) => tape.save())]);
  }

  /** The run takes another course from here, so later answers no longer apply, and the real files go back too. */
  dropFuture(): void {
    this.files?.dropFuture();
    for (const tape of this.tapes) tape.dropFuture();
    for (const [id, { bytesRead }] of this.realFiles)
      if (this.openFiles.get(id)?.bytesRead !== bytesRead) this.closeReal(id);
    for (const [id, state] of this.openFiles) if (!this.realFiles.has(id)) this.reopen(id, state);
  }

  closeFiles(): void {
    this.files?.closeFiles();
    for (const id of this.realFiles.keys()) this.closeReal(id);
  }

  private read(id: number, most: number): Uint8Array | undefined {
    let bytes: Uint8Array | undefined;
    if (this.reads.isAtEnd) {
      const real = this.realFiles.get(id);
      bytes = real?.file.read(most);
      this.reads.record(bytes ? most - bytes.length : FAILED);
      if (!bytes) return undefined;
      this.content.record(bytes);
      real!.bytesRead += bytes.length;
    } else {
      const shortfall = this.reads.play();
      if (shortfall === FAILED) return undefined;
      bytes = this.content.play(most - shortfall);
    }
    this.openFiles.get(id)!.bytesRead += bytes.length;
    return bytes;
  }

  private write(id: number, bytes: Uint8Array): number | undefined {
    const shortfall = this.writes.answer(() => {
      const real = this.realFiles.get(id);
      const written = real?.file.write(bytes);
      if (real && this.openFiles.get(id)?.mode === "update") real.bytesRead += written ?? 0;
      return written === undefined ? FAILED : bytes.length - written;
    });
    if (shortfall === FAILED) return undefined;
    // In a file that is updated, a write moves the place from which the next read goes on.
    const state = this.openFiles.get(id);
    if (state?.mode === "update") state.bytesRead += bytes.length - shortfall;
    return bytes.length - shortfall;
  }

  private reopen(id: number, { path, mode, bytesRead }: FileState): void {
    if (!this.openReal(id, path, mode === "write" ? "append" : mode)) return;
    const real = this.realFiles.get(id)!;
    for (let left = bytesRead, skipped = 1; left > 0 && skipped > 0; left -= skipped)
      skipped = real.file.read(Math.min(left, SKIPPED_AT_A_TIME))?.length ?? 0;
    real.bytesRead = bytesRead;
  }

  private openReal(id: number, path: string, mode: OpenMode): boolean {
    const file = this.real.open(path, mode);
    if (file) this.realFiles.set(id, { file, bytesRead: 0 });
    return file !== undefined;
  }

  private closeReal(id: number): void {
    this.realFiles.get(id)?.file.close();
    this.realFiles.delete(id);
  }
}

function copyOf(files: ReadonlyMap<number, FileState>): Map<number, FileState> {
  return new Map(Array.from(files, ([id, state]) => [id, { ...state }]));
}
