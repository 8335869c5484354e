// The lab and the bot, on standard error. In a terminal they are drawn below the program's output while it runs.
import type { Runner } from "../../runner/runner.js";
import { botBeforeWaking, describeBot, describeDisplays, drawBot, drawLab } from "../../report/devices.js";
import type { Palette } from "../../report/text.js";
import { showsPictures } from "./colours.js";
import { guarded, write, writeExactly } from "./streams.js";

const REDRAW_MILLISECONDS = 50;
const BOT_ROWS = { most: 16, fewest: 4 };
/** For the lab, the words, the bot's frame, and a little of the program's output. */
const OTHER_ROWS = 12;

const [SAVE_CURSOR, RESTORE_CURSOR, ERASE_BELOW] = ["\x1b7", "\x1b8", "\x1b[J"];
/** Unlike a line feed, it keeps the column. */
const DOWN_AND_SCROLL = "\x1bD";
const [NO_WRAPPING, WRAPPING] = ["\x1b[?7l", "\x1b[?7h"];

export class DevicePanel {
  private readonly isDrawn = showsPictures(process.stderr);
  private timer: NodeJS.Timeout | undefined;
  private shown = "";
  private wakesAt = 0;

  /** While a bitmap has the screen, it cannot be live. */
  constructor(
    private readonly runner: Runner,
    private readonly palette: Palette,
    isLive: boolean,
  ) {
    if (isLive && this.isDrawn && process.stdout.isTTY)
      this.timer = setInterval(() => this.redraw(), REDRAW_MILLISECONDS).unref();
  }

  /** After each slice of the run. `prints` says that something is about to be written where the panel is. */
  afterSlice(prints: boolean): void {
    const { halted } = this.runner.machine;
    this.wakesAt = halted?.kind === "sleep" ? Date.now() + halted.milliseconds : 0;
    if (!prints || this.shown === "") return;
    this.erase();
    setImmediate(() => this.redraw());
  }

  /** Leaves the last state, as ordinary lines. */
  async close(isInterrupted: boolean): Promise<void> {
    clearInterval(this.timer);
    this.timer = undefined;
    this.erase();
    const lines = this.lines(false).map((line) => `${line.trimEnd()}\n`);
    // The terminal has shown ^C, wherever the cursor was.
    if (isInterrupted && this.isDrawn && lines.length > 0) await writeExactly("stderr", "\n");
    await write("stderr", lines.join(""));
  }

  private lines(isLive: boolean): string[] {
    const { devices } = this.runner;
    const { used } = devices!;
    const [lab, robot] = (["lab", "bot"] as const).map((name) =>
      used.includes(name) ? devices!.stateOf(name) : undefined,
    );
    const lines: string[] = [];
    if (lab) {
      const keypad = isLive && lab.keypad!.isScanned ? lab.keypad : undefined;
      const isLit = lab.displays!.text.trim() !== "";
      const picture = this.isDrawn && (isLive || isLit) ? drawLab(lab.displays!, keypad, this.palette) : [];
      lines.push(...picture.slice(0, keypad ? 4 : 3));
      lines.push(
        keypad ? this.palette.faint("Type 0 to 9 or A to F for the keypad.") : `${describeDisplays(lab.displays!)}.`,
      );
    }
    if (robot) {
      const bot = botBeforeWaking(robot.bot!, this.wakesAt - Date.now());
      const { rows, columns } = process.stderr;
      const size = Math.min(BOT_ROWS.most, rows - OTHER_ROWS, (columns >> 1) - 1);
      if (this.isDrawn && size >= BOT_ROWS.fewest) lines.push(...drawBot(bot, size, this.palette));
      lines.push(`${describeBot(bot)}.`);
    }
    return lines;
  }

  /** The cursor stays where the program left it. */
  private redraw(): void {
    if (!this.timer) return;
    const lines = this.lines(true);
    const text = lines.map((line) => `\r\n${line}`).join("");
    if (text === this.shown || lines.length >= (process.stderr.rows || Infinity)) return;
    this.shown = text;
    const makeRoom = `${DOWN_AND_SCROLL.repeat(lines.length)}\x1b[${lines.length}A`;
    guarded("stderr").write(ERASE_BELOW + makeRoom + SAVE_CURSOR + NO_WRAPPING + text + WRAPPING + RESTORE_CURSOR);
  }

  private erase(): void {
    if (this.shown !== "") guarded("stderr").write(ERASE_BELOW);
    this.shown = "";
  }
}
