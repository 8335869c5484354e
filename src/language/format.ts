// Lays source out in columns: labels, statements, operands and comments. It changes only the width of white space. Tokens
// that touch still touch and commas stay, since the assembler tells `a -1` from `a - 1`, and `a, (b)` from `a (b)`.
import { tidy, unlessRefused } from "../assembler/files/loader.js";
import { LIMITS } from "../assembler/limits.js";
import { endOfLabels, readLines } from "../assembler/syntax/lexer.js";
import { isStray } from "../assembler/syntax/strays.js";
import type { Token } from "../assembler/syntax/token.js";
import { Complaint } from "../program/complaint.js";
import { SourceFile } from "../program/source.js";
import type { Replacement } from "./ranges.js";

const STATEMENT_COLUMN = 8;
const HEAD_WIDTH = 8;
const STATEMENT_WIDTH = 32;
/** Anything wider sticks out, so that one long line does not push the rest aside. */
const [WIDEST_LABEL, WIDEST_STATEMENT] = [24, 48];
const SEGMENT = /^\.k?(?:text|data)$/i;

interface Row {
  readonly labels: string;
  readonly head: string;
  /** With a leading space if they go in their column, and without if they stay against the head. */
  readonly operands: string;
  readonly comment: string;
  /** Where the head stood or, if the comment is alone, where that did. */
  readonly indent: number;
}

/** One edit for each line that changes. A line with text that is not MIPS is left as it is. With `tabSize`, gaps are tabs. */
export function format(path: string, text: string, tabSize?: number): Replacement[] {
  if (text.length > LIMITS.sourceBytes)
    throw new Complaint(`this file is too large to format: the limit is ${LIMITS.sourceBytes >> 20} MiB`);
  const file = new SourceFile(path, tidy(text));
  const ruler = new Ruler(tabSize);
  const rows = unlessRefused(() => rowsOf(file, ruler)) ?? [];
  const sections = split(rows, (row) => SEGMENT.test(row?.head ?? ""));
  return sections
    .flatMap((section) => layOut(section, ruler))
    .flatMap((laidOut, i) => {
      const [line, old] = [i + 1, file.lineText(i + 1)];
      if (laidOut === undefined || laidOut === old) return [];
      return { range: { path, line, column: 1, end: { line, column: old.length + 1 } }, text: laidOut };
    });
}

/** One for each line of the file, undefined for those that must not be touched. */
function rowsOf(file: SourceFile, ruler: Ruler): (Row | undefined)[] {
  const lineOf = (offset: number): number => file.position(offset).line;
  const [tokensOn, untouched] = [new Map<number, readonly Token[]>(), new Set<number>()];
  // In SPIM a string may run over several lines, and the file may be meant for it whatever the settings say.
  for (const longStrings of [true, false]) {
    readLines(
      { file, via: undefined },
      ({ tokens, start, end }) => {
        const [first, last] = [lineOf(start), lineOf(end)];
        tokensOn.set(first, tokens);
        if (last > first || tokens.some(isStray)) for (let line = first; line <= last; line++) untouched.add(line);
      },
      longStrings,
    );
  }
  return Array.from({ length: lineOf(file.text.length) }, (_, i) =>
    untouched.has(i + 1) ? undefined : rowOf(file, i + 1, tokensOn.get(i + 1) ?? [], ruler),
  );
}

function rowOf(file: SourceFile, line: number, tokens: readonly Token[], ruler: Ruler): Row | undefined {
  const [text, from] = [file.lineText(line), file.offsetOf({ line, column: 1 })!];
  const slice = (start: number, end = Infinity): string => text.slice(start - from, end - from);
  const commasIn = (gap: string): string => gap.replace(/[^,]/g, "");
  const headAt = endOfLabels(tokens);
  const gaps = tokens.map(({ start }, i) => slice(tokens[i - 1]?.end ?? from, start));
  const after = slice(tokens.at(-1)?.end ?? from);
  const comment = after.includes("#") ? after.slice(after.indexOf("#")) : "";
  const lastCommas = commasIn(after.slice(0, after.length - comment.length));
  if (gaps.slice(0, headAt + 1).some(commasIn) || (lastCommas && tokens.length <= headAt)) return undefined;

  const words = tokens.map(({ start, end }, i) => {
    const gap = gaps[i + 1];
    if (i < headAt) return slice(start, end) + (i % 2 === 1 ? " " : "");
    return slice(start, end) + (gap === undefined ? lastCommas : gap && `${commasIn(gap)} `);
  });
  const [head = "", ...rest] = words.slice(headAt);
  // A line of values, or `N = 5`, has no name that its operands could stand apart from.
  const hasOperands = tokens[headAt]?.kind === "name" && /[^,] $/.test(head) && tokens[headAt + 1]?.text !== "=";
  return {
    labels: words.slice(0, headAt).join("").trimEnd(),
    head: hasOperands ? head.trimEnd() : head,
    operands: (hasOperands ? " " : "") + rest.join(""),
    comment: comment.trimEnd(),
    indent: ruler.widthOf(slice(from, tokens[headAt]?.start ?? from + text.length - comment.length)),
  };
}

/** Statements line up through a whole `.text` or `.data`, and comments through a paragraph. */
function layOut(section: readonly (Row | undefined)[], ruler: Ruler): (string | undefined)[] {
  const labelWidths = section.map((row) => (row?.head && row.labels.length < WIDEST_LABEL ? row.labels.length : 0));
  const column = ruler.columnPast(labelWidths, STATEMENT_COLUMN);
  const isBlank = (row: Row | undefined): boolean => row !== undefined && !(row.labels || row.head || row.comment);
  return split(section, isBlank).flatMap((paragraph) => {
    const codes = paragraph.map((row) => row && codeOf(row, column, ruler));
    const widths = paragraph.map((row, i) => (row?.comment ? ruler.widthOf(codes[i]!) + 1 : 0));
    const commentColumn = ruler.columnPast(
      widths.filter((width) => width < column + WIDEST_STATEMENT),
      column + STATEMENT_WIDTH,
    );
    /** The row with the comment that a more deeply indented one would continue. */
    let commented: Row | undefined;
    return paragraph.map((row, i) => {
      const code = codes[i];
      if (!row || code) commented = row?.comment && row.head && row.indent > 0 ? row : undefined;
      if (!row?.comment) return code;
      if (code) return ruler.fill(code, commentColumn) + row.comment;
      if (commented && row.indent <= commented.indent + HEAD_WIDTH) commented = undefined;
      return (row.indent === 0 ? "" : ruler.fill("", commented ? commentColumn : column)) + row.comment;
    });
  });
}

function codeOf({ labels, head, operands, indent }: Row, column: number, ruler: Ruler): string {
  if (!head) return labels;
  // People write `.data`, `.eqv` and `N = 5` at the margin or indented, and either stays so.
  if (indent === 0 && (head.startsWith(".") || /^ ?=/.test(operands))) return head + operands;
  const start = ruler.fill(labels, column) + head;
  return operands.startsWith(" ") ? ruler.fill(start, column + HEAD_WIDTH) + operands.slice(1) : start + operands;
}

function split<T>(items: readonly T[], startsPart: (item: T) => boolean): T[][] {
  const parts: T[][] = [[]];
  for (const item of items) {
    if (startsPart(item)) parts.push([]);
    parts.at(-1)!.push(item);
  }
  return parts;
}

class Ruler {
  /** Columns are multiples of this. */
  private readonly step: number;

  constructor(private readonly tabSize: number | undefined) {
    this.step = tabSize ?? 4;
  }

  widthOf(text: string): number {
    const tab = this.tabSize ?? 8;
    let width = 0;
    for (const character of text) width += character === "\t" ? tab - (width % tab) : 1;
    return width;
  }

  /** The first column that is past all of `widths`, and no less than `least`. */
  columnPast(widths: readonly number[], least: number): number {
    return Math.ceil(widths.reduce((most, width) => Math.max(most, width + 1), least) / this.step) * this.step;
  }

  /** White space up to a column, and at least one space. */
  fill(text: string, column: number): string {
    const width = this.widthOf(text);
    if (width >= column) return `${text} `;
    if (!this.tabSize) return text + " ".repeat(column - width);
    return text + "\t".repeat(Math.ceil(column / this.tabSize) - Math.floor(width / this.tabSize));
  }
}
