// ROUTINES=some/folder npx vitest run routines  compares another Minesweeper with the C.
import { expect, test } from "vitest";
import { checkGames, checkRoutine, load, ROUTINES } from "./harness.js";

const program = load(process.env.ROUTINES ?? "asm/minesweeper");

test.each(Object.keys(ROUTINES))(
  "%s, called alone, gives the C's result and board, and keeps $sp and the $s registers",
  (name) => {
    expect(checkRoutine(program, name)).toBeGreaterThan(900);
  },
);

test("the board is the C's after every move of 1,000 games", () => {
  const { wins, losses, repeatedMoves } = checkGames(program, 1000);
  expect(Math.min(wins, losses, repeatedMoves)).toBeGreaterThan(300);
});
