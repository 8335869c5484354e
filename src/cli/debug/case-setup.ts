// What the options of case-options.ts do to a run. As in grading, what such a run writes stays in memory.
import { assemble } from "../../assembler/assemble.js";
import { assembleWithDriver } from "../../grader/driver.js";
import type { Submission } from "../../grader/submission.js";
import { narrowed } from "../../grader/handed-in/programs.js";
import { assembleRoutines } from "../../grader/routine-assembly.js";
import type { InputKind } from "../../machine/trap.js";
import { Complaint } from "../../program/complaint.js";
import { parseCall, unescaped } from "../../report/call-text.js";
import { plainCall } from "../../report/shell.js";
import type { RunOptions } from "../../runner/build.js";
import { ExecutableFiles } from "../../runner/executable/files.js";
import { MemoryFiles, plainPath } from "../../runner/memory-files.js";
import { Script, type Press } from "../../runner/script.js";
import { dataFilesOf, openSubmission, type SubmissionPath } from "../files/confinement.js";
import { HOST, kindOf, readIfFile } from "../files/disk.js";
import { Download } from "../files/download.js";
import type { InputListener, InputSource } from "../terminal/standard-input.js";
import type { CaseFlags } from "./case-options.js";

export const bytesTyped = (text: string): Uint8Array => new TextEncoder().encode(unescaped(text));

export interface CaseSetup {
  readonly options: Partial<Omit<RunOptions, "seed">>;
  readonly assemble: typeof assemble;
  readonly turns: InputSource | undefined;
  /** For a new run, which must not find the last one's files. */
  reset(): void;
}

export function caseSetupFor(names: readonly string[], flags: CaseFlags): CaseSetup {
  const { call, stdin, turn, file, asGraded, driver, data } = flags;
  const assembleItems = call === undefined ? assemble : assembleRoutines;
  if ([call, stdin, turn, file, asGraded].every((flag) => flag === undefined))
    return { options: {}, assemble, turns: undefined, reset: () => {} };

  const given = new Map(
    file?.map((text) => [
      plainPath(unescaped(text.slice(0, text.indexOf("=")))),
      bytesTyped(text.slice(text.indexOf("=") + 1)),
    ]),
  );
  const find = asGraded ? submissionOf(names, flags).find : readIfFile;
  const files = new MemoryFiles((path) => given.get(path) ?? find(path));
  const disk = new ExecutableFiles(files);
  const keys = flags.key?.map(pressOf);
  const turns = turn && new Turns(turn);
  return {
    options: {
      call: call === undefined ? undefined : parseCall(plainCall(call)),
      scriptOf: keys && ((system) => new Script(system, { keys })),
      host: { ...HOST, open: (path, mode) => files.open(path, mode), files: disk },
      ...(asGraded && { simulatesClock: true, screen: { isTerminal: () => false } }),
    },
    assemble: (items, options) => {
      if (!asGraded) return assembleItems(items, options);
      const { sources, includes } = submissionOf(names, flags);
      const settings = { ...options, files: includes };
      if (driver === undefined) return assembleItems([sources], settings);
      if (data === undefined) throw new Complaint("--driver needs --data, the folder that holds it");
      return assembleWithDriver(driver, dataFilesOf({ data, secret: undefined }), sources, settings);
    },
    turns,
    reset: () => {
      disk.reset();
      turns?.rewind();
    },
  };
}

function pressOf(text: string): Press {
  const [when, key] = [text.slice(0, text.indexOf("=")), unescaped(text.slice(text.indexOf("=") + 1))];
  return when.endsWith("ms") ? { at: Number.parseInt(when), key } : { frame: Number(when), key };
}

function submissionOf(names: readonly string[], { data, alone, student, within, without = [] }: CaseFlags): Submission {
  if (names.length > 1) throw new Complaint("--as-graded takes one submission: a folder or a file");
  const path = names[0]!;
  if (!kindOf(path)) throw new Complaint(`cannot read ${path}: there is no such file or folder`);
  const job = { name: path, path, isAlone: !alone, ...(student !== undefined && studentIn(path, unescaped(student))) };
  const folder = within && unescaped(within).replace(/\/?$/, "/").replace(/^\.\//, "");
  const submission = openSubmission(job, { data, secret: undefined }, { within: folder });
  if ("verdict" in submission) throw new Complaint(`cannot debug ${job.name}: ${submission.summary}`);
  return narrowed(submission, without.map(unescaped));
}

function studentIn(path: string, key: string): Pick<SubmissionPath, "name" | "student"> {
  const download = new Download(path);
  const student = download.find(key);
  return { name: student.name, student: { key, files: download.filesOf(student) } };
}

/** As in a suite's `play`, a turn is typed only when the program waits for it, and not when it merely looks. */
class Turns implements InputSource {
  readonly isTerminal = false;
  private next = 0;

  constructor(private readonly texts: readonly string[]) {}

  request(wants: InputKind, listener: InputListener): void {
    if (wants === "poll") return;
    const text = this.texts[this.next++];
    listener.onInput(text === undefined ? "end" : bytesTyped(text));
  }

  release(): void {}

  rewind(): void {
    this.next = 0;
  }
}
