// What a teacher writes. docs/suites.md is its manual. Version 1 must open in every later release.
import type { BotView, Displays } from "../machine/devices/device.js";
import type { Settings } from "../program/settings.js";
import type { Plot } from "../runner/script.js";
import type { Real, Value } from "../runner/values.js";

export const SUITE_VERSION = 1;

/** Every draw is recorded, so that a failing input can be shrunk without the teacher's help. */
export interface Random {
  /** From `least` to `most`, both included. It shrinks towards 0. */
  int(least: number, most: number): number;
  /** The same, in thousandths. */
  real(least: number, most: number): number;
  /** It shrinks towards the first. */
  pick<T>(items: readonly T[]): T;
  /** It shrinks towards false. */
  chance(probability: number): boolean;
  /** It shrinks by losing items, and by shrinking them. */
  list<T>(fewest: number, most: number, item: () => T): T[];
  /** All of the items. It shrinks by leaving any of them out. */
  keep<T>(items: readonly T[]): T[];
}

export interface Given {
  readonly args?: readonly Value[];
  readonly registers?: Readonly<Record<string, Value>>;
  readonly memory?: Readonly<Record<string, Value>>;
  readonly input?: string;
  readonly arguments?: readonly string[];
  readonly files?: Readonly<Record<string, string>>;
}

export interface Expected {
  /** A real is in $f0. Data is what $v0 must point to. */
  readonly returns?: Value;
  /** What each of `args` that is data holds afterwards. Null is not compared. */
  readonly args?: readonly (Value | null)[];
  readonly registers?: Readonly<Record<string, Value>>;
  readonly memory?: Readonly<Record<string, Value>>;
  readonly output?: string;
  readonly status?: number;
  readonly files?: Readonly<Record<string, string>>;
}

/** A label, a label and an offset as in `table+8`, or an address. */
export type Place = string | number;

/** What a run did, for judging it by its properties. */
export interface Outcome {
  readonly returns: number;
  readonly args: readonly Value[];
  readonly output: string;
  readonly errors: string;
  readonly status: number;
}

export interface Actual extends Outcome {
  /** By name. One such as `$f0` gives its float. */
  readonly registers: Readonly<Record<string, number>>;
  words(place: Place, count: number): number[];
  bytes(place: Place, count: number): number[];
  string(place: Place): string;
  /** These two also take a register's name. */
  float(place: Place): number;
  double(place: Place): number;
  find(shape: Shape): Found[];
  /** The colour of a unit of the bitmap display, as 0xRRGGBB. */
  pixel(x: number, y: number): number;
  /** These two need `devices` to have `lab`, or `bot`. */
  readonly displays: Displays;
  readonly bot: BotView;
}

/** What `verifyAll` is shown of each run. */
export type RunSummary = Outcome & { words(place: string, count: number): number[] };

/** An array that is known by what it holds. */
export interface Shape {
  /** Its items, in any order. */
  readonly like: readonly number[];
  /** For a table, whose rows may have unused items between them. */
  readonly columns?: number;
  /** The program may have other numbers for the values of `like`. They are matched by how common they are. */
  readonly anyCodes?: boolean;
}

/** A place in memory that fits a shape. */
export interface Found {
  readonly address: number;
  /** Of an item, and from one row to the next, in bytes. */
  readonly width: number;
  readonly rowBytes: number;
  /** How many items differed from the shape when it was found. */
  readonly misfits: number;
  /** Whether a label or a register had its address. */
  readonly isPointedAt: boolean;
  /** The program's number for each value of the shape. */
  readonly codes: Readonly<Record<number, number>>;
  /** What it holds now. */
  read(): number[];
}

/** How a turn should change an array. It leads the search for the bug, and has no part in the mark. */
export interface Spread {
  /** For messages: `board`, and "after the move (2, 3)". */
  readonly name?: string;
  readonly when?: string;
  /** The item that the turn is about. */
  readonly first?: number | undefined;
  /** For each item that changes, those that must change because of it. No others may. */
  readonly leadsTo?: Readonly<Record<number, readonly number[]>> | undefined;
}

/** Something that a turn must find out about an array, or one item of it, by a routine that returns 0 for no. */
export interface Question {
  readonly item?: number;
  readonly answer: boolean;
  /** The right answer in words: "the cell is a bomb". */
  readonly means: string;
}

/** What a turn's decision rested on. Like `Spread`, it only leads the search for the bug. */
export interface Grounds {
  readonly data?: Found;
  readonly name?: string;
  readonly questions?: readonly Question[];
}

/** A whole program, played a turn at a time. Each method runs it until it waits for input, or ends. */
export interface Game {
  /** Both return what it printed meanwhile. */
  start(given?: Pick<Given, "arguments" | "files">): string;
  type(text: string): string;
  endInput(): string;
  /** What it printed on standard error in the last turn. */
  readonly errors: string;
  readonly hasEnded: boolean;
  /** Its `--seed`. */
  readonly seed: number;
  words(label: string, count: number): number[];
  expectOutput(text: string): void;
  /** The likeliest first. */
  find(shape: Shape): Found[];
  expectWords(place: string | Found, words: readonly number[], spread?: Spread): void;
  fail(message: string, grounds?: Grounds): never;
}

export interface Grid {
  readonly columns: number;
  readonly symbols?: Readonly<Record<number, string>>;
}

/** A suite's settings hold for each case that does not have its own. */
export interface CaseSettings extends Settings<"suite"> {
  readonly runs?: number;
  /** The most instructions for one turn of `play`. */
  readonly turnSteps?: number;
  /** Shows arrays of words as a table. */
  readonly grid?: Grid;
  /** Whether white space at the ends of lines, and empty lines at the end, are ignored. */
  readonly trim?: boolean;
  /** How far a real may be from the one expected: so much or, above 1, that share of it. */
  readonly tolerance?: number;
  /** How far above $sp the fifth argument lies. */
  readonly stackArguments?: number;
  /** Whether a call may end by an exit syscall. */
  readonly mayExit?: boolean;
  /** Whether a call must restore its caller's registers. */
  readonly conventions?: boolean;
  /** Checks that count besides those of `check`, which it switches on. */
  readonly alsoCheck?: readonly string[];
  /** Whether a routine may take its arguments in an order of its own. */
  readonly anyOrder?: boolean;
  /** Instructions that the submission's own source may not use. */
  readonly forbid?: readonly string[];
  /** The teacher's program, in `data`, which is assembled with the submission. */
  readonly driver?: string;
}

export interface Case extends CaseSettings, Given, Plot {
  readonly name: string;
  readonly points?: number;
  /** Gradescope shows it only when the grades are published. */
  readonly hidden?: boolean;
  /** The routine's name, or several that it may have. Without it, the case runs the whole program. */
  readonly call?: string | readonly string[];
  /** What to call the arguments in messages. */
  readonly names?: readonly string[];

  readonly returns?: Value;
  readonly output?: string;
  readonly status?: number;
  readonly after?: Pick<Expected, "args" | "registers" | "memory" | "files">;
  /** A PNG beside the suite, or each unit's colour. A transparent unit, or one that is null, may have any. */
  readonly display?: string | ((x: number, y: number, given: Given) => number | null);
  /** What must be as the solution leaves it: any of `COMPARABLE`, registers and labels. */
  readonly compare?: readonly string[];

  /** Gives the arguments, or all that is given. */
  generate?(random: Random): readonly Value[] | Given;
  /** Gets a copy of what was generated, and may change its arrays as the routine should. */
  reference?(...given: never[]): number | string | Real | Expected | void;
  /** Each gives what is wrong, if anything is. */
  verify?(actual: Actual, given: Given): string | void;
  verifyAll?(actuals: readonly RunSummary[]): string | void;
  play?(game: Game, random: Random): void;
}

export const COMPARABLE = ["returns", "args", "memory", "output", "status", "files"];
const EXPECTATIONS = [
  "returns",
  "output",
  "status",
  "after",
  "display",
  "reference",
  "verify",
  "verifyAll",
  "play",
] as const;

export const expectsSomething = (each: Case): boolean => EXPECTATIONS.some((field) => each[field] !== undefined);

/** Such a case is played on the clock, and its program need not end. */
export const isTimed = ({ keys, frames, milliseconds }: Case): boolean =>
  (keys ?? frames ?? milliseconds) !== undefined;

export const FUNCTION_NAMES = ["generate", "reference", "verify", "verifyAll", "play", "display"] as const;
export type FunctionName = (typeof FUNCTION_NAMES)[number];

export interface Suite extends CaseSettings {
  readonly version: typeof SUITE_VERSION;
  readonly name?: string;
  /** A folder, relative to the suite, of files that submissions may include and read. */
  readonly data?: string;
  /** A folder, likewise, with the teacher's own answer. Submissions cannot read it. */
  readonly solution?: string;
  readonly cases: readonly Case[];
}
