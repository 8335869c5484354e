// What each instruction of a run writes, for comparing with a processor that somebody has built. A write that changes
// nothing still counts, so the writes come from the instruction table and not from looking for changes.
import type { Decoded } from "../../isa/decode.js";
import { constantTerm, effectsOf, slotsOf, type Effects } from "../../isa/effects.js";
import { FLOAT, V0 } from "../../isa/registers.js";
import type { Machine, Watcher } from "../../machine/machine.js";
import { accessedAddress } from "../../runner/places/places.js";
import type { ServiceFacts } from "../../syscalls/service.js";
import { servicesOf } from "../../syscalls/table.js";

/** All its numbers are signed. */
export interface TracedWrite {
  readonly kind: "register" | "memory";
  /** A register's slot, or the address of an aligned word. */
  readonly place: number;
  /** All 32 bits, even after a store of one byte. */
  readonly value: number;
}

export interface Executed {
  /** Its place in the run, from 1. */
  readonly number: number;
  readonly address: number;
  readonly decoded: Decoded;
  /** The slots that it read, and what they held. */
  readonly reads: readonly number[];
  readonly operands: readonly number[];
  /** Of its load or store. */
  readonly accessed: number | undefined;
  readonly writes: readonly TracedWrite[];
  readonly jumped: boolean;
  /** It went to the exception handler, and so wrote nothing. */
  readonly failed: boolean;
}

/** A test bench sees the register file and the memory, but not HI, LO or a coprocessor. */
export function isVisible({ kind, place }: TracedWrite): boolean {
  return kind === "memory" || place < FLOAT;
}

interface Plan {
  readonly effects: Effects;
  readonly reads: readonly number[];
  readonly writes: readonly number[];
}

export class Recorder implements Watcher {
  /** Set when the run was ended at a loop that writes nothing, such as `end: j end`. */
  idleLoop: number | undefined;
  private readonly plans = new WeakMap<Decoded, Plan>();
  private readonly serviceNumbered: (number: number) => ServiceFacts | undefined;
  private current: { -readonly [Key in keyof Executed]: Executed[Key] } | undefined;
  private written: readonly number[] = [];
  private service: ServiceFacts | undefined;
  /** The aligned words in which the current instruction stores. */
  private readonly storedWords = new Set<number>();
  /** The jumps taken since anything last changed. To take one of them again is to go round for ever. */
  private readonly idleJumps = new Set<number>();

  constructor(
    private readonly machine: Machine,
    private readonly listener: (executed: Executed) => void,
    private readonly endsWhenIdle: boolean,
  ) {
    this.serviceNumbered = servicesOf(machine.program);
    machine.memory.onBufferStore = (address, size) => this.noteStore(address, size);
  }

  before(decoded: Decoded): void {
    const { machine, current: last } = this;
    const { registers } = machine;
    // No watcher is told of the end of an instruction that went to the handler.
    if (last && last.number === machine.stepsAtException) this.listener({ ...last, failed: true });
    const { effects, reads, writes } = this.planFor(decoded);
    this.service = effects.isSyscall ? this.serviceNumbered(registers[V0]!) : undefined;
    this.written = this.service?.gives ?? (writes.length > 0 && this.declines(decoded, effects) ? [] : writes);
    if (this.storedWords.size > 0) this.storedWords.clear();
    this.current = {
      number: machine.steps + 1,
      address: machine.pc,
      decoded,
      reads,
      operands: reads.map((slot) => registers[slot]!),
      accessed: effects.access && accessedAddress(machine, decoded),
      writes: [],
      jumped: false,
      failed: false,
    };
  }

  after(decoded: Decoded, address: number): void {
    const { machine } = this;
    const executed = this.current!;
    const late = machine.delayedLoad?.address === address ? machine.delayedLoad : undefined;
    const writes = this.written.map((place): TracedWrite => {
      return { kind: "register", place, value: late?.slot === place ? late.value : machine.registers[place]! };
    });
    if (decoded.isStore) this.noteStore(executed.accessed! & ~3, this.planFor(decoded).effects.access!.width);
    for (const place of this.storedWords) writes.push({ kind: "memory", place, value: machine.peekWord(place) ?? 0 });
    executed.writes = writes;
    executed.jumped = machine.jumped;
    this.current = undefined;
    this.listener(executed);
    if (this.endsWhenIdle) this.noteIdleness(executed);
  }

  private planFor(decoded: Decoded): Plan {
    let plan = this.plans.get(decoded);
    if (plan) return plan;
    const effects = effectsOf(decoded);
    this.plans.set(decoded, (plan = { effects, reads: slotsOf(effects.inputs), writes: slotsOf(effects.writes) }));
    return plan;
  }

  /** Whether a conditional move or call is about to write nothing. On the chip, a call links either way. */
  private declines(decoded: Decoded, { happens, operations }: Effects): boolean {
    if (happens === "always" || operations.includes("linkOnly")) return false;
    return effectsOf(decoded, (slot) => constantTerm(this.machine.registers[slot])).happens === "never";
  }

  private noteStore(start: number, size: number): void {
    if (size > 0) for (let place = start & ~3; place < start + size; place += 4) this.storedWords.add(place | 0);
  }

  private noteIdleness({ address, writes, jumped }: Executed): void {
    const { machine, idleJumps } = this;
    if (writes.length > 0 || this.service) {
      if (idleJumps.size > 0) idleJumps.clear();
    } else if (jumped && !idleJumps.has(address)) {
      idleJumps.add(address);
    } else if (jumped && !machine.hasHandler && !machine.halted) {
      this.idleLoop = address;
      machine.halt({ kind: "exit", status: 0 });
    }
  }
}
