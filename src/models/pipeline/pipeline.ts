// Patterson and Hennessy's five stages, as arithmetic. An instruction waits only in ID, so one number times it: its last
// cycle there. It is then in EX one cycle later, in MEM two and in WB three.
import { SLOT_COUNT } from "../../isa/registers.js";
import { listOf, quote } from "../../program/diagnostic.js";
import { SettingError, share } from "../settings.js";
import { sumOf, type Line, type Site, type Sites } from "../sites.js";

export const BRANCH_STAGES = ["ID", "EX", "MEM"] as const;
export type BranchStage = (typeof BRANCH_STAGES)[number];

export function parseBranchStage(text: string): BranchStage {
  const stage = BRANCH_STAGES.find((each) => each === text.toUpperCase());
  if (stage) return stage;
  throw new SettingError(`branches cannot resolve in ${quote(text)}`, `Choose ${listOf(BRANCH_STAGES, "or")}.`);
}

export interface PipelineSettings {
  readonly forwarding: boolean;
  readonly branchStage: BranchStage;
}

export const STALL_CAUSES = ["loadUse", "branchOperand", "noForwarding"] as const;
export const FLUSH_CAUSES = ["branch", "jump", "exception"] as const;
export type StallCause = (typeof STALL_CAUSES)[number];
export type FlushCause = (typeof FLUSH_CAUSES)[number];

/** Both are in cycles. A stall is charged to the instruction that waits, and a flush to the one that causes it. */
export interface Losses {
  readonly stalls: number;
  readonly flushes: number;
  readonly stallsByCause: Readonly<Record<StallCause, number>>;
  readonly flushesByCause: Readonly<Record<FlushCause, number>>;
}

export interface PipelineTotals extends PipelineSettings, Losses {
  readonly cycles: number;
  readonly cpi: number;
  /** Only the lines that lose a cycle. */
  readonly byLine: readonly (Line & Losses)[];
}

/** From ID to WB, which writes in the first half of its cycle what ID reads in the second. */
export const TO_WRITE_BACK = 3;
/** An exception is taken in EX. */
const EXCEPTION_STAGE = 1;

export class Pipeline {
  instructions = 0;
  /** The latest instruction's last cycle in ID. */
  decoded = 1;
  /** Whether the next instruction is in the delay slot of a change of course. */
  awaitsDelaySlot = false;
  /** For each register: `decoded` for the last instruction to write it, and that instruction's number. */
  readonly writtenAt = new Float64Array(SLOT_COUNT).fill(-Infinity);
  readonly writtenBy = new Float64Array(SLOT_COUNT);
  /** How many cycles later its value can be forwarded: 1 from EX, or 2 from MEM. */
  private readonly latency = new Uint8Array(SLOT_COUNT);
  /** A change of course, which costs nothing until an instruction follows it. */
  private turn: Site | undefined = undefined;
  private turnCause: FlushCause = "branch";
  /** The cycle in which the right instruction can be fetched after it. */
  private resumes = 0;
  private lateLoad: { readonly site: Site; readonly decoded: number; readonly number: number } | undefined = undefined;
  private readonly forwarding: boolean;
  private readonly branchStage: number;
  private readonly lost: Readonly<Record<StallCause | FlushCause, Float64Array>>;

  constructor(
    readonly settings: PipelineSettings,
    private readonly sites: Sites,
  ) {
    this.forwarding = settings.forwarding;
    this.branchStage = BRANCH_STAGES.indexOf(settings.branchStage);
    const tally = (): Float64Array => sites.tally();
    this.lost = {
      loadUse: tally(),
      branchOperand: tally(),
      noForwarding: tally(),
      branch: tally(),
      jump: tally(),
      exception: tally(),
    };
  }

  /** The first cycle in which the next instruction's address is known. */
  get fetchableAt(): number {
    return this.awaitsDelaySlot ? 0 : this.resumes;
  }

  /** The cycles that a change of course takes from the next instruction. */
  get flushes(): number {
    return Math.max(0, this.fetchableAt - this.decoded);
  }

  get flushCause(): FlushCause {
    return this.turnCause;
  }

  /** Whether it needs its operands in ID, and not in EX. */
  decidesEarly({ flow }: Site): boolean {
    return this.branchStage === 0 && flow !== "none";
  }

  /** The first cycle at whose end an instruction can leave ID with this operand. */
  readyAt(site: Site, slot: number): number {
    const wait = this.forwarding ? this.latency[slot]! + (this.decidesEarly(site) ? 1 : 0) : TO_WRITE_BACK;
    return this.writtenAt[slot]! + wait;
  }

  stallCause(site: Site): StallCause {
    return !this.forwarding ? "noForwarding" : this.decidesEarly(site) ? "branchOperand" : "loadUse";
  }

  /** Times the next instruction. */
  issue(site: Site): void {
    let earliest = this.decoded + 1;
    if (this.turn !== undefined) earliest += this.chargeTurn(this.turn);
    let decoded = earliest;
    const { reads } = site;
    for (let i = 0; i < reads.length; i++) decoded = Math.max(decoded, this.readyAt(site, reads[i]!));
    if (decoded > earliest) this.lost[this.stallCause(site)][site.index]! += decoded - earliest;
    this.decoded = decoded;
    this.instructions++;
    if (this.lateLoad === undefined) return;
    this.noteWrites(this.lateLoad.site, this.lateLoad.decoded, this.lateLoad.number);
    this.lateLoad = undefined;
  }

  /** It has finished. `isLate` is for an R2000 load whose value the next instruction goes without. */
  complete(site: Site, isLate: boolean): void {
    if (isLate) this.lateLoad = { site, decoded: this.decoded, number: this.instructions };
    else this.noteWrites(site, this.decoded, this.instructions);
  }

  /** What was fetched after it was the wrong thing. */
  redirect(site: Site, hasDelaySlot: boolean): void {
    const stage = site.flow === "jump" ? 0 : this.branchStage;
    this.changeCourse(site, site.flow === "branch" ? "branch" : "jump", stage, hasDelaySlot);
  }

  /** It has gone to the exception handler. */
  fail(site: Site): void {
    this.changeCourse(site, "exception", EXCEPTION_STAGE, false);
  }

  totals(): PipelineTotals {
    const cycles = this.instructions === 0 ? 0 : this.decoded + TO_WRITE_BACK;
    const tallies = Object.values(this.lost);
    const byLine = this.sites.lines
      .filter(({ indexes }) => tallies.some((tally) => sumOf(tally, indexes) > 0))
      .map(({ line, indexes }) => Object.assign({}, line, this.losses(indexes)));
    return { ...this.settings, cycles, cpi: share(cycles, this.instructions), ...this.losses(), byLine };
  }

  private changeCourse(site: Site, cause: FlushCause, stage: number, hasDelaySlot: boolean): void {
    this.resumes = this.decoded + stage + 1;
    this.turn = site;
    this.turnCause = cause;
    this.awaitsDelaySlot = hasDelaySlot;
  }

  private chargeTurn(turn: Site): number {
    const { flushes } = this;
    if (this.awaitsDelaySlot) this.awaitsDelaySlot = false;
    else this.turn = undefined;
    this.lost[this.turnCause][turn.index]! += flushes;
    return flushes;
  }

  private noteWrites({ writes, isLoad }: Site, decoded: number, number: number): void {
    for (let i = 0; i < writes.length; i++) {
      const slot = writes[i]!;
      this.writtenAt[slot] = decoded;
      this.writtenBy[slot] = number;
      this.latency[slot] = isLoad ? 2 : 1;
    }
  }

  private losses(indexes?: readonly number[]): Losses {
    const of = (cause: StallCause | FlushCause): number => sumOf(this.lost[cause], indexes);
    const stallsByCause = {
      loadUse: of("loadUse"),
      branchOperand: of("branchOperand"),
      noForwarding: of("noForwarding"),
    };
    const flushesByCause = { branch: of("branch"), jump: of("jump"), exception: of("exception") };
    const total = (counts: Record<string, number>): number => Object.values(counts).reduce((a, b) => a + b);
    return { stalls: total(stallsByCause), flushes: total(flushesByCause), stallsByCause, flushesByCause };
  }
}
