import fs from "node:fs";
import { expect, test } from "vitest";
import * as port from "../../c-reference/minesweeper.js";
import { mipsRun } from "../support/command.js";
import { expectToPass, grade } from "../support/grading.js";
import { boardFor, drawsFor, movesFor } from "./boards.js";

const OFF_BOARD = [
  { row: 8, column: 0 },
  { row: 0, column: -1 },
];

test.for([{ runs: 1000 }, { runs: 30, check: true }, { runs: 30, check: true, isa: "r2000" }])(
  "played through its own main, the board in memory is the C's after every move, and so is the screen: %j",
  (settings) => {
    let wins = 0;
    const play = (game) => {
      const { seed } = game;
      const board = boardFor(seed);
      const moves = [...OFF_BOARD.slice(0, seed % 4), ...movesFor(seed).moves];
      let screen = game.start();
      for (const { row, column } of moves) {
        if (port.isOnBoard(row, column)) port.play(board, row, column);
        screen += game.type(`${row}\n${column}\n`);
        game.expectWords("board", board);
      }
      const typed = moves.flatMap(({ row, column }) => [row, column]);
      if (screen !== port.main(drawsFor(seed)(), () => typed.shift()!) || !game.hasEnded)
        game.fail("has another screen");
      wins += Number(screen.includes("You won"));
    };
    expect(expectToPass(grade({ ...settings, cases: [{ name: "games", play }] }, "asm/minesweeper.asm"))).toBe(
      settings.runs,
    );
    expect(Math.min(wins, settings.runs - wins)).toBeGreaterThan(settings.runs / 5);
  },
);

test.for(JSON.parse(fs.readFileSync("test/minesweeper/games.json", "utf8")))(
  "the game $name, recorded from the original under MARS, has the same screen",
  async ({ stdin, stdout }) => {
    const words = ["mars", "nc", "me", "ae2", "se3", "test/minesweeper/seeded.asm", "asm/minesweeper.asm"];
    expect(await mipsRun(words, { stdin })).toMatchObject({ status: 0, stdout });
  },
);

test("over 10,000 neighbouring seeds the bombs are evenly spread, and so is the first one", () => {
  const [bombs, firsts] = [Array.from({ length: 64 }, () => 0), Array.from({ length: 64 }, () => 0)];
  for (let seed = 0; seed < 10_000; seed++) {
    boardFor(seed).forEach((cell, i) => (bombs[i] += Number(cell === port.BOMB)));
    const draw = drawsFor(seed)();
    firsts[8 * draw() + draw()]++;
  }
  const chiSquared = (counts: number[], mean: number) =>
    counts.reduce((sum, count) => sum + (count - mean) ** 2 / mean, 0);
  // With 63 degrees of freedom, chance passes 104 once in a thousand times.
  expect(chiSquared(bombs, 100_000 / 64)).toBeLessThan(104);
  expect(chiSquared(firsts, 10_000 / 64)).toBeLessThan(104);
});
