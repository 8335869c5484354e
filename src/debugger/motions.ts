// The ways to move through a run, as data, and the work that each stands for.
import { Complaint } from "../program/complaint.js";
import { contains, type Range } from "../program/layout.js";
import type { Work } from "../runner/work.js";
import { goBack, instructionsBack, lineBack, overCalls, toCall } from "./backwards.js";
import type { Breakpoints } from "./breakpoints.js";
import { Forwards, type Arrival } from "./forwards.js";
import { returnAddressOf } from "./frames.js";
import { accessedAddress } from "../runner/places/places.js";
import type { Probe, Timeline } from "./timeline.js";

export type Grain = "line" | "instruction";

export type Motion = {
  readonly isBackward?: boolean;
  readonly count?: number;
  /** A breakpoint on the next instruction stops it at once. Usually the run is leaving that breakpoint. */
  readonly mayStopAtOnce?: boolean;
} & (
  | { readonly kind: "continue" }
  | { readonly kind: "into" | "over"; readonly grain: Grain }
  | { readonly kind: "out"; readonly frame: number }
  /** Forwards only. Without addresses, it goes to a later line. */
  | { readonly kind: "until"; readonly addresses: readonly number[] | undefined }
  /** Forwards only. Unlike `until`, it stops inside calls too. */
  | { readonly kind: "advance"; readonly addresses: readonly number[] }
  /** To a store that changes a word of the range. It passes breakpoints, as `seek` does. */
  | { readonly kind: "change"; readonly range: Range }
  /** To any step that the run has reached. */
  | { readonly kind: "seek"; readonly step: number }
);

export function* perform(motion: Motion, timeline: Timeline, breakpoints: Breakpoints): Work<Arrival> {
  const { isBackward, count = 1, mayStopAtOnce } = motion;
  const { history } = timeline;
  const forwards = (times: number, once: (each: Forwards) => Work<void>): Work<Arrival> => {
    const { ending } = history.runner;
    if (!ending) return new Forwards(timeline, breakpoints, mayStopAtOnce).repeat(times, once);
    const message =
      ending.kind === "exit" ? "the program has ended" : `the program cannot go on: ${ending.fault.message}`;
    throw new Complaint(message, "`run` starts it again, and `reverse-step` goes back.");
  };

  switch (motion.kind) {
    case "continue":
      for (let stops = 1; ; stops++) {
        const arrival = yield* isBackward
          ? goBack(timeline, breakpoints, 1, instructionsBack(Infinity))
          : forwards(1, (each) => each.instructions(Infinity));
        if (stops >= count || arrival.hits.length === 0 || arrival.findings?.length || history.runner.ending)
          return arrival;
      }
    case "into":
    case "over": {
      const [isOver, byLine] = [motion.kind === "over", motion.grain === "line"];
      // Plain instructions are all run in one go, which is far quicker than one by one.
      const [times, size] = isOver || byLine ? [count, 1] : [1, count];
      const back = byLine ? lineBack : instructionsBack(size);
      if (isBackward) return yield* goBack(timeline, breakpoints, times, isOver ? overCalls(back, byLine) : back);
      if (byLine) return yield* forwards(times, (each) => each.line(isOver));
      return yield* forwards(times, (each) => (isOver ? each.instructionOverCalls() : each.instructions(size)));
    }
    case "out":
      // That the run cannot go on is said first, since `continue` would be refused too.
      if (returnAddressOf(timeline, motion.frame) === undefined && (isBackward || !history.runner.ending))
        throw new Complaint("this routine was not called by another", "Use `continue` or `reverse-continue`.");
      return yield* isBackward
        ? goBack(timeline, breakpoints, 1, toCall(motion.frame))
        : forwards(1, (each) => each.outOf(motion.frame));
    case "until":
      return yield* forwards(1, (each) => (motion.addresses ? each.until(motion.addresses) : each.pastLine()));
    case "advance":
      return yield* forwards(1, (each) => each.advance(motion.addresses));
    case "change":
      return yield* (isBackward ? previousChange : nextChange)(timeline, changesIn(timeline, motion.range));
    case "seek":
      yield* timeline.travelTo(Math.max(history.firstStep, Math.min(motion.step, history.frontier)));
      return { hits: [], ending: history.runner.ending };
  }
}

/** Finds each store that leaves a word of the range different. */
function changesIn({ machine }: Timeline, range: Range): Probe<true> {
  let [address, before]: [number | undefined, number | undefined] = [undefined, undefined];
  return {
    addresses: new Set(),
    guards: range,
    before: (decoded) => {
      const reached = accessedAddress(machine, decoded);
      address = contains(range, reached) ? reached & ~3 : undefined;
      before = address && machine.peekWord(address);
      return undefined;
    },
    after: () => (address !== undefined && machine.peekWord(address) !== before) || undefined,
  };
}

function* nextChange(timeline: Timeline, probe: Probe<true>): Work<Arrival> {
  let isFound = false;
  const detach = timeline.attach([probe], () => (isFound = true));
  try {
    return { hits: [], ending: yield* timeline.runTo(Infinity, () => isFound) };
  } finally {
    detach();
  }
}

function* previousChange(timeline: Timeline, probe: Probe<true>): Work<Arrival> {
  const found = yield* timeline.findLast([probe], timeline.machine.steps);
  yield* timeline.travelTo(found?.step ?? timeline.history.firstStep);
  return { hits: [], isAtStart: !found };
}
