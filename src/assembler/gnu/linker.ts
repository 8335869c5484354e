// What GNU's linker adds to joining files: common and weak names, and the table of addresses that PIC code reads.
import { hasCompilersMarks } from "../../program/dialect.js";
import { quote } from "../../program/diagnostic.js";
import { labelNamed } from "../../program/program.js";
import { checkReservation } from "../directives/placement.js";
import type { Assembly } from "../image/assembly.js";
import { Scope, type LabelDefinition } from "../image/symbols.js";
import { Overrun } from "../problems.js";
import type { Token } from "../syntax/token.js";
import { missingFromLibrary } from "./library.js";
import { LineTable } from "./line-table.js";

/** Bytes that `.comm` asks for. Several files may ask under one name. */
export interface Common {
  readonly name: Token;
  readonly size: number;
  readonly alignment: number;
  /** Whether code may reach it from $gp. */
  readonly isSmall: boolean;
}

export class Linker {
  readonly lines = new LineTable();
  readonly weak: { readonly scope: Scope; readonly name: Token }[] = [];
  /** The names that are called or jumped to. */
  readonly called = new Set<string>();
  /** Of the labels that the linker itself defines. */
  private readonly scope = new Scope();
  private readonly commons = new Map<string, Common>();
  /** For each address in the global offset table, where it is kept. The table grows down towards the small data. */
  private readonly entries = new Map<number, number>();
  private tableStart: number;

  constructor(private readonly assembly: Assembly) {
    const { globalPointer, externBase } = assembly.layout;
    this.tableStart = 2 * globalPointer - externBase;
  }

  /** How far from $gp the table holds this address. */
  entryFor(address: number, use: Token): number {
    if (!this.entries.has(address)) {
      this.entries.set(address, (this.tableStart -= 4));
      this.requireRoom(use);
      this.assembly.data.write(this.tableStart, [address, address >> 8, address >> 16, address >> 24]);
    }
    return this.entries.get(address)! - this.assembly.layout.globalPointer;
  }

  share(common: Common): void {
    const other = this.commons.get(common.name.text) ?? common;
    const [size, alignment] = [Math.max(common.size, other.size), Math.max(common.alignment, other.alignment)];
    this.commons.set(common.name.text, { ...other, size, alignment, isSmall: other.isSmall || common.isSmall });
  }

  reserve(scope: Scope, { name, size, alignment, isSmall }: Common): LabelDefinition {
    const { assembly } = this;
    const counter = assembly.counters[isSmall ? "small" : "data"];
    const start = Math.ceil(counter.address / alignment) * alignment;
    checkReservation(assembly, start, size, name);
    counter.forgetLabels();
    counter.padTo(start);
    const label = assembly.symbols.define(scope, name, start);
    counter.mark(label);
    counter.moveTo(start + size);
    return label;
  }

  /** Call when every file has been read. Returns the missing names that it has explained. */
  settle(): string[] {
    const { assembly } = this;
    const { symbols } = assembly;
    const { globals } = symbols;
    for (const [name, common] of this.commons)
      if (!globals.has(name)) symbols.makeGlobal(this.reserve(this.scope, common));
    for (const { scope, name } of this.weak) {
      const own = scope.labels.get(name.text);
      if (own && !globals.has(name.text)) symbols.makeGlobal(own);
      else if (globals.get(name.text) !== own) scope.labels.delete(name.text);
    }
    for (const { scope, name } of this.weak) if (!symbols.find(scope, name)) symbols.pin(scope, name, 0);
    this.requireRoom(undefined);
    return assembly.missingLabels().flatMap((name) => (this.explainMissing(name) ? name.text : []));
  }

  /**
   * A file of routines may have some that call the library and others that are wanted, as when it is graded. So outside
   * the file with `main`, such a call leads to a `break`, and is a mistake only when it is made.
   */
  private explainMissing(name: Token): boolean {
    const { symbols, problems, code, counters } = this.assembly;
    const { file } = name.origin;
    const isPrivate = symbols.all.some((label) => label.name === name.text);
    const cause = isPrivate ? undefined : missingFromLibrary(name, hasCompilersMarks(file.text))?.diagnostic;
    if (!cause) return false;
    const isFatal = !this.called.has(name.text) || labelNamed(symbols.all, "main")?.span.origin.file === file;
    if (isFatal) {
      problems.error(cause.code, name, cause.message, cause.hint);
      return true;
    }
    problems.warn(cause.code, name, `the run stops if ${quote(name.text)} is called: ${cause.message}`, cause.hint);
    // A word is left empty, so that the code before can still end by running off.
    const address = counters.text.address + 4;
    symbols.makeGlobal(symbols.define(this.scope, name, address));
    code.spoil(address, name, cause);
    counters.text.moveTo(address + 4);
    return false;
  }

  private requireRoom(use: Token | undefined): void {
    if (this.assembly.counters.small.address <= this.tableStart) return;
    const message = "the small data and the table of addresses do not fit within reach of $gp";
    throw new Overrun("data-too-large", use, message, "Compile with `-fno-pic -mno-abicalls -G0`.");
  }
}
