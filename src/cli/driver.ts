// Runs a program against the real world, in slices short enough that output, keys and Ctrl-C are never kept waiting.
import type { InputKind } from "../machine/trap.js";
import type { Ending, Runner, Stop } from "../runner/runner.js";
import type { InputListener, StandardInput } from "./node/standard-input.js";
import { write } from "./node/streams.js";

const SLICE_MILLISECONDS = 15;
/** Between looks at the clock. The interpreter takes a few milliseconds over this many. */
const STEPS_AT_A_TIME = 500_000;
/** How long a poll of the keyboard waits for a pipe, so that keys already on their way are not missed. */
const PIPE_GRACE_MILLISECONDS = 200;

export type Outcome = Ending | { readonly kind: "interrupted" };

export class Driver implements InputListener {
  /** Whether the last thing printed left the cursor in the middle of a line. */
  endsMidLine = false;
  private interrupted = false;
  private wake = (): void => {};
  private inputWakes = false;
  private inputArrived = false;

  constructor(
    private readonly runner: Runner,
    private readonly input: StandardInput,
  ) {}

  async run(): Promise<Outcome> {
    const onSignal = (): void => this.onInterrupt();
    process.on("SIGINT", onSignal);
    try {
      while (!this.interrupted) {
        const stop = this.runSlice();
        this.inputArrived = false;
        // Before the prompt appears, so that a quick answer finds the terminal in the right mode.
        if (stop.kind === "needsInput") this.input.request(stop.wants, this);
        await this.flush();
        if (stop.kind === "needsInput") await this.awaitInput(stop.wants);
        else if (stop.kind === "sleep") await this.pause(stop.milliseconds, false);
        else if (stop.kind === "paused" || stop.kind === "returned") await new Promise(setImmediate);
        else return stop;
      }
      return { kind: "interrupted" };
    } finally {
      process.off("SIGINT", onSignal);
      this.input.close();
      this.runner.closeFiles();
    }
  }

  onBytes(bytes: Uint8Array): void {
    this.runner.machine.input.feed(bytes);
    this.noteInput();
  }

  onEnd(): void {
    this.runner.machine.input.ended = true;
    this.noteInput();
  }

  onInterrupt(): void {
    this.interrupted = true;
    this.wake();
  }

  private noteInput(): void {
    this.inputArrived = true;
    if (this.inputWakes) this.wake();
  }

  private runSlice(): Stop {
    const { runner } = this;
    const end = Date.now() + SLICE_MILLISECONDS;
    for (;;) {
      const stop = runner.run(STEPS_AT_A_TIME, STEPS_AT_A_TIME - 1000);
      if (stop.kind !== "paused" || runner.machine.output.isFull || Date.now() >= end) return stop;
    }
  }

  private async flush(): Promise<void> {
    for (const { stream, bytes } of this.runner.machine.output.take()) {
      this.endsMidLine = bytes.at(-1) !== "\n".charCodeAt(0);
      await this.until((done) => void write(stream, bytes).then(done), false);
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
    if (this.interrupted) return;
    this.inputWakes = inputWakes;
    await new Promise<void>((done) => start((this.wake = done)));
  }
}
