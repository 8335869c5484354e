import {
  ArrowDownToDot,
  ArrowUpFromDot,
  CircleHelp,
  Link,
  Moon,
  Pause,
  Play,
  RedoDot,
  Rewind,
  RotateCcw,
  Settings2,
  Sun,
  UndoDot,
  Volume2,
  VolumeX,
} from "lucide-preact";
import type { JSX } from "preact";
import { ActionButton, IconButton } from "../controls/buttons.js";
import { ACTIONS } from "../state/actions.js";
import { prefer, preferences, theme } from "../state/preferences.js";
import { isGoing } from "../state/run.js";
import { hasPlayed, toggleMute } from "../state/sound.js";
import { sheet } from "../state/view.js";
import { PaceChoice } from "./pace.js";
import { ProgramsMenu } from "./programs.js";

export function Toolbar(): JSX.Element {
  const isDark = theme.value === "dark";
  const { isMuted } = preferences.value;
  return (
    <header class="toolbar" data-pane>
      <h1>
        <img src="icon.svg" alt="" width={22} height={22} />
        <span>mips-run</span>
      </h1>
      <ProgramsMenu />
      <div class="transport" role="group" aria-label="Run and step">
        <button
          type="button"
          class="primary run"
          data-first
          title={`${ACTIONS.run.label} (F5)`}
          aria-keyshortcuts="F5"
          onClick={() => void ACTIONS.run.perform()}
        >
          {isGoing.value ? <Pause size={15} /> : <Play size={15} />}
          {isGoing.value ? "Pause" : "Run"}
        </button>
        <ActionButton icon={RotateCcw} action={ACTIONS.restart} />
        <span class="rule" />
        <ActionButton icon={Rewind} action={ACTIONS.rewind} />
        <ActionButton icon={UndoDot} caption="Back" action={ACTIONS.back} />
        <ActionButton icon={ArrowDownToDot} caption="Into" action={ACTIONS.into} />
        <ActionButton icon={RedoDot} caption="Over" action={ACTIONS.over} />
        <ActionButton icon={ArrowUpFromDot} caption="Out" action={ACTIONS.out} />
        <span class="rule" />
        <PaceChoice />
      </div>
      <div class="group end">
        {hasPlayed.value && (
          <IconButton icon={isMuted ? VolumeX : Volume2} label="Mute" isPressed={isMuted} onClick={toggleMute} />
        )}
        <IconButton icon={Link} label="Share a link" onClick={() => (sheet.value = "share")} />
        <IconButton icon={Settings2} label="Settings" onClick={() => (sheet.value = "settings")} />
        <IconButton
          icon={isDark ? Sun : Moon}
          label={isDark ? "Light theme" : "Dark theme"}
          onClick={() => prefer({ theme: isDark ? "light" : "dark" })}
        />
        <ActionButton icon={CircleHelp} action={ACTIONS.help} />
      </div>
    </header>
  );
}
