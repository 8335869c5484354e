// Draws a report as one page that needs nothing else: no script, no font and no network.
import type { AnalysisResult } from "../../models/analysis.js";
import { piecesOf } from "../../models/pipeline/chart.js";
import { grouped } from "../../program/diagnostic.js";
import type { Program } from "../../program/program.js";
import { analysisBlocks } from "./analysis.js";
import { filesWithLines, percent, placeNamer, type ReportBlock, type LinePlace } from "./blocks.js";
import type { Traced } from "./cache.js";
import { DIAGRAM_STYLE, Markup, markup, tiles } from "./markup.js";
import { anchorOf, sourceListing } from "./page-source.js";
import { PAGE_STYLE } from "./page-style.js";
import { tableOf } from "./page-table.js";
import { chartSvg } from "./svg-chart.js";
import { bitsSvg, callGraphSvg, setsSvg } from "./svg-diagrams.js";

const TRACED = 16;
/** A longer chart would slide away from its labels, so it is drawn in pieces. */
const CHART_CYCLES = 21;
const CHART_KEY =
  "A dashed box is a cycle spent held in that stage. An arrow is a forwarded value. Point at a row for its source line.";

/** `ending` says how the run ended, if that was not by its own choice. */
export function analysisPage(
  title: string,
  program: Program,
  result: AnalysisResult,
  ending?: string,
  traced: Traced = TRACED,
): string {
  const [files, nameOf] = [filesWithLines(program), placeNamer(program)];
  const link = (place: LinePlace): Markup => markup`<a href="#${anchorOf(files, place)}">${nameOf(place)}</a>`;
  const blocks: ReportBlock[] = [
    ...analysisBlocks(result, traced),
    { kind: "heading", text: "Source", detail: "with each line's counts" },
  ];
  const contents = blocks.map((block, i) => block.kind === "heading" && markup`<a href="#part-${i}">${block.text}</a>`);
  return markup`<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>${title}: analysis</title>
<style>${new Markup(PAGE_STYLE + DIAGRAM_STYLE)}</style>
<header><h1>${title}</h1><nav>${contents}</nav></header>
<main>
${ending && markup`<p class="warning">${ending}</p>`}
${tilesOf(result)}
${blocks.map((block, i) => markup`${drawn(block, i, link)}\n`)}
${sourceListing(files, result)}
</main>
</html>
`.source;
}

function tilesOf({ instructions, pipeline, cache, predictor }: AnalysisResult): Markup {
  return tiles({
    instructions: grouped(instructions),
    cycles: pipeline && grouped(pipeline.cycles),
    "cycles per instruction": pipeline?.cpi.toFixed(3),
    "of data accesses miss": cache && percent(cache.missRate),
    "of branches predicted": predictor && percent(predictor.accuracy),
  });
}

function drawn(block: ReportBlock, index: number, link: (place: LinePlace) => Markup): Markup {
  const titled = (title: string | undefined, ...pictures: Markup[]): Markup =>
    markup`${title && markup`<h3>${title}</h3>`}${pictures.map((each) => markup`<div class="wide">${each}</div>`)}`;
  switch (block.kind) {
    case "heading":
      return markup`<h2 id="part-${index}">${block.text} <small>${block.detail}</small></h2>`;
    case "text":
    case "note":
      return markup`<p class="${block.kind}">${block.text}</p>`;
    case "table":
      return block.rows.length > 0 ? titled(block.title, tableOf(block, link)) : markup``;
    case "chart": {
      const pieces = piecesOf(block.rows, CHART_CYCLES).map((rows) => chartSvg(rows));
      return markup`${titled(block.title, ...pieces)}<p class="note">${CHART_KEY}</p>`;
    }
    case "bits":
      return titled(block.title, bitsSvg(block.fields));
    case "calls":
      return titled("Call graph", callGraphSvg(block));
    case "sets":
      return titled("Misses, by set", setsSvg(block.sets, block.misses));
  }
}
