// Grades a whole BuscaMinas by what it prints after each command, against the port of the C.
import { Buscaminas, HIDDEN, MINE } from "../c-reference/buscaminas.js";
import type { Case, Game, Random, Suite } from "../src/grader/suite.js";

type Files = Record<string, string>;
/** Gives the commands of a game, seeing the port's state after each. */
type Player = (port: Buscaminas, random: Random) => Iterable<string>;

export interface Style {
  readonly rows?: number;
  readonly columns?: number;
  /** Is also asked after each command. */
  readonly inspect?: (game: Game, port: Buscaminas) => void;
}

const BAD_FILES: Files = {
  "empty.inp": "",
  "short.inp": "3\n1 1\n2 2\n",
  "odd.inp": "2\n1 1\n2\n",
  "words.inp": "1\nuno dos\n",
  "outside.inp": "2\n1 1\n1 999\n",
  "zero.inp": "1\n0 1\n",
};
const MISTAKES = [
  "x",
  "hola",
  "d 0 1",
  "d 1 0",
  "d 999 1",
  "d 1 999",
  "m missing.inp",
  ...Object.keys(BAD_FILES).map((name) => `m ${name}`),
];

function mineFile(random: Random, rows: number, columns: number): string {
  const cells = new Set(random.list(0, random.pick([3, 12, 30]), () => random.int(0, rows * columns - 1)));
  const numbers = [cells.size, ...[...cells].flatMap((cell) => [Math.floor(cell / columns) + 1, (cell % columns) + 1])];
  const [inPair, between] = random.pick([
    [" ", "\n"],
    [" ", " "],
    ["\t", "\r\n"],
    ["\n", " \n\n"],
  ] as const);
  return (
    numbers.map((number, i) => (i === 0 ? "" : i % 2 === 1 ? between : inPair) + number).join("") +
    random.pick(["\n", ""])
  );
}

function digAt({ board, columns }: Buscaminas, random: Random, wanted: (value: number) => boolean): string[] {
  const cells = board.flatMap((value, cell) => (wanted(value) ? cell : []));
  if (cells.length === 0) return [];
  const cell = random.pick(cells);
  return [`d ${Math.floor(cell / columns) + 1} ${(cell % columns) + 1}`];
}

function* someMoves(port: Buscaminas, random: Random): Iterable<string> {
  for (let left = random.int(0, 6); left > 0; left--) yield* digAt(port, random, (value) => value !== MINE);
}

/** Each game that is not over by then ends with `q`, or with the end of the input. */
export const PLAYERS: Record<"loading" | "uncovering" | "winning" | "losing" | "restarting" | "erring", Player> = {
  loading: function* () {
    yield* ["m a.inp", "q"];
  },
  uncovering: function* (port, random) {
    yield "m a.inp";
    yield* someMoves(port, random);
  },
  winning: function* (port, random) {
    yield "m a.inp";
    while (port.board.includes(HIDDEN)) yield* digAt(port, random, (value) => value === HIDDEN);
  },
  losing: function* (port, random) {
    yield "m a.inp";
    yield* someMoves(port, random);
    yield* digAt(port, random, (value) => value === MINE);
  },
  restarting: function* (port, random) {
    for (const name of ["a.inp", "b.inp", "a.inp"]) {
      yield `m ${name}`;
      yield* someMoves(port, random);
    }
  },
  erring: function* (port, random) {
    yield "m a.inp";
    for (const mistake of random.list(1, 6, () => random.pick(MISTAKES))) {
      yield* digAt(port, random, (value) => value === HIDDEN);
      yield mistake;
    }
  },
};

export function playing(
  player: Player,
  { rows = 10, columns = 10, inspect }: Style = {},
): Pick<Case, "play" | "defines"> {
  const play = (game: Game, random: Random): void => {
    const files = { "a.inp": mineFile(random, rows, columns), "b.inp": mineFile(random, rows, columns), ...BAD_FILES };
    const port = new Buscaminas(rows, columns, files);
    const expect = (output: string): void => {
      game.expectOutput(output);
      if (port.errors !== "" && game.errors === "") game.fail("says nothing on standard error of a wrong command");
      if (game.hasEnded !== port.isOver)
        game.fail(port.isOver ? "goes on when the game is over" : "ends before the game is over");
      inspect?.(game, port);
    };
    game.start({ files });
    expect(port.start());
    for (const command of player(port, random)) {
      game.type(`${command}\n`);
      expect(port.doCommand(command));
      if (port.isOver) return;
    }
    if (player === PLAYERS.erring) game.endInput();
    else game.type("q\n");
    expect(port.doCommand("q"));
  };
  return { play, defines: { ROWS: rows, COLUMNS: columns } };
}

export const buscaminas: Suite = {
  version: 1,
  name: "BuscaMinas",
  maxSteps: 20_000_000,
  runs: 20,
  cases: [
    { name: "m loads a mine file, and q shows everything", points: 15, ...playing(PLAYERS.loading) },
    { name: "d uncovers cells, and zeros spread", points: 20, ...playing(PLAYERS.uncovering) },
    { name: "uncovering every safe cell wins", points: 15, ...playing(PLAYERS.winning) },
    { name: "a mine loses", points: 10, ...playing(PLAYERS.losing) },
    { name: "m starts again", points: 10, ...playing(PLAYERS.restarting) },
    { name: "mistakes change nothing, and the end of input is q", points: 10, ...playing(PLAYERS.erring) },
    { name: "11 rows", points: 10, ...playing(PLAYERS.uncovering, { rows: 11 }) },
    { name: "no leaks or other findings", points: 10, check: true, runs: 5, ...playing(PLAYERS.uncovering) },
  ],
};
