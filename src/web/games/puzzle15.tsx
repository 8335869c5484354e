import { Flag } from "lucide-preact";
import type { JSX } from "preact";
import { IconButton } from "../controls/buttons.js";
import { ONE_PRESS_AT_A_TIME } from "../controls/gestures.js";
import { submitting } from "../controls/modal.js";
import { focusOn } from "../state/focus.js";
import { canPlay, GameFrame, play, remarks, type BoardProps } from "./game.js";

/** The values of the program's `phase`. */
const [BETTING, PLAYING, ASKING_AGAIN] = [0, 1, 2];
const USUAL_BET = "120";
const BET_ADVICE = "First bet on your moves, from 40 to 200.";

/** The program's key for the tile that is so many rows and columns from the gap. */
const KEY_FOR_TILE: Readonly<Record<string, string>> = { "1,0": "w", "0,1": "a", "-1,0": "s", "0,-1": "d" };
const KEY_FOR_ARROW: Readonly<Record<string, string>> = {
  ArrowUp: "w",
  ArrowLeft: "a",
  ArrowDown: "s",
  ArrowRight: "d",
};

function Tiles({ board: { cells, columns, facts } }: Pick<BoardProps, "board">): JSX.Element {
  const values = cells.map(({ value }) => value);
  const placeOf = (i: number): [row: number, column: number] => [Math.floor(i / columns), i % columns];
  const [gapRow, gapColumn] = placeOf(values.indexOf(0));
  const isPlaying = facts.phase === PLAYING && canPlay();
  const onKeyDown = (event: KeyboardEvent): void => {
    const key = KEY_FOR_ARROW[event.key] ?? /^[wasd]$/.exec(event.key)?.[0];
    if (!key || !isPlaying || event.ctrlKey || event.metaKey || event.altKey) return;
    event.preventDefault();
    play(key);
  };
  // In the order of their numbers, so that each keeps its element, and slides.
  const tiles = values
    .map((value, i) => ({ value, i }))
    .filter(({ value }) => value !== 0)
    .toSorted((a, b) => a.value - b.value);
  return (
    <div
      class="tiles"
      id="tiles"
      role="application"
      aria-label="Board. The arrow keys slide a tile into the gap"
      tabIndex={0}
      data-first
      onKeyDown={onKeyDown}
    >
      {tiles.map(({ value, i }) => {
        const [row, column] = placeOf(i);
        const key = isPlaying ? KEY_FOR_TILE[`${row - gapRow},${column - gapColumn}`] : undefined;
        return (
          <button
            key={values.indexOf(value) === i ? value : `copy ${i}`}
            type="button"
            tabIndex={-1}
            class={value === i + 1 ? "home" : ""}
            style={{ "--row": row, "--column": column }}
            aria-label={`Tile ${value}, row ${row + 1}, column ${column + 1}`}
            aria-disabled={!key}
            onClick={() => key && play(key)}
          >
            {value}
          </button>
        );
      })}
    </div>
  );
}

/** The form is about to go, and the keys should then reach the tiles. */
function reply(keys: string): void {
  focusOn("#tiles");
  play(keys);
}

function Controls({ board: { facts } }: Pick<BoardProps, "board">): JSX.Element {
  const phase = canPlay() ? facts.phase : undefined;
  if (phase === BETTING)
    return (
      <form class="score" {...ONE_PRESS_AT_A_TIME} onSubmit={submitting((bet) => reply(`${bet}\n`))}>
        <label class="field">
          Moves <input type="text" inputMode="numeric" size={3} required defaultValue={USUAL_BET} />
        </label>
        <button class="primary">Bet</button>
      </form>
    );
  return (
    <div class="score" {...ONE_PRESS_AT_A_TIME}>
      <span>
        Moves <strong>{facts.moves}</strong>
      </span>
      <span>
        Bet <strong>{facts.bet}</strong>
      </span>
      {facts.phase! >= ASKING_AGAIN && (
        <span>
          Points <strong>{facts.points}</strong>
        </span>
      )}
      {phase === PLAYING && <IconButton icon={Flag} caption="Give up" onClick={() => reply("q")} />}
      {phase === ASKING_AGAIN && (
        <button type="button" class="primary" onClick={() => reply("y")}>
          Play again
        </button>
      )}
      {phase === ASKING_AGAIN && (
        <button type="button" onClick={() => reply("n")}>
          Finish
        </button>
      )}
    </div>
  );
}

/** While the program asks for a bet, the last thing typed is either the yes that began this game, or a bet that it refused. */
function refusalOfBet({ now, board: { answers } }: BoardProps): string | undefined {
  const bet = answers.at(-1)?.trim() ?? "";
  if (now.activity !== "waiting" || /^[ys]?$/i.test(bet)) return undefined;
  return `“${bet}” was refused. ${BET_ADVICE}`;
}

export function Puzzle15({ now, board }: BoardProps): JSX.Element {
  const { phase } = board.facts;
  const advice =
    phase === PLAYING
      ? "Click a tile beside the gap, or use the arrow keys."
      : phase === BETTING
        ? `Put the tiles in order. ${BET_ADVICE}`
        : "";
  return (
    <GameFrame
      now={now}
      title="15-puzzle"
      message={phase === BETTING ? refusalOfBet({ now, board }) : remarks(now).find((line) => /[.!]$/.test(line))}
      advice={advice}
      footer={<Controls board={board} />}
    >
      <Tiles board={board} />
    </GameFrame>
  );
}
