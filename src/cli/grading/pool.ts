// Shares a class out among threads. One that dies or hangs costs only the submission that it was on.
import { Worker } from "node:worker_threads";
import { ungraded, type SubmissionResult } from "../../grader/results.js";
import { reasonOf } from "../node/disk.js";
import { installedPath } from "../sources.js";
import { UsageError } from "../status.js";
import type { Assignment, Job, Outline, Reply } from "./messages.js";

const HEAP_MEGABYTES = 1024;
/** Beyond its cases' own limits, which a thread keeps itself unless the suite's code hangs. */
const GRACE_SECONDS = 30;
const LONGEST_TIMER = 2 ** 31 - 1;

type Silence = { readonly kind: "lost"; readonly verdict: "error" | "timeout"; readonly reason: string };

class Thread {
  private readonly worker: Worker;
  private settle: (reply: Reply | Silence) => void = () => {};

  constructor(assignment: Assignment) {
    const resourceLimits = { maxOldGenerationSizeMb: HEAP_MEGABYTES };
    // What a suite logs must not end up in a report on standard output.
    this.worker = new Worker(installedPath("dist/grading-worker.cjs"), {
      workerData: assignment,
      resourceLimits,
      stdout: true,
    });
    this.worker.stdout.pipe(process.stderr);
    this.worker.on("message", (reply: Reply) => this.settle(reply));
    this.worker.on("error", (error) => this.settle({ kind: "lost", verdict: "error", reason: reasonOf(error) }));
    this.worker.on("exit", () => this.settle({ kind: "lost", verdict: "error", reason: "its thread ended" }));
  }

  async ask(job: Job | undefined, seconds: number): Promise<Reply | Silence> {
    const late: Silence = { kind: "lost", verdict: "timeout", reason: `it took more than ${seconds} s` };
    const timer = setTimeout(() => this.settle(late), Math.min(LONGEST_TIMER, 1000 * seconds));
    // oxlint-disable-next-line unicorn/require-post-message-target-origin -- a thread has no origin
    if (job) this.worker.postMessage(job);
    const reply = await new Promise<Reply | Silence>((resolve) => (this.settle = resolve));
    clearTimeout(timer);
    return reply;
  }

  async stop(): Promise<void> {
    await this.worker.terminate();
  }
}

export async function gradeAll(
  assignment: Assignment,
  jobs: readonly Job[],
  threads: number,
  onProgress: (done: number) => void,
): Promise<{ outline: Outline; results: SubmissionResult[] }> {
  const results: SubmissionResult[] = [];
  let [next, done] = [0, 0];

  const start = async (): Promise<[Thread, Outline]> => {
    const thread = new Thread(assignment);
    const reply = await thread.ask(undefined, GRACE_SECONDS);
    if (reply.kind === "ready") return [thread, reply.outline];
    if (reply.kind === "badSuite") throw new UsageError(reply.message, reply.hint);
    throw new UsageError(`cannot load ${assignment.suite}: ${reply.kind === "lost" ? reply.reason : reply.kind}`);
  };
  const work = async (): Promise<Outline> => {
    let [thread, outline] = await start();
    while (next < jobs.length) {
      const index = next++;
      const job = jobs[index]!;
      const reply = await thread.ask(job, GRACE_SECONDS + assignment.options.seconds * outline.cases.length);
      if (reply.kind === "graded") results[index] = reply.result;
      else if (reply.kind === "lost") {
        results[index] = ungraded(
          outline.cases,
          job.name,
          job.path,
          reply.verdict,
          `grading it was stopped: ${reply.reason}`,
        );
        await thread.stop();
        [thread, outline] = await start();
      }
      onProgress(++done);
    }
    await thread.stop();
    return outline;
  };
  const [outline] = await Promise.all(Array.from({ length: Math.min(threads, jobs.length) }, work));
  return { outline: outline!, results };
}
