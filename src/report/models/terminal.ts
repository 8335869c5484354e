// Draws a report's blocks as text.
import type { BitField } from "../../models/bit-fields.js";
import { grouped, plural } from "../../program/diagnostic.js";
import { inert, NO_COLOUR, painted, widthOf, type Palette, type Piece, type StyledLine } from "../text.js";
import { percent, type ReportBlock, type CallGraph, type Cell, type LinePlace, type Table } from "./blocks.js";
import { chartLines } from "./text-chart.js";
import { faintLine, fitted, wrapped } from "./text-layout.js";

export interface Terminal {
  readonly palette: Palette;
  readonly width: number;
  /** The most rows of a ranked table. */
  readonly top: number;
  readonly nameOf: (place: LinePlace) => string;
}

export const USUAL_TERMINAL: Terminal = {
  palette: NO_COLOUR,
  width: 100,
  top: 10,
  nameOf: ({ file, line }) => `${file}:${line}`,
};

const NARROWEST_TERMINAL = 60;
const INDENT = "  ";
const GAP = "  ";
const LONGEST_BAR = 24;
const NARROWEST = 8;
const EIGHTHS = " ▏▎▍▌▋▊▉";
const HEIGHTS = "▁▂▃▄▅▆▇█";

export function formatBlocks(blocks: readonly ReportBlock[], terminal: Terminal): string {
  return painted(blockLines(blocks, terminal), terminal.palette);
}

export function blockLines(blocks: readonly ReportBlock[], terminal: Terminal): StyledLine[] {
  const inner = { ...terminal, width: Math.max(NARROWEST_TERMINAL, terminal.width) - INDENT.length };
  const lines: StyledLine[] = [];
  let previous: ReportBlock | undefined;
  for (const block of blocks) {
    const drawn = linesOf(block, inner);
    if (drawn.length === 0) continue;
    const runsOn = block.kind === "text" && (previous?.kind === "heading" || previous?.kind === "text");
    if (previous && !runsOn) lines.push([]);
    for (const line of drawn) lines.push(block.kind === "heading" ? line : [INDENT, ...line]);
    previous = block;
  }
  return lines;
}

function linesOf(block: ReportBlock, terminal: Terminal): StyledLine[] {
  const { width } = terminal;
  const titled = (title: string | undefined, lines: StyledLine[]): StyledLine[] =>
    title && lines.length > 0 ? [[["strong", inert(title)]], ...lines] : lines;
  switch (block.kind) {
    case "heading": {
      const [first = "", ...rest] = wrapped(inert(block.text + (block.detail ? `: ${block.detail}` : "")), width);
      const { length } = inert(block.text);
      return [[["heading", first.slice(0, length)], first.slice(length)], ...rest.map((line) => [INDENT, line])];
    }
    case "text":
      return wrapped(inert(block.text), width).map((line) => [line]);
    case "note":
      return wrapped(inert(block.text), width).map(faintLine);
    case "table":
      return titled(block.title, tableLines(block, terminal));
    case "chart":
      return titled(block.title, chartLines(block, width));
    case "bits":
      return titled(block.title, bitLines(block.fields));
    case "calls":
      return titled("Call graph", callLines(block, terminal));
    case "sets":
      return titled("Misses, by set", setLines(block.sets, block.misses));
  }
}

function textOf(cell: Cell, { nameOf }: Terminal): string {
  if (typeof cell === "number") return grouped(cell);
  if (typeof cell === "string") return inert(cell);
  if ("bar" in cell) return percent(cell.bar);
  return "figure" in cell ? cell.figure : inert("code" in cell ? cell.code : nameOf(cell.place));
}

function tableLines({ headings, rows: all, isRanked }: Table, terminal: Terminal): StyledLine[] {
  const { width, top } = terminal;
  const rows = isRanked ? all.slice(0, top) : all;
  const [sample] = rows;
  if (!sample) return [];
  const texts = [
    ...(headings.length > 0 ? [headings] : []),
    ...rows.map((row) => row.map((cell) => textOf(cell, terminal))),
  ];
  const widths = sample.map((_, i) => texts.reduce((widest, row) => Math.max(widest, widthOf(row[i]!)), 0));
  const isFigure = sample.map(
    (cell) => typeof cell === "number" || (typeof cell === "object" && ("figure" in cell || "bar" in cell)),
  );
  const spare = (): number => width - widths.reduce((a, b) => a + b + GAP.length);
  // Where a line is named, the words beside it can be cut short: the widest first.
  const cuttable = sample.some((cell) => typeof cell === "object" && "place" in cell)
    ? sample.flatMap((cell, i) => (typeof cell === "string" || (typeof cell === "object" && "code" in cell) ? i : []))
    : [];
  while (spare() < 0) {
    const widest = cuttable.toSorted((a, b) => widths[b]! - widths[a]!)[0];
    if (widest === undefined || widths[widest]! <= 2 * NARROWEST) break;
    widths[widest]!--;
  }

  const lines = texts.map((row) =>
    row.map((text, i) => (isFigure[i] ? text.padStart(widths[i]!) : fitted(text, widths[i]!))).join(GAP),
  );
  const heading = headings.length > 0 ? [faintLine(lines.shift()!)] : [];
  const barWidth = Math.max(NARROWEST, Math.min(LONGEST_BAR, spare() - 1));
  const barOf = (cell: Cell): Piece[] =>
    typeof cell === "object" && "bar" in cell ? [" ", ["hint", barText(cell.bar * barWidth)]] : [];
  const more = all.length > rows.length ? [faintLine(`… and ${grouped(all.length - rows.length)} more`)] : [];
  return [...heading, ...lines.map((line, i) => [line, ...barOf(rows[i]!.at(-1)!)]), ...more];
}

/** Anything above 0 shows. */
function barText(length: number): string {
  const eighths = Math.ceil(8 * length);
  return ("█".repeat(eighths >> 3) + EIGHTHS[eighths & 7]!).trimEnd();
}

function bitLines(fields: readonly BitField[]): StyledLine[] {
  const columns = [
    ["bits", "field", "binary", "decimal", "meaning"],
    ...fields.map(({ high, low, name, bits, value, meaning }) => [
      high === low ? `${low}` : `${high}-${low}`,
      name,
      bits,
      String(value),
      meaning,
    ]),
  ];
  const widths = columns.map((column) => Math.max(...column.map(widthOf)));
  return columns[0]!.map((label, row) => {
    const [, ...cells] = columns.map((column, i) => fitted(column[row]!, widths[i]!));
    const text = cells.join(GAP).trimEnd();
    return [["faint", label.padEnd(widths[0]!)], GAP, label === "binary" ? ["hint", text] : text];
  });
}

/** A tree, in which a routine's own calls are listed only where it first appears. */
function callLines({ routines, callGraph }: CallGraph, { top }: Terminal): StyledLine[] {
  const { name, address } = routines[0]!;
  const lines: StyledLine[] = [[inert(name)]];
  const most = 4 * top;
  const listed = new Set([address]);
  const visit = (caller: number, indent: string): void => {
    const edges = callGraph.filter(({ callerAddress }) => callerAddress === caller);
    edges.forEach(({ callee, calleeAddress, calls }, i) => {
      if (lines.length > most) return;
      const isLast = i === edges.length - 1;
      const note = plural(calls, "call") + (calleeAddress === caller ? ", recursive" : "");
      lines.push([["faint", indent + (isLast ? "└─ " : "├─ ")], `${inert(callee)}  `, ["faint", note]]);
      if (listed.has(calleeAddress)) return;
      listed.add(calleeAddress);
      visit(calleeAddress, indent + (isLast ? "   " : "│  "));
    });
  };
  visit(address, "");
  const unshown = callGraph.length + 1 - lines.length;
  return unshown > 0 ? [...lines, faintLine(`… and ${grouped(unshown)} more`)] : lines;
}

function setLines(sets: number, misses: readonly number[]): StyledLine[] {
  const group = Math.max(1, misses.length / 64);
  const sums = Array.from({ length: misses.length / group }, (_, i) =>
    misses.slice(i * group, (i + 1) * group).reduce((a, b) => a + b),
  );
  const most = Math.max(...sums);
  const bars = sums.map((sum) => (sum === 0 ? "·" : HEIGHTS[Math.ceil((8 * sum) / most) - 1]!));
  const scale = `the tallest is ${plural(most, "miss", "misses")}${sets > sums.length ? `, in ${sets / sums.length} sets` : ""}`;
  return [["0 ", ["hint", bars.join("")], ` ${sets - 1}`], faintLine(scale)];
}
