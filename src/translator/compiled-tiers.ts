// Makes the tiers that are WebAssembly. A short run needs neither, and never loads this.
import type { Interpreter } from "../machine/interpreter.js";
import type { Engine } from "../machine/machine.js";
import { GuidedTranslator } from "./guided-translator.js";
import { compileDispatcher, compileSteppingDispatcher } from "./region/linkage.js";
import { compileStepper, Stepper } from "./stepper/stepper.js";
import type { Text } from "./text.js";
import type { TierOptions } from "./translator.js";
import { WatchingTranslator } from "./watching-translator.js";

export function makeTranslator(
  text: Text,
  interpreter: Interpreter,
  options: TierOptions,
  stepper: Stepper | undefined,
): Engine | undefined {
  const dispatcher = compileIfAllowed(stepper ? compileSteppingDispatcher(text) : compileDispatcher(text));
  if (!dispatcher) return undefined;
  if (stepper) return new GuidedTranslator(text, interpreter, dispatcher, options, stepper);
  return new WatchingTranslator(text, interpreter, dispatcher, options);
}

export function makeStepper(text: Text, interpreter: Interpreter, options: TierOptions): Stepper | undefined {
  const { bytes, tables } = compileStepper(text, options);
  const module = compileIfAllowed(bytes);
  return module && new Stepper(text, interpreter, options.prints, module, tables);
}

/** A page's security policy can forbid it. */
function compileIfAllowed(bytes: Uint8Array): WebAssembly.Module | undefined {
  try {
    return new WebAssembly.Module(bytes);
  } catch {
    return undefined;
  }
}
