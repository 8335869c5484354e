// Between a session's breakpoints and their plans.
import { hex } from "../isa/hex.js";
import { Complaint } from "../program/complaint.js";
import { SourceFile } from "../program/source.js";
import type { Breakpoint, Trigger } from "./breakpoints.js";
import { codeLocation, expressionFor, markedLine, servicesNamed, unlessComplaint } from "./locations.js";
import type { Aim, Plan } from "./plan.js";
import type { Session } from "./session.js";
import type { SourceLine } from "./source-map.js";

const NOT_STARTED = "the edited program has yet to start";

/** For a line of a text that is newer than the session's. */
export function awaitingRestart({ file, line }: SourceLine): Trigger {
  return { kind: "pending", plan: { kind: "breakpoint", path: file.path, line }, reason: NOT_STARTED };
}

/** A register, or a label or an address with at most an index that is a constant. */
const TIMELESS = /^(?:\$[\w.]+|\*?(?:\(\w+ \*\))?\(?[\w.+]+\)?(?:\[\w+\])?)$/;

/** A breakpoint as it stands in this session. */
export function planOf(session: Session, breakpoint: Breakpoint): Plan {
  const { trigger, condition, hits: _, ...same } = breakpoint;
  return { ...aimOf(session, trigger), ...same, condition: condition?.text };
}

function aimOf(session: Session, trigger: Trigger): Aim {
  if (trigger.kind === "pending") return trigger.plan;
  const { kind } = trigger;
  if (kind === "catchpoint") return { kind, typed: trigger.services.join(", ") };
  if (kind === "watchpoint") {
    const { typed, place, access } = trigger;
    return { kind, typed, access, pinned: TIMELESS.test(typed) ? undefined : expressionFor(session, place) };
  }
  const { line, addresses } = trigger;
  const address = `*${hex(addresses[0]!)}`;
  const isLine = line && standsForLine(session, addresses[0]!, line);
  const typed = trigger.typed ?? (isLine ? undefined : address);
  return { kind, typed, pinned: typed?.includes("$") ? address : undefined, path: line?.file.path, line: line?.line };
}

/** A bare `break` may stand in the middle of a pseudo-instruction, or in code without source. */
function standsForLine({ map, isOutdated }: Session, address: number, line: SourceLine): boolean {
  if (isOutdated || map.startsLine(address)) return true;
  // Just after an edit is undone, the line is still one of the edited text, which this program does not have.
  const found = unlessComplaint(() => map.addressesOf(line));
  return found instanceof Complaint || found.addresses.includes(address);
}

/** Gives the session just these breakpoints. One that it has already keeps its counts. */
export function followPlans(session: Session, plans: readonly Plan[]): void {
  const { breakpoints } = session;
  const made = plans.map((plan): Breakpoint => {
    const { number, isEnabled, isTemporary, prints, commands } = plan;
    const old = breakpoints.all.find((each) => each.number === number);
    const found = unlessComplaint(() => triggerFor(session, plan, old?.trigger));
    const trigger: Trigger = found instanceof Complaint ? { kind: "pending", plan, reason: found.message } : found;
    const now = { number, trigger, condition: conditionFor(session, trigger, plan.condition), isEnabled, isTemporary };
    // A motion that is under way holds the old object.
    return Object.assign(old ?? { hits: 0, ignored: plan.ignored }, now, { prints, commands });
  });
  breakpoints.replace(made);
}

function triggerFor(session: Session, plan: Plan, old: Trigger | undefined): Trigger {
  const { kind, typed, pinned, access, path = "", line = 1, deleted } = plan;
  if (kind === "catchpoint") return { kind, services: servicesNamed(typed ?? "", session.map) };
  if (kind === "watchpoint") {
    const isSame = old?.kind === kind && old.typed === typed;
    return isSame ? old : { kind, place: session.placeNamed(pinned ?? typed ?? ""), typed: typed ?? "", access };
  }
  if (typed === undefined && deleted !== undefined) throw new Complaint("its line was deleted");
  if (session.isOutdated && old?.kind === kind && plan.path !== undefined)
    return { ...old, line: { file: new SourceFile(path, ""), line } };
  if (typed !== undefined) return { ...codeLocation(session, pinned ?? typed, undefined), typed };
  if (session.isOutdated) throw new Complaint(NOT_STARTED);
  return markedLine(session.map, path, line);
}

/** One that makes no sense in this program stops the run, like any that cannot be worked out. */
function conditionFor(session: Session, trigger: Trigger, text: string | undefined): Breakpoint["condition"] {
  const condition = unlessComplaint(() => session.conditionFor(trigger, text));
  if (!(condition instanceof Complaint)) return condition;
  const evaluate = (): never => {
    throw condition;
  };
  return { text: text!, expression: { evaluate }, problem: condition.message };
}
