// Collects what lint finds, each mistake once, and puts the worst first.
import type { Step } from "../../flow/blocks.js";
import { quote } from "../../program/diagnostic.js";
import { namesByAddress, statementAt, type Label, type Program } from "../../program/program.js";
import { textOf } from "../../program/source.js";
import { placeAt } from "../../runner/faults.js";
import type { Finding } from "../findings.js";
import type { CheckName } from "../names.js";
import { isSilenced } from "../silence.js";
import { goesOnTo, routineName } from "../wording.js";
import type { Routine, UseSite } from "./routine.js";

/** A `convention` is broken with no harm that can be seen here. A `remark` is about style, and fails nothing. */
const RANKS = ["mistake", "convention", "remark"] as const;
export type Rank = (typeof RANKS)[number];

export interface LintFinding extends Finding {
  readonly rank: Rank;
}

export interface Remark {
  readonly message: string;
  readonly origins?: readonly (string | undefined)[];
  readonly hint: string;
  readonly rank?: Rank;
}

const MOST_FINDINGS = 100;

export class LintNotes {
  private readonly all: LintFinding[] = [];
  private readonly seen = new Set<string>();
  private names: Map<number, string> | undefined;

  constructor(
    private readonly program: Program,
    private readonly skipped: readonly string[],
  ) {}

  /** `subject` tells one mistake from another. The finding is shown at the first of `steps`, and any can silence it. */
  add(code: CheckName, subject: string | number, steps: readonly (Step | undefined)[], word: () => Remark): void {
    const key = `${code} ${subject}`;
    if (this.seen.has(key) || this.skipped.includes(code)) return;
    this.seen.add(key);
    if (steps.some((step) => step && isSilenced(this.program, code, step.address))) return;
    const { message, origins = [], hint, rank = "mistake" } = word();
    const { address } = steps[0]!;
    this.all.push({
      severity: "warning",
      code,
      message,
      hint,
      span: statementAt(this.program, address),
      address: address >>> 0,
      calls: [],
      omitted: 0,
      origins: origins.filter((origin) => origin !== undefined),
      rank,
      harmless: rank !== "mistake",
    });
  }

  has(code: CheckName, subject: string): boolean {
    return this.seen.has(`${code} ${subject}`);
  }

  get findings(): LintFinding[] {
    const ranked = this.all.toSorted((a, b) => RANKS.indexOf(a.rank) - RANKS.indexOf(b.rank) || a.address - b.address);
    return ranked.slice(0, MOST_FINDINGS);
  }

  place({ address }: Step): string {
    return placeAt(this.program, address);
  }

  /** For a finding that is shown where the value is taken, if it is used on another line. */
  sequel(shown: Step, { step, manner }: UseSite): string | undefined {
    return goesOnTo(manner === "returned" ? "returned" : "used", this.place(shown), this.place(step));
  }

  routine({ entry, calls = [] }: Pick<Routine, "entry"> & Partial<Pick<Routine, "calls">>): string {
    const called = calls[0] && labelCalledBy(this.program, calls[0].block.last);
    if (called) return quote(called);
    return routineName(this.program, (this.names ??= namesOfRoutines(this.program)), entry.start);
  }
}

/** A routine whose loop starts at its first line has two labels, and its name is the one that its callers write. */
function labelCalledBy(program: Program, { address, decoded }: Step): string | undefined {
  const span = statementAt(program, address);
  const written =
    span &&
    textOf(span)
      .split(/[\s,]+/)
      .at(-1);
  const isCalled = (label: Label): boolean => label.name === written && label.address === decoded.target >>> 0;
  return program.labels.some(isCalled) ? written : undefined;
}

/** Of two labels in a row, such as `sum` and `sum__prologue`, one that only lengthens the other is not the routine's name. */
function namesOfRoutines(program: Program): Map<number, string> {
  const names = namesByAddress(program);
  for (const { name, address, inMacro } of program.labels)
    if (!inMacro && names.get(address)!.startsWith(`${name}_`)) names.set(address, name);
  return names;
}
