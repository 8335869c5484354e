// A grid of covered cells, for both games of mines.
import { useSignal } from "@preact/signals";
import { Bomb, Flag } from "lucide-preact";
import type { JSX } from "preact";
import { rove } from "../controls/roving.js";
import { canPlay, type BoardProps } from "./game.js";

/** An opened cell is its number. */
export type Face = "hidden" | "mine" | number;

interface MinefieldProps extends BoardProps {
  readonly faces: readonly Face[];
  /** The number of the first row and column. */
  readonly origin: 0 | 1;
  readonly onOpen: (row: number, column: number) => void;
}

export function Minefield({ now, board: { columns, cells }, faces, origin, onOpen }: MinefieldProps): JSX.Element {
  const rows = faces.length / columns;
  const focused = useSignal(0);
  // Flags are the player's own notes: the program knows nothing of them.
  const flags = useSignal<readonly number[]>([]);
  const toggleFlag = (event: Event, i: number): void => {
    event.preventDefault();
    flags.value = flags.value.includes(i) ? flags.value.filter((each) => each !== i) : [...flags.value, i];
  };
  const marksChanges = now.activity !== "waiting" && !now.ending && !cells.every(({ isChanged }) => isChanged);
  const numbers = (count: number): JSX.Element[] => Array.from({ length: count }, (_, i) => <span>{i + origin}</span>);
  return (
    <div class="minefield" style={{ "--rows": rows, "--columns": columns }}>
      <div class="across" aria-hidden>
        {numbers(columns)}
      </div>
      <div class="down" aria-hidden>
        {numbers(rows)}
      </div>
      <div class="cells" role="group" aria-label="Board" onKeyDown={(event) => rove(event, "button", columns)}>
        {faces.map((face, i) => {
          const [row, column] = [Math.floor(i / columns) + origin, (i % columns) + origin];
          const isFlagged = face === "hidden" && flags.value.includes(i);
          const isNew = marksChanges && cells[i]!.isChanged;
          return (
            <button
              type="button"
              class={`${typeof face === "number" ? `open count-${face}` : face} ${isNew ? "new" : ""}`}
              tabIndex={i === focused.value ? 0 : -1}
              data-first={i === focused.value || undefined}
              aria-label={`Row ${row}, column ${column}: ${isFlagged ? "flagged" : face}`}
              aria-disabled={!canPlay()}
              onFocus={() => (focused.value = i)}
              onClick={() => isFlagged || onOpen(row, column)}
              onContextMenu={(event) => toggleFlag(event, i)}
              onKeyDown={(event) => event.key === "f" && !event.ctrlKey && !event.metaKey && toggleFlag(event, i)}
            >
              {face === "mine" ? <Bomb /> : isFlagged ? <Flag /> : face === "hidden" || face === 0 ? "" : face}
            </button>
          );
        })}
      </div>
    </div>
  );
}
