// Where a value came from: the instruction that wrote it, then the one that wrote what that one read, and so on.
import { CONTROL, HI, V0 } from "../isa/registers.js";
import type { Work } from "../runner/work.js";
import { bitsOf, samePlace, type ValuePlace } from "../runner/places/places.js";
import { readsDevice, sourcesOf, type Holding } from "../runner/places/sources.js";
import { isPutBack } from "./detours.js";
import type { PastFind, Timeline } from "./timeline.js";
import { writesTo, type Write } from "./writes.js";

export interface Link {
  /** Of the instruction. */
  readonly address: number;
  /** The state in which it had yet to run. */
  readonly step: number;
  readonly wrote: Holding;
  /** What it used. */
  readonly from: readonly Holding[];
  /** The one of them that the chain follows. Unless another was chosen it is the first, or none after a syscall. */
  readonly followed: Holding | undefined;
  /** The number of the syscall, if it was one. */
  readonly service: number | undefined;
  /** Set when the value came from one of these, and not from the instruction's own work. */
  readonly cause: Write["cause"] | "device";
  /** It ran more than once in a row on this place, as a loop's counter does. */
  readonly repeats: boolean;
}

export interface Chain {
  readonly subject: Holding;
  readonly links: readonly Link[];
  /** `made`: the last link used nothing. `initial`: nothing wrote what it used. `edited`: the person set that. `fault`: the subject tells of the fault that ended the run. */
  readonly origin: "made" | "initial" | "edited" | "fault" | "unfinished";
  /** What the last link used. */
  readonly source: Holding;
}

const MOST_LINKS = 200;

/** Which of a link's `from` to follow, by the link's step. */
export type Turns = Readonly<Record<number, number>>;

export function* chainOf(timeline: Timeline, place: ValuePlace, turns: Turns = {}): Work<Chain> {
  const { machine } = timeline;
  const subject = { place, bits: bitsOf(machine, place) };
  const links: Link[] = [];
  let source = subject;
  const endedBy = (origin: Chain["origin"]): Chain => ({ subject, links, origin, source });
  if (place.kind === "register" && machine.unhandled?.has(place.slot)) return endedBy("fault");

  while (links.length < MOST_LINKS) {
    let found = yield* lastWrite(timeline, source.place, machine.steps);
    const previous = links.at(-1);
    const repeats =
      found &&
      !found.find.cause &&
      found.find.address === previous?.address &&
      samePlace(previous.wrote.place, source.place);
    if (repeats) {
      links[links.length - 1] = { ...previous, repeats };
      found = yield* lastWrite(timeline, source.place, found!.step, previous.address);
    }
    if (!found) yield* timeline.travelTo(timeline.history.firstStep);
    const bits = found ? found.find.after : bitsOf(machine, source.place);
    // No instruction made the difference, unless it was the repeated one.
    if (bits !== source.bits && !repeats) return endedBy("edited");
    source = { place: source.place, bits };
    if (!found) return endedBy("initial");

    yield* timeline.travelTo(found.find.step);
    const link = linkFor(timeline, found.find, source);
    const followed = link.from[turns[link.step] ?? -1] ?? (link.service === undefined ? link.from[0] : undefined);
    links.push({ ...link, followed });
    if (!followed) return endedBy("made");
    source = followed;
  }
  return endedBy("unfinished");
}

/** What a call of the person's wrote in the registers was undone when it ended, and so is passed over. */
function* lastWrite(
  timeline: Timeline,
  place: ValuePlace,
  end: number,
  except?: number,
): Work<PastFind<Write> | undefined> {
  const found = yield* timeline.findLast([writesTo(timeline, place, except)], end);
  if (!found || place.kind !== "register" || !isPutBack(place.slot)) return found;
  const undone = timeline.detours.find(
    ({ step, call }) =>
      call?.endedAt !== undefined && step <= found.step && found.step < call.endedAt && call.endedAt <= end,
  );
  return undone ? yield* lastWrite(timeline, place, undone.step, except) : found;
}

/** The machine is just before the instruction. */
function linkFor(timeline: Timeline, { address, step, cause }: Write, wrote: Holding): Omit<Link, "followed"> {
  const { machine } = timeline;
  const link = { address, step, wrote, from: [], service: undefined, cause, repeats: false };
  if (cause) return link;
  const decoded = machine.code.fetch(address)!;
  if (readsDevice(machine, decoded)) return { ...link, cause: "device" };
  const effects = timeline.flow.effectsOf(decoded);
  const from = sourcesOf(machine, decoded, effects, wrote);
  // An interrupt takes no step, so before the handler's first instruction it has yet to fill coprocessor 0.
  const readsControl = from.some(({ place }) => place.kind === "register" && place.slot >= CONTROL && place.slot < HI);
  if (machine.pc !== address && readsControl) return { ...link, cause: "interrupt" };
  return { ...link, from, service: effects.isSyscall ? machine.registers[V0] : undefined };
}
