// Does work against the real world, in slices short enough that output, keys and Ctrl-C are never kept waiting.
import { KEYS, type InputPiece } from "../../machine/input.js";
import type { OutputChunk, StreamName } from "../../machine/output.js";
import { isForKeyboard, type InputKind } from "../../machine/trap.js";
import { DRAWN_DEVICES } from "../../program/devices.js";
import type { Ending, Runner } from "../../runner/runner.js";
import { Slicer } from "../../runner/slicer.js";
import { Interruption, runToEnd, type Wait, type Work } from "../../runner/work.js";
import { deviceAdviser } from "./device-advice.js";
import type { InputListener, InputSource, StandardInput } from "./standard-input.js";
import { isLost, paletteFor, write, writeExactly } from "./streams.js";

const SLICE_MILLISECONDS = 15;
/** How long a poll of the keyboard waits for a pipe, so that keys already on their way are not missed. */
const PIPE_GRACE_MILLISECONDS = 200;

/**
 * How long a program may go on printing when its output has nowhere to go. One that ends by then has its true status,
 * and an endless one is stopped. A report is worth a longer wait.
 */
const PATIENCE = {
  plain: { bytes: 1 << 20, milliseconds: 1000 },
  reported: { bytes: 64 << 20, milliseconds: 5000 },
};

/** The program's side of its input and output. */
export interface TerminalPort {
  feed(piece: InputPiece): void;
  /** A live key, for the keyboard device. */
  press(keys: Uint8Array): void;
  /** See `Input.queuesPresses`. */
  queuesPresses(): boolean;
  isOutputFull(): boolean;
  takeOutput(): OutputChunk[];
  /** Our own words, to follow the output so far. */
  takeMessages?(): string;
  /** For output that the port sends by itself. The next slice waits until it has gone. */
  backlog?(): Promise<void> | undefined;
  /** After each slice, once its output is written. */
  rest?: ((wait: Wait) => void) | undefined;
}

/** What follows a run beside its output, such as a picture in the terminal. */
export interface Audience {
  /** In place of running at full speed. */
  readonly work?: Work<Ending> | undefined;
  /** Whether it may take the whole screen. */
  readonly isDrawing?: boolean;
  watching(port: TerminalPort): TerminalPort;
  /** However the run ends, and before anything is said of that. */
  close?(): Promise<void>;
}

export class TerminalDriver implements InputListener {
  /** Whether the work was interrupted for printing on and on with no reader. */
  isCutOff = false;
  private unread: { bytes: number; readonly since: number } | undefined;
  private readonly slicer: Slicer;
  private inputWakes = false;
  private inputArrived = false;
  /** How the program read last. */
  private wants: InputKind = "line";
  private isAsleep = false;

  constructor(
    private readonly port: TerminalPort,
    private readonly input: InputSource,
    private readonly patience = PATIENCE.plain,
  ) {
    this.slicer = new Slicer(SLICE_MILLISECONDS, Date.now, () => port.isOutputFull());
  }

  async drive<T>(work: Work<T>): Promise<T> {
    const onSignal = (): void => this.onInterrupt();
    process.on("SIGINT", onSignal);
    this.slicer.beginWork();
    try {
      for (let isFirst = true; ; isFirst = false) {
        const next = this.slicer.runSlice(work);
        this.inputArrived = false;
        // Before the prompt appears, so that a quick answer finds the terminal in the right mode.
        if (!next.done && next.value.kind === "needsInput") this.input.request((this.wants = next.value.wants), this);
        // A poll asks only once, and the debugger's prompt has had the terminal since.
        else if (!next.done && isFirst && this.areKeysLive) this.input.request("poll", this);
        this.isAsleep = !next.done && next.value.kind === "sleep";
        await this.flush();
        if (next.done) return next.value;
        this.port.rest?.(next.value);
        if (next.value.kind === "needsInput") await this.awaitInput(next.value.wants);
        else if (next.value.kind === "sleep") await this.pause(next.value.milliseconds, false);
        else await new Promise(setImmediate);
      }
    } finally {
      process.off("SIGINT", onSignal);
    }
  }

  onInput(piece: InputPiece): void {
    if (piece === "end" || !this.areKeysLive) this.port.feed(piece);
    else if (piece.length > 0) this.port.press(this.isAsleep && !this.port.queuesPresses() ? lastKeyOf(piece) : piece);
    this.inputArrived = true;
    if (this.inputWakes) this.slicer.wake();
  }

  onInterrupt(): void {
    this.slicer.interrupt();
  }

  private get areKeysLive(): boolean {
    return isForKeyboard(this.wants) && this.input.isTerminal;
  }

  private async flush(): Promise<void> {
    for (const { stream, bytes } of this.port.takeOutput()) {
      await this.awaitWriting(writeExactly(stream, bytes));
      if (isLost(stream)) this.countUnread(bytes.length);
    }
    const backlog = this.port.backlog?.();
    if (backlog) await this.awaitWriting(backlog);
    const messages = this.port.takeMessages?.();
    if (messages) await this.awaitWriting(write("stderr", messages));
  }

  private awaitWriting(written: Promise<void>): Promise<void> {
    return this.until((done) => void written.then(done), false);
  }

  private countUnread(bytes: number): void {
    const { patience } = this;
    const unread = (this.unread ??= { bytes: 0, since: Date.now() });
    unread.bytes += bytes;
    if (unread.bytes < patience.bytes && Date.now() - unread.since < patience.milliseconds) return;
    this.isCutOff = true;
    this.onInterrupt();
  }

  private async awaitInput(wants: InputKind): Promise<void> {
    if (this.inputArrived) return;
    if (wants !== "poll") await this.until(() => {}, true);
    else if (!this.input.isTerminal) await this.pause(PIPE_GRACE_MILLISECONDS, true);
  }

  private async pause(milliseconds: number, inputWakes: boolean): Promise<void> {
    let timer: NodeJS.Timeout | undefined;
    await this.until((done) => (timer = setTimeout(done, milliseconds)), inputWakes);
    clearTimeout(timer);
  }

  private until(start: (done: () => void) => void, inputWakes: boolean): Promise<void> {
    this.inputWakes = inputWakes;
    return this.slicer.until(start);
  }
}

/** A terminal may send a held key many times in one piece. */
function lastKeyOf(keys: Uint8Array): Uint8Array {
  return new TextEncoder().encode(new TextDecoder().decode(keys).match(KEYS)?.at(-1));
}

export type RunOutcome = Ending | { readonly kind: "interrupted" } | { readonly kind: "output-closed" };

export interface Showing {
  /** All that the program prints goes to this stream. */
  readonly outputTo?: StreamName;
  /** What is put here during the run is shown after the output so far. */
  readonly messages?: string[];
  /** Whether a file is to be written about the run. */
  readonly isReported?: boolean;
  /** Each watches the port that the one before it gives, and is closed before that one. */
  readonly audiences?: readonly Audience[];
}

/** Runs a program to its end, or to Ctrl-C. */
export async function runProgram(
  runner: Runner,
  input: StandardInput,
  { outputTo, messages = [], isReported, audiences = [] }: Showing,
): Promise<RunOutcome> {
  const { machine } = runner;
  machine.input.isLive = () => input.isTerminal;
  const advise = deviceAdviser(() => runner.devices);
  const hasPanel = runner.devices?.connected.some((name) => DRAWN_DEVICES.includes(name));
  const panels = hasPanel ? await import("./device-panel.js") : undefined;
  const isScreenFree = !audiences.some(({ isDrawing }) => isDrawing);
  const panel = panels && new panels.DevicePanel(runner, await paletteFor("stderr"), isScreenFree);
  const port: TerminalPort = {
    feed: (piece) => machine.input.feed(piece),
    press: (keys) => machine.input.press(keys),
    queuesPresses: () => machine.input.queuesPresses(),
    isOutputFull: () => machine.output.isFull || messages.length > 0,
    takeOutput: () => {
      // The driver waits for them to be written before it runs the program again.
      const [chunks, advice] = [machine.output.take("lent"), advise()];
      if (advice) messages.push(advice);
      panel?.afterSlice(chunks.length + messages.length > 0);
      return chunks.map(({ stream, bytes }) => ({ stream: outputTo ?? stream, bytes }));
    },
    takeMessages: () => messages.splice(0).join(""),
  };
  const watched = audiences.reduce((inner, audience) => audience.watching(inner), port);
  const driver = new TerminalDriver(watched, input, isReported ? PATIENCE.reported : PATIENCE.plain);
  let isInterrupted = false;
  try {
    return await driver.drive(audiences.find(({ work }) => work)?.work ?? runToEnd(runner));
  } catch (thrown) {
    isInterrupted = thrown instanceof Interruption;
    if (isInterrupted) return { kind: driver.isCutOff ? "output-closed" : "interrupted" };
    throw thrown;
  } finally {
    input.release();
    runner.closeFiles();
    for (const audience of audiences.toReversed()) await audience.close?.();
    await panel?.close(isInterrupted);
  }
}
