// The panes of `layout`, arranged to fit a terminal. The rows below them are the command line's.
import type { Session } from "../../debugger/session.js";
import { inert, widthOf, type Piece, type StyledLine } from "../../report/text.js";
import {
  instructionsPane,
  MemoryPane,
  outputPane,
  registersPane,
  sourcePane,
  type Contents,
  type TextPane,
} from "./panes.js";

export const CODE_VIEWS = ["src", "asm", "split"] as const;

const SMALLEST = { columns: 20, rows: 12 };
const COLUMNS_FOR_TWO = 72;
/** Three panes with their titles, and the rule under them. */
const FEWEST_PANE_ROWS = 8;

export const fitsPanes = (columns: number, rows: number): boolean =>
  columns >= SMALLEST.columns && rows >= SMALLEST.rows;

/** The most that the panes can give up to the command line. */
export const roomBelowPanes = (terminalRows: number): number => terminalRows - FEWEST_PANE_ROWS;

/** Cut or padded to just that width. */
function fitted(line: StyledLine, columns: number): Piece[] {
  let room = columns;
  const cut = (text: string): string => {
    let kept = "";
    for (const character of text) {
      if (widthOf(character) > room) break;
      room -= widthOf(character);
      kept += character;
    }
    return kept;
  };
  const pieces = line.map((piece): Piece => (typeof piece === "string" ? cut(piece) : [piece[0], cut(piece[1])]));
  return [...pieces, " ".repeat(room)];
}

function framed({ title, lines }: Contents, columns: number, rows: number): Piece[][] {
  const heading: StyledLine = [
    ["faint", "─ "],
    ["heading", inert(title)],
    ["faint", ` ${"─".repeat(columns)}`],
  ];
  return Array.from({ length: rows }, (_, row) => fitted(row === 0 ? heading : (lines[row - 1] ?? []), columns));
}

/** One above another, with the rows shared by weight. Each needs two: its title and a line. */
function stacked(panes: readonly (readonly [TextPane, weight: number])[], columns: number, rows: number): Piece[][] {
  const total = panes.reduce((sum, [, weight]) => sum + weight, 0);
  const heights = panes.map(([, weight]) => Math.max(2, Math.floor((rows * weight) / total)));
  heights[0]! += rows - heights.reduce((sum, height) => sum + height);
  return panes.flatMap(([pane], i) => framed(pane(columns, heights[i]! - 1), columns, heights[i]!));
}

export class PaneLayout {
  /** Undefined while there are no panes. */
  code: (typeof CODE_VIEWS)[number] | undefined;
  readonly memory = new MemoryPane();

  constructor(private readonly session: Session) {}

  /** For a terminal of that size, with `wanted` rows left for the command line if they can be spared. */
  lines(columns: number, terminalRows: number, wanted = 0): StyledLine[] {
    if (!fitsPanes(columns, terminalRows)) return [fitted([["warning", "Too small for `layout`."]], columns)];
    const { session } = this;
    const below = Math.min(Math.max(4, Math.floor(terminalRows / 4), wanted), roomBelowPanes(terminalRows));
    const rows = terminalRows - below - 1;
    const registers = registersPane(
      session,
      columns,
      Math.max(1, Math.floor(rows / 2) - (columns < COLUMNS_FOR_TWO ? 4 : 1)),
    );
    const top = framed(registers, columns, registers.lines.length + 1);
    return [...top, ...this.lower(columns, rows - top.length), [["faint", "─".repeat(columns)]]];
  }

  private lower(columns: number, rows: number): Piece[][] {
    const { session, code } = this;
    const codePanes = [...(code === "asm" ? [] : [sourcePane]), ...(code === "src" ? [] : [instructionsPane])];
    const isNarrow = columns < COLUMNS_FOR_TWO;
    // The output is shown nowhere else, so its pane is never the one to go.
    const left = codePanes
      .slice(0, isNarrow && rows < 6 ? 1 : 2)
      .map((pane): [TextPane, number] => [(...size) => pane(session, ...size), 2]);
    const output: [TextPane, number] = [(...size) => outputPane(session, ...size), 1];
    const memory: [TextPane, number] = [(...size) => this.memory.contents(session, ...size), 1];
    const rowsForMemory = isNarrow ? 8 * left.length : 6;
    const others = rows < rowsForMemory ? [output] : [output, memory];
    if (isNarrow) return stacked([...left, ...others], columns, rows);
    const width = Math.floor(columns * 0.42);
    const right = stacked(others, width, rows);
    return stacked(left, columns - width - 1, rows).map((line, row) => line.concat([["faint", "│"]], right[row]!));
  }
}
