// Judges a program by what it prints for one input, as `mips-run test` does.
import { decodeText, needsGuess, type DecodedText } from "../assembler/files/encoding.js";
import { describeGuess, GUESS_HINT } from "../assembler/files/guess-warning.js";
import type { Finding } from "../checks/findings.js";
import type { Leaked } from "../checks/leaks.js";
import { optionToConnect, usesUnconnected } from "../program/devices.js";
import { plural } from "../program/diagnostic.js";
import { comparable, firstDifference, formatDifference, unifiedDifference } from "../report/difference.js";
import { indented, inert, type Palette } from "../report/text.js";
import type { Fault } from "../runner/faults.js";
import { Notes } from "../runner/notes.js";
import type { Host } from "../syscalls/service.js";
import { blameOutput, describePrintedBy, formatPrintedBy, type PrintedBy } from "./blame/wrong-output.js";
import { Failure, type Verdict } from "./failure.js";
import { Trial, type Bench, type TrialConditions } from "./trial.js";

const LEAST_OUTPUT_LIMIT = 16 << 20;

export interface OutputCase {
  readonly input: Uint8Array;
  readonly expectedPath: string;
  /** Undefined when there is no such file. */
  readonly expected: Uint8Array | undefined;
  readonly trim: boolean | undefined;
  /** The sources', so it is not forced on UTF-8, which is what programs print. */
  readonly encoding: string | undefined;
}

export interface OutputResult {
  readonly instructions: number;
  readonly findings: readonly Finding[];
  /** Whether what it printed has become the expected output. */
  readonly updated: boolean;
  /** Known when the run was checked, ended well, and has a malloc and a free. */
  readonly leaked: Leaked | undefined;
  readonly verdict: Verdict;
  readonly summary: string | undefined;
  readonly details: string;
  /** For a wrong output. Its text is among the details. */
  readonly printedBy?: PrintedBy | undefined;
}

/** Run it to its end, and ask for its result before the bench is used again. */
export class OutputTrial {
  printed: Uint8Array = new Uint8Array();
  isAsExpected = false;
  private readonly trial: Trial;
  private readonly notes = new Notes();
  private readonly conditions: TrialConditions;
  private failure: Failure | undefined;
  private readonly expected: DecodedText | undefined;
  private texts: readonly [wanted: string, found: string] = ["", ""];

  constructor(
    private readonly bench: Bench,
    private readonly given: OutputCase,
    conditions: Omit<TrialConditions, "maxOutput">,
  ) {
    const { expected, encoding } = given;
    this.expected = expected && decodeOutput(expected, encoding);
    const wanted = this.expected?.text ?? "";
    this.conditions = { ...conditions, maxOutput: LEAST_OUTPUT_LIMIT + 4 * wanted.length };
    this.trial = this.begin(this.notes.noting({ now: Date.now, open: conditions.open }), conditions.check);
  }

  /** False if the program is still running at the real time `pauseAt`. */
  run(pauseAt: number): boolean {
    const { expected, trim, encoding } = this.given;
    try {
      this.trial.run(pauseAt);
      if (this.trial.status === undefined) return false;
    } catch (thrown) {
      if (!(thrown instanceof Failure)) throw thrown;
      this.failure = thrown;
    }
    this.printed = this.trial.take("stdout");
    this.texts = [
      comparable(this.expected?.text ?? "", trim),
      comparable(decodeOutput(this.printed, encoding).text, trim),
    ];
    this.isAsExpected = expected !== undefined && this.texts[0] === this.texts[1];
    return true;
  }

  /** What a broken run printed is never made the standard. */
  get mayUpdate(): boolean {
    return !this.isAsExpected && !this.failure;
  }

  difference(actualPath: string): string {
    return unifiedDifference([this.given.expectedPath, actualPath], ...this.texts);
  }

  result(updated: boolean, palette: Palette): OutputResult {
    const { failure, trial } = this;
    const [findings, leaks] = [trial.checker?.findings.ranked ?? [], trial.checker?.leaks];
    const leaked = leaks?.entries && !failure ? leaks.total : undefined;
    const common = { instructions: trial.machine.steps, findings, updated, leaked };
    const { missing = [], connected = [] } = trial.runner.devices ?? {};
    const advice =
      missing.length > 0 ? `The program ${usesUnconnected(missing)}. Add ${optionToConnect(missing, connected)}\n` : "";
    if (failure) {
      const details = indented(failure.details(), 0) + advice;
      return { ...common, verdict: failure.verdict, summary: `the program ${failure.summary}`, details };
    }
    if (!this.isAsExpected && !updated) {
      const mismatch = this.mismatch(palette);
      return { ...common, ...mismatch, details: mismatch.details + advice };
    }
    if (findings.length === 0) return { ...common, verdict: "passed", summary: undefined, details: "" };
    const summary = `the output is right, but the checks have ${plural(findings.length, "finding")}`;
    return { ...common, verdict: "check", summary, details: "" };
  }

  private mismatch(palette: Palette): Pick<OutputResult, "verdict" | "summary" | "details" | "printedBy"> {
    const { expectedPath } = this.given;
    if (!this.expected)
      return { verdict: "missing", summary: `there is no ${expectedPath}; --update would write it`, details: "" };
    const { guessedEncoding } = this.expected;
    const guess = guessedEncoding ? `${describeGuess(inert(expectedPath), guessedEncoding)}.\n${GUESS_HINT}\n` : "";
    const errors = decodeOutput(this.trial.take("stderr")).text.slice(0, 1000);
    const aside = errors && `On standard error it printed:\n${indented(errors.trimEnd(), 2)}\n`;
    const summary = `the output differs from line ${firstDifference(...this.texts)}`;
    const blame = this.blame(this.expected.text);
    const details =
      formatDifference(...this.texts, palette) + guess + aside + (blame ? formatPrintedBy(blame, palette) : "");
    return { verdict: "wrong", summary, details, printedBy: blame && describePrintedBy(blame) };
  }

  private begin(host: Host, check: TrialConditions["check"]): Trial {
    const trial = new Trial(this.bench, { ...this.conditions, check, open: (path, mode) => host.open(path, mode) });
    trial.feed(this.given.input);
    trial.feed("end");
    return trial;
  }

  /** The files are real, so the second run has only the notes of the first. */
  private blame(expected: string): Fault | undefined {
    const { notes, trial, given } = this;
    if (!notes.isComplete) return undefined;
    const textOf = (bytes: Uint8Array): string => decodeOutput(bytes, given.encoding).text;
    const printed = textOf(this.printed);
    return blameOutput(trial.machine, { since: 0, expected, printed, trim: given.trim }, () => {
      const again = this.begin(notes.playback(), undefined);
      try {
        again.run();
      } catch (thrown) {
        if (!(thrown instanceof Failure)) throw thrown;
      }
      return textOf(again.take("stdout")) === printed;
    });
  }
}

function decodeOutput(bytes: Uint8Array, encoding?: string): DecodedText {
  return decodeText(bytes, encoding !== undefined && needsGuess(bytes) ? encoding : undefined);
}
