// Finds the writes to a place, for `watch` and `why`: each when it can first be seen, with the instruction that made it.
import type { Decoded } from "../isa/decode.js";
import { bytesMoved, constantTerm, effectsOf, slotsOf, type Effects } from "../isa/effects.js";
import { BAD_ADDRESS, CAUSE, COMPARE, CONTROL, COUNT, EPC, HI, STATUS, V0 } from "../isa/registers.js";
import type { DelayedLoad, Machine } from "../machine/machine.js";
import { servicesOf } from "../syscalls/table.js";
import { accessedAddress, bitsOf, hasBytes, hasSlot, type ValuePlace } from "../runner/places/places.js";
import { guardOf, type Probe, type Timeline } from "./timeline.js";

export interface Write {
  /** Of the instruction. */
  readonly address: number;
  /** The state in which it had yet to run. */
  readonly step: number;
  readonly before: number | bigint;
  readonly after: number | bigint;
  /** A load on the R2000, whose value arrived only after the next instruction. */
  readonly isLate?: boolean;
  /** Set when entering the handler wrote it. */
  readonly cause?: "exception" | "interrupt" | undefined;
}

type WriteProbe = Probe<Write> & Required<Pick<Probe<Write>, "after" | "entersHandler">>;

const SET_FOR_HANDLER = [STATUS, CAUSE, EPC];

/** Even a write of the value that is there already counts. The instruction at `except` is passed over. */
export function writesTo(timeline: Timeline, place: ValuePlace, except?: number): WriteProbe {
  const { machine, map } = timeline;
  const holds = (slot: number | undefined): boolean => hasSlot(place, slot);
  const isWatched = (decoded: Decoded, effects = timeline.flow.effectsOf(decoded)): boolean =>
    effects.isSyscall ||
    slotsWritten(effects).some(holds) ||
    // A load is held back only for an instruction that reads its register, and arrives when that one ends.
    (machine.program.isa === "r2000" && slotsOf(effects.reads).some(holds));
  const writesPlace = new Map<Effects, boolean>();
  const addresses = new Set(map.addresses.filter((at) => at !== except && isWatched(machine.code.fetch(at)!)));
  if (place.kind === "register" && machine.hasHandler) addresses.add(machine.program.layout.handler | 0);

  let [address, step, before]: [number, number, number | bigint] = [0, 0, 0];
  let arriving: DelayedLoad | undefined;
  /** Whether the instruction writes the place. For a syscall that is known only afterwards, so it is a function. */
  let writes: boolean | (() => boolean) = false;

  const willWrite = (decoded: Decoded): typeof writes => {
    const effects = timeline.flow.effectsOf(decoded);
    const { access, happens, isSyscall } = effects;
    if (isSyscall) return syscallWrites(machine, place);
    if (place.kind === "memory") {
      if (access?.kind !== "store") return false;
      const { start, size } = bytesMoved(access, accessedAddress(machine, decoded));
      return hasBytes(place, start, size);
    }
    const mayNotWrite = happens !== "always" && !effects.operations.includes("linkOnly");
    if (mayNotWrite && effectsOf(decoded, (slot) => constantTerm(machine.registers[slot])).happens === "never")
      return false;
    if (!writesPlace.has(effects)) writesPlace.set(effects, slotsWritten(effects).some(holds));
    return writesPlace.get(effects)!;
  };
  const noteState = (at: number): void => {
    [address, step, before] = [machine.pc, at, bitsOf(machine, place)];
  };
  const written = (): Write => ({ address, step, before, after: bitsOf(machine, place) });
  const arrived = (load: DelayedLoad): Write => ({ ...written(), address: load.address, step: step - 1, isLate: true });

  return {
    addresses,
    guards: place.kind === "memory" ? guardOf(place) : undefined,
    before: (decoded) => {
      const isPassed = machine.pc === except;
      writes = !isPassed && willWrite(decoded);
      arriving = !isPassed && holds(machine.delayedLoad?.slot) ? machine.delayedLoad : undefined;
      if (writes || arriving) noteState(machine.steps);
      return undefined;
    },
    after: () => {
      const wrote = typeof writes === "boolean" ? writes : writes() || bitsOf(machine, place) !== before;
      if (wrote && !holds(machine.delayedLoad?.slot)) return written();
      return arriving && arrived(arriving);
    },
    entersHandler: (isInterrupt) => {
      const load = machine.delayedLoad;
      noteState(machine.steps - Number(!isInterrupt));
      return () => {
        if (load && holds(load.slot)) return arrived(load);
        const wrote = SET_FOR_HANDLER.some(holds) || (holds(BAD_ADDRESS) && bitsOf(machine, place) !== before);
        return wrote ? { ...written(), cause: isInterrupt ? "interrupt" : "exception" } : undefined;
      };
    },
  };
}

function slotsWritten({ writes, returnsFromException }: Effects): number[] {
  if (returnsFromException) return [STATUS];
  // The rest of coprocessor 0 ignores what it is given.
  return slotsOf(writes).filter(
    (slot) => slot < CONTROL || slot >= HI || [BAD_ADDRESS, COUNT, COMPARE, ...SET_FOR_HANDLER].includes(slot),
  );
}

/** For a syscall that is about to run. What this misses is still found if it changes the value. */
function syscallWrites(machine: Machine, place: ValuePlace): () => boolean {
  const { registers, memory } = machine;
  const service = servicesOf(machine.program)(registers[V0]!);
  const buffer = service?.buffers?.find(({ access }) => access === "store");
  if (place.kind === "register" || !buffer) return () => service?.gives?.some((slot) => hasSlot(place, slot)) ?? false;
  const start = registers[buffer.slot]!;
  if (buffer.extent === "result") return () => hasBytes(place, start, registers[V0]!);
  const room = buffer.room === undefined ? 0 : registers[buffer.room]!;
  return () => {
    if (!hasBytes(place, start, room)) return false;
    let end = start;
    while (end < place.address && memory.load(end, 1) !== 0) end++;
    return end >= place.address;
  };
}
