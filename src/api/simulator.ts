import { ARGUMENT_REGISTERS } from "../isa/convention.js";
import { hex } from "../isa/hex.js";
import { A0, HI, LO, looseRegisterSlot, V0, ZERO } from "../isa/registers.js";
import type { Machine } from "../machine/machine.js";
import { partOf, type Settings } from "../program/settings.js";
import type { Fault } from "../report/message-types.js";
import { describeFault } from "../report/messages.js";
import { ArgumentsTooLong } from "../runner/arguments.js";
import { buildRun } from "../runner/build.js";
import type { Runner, Stop as RunnerStop } from "../runner/runner.js";
import { AssembledProgram, requireCount, requireSettings, type Program } from "./assemble.js";

export interface SimulatorOptions extends Settings<"library" | "running"> {
  /** All of the program's input. Leave it out to supply input bit by bit, with `feed`. */
  readonly input?: string | Uint8Array;
}

export type Stop =
  | { readonly kind: "exit"; readonly status: number }
  | { readonly kind: "fault" | "limit"; readonly fault: Fault }
  /** Call `feed` or `endInput`, and run again. */
  | { readonly kind: "needsInput" }
  /** The routine that `call` entered has returned, with `value` in `$v0`. */
  | { readonly kind: "returned"; readonly value: number }
  | { readonly kind: "budgetSpent" };

/** One run of a program. It never waits and has no files: a sleep only moves the program's clock on. */
export class Simulator {
  readonly #program: Program;
  readonly #runner: Runner;
  readonly #machine: Machine;
  readonly #decoder = new TextDecoder("utf-8", { ignoreBOM: true });
  #output = "";
  #slept = 0;

  constructor(program: Program, options: SimulatorOptions = {}) {
    if (!(program instanceof AssembledProgram))
      throw new TypeError("a Simulator needs the program that assemble() returned");
    const { input } = options;
    this.#program = program;
    try {
      this.#runner = buildRun(program.image, {
        ...requireSettings(partOf(options, "library", "running")),
        showsEachLine: input === undefined,
        host: { now: () => Date.now() + this.#slept, open: () => undefined },
        screen: { isTerminal: () => false },
      }).runner;
    } catch (thrown) {
      throw thrown instanceof ArgumentsTooLong ? new RangeError(thrown.message) : thrown;
    }
    this.#machine = this.#runner.machine;
    if (input === undefined) return;
    this.feed(input);
    this.endInput();
  }

  /** The address of the next instruction. */
  get pc(): number {
    return this.#machine.pc >>> 0;
  }

  /** The number of machine instructions run so far. */
  get steps(): number {
    return this.#machine.steps;
  }

  /** Runs until the program stops, or for at most `budget` instructions. */
  run(budget = Infinity): Stop {
    requireCount("the budget", budget);
    const lastStep = this.steps + budget;
    for (;;) {
      const stop = this.#publish(this.#runner.run(lastStep - this.steps));
      for (const { bytes } of this.#machine.output.take())
        this.#output += this.#decoder.decode(bytes, { stream: true });
      if (stop) return stop;
      if (this.steps >= lastStep) return { kind: "budgetSpent" };
    }
  }

  /** Runs one machine instruction. */
  step(): Stop {
    return this.run(1);
  }

  /** Calls a routine with `$a0` to `$a3` set. When it returns, the run is back where it was, with the routine's changes. */
  call(label: string, values: readonly number[] = [], budget = Infinity): Stop {
    const address = this.#addressOf(label);
    if (values.length > ARGUMENT_REGISTERS)
      throw new RangeError("only four arguments go in registers; write others to the stack");
    this.#machine.registers.set(values, A0);
    this.#runner.beginCall(address);
    return this.run(budget);
  }

  feed(input: string | Uint8Array): void {
    this.#machine.input.feed(typeof input === "string" ? new TextEncoder().encode(input) : input);
  }

  endInput(): void {
    this.#machine.input.feed("end");
  }

  /** What the program has printed since the last call of this. */
  takeOutput(): string {
    const output = this.#output;
    this.#output = "";
    return output;
  }

  /** Takes `$t0`, `$8`, `$f2`, `hi` or `lo`, and gives its 32 bits as a signed integer. */
  readRegister(name: string): number {
    return this.#machine.registers[slotOf(name)]!;
  }

  writeRegister(name: string, value: number): void {
    const slot = slotOf(name);
    if (slot !== ZERO) this.#machine.registers[slot] = value;
  }

  /** `where` is an address or a label. */
  readBytes(where: number | string, count: number): Uint8Array {
    const start = this.#addressOf(where);
    return new Uint8Array(count).map((_, i) => {
      const address = start + i;
      return (this.#machine.peekWord(address & ~3) ?? noMemory(address)) >> (8 * (address & 3));
    });
  }

  /** Writes all of the bytes or, if one has no place in data memory, none. */
  writeBytes(where: number | string, bytes: ArrayLike<number>): void {
    const start = this.#addressOf(where);
    const { memory } = this.#machine;
    const offsets = Array.from(bytes, (_, i) => memory.offsetOf(start + i) ?? noMemory(start + i));
    offsets.forEach((offset, i) => (memory.bytes[offset] = bytes[i]!));
  }

  /** As signed integers. */
  readWords(where: number | string, count: number): number[] {
    return [...new Int32Array(this.readBytes(where, 4 * count).buffer)];
  }

  writeWords(where: number | string, words: ArrayLike<number>): void {
    this.writeBytes(where, new Uint8Array(Int32Array.from(words).buffer));
  }

  /** Undefined for a stop that the caller need not hear of. */
  #publish(stop: RunnerStop): Stop | undefined {
    switch (stop.kind) {
      case "exit":
        return { kind: "exit", status: stop.status };
      case "fault":
      case "limit":
        return { kind: stop.kind, fault: describeFault(stop.fault) };
      case "returned":
        return { kind: "returned", value: this.#machine.registers[V0]! };
      case "needsInput":
        return stop.wants === "poll" ? undefined : { kind: "needsInput" };
      case "sleep":
        this.#slept += stop.milliseconds;
        return undefined;
      case "paused":
        return undefined;
    }
  }

  #addressOf(where: number | string): number {
    const address = typeof where === "string" ? this.#program.addressOf(where) : where;
    if (address === undefined) throw new RangeError(`the program has no label named ${where}`);
    return address;
  }
}

function slotOf(name: string): number {
  const bare = name.toLowerCase().replace(/^\$/, "");
  const slot = bare === "hi" ? HI : bare === "lo" ? LO : looseRegisterSlot(`$${bare}`);
  if (slot === undefined) throw new RangeError(`there is no register named ${name}`);
  return slot;
}

function noMemory(address: number): never {
  throw new RangeError(`there is no data memory at ${hex(address)}`);
}
