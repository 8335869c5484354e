// The translator for a large text. Only the code that has run is translated, and the stepper runs the rest.
// Once the stepper has spent long enough in a region, it is translated, or translated again.
import type { Interpreter } from "../machine/interpreter.js";
import { OUTERMOST } from "./region/linkage.js";
import { NOWHERE, type Stepper } from "./stepper/stepper.js";
import { isInSlot, type Text } from "./text.js";
import { Translator, type Region, type TierOptions } from "./translator.js";

/** Translating costs about as much as this many of the stepper's steps: for a region, and for each instruction that has run. */
const REGION_COST = 200_000;
const INSTRUCTION_COST = 3200;
/** A hot spot usually stays hot, so it waits for only this share of its cost. */
const EARLY_SHARE = 1 / 4;
/** That is a region in which the stepper has lately taken at least this share of its steps. */
const HOT_SHARE = 1 / 12;
const EAGER_COST = 240;
/** A visit to the interpreter counts as this many steps. */
const REFUSAL_COST = 100;
const LONGEST_WAIT = 1 << 30;

interface Progress {
  /** The steps allowed since its last translation. */
  waited: number;
  /** What the profile held at that translation. Undefined if there is none, or another reason for a new one. */
  knowledge: number | undefined;
}

export class GuidedTranslator extends Translator {
  private readonly progress: Progress[] = [];
  /** For each region, the steps that it was last allowed, and how many the stepper had taken by then. */
  private readonly latest: { steps: number; since: number }[] = [];
  private allowed = 0;
  /** The stepper's steps, as of the latest review. */
  private stepped = 0;

  constructor(
    text: Text,
    interpreter: Interpreter,
    dispatcher: WebAssembly.Module,
    options: TierOptions,
    private readonly stepper: Stepper,
  ) {
    super(text, interpreter, dispatcher, options, stepper);
    stepper.divide(this.regionIds);
    stepper.allow(0, 0);
    for (const region of this.regions) this.makeCold(region);
  }

  protected go(position: number, region: Region): void {
    const { machine, stepper } = this;
    if (stepper.allowanceOf(region.id) <= 0) return this.review(region);
    if (isInSlot(machine)) return this.interpret(position, region);
    stepper.heedTripwires();
    const isNearEnd = machine.deadline - machine.steps < region.horizon - position;
    const refused = isNearEnd ? this.run(stepper.run, position, NOWHERE) : this.run(this.dispatch, position, OUTERMOST);
    if (refused !== undefined) this.takeOver(refused, this.regionAt(refused), isNearEnd);
  }

  protected outdate(region: Region): void {
    this.progress[region.id]!.knowledge = undefined;
  }

  protected makeCold(region: Region): void {
    this.progress[region.id] = { waited: 0, knowledge: undefined };
    this.wait(region, EARLY_SHARE * this.costOf(region, 0));
  }

  /** Generated code has stopped short, though perhaps only for want of fuel or of steps in the region. */
  private takeOver(position: number, region: Region, wasStepped: boolean): void {
    const { stepper } = this;
    const allowance = stepper.allowanceOf(region.id);
    const fuel = this.emptyAt - this.machine.steps;
    if (allowance <= 0 || (!wasStepped && (fuel === 0 || fuel < region.horizon - position))) return;
    if (!wasStepped) this.learnFromRefusal(region);
    stepper.allow(region.id, allowance - REFUSAL_COST);
    this.interpret(position, region);
  }

  private review(region: Region): void {
    this.stepped = this.regions.reduce((steps, { id }) => steps - this.stepper.allowanceOf(id), this.allowed);
    const profile = this.observations.profile!;
    const progress = this.progress[region.id]!;
    const { size, knowledge } = profile.survey(region);
    const cost = this.costOf(region, size);
    const early = EARLY_SHARE * cost;
    if (progress.waited < early) return this.wait(region, early - progress.waited);
    const { steps, since } = this.latest[region.id]!;
    const isHot = steps >= HOT_SHARE * (this.stepped - since);
    // Steps that no translation would have saved must not hasten the next one.
    if (knowledge === progress.knowledge) progress.waited = 0;
    if (progress.waited === 0 || (progress.waited < cost && !isHot)) return this.wait(region, early / 2);
    this.translate(region);
    this.progress[region.id] = { waited: 0, knowledge: profile.survey(region).knowledge };
    this.wait(region, EARLY_SHARE * this.costOf(region, size));
  }

  /** Each translation waits longer than the last. */
  private costOf({ translations }: Region, size: number): number {
    const once = this.isEager ? EAGER_COST : REGION_COST + INSTRUCTION_COST * size;
    return Math.min(once * (1 + translations), LONGEST_WAIT);
  }

  private wait({ id }: Region, steps: number): void {
    this.allowed += Math.ceil(steps) - this.stepper.allowanceOf(id);
    this.stepper.allow(id, Math.ceil(steps));
    this.latest[id] = { steps, since: this.stepped };
    this.progress[id]!.waited += steps;
  }
}
