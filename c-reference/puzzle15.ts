// The port of puzzle15.c, a key or a line at a time. The board is flat, as it is in memory.

export const SIDE = 4;
export const GAP = 0;
export const MOST_GAMES = 10;
export const LEAST_BET = 40;
export const MOST_BET = 200;

export type Board = readonly number[];

export const STARTS: readonly Board[] = [
  [2, 7, 4, 11, 1, 3, 9, 12, 5, 10, 0, 15, 13, 14, 8, 6],
  [1, 9, 2, 3, 13, 5, 6, 4, 15, 7, 8, 10, 0, 14, 12, 11],
  [5, 1, 4, 11, 10, 2, 3, 8, 0, 14, 13, 12, 7, 9, 6, 15],
  [6, 10, 11, 0, 1, 14, 7, 2, 9, 8, 4, 3, 13, 5, 15, 12],
  [1, 11, 3, 6, 5, 10, 2, 7, 9, 12, 14, 15, 13, 8, 4, 0],
  [2, 15, 4, 8, 1, 14, 9, 3, 5, 0, 12, 11, 13, 6, 10, 7],
  [6, 5, 0, 7, 2, 11, 4, 3, 9, 1, 15, 8, 13, 12, 10, 14],
  [11, 9, 6, 3, 0, 5, 7, 4, 2, 1, 14, 10, 13, 12, 8, 15],
  [2, 7, 6, 9, 12, 4, 11, 3, 1, 10, 0, 8, 5, 13, 14, 15],
  [11, 6, 4, 0, 2, 1, 3, 14, 5, 9, 15, 8, 10, 7, 12, 13],
];

/** For each key, where its tile is, in rows and columns from the gap. */
export const SLIDES: Readonly<Record<string, readonly [number, number]>> = {
  w: [1, 0],
  a: [0, 1],
  s: [-1, 0],
  d: [0, -1],
};

/** Undefined when no tile can slide that way. */
export function slide(board: Board, key: string): Board | undefined {
  const gap = board.indexOf(GAP);
  const [rows, columns] = SLIDES[key]!;
  const [row, column] = [Math.floor(gap / SIDE) + rows, (gap % SIDE) + columns];
  if (row < 0 || row >= SIDE || column < 0 || column >= SIDE) return undefined;
  return board.with(gap, board[row * SIDE + column]!).with(row * SIDE + column, GAP);
}

export function isSolved(board: Board): boolean {
  return board.slice(0, -1).every((tile, cell) => tile === cell + 1);
}

export function pointsFor(moves: number, bet: number): number {
  return moves < bet - 10 ? 1500 : moves < bet ? 1200 : moves === bet ? 1000 : moves <= bet + 10 ? 500 : 0;
}

const ARROWS: Readonly<Record<string, string>> = { "\x1b[A": "w", "\x1b[B": "s", "\x1b[C": "d", "\x1b[D": "a" };
const ASK_BET = "In how many moves will you solve it (40 to 200)? ";
const ASK_AGAIN = "Play again (y or n)? ";

export class Puzzle15 {
  board: Board = [];
  moves = 0;
  bet = 0;
  waitsFor: "bet" | "key" | "answer" | "nothing" = "bet";
  /** Points, moves, bet and seconds. */
  readonly history: number[][] = [];
  private readonly dealt = new Set<number>();
  private started = 0;

  /** `time` is in seconds. */
  constructor(
    private readonly rand: () => number,
    private readonly time: () => number,
  ) {}

  /** Both return what the C prints, up to its next read. */
  start(): string {
    const rules = "Put the tiles in order, with the gap last.\nw, a, s and d slide a tile up, left, down and right.";
    return `THE 15-PUZZLE\n${rules} q gives up.\n${this.dealBoard()}`;
  }

  /** A line for the bet, and otherwise a key. */
  type(text: string): string {
    if (text.trim() === "") return "";
    if (this.waitsFor === "bet") return this.takeBet(text.trim());
    const key = ARROWS[text] ?? text.toLowerCase();
    if (this.waitsFor === "key") return `\n${this.takeKey(key)}`;
    return `\n${key === "n" ? this.end() : key === "y" || key === "s" ? this.dealBoard() : ASK_AGAIN}`;
  }

  private dealBoard(): string {
    let index: number;
    do index = this.rand() % MOST_GAMES;
    while (this.dealt.has(index));
    this.dealt.add(index);
    [this.board, this.waitsFor] = [STARTS[index]!, "bet"];
    return this.printBoard() + ASK_BET;
  }

  private takeBet(line: string): string {
    if (!/^\d+$/.test(line) || Number(line) < LEAST_BET || Number(line) > MOST_BET) return ASK_BET;
    [this.bet, this.moves, this.started, this.waitsFor] = [Number(line), 0, this.time(), "key"];
    return this.printBoard() + this.prompt();
  }

  private takeKey(key: string): string {
    if (key === "q") return `You gave up.\n${this.record(0)}`;
    if (!SLIDES[key]) return `The keys are w, a, s, d and q.\n${this.prompt()}`;
    const board = slide(this.board, key);
    if (!board) return `No tile can slide that way.\n${this.prompt()}`;
    [this.board, this.moves] = [board, this.moves + 1];
    return (
      this.printBoard() + (isSolved(board) ? `Solved!\n${this.record(pointsFor(this.moves, this.bet))}` : this.prompt())
    );
  }

  private record(points: number): string {
    this.history.push([points, this.moves, this.bet, this.time() - this.started]);
    this.waitsFor = "answer";
    return this.printHistory() + (this.history.length < MOST_GAMES ? ASK_AGAIN : this.end());
  }

  private end(): string {
    this.waitsFor = "nothing";
    return `\nThanks for playing.\n${this.printHistory()}`;
  }

  private prompt(): string {
    return `Move ${this.moves + 1}: `;
  }

  private printBoard(): string {
    const cells = this.board.map(
      (tile, cell) => String(tile || ".").padStart(3) + (cell % SIDE === SIDE - 1 ? "\n" : ""),
    );
    return `\n${cells.join("")}\n`;
  }

  private printHistory(): string {
    const rows = this.history.map(
      (record, i) => `${[i + 1, ...record].map((field) => String(field).padStart(8)).join("")}\n`,
    );
    return `\n    Game  Points   Moves     Bet Seconds\n${rows.join("")}\n`;
  }
}
