// Collects what the checks find, each mistake once, and has the words that they all need.
import { registerName } from "../isa/registers.js";
import type { Machine } from "../machine/machine.js";
import { namesByAddress } from "../program/program.js";
import type { CallChain } from "../runner/call-chain.js";
import { faultAt, placeAt, type Fault } from "../runner/faults.js";
import type { CheckName } from "./names.js";
import { isSilenced } from "./silence.js";
import { routineName } from "./wording.js";

export interface Finding extends Fault {
  readonly code: CheckName;
  readonly origins: readonly string[];
  /** For a saved register that is not restored, so that a report can list a routine's together. */
  readonly unrestored?: { readonly routine: string; readonly register: string } | undefined;
  /** The register whose value should not have been used, if that is the mistake. */
  readonly slot?: number | undefined;
  /** It broke a convention, and no harm was seen to come of that. Reports put these last. */
  readonly harmless?: boolean | undefined;
  /** Findings with the same cause are folded into one in a report. */
  readonly cause?: string | undefined;
}

export interface Wording extends Pick<Finding, "unrestored" | "slot" | "harmless" | "cause"> {
  readonly message: string;
  readonly origins: readonly (string | undefined)[];
  readonly hint: string;
  /** In place of the calls now in progress. */
  readonly chain?: CallChain | undefined;
}

const MOST_FINDINGS = 100;
/** The rest of the room is kept for those that matter more. */
const MOST_HARMLESS = 80;

export class Findings {
  readonly all: Finding[] = [];
  onFinding: ((finding: Finding) => void) | undefined;
  /** For one that was harmless when it was made, and is so no longer. */
  onHarm: ((finding: Finding) => void) | undefined;
  private readonly seen = new Map<string, Finding>();
  private readonly names: Map<number, string>;

  constructor(
    private readonly machine: Machine,
    readonly isOn: (code: CheckName) => boolean,
  ) {
    this.names = namesByAddress(machine.program);
  }

  /** Those that may have changed the run, and then the harmless ones, each in the order they were found. */
  get ranked(): Finding[] {
    return this.all.toSorted((a, b) => Number(a.harmless ?? false) - Number(b.harmless ?? false));
  }

  /**
   * `subject` tells one mistake from another. The finding is shown at the first of `addresses`, and any can silence it.
   * A harmful one takes the place of a harmless one with the same subject. Gives the subject's finding, if it has one.
   */
  add(
    code: CheckName,
    subject: string | number,
    addresses: readonly number[],
    word: () => Wording,
  ): Finding | undefined {
    const key = `${code} ${subject}`;
    const earlier = this.seen.get(key);
    if (earlier ? !earlier.harmless : !this.isOn(code) || this.all.length >= MOST_FINDINGS) return earlier;
    if (addresses.some((address) => isSilenced(this.machine.program, code, address))) return earlier;
    const { message, origins, hint, chain, unrestored, slot, harmless, cause } = word();
    if (harmless && (earlier || this.all.length >= MOST_HARMLESS)) return earlier;
    const finding: Finding = {
      ...faultAt(this.machine, addresses[0]!, { code, message, hint }),
      ...chain,
      code,
      slot,
      severity: "warning",
      unrestored,
      harmless: harmless ?? false,
      cause: cause === undefined ? undefined : `${code} ${cause}`,
      origins: origins.filter((origin) => origin !== undefined),
    };
    if (earlier) return this.revise(earlier, finding);
    this.seen.set(key, finding);
    this.all.push(finding);
    this.onFinding?.(finding);
    return finding;
  }

  /** A harmless finding has had a consequence, which the sentence tells. */
  noteHarm(finding: Finding, sentence: string): void {
    if (finding.harmless) this.revise(finding, { harmless: false, origins: [...finding.origins, sentence] });
  }

  private revise(finding: Finding, changes: Partial<Finding>): Finding {
    Object.assign(finding, changes);
    this.onHarm?.(finding);
    return finding;
  }

  place(address: number): string {
    return placeAt(this.machine.program, address);
  }

  /** The sentence for a register's last writer, if it has one. */
  whereSet(slot: number, writer: number): string | undefined {
    return this.machine.code.fetch(writer) && `${registerName(slot)} was set at ${this.place(writer)}.`;
  }

  routine(entry: number): string {
    return routineName(this.machine.program, this.names, entry);
  }
}
