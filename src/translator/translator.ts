// Translates the regions of a text, and runs the translations. When to translate is left to the two kinds of translator.
import { FP, SP } from "../isa/registers.js";
import type { Interpreter } from "../machine/interpreter.js";
import type { Engine, Machine } from "../machine/machine.js";
import { AREA } from "../machine/storage.js";
import type { EmitterOptions } from "./emitting/emitter.js";
import { instantiate, LONGEST_CALL, type WasmFunction } from "./emitting/module.js";
import { Observations } from "./observations.js";
import { partition, type Partition } from "./partition.js";
import type { PrintQueue } from "./print-queue.js";
import { TextProfile } from "./profile.js";
import { isFramePointer } from "./region/addressing.js";
import { compileRegion, type RegionSource } from "./region/compile.js";
import { ALREADY_SAVED, entryWord, slotOf } from "./region/linkage.js";
import type { Stepper } from "./stepper/stepper.js";
import { isInSlot, MOST_GOES, type Text } from "./text.js";

export interface TierOptions extends EmitterOptions {
  /** For tests: the tier to use from the first instruction. */
  readonly forced: "eager" | "stepper" | "guided" | undefined;
  readonly prints: PrintQueue;
}

export interface Region extends Omit<RegionSource, "edges"> {
  translations: number;
  /** The fuel that its translation needs. */
  horizon: number;
  frameBases: readonly number[];
  expectsNaN: boolean;
}

export abstract class Translator implements Engine {
  protected readonly machine: Machine;
  protected readonly regions: Region[];
  protected readonly regionIds: Uint16Array;
  protected readonly entries: Int32Array;
  protected readonly observations: Observations;
  protected readonly dispatch: WasmFunction;
  /** During a call, the step count at which the fuel would be gone. */
  protected emptyAt = 0;
  private readonly parts: Partition;
  private readonly table: WebAssembly.Table;
  private readonly imports: WebAssembly.Imports;

  constructor(
    protected readonly text: Text,
    protected readonly interpreter: Interpreter,
    dispatcher: WebAssembly.Module,
    protected readonly options: TierOptions,
    stepper?: Stepper,
  ) {
    const machine = (this.machine = text.machine);
    const profile = stepper && new TextProfile(text, stepper.tables);
    const parts = (this.parts = partition(text, profile));
    this.observations = new Observations(text, parts, profile);
    this.entries = new Int32Array(machine.storage.buffer, text.tables, parts.regionIds.length);
    this.regionIds = parts.regionIds;
    this.regions = parts.extents.map(({ start, end }, id) => ({
      start,
      end,
      id,
      translations: 0,
      horizon: 0,
      frameBases: [SP, FP],
      expectsNaN: false,
    }));

    this.table = new WebAssembly.Table({ element: "anyfunc", initial: slotOf(this.regions.length) });
    const interpret = (position: number): number => this.runDelegated(position);
    const host = { memory: machine.storage.wasm!, table: this.table, interpret };
    this.dispatch = instantiate(dispatcher, { host: stepper ? { ...host, step: stepper.run } : host });
    this.imports = { host: { ...host, dispatch: this.dispatch } };
    machine.code.tripwireListeners.push((address) => this.discardAt(address));
  }

  /** Returns early on leaving the text. */
  advance(): void {
    const { machine } = this;
    for (let goes = 0; machine.steps < machine.deadline; goes++) {
      if (goes === MOST_GOES) return machine.halt({ kind: "paused" });
      const position = this.text.current;
      if (position < 0) return;
      this.go(position, this.regionAt(position));
    }
  }

  /** Makes some progress from `pc`. */
  protected abstract go(position: number, region: Region): void;
  /** A new translation would be better. The old one is still right, and stays in use. */
  protected abstract outdate(region: Region): void;
  /** Starts the wait for a first translation. */
  protected abstract makeCold(region: Region): void;

  /** For tests: it translates with next to no waiting. */
  protected get isEager(): boolean {
    return this.options.forced === "eager" || this.options.forced === "guided";
  }

  protected regionAt(position: number): Region {
    return this.regions[this.regionIds[position]!]!;
  }

  /** Returns the position of an instruction that the code would not run, if there is more to do about that. */
  protected run(code: WasmFunction, start: number, argument: number): number | undefined {
    const { machine } = this;
    const allowed = Math.min(machine.deadline - machine.steps, LONGEST_CALL);
    this.emptyAt = machine.steps + allowed;
    machine.memory.words[AREA.fuel >> 2] = allowed + start;
    if (machine.tracer)
      machine.memory.words[AREA.traceAtEmpty >> 2] = AREA.trace + 4 * (this.emptyAt - machine.tracer.steps);
    const result = code(start, argument);
    this.options.prints.flush();
    if (result === ALREADY_SAVED) return undefined;

    const position = result < 0 ? ~result : result;
    this.catchUp(position);
    if (machine.steps >= machine.enough) machine.halt({ kind: "paused" });
    return result < 0 && machine.steps < machine.deadline && position < this.text.length ? position : undefined;
  }

  /** Translated code would not run the instruction at `pc`, perhaps because it expected too much of the region. */
  protected learnFromRefusal(region: Region): void {
    const decoded = this.machine.code.fetch(this.machine.pc);
    if (decoded === undefined) return;
    if (decoded.isFloatingPoint && !region.expectsNaN) {
      region.expectsNaN = true;
      this.outdate(region);
    } else if (region.frameBases.includes(decoded.rs) && !this.isFrameBase(decoded.rs)) {
      region.frameBases = region.frameBases.filter((slot) => slot !== decoded.rs);
      this.outdate(region);
    }
  }

  /** Interprets one instruction, and notes which segment it reaches. */
  protected interpret(position: number, region: Region): void {
    const { memory } = this.machine;
    memory.touched = 0;
    this.interpreter.step();
    if (this.observations.noteTouched(position, memory.touched)) this.outdate(region);
  }

  protected isFrameBase(slot: number): boolean {
    return isFramePointer(this.machine.program.layout, this.machine.registers[slot]!);
  }

  protected translate(region: Region): void {
    const source = { ...region, edges: this.parts.edgesIn(region) };
    const { bytes, entries, horizon } = compileRegion(this.text, source, this.observations, this.options);
    this.table.set(slotOf(region.id), instantiate(new WebAssembly.Module(bytes), this.imports));
    this.entries.fill(0, region.start, region.end);
    entries.forEach((position, i) => (this.entries[position] = entryWord(region.id, i + 1)));
    region.horizon = horizon;
    region.translations++;
    // Dozens of regions may be due at once, and Ctrl-C must not wait for them all.
    this.machine.halt({ kind: "paused" });
  }

  /** Called from translated code, for one instruction. Returns 1 if that code must not go on. */
  private runDelegated(position: number): number {
    const { machine } = this;
    this.catchUp(position);
    this.options.prints.flush();
    const next = machine.delayedTarget ?? machine.pc + 4;
    this.interpreter.step();
    return machine.pc === next && !isInSlot(machine) && machine.deadline >= this.emptyAt ? 0 : 1;
  }

  private catchUp(position: number): void {
    this.text.catchUp(position, this.emptyAt - (this.machine.memory.words[AREA.fuel >> 2]! - position));
  }

  /** Unlike an outdated translation, one that misses an instruction with a tripwire is wrong. */
  private discardAt(address: number): void {
    const region = this.regions[this.regionIds[(address - this.text.start) >> 2] ?? -1];
    if (!region || region.translations === 0) return;
    this.entries.fill(0, region.start, region.end);
    region.translations = region.horizon = 0;
    this.makeCold(region);
  }
}
