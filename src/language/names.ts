// What each name in the source refers to, by the assembler's own tables and its rules of scope.
import type { Reading, Unit } from "../assembler/assemble.js";
import type { Macro } from "../assembler/expansion/macro.js";
import type { WrittenLine } from "../assembler/expansion/transcript.js";
import { formsNamed } from "../assembler/forms/table.js";
import { endOfLabels, labelsIn } from "../assembler/syntax/lexer.js";
import { spelling, type Token } from "../assembler/syntax/token.js";
import type { Span } from "../program/source.js";
import { rangeOf, type SourceRange } from "./ranges.js";

const LONGEST_TEXT = 200;

export interface Definition {
  readonly name: string;
  readonly kind: "label" | "constant" | "macro" | "parameter";
  /** Of the name. A constant that only the settings define has none. */
  readonly range: SourceRange | undefined;
  /** The line that defines it. */
  readonly text: string;
  /** Of a label outside any macro, when the program assembles. */
  readonly address?: number | undefined;
  /** A constant's value, when the settings give it. */
  readonly override?: string | undefined;
}

type Table = ReadonlyMap<string, Definition>;

/** The names of one named file, with all that it includes. */
interface Tables {
  readonly equivalences: Table;
  /** Its labels and `=` constants, and the globals that they do not hide. */
  readonly values: Table;
  readonly macros: readonly Definition[];
}

/** A file that two others include is read twice, and a macro's body once for each call. Its places are the same. */
const keyOf = ({ origin, start }: Span): string => `${start} ${origin.file.path}`;

/** Of two with one name, the first wins. */
const tableOf = (definitions: readonly Definition[]): Table =>
  new Map(definitions.map((each) => [each.name, each] as const).toReversed());

export class SourceNames {
  private readonly definitions = new Map<string, Definition>();
  private readonly tables = new Map<Unit, Tables>();
  private readonly locals = new Map<Macro, Table>();
  private readonly uses = new Map<string, { token: Token; meanings: Set<Definition> }>();

  constructor(private readonly reading: Reading) {
    // All are defined before any is looked up, since a use may come first.
    for (const unit of reading.units) this.tables.set(unit, this.tablesOf(unit));
    for (const unit of reading.units) this.resolve(unit);
  }

  get all(): Definition[] {
    return [...this.definitions.values()];
  }

  global(name: string): Definition | undefined {
    const label = this.reading.globals.get(name);
    return label && this.define("label", label.span);
  }

  /** There are several when a file is included by files that each define the name. */
  meaningsOf(token: Token): Definition[] {
    return [...(this.uses.get(keyOf(token))?.meanings ?? [])];
  }

  /** Every place that names one of these, their definitions among them. */
  usesOf(definitions: readonly Definition[]): Token[] {
    const uses = [...this.uses.values()].filter(({ meanings }) => definitions.some((each) => meanings.has(each)));
    return uses.map(({ token }) => token);
  }

  /** All that a line of that unit can name. */
  visibleFrom(unit: Unit, macro: Macro | undefined): Definition[] {
    const { equivalences, values, macros } = this.tables.get(unit)!;
    const locals = (macro && this.locals.get(macro)?.values()) ?? [];
    return [...tableOf([...locals, ...equivalences.values(), ...values.values()]).values(), ...macros];
  }

  private tablesOf(unit: Unit): Tables {
    const { transcript, equivalences, macros } = unit;
    for (const macro of transcript.macros) {
      if (macro.name?.kind === "name") this.define("macro", macro.name);
      const parameters = macro.parameters.map((name) => this.define("parameter", name));
      const labels = (macro.isClosed ? macro.body.flatMap(({ tokens }) => labelsIn(tokens)) : []).map((name) =>
        this.define("label", name),
      );
      this.locals.set(macro, tableOf([...parameters, ...labels]));
    }
    const replacements = [...equivalences.defined.values()].map(({ name, text }) => {
      const override = equivalences.isOverridden(name.text) ? spelling(text) : undefined;
      const isInSource = transcript.files.has(name.origin.file);
      return this.define("constant", name, isInSource ? { override } : { override, range: undefined });
    });
    return {
      equivalences: tableOf(replacements),
      values: this.valuesOf(unit),
      macros: this.defineMacros([...macros.values()].flatMap((overloads) => [...overloads.values()])),
    };
  }

  private valuesOf({ transcript, scope }: Unit): Table {
    const { globals, program } = this.reading;
    const labels = [...scope.labels.values(), ...globals.values()]
      .filter(({ inMacro }) => !inMacro)
      .map(({ span, address }) => this.define("label", span, { address: program && address }));
    const constants = [...scope.constantNames.values()].map((name) => this.define("constant", name));
    const known = tableOf([...constants, ...labels]);
    // The assembler gives up on some lines before it has their labels, and a macro that never ends swallows the rest.
    const unreached = (program ? [] : transcript.lines)
      .flatMap((line) => (line.macro?.isClosed ? [] : labelsIn(line.tokens)))
      .filter(({ text }) => !known.has(text));
    return tableOf([...known.values(), ...unreached.map((name) => this.define("label", name))]);
  }

  private defineMacros(macros: Iterable<Macro>): Definition[] {
    return Array.from(macros, ({ name }) => this.define("macro", name!));
  }

  private define(kind: Definition["kind"], token: Token, facts: Partial<Definition> = {}): Definition {
    const key = `${keyOf(token)} ${token.text}`;
    if (!this.definitions.has(key)) {
      const range = rangeOf(token);
      const text = token.origin.file.lineText(range.line).trim().slice(0, LONGEST_TEXT);
      const definition = { name: token.text, kind, range, text, ...facts };
      this.definitions.set(key, definition);
      if (definition.range) this.noteUse(token, [definition]);
    }
    return this.definitions.get(key)!;
  }

  private resolve(unit: Unit): void {
    const { lines, calls } = unit.transcript;
    const { equivalences, values } = this.tables.get(unit)!;
    const called = new Map(calls.map(({ name, macro }) => [keyOf(name), [macro]]));
    // A `.eqv` acts from its own line on, and in every macro.
    const inForce = new Set([...equivalences.values()].filter(({ override }) => override !== undefined));

    const lookUp = (token: Token, { macro, tokens }: WrittenLine): readonly Definition[] => {
      const { text } = token;
      const [equivalence, local] = [equivalences.get(text), macro && this.locals.get(macro)?.get(text)];
      if (equivalence && (macro || inForce.has(equivalence))) return [equivalence];
      // A call that was never made, or that fits none, may mean any macro of its name.
      const macros = this.defineMacros(called.get(keyOf(token)) ?? unit.macros.get(text)?.values() ?? []);
      const isHead = token === tokens[endOfLabels(tokens)];
      if (isHead && (macros.length > 0 || formsNamed(text))) return macros;
      const found = local ?? values.get(text) ?? equivalence;
      return found ? [found] : macros;
    };
    for (const line of lines) {
      for (const token of line.tokens) {
        if (token.kind !== "name" && token.kind !== "parameter") continue;
        const defined = this.definitions.get(`${keyOf(token)} ${token.text}`);
        if (defined) inForce.add(defined);
        else this.noteUse(token, lookUp(token, line));
      }
    }
  }

  private noteUse(token: Token, definitions: readonly Definition[]): void {
    if (definitions.length === 0) return;
    const meanings = this.uses.get(keyOf(token))?.meanings ?? [];
    this.uses.set(keyOf(token), { token, meanings: new Set([...meanings, ...definitions]) });
  }
}
