// A routine should be entered by a call or a jump, never by running off the end of the code above it.
import type { StepPlan } from "./plan.js";
import type { CheckContext } from "./context.js";
import { fallsInto, howToLoop } from "./wording.js";

export function reportFallThrough(context: CheckContext, into: StepPlan): void {
  const { findings, frames } = context;
  if (into.hasFallen) return;
  into.hasFallen = true;
  const last = into.address - 4;
  findings.add("fall-through", into.address, [last, into.address], () => ({
    ...fallsInto(findings.routine(frames.current.entry), findings.routine(into.address), frames.depth === 0),
    origins: [`That routine starts at ${findings.place(into.address)}, and nothing called it this time.`],
    ...(onlyCallsItself(context, into.address) && { hint: howToLoop(findings.routine(into.address)) }),
  }));
}

function onlyCallsItself({ flow, routines }: CheckContext, entry: number): boolean {
  const calls = flow.edges.filter(({ to, isCall }) => isCall && to === entry);
  return calls.length > 0 && calls.every(({ from }) => routines.contains(entry, from));
}
