// One try of one case: it sets a trial up with what the case gives, and remembers enough to show and to repeat it.
import type { CheckOptions } from "../checks/checker.js";
import { STEPS_A_MILLISECOND } from "../machine/devices/clock.js";
import { labelNamed } from "../program/program.js";
import { MemoryFiles, plainPath } from "../runner/memory-files.js";
import type { Call } from "../runner/call.js";
import { lastTimeIn } from "../runner/script.js";
import type { PictureFiles } from "./display/expected.js";
import type { Answering } from "./posing.js";
import type { SuiteCode } from "./suite-code.js";
import { isTimed, type Case, type Given } from "./suite.js";
import { MAX_STEPS, Trial, type Bench } from "./trial.js";

export interface CaseContext {
  readonly bench: Bench;
  /** With the suite's settings filled in. */
  readonly case: Case;
  /** The name by which the submission knows the case's routine. */
  readonly routine: string | undefined;
  /** The indexes of the arguments, in the order in which the routine was found to take them. */
  readonly order?: readonly number[] | undefined;
  readonly answering?: Answering | undefined;
  readonly pictures?: PictureFiles | undefined;
  /** Of the submission. */
  readonly path: string;
  /** What its student would call it, from the folder of its sources. */
  readonly ownPath?: string;
  /**
   * The options that give the debugger the same files. Unless `isWanted`, only if assembling needs them.
   * With `own` they are for the student's copy, and name nothing on the teacher's computer.
   */
  readonly debugOptions: (isWanted: boolean, own?: { readonly needsData: boolean }) => string[];
  readonly code: SuiteCode;
  /** As it would be if the suite's own functions had never taken any time. */
  readonly deadline: number;
  /** A file that the program may read. */
  readonly find: (path: string) => Uint8Array | undefined;
}

const LEAST_OUTPUT_LIMIT = 1 << 20;

export const decode = (bytes: Uint8Array): string => new TextDecoder("utf-8", { ignoreBOM: true }).decode(bytes);

export const deadlineOf = ({ deadline, code }: CaseContext): number => deadline + code.milliseconds;

/** The first of the case's names for its routine that the program has. */
export const routineIn = ({ runner }: Bench, { call = [] }: Case): string | undefined =>
  [call].flat().find((name) => labelNamed(runner.machine.program.labels, name));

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
    const { bench, find, case: each } = context;
    const own = new Map(Object.entries(given.files ?? {}).map(([path, text]) => [plainPath(path), text]));
    const files = new MemoryFiles((path) => {
      if (own.has(path)) return new TextEncoder().encode(own.get(path)!);
      this.hasLookedOnDisk = true;
      return find(path);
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
