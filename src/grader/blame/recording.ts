// A failed run, step by step: what ran, in which call, at what address and with what result. The questions that lead to
// a bug go back and forth over the same steps many times, which is quicker here than by replays.
import { FlowGraph } from "../../flow/graph.js";
import type { Decoded } from "../../isa/decode.js";
import { bytesMoved, slotsOf, type Effects } from "../../isa/effects.js";
import { A0, A1, A2, A3, SP, V0 } from "../../isa/registers.js";
import type { Machine, Watcher } from "../../machine/machine.js";
import type { Program } from "../../program/program.js";
import { accessedAddress, wordAt, type ValuePlace } from "../../runner/places/places.js";
import { placesUsed } from "../../runner/places/sources.js";
import { kernelOf, type BufferUse, type Service } from "../../syscalls/service.js";
import { serviceNumbered } from "../../syscalls/table.js";

export const MOST_RECORDED = 2_000_000;

/** One call of a routine. The outermost is the run itself. */
export interface RecordedCall {
  readonly entry: number;
  readonly parent: RecordedCall | undefined;
  readonly children: RecordedCall[];
  /** The step of the call, and the one after the return. */
  readonly start: number;
  end: number;
  /** `$a0` to `$a3`. */
  readonly args: readonly number[];
  readonly stackPointer: number;
  /** How far from there `$sp` was at the return. */
  stackDrift: number;
}

/** What is the same at each visit of an instruction. */
interface Site {
  readonly effects: Effects;
  readonly writes: readonly number[];
  /** The registers that its result is made from, with what matters most first. */
  readonly sources: readonly number[];
}

/** Each step has these numbers. A syscall's address is its service, and a store's result is what it stored. */
const [ADDRESS, PC, RESULT, FIELDS] = [0, 1, 2, 5];
/** `mul` has as many. */
const MOST_RESULTS = FIELDS - RESULT;

/** An executable's syscalls are its kernel's, which a recording does not know. */
export const canRecord = (program: Program): boolean => !kernelOf(program);

interface Stretch {
  readonly start: number;
  readonly size: number;
}

export class Recording implements Watcher {
  readonly flow: FlowGraph;
  /** The last step may be one that failed, or waited for input. */
  length = 0;
  /** In the order in which they began. */
  frames: RecordedCall[] = [];
  private numbers = new Int32Array(FIELDS << 10);
  private readonly frameOfStep: RecordedCall[] = [];
  private readonly siteOfStep: Site[] = [];
  private readonly sites = new Map<Decoded, Site>();
  private readonly filled = new Map<number, Stretch>();
  private open: RecordedCall[] = [];
  private initial = new Int32Array();

  constructor(readonly machine: Machine) {
    this.flow = new FlowGraph(machine.program, serviceNumbered, (address) => machine.code.fetch(address));
  }

  before(decoded: Decoded): void {
    const { machine } = this;
    const { steps, registers, pc } = machine;
    // A game may start the program again.
    if (steps === 0) [this.frames, this.open, this.initial] = [[], [], registers.slice()];
    if (steps === 0) this.filled.clear();
    if (steps >= MOST_RECORDED) return;
    if (machine.delayedTarget === undefined) this.followCalls(steps);
    if (FIELDS * steps === this.numbers.length) {
      const full = this.numbers;
      (this.numbers = new Int32Array(2 * full.length)).set(full);
    }
    const site = this.sites.get(decoded) ?? this.learn(decoded);
    const { access, isSyscall } = site.effects;
    const { numbers } = this;
    const at = FIELDS * steps;
    numbers[at + PC] = pc;
    numbers[at + ADDRESS] = isSyscall ? registers[V0]! : access ? accessedAddress(machine, decoded) : 0;
    if (access?.kind === "store") numbers[at + RESULT] = registers[site.sources[0] ?? 0]!;
    this.siteOfStep[steps] = site;
    this.frameOfStep[steps] = this.open.at(-1)!;
    this.length = steps + 1;
  }

  after(): void {
    const { registers, steps, delayedLoad } = this.machine;
    if (steps > MOST_RECORDED) return;
    const writes = this.writesAt(steps - 1);
    for (let i = 0; i < writes.length && i < MOST_RESULTS; i++) {
      const slot = writes[writes.length - 1 - i]!;
      this.numbers[FIELDS * (steps - 1) + RESULT + i] =
        slot === delayedLoad?.slot ? delayedLoad.value : registers[slot]!;
    }
    if (!this.siteOfStep[steps - 1]!.effects.isSyscall) return;
    const buffer = this.serviceAt(steps - 1)?.buffers?.find(({ access }) => access === "store");
    if (buffer) this.filled.set(steps - 1, this.stretchOf(buffer));
  }

  pcAt = (step: number): number => this.numbers[FIELDS * step + PC]!;
  addressAt = (step: number): number => this.numbers[FIELDS * step + ADDRESS]!;
  frameAt = (step: number): RecordedCall => this.frameOfStep[step]!;
  effectsAt = (step: number): Effects => this.siteOfStep[step]!.effects;
  sourcesAt = (step: number): readonly number[] => this.siteOfStep[step]!.sources;
  /** The memory that a syscall read into. */
  filledAt = (step: number): Stretch | undefined =>
    this.effectsAt(step).isSyscall ? this.filled.get(step) : undefined;

  serviceAt(step: number): Service | undefined {
    return this.effectsAt(step).isSyscall ? serviceNumbered(this.addressAt(step)) : undefined;
  }

  /** What the step stored or loaded, or else what it left in a register. */
  resultAt(step: number, slot?: number): number {
    const writes = this.writesAt(step);
    const fromLast = slot !== undefined && writes.includes(slot) ? writes.length - 1 - writes.lastIndexOf(slot) : 0;
    return this.numbers[FIELDS * step + RESULT + fromLast]!;
  }

  /** The first step from `from` and before `end` that passes the test. */
  first(from: number, end: number, test: (step: number) => boolean): number | undefined {
    for (let step = from; step < Math.min(end, this.length); step++) if (test(step)) return step;
    return undefined;
  }

  last(from: number, end: number, test: (step: number) => boolean): number | undefined {
    for (let step = Math.min(end, this.length) - 1; step >= from; step--) if (test(step)) return step;
    return undefined;
  }

  /** The step that gave a register the value that it has at `step`. */
  writerOf(slot: number, step: number): number | undefined {
    return this.last(0, step, (earlier) => this.writesAt(earlier).includes(slot));
  }

  valueOf(slot: number, step: number): number {
    const writer = this.writerOf(slot, step);
    return writer === undefined ? this.initial[slot]! : this.resultAt(writer, slot);
  }

  /** The last store before `step` to the byte at an address. */
  storeTo(address: number, step: number): number | undefined {
    return this.last(0, step, (earlier) => {
      const { access } = this.effectsAt(earlier);
      return access?.kind === "store" && (address - this.addressAt(earlier)) >>> 0 < access.width;
    });
  }

  /** The last store or syscall before `step` to write the byte at an address. */
  writerOfByte(address: number, step: number): number | undefined {
    return this.last(0, step, (earlier) => {
      const { access } = this.effectsAt(earlier);
      const written = access?.kind === "store" ? bytesMoved(access, this.addressAt(earlier)) : this.filledAt(earlier);
      return written !== undefined && (address - written.start) >>> 0 < written.size;
    });
  }

  writesAt(step: number): readonly number[] {
    return this.serviceAt(step)?.gives ?? this.siteOfStep[step]!.writes;
  }

  private stretchOf({ slot, extent, room }: BufferUse): Stretch {
    const { machine } = this;
    const { registers } = machine;
    const start = registers[slot]!;
    if (extent === "result") return { start, size: Math.max(0, registers[V0]!) };
    const byteAt = (at: number): number => ((machine.peekWord(at & ~3) ?? 0) >> (8 * (at & 3))) & 0xff;
    let length = 0;
    while (byteAt(start + length) !== 0) length++;
    return { start, size: Math.max(0, Math.min(length + 1, room === undefined ? Infinity : registers[room]!)) };
  }

  private followCalls(step: number): void {
    const { machine, open } = this;
    const { registers, calls, pc } = machine;
    while (open.length > calls.depth + 1) {
      const frame = open.pop()!;
      [frame.end, frame.stackDrift] = [step, registers[SP]! - frame.stackPointer];
    }
    while (open.length < calls.depth + 1) {
      const [parent, args] = [open.at(-1), [A0, A1, A2, A3].map((slot) => registers[slot]!)];
      const start = Math.max(0, step - 1 - Number(machine.program.delaySlots));
      const frame = {
        entry: pc,
        parent,
        children: [],
        start,
        end: Infinity,
        args,
        stackPointer: registers[SP]!,
        stackDrift: 0,
      };
      for (const list of [open, this.frames, parent?.children]) list?.push(frame);
    }
  }

  private learn(decoded: Decoded): Site {
    const effects = this.flow.effectsOf(decoded);
    const writes = slotsOf(effects.writes);
    const isStore = effects.access?.kind === "store";
    const place: ValuePlace = isStore
      ? wordAt(accessedAddress(this.machine, decoded))
      : { kind: "register", slot: writes.at(-1) ?? 0, width: 4 };
    const hasSources = isStore || (!effects.access && !effects.isSyscall);
    const used = hasSources ? placesUsed(this.machine, decoded, effects, place) : [];
    const site = { effects, writes, sources: used.flatMap((each) => (each.kind === "register" ? each.slot : [])) };
    this.sites.set(decoded, site);
    return site;
  }
}

export const isWithin = (frame: RecordedCall, step: number): boolean => frame.start < step && step < frame.end;
