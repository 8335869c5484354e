// What the adapter needs from whoever has the disk and the terminal.
import type { FrontEnd } from "../../console/commands/command.js";
import type { Session } from "../../debugger/session.js";
import type { Ending } from "../../runner/runner.js";
import type { Work } from "../../runner/work.js";

export interface TerminalRequest {
  readonly title: string;
  readonly cwd: string;
  readonly args: string[];
  readonly env: Record<string, string>;
}

/** The editor, as a launch sees it. */
export interface Client {
  /** Into its debug console. `console` is for our own words. */
  print(category: "console" | "stdout" | "stderr", text: string): void;
  /** Undefined if it has no terminal, or is not to use it. */
  readonly runInTerminal: ((request: TerminalRequest) => Promise<void>) | undefined;
  /** The program wants what is typed there. */
  showTerminal(): void;
  /** The person has closed the program's terminal. */
  hangUp(): void;
}

export interface LaunchRequest {
  readonly program: string;
  readonly cwd?: string | undefined;
  readonly args?: readonly string[] | undefined;
  readonly stdin?: string | undefined;
  readonly stopOnEntry?: boolean | undefined;
  /** Nothing stops the run but its end. */
  readonly noDebug?: boolean | undefined;
  /** The settings of a run, as yet unchecked, among whatever else the editor sends. */
  readonly [name: string]: unknown;
}

export interface Launched {
  readonly session: Session;
  /** Where the program's relative paths start. */
  readonly folder: string;
  /** What `source` and `run < FILE` need in the debug console. */
  readonly frontEnd: FrontEnd;
  /** Gives the program a line of input. Undefined while that comes from a terminal or a file. */
  readonly type: ((line: string) => void) | undefined;
  /** `onRest` is called after each slice that leaves the work unfinished. */
  drive<T>(work: Work<T>, onRest: () => void): Promise<T>;
  interrupt(): void;
  /** Our own words, where the program's output is. */
  report(text: string): void;
  isSameFile(a: string, b: string): boolean;
  /** As a plain run would end. Without an ending, it was interrupted. */
  statusOf(ending: Ending | undefined): number;
  close(): Promise<void>;
}

/** Throws a `Complaint` if there is nothing to run. */
export type Launcher = (request: LaunchRequest, client: Client) => Promise<Launched>;
