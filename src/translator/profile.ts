// What the stepper has noted about each instruction, which guides the translation of a large text.
import type { Extent } from "./partition.js";
import { HANDLER, type Tables } from "./stepper/tables.js";
import type { Text } from "./text.js";

export class TextProfile {
  readonly touched: Uint8Array;
  readonly arrivals: Uint8Array;
  private readonly handlers: Uint8Array;

  constructor(
    { machine, length }: Text,
    readonly tables: Tables,
  ) {
    const tableAt = (offset: number): Uint8Array => machine.memory.bytes.subarray(offset, offset + length);
    this.touched = tableAt(tables.touched);
    this.arrivals = tableAt(tables.arrivals);
    this.handlers = tableAt(tables.handlers);
  }

  /** What the stepper leaves to the interpreter is taken to have run. */
  hasRun(position: number): boolean {
    return this.handlers[position] !== HANDLER.undecoded;
  }

  /** How many instructions have run, and a number that grows whenever anything is learnt. */
  survey({ start, end }: Extent): { size: number; knowledge: number } {
    const { touched, arrivals } = this;
    let [size, knowledge] = [0, 0];
    for (let at = start; at < end; at++) {
      if (!this.hasRun(at)) continue;
      size++;
      knowledge += 1 + touched[at]! + arrivals[at]!;
    }
    return { size, knowledge };
  }
}
