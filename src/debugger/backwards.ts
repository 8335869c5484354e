// The ways to run backwards. Each first finds its step, and then looks for a breakpoint on the way there.
import type { Work } from "../runner/work.js";
import type { Breakpoints } from "./breakpoints.js";
import type { Arrival } from "./forwards.js";
import { callSiteOf, detourOf, returnAddressOf } from "./frames.js";
import type { Timeline } from "./timeline.js";

/** Travels to where a motion ends. False when the start of the run comes first. */
export type BackwardMotion = (timeline: Timeline) => Work<boolean>;

export function* goBack(
  timeline: Timeline,
  breakpoints: Breakpoints,
  count: number,
  motion: BackwardMotion,
): Work<Arrival> {
  const { machine, history } = timeline;
  let end = machine.steps;
  let isAtStart = false;
  for (let i = 0; i < count && !isAtStart; i++) isAtStart = !(yield* motion(timeline));
  const target = isAtStart ? history.firstStep : machine.steps;

  const probes = breakpoints.probes(timeline, ({ prints }) => prints === undefined);
  for (let found; (found = yield* timeline.findLast(probes, end, target)); end = found.step) {
    if (!breakpoints.stopsAt(found.find)) continue;
    yield* timeline.travelTo(found.step);
    return { hits: [found.find] };
  }
  yield* timeline.travelTo(target);
  return { hits: [], isAtStart };
}

function* travelIfFound(timeline: Timeline, step: number | undefined): Work<boolean> {
  if (step === undefined || step < timeline.history.firstStep) return false;
  yield* timeline.travelTo(step);
  return true;
}

export function instructionsBack(count: number): BackwardMotion {
  return (timeline) => travelIfFound(timeline, timeline.machine.steps - count);
}

/** To the call that made a frame. */
export function toCall(frame: number): BackwardMotion {
  return function* (timeline) {
    const { machine } = timeline;
    const [returnAddress, depth] = [returnAddressOf(timeline, frame), machine.calls.depth - frame];
    if (returnAddress === undefined) return false;
    const detour = detourOf(timeline, frame);
    if (detour) return yield* travelIfFound(timeline, detour.step - 1);
    const addresses = new Set([callSiteOf(timeline, returnAddress)]);
    const found = yield* timeline.findLast(
      [{ addresses, before: () => machine.calls.depth < depth || undefined }],
      machine.steps,
    );
    return yield* travelIfFound(timeline, found?.step);
  };
}

export const lineBack: BackwardMotion = function* (timeline) {
  const { machine, map } = timeline;
  // The last line of C may be far back, before a long call of the library.
  if (map.stops) {
    const found = yield* timeline.findLast([{ addresses: map.stops, before: () => true }], machine.steps);
    return yield* travelIfFound(timeline, found?.step);
  }
  return yield* travelIfFound(timeline, yield* timeline.findLastState(() => map.startsLine(machine.pc), machine.steps));
};

/** Like `motion`, but a call that it lands in is gone back over whole. */
export function overCalls(motion: BackwardMotion, toLineStart: boolean): BackwardMotion {
  return function* (timeline) {
    const { machine, map } = timeline;
    const { depth } = machine.calls;
    const isThere = (): boolean => !timeline.isInSlotOfReturn && (!toLineStart || map.isStop(machine.pc));
    do {
      if (!(yield* motion(timeline))) return false;
      // Just before a call that the person made, there may be another.
      for (let deeper; (deeper = machine.calls.depth - depth) > 0;)
        if (!(yield* toCall(deeper - 1)(timeline))) return false;
    } while (!isThere());
    return true;
  };
}
