// Where a value came from: the instruction that wrote it, then the one that wrote what that one read, and so on.
import type { Decoded } from "../isa/decode.js";
import type { Use } from "../isa/effects.js";
import { AT, CONTROL, FLOAT, V0, ZERO } from "../isa/registers.js";
import type { Work } from "../runner/work.js";
import { accessedAddress, bitsOf, type Place } from "./places.js";
import type { Timeline, Write } from "./timeline.js";

export interface Holding {
  readonly place: Place;
  readonly bits: number | bigint;
}

export interface Link {
  /** Of the instruction. */
  readonly address: number;
  /** The state in which it had yet to run. */
  readonly step: number;
  readonly wrote: Holding;
  /** What it used. The chain follows the first. */
  readonly from: readonly Holding[];
  /** The number of the syscall, if it was one. */
  readonly service: number | undefined;
  /** It ran more than once in a row on this place, as a loop's counter does. */
  readonly repeats: boolean;
}

export interface Chain {
  readonly subject: Holding;
  readonly links: readonly Link[];
  /** `made`: the last link used nothing. `initial`: nothing wrote what it used. `edited`: the person set that. */
  readonly origin: "made" | "initial" | "edited" | "unfinished";
  /** What the last link used. */
  readonly source: Holding;
}

const MOST_LINKS = 200;

export function* chainOf(timeline: Timeline, place: Place): Work<Chain> {
  const { machine } = timeline;
  const subject = { place, bits: bitsOf(machine, place) };
  const links: Link[] = [];
  let source = subject;
  const endedBy = (origin: Chain["origin"]): Chain => ({ subject, links, origin, source });

  while (links.length < MOST_LINKS) {
    let found = yield* timeline.findLast([timeline.writesTo(source.place)], machine.steps);
    const previous = links.at(-1);
    const repeats = found && found.find.address === previous?.address && samePlace(previous.wrote.place, source.place);
    if (repeats) {
      links[links.length - 1] = { ...previous, repeats };
      found = yield* timeline.findLast([timeline.writesTo(source.place, previous.address)], found!.step);
    }
    if (!found) yield* timeline.travelTo(timeline.history.firstStep);
    const bits = found ? found.find.after : bitsOf(machine, source.place);
    // No instruction made the difference, unless it was the repeated one.
    if (bits !== source.bits && !repeats) return endedBy("edited");
    source = { place: source.place, bits };
    if (!found) return endedBy("initial");

    yield* timeline.travelTo(found.step);
    const link = linkFor(timeline, found.find, source);
    links.push(link);
    if (!link.from[0]) return endedBy("made");
    source = link.from[0];
  }
  return endedBy("unfinished");
}

/** The machine is just before the instruction. */
function linkFor(timeline: Timeline, { address }: Write, wrote: Holding): Link {
  const { machine } = timeline;
  const decoded = machine.code.fetch(address)!;
  const from = inputsOf(timeline, decoded, wrote.place).map((place) => ({ place, bits: bitsOf(machine, place) }));
  return {
    address,
    step: machine.steps,
    wrote,
    from,
    service: timeline.effectsOf(decoded).isSyscall ? machine.registers[V0] : undefined,
    repeats: false,
  };
}

function inputsOf(timeline: Timeline, decoded: Decoded, written: Place): Place[] {
  const { reads, access, transfer, isConditional } = timeline.effectsOf(decoded);
  if (transfer) return [];
  if (access?.kind === "load") {
    const address = accessedAddress(timeline.machine, decoded) & -access.width;
    return [{ kind: "memory", address, width: access.width, real: access.width === 8 ? "double" : written.real }];
  }
  // A store's value is the first thing that it reads, and a conditional move's is the last.
  const isMove = isConditional && decoded.instruction!.name.startsWith("mov");
  const used = access
    ? reads.slice(0, 1)
    : isMove
      ? reads.slice(-1)
      : reads.filter(({ slot }) => slot < CONTROL || reads.length === 1);
  const places = [...new Map(used.map((use) => [use.slot, use])).values()]
    .filter(({ slot }) => slot !== ZERO)
    .map(placeUsed);
  // What is updated in place matters most, and a pseudo-instruction's constant least.
  const rank = (place: Place): number =>
    samePlace(place, written) ? 0 : place.kind === "register" && place.slot === AT ? 2 : 1;
  const inOrder = isConditional ? places.toReversed() : places;
  return inOrder.toSorted((a, b) => rank(a) - rank(b));
}

function placeUsed({ slot, view }: Use): Place {
  const isReal = view !== "bits" && slot >= FLOAT;
  return { kind: "register", slot, width: view === "double" ? 8 : 4, real: isReal ? view : undefined };
}

function samePlace(a: Place, b: Place): boolean {
  return a.kind === "register"
    ? b.kind === "register" && a.slot === b.slot
    : b.kind === "memory" && a.address === b.address;
}
