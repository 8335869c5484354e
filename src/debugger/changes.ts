// What differs between one stop and the next.
import { registerValue } from "../isa/float-control.js";
import type { Use } from "../isa/effects.js";
import { CONTROL, FCSR, FLOAT } from "../isa/registers.js";
import { areasOf } from "../machine/storage.js";
import type { PageSet } from "../runner/history/pages.js";
import { pairBits, registerPlace, type ValuePlace } from "../runner/places/places.js";
import type { Timeline } from "./timeline.js";

export interface Change<Kind extends ValuePlace["kind"] = ValuePlace["kind"]> {
  readonly place: ValuePlace & { readonly kind: Kind };
  readonly before: number | bigint;
  readonly after: number | bigint;
}

interface Moment {
  readonly registers: Int32Array;
  readonly pageSet: PageSet;
  readonly step: number;
  readonly firstStep: number;
}

export class Changes {
  private earlier: Moment;
  private later: Moment;
  private doubles: ReadonlySet<number> | undefined;

  constructor(private readonly timeline: Timeline) {
    this.earlier = this.later = this.now();
  }

  /** Call at each stop. */
  mark(): void {
    [this.earlier, this.later] = [this.later, this.now()];
  }

  /** Call where the run only waits, as it may many times at one step. */
  markIfMoved(): void {
    if (this.later.step !== this.timeline.machine.steps) this.mark();
  }

  /** Whether the older part of the history was given up. */
  get lostHistory(): boolean {
    return this.later.firstStep > this.earlier.firstStep;
  }

  includesRegister(slot: number): boolean {
    return registerValue(this.earlier.registers, slot) !== registerValue(this.later.registers, slot);
  }

  registers(): Change<"register">[] {
    const [before, after] = [this.earlier.registers, this.later.registers];
    const changes: Change<"register">[] = [];
    // Only the system sets the slots after this one, and they have no names to show.
    for (let slot = 0; slot <= FCSR; slot++) {
      const isFloat = slot >= FLOAT && slot < CONTROL;
      if (isFloat && this.includesRegister(slot + 1) && this.isUsedAsDouble(slot)) {
        const [was, is] = [before, after].map((words) => pairBits(words[slot]!, words[slot + 1]!));
        changes.push({ place: registerPlace(slot, "double"), before: was!, after: is! });
        slot++;
      } else if (this.includesRegister(slot)) {
        const place = registerPlace(slot, isFloat ? "single" : undefined);
        changes.push({ place, before: before[slot]!, after: after[slot]! });
      }
    }
    return changes;
  }

  *words(): Generator<Change<"memory">> {
    const { pages, machine } = this.timeline.history;
    const { layout } = machine.program;
    const areas = areasOf(layout);
    for (const offset of pages.differences(this.earlier.pageSet, this.later.pageSet)) {
      const name = (["data", "stack", "kernelData"] as const).find(
        (each) => offset >= areas[each] && offset < areas[each] + layout[each].size,
      );
      if (!name) continue;
      const address = (layout[name].start + offset - areas[name]) | 0;
      yield {
        place: { kind: "memory", address, width: 4 },
        before: pages.wordIn(this.earlier.pageSet, offset),
        after: pages.wordIn(this.later.pageSet, offset),
      };
    }
  }

  /** Whether any of those bytes, which lie within one word or start one, changed. */
  includes(address: number, width: number): boolean {
    const { pages, machine } = this.timeline.history;
    const offset = machine.memory.offsetOf(address);
    if (offset === undefined) return false;
    const difference = pages.wordIn(this.earlier.pageSet, offset) ^ pages.wordIn(this.later.pageSet, offset);
    if (width === 8) return difference !== 0 || this.includes(address + 4, 4);
    return (difference >>> (8 * (address & 3))) << (32 - 8 * width) !== 0;
  }

  /** The bits cannot tell a double from two singles, but the program's code can. */
  isUsedAsDouble(slot: number): boolean {
    const { flow, machine, map } = this.timeline;
    const writes = (address: number): readonly Use[] => flow.effectsOf(machine.code.fetch(address)!).writes;
    this.doubles ??= new Set(map.addresses.flatMap(writes).flatMap((use) => (use.view === "double" ? use.slot : [])));
    return this.doubles.has(slot);
  }

  private now(): Moment {
    const { machine, pages, firstStep } = this.timeline.history;
    return { registers: machine.registers.slice(), pageSet: pages.capture(), step: machine.steps, firstStep };
  }
}
