// Names the bug behind a failure. The failing run is made once more and recorded, and the record is searched.
import type { Machine } from "../../machine/machine.js";
import { locate, outsideMacros } from "../../program/source.js";
import { formatDiagnostic, headingWith } from "../../report/diagnostics.js";
import { NO_COLOUR } from "../../report/text.js";
import type { Bug } from "../results.js";
import { quotedName, recordedName } from "./calls.js";
import type { Blame, Evidence } from "./evidence.js";
import { MOST_RECORDED, Recording } from "./recording.js";
import { describeOrigins, messageAt, spanAt } from "./telling.js";
import { blameBreakdown, blameDecision, blameStack } from "./wrong-course.js";
import { blameData } from "./wrong-data.js";

/** Enough of a turn without end to see what it repeats. */
const ENDLESS_STEPS = 40_000;
const MOST_ORIGINS = 4;

/** The machine must be as the failure left it. `repeat` makes the run again, and stops it at a step. */
export function nameBug(
  machine: Machine,
  evidence: Evidence,
  repeat: (maxSteps: number) => void,
): { bug: Bug; text: string } | undefined {
  const isEndless = evidence.kind === "loop" || evidence.kind === "recursion";
  const steps = isEndless ? Math.min(machine.steps, evidence.since + ENDLESS_STEPS) : machine.steps;
  if (steps >= MOST_RECORDED) return undefined;
  const run = new Recording(machine);
  const unwatch = machine.watch(run);
  try {
    repeat(isEndless ? steps : MOST_RECORDED);
  } finally {
    unwatch();
  }
  if (machine.steps !== steps || run.length <= evidence.since) return undefined;

  const blame = blameFor(run, evidence);
  const span = blame && spanAt(run, blame.step);
  if (!span) return undefined;
  const frame = run.frameAt(blame.step);
  const { file, line } = locate(outsideMacros(span));
  const bug = { routine: recordedName(run, frame), file, line };
  // The message of a fault has its line already.
  if (evidence.kind === "fault" && blame.step === run.length - 1) return { bug, text: "" };
  const { step, store, reason } = blame;
  const stored = store ? describe(run, store.step, "first wrong store", store.message) : "";
  const cause =
    step === store?.step ? "" : describe(run, step, "likely cause", `in ${quotedName(run, frame)}, ${reason}`);
  return { bug, text: stored + cause };
}

function blameFor(run: Recording, evidence: Evidence): Blame | undefined {
  let direct: Blame | undefined;
  if (evidence.kind === "data") direct = blameData(run, evidence);
  else if (evidence.kind === "decision") direct = blameDecision(run, evidence);
  else direct = blameBreakdown(run, evidence);
  const stack = blameStack(run);
  return stack && stack.step <= (direct?.store?.step ?? Infinity) ? { ...direct, ...stack } : direct;
}

/** The line, its calls and, for a store, where its value came from. */
function describe(run: Recording, step: number, heading: string, message: string): string {
  const isStore = run.effectsAt(step).access?.kind === "store";
  const origins = isStore ? describeOrigins(run, run.sourcesAt(step)[0], step).slice(0, MOST_ORIGINS) : [];
  return formatDiagnostic(messageAt(run, step, "bug", message, origins), NO_COLOUR, headingWith(heading));
}
