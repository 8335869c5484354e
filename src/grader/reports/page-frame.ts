// What the student's page and the teacher's share. Neither needs anything else: no script, no font and no network.
import { Markup, markup } from "../../report/models/markup.js";
import { PAGE_STYLE } from "../../report/models/page-style.js";
import { tableOf } from "../../report/models/page-table.js";

/** By this a later grading knows a page that it may replace. */
export const PAGE_OPENING = `<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="generator" content="mips-run grade">`;

const STYLE = `
:root { --good: #1a7f37; --bad: #c4232b; --unsure: #8a5a00 }
@media (prefers-color-scheme: dark) { :root { --good: #56d364; --bad: #ff8b85; --unsure: #e3b341 } }
header { position: static; display: block; padding-inline: 0 }
header > *, main { max-width: 1040px; margin: auto; padding-inline: 2rem }
h1 { font-size: 1.4em }
h2 small { display: inline-block; margin-left: 0; font-size: .7em }
section h2 { margin-top: .6em; border: 0; font-size: 1.15em }
section { margin: 1.2em 0; padding: .1em 1em .4em; border: 1px solid var(--rule); border-radius: 8px }
section.first { border: 2px solid var(--accent) }
[id] { scroll-margin-top: 1em }
h2, h3, p { overflow-wrap: anywhere }
p { margin: .6em 0 }
:is(h2, h3, p, td) code { font-size: .92em; font-weight: inherit; white-space: pre-wrap }
pre { margin: .6em 0; padding: .7em 1em; overflow-x: auto; border-radius: 6px; background: #8881;
  font: 13px/1.4 ui-monospace, Menlo, Consolas, monospace }
pre span { display: block; min-height: 1.4em }
pre .long { white-space: pre-wrap; overflow-wrap: anywhere; padding-left: 4ch; text-indent: -4ch }
.command { white-space: pre-wrap; overflow-wrap: anywhere; user-select: all; max-height: 7em }
.pictures { display: grid; grid-template-columns: repeat(auto-fit, minmax(200px, 1fr)); gap: 1em; margin: .8em 0 }
.pictures figure { margin: 0 }
.pictures img { display: block; width: 100%; image-rendering: pixelated; outline: 1px solid var(--rule);
  background: repeating-conic-gradient(#888 0 25%, #bbb 0 50%); background-size: 12px 12px }
summary { margin: .6em 0; color: var(--accent); cursor: pointer }
td { vertical-align: baseline }
td .words { display: block; width: max-content; max-width: 30em; white-space: normal; overflow-wrap: anywhere }
.notice { margin-top: 1em; padding: .6em 1em; border-left: 4px solid var(--unsure); background: #8881 }
.good { color: var(--good) }
.bad { color: var(--bad) }
.unsure { color: var(--unsure) }
.bar { width: 140px }
@media (max-width: 700px) {
  header > *, main { padding-inline: .8rem }
  section { padding-inline: .6em }
  th, td { padding-inline: .35em }
  table { width: 100% }
  tr { display: flex; flex-wrap: wrap; justify-content: space-between; padding-block: .25em; border-bottom: 1px solid var(--rule) }
  th { border: 0 }
  tr > :first-child { flex: 1; min-width: 0 }
  tr > :last-child { flex-basis: 100%; padding-top: 0; font-size: .9em }
  th:last-child { display: none }
  td .words { width: auto; max-width: none }
  .tiles { gap: .5em }
  .tiles div { min-width: 0; padding: .5em .7em }
  .tiles b { font-size: 1.15em }
  pre { padding-inline: .5em; font-size: 12px }
  .bar { display: none }
}
`;

export function pageOf(title: string, subtitle: string, content: Markup): string {
  return markup`${new Markup(PAGE_OPENING)}
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>${title}: ${subtitle}</title>
<style>${new Markup(PAGE_STYLE + STYLE)}</style>
<header><h1>${title}</h1><div class="note">${subtitle}</div></header>
<main>
${content}
</main>
</html>
`.source;
}

export const table = (content: Parameters<typeof tableOf>[0]): Markup =>
  markup`<div class="wide">${tableOf(content)}</div>`;

/** A cell that may take several lines. */
export const words = (content: string | Markup): Markup => markup`<span class="words">${content}</span>`;

/** In the colour of a pass, a failure or no mark. */
export function toned(text: string, { verdict, score }: { verdict: string; score: number | null }): Markup {
  return markup`<span class="${score === null ? "unsure" : verdict === "passed" ? "good" : "bad"}">${text}</span>`;
}

/** What stands between backquotes is set as code. */
export function prose(text: string): Markup {
  return markup`${text.split(/`([^`]+)`/).map((piece, i) => (i % 2 === 0 ? piece : markup`<code>${piece}</code>`))}`;
}
