// A host that remembers its answers. In a replay it gives them again, and leaves the real clock and files alone.
import type { Host, OpenFile, OpenMode } from "../../syscalls/service.js";

/** What an entry costs beyond the bytes that it holds. */
const ENTRY_BYTES = 200;

interface Entry {
  readonly number: number | undefined;
  readonly bytes?: Uint8Array | undefined;
  readonly file?: RecordedFile | undefined;
  /** The count of calls up to and including this entry's. A loop that reads the clock gets the same answer often. */
  calls: number;
}

interface RecordedFile extends OpenFile {
  /** Opens the real file again, as it stood after the entries that remain. */
  reopen(): void;
}

export class Journal implements Host {
  /** The number of calls made so far in the run. Setting it back starts a replay. */
  calls = 0;
  size = 0;
  private entries: Entry[] = [];

  constructor(private readonly real: Host) {}

  now(): number {
    return this.answer(() => ({ number: this.real.now() })).number!;
  }

  open(path: string, mode: OpenMode): OpenFile | undefined {
    return this.answer(() => {
      const file = this.real.open(path, mode);
      return { number: undefined, file: file && this.recorded(file, path, mode) };
    }).file;
  }

  /** The run takes another course from here, so later answers no longer apply. `open` are the files in use. */
  dropFuture(open: readonly OpenFile[]): void {
    const index = this.indexOf(this.calls);
    const dropped = this.entries.splice(index);
    if (dropped.length === 0) return;
    if (this.calls > (this.entries.at(-1)?.calls ?? 0)) this.entries.push({ ...dropped[0]!, calls: this.calls });
    for (const { file } of dropped) file?.close();
    for (const file of new Set(this.entries.map((entry) => entry.file))) if (file && open.includes(file)) file.reopen();
  }

  /** Keeps only what reopening a file needs to know. */
  dropPast(): void {
    this.entries = this.entries.filter(({ file }) => file).map(({ number, file, calls }) => ({ number, file, calls }));
    this.size = 0;
  }

  private recorded(opened: OpenFile, path: string, mode: OpenMode): RecordedFile {
    let real: OpenFile | undefined = opened;
    const file: RecordedFile = {
      read: (most) =>
        this.answer(() => {
          const bytes = real?.read(most)?.slice();
          return { number: bytes?.length, bytes, file };
        }).bytes,
      write: (bytes) => this.answer(() => ({ number: real?.write(bytes) })).number,
      close: () => {
        real?.close();
        real = undefined;
      },
      reopen: () => {
        file.close();
        real = this.real.open(path, mode === "read" ? "read" : "append");
        for (const entry of this.entries) if (entry.file === file && entry.number) real?.read(entry.number);
      },
    };
    return file;
  }

  private answer(ask: () => Omit<Entry, "calls">): Entry {
    const last = this.entries.at(-1);
    if (this.calls < (last?.calls ?? 0)) return this.entries[this.indexOf(this.calls++)]!;
    const entry = { ...ask(), calls: ++this.calls };
    if (last && !last.file && !entry.file && last.number === entry.number) last.calls = entry.calls;
    else this.size += ENTRY_BYTES + (this.entries[this.entries.push(entry) - 1]!.bytes?.length ?? 0);
    return entry;
  }

  /** Of the entry that answers the call after that many. */
  private indexOf(calls: number): number {
    let low = 0;
    for (let high = this.entries.length; low < high;) {
      const middle = (low + high) >> 1;
      if (this.entries[middle]!.calls > calls) high = middle;
      else low = middle + 1;
    }
    return low;
  }
}
