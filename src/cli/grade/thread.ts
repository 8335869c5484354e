// One grading thread, seen from outside: it answers, or else it is found to have died or hung, and where.
import { Worker } from "node:worker_threads";
import { quote } from "../../program/diagnostic.js";
import type { SubmissionPath } from "../files/confinement.js";
import { reasonOf } from "../files/disk.js";
import { noteRead } from "../files/reads.js";
import { installedPath } from "../files/sources.js";
import { ThreadActivity } from "./activity.js";
import type { GradingTask, SuiteOutline, Reply, ThreadData } from "./protocol.js";

const HEAP_MEGABYTES = 1024;
/** For one call of one of the suite's functions. */
const SUITE_SECONDS = 10;
/** Time is counted in looks, so that a computer that was asleep has lost none. */
const LOOKS_A_SECOND = 4;

type Answer = Exclude<Reply, { kind: "outline" | "read" }> | { readonly kind: "lost"; readonly reason: string };

export class Thread {
  outline: SuiteOutline | undefined;
  private readonly worker: Worker;
  private readonly activity = new ThreadActivity();
  private settle: (answer: Answer) => void = () => {};

  constructor(assignment: GradingTask) {
    const workerData: ThreadData = { ...assignment, activity: this.activity.buffer };
    const resourceLimits = { maxOldGenerationSizeMb: HEAP_MEGABYTES };
    // What a suite logs must not end up in a report on standard output.
    this.worker = new Worker(installedPath("dist/grading-worker.cjs"), { workerData, resourceLimits, stdout: true });
    this.worker.stdout.pipe(process.stderr);
    this.worker.on("message", (reply: Reply) => {
      if (reply.kind === "outline") this.outline = reply.outline;
      else if (reply.kind === "read") reply.files.forEach(noteRead);
      else this.settle(reply);
    });
    this.worker.on("error", (error) => this.lose(`fails: ${reasonOf(error)}`));
    this.worker.on("exit", () => this.lose("ends its thread, as `process.exit` does"));
  }

  /** Without a job, waits for it to be ready. `seconds` leaves out the time in the suite's functions. */
  async ask(job: SubmissionPath | undefined, seconds: number): Promise<Answer> {
    const { activity } = this;
    let [changes, looksInCall, looksOutside] = [activity.changes, 0, 0];
    const timer = setInterval(() => {
      [looksInCall, changes] = [activity.changes === changes ? looksInCall + 1 : 0, activity.changes];
      if (activity.running) {
        if (looksInCall > SUITE_SECONDS * LOOKS_A_SECOND) this.lose(`does not return within ${SUITE_SECONDS} s`);
      } else if (++looksOutside > seconds * LOOKS_A_SECOND) this.lose(`takes more than ${seconds} s`);
    }, 1000 / LOOKS_A_SECOND);
    // oxlint-disable-next-line unicorn/require-post-message-target-origin -- a thread has no origin
    if (job) this.worker.postMessage(job);
    const answer = await new Promise<Answer>((resolve) => (this.settle = resolve));
    clearInterval(timer);
    return answer;
  }

  /** Does not wait: a thread that is stuck in a system call ends only when that does. */
  stop(): void {
    this.settle({ kind: "lost", reason: "it was stopped" });
    void this.worker.terminate();
  }

  private lose(what: string): void {
    const { running } = this.activity;
    const each = running && this.outline?.cases[running.caseIndex];
    const who = running && each ? `in the case ${quote(each.name)}: ${quote(running.name)}` : "it";
    this.settle({ kind: "lost", reason: `${who} ${what}` });
  }
}
