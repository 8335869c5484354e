import fs from "node:fs";
import path from "node:path";
import { expect, test } from "vitest";
import * as port from "../../c-reference/minesweeper.js";
import { Simulator } from "../../src/index.js";
import { mipsRun, scratch } from "../support/command.js";
import { boardFor, checkRoutine, drawsFor, load, movesFor } from "./harness.js";

const program = load("asm/minesweeper.asm");

test("played through its own main, the board in memory is the C's after every move, and so is the screen", () => {
  for (let seed = 0; seed < 1000; seed++) {
    const simulator = new Simulator(program, { seed });
    const board = boardFor(seed);
    const offBoard = [
      { row: 8, column: 0 },
      { row: 0, column: -1 },
    ];
    const moves = [...offBoard.slice(0, seed % 4), ...movesFor(seed).moves];
    expect(simulator.run().kind).toBe("needsInput");
    for (const [i, { row, column }] of moves.entries()) {
      if (port.isOnBoard(row, column)) port.play(board, row, column);
      simulator.feed(`${row}\n${column}\n`);
      expect(simulator.run().kind).toBe(i === moves.length - 1 ? "exit" : "needsInput");
      expect(simulator.readWords("board", 64).join()).toBe(board.join());
    }
    const typed = moves.flatMap(({ row, column }) => [row, column]);
    expect(simulator.takeOutput()).toBe(port.main(drawsFor(seed)(), () => typed.shift()!));
  }
});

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

test.for([
  ["countAdjacentBombs", "ble     $s3, $s4", "blt     $s3, $s4"],
  ["countAdjacentBombs", "restore_context\n        jr", "addiu $sp, $sp, 36\n        jr"],
  ["checkVictory", "sle ", "slt "],
  ["initializeBoard", "$a0, BOARD_BYTES", "$a0, 260"],
  ["placeBombs", "beq     $t1, $t2, place_next", "nop"],
  ["revealAdjacentCells", "bnez    $v0, reveal_next", "j reveal_next"],
  ["play", "li      $v0, 0", "li      $v0, 1"],
])("the harness catches a slip in %s", ([name, right, wrong], context) => {
  const folder = scratch(context);
  fs.cpSync("asm/minesweeper", folder, { recursive: true });
  const file = path.join(folder, `${name}.asm`);
  fs.writeFileSync(
    file,
    fs.readFileSync(file, "utf8").replace(right, () => wrong),
  );
  expect(() => checkRoutine(load(folder), name)).toThrow(new RegExp(`^${name}\\(.*differs from the C`));
});
