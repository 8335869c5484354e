// The pipeline's chart as a picture.
import { isHeld, lastCycleOf, type ChartRow } from "../../models/pipeline/chart.js";
import { grouped } from "../../program/diagnostic.js";
import { CHARACTER, markup, svg, type Markup } from "./markup.js";
import { eventsOf } from "./pipeline.js";
import { fitted } from "./text-layout.js";

export const [COLUMN, ROW] = [38, 24];
const [BOX, BOX_HEIGHT] = [31, 19];
const LONGEST_INSTRUCTION = 30;
export const CHART_DESCRIPTION = "The stage of each instruction in each cycle";

/** Only the last digits of a late cycle fit over its column. */
export const cycleLabel = (cycle: number): string => (cycle < 10_000 ? String(cycle) : `…${String(cycle).slice(-3)}`);

/** The boxes and arrows, from the first row's first cycle at (0, 0). The page that shows them labels and colours them. */
export function stagesSvg(rows: readonly ChartRow[]): Markup {
  const xOf = (cycle: number): number => (cycle - rows[0]!.firstCycle) * COLUMN + (COLUMN - BOX) / 2;
  const yOf = (index: number): number => (index + 0.5) * ROW;
  const lines = rows.map((row, index) => {
    const boxes = row.stages.map((stage, i) => {
      const x = xOf(row.firstCycle + i);
      return markup`<g class="box ${isHeld(row, i) ? "held" : stage}"><rect x="${x}" y="${-BOX_HEIGHT / 2}" width="${BOX}" height="${BOX_HEIGHT}" rx="4"/><text x="${x + BOX / 2}">${stage}</text></g>`;
    });
    const loss = row.flushedBy && markup`<text class="lost" x="${xOf(lastCycleOf(row) + 1)}">flushed</text>`;
    return markup`<g class="${row.flushedBy && "flushed"}" transform="translate(0 ${yOf(index)})">${boxes}${loss}</g>\n`;
  });
  const arrows = rows.flatMap(({ forwards }, index) =>
    forwards.map(({ cycle, producer, register }) => {
      // One that comes from before the chart starts at its top edge.
      const giver = rows.findIndex(({ number }) => number === producer);
      const [from, to] = [xOf(cycle - 1) + BOX, xOf(cycle)];
      const [top, bottom] = [giver < 0 ? 0 : yOf(giver), yOf(index)];
      return markup`<g class="forward"><title>${register}</title><circle cx="${from}" cy="${top}" r="2.2"/><path fill="none" d="M${from} ${top}h2.5V${bottom}H${to}"/><path d="M${to + 3} ${bottom}l-4.5 -2.5v5z"/></g>`;
    }),
  );
  return markup`${lines}${arrows}`;
}

/** With its labels. It needs `DIAGRAM_STYLE`. */
export function chartSvg(rows: readonly ChartRow[]): Markup {
  if (rows.length === 0) return markup``;
  const [first, last] = [rows[0]!.firstCycle, Math.max(...rows.map(lastCycleOf))];
  const numberEnd = (grouped(Math.max(...rows.map(({ number }) => number ?? 0))).length + 0.5) * CHARACTER;
  const lineEnd = numberEnd + 6 * CHARACTER;
  const textLength = Math.min(LONGEST_INSTRUCTION, Math.max(8, ...rows.map(({ instruction }) => instruction.length)));
  const left = lineEnd + (textLength + 3) * CHARACTER;
  const width = left + (last + 1 - first) * COLUMN;

  const heading = Array.from({ length: last + 1 - first }, (_, i) => {
    return markup`<text class="middle faint" x="${left + (i + 0.5) * COLUMN}" y="${ROW / 2}">${cycleLabel(first + i)}</text>`;
  });
  const labels = rows.map((row, index) => {
    const y = (index + 1.5) * ROW;
    const tip = [`${row.file}:${row.line}: ${row.source}`, ...eventsOf(row)].join(" • ");
    return markup`<g class="${row.flushedBy && "faint"}"><title>${tip}</title>
<rect class="band" y="${y - ROW / 2}" width="${width}" height="${ROW}" fill-opacity="${1 - (index % 2)}"/>
<text class="end faint" x="${numberEnd}" y="${y}">${row.number !== undefined && grouped(row.number)}</text>
<text class="end faint" x="${lineEnd}" y="${y}">${row.line > 0 && row.line}</text>
<text x="${lineEnd + 1.5 * CHARACTER}" y="${y}">${fitted(row.instruction, textLength).trimEnd()}</text></g>`;
  });
  const corner = Object.entries({ "#": numberEnd, line: lineEnd, cycle: left - CHARACTER }).map(
    ([text, x]) => markup`<text class="end faint" x="${x}" y="${ROW / 2}">${text}</text>`,
  );
  const stages = markup`<g transform="translate(${left} ${ROW})">${stagesSvg(rows)}</g>`;
  return svg(width, (rows.length + 1) * ROW, CHART_DESCRIPTION, [corner, heading, labels, stages]);
}
