// A page to hand to one student. It is made from that student's result alone, and tells only the marks of hidden cases.
import { plural } from "../../program/diagnostic.js";
import { markup, tiles, type Markup } from "../../report/models/markup.js";
import type { PageCell } from "../../report/models/page-table.js";
import { PICTURE_TITLES, type Pictures } from "../failure.js";
import type { CaseResult, SubmissionResult } from "../results.js";
import {
  feedbackOn,
  forStudent,
  leadToOwn,
  outcomeOf,
  whyUnmarked,
  type FeedbackItem,
  type FeedbackPart,
} from "./feedback.js";
import { pageOf, prose, table, toned, words } from "./page-frame.js";

/** A line with a gutter, a wide gap or no word is part of a picture, and is scrolled. Any other may be wrapped. */
const IN_COLUMNS = /\|(?: |$)|\S {3}|^\P{L}*$/u;

export function studentPage(suite: string, result: SubmissionResult): string {
  const { name, score, points, verdict } = result;
  const cases = forStudent(result.cases);
  const { items, notes } = feedbackOn(cases.filter(({ hidden }) => !hidden));
  const hidden = cases.filter((each) => each.hidden);
  const passed = cases.filter((each) => each.verdict === "passed").length;
  const hiddenFailures = hidden.filter((each) => each.score !== null && each.verdict !== "passed").length;
  const figures = tiles({
    points: `${score} of ${points}`,
    "cases passed": `${passed} of ${cases.length}`,
  });
  const rows = cases.map((each) => (each.hidden ? hiddenRow(each, hidden.indexOf(each) + 1) : rowOf(each, items)));
  const content = markup`${score === null ? markup`<p class="warning">${whyUnmarked(result)}</p>` : figures}
${result.notes?.map((note) => markup`<p class="notice">${prose(note)}</p>`)}
${verdict === "passed" && markup`<p class="good">Every case passes. There is nothing to mend.</p>`}
${items.map(sectionOf)}
${hiddenFailures > 0 && markup`<p>${plural(hiddenFailures, "hidden case fails", "hidden cases fail")}. Your teacher has the details.</p>`}
${notes.map((note) => markup`<p>${prose(note)}</p>`)}
<h2>Cases</h2>
${table({ headings: ["Case", "Points", "Result"], rows })}`;
  return pageOf(name, suite, content);
}

function sectionOf({ number, heading, stake, brief, byCase, hasMore }: FeedbackItem): Markup {
  const each = [...byCase].map(([{ name }, parts]) => markup`<h3>${name}</h3>${parts.map(drawn)}`);
  const more =
    hasMore &&
    markup`<details><summary>Show ${byCase.size > 1 ? "each case" : "the case"} in full</summary>${each}</details>`;
  return markup`<section id="mend-${number}"${number === 1 && markup` class="first"`}>
<h2>${prose(heading)} <small>${stake}</small></h2>
${brief.map(drawn)}${more}
</section>
`;
}

function drawn(part: FeedbackPart): Markup {
  const { kind, text, pictures } = part;
  if (kind === "command") return markup`<p class="note">${leadToOwn(part)}</p><pre class="command">${text}</pre>\n`;
  const lines = text.split("\n");
  if (kind === "text") return markup`${lines.map((line) => markup`<p>${prose(line)}</p>\n`)}`;
  const spans = lines.map((line) => markup`<span${!IN_COLUMNS.test(line) && markup` class="long"`}>${line}</span>`);
  return markup`<pre tabindex="0">${spans}</pre>\n${pictures && figuresOf(pictures)}`;
}

function figuresOf(pictures: Pictures): Markup {
  const figures = PICTURE_TITLES.map(([name, title]) => {
    const image = markup`<img src="data:image/png;base64,${pictures[name]}" alt="${title}" style="aspect-ratio: ${pictures.width} / ${pictures.height}">`;
    return markup`<figure><figcaption>${title}</figcaption>${image}</figure>`;
  });
  return markup`<div class="pictures">${figures}</div>\n`;
}

const markOf = ({ score, points }: CaseResult): PageCell => ({ figure: `${score ?? "–"} / ${points}` });

function rowOf(each: CaseResult, items: readonly FeedbackItem[]): PageCell[] {
  const item = items.length > 1 ? items.find(({ byCase }) => byCase.has(each)) : undefined;
  const link = item && markup`, <a href="#mend-${item.number}">see ${item.number}</a>`;
  return [words(each.name), markOf(each), words(markup`${toned(outcomeOf(each), each)}${link}`)];
}

/** Even its name, or the way in which it failed, may tell what it tries. */
function hiddenRow(each: CaseResult, number: number): PageCell[] {
  const result = each.score === null ? "not graded" : each.verdict === "passed" ? "passed" : "failed";
  return [markup`<i>Hidden case ${number}</i>`, markOf(each), toned(result, each)];
}
