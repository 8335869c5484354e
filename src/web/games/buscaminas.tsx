import { signal } from "@preact/signals";
import type { JSX } from "preact";
import { Choice } from "../controls/fields.js";
import { nameOf } from "../formats/files.js";
import { files } from "../state/project.js";
import { canPlay, Game, newGame, play, remarks, type BoardProps } from "./game.js";
import { Minefield, type Face } from "./minefield.js";

const [HIDDEN, UNCOVERED_MINE] = [-2, 9];

const preferred = signal("buscaminas/minas/facil.inp");

export function BuscaMinas({ now, board }: BoardProps): JSX.Element {
  const paths = files.value.map(({ path }) => path).filter((path) => path.endsWith(".inp"));
  const chosen = paths.includes(preferred.value) ? preferred.value : paths[0];
  const faces = board.cells.map(({ value = 0 }): Face =>
    value === UNCOVERED_MINE ? "mine" : value < 0 ? "hidden" : value,
  );
  const isEmpty = board.cells.every(({ value }) => value === HIDDEN);
  const choose = (path: string): void => {
    preferred.value = path;
    if (!isEmpty || !canPlay()) void newGame();
  };
  // The program starts with no mines, so the first click names the file too.
  const laying = chosen !== undefined && isEmpty ? `m ${chosen}\n` : "";
  return (
    <Game
      now={now}
      title="BuscaMinas"
      message={remarks(now).findLast((line) => !line.startsWith("BUSCAMINAS"))}
      advice={
        chosen
          ? "Click a cell to uncover it, or right-click to flag it."
          : "There are no mines: add a .inp file, under Files."
      }
      controls={
        chosen !== undefined && (
          <Choice
            label="Mine file"
            value={chosen}
            options={paths.map((path) => [path, nameOf(path)] as const)}
            onChange={choose}
          />
        )
      }
    >
      <Minefield
        key={now.run}
        now={now}
        board={board}
        faces={faces}
        origin={1}
        onOpen={(row, column) => play(`${laying}d ${row} ${column}\n`)}
      />
    </Game>
  );
}
