// What the worker may ask of the page.
import type { Picture } from "../../machine/devices/device.js";
import type { Note } from "../../syscalls/service.js";
import type { PlanChanges } from "./breakpoint-link.js";
import type { Refused } from "./views/memory.js";
import type { RunState } from "./views/state.js";

/** Frames come unevenly. With this many sent and not yet shown, there is one for every refresh of the screen. */
export const FRAMES_IN_HAND = 3;

/** No more notes sound at once. */
export const MOST_VOICES = 32;

/** Each promise is kept once the thing is on the screen. */
export interface Page {
  /** `isAfresh` empties the console first. */
  print(text: string, isAfresh: boolean): Promise<void>;
  show(state: RunState | undefined): void;
  /** The run is going through the past, where there is nothing worth showing. The next state ends that. */
  showSearching(): void;
  /** The models have counted this much of a long run, from 0 to 1. The next state ends that. */
  showCounting(progress: number): void;
  draw(frame: Picture | Refused): Promise<void>;
  play(notes: readonly Note[]): void;
  /** A command, or a hit, has changed the breakpoints. */
  changeBreakpoints(changes: PlanChanges): void;
}
