// A grading thread: it loads the suite, and then grades each submission that it is sent.
import { parentPort, workerData } from "node:worker_threads";
import { graderFor } from "../../grader/grade.js";
import { ungraded } from "../../grader/results.js";
import { Complaint } from "../../program/complaint.js";
import { openSubmission, type SubmissionPath } from "../files/confinement.js";
import { takeReads } from "../files/reads.js";
import { ThreadActivity } from "./activity.js";
import { openMaterials } from "./materials.js";
import type { Reply, ThreadData } from "./protocol.js";
import { noteImports, watchReads } from "./suite-reads.js";
import { loadSuite } from "./suites.js";

// oxlint-disable-next-line unicorn/require-post-message-target-origin -- a thread's port has no origin
const reply = (message: Reply): void => parentPort!.postMessage(message);

async function serve({ suite: named, options, activity }: ThreadData): Promise<void> {
  watchReads();
  const loaded = await loadSuite(named);
  noteImports();
  const { suite } = loaded;
  const cases = suite.cases.map(({ name, points, hidden }) => ({ name, points, hidden }));
  reply({ kind: "outline", outline: { name: suite.name, data: loaded.data, cases } });
  const grade = graderFor(
    suite,
    options,
    (index) => new ThreadActivity(activity).overseerOf(index),
    openMaterials(loaded, options.updatesPictures),
  );

  const routines = suite.cases.flatMap(({ call }) => (call === undefined ? [] : [[call].flat()]));
  let lateMistake: string | undefined;
  process.on("unhandledRejection", (reason) => (lateMistake ??= Complaint.from(reason).message));
  const gradeJob = (job: SubmissionPath): void => {
    const submission = openSubmission(job, loaded, { routines });
    const result =
      "verdict" in submission
        ? { ...ungraded(cases, job, submission.verdict, submission.summary), notes: submission.notes }
        : grade(submission);
    reply({ kind: "read", files: takeReads() });
    // Promises that the suite left behind settle first, so that they count against this result and not the next.
    setImmediate(() => {
      const isSpoilt = lateMistake !== undefined && result.score !== null;
      const summary = `the suite failed: ${lateMistake}`;
      reply({ kind: "graded", result: isSpoilt ? ungraded(cases, job, "error", summary) : result });
      lateMistake = undefined;
    });
  };
  parentPort!.on("message", (job: SubmissionPath) => {
    try {
      gradeJob(job);
    } catch (error) {
      if (!(error instanceof Complaint)) throw error;
      reply({ kind: "badSuite", message: error.message, hint: error.hint });
    }
  });
  reply({ kind: "read", files: takeReads() });
  reply({ kind: "ready" });
}

serve(workerData).catch((error: unknown) => {
  const { message, hint } = Complaint.from(error);
  reply({ kind: "badSuite", message, hint });
});
