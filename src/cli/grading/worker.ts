// A grading thread: it loads the suite, and then grades each submission that it is sent.
import { parentPort, workerData } from "node:worker_threads";
import { graderFor } from "../../grader/grade.js";
import { ungraded } from "../../grader/results.js";
import { SuiteError } from "../../grader/validation.js";
import { openSubmission } from "./confinement.js";
import type { Assignment, Job, Reply } from "./messages.js";
import { loadSuite } from "./suites.js";

// oxlint-disable-next-line unicorn/require-post-message-target-origin -- a thread's port has no origin
const reply = (message: Reply): void => parentPort!.postMessage(message);

async function serve({ suite: named, options }: Assignment): Promise<void> {
  const loaded = await loadSuite(named);
  const { suite } = loaded;
  const grade = graderFor(suite, options);
  parentPort!.on("message", (job: Job) => {
    const submission = openSubmission(job, loaded);
    const result = submission
      ? grade(submission)
      : ungraded(suite.cases, job.name, job.path, "refused", "it has no .asm or .s file of its own");
    reply({ kind: "graded", result });
  });
  const cases = suite.cases.map(({ name, points, hidden }) => ({ name, points, hidden }));
  reply({ kind: "ready", outline: { name: suite.name, cases } });
}

serve(workerData).catch((error: unknown) => {
  const isOurs = error instanceof SuiteError;
  reply({ kind: "badSuite", message: isOurs ? error.message : String(error), hint: isOurs ? error.hint : undefined });
});
