// The bundled games, unchanged, on the real chip.
import fs from "node:fs";
import { expect, test } from "vitest";
import { assemble, Simulator } from "../../src/index.js";
import { movesFor } from "../minesweeper/boards.js";
import { mipsRun } from "../support/command.js";
import { randomSource } from "../support/random.js";

function player(path: string) {
  const source = { path, content: fs.readFileSync(path) };
  const programs = (["mips32", "r2000"] as const).map(
    (isa) => assemble(source, { isa, readFile: (name) => fs.readFileSync(name) }).program!,
  );
  return (seed: number, input: string) =>
    programs.map((program) => {
      const simulator = new Simulator(program, { seed, input });
      return { stop: simulator.run(), output: simulator.takeOutput() };
    });
}

test("Minesweeper plays the same", () => {
  const play = player("asm/minesweeper.asm");
  for (let seed = 0; seed < 20; seed++) {
    const moves = movesFor(seed).moves.map(({ row, column }) => `${row}\n${column}\n`);
    const [usual, real] = play(seed, `8\n0\n${moves.join("")}`);
    expect(usual.stop).toEqual({ kind: "exit", status: 0 });
    expect(real).toEqual(usual);
  }
});

test("the 15-puzzle plays the same", () => {
  const play = player("asm/puzzle15.asm");
  // The last column of the history is the seconds that the game took.
  const timeless = ({ stop, output }) => [stop, output.replace(/^((?: +\d+){4}) +\d+$/gm, "$1")];
  for (let seed = 0; seed < 10; seed++) {
    const { pick } = randomSource(seed);
    const keys = Array.from({ length: 30 }, () => pick(["w", "a", "s", "d", "x"])).join("");
    const [usual, real] = play(seed, `7\n60\n${keys}q\ny\n40\n${keys}q\nn\n`);
    expect(usual.output).toContain("Thanks for playing.");
    expect(timeless(real)).toEqual(timeless(usual));
  }
});

test.for(["facil", "dificil", "anillo"])("BuscaMinas plays the same with the mines of %s", async (name) => {
  const moves = ["d 1 1", "d 0 3", "d 10 1", "x", "d 5 5", "d 1 10", "d 10 10"];
  const stdin = [`m asm/buscaminas/minas/${name}.inp`, ...moves, "q", ""].join("\n");
  const [usual, real] = await Promise.all(
    ["mips32", "r2000"].map((isa) => mipsRun(["asm/buscaminas.asm", "--isa", isa], { stdin })),
  );
  expect(usual).toMatchObject({ status: 0, stdout: expect.stringMatching(/^[\d.o]{10}$/m) });
  expect(real).toEqual(usual);
});
