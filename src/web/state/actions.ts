// Everything that has a key. The toolbar, the shortcuts and the help are all made from this table.
import { focusNextPart, focusOn } from "./focus.js";
import { filled, isInView, layout, paneOf, panesInView, toggleFill } from "./panes.js";
import { prefer, preferences } from "./preferences.js";
import { freshState, grain, isGoing, pause, restart, run, speed, SPEEDS, step } from "./run.js";
import { saveFiles } from "./saving.js";
import { drawer, keepsHeat, panel, sheet, showDrawer } from "./view.js";

export interface Action {
  readonly label: string;
  /** Modifiers, and then a letter or a key's name. Ctrl is also Command. */
  readonly keys: readonly string[];
  readonly isEnabled?: () => boolean;
  readonly perform: () => void | Promise<void>;
}

const canGoOn = (): boolean => !freshState.value?.ending;
const canGoBack = (): boolean => freshState.value !== undefined && freshState.value.step > freshState.value.firstStep;

function changeSpeed(by: number): void {
  speed.value = SPEEDS[SPEEDS.indexOf(speed.peek()) + by] ?? speed.peek();
}

function runOrPause(): void | Promise<void> {
  if (isGoing.peek()) return pause();
  // A phone has room for few panes, and one of them must show what the run does.
  const isDrawn = isInView("stage") && (panel.peek() === "board" || panel.peek() === "display");
  const isWatched = isInView("registers") && speed.peek() !== Infinity;
  if (layout.peek() === "phone" && !isDrawn && !isWatched) showDrawer("console");
  return run();
}

function fillWindow(): void {
  toggleFill(filled.peek() ?? paneOf(document.activeElement) ?? panesInView.peek()[0]!);
}

// prettier-ignore
export const ACTIONS = {
  run: { label: "Run or pause", keys: ["F5", "Ctrl+Enter"], perform: runOrPause },
  restart: { label: "Restart", keys: ["Shift+F5", "Ctrl+Shift+Enter"], perform: restart },
  into: { label: "Step into", keys: ["F7"], isEnabled: canGoOn, perform: () => step("into") },
  over: { label: "Step over", keys: ["F10"], isEnabled: canGoOn, perform: () => step("over") },
  out: { label: "Step out", keys: ["Shift+F7"], isEnabled: () => canGoOn() && (freshState.value?.depth ?? 0) > 0, perform: () => step("out") },
  back: { label: "Step back", keys: ["F8"], isEnabled: canGoBack, perform: () => step("back") },
  backOver: { label: "Step back over calls", keys: ["Shift+F8"], isEnabled: canGoBack, perform: () => step("backOver") },
  rewind: { label: "Run back to a breakpoint", keys: ["Ctrl+F8"], isEnabled: canGoBack, perform: () => step("rewind") },
  grain: { label: "Step by lines or by instructions", keys: ["Alt+I"], perform: () => void (grain.value = grain.peek() === "line" ? "instruction" : "line") },
  slower: { label: "Slower", keys: ["Alt+Comma"], perform: () => changeSpeed(-1) },
  faster: { label: "Faster", keys: ["Alt+Period"], perform: () => changeSpeed(1) },
  timeline: { label: "Go to the timeline", keys: ["Alt+T"], perform: () => focusOn("#timeline") },
  prompt: { label: "Go to the debugger’s prompt", keys: ["Alt+P"], perform: () => { drawer.value = "debugger"; focusOn("#prompt"); } },
  nextPane: { label: "Go to the next pane", keys: ["F6"], perform: () => focusNextPart(1) },
  previousPane: { label: "Go to the previous pane", keys: ["Shift+F6"], perform: () => focusNextPart(-1) },
  fill: { label: "Fill the window with this pane", keys: ["Alt+Z"], perform: fillWindow },
  goTo: { label: "Go to a label or file", keys: ["Ctrl+P"], perform: () => void (sheet.value = "goTo") },
  machineCode: { label: "Machine code beside the source", keys: ["Alt+M"], perform: () => prefer({ showsMachineCode: !preferences.peek().showsMachineCode }) },
  heat: { label: "Heat: how often each line has run", keys: ["Alt+H"], perform: () => void (keepsHeat.value = !keepsHeat.peek()) },
  save: { label: "Save", keys: ["Ctrl+S"], perform: saveFiles },
  help: { label: "Help", keys: ["F1"], perform: () => void (sheet.value = "help") },
} satisfies Record<string, Action>;

/** As people write it. */
export function keyText(keys: string): string {
  return keys.replace("Comma", ",").replace("Period", ".");
}

/** It runs before the editor and the console see the key. */
export function onShortcut(event: KeyboardEvent): void {
  // With Alt, a Mac types another character, so there the key's place counts.
  const key = event.altKey
    ? event.code.replace(/^Key/, "")
    : (event.key ?? "").replace(/^[a-z]$/, (letter) => letter.toUpperCase());
  const held = [(event.ctrlKey || event.metaKey) && "Ctrl", event.altKey && "Alt", event.shiftKey && "Shift"];
  const pressed = [...held.filter(Boolean), key].join("+");
  const action = Object.values<Action>(ACTIONS).find(({ keys }) => keys.includes(pressed));
  if (!action) return;
  event.preventDefault();
  event.stopPropagation();
  if (!document.querySelector("dialog:modal") && (action.isEnabled?.() ?? true)) void action.perform();
}
