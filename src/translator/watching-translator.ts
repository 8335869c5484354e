// The translator for any text but a large one. A hot region is watched in the interpreter, and then translated whole.
import { jumpsToRegister } from "../isa/decode.js";
import type { Extent } from "./partition.js";
import { isInSlot } from "./text.js";
import { Translator, type Region } from "./translator.js";

/** Translating costs about as much as interpreting this many steps, so that is how long a region waits. */
const REGION_COST = 10_000;
const INSTRUCTION_COST = 150;
/** The last steps before a region's first translation, which show what its accesses and jumps reach. */
const WATCHED_STEPS = 10_000;

interface Progress {
  /** One that is `watched` may have an outdated translation. */
  stage: "cold" | "watched" | "translated";
  /** The steps still to interpret here before the next stage. Infinite once there is none. */
  patience: number;
}

function costOf({ start, end }: Extent): number {
  return REGION_COST + INSTRUCTION_COST * (end - start);
}

export class WatchingTranslator extends Translator {
  private readonly progress = this.regions.map((region) => this.coldProgress(region));

  protected go(position: number, region: Region): void {
    const { machine } = this;
    const { stage, patience } = this.progress[region.id]!;
    const hasFuel = machine.deadline - machine.steps >= region.horizon - position;
    if (patience <= 0) this.promote(region);
    else if (stage === "cold") this.interpretRegion(region);
    else if (this.entries[position] !== 0 && !isInSlot(machine) && hasFuel) this.runTranslated(position);
    else this.interpretAndWatch(position, region);
  }

  /** Each new translation waits twice as long as the last. */
  protected outdate(region: Region): void {
    if (this.progress[region.id]!.stage !== "translated") return;
    const patience = this.isEager ? 0 : costOf(region) * 2 ** (region.translations - 1);
    this.progress[region.id] = { stage: "watched", patience };
  }

  protected makeCold(region: Region): void {
    this.progress[region.id] = this.coldProgress(region);
  }

  private coldProgress(region: Region): Progress {
    return { stage: "cold", patience: this.isEager ? 0 : costOf(region) - WATCHED_STEPS };
  }

  private runTranslated(start: number): void {
    const refused = this.run(this.dispatch, start, 0);
    if (refused === undefined) return;
    const region = this.regionAt(refused);
    this.learnFromRefusal(region);
    this.interpretAndWatch(refused, region);
  }

  /** Without watching, which is slower and has time enough later. */
  private interpretRegion(region: Region): void {
    const { machine, interpreter } = this;
    const [start, end] = [this.text.addressAt(region.start), this.text.addressAt(region.end)];
    const progress = this.progress[region.id]!;
    const first = machine.steps;
    const last = first + progress.patience;
    while (machine.pc >= start && machine.pc < end && machine.steps < machine.deadline && machine.steps < last)
      interpreter.step();
    progress.patience -= machine.steps - first;
  }

  private interpretAndWatch(position: number, region: Region): void {
    const { machine, text, observations } = this;
    const followsJump = machine.delayedTarget !== undefined;
    this.progress[region.id]!.patience--;
    this.interpret(position, region);
    if (followsJump || !jumpsToRegister(text.segment.words[position]!)) return;
    // Only running shows where a jump table leads.
    const target = text.positionOf(machine.delayedTarget ?? machine.pc);
    if (target !== undefined && observations.noteJump(position, target)) this.outdate(this.regionAt(target));
  }

  private promote(region: Region): void {
    const isDue = this.progress[region.id]!.stage === "watched" || this.isEager;
    this.progress[region.id] = isDue
      ? { stage: "translated", patience: Infinity }
      : { stage: "watched", patience: WATCHED_STEPS };
    if (!isDue) return;
    region.frameBases = region.frameBases.filter((slot) => this.isFrameBase(slot));
    this.translate(region);
  }
}
