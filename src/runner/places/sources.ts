// What an instruction's result is made from, with what matters most first.
import type { Decoded } from "../../isa/decode.js";
import { bytesMoved, slotsOf, type Effects, type Use } from "../../isa/effects.js";
import { AT, FLOAT, HI, LO, STATUS, V0, ZERO } from "../../isa/registers.js";
import type { Machine } from "../../machine/machine.js";
import { servicesOf } from "../../syscalls/table.js";
import { accessedAddress, bitsOf, hasSlot, registerPlace, samePlace, type ValuePlace } from "./places.js";

export interface Holding {
  readonly place: ValuePlace;
  readonly bits: number | bigint;
}

export function readsDevice(machine: Machine, decoded: Decoded): boolean {
  return decoded.isLoad && machine.memory.bus?.deviceAt(accessedAddress(machine, decoded)) !== undefined;
}

/** The machine is just before the instruction. */
export function sourcesOf(machine: Machine, decoded: Decoded, effects: Effects, wrote: Holding): Holding[] {
  const used = placesUsed(machine, decoded, effects, wrote.place).map((place) => holdingOf(machine, place));
  return [...used, ...partKept(machine, decoded, effects, wrote)];
}

export function placesUsed(machine: Machine, decoded: Decoded, effects: Effects, written: ValuePlace): ValuePlace[] {
  const { inputs, access, transfer, writes, operations, isSyscall, returnsFromException } = effects;
  if (transfer) return [];
  if (returnsFromException) return [registerPlace(STATUS)];
  if (isSyscall) {
    const { uses = [], buffers = [] } = servicesOf(machine.program)(machine.registers[V0]!) ?? {};
    return uses.filter((slot) => !buffers.some((buffer) => buffer.slot === slot)).map((slot) => registerPlace(slot));
  }
  if (access?.kind === "load") {
    const { width } = access;
    const real = width === 8 ? "double" : width === written.width ? written.real : undefined;
    return [{ kind: "memory", address: accessedAddress(machine, decoded) & -width, width, real }];
  }
  // A store's value is the first thing that it reads. The 1 that `sc` puts in its register comes from nothing.
  const used = !access ? inputs : written.kind === "memory" ? inputs.slice(0, 1) : [];
  const isCopied = access !== undefined || operations.length === 0;
  const places = [...new Map(used.map((use) => [`${use.slot} ${use.view}`, use])).values()]
    // LO carries into HI, but HI has no part in LO.
    .filter(({ slot }) => slot !== ZERO && !(slot === HI && hasSlot(written, LO)))
    .map(placeUsed)
    // A move or a store does not say what its bits are, but where they went does.
    .map((place) =>
      isCopied && isFloat(place) && place.width === written.width
        ? { ...place, real: place.real ?? written.real }
        : place,
    );
  // A condition is read first, but what it lets through matters more.
  const isConditional = operations.includes("when");
  const inOrder = isConditional ? places.toReversed() : places;
  if (isConditional && writes.length === 1) return inOrder;
  // What is updated in place matters most, and a pseudo-instruction's constant least.
  const rank = (place: ValuePlace): number => (samePlace(place, written) ? 0 : hasSlot(place, AT) ? 2 : 1);
  return inOrder.toSorted((a, b) => rank(a) - rank(b));
}

/** Where an instruction writes only a part of a place, the rest comes from what was there. */
function partKept(machine: Machine, decoded: Decoded, effects: Effects, { place, bits }: Holding): Holding[] {
  const { access, writes, isSyscall } = effects;
  if (isSyscall) return [];
  const moved = access && bytesMoved(access, accessedAddress(machine, decoded));
  if (place.kind === "memory") {
    const isWhole = moved!.start <= place.address && moved!.start + moved!.size >= place.address + place.width;
    return isWhole ? [] : [holdingOf(machine, place)];
  }
  if (typeof bits === "bigint") {
    const halves = [0, 1].filter((half) => !slotsOf(writes).includes(place.slot + half));
    return halves.map((half) => ({
      place: registerPlace(place.slot + half),
      bits: Number(BigInt.asIntN(32, bits >> BigInt(32 * half))),
    }));
  }
  if (access?.kind !== "load" || moved!.size === access.width) return [];
  // `lwl` and `lwr` get the value of a load that has yet to arrive.
  const { delayedLoad } = machine;
  return [delayedLoad?.slot === place.slot ? { place, bits: delayedLoad.value } : holdingOf(machine, place)];
}

function holdingOf(machine: Machine, place: ValuePlace): Holding {
  return { place, bits: bitsOf(machine, place) };
}

function isFloat(place: ValuePlace): boolean {
  return place.kind === "register" && place.slot >= FLOAT;
}

function placeUsed({ slot, view }: Use): ValuePlace {
  const isReal = view !== "bits" && slot >= FLOAT;
  return { kind: "register", slot, width: view === "double" ? 8 : 4, real: isReal ? view : undefined };
}
