// The games' boards, read from the program's own memory. A program is known by its labels, so an edited copy works too.
import type { Session } from "../../../debugger/session.js";
import type { Range } from "../../../program/layout.js";
import { labelNamed, type Program } from "../../../program/program.js";
import { cellsAt, unlessRefused, type Cell } from "./memory.js";

export type Game = "minesweeper" | "buscaminas" | "puzzle15";

/** Each game keeps its cells at `board`, a word for each, row after row. */
interface Plan {
  readonly game: Game;
  /** The labels of the other words that the page wants. */
  readonly words: readonly string[];
  /** Its rows and columns, as the debugger's expressions. */
  readonly size: readonly [string, string];
  /** What tells it from any other program with such labels. */
  readonly routine: string;
}

const PLANS: readonly Plan[] = [
  { game: "minesweeper", words: [], size: ["SIZE", "SIZE"], routine: "revealAdjacentCells" },
  { game: "buscaminas", words: ["state"], size: ["ROWS", "COLUMNS"], routine: "board" },
  { game: "puzzle15", words: ["phase", "moves", "bet", "games"], size: ["4", "4"], routine: "board" },
];

const LONGEST_SIDE = 40;

export interface Board {
  readonly game: Game;
  readonly columns: number;
  readonly range: Range;
  readonly cells: readonly Cell[];
  readonly words: Readonly<Record<string, number | undefined>>;
}

export function planFor({ labels }: Program): Plan | undefined {
  return PLANS.find(({ words, routine }) => ["board", routine, ...words].every((name) => labelNamed(labels, name)));
}

export function boardOf(session: Session): Board | undefined {
  const { machine } = session;
  const plan = planFor(machine.program);
  if (!plan) return undefined;
  const addressOf = (name: string): number => labelNamed(machine.program.labels, name)!.address & ~3;
  const size = unlessRefused(() => plan.size.map((text) => session.evaluate(text) | 0));
  if ("refusal" in size || size.some((side) => side < 1 || side > LONGEST_SIDE)) return undefined;
  const [rows = 0, columns = 0] = size;
  const range = { start: addressOf("board"), size: 4 * rows * columns };
  const words = Object.fromEntries(plan.words.map((name) => [name, machine.peekWord(addressOf(name))]));
  return { game: plan.game, columns, range, cells: cellsAt(session, range.start, rows * columns, 4), words };
}
