// The games' boards, read from the program's own memory. A Minesweeper is known by what its memory holds, and the bundled
// games by their labels too, so an edited copy works.
import type { Session } from "../../../debugger/session.js";
import { ArrayPlace } from "../../../grader/shapes.js";
import type { Range } from "../../../program/layout.js";
import { labelNamed, type Program } from "../../../program/program.js";
import { findMinesweeperBoard, type FoundBoard } from "./found-board.js";
import { orRefusal } from "./memory.js";

export type BoardGame = "minesweeper" | "buscaminas" | "puzzle15";

/** Each bundled game keeps its cells at `board`, a word for each, row after row. */
interface Plan {
  readonly game: BoardGame;
  /** What tells it from any other program with a `board`. */
  readonly labels: readonly string[];
  /** What the page wants to know of it, as the debugger's expressions. */
  readonly facts: { readonly rows: string; readonly columns: string } & Readonly<Record<string, string>>;
}

const PLANS: readonly Plan[] = [
  { game: "minesweeper", labels: ["revealAdjacentCells"], facts: { rows: "SIZE", columns: "SIZE" } },
  { game: "buscaminas", labels: ["loadMines", "uncover"], facts: { rows: "ROWS", columns: "COLUMNS" } },
  {
    game: "puzzle15",
    labels: ["dealBoard", "slide"],
    facts: {
      rows: "4",
      columns: "4",
      phase: "*phase",
      moves: "*moves",
      bet: "*bet",
      points: "history[4 * *games - 4]",
    },
  },
];

const LONGEST_SIDE = 40;

export interface Board {
  readonly game: BoardGame;
  readonly columns: number;
  readonly range: Range;
  readonly cells: readonly { readonly value: number; readonly isChanged: boolean }[];
  readonly facts: Readonly<Record<string, number | undefined>>;
  /** The last two lines or keys that the program was given, as of this step. */
  readonly answers: readonly string[];
}

/** Gives the board as it is now, if it can be drawn. */
export type BoardReader = (session: Session) => Board | undefined;

/** Undefined for a program that is no game. */
export function boardReaderFor(program: Program): BoardReader | undefined {
  const plan = PLANS.find(({ labels }) => ["board", ...labels].every((name) => labelNamed(program.labels, name)));
  const found = !plan || plan.game === "minesweeper" ? findMinesweeperBoard(program) : undefined;
  if (found) return (session) => boardAt(session, "minesweeper", found, {});
  return plan && ((session) => plannedBoard(session, plan));
}

function plannedBoard(session: Session, plan: Plan): Board | undefined {
  const read = orRefusal(() =>
    Object.entries(plan.facts).map(([name, text]) => [name, session.evaluate(text) | 0] as const),
  );
  if ("refusal" in read) return undefined;
  const facts = Object.fromEntries(read);
  const { rows = 0, columns = 0 } = facts;
  if (Math.min(rows, columns) < 1 || Math.max(rows, columns) > LONGEST_SIDE) return undefined;
  const { program, memory } = session.machine;
  const start = labelNamed(program.labels, "board")!.address & ~3;
  if (memory.offsetOf(start) === undefined) return undefined;
  const place = new ArrayPlace(start, 4, rows * columns, columns);
  return boardAt(session, plan.game, { place, decode: (code) => code }, facts);
}

function boardAt(session: Session, game: BoardGame, found: FoundBoard, facts: Board["facts"]): Board {
  const { machine, changes, history } = session;
  const { place } = found;
  const cells = place.read(machine).map((code, i) => ({
    value: found.decode(code),
    isChanged: changes.includes(place.address + place.offsetOf(i), place.width),
  }));
  const range = { start: place.address >>> 0, size: place.size };
  return { game, columns: place.columns!, range, cells, facts, answers: history.transcript!.answers };
}
