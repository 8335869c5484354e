// Does work against the real world, in slices short enough that output, keys and Ctrl-C are never kept waiting.
import type { InputPiece } from "../machine/input.js";
import type { OutputChunk, StreamName } from "../machine/output.js";
import type { InputKind } from "../machine/trap.js";
import type { Ending, Runner } from "../runner/runner.js";
import { Slicer } from "../runner/slicer.js";
import { Interruption, runToEnd, type Work } from "../runner/work.js";
import type { InputListener, InputSource, StandardInput } from "./node/standard-input.js";
import { sharesTerminal, write } from "./node/streams.js";

const SLICE_MILLISECONDS = 15;
/** How long a poll of the keyboard waits for a pipe, so that keys already on their way are not missed. */
const PIPE_GRACE_MILLISECONDS = 200;

/** The program's side of its input and output. */
export interface Port {
  feed(piece: InputPiece): void;
  isOutputFull(): boolean;
  takeOutput(): OutputChunk[];
}

export class Driver implements InputListener {
  /** Whether the last thing printed left the cursor in the middle of a line. */
  endsMidLine = false;
  private readonly slicer: Slicer;
  private wake = (): void => {};
  private inputWakes = false;
  private inputArrived = false;

  constructor(
    private readonly port: Port,
    private readonly input: InputSource,
  ) {
    this.slicer = new Slicer(SLICE_MILLISECONDS, Date.now, () => port.isOutputFull());
  }

  async drive<T>(work: Work<T>): Promise<T> {
    const onSignal = (): void => this.onInterrupt();
    process.on("SIGINT", onSignal);
    this.slicer.beginWork();
    try {
      for (;;) {
        const next = this.slicer.runSlice(work);
        this.inputArrived = false;
        // Before the prompt appears, so that a quick answer finds the terminal in the right mode.
        if (!next.done && next.value.kind === "needsInput") this.input.request(next.value.wants, this);
        await this.flush();
        if (next.done) return next.value;
        if (next.value.kind === "needsInput") await this.awaitInput(next.value.wants);
        else if (next.value.kind === "sleep") await this.pause(next.value.milliseconds, false);
        else await new Promise(setImmediate);
      }
    } finally {
      process.off("SIGINT", onSignal);
    }
  }

  onInput(piece: InputPiece): void {
    this.port.feed(piece);
    this.inputArrived = true;
    if (this.inputWakes) this.wake();
  }

  onInterrupt(): void {
    this.slicer.interrupt();
    this.wake();
  }

  private async flush(): Promise<void> {
    for (const { stream, bytes } of this.port.takeOutput()) {
      this.endsMidLine = endsMidLine(bytes);
      const written = write(stream, bytes);
      await this.until((done) => void written.then(done), false);
    }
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

  /** Every wait goes through here, so that Ctrl-C ends any of them. */
  private async until(start: (done: () => void) => void, inputWakes: boolean): Promise<void> {
    if (this.slicer.isInterrupted) return;
    this.inputWakes = inputWakes;
    await new Promise<void>((done) => start((this.wake = done)));
  }
}

function endsMidLine(bytes: Uint8Array): boolean {
  return bytes.at(-1) !== "\n".charCodeAt(0);
}

export type Outcome = Ending | { readonly kind: "interrupted" };

/**
 * Runs a program to its end, or to Ctrl-C. With `outputTo`, all that it prints goes to that stream. What is put in
 * `messages` meanwhile is shown after the output so far.
 */
export async function runProgram(
  runner: Runner,
  input: StandardInput,
  outputTo?: StreamName,
  messages: string[] = [],
): Promise<{ outcome: Outcome; endsMidLine: boolean }> {
  const { machine } = runner;
  const port: Port = {
    feed: (piece) => machine.input.feed(piece),
    isOutputFull: () => machine.output.isFull || messages.length > 0,
    takeOutput: () => {
      const chunks = machine.output.take().map(({ stream, bytes }) => ({ stream: outputTo ?? stream, bytes }));
      if (messages.length === 0) return chunks;
      const isMidLine = chunks.length > 0 ? endsMidLine(chunks.at(-1)!.bytes) : driver.endsMidLine;
      const text = (isMidLine && sharesTerminal() ? "\n" : "") + messages.splice(0).join("");
      return [...chunks, { stream: "stderr", bytes: new TextEncoder().encode(text) }];
    },
  };
  const driver: Driver = new Driver(port, input);
  try {
    return { outcome: await driver.drive(runToEnd(runner)), endsMidLine: driver.endsMidLine };
  } catch (thrown) {
    if (thrown instanceof Interruption) return { outcome: { kind: "interrupted" }, endsMidLine: true };
    throw thrown;
  } finally {
    input.release();
    runner.closeFiles();
  }
}
