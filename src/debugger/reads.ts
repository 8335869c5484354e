// Finds the reads of a place, for `rwatch` and `awatch`: those of instructions, and those of syscalls.
import type { Decoded } from "../isa/decode.js";
import { bytesMoved, slotsOf } from "../isa/effects.js";
import { V0 } from "../isa/registers.js";
import type { Machine } from "../machine/machine.js";
import { accessedAddress, bitsOf, hasBytes, hasSlot, type ValuePlace } from "../runner/places/places.js";
import { servicesOf } from "../syscalls/table.js";
import { byteAt } from "./search.js";
import { guardOf, type Probe, type Timeline } from "./timeline.js";

export interface Read {
  /** Of the instruction. */
  readonly address: number;
  readonly value: number | bigint;
}

/** Each is found once its instruction is done, as a write is. */
export function readsOf(timeline: Timeline, place: ValuePlace): Probe<Read> & Required<Pick<Probe<Read>, "after">> {
  const { machine, map, flow } = timeline;
  const readsRegister = (decoded: Decoded): boolean =>
    slotsOf(flow.effectsOf(decoded).inputs).some((slot) => hasSlot(place, slot));
  const isWatched = (decoded: Decoded): boolean => {
    const { isSyscall, access } = flow.effectsOf(decoded);
    if (isSyscall) return true;
    // The guard sees to the ordinary loads.
    return place.kind === "register" ? readsRegister(decoded) : access?.kind === "load" && !decoded.isLoad;
  };
  const willRead = (decoded: Decoded): (() => boolean) | boolean => {
    const { isSyscall, access } = flow.effectsOf(decoded);
    if (isSyscall) return syscallReads(machine, place);
    if (place.kind === "register") return readsRegister(decoded);
    if (access?.kind !== "load") return false;
    const { start, size } = bytesMoved(access, accessedAddress(machine, decoded));
    return hasBytes(place, start, size);
  };

  let reads: ReturnType<typeof willRead> = false;
  let read: Read | undefined;
  return {
    addresses: new Set(map.addresses.filter((address) => isWatched(machine.code.fetch(address)!))),
    guards: place.kind === "memory" ? { ...guardOf(place), hasLoads: true } : undefined,
    before: (decoded) => {
      reads = willRead(decoded);
      read = reads ? { address: machine.pc, value: bitsOf(machine, place) } : undefined;
      return undefined;
    },
    after: () => (typeof reads === "function" && !reads() ? undefined : read),
  };
}

/** For a syscall that is about to run. How much a write takes is known only afterwards, so that gives a function. */
function syscallReads(machine: Machine, place: ValuePlace): (() => boolean) | boolean {
  const { registers } = machine;
  const service = servicesOf(machine.program)(registers[V0]!);
  if (place.kind === "register") return [V0, ...(service?.uses ?? [])].some((slot) => hasSlot(place, slot));
  const loaded = service?.buffers?.filter(({ access }) => access === "load") ?? [];
  const counted = loaded.find(({ extent }) => extent === "result");
  const start = counted && registers[counted.slot]!;
  if (start !== undefined) return () => hasBytes(place, start, registers[V0]!);
  return loaded.some(({ slot }) => {
    let end = registers[slot]!;
    while (end < place.address && byteAt(machine, end)) end++;
    return hasBytes(place, end, 1);
  });
}
