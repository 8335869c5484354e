// The port of minesweeper.c and main.c. A board is flat, as it is in memory: SIZE * SIZE cells, row after row.

export const SIZE = 8;
export const BOMB_COUNT = 10;
export const HIDDEN = -2;
export const BOMB = -1;

export type Board = number[];

export function isOnBoard(row: number, column: number): boolean {
  return row >= 0 && row < SIZE && column >= 0 && column < SIZE;
}

export function initializeBoard(board: Board): void {
  for (let cell = 0; cell < SIZE * SIZE; cell++) board[cell] = HIDDEN;
}

export function placeBombs(board: Board, rand: () => number): void {
  for (let left = BOMB_COUNT; left > 0;) {
    const row = rand() % SIZE;
    const column = rand() % SIZE;
    if (board[row * SIZE + column] === BOMB) continue;
    board[row * SIZE + column] = BOMB;
    left--;
  }
}

export function countAdjacentBombs(board: Board, row: number, column: number): number {
  let bombs = 0;
  for (let near = 0; near < 9; near++) {
    const [i, j] = [row - 1 + Math.floor(near / 3), column - 1 + (near % 3)];
    if (isOnBoard(i, j) && board[i * SIZE + j] === BOMB) bombs++;
  }
  return bombs;
}

function openIfHidden(board: Board, row: number, column: number): void {
  if (!isOnBoard(row, column) || board[row * SIZE + column] !== HIDDEN) return;
  board[row * SIZE + column] = countAdjacentBombs(board, row, column);
  if (board[row * SIZE + column] === 0) revealAdjacentCells(board, row, column);
}

export function revealAdjacentCells(board: Board, row: number, column: number): void {
  for (let near = 0; near < 9; near++) openIfHidden(board, row - 1 + Math.floor(near / 3), column - 1 + (near % 3));
}

export function checkVictory(board: Board): number {
  return Number(board.filter((cell) => cell < 0).length <= BOMB_COUNT);
}

export function play(board: Board, row: number, column: number): number {
  openIfHidden(board, row, column);
  return Number(board[row * SIZE + column] !== BOMB);
}

/** Returns what the C prints. */
export function printBoard(board: Board, showBombs: boolean): string {
  const indexes = Array.from({ length: SIZE }, (_, i) => i);
  const symbol = (cell: number): string => (cell >= 0 ? String(cell) : cell === BOMB && showBombs ? "*" : "#");
  const rows = indexes.map(
    (row) => `${row} | ${indexes.map((column) => ` ${symbol(board[row * SIZE + column]!)} `).join("")}\n`,
  );
  return `    ${indexes.map((column) => ` ${column} `).join("")}\n    ${"___".repeat(SIZE)}\n${rows.join("")}`;
}

/** Returns all that the C prints. */
export function main(rand: () => number, readInteger: () => number): string {
  const board: Board = [];
  let screen = "";
  let ending: string | undefined;
  initializeBoard(board);
  placeBombs(board, rand);
  while (!ending) {
    screen += `${printBoard(board, false)}Enter the row for the move: Enter the column for the move: `;
    const [row, column] = [readInteger(), readInteger()];
    if (!isOnBoard(row, column)) screen += "Invalid move. Please try again.\n";
    else if (!play(board, row, column)) ending = "Oh no! You hit a bomb! Game over.";
    else if (checkVictory(board)) ending = "Congratulations! You won!";
  }
  return `${screen}${ending}\n${printBoard(board, true)}`;
}
