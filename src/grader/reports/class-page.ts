// The teacher's page: the marks, the cases that the class fails most, and the commonest findings.
import { CHECKS, isCheckName } from "../../checks/names.js";
import { plural } from "../../program/diagnostic.js";
import { bar, ranked } from "../../report/models/blocks.js";
import { markup, tiles, type Markup } from "../../report/models/markup.js";
import type { PageCell } from "../../report/models/page-table.js";
import { causesOf } from "../causes.js";
import { VERDICTS } from "../failure.js";
import { noMarkNote, noProgramNote, type ClassResult, type SubmissionResult } from "../results.js";
import { outcomeOf, titleOf } from "./feedback.js";
import { pageOf, prose, table, toned, words } from "./page-frame.js";

/** `addressOf` gives the link to a student's page. */
export function classPage({ suite, seed, submissions }: ClassResult, addressOf: (name: string) => string): string {
  // Half a result would tilt the counts towards the cases that happened to be graded.
  const marked = submissions.filter(({ score }) => score !== null);
  const unmarked = submissions.length - marked.length;
  const partial = `These results are partial: there is no mark for ${unmarked} of ${plural(submissions.length, "submission")}. The figures count only those with a mark.`;
  const link = ({ name }: SubmissionResult): Markup => markup`<a href="${addressOf(name)}">${name}</a>`;
  const content = markup`${unmarked > 0 && markup`<p class="warning">${partial}</p>`}
${marked.length > 0 && [figuresOf(marked), hardestCases(marked), commonestFindings(marked, link)]}
<h2>Marks</h2>
${table({ headings: ["Student", "Points", "To mend first"], rows: submissions.map((each) => rowOf(each, link)) })}`;
  return pageOf(
    suite,
    `For the teacher: ${plural(submissions.length, "submission")}, graded with seed ${seed}`,
    content,
  );
}

/** How many submissions such a page has. */
export const rowsOfClassPage = (page: string): number =>
  Number(/"note">For the teacher: ([\d,]+) /.exec(page)?.[1]?.replaceAll(",", "") ?? 0);

function figuresOf(marked: readonly SubmissionResult[]): Markup {
  const scores = marked.map(({ score }) => score!).toSorted((a, b) => a - b);
  const middle = (scores.length - 1) / 2;
  const outOfAll = (score: number): string => `${Number(score.toFixed(1))} of ${marked[0]!.points}`;
  return tiles({
    "pass every case": `${marked.filter(({ verdict }) => verdict === "passed").length} of ${marked.length}`,
    mean: outOfAll(scores.reduce((sum, score) => sum + score, 0) / scores.length),
    median: outOfAll((scores[Math.floor(middle)]! + scores[Math.ceil(middle)]!) / 2),
  });
}

function hardestCases(marked: readonly SubmissionResult[]): Markup | false {
  const cases = marked[0]!.cases.map((each, i) => ({
    ...each,
    failures: marked.flatMap((result) => result.cases[i] ?? []).filter(({ verdict }) => verdict !== "passed"),
  }));
  const rows = ranked(cases, ({ failures }) => failures.length).map(({ name, hidden, failures }): PageCell[] => {
    const outcomes = failures.map(outcomeOf);
    const countOf = (outcome: string): number => outcomes.filter((each) => each === outcome).length;
    const ways = ranked([...new Set(outcomes)], countOf).map((outcome) => `${outcome} (${countOf(outcome)})`);
    return [
      words(hidden ? `${name} (hidden)` : name),
      failures.length,
      bar(failures.length, marked.length),
      words(ways.join(", ")),
    ];
  });
  const headings = ["Case", "Students", "Share", "How it fails"];
  return rows.length > 0 && markup`<h2>The cases failed most</h2>\n${table({ headings, rows, isRanked: true })}\n`;
}

/** Each kind of warning, fault and error in assembling counts once for a student. */
function commonestFindings(
  marked: readonly SubmissionResult[],
  link: (each: SubmissionResult) => Markup,
): Markup | false {
  const kinds = new Map<string, { text: string; students: Set<SubmissionResult> }>();
  for (const student of marked)
    for (const { verdict, findings = [], clues } of student.cases)
      for (const { code, message } of [...findings, ...(clues?.error ? [clues.error] : [])]) {
        const kind = verdict === "refused" ? "An error in assembling" : "A fault";
        const text = isCheckName(code) ? CHECKS[code] : `${kind}, such as: ${message}`;
        if (!kinds.get(code)?.students.add(student)) kinds.set(code, { text, students: new Set([student]) });
      }
  const rows = ranked([...kinds.values()], ({ students }) => students.size).map(({ text, students }): PageCell[] => [
    words(prose(text)),
    students.size,
    bar(students.size, marked.length),
    words(markup`see ${link([...students][0]!)}`),
  ]);
  const headings = ["Finding", "Students", "Share", "For example"];
  return (
    rows.length > 0 &&
    markup`<h2>The commonest findings <small>in the cases that failed</small></h2>\n${table({ headings, rows, isRanked: true })}\n`
  );
}

function rowOf(result: SubmissionResult, link: (each: SubmissionResult) => Markup): PageCell[] {
  const { score, points, verdict, cases } = result;
  const [first] = causesOf(cases);
  const reason = cases.find((each) => each.verdict === verdict)?.summary ?? VERDICTS[verdict];
  const notes = result.notes
    ?.filter((note) => note !== (score === null ? noMarkNote : noProgramNote)(reason))
    .map((note) => markup`<br><span class="unsure">Note: ${prose(note)}</span>`);
  const state =
    score === null ? toned(`No mark: ${reason}`, result) : first ? prose(titleOf(first)) : toned("passed", result);
  return [
    words(link(result)),
    { figure: score === null ? "–" : `${score} / ${points}` },
    words(markup`${state}${notes}`),
  ];
}
