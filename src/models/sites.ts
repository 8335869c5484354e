// What the models know of each place in the code. They count by site, so their memory depends on the size of the
// program and not on the length of the run, and they add the counts up by source line only when asked.
import type { Decoded } from "../isa/decode.js";
import { disassemble } from "../isa/disassemble.js";
import { effectsOf, slotsOf } from "../isa/effects.js";
import { hex } from "../isa/hex.js";
import { LO, SP } from "../isa/registers.js";
import { contains } from "../program/layout.js";
import { namesByAddress, statementAt, type Program } from "../program/program.js";
import { locate, outsideMacros, textOf, type Span } from "../program/source.js";

/** How an instruction may change the course of the run. An `indirect` jump takes its target from a register. */
export type Flow = "none" | "branch" | "jump" | "indirect";

export class Site {
  readonly reads: readonly number[];
  readonly writes: readonly number[];
  readonly flow: Flow;
  /** Of its load or store, or 0. */
  readonly width: number;
  readonly isLoad: boolean;
  readonly movesStack: boolean;

  constructor(
    readonly index: number,
    readonly address: number,
    readonly decoded: Decoded,
  ) {
    const { reads, writes, transfer, access } = effectsOf(decoded);
    const { name, format } = decoded.instruction ?? {};
    // `mul` reads only the LO that it has just written.
    this.reads = slotsOf(reads).filter((slot) => slot !== LO || name !== "mul");
    this.writes = slotsOf(writes);
    const last = format?.at(-1)?.kind;
    this.flow = last === "branch" || last === "jump" ? last : transfer || name === "eret" ? "indirect" : "none";
    this.width = access?.width ?? 0;
    this.isLoad = access?.kind === "load";
    this.movesStack = this.writes.includes(SP);
  }
}

/** A macro call is one line. Code that the program made for itself is line 0 of no file. */
export interface Line {
  readonly file: string;
  readonly line: number;
  readonly source: string;
}

export interface PlacedInstruction extends Line {
  readonly address: number;
  readonly instruction: string;
}

export interface LineOfSites {
  readonly line: Line;
  readonly indexes: number[];
  /** The sites at which the line begins: more than one if its file is included twice. */
  readonly starts: number[];
}

const NO_LINE: Line = { file: "", line: 0, source: "(code with no source)" };
const LONGEST_SOURCE = 200;

export class Sites {
  /** A site for each word of text, and one more index that all code without source shares. */
  readonly count: number;
  private readonly textStart: number;
  private readonly userText: (Site | undefined)[];
  private readonly elsewhere = new Map<number, Site>();
  private grouped: LineOfSites[] | undefined;
  private names: Map<number, string> | undefined;

  constructor(readonly program: Program) {
    const { text, kernelText } = program;
    this.count = text.words.length + kernelText.words.length + 1;
    this.textStart = text.start | 0;
    this.userText = Array<undefined>(text.words.length).fill(undefined);
  }

  at(address: number, decoded: Decoded): Site {
    const index = (address - this.textStart) >> 2;
    const isUserText = index >= 0 && index < this.userText.length;
    const known = isUserText ? this.userText[index] : this.elsewhere.get(address);
    if (known !== undefined && known.decoded === decoded) return known;
    const site = new Site(this.indexOf(address), address, decoded);
    if (isUserText) this.userText[index] = site;
    else this.elsewhere.set(address, site);
    return site;
  }

  /** A count for each index. */
  tally(): Float64Array {
    return new Float64Array(this.count);
  }

  /** One site for each index that has been reached, in order of address. */
  get reached(): Site[] {
    const byIndex = new Map([...this.userText, ...this.elsewhere.values()].map((site) => [site?.index, site]));
    return [...byIndex.values()].filter((site) => site !== undefined).toSorted((a, b) => a.index - b.index);
  }

  /** Every line that holds an instruction, in order of address. */
  get lines(): readonly LineOfSites[] {
    if (this.grouped) return this.grouped;
    const byPlace = new Map<string, LineOfSites>();
    let [previous, group]: [Span | undefined, LineOfSites | undefined] = [undefined, undefined];
    this.program.text.statements.concat(this.program.kernelText.statements).forEach((statement, index) => {
      const span = outsideMacros(statement!);
      if (span !== previous) {
        const line = lineOf((previous = span));
        const place = `${line.file}:${line.line}`;
        if (!(group = byPlace.get(place))) byPlace.set(place, (group = { line, indexes: [], starts: [] }));
        group.starts.push(index);
      }
      group!.indexes.push(index);
    });
    const rest = [this.count - 1];
    return (this.grouped = [...byPlace.values(), { line: NO_LINE, indexes: rest, starts: rest }]);
  }

  nameOf(address: number): string {
    return (this.names ??= namesByAddress(this.program)).get(address >>> 0) ?? hex(address);
  }

  lineAt(address: number): Line {
    const statement = statementAt(this.program, address);
    return statement ? lineOf(outsideMacros(statement)) : NO_LINE;
  }

  describe(address: number, word: number): PlacedInstruction {
    const instruction = disassemble(word, address, (target) => this.nameOf(target));
    return { address: address >>> 0, instruction, ...this.lineAt(address) };
  }

  private indexOf(address: number): number {
    const { text, kernelText, layout } = this.program;
    if (!statementAt(this.program, address)) return this.count - 1;
    const isKernel = contains(layout.kernelText, address);
    return isKernel ? text.words.length + ((address - kernelText.start) >> 2) : (address - text.start) >> 2;
  }
}

function lineOf(span: Span): Line {
  const { file, line } = locate(span);
  return { file, line, source: textOf(span).slice(0, LONGEST_SOURCE).replace(/\s+/g, " ") };
}

/** The sum of a tally at those indexes, or of all of it. */
export function sumOf(tally: Float64Array, indexes?: readonly number[]): number {
  return indexes ? indexes.reduce((sum, index) => sum + tally[index]!, 0) : tally.reduce((sum, each) => sum + each, 0);
}
