// Grades a whole 15-puzzle by its rules. Its boards and its words are its own, so only the numbers that it prints count.
import {
  isSolved,
  LEAST_BET,
  MOST_BET,
  MOST_GAMES,
  pointsFor,
  SIDE,
  slide,
  SLIDES,
  type Board,
} from "../c-reference/puzzle15.js";
import type { Game, Random, Suite } from "../src/grader/suite.js";
import { isSolvable, solve } from "./puzzle15-solver.js";

const UNDO: Readonly<Record<string, string>> = { w: "s", s: "w", a: "d", d: "a" };
/** Moves less bet, on each side of every change in the points. */
const MARGINS = [-11, -10, -1, 0, 1, 10, 11];

/** The lines that are just that many numbers, with any rules or bars between them. A dot is 0. */
function rowsOf(output: string, length: number): number[][] {
  const rows = output.split("\n").map((line) => line.match(/[^\s|]+/g) ?? []);
  return rows
    .filter((row) => row.length === length && row.every((word) => /^(?:\d+|\.)$/.test(word)))
    .map((row) => row.map((word) => Number(word) || 0));
}

const lastBoard = (output: string): Board => rowsOf(output, SIDE).slice(-SIDE).flat();

/** Bets, and gives the board, which may be shown before the bet or after it. */
function begin(game: Game, before: string, bet: number): Board {
  const board = lastBoard(before + game.type(`${bet}\n`));
  if (new Set(board.filter((tile) => tile < SIDE * SIDE)).size !== SIDE * SIDE)
    game.fail("does not show a board: four lines of four numbers, 1 to 15, with . for the gap");
  if (!isSolvable(board) || isSolved(board))
    game.fail(`deals a board that ${isSolved(board) ? "is solved already" : "cannot be solved"}`);
  return board;
}

/** `games` has the points, moves and bet of each. */
function expectHistory(game: Game, output: string, games: readonly (readonly number[])[]): void {
  const found = rowsOf(output, 5).slice(-games.length);
  for (const [i, expected] of games.entries()) {
    if (found[i]?.slice(0, 4).join(" ") === [i + 1, ...expected].join(" ")) continue;
    game.fail(
      `should show game ${i + 1} in its history with ${expected[0]} points, ${expected[1]} moves and a bet of ${expected[2]}`,
    );
  }
}

function sliding(game: Game, random: Random, keys: string): void {
  let [board, moves] = [begin(game, game.start(), 50), 0];
  for (const key of random.list(0, 30, () => random.pick(keys.split("")))) {
    const next = SLIDES[key.toLowerCase()] && slide(board, key.toLowerCase());
    if (next && isSolved(next)) break;
    const output = game.type(key + random.pick(["\n", "", " "]));
    const shown = lastBoard(output);
    if ((next || shown.length > 0) && shown.join() !== (next ?? board).join())
      game.fail(`shows the wrong board after the key ${key}`);
    if (!next && output.trim() === "") game.fail(`says nothing of the key ${key}, which moves no tile`);
    [board, moves] = [next ?? board, moves + (next ? 1 : 0)];
  }
  expectHistory(game, game.type("q\n"), [[0, moves, 50]]);
}

function betting(game: Game, random: Random): void {
  const refused = random.list(1, 4, () => random.pick([LEAST_BET - 1, MOST_BET + 1, 0, -50, 1000]));
  const bet = random.pick([LEAST_BET, MOST_BET, 120]);
  begin(game, game.start() + refused.map((each) => game.type(`${each}\n`)).join(""), bet);
  expectHistory(game, game.type("q\n"), [[0, 0, bet]]);
}

/** A program that is started again deals the same board, so the bet can be fitted to its solution. */
function scoring(game: Game): void {
  const solution = solve(begin(game, game.start(), LEAST_BET));
  const dither = solution[0]! + UNDO[solution[0]!];
  const keys = dither.repeat(Math.max(0, Math.ceil((LEAST_BET + 11 - solution.length) / 2))) + solution;
  for (const margin of MARGINS) {
    const bet = Math.min(MOST_BET, keys.length - margin);
    begin(game, game.start(), bet);
    expectHistory(game, game.type(keys.replace(/./g, "$&\n")), [[pointsFor(keys.length, bet), keys.length, bet]]);
  }
}

function repeating(game: Game, random: Random, count: number): void {
  const [boards, games] = [new Set<string>(), [] as number[][]];
  for (let output = game.start(); ; output = game.type(`${random.pick(["y", "s", "Y", "S"])}\n`)) {
    const bet = LEAST_BET + games.length;
    const board = begin(game, output, bet).join();
    if (boards.has(board)) game.fail(`deals a board for the second time, in game ${games.length + 1}`);
    boards.add(board);
    games.push([0, 0, bet]);
    expectHistory(game, game.type("q\n"), games);
    if (games.length === count) break;
  }
  if (count < MOST_GAMES) expectHistory(game, game.type(`${random.pick(["n", "N"])}\n`), games);
  if (!game.hasEnded)
    game.fail(count < MOST_GAMES ? "does not end when the answer is n" : "does not end after ten games");
}

export const puzzle15: Suite = {
  version: 1,
  name: "The 15-puzzle",
  maxSteps: 20_000_000,
  runs: 20,
  cases: [
    { name: "it asks until the bet is 40 to 200", points: 10, play: betting },
    { name: "w, a, s and d slide tiles", points: 25, play: (game, random) => sliding(game, random, "wasd") },
    {
      name: "capitals count, and other keys do not",
      points: 10,
      play: (game, random) => sliding(game, random, "WASDwasdxe7"),
    },
    { name: "solving it scores by the bet", points: 25, runs: 3, play: scoring },
    {
      name: "the history grows until the answer is n",
      points: 15,
      play: (game, random) => repeating(game, random, random.int(1, 4)),
    },
    {
      name: "ten games have ten boards",
      points: 15,
      runs: 5,
      play: (game, random) => repeating(game, random, MOST_GAMES),
    },
  ],
};
