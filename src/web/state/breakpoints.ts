// The breakpoints. The saved list outlives edits and runs; the session says what each comes to in the program it has.
import { batch, computed, effect, signal } from "@preact/signals";
import type { Plan } from "../../debugger/plan.js";
import { nameOf } from "../formats/files.js";
import { isSameLine, type FileLine } from "../formats/project.js";
import type { PlanChanges, Standing } from "../worker/breakpoint-link.js";
import { breakpoints, paths, shownFile, update } from "./project.js";
import { isStale, state } from "./run.js";
import { request } from "./workers.js";

export interface Listed extends Standing {
  /** Where its dot is. */
  readonly place: FileLine | undefined;
  /** False for one that is switched off, or cannot apply. */
  readonly isActive: boolean;
}

const runNumber = computed(() => state.value?.run);
/** The session's latest word, and the list that it was about. */
const reported = signal<{ readonly of: readonly Plan[]; readonly standings: readonly Standing[] } | undefined>(
  undefined,
);
/** The list that the session is known to have. */
let sent: readonly Plan[] | undefined;
/** Those that were put on a line by hand, and have yet to be moved on to its code. */
const unsettled = new Set<number>();

export const listed = computed<readonly Listed[]>(() =>
  breakpoints.value.map((plan) => {
    const { of = [], standings = [] } = (!isStale.value && reported.value) || {};
    const isKnown = of.some((each) => each.number === plan.number && isSameAim(each, plan));
    const standing = isKnown ? standings.find((each) => each.plan.number === plan.number) : undefined;
    const isDeleted = plan.deleted !== undefined;
    const isAway = plan.typed === undefined ? isDeleted : standing ? standing.problem !== undefined : isDeleted;
    const problem = standing?.problem ?? (isDeleted && plan.typed === undefined ? "its line was deleted" : undefined);
    return {
      plan,
      place: isAway ? undefined : placeOf(standing?.plan ?? plan),
      isActive: plan.isEnabled && !problem,
      problem,
      conditionProblem: standing?.plan.condition === plan.condition ? standing?.conditionProblem : undefined,
    };
  }),
);

function isSameAim(a: Plan, b: Plan): boolean {
  return (
    a.typed === b.typed && (a.typed !== undefined || (isSameLine(placeOf(a), placeOf(b)) && a.deleted === b.deleted))
  );
}

function placeOf({ path, line }: Plan): FileLine | undefined {
  return path === undefined || line === undefined ? undefined : { path, line };
}

function add(aim: Pick<Plan, "kind"> & Partial<Plan>): void {
  const all = breakpoints.peek();
  const number = Math.max(0, ...all.map((plan) => plan.number)) + 1;
  if (aim.line !== undefined) unsettled.add(number);
  update({ breakpoints: [...all, { ...aim, number, isEnabled: true, isTemporary: false, ignored: 0 }] });
}

/** A bare number is a line of the file in view. */
export function addBreakpoint(kind: Plan["kind"], typed: string, condition?: string): void {
  const [, name = shownFile.peek().path, digits] = /^(?:(.+):)?([1-9]\d{0,8})$/.exec(typed) ?? [];
  if (kind !== "breakpoint" || digits === undefined) return add({ kind, typed, condition });
  const path = paths.peek().includes(name) ? name : paths.peek().find((each) => nameOf(each) === name);
  add({ kind, path: path ?? name, line: Number(digits), condition });
}

export function changeBreakpoint(number: number, change: Partial<Plan>): void {
  update({ breakpoints: breakpoints.peek().map((plan) => (plan.number === number ? { ...plan, ...change } : plan)) });
}

export function removeBreakpoints(numbers: readonly number[]): void {
  update({ breakpoints: breakpoints.peek().filter(({ number }) => !numbers.includes(number)) });
}

export function toggleBreakpoint(line: FileLine): void {
  const here = listed.peek().filter(({ place }) => isSameLine(place, line));
  if (here.length === 0) add({ kind: "breakpoint", ...line });
  else removeBreakpoints(here.map(({ plan }) => plan.number));
}

export function takePlanChanges({ added, removed, altered }: PlanChanges): void {
  const before = breakpoints.peek();
  const gone = new Set([...removed, ...added.map(({ number }) => number)]);
  const kept = before
    .filter(({ number }) => !gone.has(number))
    .map((plan): Plan => Object.assign({}, plan, ...altered.filter(({ number }) => number === plan.number)));
  const now = [...kept, ...added];
  // Sent back, it would undo any command that has come since.
  if (sent === before) sent = now;
  update({ breakpoints: now });
}

/**
 * Saves what only the session can find out. A line's breakpoint moves just once: if the line is later commented out,
 * it stops at the next for the time being.
 */
function settle(of: readonly Plan[], standings: readonly Standing[]): void {
  const now = of.flatMap((plan) => {
    const { plan: found, problem } = standings.find((each) => each.plan.number === plan.number) ?? {};
    if (!found || problem) return plan;
    const isNew = unsettled.delete(plan.number);
    const hasMoved = !isSameLine(placeOf(plan), placeOf(found));
    const isTaken = of.some((each) => each.deleted === undefined && isSameLine(placeOf(each), placeOf(found)));
    if (isNew && hasMoved && isTaken && !plan.condition) return [];
    const isNews = hasMoved || found.pinned !== plan.pinned || plan.deleted !== undefined;
    if (!isNews || (plan.typed === undefined && !isNew)) return plan;
    return { ...plan, path: found.path, line: found.line, pinned: found.pinned, deleted: undefined };
  });
  const isSame = now.length === of.length && now.every((plan, i) => plan === of[i]);
  if (!isSame && now.length === of.length) sent = now;
  batch(() => {
    reported.value = { of: isSame ? of : now, standings };
    if (!isSame) update({ breakpoints: now });
  });
}

export function sendBreakpoints(): void {
  let [wasOutdated, asked] = [false, 0];
  effect(() => {
    const [plans, isOutdated] = [breakpoints.value, isStale.value];
    const turn = ++asked;
    if (plans !== sent || isOutdated !== wasOutdated) void request("setBreakpoints", plans, isOutdated);
    [sent, wasOutdated] = [plans, isOutdated];
    if (isOutdated || runNumber.value === undefined) return void (reported.value = undefined);
    void request("breakpointStandings").then((standings) => standings && turn === asked && settle(plans, standings));
  });
}
