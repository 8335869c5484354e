// The reasons to stop that the person has set: breakpoints, watchpoints and catchpoints, numbered together.
import { V0 } from "../isa/registers.js";
import { Complaint } from "../program/complaint.js";
import type { Evaluable } from "./expression.js";
import type { ValuePlace } from "../runner/places/places.js";
import type { Aim, WatchedAccess } from "./plan.js";
import { readsOf, type Read } from "./reads.js";
import type { SourceLine } from "./source-map.js";
import type { Probe, Timeline } from "./timeline.js";
import { writesTo, type Write } from "./writes.js";

export interface CodeTrigger {
  readonly kind: "breakpoint";
  readonly addresses: readonly number[];
  /** Undefined for code without source. */
  readonly line: SourceLine | undefined;
  /** The label or the address that the person typed, unless it was set by line. */
  readonly typed?: string;
}

export type Trigger =
  | CodeTrigger
  | {
      readonly kind: "watchpoint";
      readonly place: ValuePlace;
      readonly typed: string;
      readonly access?: WatchedAccess | undefined;
    }
  | { readonly kind: "catchpoint"; readonly services: readonly number[] }
  /** One that this program has no place for. It never stops the run. */
  | { readonly kind: "pending"; readonly plan: Aim; readonly reason: string };

export interface Breakpoint {
  readonly number: number;
  readonly trigger: Trigger;
  readonly condition: { readonly text: string; readonly expression: Evaluable; readonly problem?: string } | undefined;
  readonly isTemporary: boolean;
  readonly isEnabled: boolean;
  /** A format and its values. Such a breakpoint is announced as the run passes it going forwards, and never stops it. */
  readonly prints?: string | undefined;
  /** Lines for the console to carry out when it stops the run. */
  readonly commands?: string | undefined;
  hits: number;
  /** The hits still to be passed over. */
  ignored: number;
}

export interface Hit {
  readonly breakpoint: Breakpoint;
  readonly write?: Write;
  readonly read?: Read;
  /** A condition that cannot be worked out stops the run, since nobody can tell that it is false. */
  readonly conditionError?: string;
}

export class Breakpoints {
  all: readonly Breakpoint[] = [];
  private made = 0;

  constructor(
    private readonly onChange: () => void,
    readonly onPass: (breakpoint: Breakpoint) => void,
  ) {}

  add(trigger: Trigger, condition?: Breakpoint["condition"], isTemporary = false): Breakpoint {
    const breakpoint = { number: ++this.made, trigger, condition, isTemporary, isEnabled: true, hits: 0, ignored: 0 };
    this.all = [...this.all, breakpoint];
    this.onChange();
    return breakpoint;
  }

  change(breakpoint: Breakpoint, changes: Partial<Omit<Breakpoint, "number">>): void {
    Object.assign(breakpoint, changes);
    this.onChange();
  }

  remove(breakpoint: Breakpoint): void {
    this.all = this.all.filter((each) => each !== breakpoint);
    this.onChange();
  }

  replace(all: readonly Breakpoint[]): void {
    this.all = all;
    this.made = Math.max(this.made, ...all.map(({ number }) => number));
    this.onChange();
  }

  /** Counts a hit, and says whether it stops the run. */
  stopsAt({ breakpoint }: Hit): boolean {
    breakpoint.hits++;
    if (breakpoint.ignored > 0) {
      breakpoint.ignored--;
      return false;
    }
    if (breakpoint.isTemporary) this.remove(breakpoint);
    return true;
  }

  probes(timeline: Timeline, isWanted: (breakpoint: Breakpoint) => boolean = () => true): Probe<Hit>[] {
    return this.all
      .filter((each) => each.isEnabled && isWanted(each))
      .map((breakpoint) => probeFor(breakpoint, timeline));
  }
}

export function kindOf(trigger: Trigger): Aim["kind"] {
  return trigger.kind === "pending" ? trigger.plan.kind : trigger.kind;
}

export function lineOf(trigger: Trigger): SourceLine | undefined {
  return trigger.kind === "breakpoint" ? trigger.line : undefined;
}

function probeFor(breakpoint: Breakpoint, timeline: Timeline): Probe<Hit> {
  const { machine, map } = timeline;
  const { trigger, condition } = breakpoint;
  const ifConditionHolds = (hit: Hit): Hit | undefined => {
    try {
      return condition?.expression.evaluate(machine) === 0 ? undefined : hit;
    } catch (error) {
      if (error instanceof Complaint) return { ...hit, conditionError: error.message };
      throw error;
    }
  };

  if (trigger.kind === "pending") return { addresses: new Set(), before: () => undefined };
  if (trigger.kind === "breakpoint")
    return { addresses: new Set(trigger.addresses), before: () => ifConditionHolds({ breakpoint }) };
  if (trigger.kind === "catchpoint") {
    const isCaught = (): boolean => trigger.services.length === 0 || trigger.services.includes(machine.registers[V0]!);
    const addresses = new Set(map.addresses.filter((address) => timeline.flow.effectsAt(address)?.isSyscall));
    return { addresses, before: () => (isCaught() ? ifConditionHolds({ breakpoint }) : undefined) };
  }
  const { place, access } = trigger;
  const reads = access && readsOf(timeline, place);
  const writes = access === "read" ? undefined : writesTo(timeline, place);
  const ifRead = (read: Read | undefined): Hit | undefined => read && ifConditionHolds({ breakpoint, read });
  const ifChanged = (write: Write | undefined): Hit | undefined =>
    write && (access || write.before !== write.after) ? ifConditionHolds({ breakpoint, write }) : undefined;
  return {
    addresses: new Set([...(writes?.addresses ?? []), ...(reads?.addresses ?? [])]),
    guards: (reads ?? writes)?.guards,
    before: (decoded) => {
      reads?.before(decoded);
      return void writes?.before(decoded);
    },
    after: () => ifChanged(writes?.after()) ?? ifRead(reads?.after()),
    entersHandler: (isInterrupt) => {
      const entered = writes?.entersHandler(isInterrupt);
      return () => ifChanged(entered?.());
    },
  };
}
