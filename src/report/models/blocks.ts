// A report on the models is a list of blocks, worded once. The terminal and the page each have a way to draw them.
import { folderOf } from "../../assembler/files/paths.js";
import type { CallEdge, RoutineResult } from "../../models/calls.js";
import type { BitField } from "../../models/bit-fields.js";
import type { ChartRow } from "../../models/pipeline/chart.js";
import { share } from "../../models/settings.js";
import type { ReportedLine } from "../../models/sites.js";
import type { Program } from "../../program/program.js";
import { outsideMacros, type SourceFile } from "../../program/source.js";

export type LinePlace = Pick<ReportedLine, "file" | "line">;

/** Numbers and figures stand at the right of their column. A bar's length is a share of 1. */
export type Cell =
  | string
  | number
  | { readonly figure: string }
  | { readonly bar: number }
  | { readonly code: string }
  | { readonly place: LinePlace };

export interface Table {
  readonly kind: "table";
  readonly title?: string | undefined;
  /** Empty for a table that needs none. */
  readonly headings: readonly string[];
  readonly rows: readonly (readonly Cell[])[];
  /** Whether the rows go from most to least important, so that only the first few need be shown. */
  readonly isRanked?: boolean;
}

export interface ChartBlock {
  readonly kind: "chart";
  readonly title?: string;
  readonly rows: readonly ChartRow[];
  /** The cycle at which a debugger stands. The row that is fetched in it is the next to run. */
  readonly now?: number | undefined;
  /** Whether the earliest rows may be left out, so that the rest fit in one piece. */
  readonly mayShrink?: boolean;
}

export interface CallGraph {
  readonly routines: readonly RoutineResult[];
  readonly callGraph: readonly CallEdge[];
}

export type ReportBlock =
  | Table
  | { readonly kind: "heading"; readonly text: string; readonly detail?: string | undefined }
  | { readonly kind: "text" | "note"; readonly text: string }
  | ChartBlock
  | { readonly kind: "bits"; readonly title?: string; readonly fields: readonly BitField[] }
  | ({ readonly kind: "calls" } & CallGraph)
  | { readonly kind: "sets"; readonly sets: number; readonly misses: readonly number[] };

export const percent = (fraction: number): string => `${(100 * fraction).toFixed(1)}%`;
export const rate = (fraction: number): Cell => ({ figure: percent(fraction) });
export const bar = (part: number, whole: number): Cell => ({ bar: share(part, whole) });

export function ranked<T>(items: readonly T[], weightOf: (item: T) => number): T[] {
  return items.filter((item) => weightOf(item) > 0).toSorted((a, b) => weightOf(b) - weightOf(a));
}

/** A row for each line, with the `columns` between its place and its source. The lines go from most to least important. */
export function lineTable<Line extends ReportedLine>(
  title: string,
  lines: readonly Line[],
  columns: Readonly<Record<string, (line: Line) => Cell>>,
): Table {
  const cellsOf = (line: Line): Cell[] => Object.values(columns).map((cellOf) => cellOf(line));
  const rows = lines.map((line) => [{ place: line }, ...cellsOf(line), { code: line.source }]);
  return { kind: "table", title, headings: ["Line", ...Object.keys(columns), "Source"], rows, isRanked: true };
}

/** The files that hold a program's lines of code. */
export function filesWithLines({ text, kernelText }: Program): SourceFile[] {
  const files = new Set<SourceFile>();
  for (const { lines } of [text, kernelText])
    lines.forEach((statement) => statement && files.add(outsideMacros(statement).origin.file));
  return [...files];
}

/** Names a line as `file:line`, without the folder unless two of the program's files share a name. */
export function placeNamer(program: Program): (place: LinePlace) => string {
  const baseOf = (path: string): string => path.slice(folderOf(path).length);
  const paths = filesWithLines(program).map(({ path }) => path);
  const isClear = new Set(paths.map(baseOf)).size === paths.length;
  return ({ file, line }) => (line === 0 ? "" : `${isClear ? baseOf(file) : file}:${line}`);
}
