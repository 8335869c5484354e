// A diagnostic, fault or finding as data: where to underline it, and the trail that led there.
import type { Finding } from "../checks/findings.js";
import type { Rank } from "../checks/lint/notes.js";
import { hex } from "../isa/hex.js";
import { grouped, plural, quote, type Diagnostic } from "../program/diagnostic.js";
import { outsideMacros, placeOf, textOf, trailOf, type Span } from "../program/source.js";
import type { Fault } from "../runner/faults.js";
import { rangeOf, type Replacement, type SourceRange } from "./ranges.js";

const MOST_TRAIL_STEPS = 5;

export interface ProblemStep {
  /** An origin says where a wrong value came from. */
  readonly kind: "macro" | "include" | "call" | "origin";
  readonly text: string;
  readonly range?: SourceRange | undefined;
}

export interface Problem extends Pick<Diagnostic, "code" | "message" | "hint"> {
  /** A note is a finding of which no harm has been seen. */
  readonly severity: Diagnostic["severity"] | "note";
  /** For a problem inside a macro, the call that the person wrote. */
  readonly range: SourceRange | undefined;
  readonly trail: readonly ProblemStep[];
  /** The change that the hint suggests. For a problem inside a macro, it may be in the macro's body. */
  readonly fix?: Replacement | undefined;
}

export interface LintProblem extends Problem {
  readonly rank: Rank;
}

export function problemOf(diagnostic: Diagnostic | Fault | Finding): Problem {
  const { code, message, hint, span } = diagnostic;
  const severity = "harmless" in diagnostic && diagnostic.harmless ? "note" : diagnostic.severity;
  const trail = [
    ...(span ? [...macroSteps(span), ...includeSteps(span)] : []),
    ...("calls" in diagnostic ? runSteps(diagnostic) : []),
  ];
  return { severity, code, message, hint, range: span && rangeOf(outsideMacros(span)), trail, fix: fixOf(diagnostic) };
}

function fixOf({ slip, span }: Pick<Diagnostic, "slip" | "span">): Replacement | undefined {
  // A word that a `.eqv` stands for is not written where it is reported.
  return slip && span && textOf(span) === slip.written ? { range: rangeOf(span), text: slip.meant } : undefined;
}

/** From the outermost macro inwards, each with the place reached in its body. */
function macroSteps(span: Span): readonly ProblemStep[] {
  if (span.origin.via?.kind === "compiled")
    return [{ kind: "macro", text: `compiled to ${placeOf(span)}`, range: rangeOf(span) }];
  const steps: ProblemStep[] = [];
  for (let inner = span; inner.origin.via?.kind === "macro"; inner = inner.origin.via.span) {
    const text = `inside the macro ${quote(inner.origin.via.name)}, at ${placeOf(inner)}`;
    steps.unshift({ kind: "macro", text, range: rangeOf(inner) });
  }
  return shortened(steps);
}

function includeSteps(span: Span): readonly ProblemStep[] {
  const includes = trailOf(outsideMacros(span)).map((step) => step.span);
  return shortened(
    includes.map((at) => ({ kind: "include", text: `included from ${placeOf(at)}`, range: rangeOf(at) })),
  );
}

function shortened(steps: readonly ProblemStep[]): readonly ProblemStep[] {
  if (steps.length <= MOST_TRAIL_STEPS) return steps;
  const omitted = { kind: steps[0]!.kind, text: `… ${steps.length - MOST_TRAIL_STEPS + 1} more` };
  return [...steps.slice(0, MOST_TRAIL_STEPS - 2), omitted, steps.at(-1)!];
}

function runSteps({ calls, omitted, span, address, origins = [] }: Fault): ProblemStep[] {
  const steps = calls.map(({ routine, site, times }): ProblemStep => {
    const written = site && outsideMacros(site);
    const from = written ? `, called from ${placeOf(written)}` : "";
    const text = `in ${routine ? quote(routine) : "a routine"}${from}${times > 1 ? ` (${grouped(times)} times)` : ""}`;
    return { kind: "call", text, range: written && rangeOf(written) };
  });
  if (!span) steps.unshift({ kind: "call", text: `the instruction is at ${hex(address)}, and has no source line` });
  if (omitted > 0) steps.push({ kind: "call", text: `… and ${plural(omitted, "earlier call")}` });
  return [...steps, ...origins.map((text): ProblemStep => ({ kind: "origin", text }))];
}
