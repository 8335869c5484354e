// One try of one case: it sets a trial up with what the case gives, and remembers enough to show and to repeat it.
import type { CheckOptions } from "../checks/checker.js";
import { STEPS_A_MILLISECOND } from "../machine/devices/clock.js";
import { labelNamed } from "../program/program.js";
import { MemoryFiles, plainPath } from "../runner/memory-files.js";
import type { Call } from "../runner/call.js";
import { lastTimeIn } from "../runner/script.js";
import type { PictureFiles } from "./display/expected.js";
import type { Answering, Posed } from "./posing.js";
import type { Submission } from "./submission.js";
import type { SuiteCode } from "./suite-code.js";
import { isTimed, type Case, type Given } from "./suite.js";
import { MAX_STEPS, Trial, type Bench } from "./trial.js";

/** A case, with what is the same for every submission. */
export interface Rehearsed {
  /** With the suite's settings filled in. */
  readonly case: Case;
  readonly code: SuiteCode;
  readonly posed: Posed;
  readonly pictures: PictureFiles;
  /** Set if the case is compared with the solution. */
  readonly answering?: Answering | undefined;
}

/** A case, as one submission is to take it. */
export interface CaseContext extends Rehearsed {
  readonly submission: Submission;
  readonly bench: Bench;
  /** The first of the case's names for its routine that the submission has. */
  readonly routine: string | undefined;
  /** The indexes of the arguments, in the order in which the routine was found to take them. */
  readonly order?: readonly number[] | undefined;
  /** As it would be if the suite's own functions had never taken any time. */
  readonly deadline: number;
}

const LEAST_OUTPUT_LIMIT = 1 << 20;

export const decode = (bytes: Uint8Array): string => new TextDecoder("utf-8", { ignoreBOM: true }).decode(bytes);

export const deadlineOf = ({ deadline, code }: CaseContext): number => deadline + code.milliseconds;

/** Its time starts now. */
export function contextFor(rehearsed: Rehearsed, submission: Submission, bench: Bench, seconds: number): CaseContext {
  const { labels } = bench.runner.machine.program;
  const routine = [rehearsed.case.call ?? []].flat().find((name) => labelNamed(labels, name));
  const deadline = Date.now() + 1000 * seconds - rehearsed.code.milliseconds;
  return { ...rehearsed, submission, bench, routine, deadline };
}

export class Attempt {
  trial: Trial | undefined;
  files: MemoryFiles | undefined;
  call: Call | undefined;
  arguments: readonly string[] = [];
  turns: string[] = [];
  /** The files that the case itself gave. */
  ownFiles: ReadonlyMap<string, string> = new Map();
  hasLookedOnDisk = false;
  /** Whether `play` has asked for the seed. */
  hasToldSeed = false;
  /** Other values for the caller to leave in registers that the call is not given. */
  leftovers: readonly (readonly [slot: number, value: number])[] = [];

  constructor(
    readonly context: CaseContext,
    readonly seed: bigint,
    readonly check: CheckOptions | undefined,
  ) {}

  get input(): string {
    return this.turns.join("");
  }

  begin(given: Given, call?: Call, expectedOutput = ""): Trial {
    const { context } = this;
    const { bench, submission, case: each } = context;
    const own = new Map(Object.entries(given.files ?? {}).map(([path, text]) => [plainPath(path), text]));
    const files = new MemoryFiles((path) => {
      if (own.has(path)) return new TextEncoder().encode(own.get(path)!);
      this.hasLookedOnDisk = true;
      return submission.find(path);
    });
    [this.files, this.call, this.arguments, this.turns] = [files, call, given.arguments ?? [], []];
    [this.ownFiles, this.hasLookedOnDisk] = [own, false];
    const trial = (this.trial = new Trial(bench, {
      seed: this.seed,
      open: (path, mode) => files.open(path, mode),
      // A game that never sleeps needs its steps to reach the times that the case names.
      maxSteps: each.maxSteps ?? MAX_STEPS[call ? "call" : "program"] + lastTimeIn(each) * STEPS_A_MILLISECOND,
      maxOutput: LEAST_OUTPUT_LIMIT + 4 * expectedOutput.length,
      get deadline(): number {
        return deadlineOf(context);
      },
      arguments: this.arguments,
      call,
      check: this.check,
      plot: isTimed(each) ? each : undefined,
    }));
    for (const [slot, value] of this.leftovers) trial.machine.registers[slot] = value;
    return trial;
  }

  type(text: string): void {
    this.turns.push(text);
    this.trial!.feed(new TextEncoder().encode(text));
  }
}
