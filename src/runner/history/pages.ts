// Snapshots of a machine's memory. Each shares with the one before it every page that has not changed.
import type { Machine } from "../../machine/machine.js";
import { PAGE_SHIFT } from "../../machine/memory.js";
import { AREA } from "../../machine/storage.js";
import { PAGE_SIZE } from "../../program/program.js";

const PAGE_WORDS = PAGE_SIZE / 4;

/** By page of the buffer. A page that is missing was as the run began. */
export type PageSet = ReadonlyMap<number, Int32Array>;

export class Pages {
  /** What the memory holds, except in the pages marked as written. */
  private latest: PageSet = new Map();
  private readonly initial = new Map<number, Int32Array>();
  private readonly blank = new Int32Array(PAGE_WORDS);

  constructor(private readonly machine: Machine) {
    const textPages = machine.memory.onTextWrite ? this.pagesOf(AREA.text, machine.program.text.words.byteLength) : [];
    for (const page of [...this.takeWritten(), ...textPages]) this.initial.set(page, this.live(page).slice());
  }

  capture(): PageSet {
    const pageSet = new Map(this.latest);
    for (const page of this.takeWritten()) {
      const [live, known] = [this.live(page), this.pageIn(pageSet, page)];
      if (!haveSameWords(live, known)) pageSet.set(page, live.slice());
    }
    return (this.latest = pageSet);
  }

  restore(pageSet: PageSet): void {
    for (const page of [...this.takeWritten(), ...differingPages(this.latest, pageSet)])
      this.live(page).set(this.pageIn(pageSet, page));
    this.latest = pageSet;
  }

  /** The word at an offset in the buffer. */
  wordIn(pageSet: PageSet, offset: number): number {
    return this.pageIn(pageSet, offset >> PAGE_SHIFT)[(offset >> 2) % PAGE_WORDS]!;
  }

  /** The offsets of the words that differ, lowest first. */
  *differences(a: PageSet, b: PageSet): Generator<number> {
    for (const page of differingPages(a, b).toSorted((x, y) => x - y)) {
      const [before, after] = [this.pageIn(a, page), this.pageIn(b, page)];
      for (let i = 0; i < PAGE_WORDS; i++) if (before[i] !== after[i]) yield page * PAGE_SIZE + 4 * i;
    }
  }

  private pageIn(pageSet: PageSet, page: number): Int32Array {
    return pageSet.get(page) ?? this.initial.get(page) ?? this.blank;
  }

  private live(page: number): Int32Array {
    return this.machine.memory.words.subarray(page * PAGE_WORDS, (page + 1) * PAGE_WORDS);
  }

  /** Clears the marks. The call stack has none, so all of it that is in use counts. */
  private takeWritten(): number[] {
    const { memory, calls } = this.machine;
    const marks = memory.bytes.subarray(AREA.written, AREA.written + (memory.bytes.length >> PAGE_SHIFT));
    const pages = calls.extents.flatMap(([offset, size]) => this.pagesOf(offset, size));
    for (let page = marks.indexOf(1); page >= 0; page = marks.indexOf(1, page + 1)) pages.push(page);
    marks.fill(0);
    return pages;
  }

  private pagesOf(offset: number, size: number): number[] {
    return Array.from({ length: Math.ceil(size / PAGE_SIZE) }, (_, i) => (offset >> PAGE_SHIFT) + i);
  }
}

export function differingPages(a: PageSet, b: PageSet): number[] {
  const pages: number[] = [];
  for (const [page, words] of a) if (b.get(page) !== words) pages.push(page);
  for (const page of b.keys()) if (!a.has(page)) pages.push(page);
  return pages;
}

export function haveSameWords(a: Int32Array, b: Int32Array): boolean {
  for (let i = 0; i < a.length; i++) if (a[i] !== b[i]) return false;
  return true;
}
