// The fast engine. The user's text and the kernel's each go through the tiers at their own pace.
import type { Interpreter } from "../machine/interpreter.js";
import type { Engine, Machine } from "../machine/machine.js";
import { BATCH } from "../machine/trace.js";
import { PrintQueue, type Printer } from "./print-queue.js";
import { MOST_GOES, Text } from "./text.js";
import { Tiers } from "./tiers.js";
import type { TierOptions } from "./translator.js";

export interface TieredOptions extends Pick<TierOptions, "forced" | "tracksWrites"> {
  readonly printer: Printer;
}

export class TieredEngine implements Engine {
  private readonly user: Tiers;
  private readonly kernel: Tiers;

  constructor(
    private readonly machine: Machine,
    private readonly interpreter: Interpreter,
    { forced, tracksWrites, printer }: TieredOptions,
  ) {
    const prints = new PrintQueue(machine.memory.words, printer);
    const options = { forced, tracksWrites, prints, printingServices: printer.services };
    this.user = new Tiers(new Text(machine, machine.program.text), interpreter, options);
    this.kernel = new Tiers(new Text(machine, machine.program.kernelText), interpreter, options);
  }

  advance(): void {
    const { machine, user, kernel } = this;
    if (machine.tracer) {
      machine.tracer.settle();
      machine.deadline = Math.min(machine.deadline, machine.steps + BATCH);
    }
    for (let goes = 0; machine.steps < machine.deadline; goes++) {
      if (goes === MOST_GOES) return machine.halt({ kind: "paused" });
      if (user.text.current >= 0) user.advance();
      else if (kernel.text.current >= 0) kernel.advance();
      else this.interpreter.step();
    }
  }
}
