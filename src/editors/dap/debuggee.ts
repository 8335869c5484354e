// A launched program. It does one job at a time, and then tells the editor what came of it.
import { showStop } from "../../console/views/stop.js";
import type { Arrival } from "../../debugger/forwards.js";
import type { Motion } from "../../debugger/motions.js";
import type { Session } from "../../debugger/session.js";
import { Complaint } from "../../program/complaint.js";
import type { Diagnostic } from "../../program/diagnostic.js";
import { formatDiagnostic } from "../../report/diagnostics.js";
import { rankedHeading } from "../../report/findings.js";
import { NO_COLOUR, painted } from "../../report/text.js";
import { Interruption, type Work } from "../../runner/work.js";
import { BreakpointLists } from "./breakpoints.js";
import { CommandLine } from "./command-line.js";
import type { Launched, LaunchRequest } from "./launch.js";
import type { Sources } from "./sources.js";
import { VariableViews } from "./variables.js";

export const THREAD = 1;
/** The editor is not told that a job as short as this ran, since it would redraw all its views at the stop. */
const BRIEF_MILLISECONDS = 300;

export interface EditorPort {
  send(event: string, body?: object): void;
  /** A job has outlasted its first slice, so other requests must be heard while it goes on. */
  onRunning(): void;
  readonly takesInvalidation: boolean;
}

export function complaintText({ message, hint }: Complaint): string {
  return hint ? `${message}\n${hint}` : message;
}

export class DapDebuggee {
  readonly session: Session;
  readonly console: CommandLine;
  readonly breakpoints: BreakpointLists;
  readonly variables: VariableViews;
  /** The fault or finding at which the run stands. */
  trouble: { readonly diagnostic: Diagnostic; readonly isFault: boolean } | undefined;
  private state: "configuring" | "stopped" | "running" | "ended" = "configuring";
  /** What the present job has come to. */
  private arrival: Arrival | undefined;
  private isPauseAsked = false;
  /** A `continue` is under way, which can be interrupted and taken up again. */
  private resumption: "impossible" | "possible" | "due" = "impossible";
  private logged = "";

  constructor(
    readonly launched: Launched,
    readonly sources: Sources,
    private readonly editor: EditorPort,
    readonly manner: Pick<LaunchRequest, "stopOnEntry" | "noDebug">,
  ) {
    const session = (this.session = launched.session);
    this.console = new CommandLine(session, launched.frontEnd);
    this.variables = new VariableViews(session);
    this.breakpoints = new BreakpointLists(session, sources, {
      announce: (reason, breakpoint) => editor.send("breakpoint", { reason, breakpoint }),
      log: (text) => (this.logged += text),
    });
    session.listeners.push((event) => {
      if (event.kind === "stopped") this.arrival = event.arrival;
      if (event.kind === "restarted") this.breakpoints.rearm();
    });
  }

  get isRunning(): boolean {
    return this.state === "running";
  }

  /** `accept` is called once it is sure to begin, and before any event. */
  async start(accept: () => void): Promise<void> {
    if (this.state !== "configuring") throw new Complaint("the program has already started");
    this.state = "stopped";
    if (this.manner.noDebug || !this.manner.stopOnEntry)
      return this.move({ kind: "continue", mayStopAtOnce: true }, accept);
    accept();
    await this.drive(this.console.execute("start"));
    this.console.screen.takeLines();
    await this.conclude("entry");
  }

  async move(motion: Motion, accept: () => void): Promise<void> {
    this.requireStopped();
    accept();
    const { session } = this;
    const isOnward = motion.kind === "continue" && !motion.isBackward;
    // As in other debuggers, to continue from a fault is to let the program die of it.
    if (isOnward && session.history.runner.ending) return this.end();
    this.state = "running";
    try {
      await (isOnward ? this.runOn(motion) : this.drive(session.move(motion)));
      this.explain(this.arrival!);
    } catch (thrown) {
      this.say(thrown instanceof Interruption ? "" : `${complaintText(Complaint.from(thrown))}\n`, "important");
      session.stop();
      this.isPauseAsked ||= thrown instanceof Interruption;
    }
    await this.conclude("step");
  }

  /** Text from the debug console: commands or, while the program runs, its input. */
  async obey(typed: string, answer: (text: string, hasSucceeded: boolean) => void): Promise<void> {
    if (this.isRunning && this.launched.type) {
      typed.split(/\r?\n/).forEach(this.launched.type);
      return answer("", true);
    }
    this.requireStopped();
    const { edits } = this.session;
    try {
      const hasSucceeded = await this.drive(this.console.execute(typed));
      answer(this.takeText().trimEnd(), hasSucceeded);
    } finally {
      await this.conclude("step", this.session.edits !== edits);
    }
  }

  async edit(work: Work<unknown>, answer: () => void): Promise<void> {
    this.requireStopped();
    const { pc } = this.session.machine;
    try {
      await this.drive(work);
      answer();
      if (this.session.machine.pc !== pc) this.session.stop({ hits: [] });
      else if (this.editor.takesInvalidation) this.invalidate();
    } finally {
      await this.conclude("goto");
    }
  }

  pause(): void {
    if (!this.isRunning) return;
    [this.isPauseAsked, this.resumption] = [true, "impossible"];
    this.launched.interrupt();
  }

  /** A motion looks for the breakpoints that there were when it began. */
  heedBreakpoints(): void {
    if (this.resumption !== "possible") return;
    this.resumption = "due";
    this.launched.interrupt();
  }

  async end(): Promise<void> {
    if (this.state === "ended") return;
    this.pause();
    this.state = "ended";
    const exitCode = this.launched.statusOf(this.session.history.runner.ending);
    await this.launched.close();
    this.editor.send("exited", { exitCode });
    this.editor.send("terminated");
  }

  private requireStopped(): void {
    if (this.state === "configuring") throw new Complaint("the program has not started yet");
    if (this.state === "ended") throw new Complaint("the program has ended");
    if (this.isRunning) throw new Complaint("the program is running", "Pause it first.");
  }

  private async runOn(first: Motion): Promise<void> {
    const { session } = this;
    for (let motion = first; ;) {
      const { steps } = session.machine;
      this.resumption = "possible";
      try {
        const { ending, findings = [] } = await this.drive(session.move(motion));
        if (!this.manner.noDebug) return;
        for (const each of findings) this.launched.report(formatDiagnostic(each, NO_COLOUR, rankedHeading(each)));
        if (ending || this.isPauseAsked) return;
      } catch (thrown) {
        if (!(thrown instanceof Interruption && this.isResumptionDue)) throw thrown;
      } finally {
        this.resumption = "impossible";
      }
      // A read that waits has already been past its breakpoint.
      if (session.machine.steps > steps) motion = { kind: "continue", mayStopAtOnce: !session.history.reading };
    }
  }

  private get isResumptionDue(): boolean {
    return this.resumption === "due";
  }

  private drive<T>(work: Work<T>): Promise<T> {
    const rest = (): void => {
      if (!this.isRunning) return;
      this.say(this.takeText());
      this.editor.onRunning();
    };
    const timer = setTimeout(() => {
      if (this.state !== "stopped") return;
      this.state = "running";
      this.editor.send("continued", { threadId: THREAD, allThreadsContinued: true });
      rest();
    }, BRIEF_MILLISECONDS);
    return this.launched.drive(work, rest).finally(() => clearTimeout(timer));
  }

  /** The editor shows where the run is. What it cannot show is said in the console's words. */
  private explain(arrival: Arrival): void {
    const { hits, ending, findings = [], isAtStart, returned } = arrival;
    const hasDetail = hits.some((hit) => hit.write ?? hit.read ?? hit.conditionError);
    if (this.manner.noDebug) {
      if (ending && ending.kind !== "exit") this.launched.report(formatDiagnostic(ending.fault, NO_COLOUR));
    } else if (ending || findings.length > 0 || isAtStart || returned || hasDetail)
      showStop(this.session, this.console.screen, arrival, false);
  }

  private async conclude(usualReason: string, hasEdited = false): Promise<void> {
    const { arrival, isRunning, isPauseAsked, session } = this;
    [this.arrival, this.isPauseAsked] = [undefined, false];
    if (this.state === "ended") return;
    this.say(this.takeText());
    this.breakpoints.announceChanges();
    this.state = "stopped";
    if (this.manner.noDebug || this.console.hasQuit || session.history.runner.ending?.kind === "exit")
      return this.end();
    if (arrival) this.trouble = troubleIn(arrival);
    if (arrival || isRunning) this.announceStop(arrival?.hits ?? [], isPauseAsked ? "pause" : usualReason);
    else if (hasEdited && this.editor.takesInvalidation) this.invalidate();
    else if (hasEdited) this.announceStop([], usualReason);
  }

  private announceStop(hits: Arrival["hits"], otherwise: string): void {
    const { trouble } = this;
    const hit = hits[0] && (hits[0].breakpoint.trigger.kind === "watchpoint" ? "data breakpoint" : "breakpoint");
    this.variables.forget();
    this.editor.send("stopped", {
      threadId: THREAD,
      allThreadsStopped: true,
      reason: trouble ? "exception" : (hit ?? otherwise),
      ...(trouble && { description: trouble.isFault ? "Paused at a fault" : "Paused at a finding" }),
      text: trouble?.diagnostic.message,
      hitBreakpointIds: hits.map(({ breakpoint }) => breakpoint.number),
    });
  }

  private invalidate(): void {
    this.editor.send("invalidated", { areas: ["variables"] });
  }

  private takeText(): string {
    const text = this.logged + painted(this.console.screen.takeLines(), NO_COLOUR);
    this.logged = "";
    return text;
  }

  private say(output: string, category = "console"): void {
    if (output !== "") this.editor.send("output", { category, output });
  }
}

function troubleIn({ ending, findings = [] }: Arrival): DapDebuggee["trouble"] {
  const fault = ending && ending.kind !== "exit" ? ending.fault : undefined;
  const diagnostic = fault ?? findings[0];
  return diagnostic && { diagnostic, isFault: fault !== undefined };
}
