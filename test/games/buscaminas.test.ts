import { spawnSync } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import { expect, test } from "vitest";
import { Buscaminas } from "../../c-reference/buscaminas.js";
import { Choices } from "../../src/grader/choices.js";
import { buscaminas, PLAYERS, playing } from "../../suites/buscaminas.js";
import { compileC, mipsRun, ROOT, scratch, withSlip } from "../support/command.js";
import { expectToPass, failuresOf, grade } from "../support/grading.js";

const GAME = path.join(ROOT, "asm/buscaminas.asm");

function inspect(game, port) {
  game.expectWords("board", port.board);
  if (game.errors !== port.errors) game.fail(`complains ${game.errors}`);
}

test.for([
  [10, 10, { runs: 40 }],
  [11, 10, { runs: 3, check: true }],
  [1, 7, { runs: 10, check: true }],
  [9, 1, { runs: 10, dialect: "mars" }],
  [6, 13, { runs: 3, check: true, isa: "r2000" }],
] as const)("on %i by %i, the board in memory is the C's after every command: %j", ([rows, columns, settings]) => {
  const cases = Object.entries(PLAYERS).map(([name, player]) =>
    Object.assign(playing(player, { rows, columns, inspect }), { name }),
  );
  expect(expectToPass(grade({ ...settings, cases }, GAME))).toBe(6 * settings.runs);
});

test("the port prints what the compiled C prints, on both streams", (context) => {
  const program = compileC(context, "-DROWS=11", "c-reference/buscaminas.c");
  for (const [seed, player] of Object.values(PLAYERS)
    .flatMap((each) => Array.from({ length: 15 }, () => each))
    .entries()) {
    // The script is played against a stand-in, which notes what it types and what the port expects.
    const seen = { files: {}, input: "", stdout: "", stderr: "" };
    const game = {
      start: ({ files }) => (seen.files = files),
      type: (text) => (seen.input += text),
      endInput: () => {},
      expectOutput: (text) => (seen.stdout += text),
      fail: () => {},
    };
    playing(player, { rows: 11, inspect: (_, port) => (seen.stderr += port.errors) }).play!(
      game,
      Choices.seeded(BigInt(seed)),
    );
    const { stdout, stderr } = spawnSync(program, {
      cwd: scratch(context, seen.files),
      input: seen.input,
      encoding: "utf8",
    });
    expect({ stdout, stderr }).toEqual({ stdout: seen.stdout, stderr: seen.stderr });
  }
});

test("its own cases pass, with no finding and no leak", async () => {
  const words = ["test", GAME, "--check", "--inputs", "entradas", "--expected", "salidas"];
  const { status, stdout } = await mipsRun(words, { cwd: "asm/buscaminas" });
  expect([status, stdout.match(/no leaks/g)?.length]).toEqual([0, fs.readdirSync("asm/buscaminas/entradas").length]);
});

test.for([
  ["Windows line ends and byte-order marks", "\ufeffm a b.inp \r\n\r\n  d\t5   5\r\n", "\ufeff1\r\n1\t2\r\n\x1a", 0],
  ["more pairs than the count", "m a b.inp\nd 5 5", "1 1 2 3 4", 1],
  ["a huge count and a huge row", "m a b.inp\nd 99999999999 1\nd 5 5", "99999999999 1 2", 2],
  ["commands with too much or too little", "m\nd 1\nd 1 1 1\nd -1 1\nquit\nma\nD 1 1\nd 5 5", "", 7],
  ["a name longer than its buffer, and a folder", `m ${"x".repeat(3000)}\nm .\nd 5 5`, "", 2],
] as const)("it copes with %s", async ([, stdin, mines, complaints], context) => {
  const { status, stdout, stderr } = await mipsRun(["--check", GAME], {
    cwd: scratch(context, { "a b.inp": mines }),
    stdin,
  });
  const port = new Buscaminas(10, 10, { mines: complaints ? "0" : "1 1 2" });
  port.doCommand("m mines");
  expect([status, stderr.split("\n").length - 1]).toEqual([0, complaints]);
  expect(stdout).toContain(port.doCommand("d 5 5"));
});

test("it takes the largest board that it has room for, and refuses a larger", async () => {
  const size = (rows) => mipsRun([GAME, "-D", `ROWS=${rows}`, "-D", "COLUMNS=190"], { stdin: "d 1 1" });
  expect(await size(190)).toMatchObject({ status: 0, stdout: expect.stringContaining("GANASTE") });
  expect(await size(191)).toMatchObject({ status: 1, stdout: "", stderr: expect.stringContaining("36100") });
});

test("it gets full marks from the bundled suite", () => {
  expect(grade(buscaminas, GAME).score).toBe(100);
});

test.for([
  ["uncover.asm", "call_with(free, $t0)", "nop", /memory leak/],
  ["uncover.asm", "bgez    $s2, uncover_neighbour", "bgtz    $s2, uncover_neighbour", /wrong output/],
  ["commands.asm", "jal     showMines\n        li      $t0, LOST", "li $t0, LOST", /wrong output/],
  ["commands.asm", "jal     printError", "nop", /says nothing on standard error/],
  ["mines.asm", "jal     clearPlan", "nop", /wrong output/],
  ["board.asm", "bgeu    $a0, ROWS", "bgeu    $a0, 10", /wrong output/],
] as const)("the suite catches a slip in %s: %s", ([file, right, wrong, summary], context) => {
  const folder = withSlip(context, "asm", `buscaminas/${file}`, right, wrong);
  expect(failuresOf(grade({ ...buscaminas, runs: 6 }, path.join(folder, "buscaminas.asm")))[0].summary).toMatch(
    summary,
  );
});
