// Between addresses and what the person wrote. A macro call is one line. Addresses here are signed, as in the machine.
import { closest, didYouMean } from "../assembler/suggest.js";
import { normalize } from "../assembler/files/paths.js";
import { hex } from "../isa/hex.js";
import { Complaint } from "../program/complaint.js";
import { listOf, quote } from "../program/diagnostic.js";
import { contains } from "../program/layout.js";
import {
  forEachInstruction,
  hasInstructionAt,
  labelNamed,
  namesByAddress,
  statementAt,
  type Label,
  type Program,
} from "../program/program.js";
import { locate, outsideMacros, placeOf, trailOf, type SourceFile, type Span } from "../program/source.js";
import { realAt, type MemoryPlace } from "../runner/places/places.js";
import { kernelOf } from "../syscalls/service.js";
import { stopsOf } from "./c-steps.js";

export interface SourceLine {
  readonly file: SourceFile;
  readonly line: number;
}

/** How far past its label an address may be and still be named by it. */
const FURTHEST_FROM_LABEL = 1 << 20;

export class SourceMap {
  /** The address of every instruction. */
  readonly addresses: number[] = [];
  readonly files = new Set<SourceFile>();
  /** Where steps stop, in a program that has lines of C. Undefined for any other. */
  readonly stops: ReadonlySet<number> | undefined;
  private readonly names: ReadonlyMap<number, string>;
  /** The labels that have a size, by address. */
  private readonly sized: readonly Label[];
  private readonly withReals: readonly Label[];

  constructor(readonly program: Program) {
    forEachInstruction(program, (address, _, statement) => {
      this.addresses.push(address | 0);
      for (let origin = statement?.origin; origin; origin = origin.via?.span.origin) this.files.add(origin.file);
    });
    for (const { span } of program.labels) if (span) this.files.add(span.origin.file);
    const labels = program.labels.filter(({ inMacro }) => !inMacro);
    this.names = namesByAddress({ ...program, labels });
    this.withReals = program.labels.filter(({ reals }) => reals);
    this.sized = labels.filter(({ size }) => size > 0).toSorted((a, b) => a.address - b.address);
    const hasC = this.addresses.some((address) => this.isC(address));
    this.stops = hasC ? stopsOf(program, this.addresses, this.names, (address) => this.spanAt(address)) : undefined;
  }

  /** Whether the instruction's line is one that a compiler read. */
  isC(address: number): boolean {
    const statement = this.program.compiledLines && statementAt(this.program, address);
    return (
      statement !== undefined && (statement.origin.via?.kind === "compiled" || kernelOf(this.program) !== undefined)
    );
  }

  /** Whether a step by lines may end here. */
  isStop(address: number): boolean {
    return this.stops?.has(address) ?? this.startsLine(address);
  }

  /** The compiled function that holds an address. */
  functionAt(address: number): Label | undefined {
    const label = this.sized.findLast((each) => each.address <= address);
    return label?.kind === "code" && address < label.address + label.size ? label : undefined;
  }

  /** Those of the function that holds an address. Assembly written by hand has no such bounds, and gets them all. */
  stopsAround(address: number): number[] {
    const { address: start = 0, size = Infinity } = (this.isC(address) && this.functionAt(address)) || {};
    return [...(this.stops ?? [])].filter((stop) => stop >= start && stop < start + size);
  }

  /** The first line that the run will come to. */
  get firstLine(): SourceLine | undefined {
    const { entry, labels } = this.program;
    return this.lineAt(entry) ?? this.lineAt(labelNamed(labels, "main")?.address ?? entry);
  }

  spanAt(address: number): Span | undefined {
    const statement = statementAt(this.program, address);
    return statement && outsideMacros(statement);
  }

  lineAt(address: number): SourceLine | undefined {
    const span = this.spanAt(address);
    return span && { file: span.origin.file, line: locate(span).line };
  }

  /** `file:line`. */
  placeAt(address: number): string | undefined {
    const span = this.spanAt(address);
    return span && placeOf(span);
  }

  /** Code that has no source counts as a line for each word. */
  startsLine(address: number): boolean {
    const span = this.spanAt(address);
    return !span || span !== this.spanAt(address - 4);
  }

  /** All the words that came from the line at an address. */
  wordsOfLine(address: number): number[] {
    let first = address;
    while (!this.startsLine(first)) first -= 4;
    const words = [first];
    while (!this.startsLine(words.at(-1)! + 4)) words.push(words.at(-1)! + 4);
    return words;
  }

  /** Where a line's code starts: in a macro's body, once for each use. A line without code means the next with some. */
  addressesOf({ file, line }: SourceLine): { line: number; addresses: number[] } {
    const found = { line: Infinity, addresses: [] as number[] };
    let previous: Span[] = [];
    for (const address of this.addresses) {
      const statement = statementAt(this.program, address);
      if (!statement) continue;
      const spans = [statement, ...trailOf(statement).flatMap(({ kind, span }) => (kind === "include" ? [] : span))];
      for (const span of spans) {
        const its = span.origin.file === file && !previous.includes(span) ? locate(span).line : 0;
        if (its >= line && its < found.line) [found.line, found.addresses] = [its, []];
        if (its === found.line) found.addresses.push(address);
      }
      previous = spans;
    }
    if (found.addresses.length > 0)
      return { ...found, addresses: this.stopsOfLine(file, found.line) ?? found.addresses };
    throw new Complaint(`there is no instruction at or after ${file.path}:${line}`);
  }

  /** Undefined unless it is C, with code outside delay slots. */
  private stopsOfLine(file: SourceFile, line: number): number[] | undefined {
    const stops = [...(this.stops ?? [])].filter((address) => {
      const its = this.isC(address) ? this.lineAt(address) : undefined;
      return its?.file === file && its.line === line;
    });
    return stops.length > 0 ? stops : undefined;
  }

  /** By its whole path, or by the end of it. */
  fileNamed(name: string): SourceFile {
    const all = [...this.files];
    const ending = all.filter(({ path }) => `/${normalize(path)}`.endsWith(`/${normalize(name)}`));
    const file =
      all.find(({ path }) => normalize(path) === normalize(name)) ?? (ending.length === 1 ? ending[0] : undefined);
    if (file) return file;
    const paths = ending.map(({ path }) => path);
    if (paths.length > 1) throw new Complaint(`${quote(name)} could be ${listOf(paths, "or")}`);
    throw new Complaint(`the program has no file ${quote(name)}`, didYouMean(closest(name, this.fileNames())));
  }

  fileNames(): string[] {
    return [...this.files].map(({ path }) => path.replace(/.*[\\/]/, ""));
  }

  /** As the code at `from` would see it: its own file's label, then a global one, then the only one. */
  labelNamed(name: string, from: number): Label | undefined {
    const named = this.program.labels.filter((label) => label.name === name && !label.inMacro);
    const here = statementAt(this.program, from);
    const label =
      named.find(({ span }) => span && here && unitOf(span) === unitOf(here)) ?? named.find(({ global }) => global);
    if (label || named.length < 2) return label ?? named[0];
    const places = named.slice(0, 5).map(({ span, address }) => (span ? placeOf(span) : hex(address)));
    throw new Complaint(
      `there are several labels ${quote(name)}: at ${listOf(places, "and")}`,
      "Use the file and line.",
    );
  }

  labelNames(): string[] {
    return [...new Set(this.program.labels.filter(({ inMacro }) => !inMacro).map(({ name }) => name))];
  }

  labelAt(address: number): string | undefined {
    return this.names.get(address >>> 0);
  }

  /** The `.float` or `.double` that an address is part of. */
  declaredReal(address: number): MemoryPlace | undefined {
    const offsetIn = (label: Label): number => (address - label.address) >>> 0;
    const label = this.withReals.find((each) => offsetIn(each) < each.reals!.size);
    if (!label || label.address % 4 !== 0) return undefined;
    const first = realAt(label.address, label.reals!.precision);
    return { ...first, address: (address - (offsetIn(label) % first.width)) | 0 };
  }

  /** `name` or `name+8`, for an address in the program's own code or data. */
  nameOf(address: number): string | undefined {
    const unsigned = address >>> 0;
    if (this.names.has(unsigned)) return this.names.get(unsigned);
    const label = this.sized.findLast((each) => each.address < unsigned);
    if (!label || unsigned - label.address >= Math.min(label.size, FURTHEST_FROM_LABEL)) return undefined;
    const isHeap = contains(this.program.layout.data, address) && unsigned >= this.program.dataEnd;
    const isOwn = label.kind === "code" ? hasInstructionAt(this.program, address) : !isHeap;
    return isOwn ? `${this.names.get(label.address)}+${unsigned - label.address}` : undefined;
  }
}

/** The named file that a span belongs to, through includes and macros. */
function unitOf(span: Span): SourceFile {
  return (trailOf(span).findLast(({ kind }) => kind !== "compiled")?.span ?? span).origin.file;
}
