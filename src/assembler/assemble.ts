// Source in, program out: load, expand, assemble each statement, and link.
import { listOf, quote, type Diagnostic } from "../program/diagnostic.js";
import { DIALECTS, hasCompilersMarks, type DialectName } from "../program/dialect.js";
import { contains, LAYOUTS } from "../program/layout.js";
import { entryLabelOf, labelNamed, startOfText, type Program } from "../program/program.js";
import type { Settings } from "../program/settings.js";
import type { SourceFile } from "../program/source.js";
import { Budget } from "./expansion/budget.js";
import { Equivalences, type Equivalence } from "./expansion/equivalences.js";
import { Expander } from "./expansion/expander.js";
import { SourceTranscript } from "./expansion/transcript.js";
import { withCLines } from "./files/c-lines.js";
import { Loader, type Source, type SourceFiles } from "./files/loader.js";
import { arrangeFolder, globalsBeside } from "./files/selection.js";
import { Linker } from "./gnu/linker.js";
import { Preprocessor } from "./gnu/preprocessor.js";
import { GnuStatements } from "./gnu/statements.js";
import { Assembly } from "./image/assembly.js";
import { entryFor } from "./image/entry.js";
import { measureLabels } from "./image/sizes.js";
import { firstTextAddress, withHeapAfter } from "./image/spim-layout.js";
import type { LabelDefinition, Scope } from "./image/symbols.js";
import { warnIfNothingRuns } from "./nothing-runs.js";
import { withOtherDialects } from "./other-dialects.js";
import { Overrun, Problems, Refusal } from "./problems.js";
import { Statements } from "./statements.js";
import { tokensIn } from "./syntax/lexer.js";
import { spelling, type Token } from "./syntax/token.js";

export interface AssemblerOptions extends Settings<"assembling"> {
  readonly files?: SourceFiles | undefined;
  /** Take an undefined label from the one file beside the sources that declares it `.globl`. */
  readonly linkNeighbours?: boolean | undefined;
  /** MARS's `np`. */
  readonly refusePseudo?: boolean | undefined;
  /** MARS's `sm`. */
  readonly startAtGlobalMain?: boolean | undefined;
  readonly listsMnemonics?: boolean | undefined;
}

/** One file, or the files of a folder. */
export type SourceItem = Source | readonly Source[];

export interface Assembled {
  /** Absent when there is an error. */
  readonly program?: Program | undefined;
  readonly diagnostics: readonly Diagnostic[];
  /** On request, with a program: each instruction's name, where it was written and before any expansion. */
  readonly mnemonics?: readonly Token[];
}

/** One named file with all that it includes, and the names that it turned out to define. */
export interface Unit {
  readonly scope: Scope;
  readonly equivalences: Equivalences;
  readonly macros: Expander["macros"];
  /** Empty, unless it is for an editor. */
  readonly transcript: SourceTranscript;
}

/** All that an assembly found out, which is much even when it fails. */
export interface Reading extends Assembled {
  readonly units: readonly Unit[];
  readonly globals: ReadonlyMap<string, LabelDefinition>;
  /** The program or, if there are errors, its lines that have none. It must never be run. */
  readonly draft: Program;
  /** For each global label that a use would link in, the files that offer it. */
  readonly neighbours: () => ReadonlyMap<string, readonly SourceFile[]>;
}

export function assemble(items: readonly SourceItem[], options: AssemblerOptions = {}): Assembled {
  const { result, loader } = lastPass(items, options, false);
  return result.program?.compiledLines ? { ...result, program: withCLines(result.program, loader) } : result;
}

export function assembleForEditor(items: readonly SourceItem[], options: AssemblerOptions): Reading {
  return lastPass(items, options, true).reading();
}

function lastPass(items: readonly SourceItem[], options: AssemblerOptions, transcribes: boolean): Pass {
  const loader = new Loader(options.files, options.encoding);
  const passIn = (dialect: DialectName): Pass => {
    const first = new Pass(items, loader, { ...options, dialect }, transcribes, undefined);
    if (first.result.program || first.metCompiledFile || !first.usedNamesEarly) return first;
    return new Pass(items, loader, { ...options, dialect }, transcribes, first.units);
  };
  const { dialect: own = "default" } = options;
  const pass = passIn(own);
  if (pass.metCompiledFile) return passIn("gnu");
  if (pass.result.program || pass.wasCutShort) return pass;
  const diagnostics = withOtherDialects(pass.result.diagnostics, own, (dialect) => {
    const other = passIn(dialect);
    return other.wasCutShort ? undefined : other.result.diagnostics;
  });
  pass.result = { diagnostics };
  return pass;
}

/** Making one assembles all the source once. */
class Pass {
  result: Assembled;
  wasCutShort = false;
  /** In the default dialect, that ends the pass. */
  metCompiledFile = false;
  /** By path. */
  readonly units = new Map<string, Unit>();
  /** Whether another pass, knowing the names that this one found, may fare better. */
  usedNamesEarly = false;
  private readonly problems: Problems;
  private readonly assembly: Assembly;
  private readonly linker: Linker | undefined;
  private readonly mnemonics: Token[] | undefined;
  private statements: Statements | undefined;
  private readonly budget = new Budget();
  private readonly files: SourceFile[] = [];

  constructor(
    items: readonly SourceItem[],
    readonly loader: Loader,
    private readonly options: AssemblerOptions,
    private readonly transcribes: boolean,
    private readonly earlier: ReadonlyMap<string, Unit> | undefined,
  ) {
    this.problems = new Problems(DIALECTS[options.dialect ?? "default"]);
    const { layout = "Default", isa = "mips32", delaySlots = false } = options;
    this.assembly = new Assembly(this.problems, LAYOUTS[layout], isa, delaySlots);
    if (this.problems.dialect.gnuLanguage) this.linker = new Linker(this.assembly);
    if (options.listsMnemonics) this.mnemonics = [];
    this.result = this.run(items);
  }

  private run(items: readonly SourceItem[]): Assembled {
    const { problems, assembly } = this;
    try {
      const files = this.open(items);
      if (problems.dialect.startUp === "spim") assembly.counters.text.moveTo(firstTextAddress(assembly.layout, files));
      for (const file of files) this.assembleFile(file);
      const ambiguous = this.options.linkNeighbours ? this.linkNeighbours() : [];
      assembly.link(new Set([...ambiguous, ...(this.linker?.settle() ?? [])]));
      this.usedNamesEarly = [...this.units.values()].some(
        ({ equivalences, scope }) => equivalences.defined.size + scope.constants.size > 0,
      );
      if (problems.errorCount === 0 && problems.dialect.reportsLosses && assembly.code.text.statements.length === 0) {
        const message = `there is nothing to run: ${pathsOf(this.files) || "the source"} has no instructions`;
        problems.error("no-instructions", undefined, message, "Instructions go after `.text`. Was the file saved?");
      }
    } catch (thrown) {
      if (!(thrown instanceof Refusal)) throw thrown;
      problems.abandon(thrown);
      this.wasCutShort = true;
    }
    const program = problems.errorCount > 0 ? undefined : this.finish();
    if (program) warnIfNothingRuns(program, problems);
    const diagnostics = problems.sorted(this.files.map(({ path }) => path));
    return program ? { program, diagnostics, mnemonics: this.mnemonics } : { diagnostics };
  }

  reading(): Reading {
    const { files, loader, options, result } = this;
    let offers: Map<string, SourceFile[]> | undefined;
    return {
      ...result,
      units: [...this.units.values()],
      globals: this.assembly.symbols.globals,
      draft: result.program ?? { ...this.finish(), addressesTaken: new Map() },
      neighbours: () => (offers ??= options.linkNeighbours ? globalsBeside(files, loader) : new Map()),
    };
  }

  private open(items: readonly SourceItem[]): Set<SourceFile> {
    const { loader } = this;
    const open = (source: Source): SourceFile => loader.open(source);
    return new Set(items.flatMap((item) => ("path" in item ? open(item) : arrangeFolder(item.map(open), loader))));
  }

  private assembleFile(file: SourceFile): void {
    const { problems, loader, budget, assembly, linker, onFile } = this;
    const allowsPseudo = !this.options.refusePseudo;
    const gnu = linker && new GnuStatements(assembly, allowsPseudo, linker, budget);
    const preprocessor = gnu && new Preprocessor(problems, budget, gnu);
    const statements = gnu ?? (this.statements ??= new Statements(assembly, allowsPseudo));
    statements.mnemonics = this.mnemonics;
    const late = this.earlier?.get(file.path);
    const equivalences = new Equivalences(overridesOf(this.options.defines ?? {}), budget);
    const transcript = new SourceTranscript();
    const transcribed = this.transcribes ? transcript : undefined;
    const context = { problems, loader, budget, transcript: transcribed, onFile, preprocessor };
    const expander = new Expander(context, equivalences, late?.equivalences.defined, (line) =>
      statements.assemble(line),
    );
    this.files.push(file);
    assembly.beginFile();
    this.units.set(file.path, { scope: assembly.scope, equivalences, macros: expander.macros, transcript });
    statements.macroNames = () => expander.macros.keys();
    statements.lateConstants = late?.scope.constants;
    expander.expand(file);
    preprocessor?.finish();
    gnu?.finish();
    assembly.symbols.publish(assembly.scope);
  }

  private readonly onFile = ({ text }: SourceFile): void => {
    this.metCompiledFile = this.problems.dialect === DIALECTS.default && hasCompilersMarks(text);
    if (this.metCompiledFile) throw new Overrun("compiled", undefined, "this is a compiler's output");
  };

  /** Returns the names that several neighbours offer. */
  private linkNeighbours(): Set<string> {
    const ambiguous = new Set<string>();
    let missing = this.assembly.missingLabels();
    if (missing.length === 0) return ambiguous;
    const declaring = globalsBeside(this.files, this.loader);
    const offers = (name: string): SourceFile[] =>
      declaring.get(name)?.filter((file) => !this.files.includes(file)) ?? [];

    for (;;) {
      const file = missing.map(({ text }) => offers(text)).find((files) => files.length === 1)?.[0];
      if (!file) break;
      this.assembleFile(file);
      missing = this.assembly.missingLabels();
    }
    for (const name of missing.filter(({ text }) => offers(text).length > 1)) {
      const message = `${quote(name.text)} is declared \`.globl\` in ${pathsOf(offers(name.text))}`;
      this.problems.error("ambiguous-label", name, message, "Name the file that you want on the command line.");
      ambiguous.add(name.text);
    }
    return ambiguous;
  }

  private finish(): Program {
    const { code, data, symbols, layout, codePage, counters } = this.assembly;
    const { dialect } = this.problems;
    const main = labelNamed(symbols.all, "main");
    const [text, kernelText] = [code.text.finish(), code.kernelText.finish()];
    const ends = { data: counters.data.address, kernelData: counters.kdata.address };
    measureLabels(symbols.all, layout, { text, kernelText }, ends);
    const called = dialect.callsMain ? entryLabelOf(symbols.all, dialect) : undefined;
    const isSpims = dialect.startUp === "spim";
    let entry = layout.text.start;
    if (main?.global && this.options.startAtGlobalMain) entry = main.address;
    else if (isSpims) entry = called?.address ?? startOfText({ text, dialect });
    else if (called) entry = entryFor(called, symbols.all, text, code.farTargets);
    const staticEnd = contains(layout.data, counters.data.address) ? counters.data.address : layout.dataBase;
    const movesHeap = isSpims || (dialect.startUp === "gnu" && staticEnd > layout.heapBase);
    return {
      dialect,
      layout: movesHeap ? withHeapAfter(layout, staticEnd) : layout,
      isa: code.isa,
      delaySlots: code.delaySlots,
      chipResults: this.assembly.isForRealChip,
      entry,
      text,
      kernelText,
      data: data.pages,
      dataEnd: counters.data.address,
      labels: symbols.all,
      compiledLines: this.linker?.lines.rows,
      addressesTaken: this.assembly.addressesTaken(),
      constants: new Map([...this.units.values()].toReversed().flatMap(textsOf)),
      codePage,
      harmlessOverflows: code.harmlessOverflows,
      farTargets: code.farTargets,
      hasDataInText: code.endOfData !== undefined,
      unlinked: code.unlinked,
      ownName: dialect.startUp !== "mars" ? ((main?.span.origin.file ?? this.files.at(-1))?.path ?? "") : undefined,
    };
  }
}

function pathsOf(files: readonly SourceFile[]): string {
  const paths = files.map(({ path }) => path);
  return listOf(paths, "and");
}

function textsOf({ equivalences, scope }: Unit): [string, string][] {
  return [
    ...Array.from(equivalences.defined, ([name, { text }]): [string, string] => [name, spelling(text)]),
    ...Array.from(scope.constants, ([name, value]): [string, string] => [name, String(value)]),
  ];
}

function overridesOf(defines: Readonly<Record<string, string | number>>): Map<string, Equivalence> {
  const overrides = new Map<string, Equivalence>();
  for (const [name, value] of Object.entries(defines)) {
    const [first, ...text] = tokensIn(`${name} ${value}`, "-D");
    if (first?.text !== name || first.kind !== "name" || text.length === 0)
      throw new Overrun("bad-define", undefined, `cannot define ${quote(name)} as ${quote(String(value))}`);
    overrides.set(name, { name: first, text });
  }
  return overrides;
}
