// The fast engine. It interprets and watches at first, and translates each region of the text once it is hot.
import { FP, SP } from "../isa/registers.js";
import type { Interpreter } from "../machine/interpreter.js";
import type { Engine, Machine } from "../machine/machine.js";
import { AREA } from "../machine/storage.js";
import { BATCH } from "../machine/trace.js";
import { isFramePointer } from "./addressing.js";
import { compileDispatcher, compileRegion } from "./compile.js";
import { ALREADY_SAVED, entryWord } from "./flow.js";
import { PrintQueue, type Printer } from "./print-queue.js";
import { addressAt, partition, type Extent } from "./regions.js";

/** Translating costs about as much as interpreting this many steps, so that is how long a region waits. */
const REGION_COST = 10_000;
const INSTRUCTION_COST = 150;
/** The last steps before a region's first translation, which show what its accesses and jumps reach. */
const WATCHED_STEPS = 10_000;
/** Node cannot optimise a function while it runs, so a long call is made as many shorter ones. */
const LONGEST_CALL = 1_000_000;

export interface TranslatorOptions {
  readonly eager: boolean;
  readonly tracksWrites: boolean;
  readonly printer: Printer;
}

interface Region extends Extent {
  readonly id: number;
  /** The steps still to interpret here before translating. Infinite while the translation is up to date. */
  patience: number;
  translations: number;
  frameBases: readonly number[];
}

/** Interprets until the run is long enough for translation to be worth even preparing. */
export class TieredEngine implements Engine {
  private fast: Engine | undefined;
  private readonly warmUp: number;

  constructor(
    private readonly machine: Machine,
    private readonly interpreter: Interpreter,
    private readonly options: TranslatorOptions,
  ) {
    this.warmUp = options.eager ? 0 : REGION_COST + 20 * machine.program.text.words.length;
  }

  advance(): void {
    const { machine, interpreter } = this;
    if (!this.fast && machine.steps >= this.warmUp) {
      const { wasm } = machine.storage;
      const dispatcher = wasm && compileIfAllowed(compileDispatcher());
      this.fast = dispatcher ? new Translator(machine, interpreter, wasm, dispatcher, this.options) : interpreter;
    }
    if (machine.tracer) {
      machine.tracer.settle();
      machine.deadline = Math.min(machine.deadline, machine.steps + BATCH);
    }
    if (!this.fast) machine.deadline = Math.min(machine.deadline, this.warmUp);
    (this.fast ?? interpreter).advance();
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

class Translator implements Engine {
  private readonly regions: Region[];
  private readonly regionIds: Uint16Array;
  private readonly entries: Int32Array;
  private readonly arrivals: Uint8Array;
  private readonly indirect: Uint8Array;
  private readonly touched: Uint8Array;
  private readonly prints: PrintQueue;
  private readonly table: WebAssembly.Table;
  private readonly imports: WebAssembly.Imports;
  private readonly dispatch: (position: number) => number;
  private readonly textStart: number;
  /** During a call, the step count at which the fuel would be gone. */
  private emptyAt = 0;

  constructor(
    private readonly machine: Machine,
    private readonly interpreter: Interpreter,
    memory: WebAssembly.Memory,
    dispatcher: WebAssembly.Module,
    private readonly options: TranslatorOptions,
  ) {
    const { start, words } = machine.program.text;
    const { extents, arrivals, indirect } = partition(machine);
    this.textStart = start;
    this.arrivals = arrivals;
    this.indirect = indirect;
    this.touched = new Uint8Array(words.length);
    this.entries = new Int32Array(memory.buffer, AREA.text, words.length);
    this.regionIds = new Uint16Array(words.length);
    this.regions = extents.map((extent, id) => {
      this.regionIds.fill(id, extent.start, extent.end);
      return {
        start: extent.start,
        end: extent.end,
        id,
        patience: this.costOf(extent),
        translations: 0,
        frameBases: [SP, FP],
      };
    });
    this.prints = new PrintQueue(machine.memory.words, options.printer);
    this.table = new WebAssembly.Table({ element: "anyfunc", initial: extents.length });
    const interpret = (position: number): number => this.runDelegated(position);
    this.imports = { host: { memory, table: this.table, interpret } };
    machine.code.onObservedChange = (address) => this.discardAt(address);
    // oxlint-disable-next-line typescript/no-unsafe-type-assertion -- the module was built just above
    this.dispatch = new WebAssembly.Instance(dispatcher, this.imports).exports.run as (position: number) => number;
  }

  advance(): void {
    const { machine, entries } = this;
    while (machine.steps < machine.deadline) {
      const position = this.currentPosition();
      if (position < 0) {
        this.interpreter.step();
        continue;
      }
      const region = this.regions[this.regionIds[position]!]!;
      if (region.patience <= 0) this.translate(region);
      if (region.translations === 0 && region.patience > WATCHED_STEPS) this.interpretRegion(region);
      else if (entries[position] !== 0 && machine.deadline - machine.steps >= region.end - position)
        this.runTranslated(position);
      else this.interpretAndWatch(position, region);
    }
  }

  /** Negative outside the user's text. */
  private currentPosition(): number {
    const offset = (this.machine.pc - this.textStart) | 0;
    return (offset & 3) === 0 && offset >> 2 < this.entries.length ? offset >> 2 : -1;
  }

  private runTranslated(start: number): void {
    const { machine } = this;
    const allowed = Math.min(machine.deadline - machine.steps, LONGEST_CALL);
    this.emptyAt = machine.steps + allowed;
    machine.memory.words[AREA.fuel >> 2] = allowed + start;
    if (machine.tracer)
      machine.memory.words[AREA.traceAtEmpty >> 2] = AREA.trace + 4 * (this.emptyAt - machine.tracer.steps);
    const result = this.dispatch(start);
    this.prints.flush();
    if (result === ALREADY_SAVED) return;

    const position = result < 0 ? ~result : result;
    this.catchUp(position);
    if (machine.steps >= machine.enough) return machine.halt({ kind: "paused" });
    if (result >= 0 || machine.steps === machine.deadline) return;
    const region = this.regions[this.regionIds[position]!]!;
    const base = machine.code.fetch(machine.pc)?.rs ?? 0;
    if (region.frameBases.includes(base) && !this.isFrameBase(base)) {
      region.frameBases = region.frameBases.filter((slot) => slot !== base);
      this.outdate(region);
    }
    this.interpretAndWatch(position, region);
  }

  /** Called from translated code, for one instruction. Returns 1 if that code must not go on. */
  private runDelegated(position: number): number {
    const { machine } = this;
    this.catchUp(position);
    this.prints.flush();
    const next = machine.pc + 4;
    this.interpreter.step();
    return machine.pc === next && machine.deadline >= this.emptyAt ? 0 : 1;
  }

  private catchUp(position: number): void {
    const { machine } = this;
    machine.pc = addressAt(machine, position);
    machine.steps = this.emptyAt - (machine.memory.words[AREA.fuel >> 2]! - position);
  }

  /** Without watching, which is slower and has time enough later. */
  private interpretRegion(region: Region): void {
    const { machine, interpreter } = this;
    const [start, end] = [addressAt(machine, region.start) | 0, addressAt(machine, region.end) | 0];
    const first = machine.steps;
    const last = first + region.patience - WATCHED_STEPS;
    while (machine.pc >= start && machine.pc < end && machine.steps < machine.deadline && machine.steps < last)
      interpreter.step();
    region.patience -= machine.steps - first;
  }

  private interpretAndWatch(position: number, region: Region): void {
    const { touched } = this;
    const { memory } = this.machine;
    memory.touched = 0;
    region.patience--;
    this.interpreter.step();
    if ((memory.touched & ~touched[position]!) !== 0) {
      touched[position]! |= memory.touched;
      this.outdate(region);
    }
    // Only running shows where a jump table leads.
    if (this.indirect[position] === 1) this.noteArrival();
  }

  private noteArrival(): void {
    const position = this.currentPosition();
    if (position < 0 || this.arrivals[position] === 1) return;
    this.arrivals[position] = 1;
    if (this.entries[position] === 0) this.outdate(this.regions[this.regionIds[position]!]!);
  }

  /** The old translation is still right, and stays in use. Each new one waits twice as long as the last. */
  private outdate(region: Region): void {
    if (region.patience === Infinity) region.patience = this.costOf(region) * 2 ** (region.translations - 1);
  }

  /** Unlike an outdated translation, one that misses an observed instruction is wrong. */
  private discardAt(address: number): void {
    const region = this.regions[this.regionIds[(address - this.textStart) / 4] ?? -1];
    if (!region || region.translations === 0) return;
    this.entries.fill(0, region.start, region.end);
    region.translations = 0;
    region.patience = this.costOf(region);
  }

  private costOf({ start, end }: Extent): number {
    return this.options.eager ? 0 : REGION_COST + INSTRUCTION_COST * (end - start);
  }

  private isFrameBase(slot: number): boolean {
    return isFramePointer(this.machine.program.layout, this.machine.registers[slot]!);
  }

  private translate(region: Region): void {
    const { machine, arrivals, touched } = this;
    region.frameBases = region.frameBases.filter((slot) => this.isFrameBase(slot));
    const { tracksWrites, printer } = this.options;
    const profile = {
      arrivals,
      touched,
      frameBases: region.frameBases,
      tracksWrites,
      printingServices: printer.services,
    };
    const { bytes, entries } = compileRegion(machine, region.id, region, profile);
    this.table.set(region.id, new WebAssembly.Instance(new WebAssembly.Module(bytes), this.imports).exports.run);
    this.entries.fill(0, region.start, region.end);
    entries.forEach((position, i) => (this.entries[position] = entryWord(region.id, i + 1)));
    region.patience = Infinity;
    region.translations++;
  }
}
