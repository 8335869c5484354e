// Gradescope's results.json, for one submission. Every text is declared to be text, which it would not be by default.
import { quote } from "../../program/diagnostic.js";
import { indented, inert } from "../../report/text.js";
import type { SubmissionResult } from "../results.js";
import {
  feedbackOn,
  forStudent,
  gravestOutcome,
  leadToOwn,
  plainText,
  whyUnmarked,
  type FeedbackItem,
} from "./feedback.js";

export function formatGradescope(result: SubmissionResult): string {
  const { score, notes = [] } = result;
  const cases = forStudent(result.cases);
  // A score of any kind, even a test's, would be added up and shown as the student's mark.
  if (score === null) return asJson({ output: inert(whyUnmarked(result)), output_format: "text" });
  // Apart, so that nothing of a hidden case shows in what a student sees before the grades are published.
  const shown = feedbackOn(cases.filter(({ hidden }) => !hidden));
  const kept = feedbackOn(cases.filter(({ hidden }) => hidden));
  const explanations = new Map([...shown.items, ...kept.items].flatMap(({ byCase }) => [...byCase]));
  const lateNotes = kept.notes.filter((note) => !shown.notes.includes(note));
  const tests = cases.map((each) => ({
    name: inert(each.name),
    name_format: "text",
    score: each.score,
    max_score: each.points,
    status: each.verdict === "passed" ? "passed" : "failed",
    output: indented(
      [
        plainText(explanations.get(each) ?? [], leadToOwn) || each.summary,
        ...(each === kept.items[0]?.example ? lateNotes : []),
      ].join("\n"),
      0,
    ),
    output_format: "text",
    visibility: each.hidden ? "after_published" : "visible",
  }));
  // The verdict would give away how a hidden case went.
  const last = cases.some(({ hidden }) => hidden) ? [] : [`Verdict: ${gravestOutcome(result)}`];
  const output = [...notes, ...shown.items.map(pointerTo), ...shown.notes, ...last].map(inert).join("\n") || undefined;
  return asJson({ score, output, output_format: "text", tests });
}

const pointerTo = ({ heading, stake, example }: FeedbackItem): string =>
  `${heading} (${stake}). See ${quote(example.name)} below.`;

const asJson = (results: object): string => `${JSON.stringify(results, undefined, 2)}\n`;
