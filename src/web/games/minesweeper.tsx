import { useSignal } from "@preact/signals";
import { Eye } from "lucide-preact";
import type { JSX } from "preact";
import { IconButton } from "../controls/buttons.js";
import { GameFrame, play, remarks, type BoardProps } from "./game.js";
import { Minefield, type Face } from "./minefield.js";

const BOMB = -1;

export function Minesweeper({ now, board }: BoardProps): JSX.Element {
  const peeks = useSignal(false);
  const showsBombs = peeks.value || now.ending === "exit";
  const faces = board.cells.map(({ value }): Face =>
    value >= 0 ? value : value === BOMB && showsBombs ? "mine" : "hidden",
  );
  return (
    <GameFrame
      now={now}
      title="Minesweeper"
      message={remarks(now).at(-1)}
      advice="Click a cell to open it. A right click or a long press flags it."
      controls={
        <IconButton
          icon={Eye}
          label="Show the bombs"
          isPressed={peeks.value}
          onClick={() => (peeks.value = !peeks.value)}
        />
      }
    >
      <Minefield
        key={now.run}
        now={now}
        board={board}
        faces={faces}
        origin={0}
        onOpen={(row, column) => play(`${row}\n${column}\n`)}
      />
    </GameFrame>
  );
}
