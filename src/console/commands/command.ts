import { Complaint } from "../../program/complaint.js";
import { countOf, quote } from "../../program/diagnostic.js";
import type { SourceFile } from "../../program/source.js";
import type { ReportBlock } from "../../report/models/blocks.js";
import type { Work } from "../../runner/work.js";
import type { Breakpoint } from "../../debugger/breakpoints.js";
import { ownAddress } from "../../debugger/frames.js";
import type { LiveModels, LiveView } from "../../debugger/live-models.js";
import type { Session } from "../../debugger/session.js";
import type { PaneLayout } from "../views/layout.js";
import type { Screen } from "../views/screen.js";

/** What only some front ends have. A command that needs what is lacking says so. */
export interface FrontEnd {
  /** Whether the front end can draw `PaneLayout`'s lines above its prompt. */
  readonly hasKeyboardAndScreen?: boolean;
  readonly disk?: {
    linesOf(path: string): Iterable<string>;
    /** Chooses the input of the runs to come: a file, or what it was at first. */
    redirectInput(path: string | undefined): void;
  };
}

/** What commands work on, and what they remember for one another. */
export class Context {
  /** Shown at every stop. */
  readonly displays = new Map<number, { readonly text: string; show(): void }>();
  /** The models that are shown after every move, by the name of their command. */
  readonly followed = new Map<string, (view: LiveView) => ReportBlock[]>();
  /** Where `list` goes on. A bare line number is in this file. */
  listed: { readonly file: SourceFile; readonly first: number; readonly last: number } | undefined;
  /** Where `x` goes on, and how. */
  examined: { address?: number; letter: string; width: number } = { letter: "x", width: 4 };
  /** What Enter does. A command that moves on from where it was sets its own. */
  repeat: string | undefined;
  hasQuit = false;
  /** The arguments or the input have been changed since this run began. */
  isLaunchChanged = false;
  /** Set between `commands` and its `end`. `depth` counts the lists that are open inside it. */
  recording: { readonly breakpoints: readonly Breakpoint[]; readonly lines: string[]; depth: number } | undefined;
  /** What is left of the commands of the breakpoints that stopped the run. */
  due: string[] = [];
  /** Whether the command in hand is one of a breakpoint's. */
  isInList = false;
  /** Ctrl-C stopped a motion, and so must stop the script that it is part of. */
  wasInterrupted = false;
  /** How many files `source` is in the middle of. */
  sourceDepth = 0;

  constructor(
    readonly session: Session,
    readonly screen: Screen,
    readonly models: LiveModels,
    readonly layout: PaneLayout,
    readonly frontEnd: FrontEnd,
    /** Carries out a line as if it were typed, but throws what goes wrong. */
    readonly perform: (line: string) => Work<void>,
  ) {}
}

export interface Command {
  readonly name: string;
  /** Any start of a name will do too, if no other name shares it. */
  readonly aliases?: readonly string[];
  /** Without one, it takes nothing after its name. */
  readonly usage?: string;
  readonly summary: string;
  /** The rest of the summary, from its punctuation on, for which the list of all commands has no room. */
  readonly detail?: string;
  /** A line that `help` adds. */
  readonly note?: string;
  readonly examples?: readonly string[];
  /** Whether spaces in what follows it are kept as typed. */
  readonly isVerbatim?: true;
  /** Whether Enter does it again. */
  readonly repeats?: true;
  /** Whether it begins a new run, so that a front end with newer sources should load those first. */
  readonly startsAfresh?: true;
  /** The words that may follow it, if they are not labels and registers. */
  readonly words?: readonly string[];
  run(context: Context, text: string): Work<unknown> | void;
}

export function countIn(text: string, otherwise = 1): number {
  if (text === "") return otherwise;
  const count = countOf(text);
  if (count) return count;
  throw new Complaint(`${quote(text)} is not a count`, "A count is a whole number, 1 or more.");
}

export function isTypedByHand({ sourceDepth, isInList }: Context): boolean {
  return sourceDepth === 0 && !isInList;
}

export function currentFile({ listed, session }: Context): SourceFile | undefined {
  const { map, timeline } = session;
  return listed?.file ?? (map.lineAt(ownAddress(timeline)) ?? map.firstLine)?.file;
}

export function diskOf({ frontEnd }: Context, what: string): NonNullable<FrontEnd["disk"]> {
  if (frontEnd.disk) return frontEnd.disk;
  throw new Complaint(
    `${what} needs the disk, which this command line cannot reach`,
    "It works in a terminal, in `mips-run debug`.",
  );
}

export function splitCommand(line: string): [word: string, rest: string] {
  const [, word = "", rest = ""] = /^([\w-]+|\S*)\s*(.*)$/s.exec(line.trim())!;
  return [word, rest];
}

export function abbreviates(word: string, whole: string): boolean {
  return word !== "" && whole.startsWith(word);
}
