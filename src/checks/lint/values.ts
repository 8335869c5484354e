// What is known of a register or a stack word at one place in a routine: everywhere that its value may have come from.
import type { Step } from "../../flow/blocks.js";
import type { Term } from "../../isa/effects.js";
import { ZERO } from "../../isa/registers.js";

/**
 * - `given`: what the register held when the routine began.
 * - `written`: the routine's own instruction or syscall made it.
 * - `link`: a call put it there, as its return address.
 * - `left`: a routine that was called left it there.
 * - `unknown`: it cannot be followed, so nothing is said of it.
 */
export type SourceKind = "given" | "written" | "link" | "left" | "unknown";

/** There is one object for each, so sources are compared by identity. */
export class ValueSource {
  /** The first instruction that copied it to another register. */
  takenAt: Step | undefined;
  /** The instruction that put a given value back in its own register. */
  restoredAt: Step | undefined;
  /** The first instruction that worked a given value into a new one in the same register, as `addi $t0, $t0, 1` does. */
  changedAt: Step | undefined;
  private variants: Map<Step, ValueSource> | undefined;

  /** `slot` is the register that it was first in. */
  constructor(
    readonly kind: SourceKind,
    readonly slot: number,
    readonly step?: Step,
    readonly original?: ValueSource,
  ) {}

  /** A copy that `step` makes, in the register `slot`. */
  copied(step: Step, slot: number): ValueSource {
    if (slot !== this.slot) return this.takenAt ? this : this.variant(step, "takenAt");
    const original = this.original ?? this;
    if (this.changedAt) return original.changed(this.changedAt);
    return this.kind === "given" ? original.variant(step, "restoredAt") : original;
  }

  changed(step: Step): ValueSource {
    return this.changedAt ? this : this.variant(step, "changedAt");
  }

  private variant(step: Step, mark: "takenAt" | "restoredAt" | "changedAt"): ValueSource {
    let variant = this.variants?.get(step);
    if (variant) return variant;
    variant = new ValueSource(this.kind, this.slot, this.step, this.original ?? this);
    [variant.restoredAt, variant.changedAt] = [this.restoredAt, this.changedAt];
    variant[mark] = step;
    (this.variants ??= new Map()).set(step, variant);
    return variant;
  }
}

export interface TracedValue {
  readonly sources: readonly ValueSource[];
  /** What it is on every way here, in terms of the registers that the routine was given. */
  readonly term: Term | undefined;
  /** For a temporary: a call that it has lived through on some way here, only because the routine left it alone. */
  readonly across: Step | undefined;
}

export function valueOf(sources: readonly ValueSource[], term?: Term, across?: Step): TracedValue {
  return { sources, term, across };
}

export const UNKNOWN = valueOf([new ValueSource("unknown", ZERO)]);

/** It is what the caller had in that register, and is in that register. */
export function isIntact({ kind, slot, changedAt }: ValueSource, register: number): boolean {
  return kind === "given" && slot === register && !changedAt;
}

/** The register whose first value it is made from on every way here, if there is one. */
export function givenIn({ sources }: TracedValue): number | undefined {
  const { slot } = sources[0]!;
  return sources.every((source) => source.kind === "given" && source.slot === slot) ? slot : undefined;
}

export function union<T>(a: readonly T[], b: readonly T[]): readonly T[] {
  let all = a;
  for (const each of b) if (!all.includes(each)) all = [...all, each];
  return all;
}

/** Past this many sources a value keeps only those that it was given, which bounds the work. */
const MOST_SOURCES = 24;

/** Where two ways meet. It is `a` itself if `b` adds nothing. */
export function joined(a: TracedValue, b: TracedValue): TracedValue {
  if (a === b) return a;
  const isFull = a.sources.length > MOST_SOURCES;
  const added = isFull ? b.sources.map((each) => (each.kind === "given" ? each : UNKNOWN.sources[0]!)) : b.sources;
  const sources = union(a.sources, added);
  const term = a.term?.slot === b.term?.slot && a.term?.offset === b.term?.offset ? a.term : undefined;
  const across = a.across ?? b.across;
  return sources === a.sources && term === a.term && across === a.across ? a : valueOf(sources, term, across);
}
