// The shape of a region's function: its loops and blocks, the ways in, the ways out, and the count of instructions.
//
// Straight-line code does no counting. `fuel` holds the instructions still allowed plus the current position, which
// stays the same as both move on; only a jump adjusts it. It is checked only where control goes backwards, against
// the region's end, which is as far as forward flow can get.
import { AREA } from "../machine/storage.js";
import { keyOf, meet, type Fresh, type RegisterCache } from "./register-cache.js";
import { landingFor, type Nest, type Step, type Structure } from "./structure.js";
import { INTERPRET, OP, type FunctionBody, type Label, type Local } from "./wasm.js";

/** A function returns a position to go on from, `~position` for one that it could not run, or this. */
export const ALREADY_SAVED = -0x8000_0000;

/** The region was not entered at all. */
export const OUT_OF_FUEL = ALREADY_SAVED + 1;

/** An entry's word, in the table that has one for each position: its region, and its number there. Never 0. */
export const entryWord = (region: number, number: number): number => (number << 16) | region;

interface Landing {
  readonly label: Label;
  fresh: Fresh | undefined;
}

interface Level {
  readonly nest: Nest;
  readonly head: Label;
  readonly freshAtHead: Fresh;
  readonly landings: Map<number, Landing>;
}

export class Flow {
  position = 0;
  reachable = true;
  readonly fuel: Local;
  /** May write more code, once a jump is certain. */
  beforeJump: (() => void) | undefined;
  /** The number of the entry being sought. */
  private readonly next: Local;
  private readonly levels: Level[] = [];
  private exit!: Label;

  constructor(
    private readonly body: FunctionBody,
    private readonly cache: RegisterCache,
    private readonly region: number,
    private readonly structure: Structure,
    private readonly stepAt: (position: number) => Step | undefined,
  ) {
    this.next = body.parameter;
    this.fuel = body.local("i32");
  }

  write(writeInstruction: () => void): void {
    const { body, fuel } = this;
    const { root } = this.structure;
    body.push(0).access(OP.load, AREA.fuel).set(fuel);
    this.exit = body.begin(OP.block, "i32");
    body.push(fuel).with(OP.ltS, root.end).begin(OP.if);
    body.push(OUT_OF_FUEL).br(this.exit).end();
    this.writeNest(root, writeInstruction);
    body.push(root.end).end();
    body.push(0).push(fuel).access(OP.store, AREA.fuel);
  }

  /** Leaves the current instruction to the interpreter if the condition, which `push` emits, holds. */
  bailIf(push: () => void, position = this.position): void {
    this.body.push(~position);
    push();
    this.body.brIf(this.exit).op(OP.drop);
  }

  bail(): void {
    this.body.push(~this.position).br(this.exit);
    this.reachable = false;
  }

  /** Has the interpreter run the current instruction, and goes on if nothing came of it but that. */
  delegate(): void {
    const { body } = this;
    body.push(0).push(this.fuel).access(OP.store, AREA.fuel);
    body.push(ALREADY_SAVED).push(this.position).op(OP.call).op(INTERPRET).brIf(this.exit).op(OP.drop);
    this.cache.fresh.clear();
  }

  /** Runs `write` under the condition on the stack. */
  conditionally(write: () => void): void {
    const { cache } = this;
    const before = new Set(cache.fresh);
    this.body.begin(OP.if);
    write();
    this.body.end();
    cache.fresh = this.reachable ? meet(before, cache.fresh) : before;
    this.reachable = true;
  }

  jumpTo(target: number): void {
    const { body, cache, fuel, position, levels } = this;
    const { root } = this.structure;
    this.beforeJump?.();
    body
      .push(fuel)
      .with(OP.add, target - position - 1)
      .set(fuel);
    this.reachable = false;
    if (target < root.start || target >= root.end) {
      body.push(target).br(this.exit);
    } else if (target > position) {
      const level = levels.findLast(({ nest }) => target < nest.end)!;
      const landing = landingFor(level.nest, target);
      if (landing !== target) body.push(this.numberOf(target)).set(this.next);
      body.br(this.land(level, landing));
    } else {
      const loop = levels.findLast(({ nest }) => nest.start === target && nest !== root);
      this.bailIf(() => body.push(fuel).with(OP.ltS, root.end), target);
      if (loop) cache.refresh(loop.freshAtHead);
      else body.push(this.numberOf(target)).set(this.next);
      body.br((loop ?? levels[0]!).head);
    }
  }

  /** Goes to a position found at run time, whose entry word is known not to be 0. */
  jumpToEntry(target: Local, word: Local): void {
    const { body, fuel } = this;
    this.beforeJump?.();
    body
      .push(fuel)
      .with(OP.add, target)
      .with(OP.sub, this.position + 1)
      .set(fuel);
    body.push(word).with(OP.shrU, 16).set(this.next);
    body.push(target).push(word).with(OP.and, 0xffff).with(OP.ne, this.region).brIf(this.exit);
    body.push(fuel).with(OP.geS, this.structure.root.end).brIf(this.levels[0]!.head);
    body.with(OP.xor, -1).br(this.exit);
    this.reachable = false;
  }

  private writeNest(nest: Nest, writeInstruction: () => void): void {
    const { body, cache } = this;
    const freshAtHead = this.worthLoadingBefore(nest);
    cache.refresh(freshAtHead);
    cache.fresh = new Set(freshAtHead);
    const level: Level = { nest, head: body.begin(OP.loop), freshAtHead, landings: new Map() };
    for (const position of [...nest.landings].toSorted((a, b) => b - a)) {
      level.landings.set(position, { label: body.begin(OP.block), fresh: undefined });
    }
    this.levels.push(level);
    this.reachable = true;
    if (nest.entries.length > 0) this.writeDispatch(level);

    for (let position = nest.start, loops = 0; position < nest.end;) {
      const landing = level.landings.get(position);
      if (landing) this.arrive(landing);
      const loop = nest.loops[loops];
      if (loop?.start === position) {
        this.writeNest(loop, writeInstruction);
        [position, loops] = [loop.end, loops + 1];
        continue;
      }
      // The search is over. Left set, the number would be followed again at the head of a loop.
      const endsSearch = position === nest.start || (landing && nest.entries.includes(position));
      if (endsSearch && this.levels.length > 1) body.push(0).set(this.next);
      this.position = position++;
      if (this.reachable) writeInstruction();
    }
    this.levels.pop();
    body.end();
  }

  private writeDispatch(level: Level): void {
    const { body, next } = this;
    const { nest } = level;
    const isRoot = this.levels.length === 1;
    const labels = nest.entries.map((entry) => this.land(level, landingFor(nest, entry)));
    const top = isRoot ? labels[0]! : body.begin(OP.block);
    if (!isRoot) body.push(next).op(OP.eqz).brIf(top);
    body.push(next).with(OP.sub, this.numberOf(nest.entries[0]!)).brTable(labels, top);
    if (isRoot) this.reachable = false;
    else body.end();
  }

  private land({ landings }: Level, position: number): Label {
    const landing = landings.get(position)!;
    landing.fresh = meet(landing.fresh, this.cache.fresh);
    return landing.label;
  }

  private arrive({ fresh }: Landing): void {
    this.body.end();
    if (!fresh) return;
    this.cache.fresh = this.reachable ? meet(fresh, this.cache.fresh) : fresh;
    this.reachable = true;
  }

  /** In an innermost loop, the registers that carry values in or round. */
  private worthLoadingBefore(nest: Nest): Fresh {
    const wanted: Fresh = new Set();
    const written = new Set<number>();
    if (nest.loops.length > 0 || nest === this.structure.root) return wanted;
    for (let position = nest.start; position < nest.end; position++) {
      const effects = this.stepAt(position)?.effects;
      if (!effects || effects.isSpecial || effects.isSyscall) return new Set();
      for (const { slot, view } of effects.reads) if (slot !== 0 && !written.has(slot)) wanted.add(keyOf(slot, view));
      for (const { slot } of effects.writes) written.add(slot);
    }
    return wanted;
  }

  private numberOf(entry: number): number {
    return this.structure.entries.indexOf(entry) + 1;
  }
}
