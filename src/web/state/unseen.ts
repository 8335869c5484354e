// Whether the program has printed something while the console was out of view.
import { computed, effect, signal } from "@preact/signals";
import type { RunState } from "../worker/views/state.js";
import { isInView } from "./panes.js";
import { state } from "./run.js";
import { drawer } from "./view.js";

type Seen = Pick<RunState, "run" | "printed">;

/** How much of which run's output the person has had the chance to read. */
const seen = signal<Seen>({ run: 0, printed: 0 });

const isConsoleInView = computed(() => drawer.value === "console" && isInView("drawer"));

function isNew(now: RunState | undefined, { run, printed }: Seen): boolean {
  return now !== undefined && now.printed > (now.run === run ? printed : 0);
}

export const hasUnseenOutput = computed(() => !isConsoleInView.value && isNew(state.value, seen.value));

effect(() => {
  const now = state.value;
  // After a step back, what is printed next is new again.
  if (now && (isConsoleInView.value || !isNew(now, seen.peek()))) seen.value = now;
});
