// MARS ends a run that passes its last instruction without complaint, even in the middle of a call.
import { transferSize } from "../program/program.js";
import type { CheckContext } from "./context.js";
import { runsOffEnd } from "./wording.js";

/** When the run has ended in that way. */
export function checkRunningOff({ machine, flow, routines, findings, frames }: CheckContext): void {
  const { calls, code, program, pc } = machine;
  const next = calls.returnAddresses.at(-1);
  if (next === undefined) return;
  const site = next - transferSize(program);
  const call = code.fetch(site);
  if (!call || !code.fetch(pc - 4) || flow.effectsOf(call).transfer?.register !== undefined) return;
  const entry = call.target | 0;
  if (!code.fetch(entry)) return;
  // `jal` may be a plain jump to the end. And in a program that never exits, a routine may jump there to stop it.
  const isAwaited = routines.hasOwnReturn(entry)
    ? frames.current.entry === entry && routines.canEnd(frames.at(0).entry)
    : routines.isOnlyFallenInto(next) && !routines.exits(entry);
  if (!isAwaited) return;
  findings.add("no-return", entry, [pc - 4, site], () => ({
    ...runsOffEnd(findings.routine(entry)),
    origins: [`The run ends here, so the code after the call at ${findings.place(site)} does not run.`],
  }));
}
