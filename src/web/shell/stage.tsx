// The large pane: the board, the devices, and the views of the machine.
import { computed } from "@preact/signals";
import type { FunctionComponent, JSX } from "preact";
import { FillButton } from "../controls/fill.js";
import { Tabs } from "../controls/tabs.js";
import { BuscaMinas } from "../games/buscaminas.js";
import type { BoardProps } from "../games/game.js";
import { Minesweeper } from "../games/minesweeper.js";
import { Puzzle15 } from "../games/puzzle15.js";
import { CachePanel } from "../models/cache.js";
import { Datapath } from "../models/datapath.js";
import { PipelinePanel } from "../models/pipeline.js";
import { ProfilePanel } from "../models/profile.js";
import { CodePanel } from "../panels/code.js";
import { DevicesPanel } from "../panels/devices.js";
import { DisplayPanel } from "../panels/display.js";
import { MemoryPanel } from "../panels/memory.js";
import { Stack } from "../panels/stack.js";
import { analysis } from "../state/analysis.js";
import { state, wantedDevices } from "../state/run.js";
import { panel } from "../state/view.js";
import type { BoardGame } from "../worker/views/board.js";
import type { Panel, RunState } from "../worker/views/state.js";

const BOARDS: Readonly<Record<BoardGame, FunctionComponent<BoardProps>>> = {
  minesweeper: Minesweeper,
  buscaminas: BuscaMinas,
  puzzle15: Puzzle15,
};

function Board({ now }: { now: RunState }): JSX.Element {
  if (!now.board) return <p class="empty">No board can be drawn for this program.</p>;
  const View = BOARDS[now.board.game];
  return <View now={now} board={now.board} />;
}

const PANELS: readonly (readonly [Panel, string, FunctionComponent<{ now: RunState }>])[] = [
  ["board", "Board", Board],
  ["display", "Display", DisplayPanel],
  ["devices", "Devices", DevicesPanel],
  ["memory", "Memory", MemoryPanel],
  ["stack", "Stack", Stack],
  ["code", "Code", CodePanel],
  ["datapath", "Datapath", Datapath],
  ["pipeline", "Pipeline", PipelinePanel],
  ["cache", "Cache", CachePanel],
  ["profile", "Profile", ProfilePanel],
];

const hasBoard = computed(() => state.value?.board !== undefined || panel.value === "board");
const hasDevices = computed(() => wantedDevices(state.value).length > 0 || panel.value === "devices");

function Contents(): JSX.Element | null {
  const [, , View] = PANELS.find(([name]) => name === panel.value)!;
  if (state.value) return <View now={state.value} />;
  return analysis.value?.assembles === false ? (
    <p class="empty">The program does not assemble yet. Problems says why.</p>
  ) : null;
}

export function StagePane(): JSX.Element {
  const tabs = PANELS.filter(
    ([name]) => (name !== "board" || hasBoard.value) && (name !== "devices" || hasDevices.value),
  ).map(([name, text]) => [name, text] as const);
  return (
    <section class="pane stage" aria-label="Machine" data-pane>
      <header>
        <Tabs
          label="Views of the machine"
          controls="stage"
          tabs={tabs}
          value={panel.value}
          onChange={(name) => (panel.value = name)}
        />
        <FillButton pane="stage" />
      </header>
      <div
        class="contents column"
        id="stage"
        role="tabpanel"
        aria-label={tabs.find(([name]) => name === panel.value)?.[1]}
      >
        <Contents />
      </div>
    </section>
  );
}
