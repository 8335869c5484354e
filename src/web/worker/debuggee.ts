// One program under the page's control.
import { DebugConsole } from "../../console/console.js";
import type { Motion } from "../../debugger/motions.js";
import type { Plan } from "../../debugger/plan.js";
import type { Turns } from "../../debugger/provenance.js";
import { Session, type SessionEvent, type SessionOptions } from "../../debugger/session.js";
import type { KeypadAction } from "../../machine/devices/device.js";
import { Complaint } from "../../program/complaint.js";
import type { Program } from "../../program/program.js";
import type { StyledLine } from "../../report/text.js";
import type { MemoryFiles } from "../../runner/memory-files.js";
import type { Wait, Work } from "../../runner/work.js";
import { BreakpointLink, type Standing } from "./breakpoint-link.js";
import { motionOf, noteOn, run, type Pace, type StepButton } from "./buttons.js";
import { PageDriver } from "./driver.js";
import { InputDesk } from "./input-desk.js";
import { Jobs, type Job } from "./jobs.js";
import { Models } from "./models.js";
import type { Reporter } from "./reporter.js";
import { filesFor, inputFileOf, optionsFor, seedFor, type Build } from "./sources.js";
import { boardReaderFor, type BoardReader } from "./views/board.js";
import type { Refused } from "./views/memory.js";
import { momentOf, type Activity, type Situation } from "./views/state.js";
import { setValue, why, type Why } from "./views/why.js";

const PROMPT_COLUMNS = 76;

/** What a restart replaces. */
interface Run {
  readonly input: InputDesk;
  /** Run has been pressed, so a breakpoint on the first instruction has stopped it once. */
  hasBegun: boolean;
  /** The step whose breakpoints have had their turn. Undefined from the press of Run until it takes effect. */
  metAt: number | undefined;
  /** Why the run stopped at that step. */
  note: { readonly text: string; readonly step: number } | undefined;
}

export class Debuggee {
  readonly readBoard: BoardReader | undefined;
  private readonly disk: MemoryFiles;
  private readonly options: SessionOptions & { seed: bigint };
  private readonly session: Session;
  private readonly console: DebugConsole;
  private readonly models: Models;
  private readonly driver: PageDriver;
  private readonly jobs: Jobs;
  private readonly link: BreakpointLink;
  private current!: Run;
  /** The person has pressed Run, so the run goes on whenever there is no other job. */
  private isRunning = false;
  private isClosed = false;
  /** The run has come to wait for input, and is letting the models catch up meanwhile. */
  private givesWayToCount = false;
  private haveBreakpointsChanged = false;
  private wakesAt = 0;

  constructor(
    program: Program,
    private readonly build: Build,
    private pace: Pace,
    private readonly reporter: Reporter,
  ) {
    this.readBoard = boardReaderFor(program);
    this.disk = filesFor(build);
    this.options = { ...optionsFor(build, this.disk), onNote: (note) => reporter.play(note) };
    this.session = new Session(program, this.options);
    this.link = new BreakpointLink(this.session, (changes) => reporter.page.changeBreakpoints(changes));
    this.console = new DebugConsole(this.session);
    this.console.screen.width = () => PROMPT_COLUMNS;
    this.models = new Models(this.session, this.console.models, () =>
      this.isClosed ? undefined : reporter.wanted?.models,
    );
    this.driver = new PageDriver({
      isOutputFull: () => reporter.console.isDue(this.session.history),
      supply: (wants) => !this.isClosed && this.current.input.supply(wants),
      rest: (wait) => this.rest(wait),
    });
    this.jobs = new Jobs(this.driver, {
      standing: () => this.standingJob(),
      onJobDone: (failure) => this.onJobDone(failure),
      onIdle: () => this.report(),
    });
    this.session.listeners.push((event) => this.isClosed || this.onEvent(event));
    this.beginRun();
  }

  run(): void {
    if (!this.isRunning) this.current.metAt = undefined;
    this.isRunning = true;
    this.jobs.reconsider();
  }

  pause(): void {
    this.isRunning = false;
    if (this.models.isBusy) this.models.stop();
    this.driver.interrupt();
  }

  resumeCount(): void {
    this.models.resume();
    this.refresh();
  }

  /** Whether the page's text is no longer this program's. If so it should not go on unseen. */
  setOutdated(isOutdated: boolean): void {
    this.session.isOutdated = isOutdated;
    if (isOutdated) this.pause();
  }

  step(button: StepButton): void {
    void this.move(motionOf(button, this.pace.grain, this.readBoard?.(this.session)?.range));
  }

  seek(step: number): Promise<void> {
    return this.move({ kind: "seek", step });
  }

  /** A new run, with new random draws unless the seed is fixed. */
  restart(): void {
    this.pause();
    void this.move({ kind: "seek", step: 0 }, () => {
      this.options.seed = seedFor(this.build);
      this.session.restart();
    });
  }

  /** Keys from the console or the display. If the program cannot have them, it returns why. */
  type(keys: string): string | undefined {
    return this.afterInput(this.current.input.type(keys, this.isRunning || this.driver.waitsFor !== undefined));
  }

  /** A whole move, with its line ends. It is read ahead of text left in the console, which stays there. */
  enter(text: string): string | undefined {
    return this.afterInput(this.current.input.enter(text));
  }

  pressKeypad(action: KeypadAction): string | undefined {
    const refusal = this.afterInput(this.current.input.pressKeypad(action));
    this.refresh();
    return refusal;
  }

  answer(line: string | undefined): void {
    this.afterInput(this.current.input.answer(line));
  }

  discardInput(): void {
    this.afterInput(this.current.input.discard());
  }

  setPace(pace: Pace): void {
    this.pace = pace;
    this.renewRun();
  }

  setBreakpoints(plans: readonly Plan[], isOutdated: boolean): void {
    this.session.isOutdated = isOutdated;
    this.link.follow(plans);
    this.renewRun();
  }

  breakpointStandings(): Standing[] {
    return this.link.standings();
  }

  /** Unless it may interrupt, there is no answer while other work is under way. */
  async why(
    expression: string,
    turns: Turns,
    mayInterrupt: boolean,
  ): Promise<{ moment: string; why: Why | Refused } | undefined> {
    const { session, jobs, reporter } = this;
    if (!mayInterrupt && jobs.current && jobs.current.kind !== "count") return undefined;
    let moment = "";
    const search = (): Work<Why | Refused> => {
      moment = momentOf(session, reporter.runs);
      return why(session, expression, turns);
    };
    const found = await jobs.ask("search", search, { refusal: "The search was stopped." });
    return { moment, why: found };
  }

  setValue(place: string, value: string): Promise<string> {
    return this.jobs.ask("command", () => setValue(this.session, place, value), "");
  }

  /** A line at the prompt. One that only looks lets a run go on. */
  command(line: string): Promise<StyledLine[]> {
    return this.jobs.ask("command", () => this.execute(line), []);
  }

  complete(line: string): [candidates: string[], partial: string] {
    return this.console.complete(line);
  }

  /** The page wants other things. A job that is moving will report them soon enough, unless it is asleep. */
  refresh(): void {
    if (!this.jobs.current || this.jobs.current.kind === "count") this.jobs.reconsider();
    else if (this.driver.waitsFor) this.reportWaiting();
    else if (this.wakesAt > Date.now()) this.report();
  }

  readWritten(path: string): Uint8Array<ArrayBuffer> {
    return this.disk.contentOf(path) ?? new Uint8Array();
  }

  close(): void {
    this.isClosed = true;
    this.pause();
  }

  private afterInput<T>(result: T): T {
    this.givesWayToCount = false;
    if (!this.jobs.current || this.jobs.current.kind === "count") this.jobs.reconsider();
    else this.driver.onInput();
    return result;
  }

  /** A motion chooses its breakpoints and its speed when it begins. */
  private renewRun(): void {
    if (this.jobs.current?.kind === "run") this.jobs.reconsider();
  }

  private move(motion: Motion, prepare?: () => void): Promise<void> {
    this.isRunning = false;
    const kind = motion.isBackward || motion.kind === "seek" ? "search" : "step";
    return this.jobs.ask(kind, () => this.attempt(this.session.move(motion), prepare), undefined);
  }

  private *attempt(moving: Work<unknown>, prepare?: () => void): Work<void> {
    if (this.isClosed) return;
    prepare?.();
    const { current } = this;
    const { note } = current;
    // The stop sets it again, unless the motion is cut short.
    current.note = undefined;
    try {
      yield* moving;
    } catch (error) {
      // A key can be pressed again before the page has heard that the run has ended.
      if (!(error instanceof Complaint)) throw error;
      current.note = note;
    }
  }

  private onEvent(event: SessionEvent): void {
    switch (event.kind) {
      case "restarted":
        return this.beginRun();
      case "edited":
        this.current.input.onEdit();
        return event.isDetour ? undefined : this.session.changes.mark();
      case "breakpointsChanged":
        this.haveBreakpointsChanged = true;
        return;
      case "stopped":
        this.setNote(noteOn(event.arrival));
        // A command that moves takes over from Run.
        if (this.jobs.current?.kind === "command") this.isRunning = false;
    }
  }

  private setNote(text: string): void {
    this.current.note = { text, step: this.session.machine.steps };
  }

  private standingJob(): Job | undefined {
    const { session, models, givesWayToCount } = this;
    this.givesWayToCount = false;
    if (this.isClosed) return undefined;
    if (this.isRunning && !givesWayToCount) return { kind: "run", work: () => this.goOn() };
    if (!this.isRunning && !session.timeline.isSettled)
      return { kind: "search", work: () => session.timeline.settle() };
    if (models.isDue) return { kind: "count", work: () => this.count() };
    return this.isRunning ? this.standingJob() : undefined;
  }

  /** The other views do not wait for a long count. */
  private *count(): Work<void> {
    if (this.models.isFarBehind) this.report(this.isRunning ? "waiting" : "paused");
    yield* this.models.catchUp();
  }

  private *goOn(): Work<void> {
    const { session, current } = this;
    const { steps } = session.machine;
    // Run leaves the breakpoint that it starts on. One that was interrupted just short of a breakpoint must stop there.
    current.metAt ??= !current.hasBegun && steps === 0 ? -1 : steps;
    current.hasBegun = true;
    yield* this.attempt(run(session, this.pace, steps !== current.metAt, () => this.tick()));
    this.isRunning = false;
  }

  /** Between the steps of a slow run. */
  private *tick(): Work<void> {
    if (this.isClosed) return;
    if (this.models.isDue && this.models.isFarBehind) this.report();
    yield* this.models.catchUp();
    this.report();
  }

  private *execute(line: string): Work<StyledLine[]> {
    yield* this.console.execute(line);
    const lines = this.console.screen.takeLines();
    // The page's prompt never changes, so nothing else shows that the line was kept for later.
    const isInList = this.console.isRecording && lines.length === 0;
    return isInList ? [[["faint", "Added to the list, which `end` finishes."]]] : lines;
  }

  private onJobDone(failure: unknown): void {
    this.wakesAt = 0;
    if (failure) {
      this.isRunning = false;
      this.models.stop();
      this.setNote("Internal error");
      reportError(failure);
    }
    // A hit that is ignored changes a count, and gives no event.
    this.haveBreakpointsChanged = true;
    if (!this.flush()) return;
    this.current.input.notePresent();
    if (!this.isRunning) this.session.changes.markIfMoved();
  }

  private rest(wait: Wait): Promise<void> | undefined {
    const { session, reporter } = this;
    if (!this.flush()) return undefined;
    // A slow run has sleeps of its own, in which the program's time stands still.
    this.wakesAt = wait.kind === "sleep" && wait === session.machine.halted ? Date.now() + wait.milliseconds : 0;
    const kind = this.jobs.current?.kind;
    const isReplay = session.machine.steps < session.history.frontier;
    if (this.driver.waitsFor) this.reportWaiting();
    else if (this.models.isBusy) reporter.showCounting(this.console.models.progress);
    else if (kind === "search" || (kind === "command" && isReplay)) reporter.page.showSearching();
    else reporter.glimpse(session, this.showConsole("running"), wait);
    return reporter.console.backlog;
  }

  private reportWaiting(): void {
    this.current.metAt = this.session.machine.steps;
    this.session.changes.markIfMoved();
    this.givesWayToCount = this.models.isDue && this.jobs.current?.kind === "run";
    if (this.givesWayToCount) this.jobs.reconsider();
    else this.report();
  }

  private report(
    activity: Activity = this.driver.waitsFor ? "waiting" : this.jobs.current ? "running" : "paused",
  ): void {
    if (!this.isClosed) this.reporter.report(this.session, this.showConsole(activity));
  }

  /** Brings the console to the present step, and returns what the other views need to know of it. */
  private showConsole(activity: Activity): Situation {
    const { session, reporter, models } = this;
    const { input, note } = this.current;
    input.notePresent();
    // Output would keep pushing the draft along.
    reporter.console.show(session.history, activity === "running" ? "" : input.draft);
    return {
      run: reporter.runs,
      activity,
      awaitsDevice: this.driver.waitsFor === "keyboard",
      note: note?.step === session.machine.steps ? note.text : "",
      unread: input.unread,
      written: this.disk.listWritten(),
      board: this.readBoard?.(session),
      models: models.view,
      isCountStopped: models.isStopped,
      wakesAt: this.wakesAt,
    };
  }

  /** Hands over the breakpoints if they are new. False once the page has moved on. */
  private flush(): boolean {
    if (this.isClosed) return false;
    if (this.haveBreakpointsChanged) this.link.flush();
    this.haveBreakpointsChanged = false;
    return true;
  }

  private beginRun(): void {
    this.current = {
      input: new InputDesk(this.session, inputFileOf(this.build)),
      hasBegun: false,
      metAt: undefined,
      note: undefined,
    };
    this.reporter.runs++;
  }
}
