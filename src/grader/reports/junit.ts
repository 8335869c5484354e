// JUnit's XML: a test suite for each submission.
import { markup } from "../../report/models/markup.js";
import { isUnmarked } from "../failure.js";
import { explanationOf, type CaseResult, type ClassResult } from "../results.js";

export function formatJunit({ suite, partial, submissions }: ClassResult): string {
  const counts = (cases: readonly CaseResult[]): string => {
    const count = (tag: string): number => cases.filter((each) => tagOf(each) === tag).length;
    return `tests="${cases.length}" failures="${count("failure")}" errors="${count("error")}" skipped="${count("skipped")}" ${timeOf(cases)}`;
  };
  const lines = submissions.flatMap(({ name, cases, notes }) => [
    `  <testsuite name="${xml(name)}" ${counts(cases)}>`,
    ...cases.map((each) => {
      const opening = `    <testcase classname="${xml(name)}" name="${xml(each.name)}" ${timeOf([each])}`;
      const tag = tagOf(each);
      if (!tag) return `${opening}/>`;
      const text = explanationOf(each).split("\n").map(xml).join("\n");
      const type = tag === "skipped" ? "" : ` type="${each.verdict}"`;
      return `${opening}>\n      <${tag}${type} message="${xml(each.summary ?? "")}">${text}</${tag}>\n    </testcase>`;
    }),
    ...(notes ? [`    <system-out>${notes.map(xml).join("\n")}</system-out>`] : []),
    "  </testsuite>",
  ]);
  const opening = `<testsuites name="${xml(suite)}${partial ? " (partial)" : ""}" ${counts(submissions.flatMap(({ cases }) => cases))}>`;
  return `${['<?xml version="1.0" encoding="UTF-8"?>', opening, ...lines, "</testsuites>"].join("\n")}\n`;
}

function timeOf(cases: readonly CaseResult[]): string {
  return `time="${cases.reduce((sum, { seconds = 0 }) => sum + seconds, 0).toFixed(3)}"`;
}

/** Only a failure is the submission's doing. */
function tagOf({ verdict }: CaseResult): string | undefined {
  if (verdict === "passed") return undefined;
  return verdict === "interrupted" ? "skipped" : isUnmarked(verdict) ? "error" : "failure";
}

/** Also without the characters that XML does not allow even when escaped. */
function xml(text: string): string {
  return markup`${text.replace(/[\p{Surrogate}\ufffe\uffff]/gu, "\ufffd")}`.source;
}
