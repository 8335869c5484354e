// All that can be set for a run. It is plain data, from which the library, the command, suites and the workbench each
// derive their options, validators and controls. A name, an option or a default that has been released must stay.
import { NO_DEVICES, type DeviceName } from "./devices.js";
import type { DialectName } from "./dialect.js";
import type { LayoutName } from "./layout.js";
import type { Isa } from "./program.js";

/** What a setting of each kind holds. A `choice` holds one of its own `choices`. */
interface Values {
  flag: boolean;
  count: number;
  seed: number | bigint;
  file: string;
  encoding: string;
  bitmap: string;
  words: readonly string[];
  checks: readonly string[];
  devices: readonly DeviceName[];
  definitions: Readonly<Record<string, string | number>>;
}

export type Phase = "assembling" | "running" | "checking";
type User = "library" | "suite" | "project";

export interface Setting {
  readonly kind: keyof Values | "choice";
  readonly phase: Phase;
  /** Who takes it, besides the command. */
  readonly users: readonly User[];
  /** On the command line: how it is written, and its help. */
  readonly option?: readonly [usage: string, help: string];
  /** In the workbench's dialog. */
  readonly label?: string;
  /** Each value, with its words in the dialog. The first is the default. */
  readonly choices?: Readonly<Record<string, string>>;
  /** It means nothing without this flag, so its option turns the flag on. */
  readonly needs?: "check";
}

export const SETTINGS = {
  dialect: {
    kind: "choice",
    choices: {
      default: "MARS, with additions",
      mars: "Only what MARS 4.5 takes",
      spim: "SPIM and QtSpim",
      gnu: "GNU as, gcc and clang",
    } satisfies Record<DialectName, string>,
    phase: "assembling",
    users: ["library", "suite", "project"],
    option: ["--dialect <name>", "mars takes only what MARS 4.5 takes; spim behaves as SPIM does, and gnu as GNU as"],
    label: "Dialect",
  },
  /** `r2000` is the real chip: MIPS I only, with branch and load delay slots. */
  isa: {
    kind: "choice",
    choices: { mips32: "MIPS32, as in MARS", r2000: "The real R2000" } satisfies Record<Isa, string>,
    phase: "assembling",
    users: ["library", "suite", "project"],
    option: ["--isa <name>", "r2000 is the real chip: MIPS I only, with branch and load delay slots"],
    label: "Processor",
  },
  layout: {
    kind: "choice",
    choices: {
      Default: "Default",
      CompactDataAtZero: "Compact, data at 0",
      CompactTextAtZero: "Compact, text at 0",
    } satisfies Record<LayoutName, string>,
    phase: "assembling",
    users: ["library", "project"],
    option: ["--layout <name>", "MARS's memory configuration"],
    label: "Memory",
  },
  /** Constants that override the source's `.eqv` of the same name. */
  defines: {
    kind: "definitions",
    phase: "assembling",
    users: ["library", "suite", "project"],
    option: ["-D, --define <NAME=VALUE>", "define a constant, overriding the source's .eqv"],
    label: "Constants",
  },
  delaySlots: {
    kind: "flag",
    phase: "assembling",
    users: ["library", "suite", "project"],
    option: ["--delay-slots", "run the instruction after each branch and jump"],
    label: "Branch delay slots",
  },
  encoding: {
    kind: "encoding",
    phase: "assembling",
    users: [],
    option: ["--encoding <name>", "the sources' encoding, if it is guessed wrongly"],
  },
  /** Makes the random streams that the program does not seed repeatable. */
  seed: {
    kind: "seed",
    phase: "running",
    users: ["library", "project"],
    option: ["--seed <N>", "make the random streams that the program does not seed repeatable"],
    label: "Random seed",
  },
  // The command takes them after `--`.
  arguments: { kind: "words", phase: "running", users: ["library", "project"], label: "Arguments" },
  input: {
    kind: "file",
    phase: "running",
    users: ["project"],
    option: ["--input <file>", "the program's input, in place of standard input"],
    label: "Input",
  },
  /** The run ends with a `limit` after exactly this many instructions. */
  maxSteps: {
    kind: "count",
    phase: "running",
    users: ["library", "suite"],
    option: ["--max-steps <N>", "stop after exactly N machine instructions"],
  },
  engine: {
    kind: "choice",
    choices: { auto: "Translate hot code", interpreter: "Only interpret" },
    phase: "running",
    users: ["library"],
    option: ["--engine <name>", "auto translates hot code"],
  },
  selfModifying: {
    kind: "flag",
    phase: "running",
    users: ["project"],
    option: ["--self-modifying", "let the program read and write its code, and run its data"],
    label: "Self-modifying code",
  },
  /** Without it, a run has those of its dialect, but in the workbench whichever the program uses. */
  devices: {
    kind: "devices",
    phase: "running",
    users: ["library", "suite", "project"],
    option: ["--devices <list>", "connect any of keyboard (the default), lab, bot and timer, or none"],
    label: "Devices",
  },
  /** The workbench keeps its own, which can be changed during a run. */
  bitmap: {
    kind: "bitmap",
    phase: "running",
    users: ["suite"],
    option: ["--bitmap <WxH[/UNIT][@BASE]>", "a bitmap display, such as 256x256/8@0x10008000"],
  },
  check: {
    kind: "flag",
    phase: "checking",
    users: ["suite", "project"],
    option: ["--check", "look for mistakes as it runs: unset values, broken conventions, overruns and leaks"],
    label: "Check for mistakes while running",
  },
  skippedChecks: {
    kind: "checks",
    needs: "check",
    phase: "checking",
    users: ["project"],
    option: ["--skip-check <names>", "check all but these"],
    label: "But skip",
  },
} as const satisfies Record<string, Setting>;

type Table = typeof SETTINGS;
export type SettingName = keyof Table;
type Tag = Phase | User;
type ValueOf<S extends Setting> = S["kind"] extends keyof Values ? Values[S["kind"]] : keyof S["choices"];

/** The settings that have all of these tags, such as `Settings<"suite" | "assembling">`. With none, every setting. */
export type Settings<Tags extends Tag = never> = {
  readonly [
    Name in keyof Table as [Tags] extends [Table[Name]["phase"] | Table[Name]["users"][number]] ? Name : never
  ]?: ValueOf<Table[Name]> | undefined;
};

const isSettingName = (name: string): name is SettingName => name in SETTINGS;

const ENTRIES = Object.keys(SETTINGS)
  .filter(isSettingName)
  .map((name): [SettingName, Setting] => [name, SETTINGS[name]]);

export function entriesOf(...tags: Tag[]): [SettingName, Setting][] {
  return ENTRIES.filter(([, { phase, users }]) =>
    tags.every((tag) => tag === phase || users.some((user) => user === tag)),
  );
}

/** Copies only the settings that have all of these tags, from an object that may hold much else. */
export function partOf<Tags extends Tag>(all: NoInfer<Settings<Tags>>, ...tags: Tags[]): Settings<Tags> {
  const entries: unknown[][] = entriesOf(...tags).map(([name]) => [name, Reflect.get(all, name)]);
  return Object.fromEntries(entries);
}

export const choicesOf = ({ choices = {} }: Setting): string[] => Object.keys(choices);

/** The word that gives a setting on the command line, such as `--isa`. */
export const flagOf = ({ option }: Setting): string | undefined => option?.[0].split(/,? /)[0];

export function seedOf(text: string): bigint | undefined {
  return /^(?:-?\d+|0x[\da-f]+)$/i.test(text) ? BigInt(text) : undefined;
}

/** The words of a command that asks for these settings, leaving out those at their defaults. */
export function commandWords(settings: Settings): string[] {
  const inOrder = [...entriesOf("checking"), ...entriesOf("assembling"), ...entriesOf("running")];
  return inOrder.flatMap(([name, setting]) => {
    const [option, value] = [flagOf(setting), settings[name]];
    if (option === undefined || value === undefined || value === false || value === choicesOf(setting)[0]) return [];
    if (value === true) return [option];
    if (name === "devices") return [option, settings.devices!.join(",") || NO_DEVICES];
    if (Array.isArray(value)) return value.length > 0 ? [option, value.join(",")] : [];
    if (typeof value === "object") return Object.entries(value).flatMap((pair) => [option, pair.join("=")]);
    return [option, String(value)];
  });
}
