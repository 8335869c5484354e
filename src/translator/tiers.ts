// The ways to run one text. Each tier costs more to set up than the one before, so the run goes on to it only once it
// has lasted long enough: the interpreter, then for a large text the stepper, and then the translator.
import type { Interpreter } from "../machine/interpreter.js";
import type { Engine } from "../machine/machine.js";
import { makeStepper, makeTranslator, type TierOptions } from "./compiled-tiers.js";
import type { Stepper } from "./stepper/stepper.js";
import type { Text } from "./text.js";

const WARM_UP = 3000;
/** The steps after that, before a text of this length is cut into regions. */
const BEFORE_CUTTING = {
  interpreted: (length: number) => 7000 + Math.round(length ** 2 / 8),
  stepped: (length: number) => 500_000 + 3 * length,
};
/** Translating all of a smaller program costs little more than making the stepper. */
const LARGE_PROGRAM = 2000;

export class Tiers implements Engine {
  private stepper: Stepper | undefined;
  private last: Engine | undefined;
  /** The steps still to take in this text before the next tier. Those of a grader's many short runs add up. */
  private patience: number;
  private isWarm = false;

  constructor(
    readonly text: Text,
    private readonly interpreter: Interpreter,
    private readonly options: TierOptions,
  ) {
    this.patience = options.forced ? 0 : WARM_UP;
  }

  /** May return early, as on leaving the text. */
  advance(): void {
    const { text, stepper } = this;
    const { machine } = text;
    if (this.last) return this.last.advance();
    if (this.patience <= 0) return this.setUpNextTier();
    const first = machine.steps;
    machine.deadline = Math.min(machine.deadline, first + this.patience);
    try {
      if (stepper) stepper.advance();
      else this.interpret();
    } finally {
      this.patience -= machine.steps - first;
    }
  }

  private interpret(): void {
    const { text, interpreter } = this;
    const { machine } = text;
    if (machine.program.kernelText.words.length === 0) return interpreter.advance();
    while (machine.steps < machine.deadline && text.current >= 0) interpreter.step();
  }

  private setUpNextTier(): void {
    const { text, interpreter, options } = this;
    const { forced } = options;
    const { machine, length } = text;
    if (!machine.storage.wasm) {
      this.last = interpreter;
    } else if (this.isWarm || forced === "eager") {
      this.last = makeTranslator(text, interpreter, options, this.stepper) ?? interpreter;
    } else {
      this.isWarm = true;
      // The stepper writes no trace.
      if ((length >= LARGE_PROGRAM || forced) && !machine.tracer)
        this.stepper = makeStepper(text, interpreter, options);
      if (forced === "guided") return;
      this.patience = BEFORE_CUTTING[this.stepper ? "stepped" : "interpreted"](length);
    }
  }
}
