// What is known of a failure besides its words: the facts by which failures are sorted into causes.
import type { Finding } from "../checks/findings.js";
import { FlowGraph } from "../flow/graph.js";
import { bodyOf } from "../flow/routines.js";
import type { Diagnostic } from "../program/diagnostic.js";
import { labelNamed, type Program } from "../program/program.js";
import { describeFinding } from "../report/findings.js";
import { locationOf } from "../report/messages.js";
import { serviceNumbered } from "../syscalls/table.js";
import type { Attempt } from "./attempt.js";
import type { Failure } from "./failure.js";
import { subjectOf } from "./reproduction.js";
import type { Clues, Warning } from "./results.js";

const MOST_ROUTINES = 200;

export const warningOf = (finding: Finding): Warning => ({
  ...describeFinding(finding),
  unrestored: finding.unrestored,
});

export function errorOf({ code, message, span }: Diagnostic): Clues["error"] {
  return { code, message, location: locationOf(span) };
}

/** The machine must be as the attempt left it. */
export function cluesOf(attempt: Attempt, { verdict, facts: { ungiven, isUnrestored } }: Failure): Clues {
  const { routine, bench } = attempt.context;
  const { ending, machine } = bench.runner;
  return {
    subject: subjectOf(attempt),
    routine,
    calls: routinesCalled(machine.program, routine),
    error: verdict !== "wrong" && !ungiven && ending?.kind === "fault" ? errorOf(ending.fault) : undefined,
    ungiven,
    isUnrestored,
  };
}

/** A program's failures come many at a time, and its graph remembers what it has worked out. */
const flows = new WeakMap<Program, FlowGraph>();

/** Directly or through others, by the code alone. Without a routine, from where the program starts. */
function routinesCalled(program: Program, routine: string | undefined): string[] {
  const flow = flows.get(program) ?? new FlowGraph(program, serviceNumbered);
  flows.set(program, flow);
  const start = (routine === undefined ? undefined : labelNamed(program.labels, routine)?.address) ?? program.entry;
  const entries = new Set([start | 0]);
  for (const entry of entries) {
    if (entries.size > MOST_ROUTINES) break;
    for (const address of bodyOf(flow, entry)) {
      const target = flow.calleeAt(address);
      if (target !== undefined) entries.add(target | 0);
    }
  }
  entries.delete(start | 0);
  return program.labels.filter(({ address }) => entries.has(address | 0)).map(({ name }) => name);
}
