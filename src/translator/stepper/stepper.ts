// An interpreter in WebAssembly, written from the instruction table. It is several times as fast as the one in
// JavaScript, and making it costs the same for any program. So a large program can afford to wait here until its regions
// have shown that they will repay translation. It also notes what the code does, and runs whatever a translation leaves out.
import type { Interpreter } from "../../machine/interpreter.js";
import type { Engine } from "../../machine/machine.js";
import { AREA } from "../../machine/storage.js";
import { contains, type Range } from "../../program/layout.js";
import type { EmitterOptions } from "../emitting/emitter.js";
import { instantiate, LONGEST_CALL, moduleOf, type WasmFunction } from "../emitting/module.js";
import { FunctionBody } from "../emitting/wasm.js";
import type { PrintQueue } from "../print-queue.js";
import { isInSlot, type Text } from "../text.js";
import { STAND_INS } from "./stand-ins.js";
import { StepEmitter } from "./step-emitter.js";
import { StepLoop } from "./step-loop.js";
import { HANDLER, kindsOf, layTables, type Tables } from "./tables.js";

export function compileStepper(text: Text, options: EmitterOptions): { bytes: Uint8Array; tables: Tables } {
  const kinds = kindsOf(text.machine);
  const tables = layTables(text, kinds);
  const body = new FunctionBody();
  const loop = new StepLoop(body, tables, text);
  const emitter = new StepEmitter(body, loop, text, options);
  loop.write(kinds, ({ format, run }) => {
    emitter.beginHandler(format);
    run(emitter, STAND_INS);
  });
  return { bytes: moduleOf(body, []), tables };
}

/** For a position to stop at. */
export const NOWHERE = -1;

export class Stepper implements Engine {
  /** `heedTripwires` must come first. */
  readonly run: WasmFunction;
  private tripwired: ReadonlySet<number> | undefined;
  private guarded: readonly Range[] | undefined;
  /** The handlers that tripwires have displaced, by their offsets. */
  private readonly displaced = new Map<number, number>();

  /** At first all of the text is region 0. */
  constructor(
    private readonly text: Text,
    private readonly interpreter: Interpreter,
    private readonly prints: PrintQueue,
    module: WebAssembly.Module,
    readonly tables: Tables,
  ) {
    this.run = instantiate(module, { host: { memory: text.machine.storage.wasm! } });
  }

  /** Leaves to the interpreter whatever the machine's tripwire must be told of. */
  heedTripwires(): void {
    const { tripwired, guarded } = this.text.machine.code;
    if (tripwired !== this.tripwired) this.displaceHandlers((this.tripwired = tripwired));
    if (guarded !== this.guarded) this.setGuards((this.guarded = guarded));
  }

  divide(regionIds: Uint16Array): void {
    this.text.machine.memory.halves.set(regionIds, this.tables.regionIds >> 1);
  }

  allow(region: number, steps: number): void {
    this.text.machine.memory.words[(this.tables.counts >> 2) + region] = steps;
  }

  allowanceOf(region: number): number {
    return this.text.machine.memory.words[(this.tables.counts >> 2) + region]!;
  }

  /** For the time before there are any translations. Returns early on leaving the text. */
  advance(): void {
    const { text } = this;
    const { machine } = text;
    const { words } = machine.memory;
    while (machine.steps < machine.deadline) {
      const start = text.current;
      if (start < 0) return;
      if (!isInSlot(machine)) {
        const allowed = Math.min(machine.deadline - machine.steps, LONGEST_CALL);
        words[AREA.fuel >> 2] = allowed + start;
        this.allow(0, 2 * LONGEST_CALL);
        this.heedTripwires();
        const position = ~this.run(start, NOWHERE);
        this.prints.flush();
        const left = words[AREA.fuel >> 2]! - position;
        text.catchUp(position, machine.steps + allowed - left);
        if (left === 0) return;
      }
      this.interpreter.step();
    }
  }

  private displaceHandlers(addresses: ReadonlySet<number>): void {
    const { text, displaced } = this;
    const { bytes } = text.machine.memory;
    for (const [offset, handler] of displaced) bytes[offset] = handler;
    displaced.clear();
    for (const address of addresses) {
      const position = text.positionOf(address);
      if (position !== undefined)
        displaced.set(this.tables.handlers + position, bytes[this.tables.handlers + position]!);
    }
    for (const offset of displaced.keys()) bytes[offset] = HANDLER.interpreter;
  }

  /** One range covers all those in the stack, and one the rest. */
  private setGuards(ranges: readonly Range[]): void {
    const { program, memory } = this.text.machine;
    const covers = [true, false].flatMap((inStack) => {
      const group = ranges.filter(({ start }) => contains(program.layout.stack, start) === inStack);
      if (group.length === 0) return [0, 0];
      const first = Math.min(...group.map(({ start }) => start >>> 0));
      const end = Math.max(...group.map(({ start, size }) => (start >>> 0) + size));
      // A range that wraps round is covered by all but one address, which no segment has.
      return end > 2 ** 32 ? [0, -1] : [first, end - first];
    });
    memory.words.set(covers, this.tables.guards >> 2);
  }
}
