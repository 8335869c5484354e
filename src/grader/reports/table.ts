// A class's results for the terminal.
import { plural, quote } from "../../program/diagnostic.js";
import { indented, inert, widthOf, type Palette } from "../../report/text.js";
import type { Pictures } from "../failure.js";
import { explanationOf, noMarkNote, type CaseResult, type ClassResult, type SubmissionResult } from "../results.js";
import { feedbackOn, gravestOutcome, outcomeOf, plainText, type FeedbackItem } from "./feedback.js";

type Painter = (pictures: Pictures) => string;

/** What to mend, in order, and then each case's mark. `isWhole` explains even the cases that are like an earlier one. */
export function formatSubmission(result: SubmissionResult, palette: Palette, isWhole = false, paint?: Painter): string {
  const { name, score, points, cases } = result;
  const total = score === null ? "no mark" : `${score} of ${plural(points, "point")}`;
  const { items, notes } = feedbackOn(cases);
  const unmarked = new Set(cases.filter((each) => each.score === null).map(explanationOf));
  const paragraphs = [
    ...[...unmarked]
      .filter((text) => text && !result.notes?.includes(noMarkNote(text)))
      .map((text) => indented(text, 2)),
    ...items.map((item) => itemText(item, palette, isWhole) + picturesOf(item, isWhole, paint)),
    ...notes.map((note) => indented(note, 2)),
    cases.map((each) => caseLine(each, items, palette)).join("\n"),
  ];
  const handedIn = (result.notes ?? []).map((note) => `\n  note  ${inert(note)}`);
  const heading = palette.strong(`${inert(name)}: ${total}`) + handedIn.join("");
  return `${heading}\n${paragraphs.length > 1 ? "\n" : ""}${paragraphs.join("\n\n")}\n`;
}

function itemText(
  { heading, stake, example, brief, byCase }: FeedbackItem,
  palette: Palette,
  isWhole: boolean,
): string {
  const named = [...byCase].map(([{ name }, parts]) => `In the case ${quote(name)}:\n${indented(plainText(parts), 2)}`);
  const first = byCase.get(example)!;
  // If the first case adds nothing to the heading, nor do the others.
  const text = !isWhole ? plainText(brief) : byCase.size > 1 && first.length > 0 ? named.join("\n") : plainText(first);
  return `  ${palette.strong(inert(heading))} ${palette.faint(`(${stake})`)}\n${indented(text, 5)}`.trimEnd();
}

function picturesOf({ example, byCase }: FeedbackItem, isWhole: boolean, paint: Painter | undefined): string {
  const cases = (isWhole ? [...byCase.keys()] : [example]).filter(({ pictures }) => pictures);
  if (!paint) return cases.length > 0 ? `\n${indented("To see the pictures, add --html FOLDER.", 5)}`.trimEnd() : "";
  return cases
    .map(({ name, pictures }) => `\n${indented(`The display in ${quote(name)}:`, 5).trimEnd()}\n${paint(pictures!)}`)
    .join("");
}

function caseLine(each: CaseResult, items: readonly FeedbackItem[], palette: Palette): string {
  const hasPassed = each.verdict === "passed";
  const mark = hasPassed
    ? palette.changed("pass")
    : each.score === null
      ? palette.warning("none")
      : palette.error("FAIL");
  const note = hasPassed ? (each.runs > 1 ? `, ${each.runs} inputs` : "") : `, ${outcomeOf(each)}`;
  const item = items.length > 1 ? items.find(({ byCase }) => byCase.has(each)) : undefined;
  const aside = `(${each.score ?? "-"}/${each.points}${note})${item ? ` see ${item.number}` : ""}`;
  return `  ${mark}  ${inert(each.name)} ${palette.faint(aside)}`;
}

export function formatClass({ submissions }: ClassResult, palette: Palette): string {
  const rows = submissions.map((result) => {
    const { name, score, points, verdict, cases } = result;
    const failed = verdict === "refused" || score === null ? [] : cases.filter((each) => each.verdict !== "passed");
    return [
      inert(name),
      score === null ? "-" : `${score}/${points}`,
      gravestOutcome(result),
      inert(failed.map((each) => each.name).join(", ")),
    ];
  });
  const headings = ["Submission", "Score", "Verdict", "Failed"];
  const widths = headings.map((heading, i) =>
    rows.reduce((most, row) => Math.max(most, widthOf(row[i]!)), heading.length),
  );
  const padded = (row: readonly string[]): string[] =>
    row.map((cell, i) => (i === 1 ? cell.padStart(widths[i]!) : cell + " ".repeat(widths[i]! - widthOf(cell))));
  const lines = rows.map((row, i) => {
    const paint = submissions[i]!.verdict === "passed" ? palette.changed : palette.error;
    return padded(row)
      .map((cell, column) => (column === 2 ? paint(cell) : cell))
      .join("  ")
      .trimEnd();
  });
  const notes = submissions.flatMap(({ name, notes: own = [] }) => own.map((note) => inert(`${name}: ${note}`)));
  if (notes.length > 0) lines.push("", ...notes);
  return `${[palette.strong(padded(headings).join("  ").trimEnd()), ...lines, "", summaryOf(submissions)].join("\n")}\n`;
}

function summaryOf(submissions: readonly SubmissionResult[]): string {
  const scores = submissions.flatMap(({ score }) => score ?? []);
  const unmarked = submissions.length - scores.length;
  const partial = `These results are partial: there is no mark for ${unmarked} of ${plural(submissions.length, "submission")}.`;
  if (scores.length === 0) return partial;
  const passed = submissions.filter(({ verdict }) => verdict === "passed").length;
  const mean = scores.reduce((sum, score) => sum + score, 0) / scores.length;
  const marked = `${passed} of ${plural(scores.length, unmarked > 0 ? "marked submission" : "submission")} passed. The mean score is ${Number(mean.toFixed(1))} of ${submissions[0]!.points}.`;
  return unmarked > 0 ? `${marked}\n${partial}` : marked;
}
