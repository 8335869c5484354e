// What differs between one stop and the next.
import { AT } from "../isa/registers.js";
import { AREA } from "../machine/storage.js";
import type { History } from "../runner/history/history.js";
import type { Picture } from "../runner/history/pages.js";

export interface Change {
  /** A register's slot, or a word's address. */
  readonly at: number;
  readonly before: number;
  readonly after: number;
}

interface Moment {
  readonly registers: Int32Array;
  readonly picture: Picture;
}

export class Changes {
  private earlier: Moment;
  private later: Moment;

  constructor(private readonly history: History) {
    this.earlier = this.later = this.now();
  }

  /** Call at each stop. */
  mark(): void {
    [this.earlier, this.later] = [this.later, this.now()];
  }

  /** `$at` is the assembler's business, unless the person is following machine instructions. */
  registers(withAt = true): Change[] {
    const changes = Array.from(this.later.registers, (after, at) => ({
      at,
      before: this.earlier.registers[at]!,
      after,
    }));
    return changes.filter(({ at, before, after }) => before !== after && (withAt || at !== AT));
  }

  *words(): Generator<Change> {
    const { pages, machine } = this.history;
    for (const offset of pages.differences(this.earlier.picture, this.later.picture)) {
      const name = (["data", "stack", "kernelData"] as const).findLast((each) => AREA[each] <= offset);
      if (!name || offset >= AREA.calls) continue;
      const at = (machine.program.layout[name].start + offset - AREA[name]) | 0;
      yield { at, before: pages.wordIn(this.earlier.picture, offset), after: pages.wordIn(this.later.picture, offset) };
    }
  }

  /** Whether any of those bytes, which lie within one word or start one, changed. */
  includes(address: number, width: number): boolean {
    const { pages, machine } = this.history;
    const offset = machine.memory.offsetOf(address);
    if (offset === undefined) return false;
    const difference = pages.wordIn(this.earlier.picture, offset) ^ pages.wordIn(this.later.picture, offset);
    if (width === 8) return difference !== 0 || this.includes(address + 4, 4);
    return (difference >>> (8 * (address & 3))) << (32 - 8 * width) !== 0;
  }

  private now(): Moment {
    return { registers: this.history.machine.registers.slice(), picture: this.history.pages.capture() };
  }
}
