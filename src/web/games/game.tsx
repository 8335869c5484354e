// What the boards share. They hold no rules: they draw the program's memory, and type for the person.
import { effect } from "@preact/signals";
import { RotateCcw, SkipBack, SkipForward } from "lucide-preact";
import type { ComponentChildren, JSX } from "preact";
import { IconButton } from "../controls/buttons.js";
import { ACTIONS } from "../state/actions.js";
import { enter, isInThePast, isStale, restart, run, seek, state, step } from "../state/run.js";
import type { Board } from "../worker/views/board.js";
import type { RunState } from "../worker/views/state.js";

export interface BoardProps {
  readonly now: RunState;
  readonly board: Board;
}

/** The past has had its input already. */
export function canPlay(): boolean {
  return !isStale.value && !isInThePast.value && !state.value?.ending;
}

/** Run comes first, to take over from a step that is waiting for input and would stop halfway through the move. */
export function play(keys: string): void {
  if (canPlay()) void run().then(() => enter(keys));
}

/** Makes a move, and gives the state in which the program asks for the next. It gives none if the run is over by then. */
export function playAndWait(keys: string): Promise<RunState | undefined> {
  const before = state.peek()!;
  play(keys);
  return new Promise((resolve) => {
    effect(function (this: { dispose(): void }) {
      const now = state.value;
      const isOver = now?.run !== before.run || now.ending !== undefined;
      if (!isOver && (now.activity !== "waiting" || now.step <= before.step || now.unread !== before.unread)) return;
      this.dispose();
      resolve(isOver ? undefined : now);
    });
  });
}

export async function newGame(): Promise<void> {
  await restart();
  await run();
}

/** The whole lines of words that the program has printed since the last move, without its drawing of the board. */
export function remarks({ said }: RunState): string[] {
  return said
    .split("\n")
    .slice(0, -1)
    .filter((line) => /\p{L}{3}/u.test(line) && !/^[.o\d\s]*$/.test(line));
}

async function catchUp(frontier: number): Promise<void> {
  await seek(frontier);
  if (!state.peek()?.ending) await run();
}

interface GameProps {
  readonly now: RunState;
  readonly title: string;
  /** What the program has said, or else what to do. */
  readonly message: string | undefined;
  readonly advice: string;
  readonly controls?: ComponentChildren;
  /** Under the board. */
  readonly footer?: ComponentChildren;
  readonly children: ComponentChildren;
}

function Caption({ now, message, advice }: Pick<GameProps, "now" | "message" | "advice">): JSX.Element {
  const offer = (reason: string, remedy: string, act: () => Promise<void>): JSX.Element => (
    <span class="faint">
      {reason}{" "}
      <button type="button" class="link" onClick={() => void act()}>
        {remedy}
      </button>
    </span>
  );
  if (isStale.value) return offer("The program has changed.", "Start it afresh", run);
  if (now.frontier === 0) return offer("The program has yet to set up the board.", "Run it", run);
  if (isInThePast.value) return offer("This is the past.", "Return to the present", () => catchUp(now.frontier));
  return message ? <strong>{message}</strong> : <span class="faint">{advice}</span>;
}

export function GameFrame({ now, title, message, advice, controls, footer, children }: GameProps): JSX.Element {
  return (
    <div class="game column">
      <div class="bar">
        <h2>{title}</h2>
        <span class="group end">
          {controls}
          <IconButton icon={RotateCcw} caption="New game" onClick={newGame} />
        </span>
      </div>
      <div class="table">{children}</div>
      {footer}
      <p class="message" role="status">
        <Caption now={now} message={message} advice={advice} />
      </p>
      <div class="replay">
        <IconButton
          icon={SkipBack}
          caption="Previous change"
          label="Previous change to the board"
          isEnabled={ACTIONS.back.isEnabled()}
          onClick={() => step("previousChange")}
        />
        <IconButton
          icon={SkipForward}
          caption="Next change"
          label="Next change to the board"
          isEnabled={ACTIONS.into.isEnabled()}
          onClick={() => step("nextChange")}
        />
      </div>
    </div>
  );
}
