import { execFileSync } from "node:child_process";
import { expect, test } from "vitest";
import * as port from "../../c-reference/minesweeper.js";
import { compileC } from "../support/command.js";
import { CELLS_TO_TRY, drawsFor, generatedBoards, movesFor } from "./boards.js";

function compile(context, ...sources: string[]) {
  const program = compileC(context, "c-reference/minesweeper.c", ...sources);
  return (numbers: number[]) =>
    execFileSync(program, { input: numbers.join(" "), encoding: "utf8", maxBuffer: 1 << 26 });
}

test("each function of the port gives the compiled C's result and board", (context) => {
  const runC = compile(context, "test/minesweeper/call-functions.c");
  const cases = generatedBoards().flatMap((board) => CELLS_TO_TRY.map(([row, column]) => ({ board, row, column })));
  const functions = [
    port.countAdjacentBombs,
    port.checkVictory,
    port.play,
    port.revealAdjacentCells,
    port.initializeBoard,
  ];
  const expected = cases.flatMap(({ board, row, column }) =>
    functions.map((apply) => {
      const copy = [...board];
      return [apply(copy, row, column) ?? 0, ...copy].join();
    }),
  );
  expect(
    runC(cases.flatMap(({ board, row, column }) => [row, column].concat(board)))
      .trimEnd()
      .split("\n"),
  ).toEqual(expected);
});

test("given the same draws and moves, the port prints the compiled C's whole game", (context) => {
  const runC = compile(context, "c-reference/main.c", "test/minesweeper/scripted-rand.c");
  for (let seed = 0; seed < 200; seed++) {
    const consumed: number[] = [];
    const noted = (next: () => number) => () => consumed[consumed.push(next()) - 1];
    const typed = [9, 9, ...movesFor(seed).moves.flatMap(({ row, column }) => [row, column])];
    const screen = port.main(
      noted(drawsFor(seed)()),
      noted(() => typed.shift()!),
    );
    expect(runC(consumed)).toBe(screen);
  }
});
