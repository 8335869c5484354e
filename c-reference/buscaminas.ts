// The port of buscaminas.c, a command at a time. The board is flat, as it is in memory.

export const HIDDEN = -2;
export const MINE = -1;
export const SHOWN_MINE = 9;

export class Buscaminas {
  board: number[];
  isOver = false;
  /** What the last command printed on standard error. */
  errors = "";

  constructor(
    readonly rows: number,
    readonly columns: number,
    private readonly files: Readonly<Record<string, string>>,
  ) {
    this.board = Array<number>(rows * columns).fill(HIDDEN);
  }

  /** Both return what the C prints, up to its next read. */
  start(): string {
    return `BUSCAMINAS ANCHO:${this.columns} ALTO:${this.rows}\n${this.printBoard()}`;
  }

  doCommand(typed: string): string {
    const line = typed.trim();
    const [, row, column] = /^d\s*(\d+)\s+(\d+)$/.exec(line) ?? [];
    let ending = "";
    this.errors = "";
    if (row !== undefined) ending = this.dig(Number(row) - 1, Number(column) - 1);
    else if (line === "q") this.show(HIDDEN, MINE);
    else if (/^m\s/.test(line)) this.loadMines(line.slice(1).trim());
    else this.errors = "The commands are: m FILE, d ROW COLUMN, and q.\n";
    this.isOver = ending !== "" || line === "q";
    return ending + this.printBoard();
  }

  private cellAt(row: number, column: number): number | undefined {
    return row >= 0 && row < this.rows && column >= 0 && column < this.columns
      ? row * this.columns + column
      : undefined;
  }

  private around(cell: number): number[] {
    const [row, column] = [Math.floor(cell / this.columns), cell % this.columns];
    return [-1, 0, 1].flatMap((i) => [-1, 0, 1].flatMap((j) => this.cellAt(row + i, column + j) ?? []));
  }

  private countMines(cell: number): number {
    return this.around(cell).filter((near) => this.board[near] === MINE).length;
  }

  private uncover(first: number): void {
    const pending = [first];
    for (let cell; (cell = pending.pop()) !== undefined;) {
      if (this.board[cell] !== HIDDEN) continue;
      this.board[cell] = this.countMines(cell);
      if (this.board[cell] === 0) pending.push(...this.around(cell));
    }
  }

  private show(...covered: number[]): void {
    this.board = this.board.map((value, cell) =>
      !covered.includes(value) ? value : value === MINE ? SHOWN_MINE : this.countMines(cell),
    );
  }

  private printBoard(): string {
    const symbols = this.board.map((value) => "..012345678o"[value - HIDDEN]);
    return `\n${symbols.map((symbol, cell) => ((cell + 1) % this.columns === 0 ? `${symbol}\n` : symbol)).join("")}`;
  }

  private loadMines(name: string): void {
    const text = this.files[name];
    const [count, ...numbers] = (text?.match(/\S+/g) ?? []).map((word) => (/^\d+$/.test(word) ? Number(word) : NaN));
    const mines = numbers.flatMap((row, i) => (i % 2 === 0 ? [this.cellAt(row - 1, numbers[i + 1]! - 1)] : []));
    if (text === undefined) this.errors = "The mine file cannot be opened.\n";
    else if (mines.length !== count || mines.includes(undefined))
      this.errors = "The mine file must hold a count, and then that many rows and columns, all on the board.\n";
    else this.board = this.board.map((_, cell) => (mines.includes(cell) ? MINE : HIDDEN));
  }

  /** Returns the line that ends the game, if this does. */
  private dig(row: number, column: number): string {
    const cell = this.cellAt(row, column);
    if (cell === undefined) {
      this.errors = "That cell is not on the board. Rows and columns count from 1.\n";
      return "";
    }
    if (this.board[cell] === MINE) {
      this.show(MINE);
      return "BOOOOOOOOOOM!\n";
    }
    this.uncover(cell);
    return this.board.includes(HIDDEN) ? "" : "GANASTE!!!!!\n";
  }
}
