// What the page is showing, other than the program and its run.
import { computed, signal } from "@preact/signals";
import type { FileLine } from "../formats/project.js";
import { UNIT_WIDTHS, type MemoryRequest } from "../worker/views/memory.js";
import type { Panel } from "../worker/views/state.js";
import { showPane } from "./panes.js";
import { showFile } from "./project.js";

export type DrawerTab = "console" | "debugger" | "problems" | "breakpoints" | "why";
export type Sheet = "settings" | "help" | "share" | "goTo";

export interface MemoryChoice extends Omit<MemoryRequest, "count"> {
  readonly isGrid: boolean;
  readonly rows: number;
  readonly columns: number;
}

export const FIRST_MEMORY: MemoryChoice = { from: "", offset: 0, unit: "declared", isGrid: false, rows: 8, columns: 8 };
const LIST_ROWS = 32;

export const panel = signal<Panel>("memory");
export const drawer = signal<DrawerTab>("console");
export const sheet = signal<Sheet | undefined>(undefined);
export const memory = signal(FIRST_MEMORY);
/** The heat can be had without the profile's panel. */
export const keepsHeat = signal(false);
export const showsHeat = computed(() => keepsHeat.value || panel.value === "profile");
export const datapathKind = signal<"single-cycle" | "pipelined">("single-cycle");
const showsPipelined = computed(() => panel.value === "datapath" && datapathKind.value === "pipelined");
export const wantsModels = computed(
  () => showsHeat.value || showsPipelined.value || panel.value === "pipeline" || panel.value === "cache",
);

/** Opens a tab of the drawer, and the drawer too where it is out of view. */
export function showDrawer(name: DrawerTab): void {
  drawer.value = name;
  showPane("drawer");
}

export function memoryShape({ isGrid, rows, columns, unit }: MemoryChoice): { rows: number; columns: number } {
  return isGrid ? { rows, columns } : { rows: LIST_ROWS, columns: Math.min(8, 16 / UNIT_WIDTHS[unit]) };
}

/** A line for the editor to scroll to. With a column, the cursor and the focus go there too. */
export const revealed = signal<(FileLine & { readonly column?: number }) | undefined>(undefined);

export function reveal(place: FileLine): void {
  showFile(place.path);
  revealed.value = { path: place.path, line: place.line };
}

export function goTo(place: FileLine & { readonly column?: number }): void {
  showPane("source");
  showFile(place.path);
  revealed.value = { column: 1, ...place };
}

export interface DialogQuestion {
  readonly title: string;
  readonly text?: string;
  /** The label and first value of a field, if a name is asked for. */
  readonly field?: { readonly label: string; readonly value: string; complaint?(value: string): string | undefined };
  readonly button: string;
  readonly isDangerous?: boolean;
  answer(value: string): void;
  /** The button for a second way to go on. */
  readonly other?: string;
  /** At that button, or at Cancel. */
  decline?(how: "other" | "no"): void;
}

export const question = signal<DialogQuestion | undefined>(undefined);
