// What an editor asks about source, answered as data. A workspace is one state of the files: make a new one for each edit.
import { assembleForEditor, type AssemblerOptions, type SourceItem } from "../assembler/assemble.js";
import { normalize } from "../assembler/files/paths.js";
import { lint } from "../checks/lint/lint.js";
import type { Layout } from "../program/layout.js";
import { serviceNumbered } from "../syscalls/table.js";
import type { CodeByLine } from "./code.js";
import { completionsAt, type Completions } from "./completion.js";
import { hoverOn, type Hover } from "./hover.js";
import type { Definition } from "./names.js";
import { problemOf, type LintProblem, type Problem } from "./problems.js";
import { rangeOf, type Cursor, type SourceRange } from "./ranges.js";
import { servicesIn } from "./services.js";
import { SourceSurvey, type Spot } from "./survey.js";

const MOST_PROBLEMS = 200;

export class Workspace {
  private readonly program: SourceSurvey;
  /** A file that is no part of the program is assembled alone, when there is a question about it. */
  private readonly outsiders = new Map<string, SourceSurvey>();

  constructor(
    private readonly items: readonly SourceItem[],
    private readonly options: AssemblerOptions = {},
  ) {
    this.program = new SourceSurvey(assembleForEditor(items, options));
  }

  get assembles(): boolean {
    return this.program.reading.program !== undefined;
  }

  /** Undefined unless the program assembles. Where the heap starts may depend on its data. */
  get layout(): Layout | undefined {
    return this.program.reading.program?.layout;
  }

  get problems(): Problem[] {
    return this.program.reading.diagnostics.slice(0, MOST_PROBLEMS).map(problemOf);
  }

  /** What an editor underlines: the problems, and what `lint` finds, other than remarks on style. */
  underlined(skipped: readonly string[] = []): Problem[] {
    return [...this.problems, ...this.findings(skipped).filter(({ rank }) => rank !== "remark")];
  }

  /** What `lint` finds, worst first. It is empty unless the program assembles. */
  findings(skipped: readonly string[] = []): LintProblem[] {
    const { program } = this.program.reading;
    const findings = (program && lint(program, skipped)) ?? [];
    return findings.map((finding) => Object.assign(problemOf(finding), { rank: finding.rank }));
  }

  /** The paths of the files that make up the program. */
  get members(): string[] {
    return [...new Set([...this.items.flat(), ...this.program.files].map(({ path }) => path))];
  }

  /** Empty unless the program assembles. */
  get code(): CodeByLine {
    return this.program.code;
  }

  /** What a file defines, in the order that it is written. */
  outline(path: string): Definition[] {
    const survey = this.surveyOf(path);
    const written = survey.fileAt(path)?.path;
    return survey.names.all
      .filter(({ range, kind }) => range && range.path === written && kind !== "parameter")
      .toSorted((a, b) => a.range!.line - b.range!.line || a.range!.column - b.range!.column);
  }

  /** Where the name at the cursor is defined. On an `.include`, it is the start of that file. */
  definitions(cursor: Cursor): SourceRange[] {
    const spot = this.spotAt(cursor);
    if (!spot) return [];
    const named = this.meaningsAt(spot).flatMap(({ range }) => range ?? []);
    const file = spot.unit.transcript.includes.find(
      ({ line }) => line.origin === spot.line?.origin && line.start === spot.line.start,
    )?.file;
    return named.length === 0 && file ? [rangeOf({ origin: { file, via: undefined }, start: 0, end: 0 })] : named;
  }

  /** Every place that names what the cursor is on, its definition among them, by file and then by place. */
  references(cursor: Cursor): SourceRange[] {
    const spot = this.spotAt(cursor);
    if (!spot?.word) return [];
    const { names, files } = spot.survey;
    return names
      .usesOf(names.meaningsOf(spot.word))
      .toSorted((a, b) => files.indexOf(a.origin.file) - files.indexOf(b.origin.file) || a.start - b.start)
      .map(rangeOf);
  }

  hover(cursor: Cursor): Hover | undefined {
    const spot = this.spotAt(cursor);
    return spot && hoverOn(spot, this.meaningsAt(spot)[0]);
  }

  completions(cursor: Cursor): Completions | undefined {
    const spot = this.spotAt(cursor);
    return spot && completionsAt(spot, () => this.linkable(spot));
  }

  /** The name of the service that each `syscall` of a file asks for, where that is certain. */
  services(path: string): { range: SourceRange; name: string }[] {
    const survey = this.surveyOf(path);
    const file = survey.fileAt(path);
    return (file ? servicesIn(file, survey.reading) : []).flatMap(({ statement, service }) => {
      const name = serviceNumbered(service)?.name;
      return name ? { range: rangeOf(statement), name } : [];
    });
  }

  /** What a name would mean, if it were written at the cursor. */
  meaningOf(name: string, cursor: Cursor): Definition | undefined {
    const spot = this.spotAt(cursor);
    return spot?.survey.names.visibleFrom(spot.unit, spot.macro).find((each) => each.name === name);
  }

  /** The machine code of the lines that assemble, and where it starts, for comparing. */
  get image(): string {
    const { entry, text, kernelText } = this.program.reading.draft;
    return JSON.stringify([entry, text.words.join(), kernelText.words.join()]);
  }

  private spotAt(cursor: Cursor): Spot | undefined {
    return this.surveyOf(cursor.path).spotAt(cursor);
  }

  private meaningsAt(spot: Spot): Definition[] {
    const { survey, word } = spot;
    const known = word ? survey.names.meaningsOf(word) : [];
    // A line with an error links nothing in, so what it names may be in a file that was not read.
    const mayBeUnlinked = known.length === 0 && word?.kind === "name" && !survey.reading.program;
    return mayBeUnlinked ? this.linkable(spot, word.text) : known;
  }

  /** The global labels of the files beside the program: all, or those of one name. */
  private linkable({ survey }: Spot, wanted?: string): Definition[] {
    const offers = [...survey.reading.neighbours()].filter(([name]) => name === (wanted ?? name));
    return offers.flatMap(([name, files]) => files.flatMap(({ path }) => this.surveyOf(path).names.global(name) ?? []));
  }

  private surveyOf(written: string): SourceSurvey {
    const path = normalize(written);
    if (this.program.fileAt(path)) return this.program;
    if (!this.outsiders.has(path)) {
      const named = this.items.flat().find((source) => normalize(source.path) === path);
      const content = named?.content ?? this.options.files?.read(path);
      const reading = assembleForEditor(content === undefined ? [] : [{ path, content }], this.options);
      // Its addresses would not be those of the program that runs.
      this.outsiders.set(path, new SourceSurvey({ ...reading, program: undefined }));
    }
    return this.outsiders.get(path)!;
  }
}
