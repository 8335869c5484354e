// A run's pictures and sound: the display in the terminal, `--screenshot`, `--midi` and `--speed`. A plain run does not load this.
import { hex } from "../../isa/hex.js";
import { isBlack, pictureAt } from "../../machine/devices/bitmap.js";
import type { Picture } from "../../machine/devices/device.js";
import type { Machine } from "../../machine/machine.js";
import { bitmapNotedIn } from "../../program/bitmap-comment.js";
import { baseAddress, bitmapText, parseBitmap, USUAL_BITMAP, type BitmapSetup } from "../../program/bitmap.js";
import { Complaint } from "../../program/complaint.js";
import { quote } from "../../program/diagnostic.js";
import { dataRangeAt } from "../../program/layout.js";
import type { Program } from "../../program/program.js";
import { guessBitmap } from "../../runner/bitmap-guess.js";
import type { RunOptions } from "../../runner/build.js";
import type { Runner } from "../../runner/runner.js";
import type { Wait } from "../../runner/work.js";
import { showsPictures } from "../terminal/colours.js";
import type { Audience } from "../terminal/driver.js";
import type { StandardInput } from "../terminal/standard-input.js";
import { write } from "../terminal/streams.js";
import { Destinations, type Destination } from "../writing/destination.js";
import { LiveDisplay } from "./live-display.js";
import type { RunFlags } from "./options.js";
import { runAtSpeed } from "./pacing.js";
import { Score } from "./score.js";

export class Media {
  private readonly setup: BitmapSetup | undefined;
  private readonly base: number = 0;
  private readonly screenshot: Destination | undefined;
  private readonly score: Score | undefined;
  private readonly speed: number | undefined;

  /** `sources` are the texts whose comments may set up a display. Throws `Complaint`. */
  constructor(
    program: Program,
    sources: readonly string[],
    flags: RunFlags,
    private readonly input: StandardInput,
  ) {
    this.speed = flags.speed;
    const files = new Destinations();
    files.report("--json", flags.json);
    const claim = (option: string, name: string | undefined): Destination | undefined => {
      if (name === "-") throw new Complaint(`${option} needs a file's name`, "Standard output is the program's.");
      return files.report(option, name);
    };
    const midi = claim("--midi", flags.midi);
    this.score = midi && new Score(midi, input.isTerminal);
    this.screenshot = claim("--screenshot", flags.screenshot);
    const asked =
      flags.bitmap === undefined ? sources.flatMap((text) => bitmapNotedIn(text) ?? [])[0] : parseBitmap(flags.bitmap);
    this.setup = asked ?? (this.screenshot && { ...USUAL_BITMAP, base: "" });
    if (!this.setup) return;
    const base = baseOf(program, this.setup);
    // A comment must never keep a program from running.
    if (typeof base === "number") this.base = base;
    else if (flags.bitmap === undefined && !this.screenshot) this.setup = undefined;
    else throw base;
  }

  /** The run's options, with what is needed here. */
  options(plain: RunOptions): RunOptions {
    const { score, setup } = this;
    const now = (): number => {
      score?.followRealTime();
      return plain.host.now();
    };
    const onNote = score?.add.bind(score);
    return { ...plain, bitmap: setup && bitmapText(setup), onNote, host: { ...plain.host, now } };
  }

  audienceOf(runner: Runner): Audience {
    const { setup, score, input, speed } = this;
    const { machine } = runner;
    const picture = (): Picture => pictureAt(machine, setup!, this.base);
    const display =
      setup && showsPictures(process.stdout) ? new LiveDisplay(setup, picture, input.isTerminal) : undefined;
    return {
      work: speed === undefined ? undefined : runAtSpeed(runner, speed),
      isDrawing: display !== undefined,
      watching: (plain) => {
        const port = display?.watching(plain) ?? plain;
        const rest = (wait: Wait): void => {
          score?.onWait(wait);
          // A sleep that only keeps the speed down ends no frame.
          port.rest?.(wait.kind === "sleep" && machine.halted?.kind !== "sleep" ? { kind: "paused" } : wait);
        };
        return { ...port, rest };
      },
      close: async () => display?.close(),
    };
  }

  /** However the run has ended. */
  async save(machine: Machine): Promise<void> {
    const { setup, screenshot } = this;
    await this.score?.save();
    if (!setup || !(screenshot ?? showsPictures(process.stdout))) return;
    const picture = pictureAt(machine, setup, this.base);
    if (screenshot) {
      const { atFullSize, pngOf } = await import("../../report/pictures/png.js");
      await screenshot.write(pngOf(atFullSize(picture, setup)));
    }
    const guess = isBlack(picture) ? guessBitmap(machine) : undefined;
    if (guess)
      await write(
        "stderr",
        `mips-run: the display at ${hex(this.base)} is all black. Try --bitmap ${bitmapText(guess)}\n`,
      );
  }
}

function baseOf(program: Program, { base }: BitmapSetup): number | Complaint {
  const address = baseAddress(program, base);
  const hint = "The base may be an address such as 0x10008000, a label of data, gp or heap.";
  if (address === undefined)
    return new Complaint(`the display's base, ${quote(base)}, is no label of the program`, hint);
  return dataRangeAt(program.layout, address)
    ? address
    : new Complaint(`there is no memory for data at the display's base, ${hex(address)}`, hint);
}
