// The ways to run one text. Each tier costs more to set up than the one before, so the run goes on to it only once it
// has lasted long enough: the interpreter, then unless the text is small the stepper, and then the translator.
import type { Interpreter } from "../machine/interpreter.js";
import type { Engine } from "../machine/machine.js";
import { makeStepper, makeTranslator } from "./compiled-tiers.js";
import type { Stepper } from "./stepper/stepper.js";
import type { Text } from "./text.js";
import type { TierOptions } from "./translator.js";

/** How many steps a text takes in each tier before the translator. */
interface Route {
  readonly interpreted: number;
  readonly stepped?: number;
  /** Whether only the code that the stepper has run is translated. That takes less time, but gives slower calls. */
  readonly isGuided?: true;
}

/** Below this many instructions, translating the whole text costs little more than making the stepper. */
const MIDDLING_TEXT = 400;
/** From this many, translating whole regions takes too long, since most of their code never runs. */
const LARGE_TEXT = 2000;

function routeFor({ length, machine }: Text, forced: TierOptions["forced"]): Route {
  // The stepper writes no trace.
  const isUnstepped = forced === "eager" || machine.tracer !== undefined || (!forced && length < MIDDLING_TEXT);
  if (isUnstepped) return { interpreted: forced ? 0 : 10_000 + 20 * length };
  if (forced) return { interpreted: 0, stepped: forced === "guided" ? 0 : 500_000, isGuided: true };
  if (length >= LARGE_TEXT) return { interpreted: 3000, stepped: 500_000 + 3 * length, isGuided: true };
  return { interpreted: 100_000, stepped: 3_000_000 };
}

export class Tiers implements Engine {
  /** Chosen at the first step, when it is known whether the run is traced. */
  private route: Route | undefined;
  private stepper: Stepper | undefined;
  private last: Engine | undefined;
  /** The steps still to take in this text before the next tier. Those of a grader's many short runs add up. */
  private patience = 0;

  constructor(
    readonly text: Text,
    private readonly interpreter: Interpreter,
    private readonly options: TierOptions,
  ) {}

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
    const { text, interpreter, options, route, stepper } = this;
    if (!text.machine.storage.wasm) {
      this.last = interpreter;
    } else if (!route) {
      this.route = routeFor(text, options.forced);
      this.patience = this.route.interpreted;
    } else if (!stepper && route.stepped !== undefined) {
      this.stepper = makeStepper(text, interpreter, options);
      this.patience = route.stepped;
      if (!this.stepper) this.last = interpreter;
    } else {
      this.last = makeTranslator(text, interpreter, options, route.isGuided && stepper) ?? interpreter;
    }
  }
}
