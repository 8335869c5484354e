// Compares any folder of Minesweeper routines with the port of the C. Each check throws at the first difference.
import assert from "node:assert/strict";
import path from "node:path";
import * as port from "../../c-reference/minesweeper.js";
import { AssembledProgram } from "../../src/api/assemble.js";
import { assemble } from "../../src/assembler/assemble.js";
import { SOURCE_FILES } from "../../src/cli/node/disk.js";
import { openItem } from "../../src/cli/sources.js";
import { Simulator, type Program } from "../../src/index.js";
import { formatDiagnostics } from "../../src/report/diagnostics.js";
import { NO_COLOUR } from "../../src/report/text.js";
import { JavaRandom, streamSeed } from "../../src/syscalls/java-random.js";

const { SIZE, BOMB, HIDDEN } = port;
const CELLS = SIZE * SIZE;
/** On the heap, which no routine uses, with a margin on each side to show a stray store. */
const BOARD = 0x1010_0000;
const MARGIN = Array.from({ length: 2 * SIZE }, () => BOMB);
const KEPT = ["$s0", "$s1", "$s2", "$s3", "$s4", "$s5", "$s6", "$s7", "$fp", "$sp"];
const OTHER_NAMES = {
  initializeBoard: "inicialializeBoard",
  placeBombs: "plantBombs",
  revealAdjacentCells: "revealNeighboringCells",
};

export function load(folder: string): Program {
  const { program, diagnostics } = assemble([openItem(path.resolve(folder))], { files: SOURCE_FILES });
  assert(program, formatDiagnostics(diagnostics, NO_COLOUR));
  return new AssembledProgram(program);
}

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

/** The routines on one machine, and the port beside them. */
class Pair {
  private readonly simulator: Simulator;
  readonly draws;

  constructor(
    private readonly program: Program,
    seed: number,
    public board: port.Board,
  ) {
    this.simulator = new Simulator(program, { seed, input: "" });
    this.draws = drawsFor(seed);
    this.setBoard(board);
  }

  setBoard(board: port.Board) {
    this.board = [...board];
    this.simulator.writeWords(BOARD - 4 * MARGIN.length, [...MARGIN, ...board, ...MARGIN]);
  }

  /** `reference` changes the port's board, and returns the result if the routine has one. */
  compare(name: string, values: number[], reference: (board: port.Board) => number | void) {
    const { simulator, program, board } = this;
    const before = [...board];
    const result = reference(board);
    KEPT.slice(0, -1).forEach((register, i) => simulator.writeRegister(register, 7700 + i));
    const kept = KEPT.map((register) => simulator.readRegister(register));

    const stop = simulator.call(program.addressOf(name) === undefined ? OTHER_NAMES[name] : name, values, 1_000_000);
    const actual = {
      stop: "fault" in stop ? stop.fault.text : stop.kind,
      result: result === undefined ? undefined : simulator.readRegister("$v0"),
      memory: simulator.readWords(BOARD - 4 * MARGIN.length, CELLS + 2 * MARGIN.length).join(),
      kept: KEPT.map((register) => simulator.readRegister(register)).join(),
    };
    const expected = { stop: "returned", result, memory: [...MARGIN, ...board, ...MARGIN].join(), kept: kept.join() };
    if (JSON.stringify(actual) === JSON.stringify(expected)) return;
    const call = `${name}(${values.map((value) => (value === BOARD ? "board" : value)).join(", ")})`;
    assert.deepEqual(actual, expected, `${call} differs from the C on\n${port.printBoard(before, true)}`);
  }
}

/** Returns how many of each kind of game were played. */
export function checkGames(program: Program, count: number) {
  const tally = { wins: 0, losses: 0, repeatedMoves: 0 };
  for (let seed = 0; seed < count; seed++) {
    const pair = new Pair(
      program,
      seed,
      Array.from({ length: CELLS }, () => 99),
    );
    ROUTINES.initializeBoard(pair);
    ROUTINES.placeBombs(pair);
    const { moves, won } = movesFor(seed);
    for (const { row, column, repeated } of moves) {
      ROUTINES.play(pair, row, column);
      ROUTINES.checkVictory(pair);
      tally.repeatedMoves += Number(repeated);
    }
    tally[won ? "wins" : "losses"]++;
  }
  return tally;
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

export const ROUTINES = {
  placeBombs: (pair) => pair.compare("placeBombs", [BOARD], (board) => port.placeBombs(board, pair.draws())),
  initializeBoard: (pair) => pair.compare("initializeBoard", [BOARD], port.initializeBoard),
  checkVictory: (pair) => pair.compare("checkVictory", [BOARD], port.checkVictory),
  countAdjacentBombs: (pair, row, column) =>
    pair.compare("countAdjacentBombs", [BOARD, row, column], (board) => port.countAdjacentBombs(board, row, column)),
  revealAdjacentCells: (pair, row, column) =>
    pair.compare("revealAdjacentCells", [BOARD, row, column], (board) => port.revealAdjacentCells(board, row, column)),
  play: (pair, row, column) => pair.compare("play", [row, column, BOARD], (board) => port.play(board, row, column)),
};

/** Returns the number of calls compared. */
export function checkRoutine(program: Program, name: string) {
  const pair = new Pair(program, 0, []);
  // Ten more bombs need ten cells without one.
  const boards = generatedBoards().filter(
    (board) => name !== "placeBombs" || board.filter((cell) => cell !== BOMB).length >= port.BOMB_COUNT,
  );
  for (const board of boards) {
    for (const [row, column] of CELLS_TO_TRY) {
      pair.setBoard(board);
      ROUTINES[name](pair, row, column);
    }
  }
  return boards.length * CELLS_TO_TRY.length;
}
