// JUnit's XML: a test suite for each submission.
import { inert } from "../../report/text.js";
import { explanationOf, type CaseResult, type ClassResult } from "../results.js";

export function formatJunit({ suite, submissions }: ClassResult): string {
  const counts = (cases: readonly CaseResult[]): string =>
    `tests="${cases.length}" failures="${cases.filter(({ verdict }) => verdict !== "passed").length}" errors="0"`;
  const lines = submissions.flatMap(({ name, cases }) => [
    `  <testsuite name="${xml(name)}" ${counts(cases)}>`,
    ...cases.map((each) => {
      const opening = `    <testcase classname="${xml(name)}" name="${xml(each.name)}"`;
      if (each.verdict === "passed") return `${opening}/>`;
      const text = explanationOf(each).split("\n").map(xml).join("\n");
      return `${opening}>\n      <failure type="${each.verdict}" message="${xml(each.summary ?? "")}">${text}</failure>\n    </testcase>`;
    }),
    "  </testsuite>",
  ]);
  const opening = `<testsuites name="${xml(suite)}" ${counts(submissions.flatMap(({ cases }) => cases))}>`;
  return `${['<?xml version="1.0" encoding="UTF-8"?>', opening, ...lines, "</testsuites>"].join("\n")}\n`;
}

/** Also without the characters that XML does not allow even when escaped. */
function xml(text: string): string {
  return inert(text)
    .replace(/[\p{Surrogate}\ufffe\uffff]/gu, "\ufffd")
    .replace(/[&<>"']/g, (character) => `&#${character.charCodeAt(0)};`);
}
