// The run, as the page knows it. The worker has the machine; this has its latest state, and asks for the next.
import { batch, computed, effect, signal } from "@preact/signals";
import { proxy } from "comlink";
import type { Grain } from "../../debugger/motions.js";
import type { Problem } from "../../language/problems.js";
import type { KeypadAction } from "../../machine/devices/device.js";
import type { DeviceName } from "../../program/devices.js";
import type { StyledLine } from "../../report/text.js";
import { lineAfter } from "../formats/breakpoints.js";
import type { FileLine } from "../formats/project.js";
import type { StepButton } from "../worker/buttons.js";
import type { Page } from "../worker/page.js";
import type { Build } from "../worker/sources.js";
import type { RunState } from "../worker/views/state.js";
import { analyseNow, analysis, build } from "./analysis.js";
import { inform } from "./notices.js";
import { isInView, showPane } from "./panes.js";
import { bitmap, breakpoints, models, record, shownFile } from "./project.js";
import { draw, frame, print } from "./screens.js";
import { play, silence } from "./sound.js";
import { focusOn } from "./focus.js";
import { drawer, memory, memoryShape, panel, reveal, showDrawer, wantsModels } from "./view.js";
import { machine, request, whenDecodable } from "./workers.js";

/** Lines or instructions a second. */
export const SPEEDS = [1, 2, 5, 10, 30, 100, 300, 1000, 10_000, 100_000, Infinity];
const FASTEST_FOLLOWED = 100;
const SEARCH_MILLISECONDS = 400;
const MOST_LOGGED = 200;

export const state = signal<RunState | undefined>(undefined);
/** The machine has been going through the past for long enough to say so. */
export const isSearching = signal(false);
/** How much of a long run the models have counted, from 0 to 1, while they are at it. */
export const counting = signal<number | undefined>(undefined);
export const speed = signal(Infinity);
export const grain = signal<Grain>("line");
/** What was typed at the prompt, and the answers. */
export const log = signal<readonly (string | readonly StyledLine[])[]>([]);
const loaded = signal<Build | undefined>(undefined);

/** The text or the settings have changed since the program was loaded. */
export const isStale = computed(
  () => loaded.value !== build.value && JSON.stringify(loaded.value) !== JSON.stringify(build.value),
);
/** The run, unless it is of an earlier text. */
export const freshState = computed(() => (isStale.value ? undefined : state.value));
export const isGoing = computed(
  () =>
    !isStale.value &&
    (isSearching.value || counting.value !== undefined || (state.value?.activity ?? "paused") !== "paused"),
);
export const isInThePast = computed(() => state.value !== undefined && state.value.step < state.value.frontier);

/** Where a line of the running program is, after any edits since it was loaded. */
export function placeNow(place: FileLine): FileLine {
  return { path: place.path, line: lineAfter(place, loaded.value?.files ?? [], build.value.files) };
}

const runProblemsText = computed(() => JSON.stringify(freshState.value?.problems ?? []));
/** Faults and findings. It is a new array only when they differ. */
export const runProblems = computed<readonly Problem[]>(() => JSON.parse(runProblemsText.value));
/** Where a checked run and lint find the same mistake, the run's account has the values. */
export const problems = computed(() => {
  const keyOf = ({ code, range }: Problem): string => `${code} ${range?.path} ${range?.line}`;
  const seen = new Set(runProblems.value.map(keyOf));
  return [...runProblems.value, ...(analysis.value?.problems ?? []).filter((each) => !seen.has(keyOf(each)))];
});

/**
 * A game waits for input after every move, and must not then take the editor away from what is being read. So only the
 * first wait is followed, in a run later than this one.
 */
let followsWaitAfter = Infinity;
let searchTimer: ReturnType<typeof setTimeout> | undefined;
let countTimer: ReturnType<typeof setTimeout> | undefined;
let counted = 0;

/** A short count is over before it is shown. */
function showCounting(progress: number): void {
  counted = progress;
  if (counting.peek() !== undefined) counting.value = progress;
  countTimer ??= setTimeout(() => (counting.value = counted), SEARCH_MILLISECONDS);
}

/** A program's dialog takes the focus away with it. The next dialog, or the person, may have claimed it since. */
function refocusDisplay(): void {
  requestAnimationFrame(() => {
    if (document.activeElement === document.body) document.querySelector<HTMLElement>("#bitmap")?.focus();
  });
}

const KEYPAD = '.keypad [tabindex="0"]';

/** The answer must not be typed into the source. The board, the display and the keypad take keys themselves. */
function offerConsole(now: RunState): void {
  if ((panel.peek() === "board" && isInView("stage")) || isStale.peek()) return;
  drawer.value = "console";
  if (panel.peek() === "devices" && now.awaitsDevice && now.deviceUse.hasKeypad && isInView("stage")) {
    if (!document.activeElement?.closest(".keypad")) focusOn(KEYPAD);
  } else focusOn(panel.peek() === "display" ? "#bitmap" : ".console textarea");
}

function waitsForKeys(now: RunState | undefined): boolean {
  return now?.activity === "waiting" && !now.dialog;
}

/** Those that the Devices tab has something to say of. */
export function wantedDevices(now: RunState | undefined): DeviceName[] {
  return now ? [...now.deviceUse.shown, ...now.deviceUse.missing] : [];
}

/** Of the program that is loaded. Each opens its view once, so that a restart leaves the person's own choice alone. */
const introduced = new Set<DeviceName>();

/** A picture or a board is more likely to be what is being watched, unless a device is missing. */
function introduceDevices(next: RunState): void {
  const news = wantedDevices(next).filter((name) => !introduced.has(name));
  if (news.length === 0 || next.frontier === 0) return;
  for (const name of news) introduced.add(name);
  if (next.deviceUse.missing.length === 0 && (panel.peek() === "display" || panel.peek() === "board")) return;
  panel.value = "devices";
  showPane("stage");
}

/** Once for each program, however it is edited, since Memory may be a choice too. */
let displayIntroducedFor: string | undefined;

function introduceDisplay({ seemsToDraw, activity }: RunState): void {
  if (!seemsToDraw || displayIntroducedFor === record.peek().id || panel.peek() !== "memory") return;
  displayIntroducedFor = record.peek().id;
  panel.value = "display";
  showPane("stage");
  if (activity !== "paused" && !isStale.peek()) focusOn("#bitmap");
}

/** When a running program begins to scan the keypad, typing must not go into its source. */
function offerKeypad(next: RunState, before: RunState | undefined): void {
  const isScanned = (now: RunState | undefined): boolean => now?.bench !== undefined && now.deviceUse.hasKeypad;
  const isNew = !isScanned(before) || before?.activity === "paused" || before?.dialog !== undefined;
  const isChoosingTab = document.activeElement?.closest('[role="tablist"]');
  const takesKeys = next.activity === "running" || next.awaitsDevice;
  if (takesKeys && isScanned(next) && isNew && !isChoosingTab && !isStale.peek() && isInView("stage")) focusOn(KEYPAD);
}

function show(next: RunState | undefined): void {
  const before = state.peek();
  if (!next || (before && (next.run !== before.run || next.step < before.step))) silence();
  clearTimeout(searchTimer);
  clearTimeout(countTimer);
  searchTimer = countTimer = undefined;
  batch(() => {
    [state.value, isSearching.value, counting.value] = [next, false, undefined];
    if (!next) frame.value = undefined;
    // One that is met again, on the way back through the run, leaves the drawer as it is.
    const isNewGround = next?.run !== before?.run || next?.frontier !== before?.frontier || before?.step === next?.step;
    if (next && isNewGround && next.problems.length > (before?.problems.length ?? 0) && drawer.peek() !== "debugger")
      showDrawer("problems");
  });
  if (next) introduceDevices(next);
  if (next) introduceDisplay(next);
  if (next) offerKeypad(next, before);
  if (next && waitsForKeys(next) && !waitsForKeys(before)) offerConsole(next);
  else if (before?.dialog && !next?.dialog) refocusDisplay();
  if (!next?.place || isStale.peek()) return;
  const hasMoved =
    (["run", "step", "activity"] as const).some((key) => next[key] !== before?.[key]) &&
    (next.frontier > 0 || next.note !== "");
  const follows = { paused: true, running: speed.peek() <= FASTEST_FOLLOWED, waiting: next.run > followsWaitAfter }[
    next.activity
  ];
  // Someone who has the compiler's assembly in front is following that, and not the C.
  const place = next.assemblyPlace?.path === shownFile.peek().path ? next.assemblyPlace : next.place;
  if (hasMoved && follows) reveal(place);
  if (next.activity === "waiting" && follows) followsWaitAfter = Infinity;
}

export function connect(changeBreakpoints: Page["changeBreakpoints"]): void {
  const page: Page = {
    print,
    show,
    showCounting,
    showSearching: () => void (searchTimer ??= setTimeout(() => (isSearching.value = true), SEARCH_MILLISECONDS)),
    draw,
    play,
    changeBreakpoints,
  };
  void machine.connect(proxy(page));
  effect(() => void machine.setPace({ speed: speed.value, grain: grain.value }));
  effect(() => void request("setOutdated", isStale.value));
  effect(() => {
    const { rows, columns } = memoryShape(memory.value);
    void machine.want({
      panel: panel.value,
      memory: { ...memory.value, count: rows * columns },
      bitmap: bitmap.value,
      models: wantsModels.value ? models.value : undefined,
    });
  });
  // Until a run has begun there is nothing to lose, so the machine keeps up with the text.
  effect(() => {
    const isUntouched = (state.peek()?.frontier ?? 0) === 0;
    if (analysis.value?.assembles && isStale.peek() && isUntouched) void load();
  });
}

export function load(): Promise<{ isGame: boolean } | undefined> {
  const [of, plans] = [build.peek(), breakpoints.peek()];
  const loading = whenDecodable(of, () => machine.load(of, plans));
  [loaded.value, followsWaitAfter] = [of, state.peek()?.run ?? 0];
  introduced.clear();
  return loading;
}

/** Loads the text as it now stands, if that is needed. False when it does not assemble. */
async function ready(): Promise<boolean> {
  if (freshState.peek() || (await load())) {
    if (drawer.peek() === "problems" && runProblems.peek().length === 0) drawer.value = "console";
    return true;
  }
  await analyseNow();
  showPane("source");
  showDrawer("problems");
  const first = analysis.peek()?.problems.find(({ severity }) => severity === "error");
  if (first?.range) reveal(first.range);
  return false;
}

export async function run(): Promise<void> {
  if (freshState.peek()?.ending) void request("restart");
  if (!(await ready())) return;
  if (panel.peek() === "display") focusOn("#bitmap");
  await request("run");
}

export function pause(): void {
  void request("pause");
}

export async function restart(): Promise<void> {
  await (freshState.peek() ? request("restart") : ready());
}

export async function step(button: StepButton): Promise<void> {
  if (await ready()) await request("step", button);
}

let target: number | undefined;
let seeking = Promise.resolve();

/** While the timeline is dragged, only the latest place matters. */
export function seek(to: number): Promise<void> {
  target = to;
  return (seeking = seeking.then(() => (target === to ? request("seek", to) : undefined)));
}

export function type(keys: string): void {
  void request("type", keys).then(explainRefusal);
}

/** Gives the program a whole move, with its line ends, whatever has been left half typed in the console. */
export function enter(text: string): void {
  void request("enter", text).then(explainRefusal);
}

export function pressKeypad(action: KeypadAction): void {
  void request("pressKeypad", action).then(explainRefusal);
}

function explainRefusal(refusal: string | undefined): void {
  if (refusal) inform(refusal);
}

export function writeLog(entry: string | readonly StyledLine[]): void {
  log.value = [...log.peek(), entry].slice(-MOST_LOGGED);
}

export async function command(line: string): Promise<void> {
  writeLog(line);
  // The worker knows only the text that it was last given.
  if (isStale.peek() && (await machine.startsAfresh(line))) await ready();
  writeLog((await request("command", line)) ?? [[["error", "There is no program to debug: see Problems."]]]);
}
