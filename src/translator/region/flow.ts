// The shape of a region's function: its loops and blocks, the ways in, the ways out, and the count of instructions.
//
// Straight-line code does no counting. `fuel` holds the instructions still allowed plus the current position, which
// stays the same as both move on; only a jump adjusts it. It is checked only where control goes backwards, against
// the region's horizon.
import type { Decoded } from "../../isa/decode.js";
import { AREA } from "../../machine/storage.js";
import type { Exits } from "../emitting/arithmetic.js";
import { OP, type FunctionBody, type BlockLabel, type Local, type WasmValue } from "../emitting/wasm.js";
import type { Observations } from "../observations.js";
import type { Extent } from "../partition.js";
import type { Text } from "../text.js";
import { ALREADY_SAVED, CallWriter, DEEPEST_CALL, FUNCTION, OUT_OF_FUEL, slotOf } from "./linkage.js";
import { EVERYTHING, type Fresh, type RegisterCache } from "./register-cache.js";
import { landingFor, type Nest, type Structure } from "./structure.js";

interface Landing {
  readonly label: BlockLabel;
  isReached: boolean;
  fresh: Fresh;
}

interface Level {
  readonly nest: Nest;
  readonly head: BlockLabel;
  readonly freshAtHead: Fresh;
  readonly landings: Map<number, Landing>;
}

export class RegionFlow implements Exits {
  position = 0;
  reachable = true;
  readonly fuel: Local;
  /** May write more code, once a jump to that position is certain, and move on to the delay slot to do so. */
  beforeJump: ((target: WasmValue) => void) | undefined;
  /** Set in a delay slot. It writes what tells the interpreter of the jump or the load that is still to happen. */
  noteDelayed: (() => void) | undefined;
  /** The number of the entry being sought. */
  private readonly next: Local;
  /** That of the instruction being written, or of its branch if it is in a slot. */
  private rank = 0;
  private readonly calls: CallWriter;
  private readonly levels: Level[] = [];
  /** Both take the function's result. The second first stores the registers that a loop holds. */
  private exit: BlockLabel = 0;
  private wayOut: BlockLabel = 0;

  constructor(
    private readonly body: FunctionBody,
    private readonly cache: RegisterCache,
    private readonly region: Extent & { readonly id: number },
    private readonly structure: Structure,
    private readonly text: Text,
    private readonly observations: Observations,
  ) {
    this.next = body.parameter;
    this.fuel = body.local("i32");
    this.calls = new CallWriter(body, text, this.fuel);
  }

  write(writeInstruction: () => void): void {
    const { body, fuel } = this;
    const { root, horizon } = this.structure;
    body.loadFixed(fuel, AREA.fuel);
    this.exit = this.wayOut = body.begin(OP.block, "i32");
    body.push(fuel).with(OP.ltS, horizon).begin(OP.if);
    body.push(OUT_OF_FUEL).br(this.exit).end();
    this.writeNest(root, writeInstruction);
    body.op(OP.unreachable).end();
    body.storeFixed(fuel, AREA.fuel);
  }

  bailIf(push: () => void, position = this.position): void {
    const { body, noteDelayed } = this;
    this.cache.commit();
    if (noteDelayed) {
      push();
      body.begin(OP.if);
      noteDelayed();
      body.push(~position).br(this.wayOut).end();
    } else {
      body.push(~position);
      push();
      body.brIf(this.wayOut).op(OP.drop);
    }
  }

  bail(): void {
    this.cache.commit();
    this.noteDelayed?.();
    this.body.push(~this.position).br(this.wayOut);
    this.reachable = false;
  }

  /** Goes on afterwards, if nothing came of it but that. */
  delegate(): void {
    const { body, cache } = this;
    cache.commit();
    cache.storeHeld();
    this.noteDelayed?.();
    body.storeFixed(this.fuel, AREA.fuel);
    body.push(ALREADY_SAVED).push(this.position).push(0).call(FUNCTION.interpret).brIf(this.exit).op(OP.drop);
    cache.forgetAll();
  }

  conditionally(write: () => void): void {
    const { body, cache } = this;
    cache.commit();
    const { fresh } = cache;
    const known = cache.ranges.fork();
    body.begin(OP.if);
    write();
    cache.commit();
    body.end();
    cache.fresh = this.reachable ? fresh & cache.fresh : fresh;
    cache.ranges.join(known, this.reachable);
    this.reachable = true;
  }

  /** Whether the next instruction is written straight after this one, with no other way in. */
  isOnlyWayToNext(): boolean {
    const { nest } = this.levels.at(-1)!;
    const next = this.rank + 1;
    return (
      this.isFollowedInOrder(1) &&
      next < nest.end &&
      !nest.landings.has(next) &&
      !nest.loops.some(({ start }) => start === next)
    );
  }

  /** Whether so many of the next instructions in memory are also the next to be written. */
  isFollowedInOrder(count: number): boolean {
    const following = this.structure.order.slice(this.rank + 1, this.rank + 1 + count);
    return following.length === count && following.every((position, i) => position === this.position + 1 + i);
  }

  /** Goes to the next instruction in memory, wherever it is written. */
  goOn(): void {
    this.goTo(this.position + 1);
  }

  /** Returns whether the slot is in the region, and so is covered by the checks of the fuel. */
  moveToSlot(): boolean {
    return ++this.position < this.region.end;
  }

  skipNext(): void {
    this.goTo(this.position + 2);
  }

  jumpTo(target: number): void {
    this.jump(target, () => this.goTo(target));
  }

  /** Makes the call as one of WebAssembly's. Should it be too deep, it notes in `arrivals` where the return will need an entry. */
  callTo(target: WasmValue, arrivals: number): void {
    this.jump(target, () => {
      const { body, cache, structure } = this;
      const returnsTo = this.position + 1;
      this.prepareToLeave(target);
      body.push(body.secondParameter).with(OP.geU, DEEPEST_CALL).begin(OP.if);
      body
        .storeFixed(1, arrivals + returnsTo, OP.store8)
        .push(target)
        .br(this.exit)
        .end();
      const rank = typeof target === "number" ? structure.ranks.get(target) : undefined;
      this.calls.write(
        { target, number: (rank !== undefined && this.numberOf(rank)) || undefined, returnsTo },
        this.exit,
      );
      cache.forgetAll();
      this.requireFuel(returnsTo);
      this.goTo(returnsTo);
    });
  }

  /** Leaves the function, whose caller is probably waiting for that position. */
  returnTo(target: Local): void {
    this.jump(target, () => {
      this.prepareToLeave(target);
      this.body.push(target).br(this.exit);
      this.reachable = false;
    });
  }

  /** Goes to a position found at run time, given its entry word. */
  jumpToEntry(target: Local, word: Local): void {
    this.jump(target, () => this.goToEntry(target, word));
  }

  /**
   * Searches the targets that the current jump has been seen to have, for `address`. They need not be entries,
   * so a loop round a jump table stays a loop.
   */
  jumpIfExpected(address: WasmValue, whenFound?: () => void): void {
    const search = (positions: readonly number[]): void => {
      const half = positions.length >> 1;
      this.body.push(address).with(half > 0 ? OP.ltS : OP.eq, this.text.addressAt(positions[half]!));
      this.conditionally(() => {
        if (half > 0) return search(positions.slice(0, half));
        whenFound?.();
        this.jumpTo(positions[0]!);
      });
      if (half > 0) search(positions.slice(half));
    };
    const expected = this.observations.expectedFrom(this.position);
    if (expected.length > 0) search(expected);
  }

  private jump(target: WasmValue, go: () => void): void {
    const { position, noteDelayed } = this;
    this.beforeJump?.(target);
    this.noteDelayed = undefined;
    if (this.reachable) go();
    // The paths on which the jump is not made are written next.
    [this.position, this.noteDelayed] = [position, noteDelayed];
  }

  private goTo(position: number): void {
    const { body, cache, levels } = this;
    const target = this.structure.ranks.get(position);
    cache.commit();
    if (position !== this.position + 1) body.increase(this.fuel, position - this.position - 1);
    this.reachable = false;
    if (target === undefined || !this.hasWayTo(target)) {
      body.push(position).br(this.wayOut);
    } else if (target > this.rank) {
      const level = levels.findLast(({ nest }) => target < nest.end)!;
      const landing = landingFor(level.nest, target);
      if (level !== levels.at(-1)) cache.storeHeld();
      if (landing !== target) body.push(this.numberOf(target)).set(this.next);
      body.br(this.land(level, landing));
    } else {
      const loop = levels.findLast(({ nest }, depth) => nest.start === target && depth > 0);
      this.requireFuel(position);
      if (loop !== levels.at(-1)) cache.storeHeld();
      if (loop) cache.refresh(loop.freshAtHead);
      else body.push(this.numberOf(target)).set(this.next);
      body.br((loop ?? levels[0]!).head);
    }
  }

  /** There may be none for a path that can never be taken, such as the one past a branch that always is. */
  private hasWayTo(target: number): boolean {
    if (this.numberOf(target) > 0 && target <= this.rank) return true;
    const { nest } = this.levels.findLast((level) => target < level.nest.end)!;
    const landing = landingFor(nest, target);
    return target > this.rank && nest.landings.has(landing) && (landing === target || this.numberOf(target) > 0);
  }

  private requireFuel(position: number): void {
    this.bailIf(() => this.body.push(this.fuel).with(OP.ltS, this.structure.horizon), position);
  }

  private prepareToLeave(target: WasmValue): void {
    const { fuel } = this;
    this.cache.commit();
    this.cache.storeHeld();
    this.body
      .push(fuel)
      .with(OP.add, target)
      .with(OP.sub, this.position + 1)
      .set(fuel);
  }

  private goToEntry(target: Local, word: Local): void {
    const { body } = this;
    this.prepareToLeave(target);
    body.push(word).with(OP.shrU, 16).set(this.next);
    body.push(target).push(word).with(OP.and, 0xffff).with(OP.ne, slotOf(this.region.id)).brIf(this.exit);
    body.push(this.fuel).with(OP.geS, this.structure.horizon).brIf(this.levels[0]!.head);
    body.with(OP.xor, -1).br(this.exit);
    this.reachable = false;
  }

  /** An innermost loop loads its registers beforehand, and stores the busiest only on its ways out. */
  private writeLoop(nest: Nest, writeInstruction: () => void): void {
    const { body, cache } = this;
    cache.commit();
    if (nest.loops.length > 0) return this.writeNest(nest, writeInstruction);
    const carried = cache.enterLoop(this.instructionsIn(nest));
    const after = body.begin(OP.block);
    this.wayOut = body.begin(OP.block, "i32");
    this.writeNest(nest, writeInstruction, carried);
    cache.storeHeld();
    body.br(after).end();
    cache.storeHeld();
    body.br(this.exit).end();
    cache.leaveLoop();
    this.wayOut = this.exit;
  }

  /** With the slots that are written only beside their branches. */
  private instructionsIn({ start, end }: Nest): (Decoded | undefined)[] {
    const { text } = this;
    return this.structure.order.slice(start, end).flatMap((position, i, all) => {
      const lacksSlot = text.delay > 0 && text.isTransferAt(position) && all[i + 1] !== position + 1;
      return lacksSlot ? [text.fetch(position), text.fetch(position + 1)] : text.fetch(position);
    });
  }

  private writeNest(nest: Nest, writeInstruction: () => void, freshAtHead: Fresh = 0n): void {
    const { body, cache } = this;
    cache.fresh = freshAtHead;
    cache.ranges.clear();
    const level: Level = { nest, head: body.begin(OP.loop), freshAtHead, landings: new Map() };
    for (const rank of [...nest.landings].toSorted((a, b) => b - a)) {
      level.landings.set(rank, { label: body.begin(OP.block), isReached: false, fresh: EVERYTHING });
    }
    this.levels.push(level);
    this.reachable = true;
    if (nest.entries.length > 0) this.writeDispatch(level);

    const { order } = this.structure;
    for (let rank = nest.start, loops = 0; rank < nest.end;) {
      const landing = level.landings.get(rank);
      if (landing) this.arrive(landing);
      const loop = nest.loops[loops];
      if (loop?.start === rank) {
        this.writeLoop(loop, writeInstruction);
        [rank, loops] = [loop.end, loops + 1];
        continue;
      }
      // The search is over. Left set, the number would be followed again at the head of a loop.
      const endsSearch = rank === nest.start || (landing && nest.entries.includes(rank));
      if (endsSearch && this.levels.length > 1) body.push(0).set(this.next);
      this.position = order[rank]!;
      this.rank = rank++;
      if (this.reachable) writeInstruction();
      if (this.reachable && order[rank] !== this.position + 1) this.goOn();
    }
    cache.commit();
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

  private land({ landings }: Level, rank: number): BlockLabel {
    const landing = landings.get(rank)!;
    landing.isReached = true;
    landing.fresh &= this.cache.fresh;
    return landing.label;
  }

  private arrive({ isReached, fresh }: Landing): void {
    const { cache } = this;
    cache.commit();
    this.body.end();
    if (!isReached) return;
    cache.fresh = this.reachable ? fresh & cache.fresh : fresh;
    cache.ranges.clear();
    this.reachable = true;
  }

  /** It is 0 for a rank that is no entry. */
  private numberOf(entry: number): number {
    return this.structure.entries.indexOf(entry) + 1;
  }
}
