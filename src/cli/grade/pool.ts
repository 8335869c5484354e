// Shares a class out among threads. Whatever stops one of them, or all, the submissions that are finished are kept.
import { ungraded, type SubmissionResult } from "../../grader/results.js";
import { Complaint } from "../../program/complaint.js";
import { onEndingSignal } from "../terminal/signals.js";
import type { GradingTask, SuiteOutline } from "./protocol.js";
import { withListing, type GradingJob } from "./roll.js";
import { Thread } from "./thread.js";

/** Beyond its cases' own limits, which a thread keeps itself. */
const GRACE_SECONDS = 30;

export interface Graded {
  readonly outline: SuiteOutline;
  readonly results: SubmissionResult[];
  /** What interrupted it, if anything did. */
  readonly signal: NodeJS.Signals | undefined;
}

interface GradingListener {
  /** Told once, when the suite has loaded. By throwing, it stops the grading before it starts. */
  readonly onReady: (outline: SuiteOutline) => void;
  readonly onProgress: (done: number) => void;
}

export async function gradeAll(
  assignment: GradingTask,
  jobs: readonly GradingJob[],
  threads: number,
  { onReady, onProgress }: GradingListener,
): Promise<Graded> {
  const finished: SubmissionResult[] = [];
  const started: Thread[] = [];
  let [next, done] = [0, 0];
  let signal: NodeJS.Signals | undefined;
  let refusal: Complaint | undefined;
  /** A mistake that spoils the marks that are finished too. */
  let unsound: Complaint | undefined;
  const stopListening = onEndingSignal((name) => {
    signal ??= name;
    for (const thread of started) thread.stop();
  });
  const isWorkLeft = (): boolean => next < jobs.length && !signal && !unsound;
  const isRefused = (): boolean => refusal !== undefined;

  /** Until the thread is lost, or there is no more to do. */
  const use = async (thread: Thread, { cases }: SuiteOutline): Promise<void> => {
    while (isWorkLeft()) {
      const index = next++;
      const job = jobs[index]!;
      const answer = await thread.ask(job.load?.() ?? job, GRACE_SECONDS + assignment.options.seconds * cases.length);
      if (answer.kind === "graded") finished[index] = answer.result;
      else if (answer.kind === "badSuite") unsound ??= new Complaint(answer.message, answer.hint);
      else if (answer.kind === "lost" && !signal)
        finished[index] = ungraded(cases, job, "error", `the suite failed: ${answer.reason}`);
      onProgress(++done);
      if (answer.kind !== "graded") return;
    }
  };
  const work = async (): Promise<void> => {
    while (isWorkLeft() && !isRefused()) {
      const thread = new Thread(assignment);
      started.push(thread);
      const answer = await thread.ask(undefined, GRACE_SECONDS);
      if (answer.kind === "ready" && next === 0) onReady(thread.outline!);
      if (answer.kind === "ready") await use(thread, thread.outline!);
      else if (answer.kind === "badSuite") refusal = new Complaint(answer.message, answer.hint);
      else if (answer.kind === "lost") refusal = new Complaint(`cannot load ${assignment.suite}: ${answer.reason}`);
      thread.stop();
    }
  };
  await Promise.all(Array.from({ length: Math.min(threads, jobs.length) }, work));
  stopListening();
  if (unsound) throw unsound;
  if (refusal && !signal && done === 0) throw refusal;

  const outline = started.find((thread) => thread.outline)?.outline ?? { name: undefined, cases: [] };
  const unfinished = (job: GradingJob): SubmissionResult =>
    signal
      ? ungraded(outline.cases, job, "interrupted", "the grading was interrupted before it was finished")
      : ungraded(outline.cases, job, "error", `the suite failed: ${refusal?.message}`);
  return { outline, results: jobs.map((job, i) => withListing(finished[i] ?? unfinished(job), job)), signal };
}
