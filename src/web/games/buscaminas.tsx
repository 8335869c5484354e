import { signal } from "@preact/signals";
import type { JSX } from "preact";
import { Choice } from "../controls/fields.js";
import { nameOf } from "../formats/files.js";
import { inform } from "../state/notices.js";
import { paths } from "../state/project.js";
import type { Board } from "../worker/views/board.js";
import { canPlay, GameFrame, newGame, play, playAndWait, remarks, type BoardProps } from "./game.js";
import { Minefield, type Face } from "./minefield.js";

const [HIDDEN, UNCOVERED_MINE] = [-2, 9];

const preferred = signal("buscaminas/minas/facil.inp");

const hasNoMines = ({ cells }: Board): boolean => cells.every(({ value }) => value === HIDDEN);

export function BuscaMinas({ now, board }: BoardProps): JSX.Element {
  const mineFiles = paths.value.filter((path) => path.endsWith(".inp"));
  const chosen = mineFiles.includes(preferred.value) ? preferred.value : mineFiles[0];
  const faces = board.cells.map(({ value }): Face =>
    value === UNCOVERED_MINE ? "mine" : value < 0 ? "hidden" : value,
  );
  const isEmpty = hasNoMines(board);
  const choose = (path: string): void => {
    preferred.value = path;
    if (!isEmpty || !canPlay()) void newGame();
  };
  // The program starts with no mines, so the first click names their file. Without mines, any move would win.
  const open = async (row: number, column: number): Promise<void> => {
    if (isEmpty) {
      const laid = chosen !== undefined && canPlay() ? await playAndWait(`m ${chosen}\n`) : undefined;
      if (!laid?.board) return;
      if (hasNoMines(laid.board)) return inform(`${nameOf(chosen!)} laid no mines, so the cell was not uncovered.`);
    }
    play(`d ${row} ${column}\n`);
  };
  return (
    <GameFrame
      now={now}
      title="BuscaMinas"
      message={remarks(now).findLast((line) => !line.startsWith("BUSCAMINAS"))}
      advice={
        chosen
          ? "Click a cell to uncover it. A right click or a long press flags it."
          : "There are no mines: add a .inp file, under Files."
      }
      controls={
        chosen !== undefined && (
          <Choice
            label="Mine file"
            value={chosen}
            options={mineFiles.map((path) => [path, nameOf(path)] as const)}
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
        onOpen={(row, column) => void open(row, column)}
      />
    </GameFrame>
  );
}
