// All that the page shows of a run, at one moment.
import { ownAddress, runningRoutine } from "../../../debugger/frames.js";
import type { Session } from "../../../debugger/session.js";
import { routineName } from "../../../console/views/stop.js";
import { hex } from "../../../isa/hex.js";
import { BAD_ADDRESS, EPC, FLOAT, V0 } from "../../../isa/registers.js";
import { passageIn, type Passage } from "../../../models/datapath/passage.js";
import type { Transcript } from "../../../runner/history/transcript.js";
import type { WrittenFile } from "../../../runner/memory-files.js";
import type { Dialog } from "../../../syscalls/service.js";
import { serviceNumbered } from "../../../syscalls/table.js";
import type { BitmapSettings, ModelSettings, FileLine } from "../../formats/project.js";
import type { ModelsView } from "../models.js";
import { problemOf, type Problem } from "../../../language/problems.js";
import type { Board } from "./board.js";
import { assemblyPlaceAt, codeView, fileLineAt, type InstructionRow } from "./code.js";
import { deviceUse, deviceView, type BenchDevice, type DeviceUse, type ShownRegister } from "./devices.js";
import { memoryView, type MemoryCell, type MemoryRequest, type Refused } from "./memory.js";
import { stackView, type StackView } from "./stack.js";

const LONGEST_SAID = 4096;

export type Panel =
  "board" | "display" | "devices" | "memory" | "stack" | "code" | "datapath" | "pipeline" | "cache" | "profile";

/** What is on the screen. Nothing else is worked out. */
export interface Wanted {
  readonly panel: Panel;
  readonly memory: MemoryRequest;
  readonly bitmap: BitmapSettings;
  readonly models: ModelSettings | undefined;
}

/** `waiting` is for input. */
export type Activity = "paused" | "running" | "waiting";

/** What the session itself does not know. */
export interface Situation {
  /** Counts the runs, so that the page can tell a new one. */
  readonly run: number;
  readonly activity: Activity;
  /** What it waits for is a device's key, and no syscall's input. */
  readonly awaitsDevice: boolean;
  /** Why it stopped. */
  readonly note: string;
  /** The start of the input that has been given, and that the program has yet to read. */
  readonly unread: string;
  readonly written: readonly WrittenFile[];
  readonly board: Board | undefined;
  /** It lags behind a run at full speed. */
  readonly models: ModelsView | undefined;
  /** Pause has stopped the models short of this step. */
  readonly isCountStopped: boolean;
  /** When the sleep that the program is in will end, by `Date.now`. Otherwise 0. */
  readonly wakesAt: number;
}

export interface RunState extends Situation {
  /** It differs whenever the machine may. */
  readonly moment: string;
  readonly step: number;
  readonly firstStep: number;
  readonly frontier: number;
  readonly seed: string;
  readonly ending: "exit" | "fault" | undefined;
  /** How many bytes the console has had, up to this step. */
  readonly printed: number;
  /** The end of what the program has printed since it was last given input, as of this step. */
  readonly said: string;
  /** The fault, and then what the checks have found, the latest first. */
  readonly problems: readonly Problem[];
  readonly pc: number;
  readonly place: FileLine | undefined;
  /** Where `place` is in C, the statement of the compiler's assembly. */
  readonly assemblyPlace: FileLine | undefined;
  readonly routine: string;
  readonly depth: number;
  readonly registers: Int32Array;
  readonly changed: readonly boolean[];
  /** The label that each register for addresses points at or into. */
  readonly pointees: readonly (string | undefined)[];
  /** By the number of the breakpoint. */
  readonly hits: Readonly<Record<number, number>>;
  readonly dialog: Dialog | undefined;
  readonly devices: readonly ShownRegister[] | undefined;
  readonly deviceUse: DeviceUse;
  readonly bench: readonly BenchDevice[] | undefined;
  readonly memory: readonly MemoryCell[] | Refused | undefined;
  /** Settings that seem to suit the program better than the display's present ones. */
  readonly bitmapOffer?: BitmapSettings | undefined;
  /** It looks like a game, but has no display set up, and the Memory tab is still in front. */
  readonly seemsToDraw?: boolean;
  readonly passage: Passage | undefined;
  readonly stack: StackView | undefined;
  readonly code: readonly InstructionRow[] | undefined;
}

function saidIn(transcript: Transcript): string {
  const decoder = new TextDecoder();
  const chunks = transcript.after(Math.max(transcript.inputAt, transcript.length - LONGEST_SAID));
  return chunks.map(({ bytes }) => decoder.decode(bytes, { stream: true })).join("");
}

/** Of the next instruction, or of the one that failed. */
function nextPassage({ machine, timeline: { next }, map }: Session): Passage | undefined {
  return next && passageIn(machine, next, (address) => map.nameOf(address) ?? hex(address));
}

export function momentOf({ machine, history, edits }: Session, run: number): string {
  return [run, edits, machine.steps, history.runner.ending?.kind].join(" ");
}

export function stateOf(session: Session, situation: Situation, wanted: Wanted | undefined): RunState {
  const { machine, history, changes, map } = session;
  const { layout } = machine.program;
  const { ending } = history.runner;
  const registers = machine.registers.map((value, slot) => machine.unhandled?.get(slot) ?? value);
  const findings = session.timeline.checks?.findings ?? [];
  const panel = wanted?.panel;
  const isAtDialog = situation.activity === "waiting" && history.runner.system.dialogIsOpen;
  return {
    ...situation,
    note: ending?.kind === "exit" ? `Ended with status ${ending.status}` : situation.note,
    printed: history.transcript!.length,
    said: saidIn(history.transcript!),
    moment: momentOf(session, situation.run),
    step: machine.steps,
    firstStep: history.firstStep,
    frontier: history.frontier,
    seed: String(history.runner.system.seed),
    ending: ending && (ending.kind === "exit" ? "exit" : "fault"),
    problems: [...(ending && ending.kind !== "exit" ? [ending.fault] : []), ...findings.toReversed()].map(problemOf),
    pc: machine.pc,
    place: ending?.kind === "exit" ? undefined : fileLineAt(session, ownAddress(session.timeline)),
    assemblyPlace: ending?.kind === "exit" ? undefined : assemblyPlaceAt(session, session.timeline.address),
    routine: routineName(session, runningRoutine(session.timeline)),
    depth: machine.calls.depth,
    registers,
    changed: Array.from(registers, (_, slot) => changes.includesRegister(slot)),
    // In the compact layouts, every small number would pass for an address.
    pointees: Array.from(registers, (value, slot) =>
      layout.name === "Default" && (slot < FLOAT || slot === EPC || slot === BAD_ADDRESS)
        ? map.nameOf(value)
        : undefined,
    ),
    hits: Object.fromEntries(session.breakpoints.all.map(({ number, hits }) => [number, hits])),
    dialog: isAtDialog ? serviceNumbered(registers[V0]!)?.dialog?.(machine) : undefined,
    devices: panel === "display" ? deviceView(session, "keyboard").registers : undefined,
    deviceUse: deviceUse(session),
    bench: panel === "devices" ? deviceUse(session).shown.map((name) => deviceView(session, name)) : undefined,
    memory: wanted && panel === "memory" ? memoryView(session, wanted.memory) : undefined,
    passage: panel === "datapath" ? nextPassage(session) : undefined,
    stack: panel === "stack" ? stackView(session) : undefined,
    code: panel === "code" ? codeView(session) : undefined,
  };
}
