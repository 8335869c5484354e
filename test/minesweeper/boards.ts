// Seeded boards and games of Minesweeper.
import * as port from "../../c-reference/minesweeper.js";
import { JavaRandom, streamSeed } from "../../src/syscalls/java-random.js";

const { SIZE, BOMB, HIDDEN } = port;
const CELLS = SIZE * SIZE;

/** Gives the draws for each call of placeBombs under a seed: from stream 0, and then each names the next one's stream. */
export function drawsFor(seed: number) {
  const streams = Array.from({ length: SIZE }, (_, id) => new JavaRandom(streamSeed(BigInt(seed), id)));
  return () => {
    let last = 0;
    return () => (last = streams[last].below(SIZE));
  };
}

export function boardFor(seed: number) {
  const board: port.Board = [];
  port.initializeBoard(board);
  port.placeBombs(board, drawsFor(seed)());
  return board;
}

/** A whole game. A third of players are careless, and all of them sometimes repeat a move. */
export function movesFor(seed: number) {
  const random = new JavaRandom(streamSeed(BigInt(seed), -1));
  const board = boardFor(seed);
  const moves: { row: number; column: number; repeated: boolean }[] = [];
  for (;;) {
    const cell = random.below(CELLS);
    const repeated = board[cell] >= 0;
    if ((board[cell] === BOMB && seed % 3 !== 0) || (repeated && random.below(16) > 0)) continue;
    const [row, column] = [Math.floor(cell / SIZE), cell % SIZE];
    moves.push({ row, column, repeated });
    if (!port.play(board, row, column)) return { moves, won: false };
    if (port.checkVictory(board)) return { moves, won: true };
  }
}

/** No bombs, all bombs, one bomb in each place, every count of open cells, and random mixtures. */
export function generatedBoards(): port.Board[] {
  const random = new JavaRandom(2000n);
  const filled = (cell: (index: number) => number) => Array.from({ length: CELLS }, (_, index) => cell(index));
  const mixed = (bombs: number, open: number) =>
    filled(() => (random.below(100) < bombs ? BOMB : random.below(100) < open ? random.below(9) : HIDDEN));
  return [
    filled(() => HIDDEN),
    filled(() => BOMB),
    ...filled((index) => index).map((bomb) => filled((index) => (index === bomb ? BOMB : HIDDEN))),
    ...[0, 1, 52, 53, 54, 55, 64].map((open) =>
      filled((index) => (index < open ? index % 9 : index % 2 ? BOMB : HIDDEN)),
    ),
    ...[3, 10, 20, 50, 80].flatMap((bombs) => [0, 0, 20, 60, 95].map((open) => mixed(bombs, open))),
  ];
}

/** The corners, the middle of each edge, and two cells inside. */
export const CELLS_TO_TRY = [...[0, 3, 7].flatMap((row) => [0, 4, 7].map((column) => [row, column])), [6, 1]];
