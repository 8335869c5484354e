// The fast engine. Each tier costs more to set up than the one before, so the run goes on to it only once it has lasted
// long enough: the interpreter, then for a large program the stepper, and then the translator.
import type { Interpreter } from "../machine/interpreter.js";
import type { Engine, Machine } from "../machine/machine.js";
import { BATCH } from "../machine/trace.js";
import type { EmitterOptions } from "./emitting/emitter.js";
import { PrintQueue, type Printer } from "./print-queue.js";
import { compileDispatcher } from "./region/compile.js";
import { compileStepper, Stepper } from "./stepper/stepper.js";
import { Translator } from "./translator.js";

const WARM_UP = 3000;
/** The steps after that, before the text is cut into regions: for any program, and for each of its instructions. */
const SHORT_RUN = 7000;
const BEFORE_CUTTING = { interpreted: 20, stepped: 200 };
/** Translating all of a smaller program costs little more than making the stepper. */
const LARGE_PROGRAM = 2000;

export interface TieredOptions {
  /** For tests: the tier to use from the first instruction. */
  readonly forced: "eager" | "stepper" | undefined;
  readonly tracksWrites: boolean;
  readonly printer: Printer;
}

export class TieredEngine implements Engine {
  private readonly emitting: EmitterOptions;
  private readonly prints: PrintQueue;
  private stepper: Stepper | undefined;
  private last: Engine | undefined;
  /** The step at which to set up the next tier. */
  private nextTierAt: number;
  private isWarm = false;

  constructor(
    private readonly machine: Machine,
    private readonly interpreter: Interpreter,
    private readonly options: TieredOptions,
  ) {
    this.emitting = { tracksWrites: options.tracksWrites, printingServices: options.printer.services };
    this.prints = new PrintQueue(machine.memory.words, options.printer);
    this.nextTierAt = options.forced ? 0 : WARM_UP;
  }

  advance(): void {
    const { machine } = this;
    while (!this.last && machine.steps >= this.nextTierAt) this.setUpNextTier();
    if (machine.tracer) {
      machine.tracer.settle();
      machine.deadline = Math.min(machine.deadline, machine.steps + BATCH);
    }
    if (this.last) return this.last.advance();
    machine.deadline = Math.min(machine.deadline, this.nextTierAt);
    this.stepper?.allow(0, machine.deadline - machine.steps);
    (this.stepper?.isUsable ? this.stepper : this.interpreter).advance();
  }

  private setUpNextTier(): void {
    const { machine, interpreter } = this;
    const { forced } = this.options;
    const { length } = machine.program.text.words;
    if (!machine.storage.wasm) {
      this.last = interpreter;
    } else if (this.isWarm || forced === "eager") {
      const dispatcher = compileIfAllowed(compileDispatcher());
      const options = { ...this.emitting, prints: this.prints, eager: forced === "eager" };
      this.last = dispatcher ? new Translator(machine, interpreter, this.stepper, dispatcher, options) : interpreter;
    } else {
      this.isWarm = true;
      // The stepper writes no trace.
      if ((length >= LARGE_PROGRAM || forced) && !machine.tracer) this.stepper = this.makeStepper();
      this.nextTierAt += SHORT_RUN + length * BEFORE_CUTTING[this.stepper?.isUsable ? "stepped" : "interpreted"];
    }
  }

  private makeStepper(): Stepper | undefined {
    const { bytes, tables } = compileStepper(this.machine, this.emitting);
    const module = compileIfAllowed(bytes);
    return module && new Stepper(this.machine, this.interpreter, this.prints, module, tables);
  }
}

/** A page's security policy can forbid it. */
function compileIfAllowed(bytes: Uint8Array): WebAssembly.Module | undefined {
  try {
    return new WebAssembly.Module(bytes);
  } catch {
    return undefined;
  }
}
