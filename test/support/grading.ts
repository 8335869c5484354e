// Grades in this process, as one of the command's threads would.
import { expect } from "vitest";
import { openSubmission } from "../../src/cli/files/confinement.js";
import { graderFor } from "../../src/grader/grade.js";
import { publishedCase } from "../../src/grader/reports/json.js";
import { readSuite } from "../../src/grader/validation.js";

function graded(suite, submission, options) {
  const whole = readSuite(suite.version ? suite : { version: 1, ...suite });
  return graderFor(whole, { seed: 1n, seconds: 100, ...options })(submission);
}

/** As the JSON report has it. */
const published = (result) => ({ ...result, cases: result.cases.map(publishedCase) });

/** A file or a folder. */
export function grade(suite, path: string, options = {}) {
  const submission = openSubmission({ name: path, path, isAlone: true }, { data: undefined, secret: undefined });
  return published(graded(suite, submission, options));
}

export const gradeCase = (each, source: string, options = {}) =>
  publishedCase(gradeSource([{ name: "case", ...each }], source, options).cases[0]);

export const gradeSource = (cases, source: string, options = {}) => gradeWithSuite({ cases }, source, options);

/** In the source, " | " stands for a line break. */
export function gradeWithSuite(suite, source: string, options = {}) {
  const sources = [{ path: "prog.asm", content: source.replaceAll(" | ", "\n") }];
  const submission = {
    name: "prog",
    path: "prog.asm",
    sources,
    includes: { read: () => undefined },
    find: () => undefined,
    debugOptions: () => [],
  };
  return graded(suite, submission, options);
}

export const failuresOf = ({ cases }) => cases.filter(({ verdict }) => verdict !== "passed");

/** Returns the number of runs. */
export function expectToPass(result) {
  expect(
    failuresOf(result)
      .map(({ summary, details = "" }) => `${summary}\n${details}`)
      .join("\n\n"),
  ).toBe("");
  return result.cases.reduce((sum, { runs }) => sum + runs, 0);
}
