// The bitmap display in a terminal. While the program runs, it has the terminal's alternate screen: the picture above,
// and the program's output scrolling below. Afterwards that output and the last picture go on the ordinary screen.
import { isBlack } from "../../machine/devices/bitmap.js";
import type { Picture } from "../../machine/devices/device.js";
import { bitmapText, type BitmapSetup } from "../../program/bitmap.js";
import { fittedExtent, halfBlocks, wholeExtent } from "../../report/pictures/half-blocks.js";
import type { Wait } from "../../runner/work.js";
import { attempt } from "../files/disk.js";
import { hasTrueColour } from "../terminal/colours.js";
import type { TerminalPort } from "../terminal/driver.js";
import { FATAL_SIGNALS } from "../terminal/standard-input.js";
import { guarded, write } from "../terminal/streams.js";

const ESC = 0x1b;
const CODES = {
  enter: "\x1b[?1049h",
  /** The cursor counts from the corner again, and the whole screen scrolls. */
  reset: "\x1b[0m\x1b[?6l\x1b[r",
  leave: "\x1b[?25h\x1b[?1049l",
  clear: "\x1b[2J",
  /** Around a frame, which must not move the output's cursor. Terminals that know 2026 show the frame all at once. */
  beginFrame: "\x1b[?2026h\x1b[?25l\x1b7\x1b[?6l",
  endFrame: "\x1b8\x1b[?25h\x1b[?2026l",
  /** Only these rows scroll, and the program's own cursor codes count from the first of them. */
  confine: (first: number, last: number): string => `\x1b[${first};${last}r\x1b[?6h`,
  goTo: (row: number): string => `\x1b[${row};1H`,
};

/** The caption, and two lines of output. */
const ROWS_BELOW = 3;
const FRAME_MILLISECONDS = 15;
/** A program that has slept this lately will soon do so again, and until then its picture is half drawn. */
const PACED_MILLISECONDS = 80;
/** Past this much output, the ordinary screen is brought up to date, so that no more need be kept. */
const MOST_HELD = 1 << 20;
const RECENT_BYTES = 4096;

export class LiveDisplay {
  private readonly out = guarded("stdout");
  private readonly hasTrueColour = hasTrueColour(this.out);
  private isOpen = false;
  private needsLayout = true;
  /** The lines of the picture that are on the screen. */
  private shown: string[] = [];
  /** Output that only the alternate screen has had. */
  private held: Uint8Array[] = [];
  private heldBytes = 0;
  private recent: Uint8Array = new Uint8Array();
  private nextFrame = 0;
  private lastWaking = -Infinity;
  private readonly listeners: (readonly [NodeJS.EventEmitter, string, () => void])[] = [
    [this.out, "resize", () => this.redraw()],
    [process, "exit", () => this.leave()],
    ...FATAL_SIGNALS.map((signal) => [process, signal, () => this.dieOf(signal)] as const),
    [process, "SIGTSTP", () => this.suspend()],
  ];

  constructor(
    private readonly setup: BitmapSetup,
    private readonly picture: () => Picture,
    private readonly isTyped: boolean,
  ) {
    for (const [emitter, event, listener] of this.listeners) emitter.on(event, listener);
  }

  /** The same port, through which this sees all that reaches the terminal. */
  watching(port: TerminalPort): TerminalPort {
    return {
      ...port,
      feed: (piece) => {
        if (this.isTyped && piece !== "end") this.note(piece);
        port.feed(piece);
      },
      takeOutput: () => {
        const chunks = port.takeOutput();
        for (const { stream, bytes } of chunks) if (process[stream].isTTY) this.note(bytes);
        return chunks;
      },
      takeMessages: () => {
        const messages = port.takeMessages?.() ?? "";
        if (messages && process.stderr.isTTY) this.note(Buffer.from(messages));
        return messages;
      },
      rest: (wait) => {
        port.rest?.(wait);
        if (this.heldBytes > MOST_HELD) this.leave();
        if (this.isFrameDue(wait)) this.draw();
      },
    };
  }

  /** Puts the terminal back, and leaves the last picture there, unless it is all black. */
  async close(): Promise<void> {
    this.release();
    const picture = this.picture();
    if (!isBlack(picture)) await write("stdout", `${this.linesOf(picture).lines.join("\n")}\n`);
  }

  private isFrameDue(wait: Wait): boolean {
    const now = Date.now();
    if (wait.kind === "needsInput" && wait.wants !== "poll") return true;
    if (wait.kind !== "sleep") return now >= this.nextFrame && now - this.lastWaking > PACED_MILLISECONDS;
    this.lastWaking = now + wait.milliseconds;
    return this.lastWaking >= this.nextFrame;
  }

  private draw(): void {
    const start = Date.now();
    const picture = this.picture();
    // A program that has drawn nothing keeps the terminal as it is.
    if (this.isOpen || !isBlack(picture)) this.show(picture);
    // A slow terminal gets fewer frames, and does not slow the game.
    this.nextFrame = start + Math.max(FRAME_MILLISECONDS, 4 * (Date.now() - start));
  }

  private show(picture: Picture): void {
    const { lines, caption } = this.linesOf(picture);
    if (!this.isOpen) this.out.write(CODES.enter);
    this.isOpen = true;
    if (this.needsLayout) {
      const below = CODES.goTo(lines.length + 1) + `\x1b[2m${caption.slice(0, this.size.columns)}\x1b[0m`;
      this.out.write(CODES.reset + CODES.clear + below + CODES.confine(lines.length + 2, this.size.rows));
      this.out.write(this.recent);
      [this.needsLayout, this.shown] = [false, []];
    }
    const changes = lines.map((line, i) => (line === this.shown[i] ? "" : CODES.goTo(i + 1) + line)).join("");
    if (changes) this.out.write(CODES.beginFrame + changes + CODES.endFrame);
    this.shown = lines;
  }

  /** A terminal may not know its size. */
  private get size(): { readonly columns: number; readonly rows: number } {
    return { columns: this.out.columns || 80, rows: this.out.rows || 24 };
  }

  private linesOf(picture: Picture): { readonly lines: string[]; readonly caption: string } {
    const { setup, size } = this;
    const whole = wholeExtent(picture, setup.unitWidth / setup.unitHeight);
    const extent = fittedExtent(whole, { across: size.columns, down: 2 * Math.max(1, size.rows - ROWS_BELOW) });
    const isReduced = extent.across < whole.across || extent.down < whole.down;
    const advice = isReduced ? `, reduced: it needs ${whole.across} by ${Math.ceil(whole.down / 2) + ROWS_BELOW}` : "";
    const caption = `Ctrl-C stops. Display ${bitmapText(setup)}${advice}`;
    return { lines: halfBlocks(picture, extent, this.hasTrueColour), caption };
  }

  private note(bytes: Uint8Array): void {
    const tail = Buffer.concat([this.recent, bytes.subarray(-RECENT_BYTES)]);
    // From the start of a line, so that no character or code is cut in two.
    this.recent =
      tail.length > RECENT_BYTES ? tail.subarray(tail.indexOf("\n", -RECENT_BYTES) + 1 || tail.length) : tail;
    if (!this.isOpen) return;
    this.held.push(bytes.slice());
    this.heldBytes += bytes.length;
    // The program's own codes may clear the screen.
    if (bytes.includes(ESC)) this.shown = [];
  }

  private redraw(): void {
    this.needsLayout = true;
    if (this.isOpen) this.draw();
  }

  private leave(): void {
    if (!this.isOpen) return;
    // It fails if the terminal has hung up.
    attempt(() => this.out.write(Buffer.concat([Buffer.from(CODES.reset + CODES.leave), ...this.held])));
    [this.isOpen, this.needsLayout, this.held, this.heldBytes] = [false, true, [], 0];
  }

  private release(): void {
    this.leave();
    for (const [emitter, event, listener] of this.listeners) emitter.off(event, listener);
  }

  private dieOf(signal: NodeJS.Signals): void {
    this.release();
    process.kill(process.pid, signal);
  }

  /** Ctrl-Z. The second line returns when the job is resumed. */
  private suspend(): void {
    this.leave();
    process.kill(process.pid, "SIGSTOP");
    this.draw();
  }
}
