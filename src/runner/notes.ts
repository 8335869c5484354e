// Notes what comes to a run from outside, so that it can be run once more without the world. Unlike `history/`, which
// any run would have to pay for, this costs nothing for an instruction, and gives up when it has noted too much.
import type { InputPiece } from "../machine/input.js";
import type { Machine } from "../machine/machine.js";
import type { Host, OpenFile } from "../syscalls/service.js";

export const MOST_NOTED_BYTES = 4 << 20;
/** About what a note takes, apart from any bytes in it. */
const NOTE_BYTES = 100;

type Answer = number | boolean | Uint8Array | undefined;

export interface NotedInput {
  readonly step: number;
  readonly piece: InputPiece;
  /** Whether it is a live key, for the keyboard device. */
  readonly isPress: boolean;
}

export class Notes {
  arrivals: NotedInput[] = [];
  private answers: Answer[] = [];
  private bytes = 0;

  get isComplete(): boolean {
    return this.bytes <= MOST_NOTED_BYTES;
  }

  /** The host, with its answers noted. */
  noting<H extends Host>(host: H): H {
    const noted = (file: OpenFile): OpenFile => ({
      read: (most) => this.note(file.read(most)),
      write: (bytes) => this.note(file.write(bytes)),
      close: () => file.close(),
    });
    const open: Host["open"] = (path, mode) => {
      const file = host.open(path, mode);
      this.note(file !== undefined);
      return file && noted(file);
    };
    return { ...host, now: () => this.note(host.now()), open };
  }

  /** From now on, notes whatever a driver gives the machine. */
  noteInputOf(machine: Machine): void {
    const { input } = machine;
    const [feed, press] = [input.feed.bind(input), input.press.bind(input)];
    const note = (piece: InputPiece, isPress: boolean): void => {
      if (!this.hasRoomFor(piece)) return;
      this.arrivals.push({ step: machine.steps, piece: piece === "end" ? piece : copyOf(piece), isPress });
    };
    input.feed = (piece): void => {
      note(piece, false);
      feed(piece);
    };
    input.press = (keys): void => {
      note(keys, true);
      press(keys);
    };
  }

  /** A host that gives the same answers in the same order, and reaches neither the clock nor any file. */
  playback(): Host {
    const answers = this.answers.values();
    const next = (): Answer => answers.next().value;
    const file: OpenFile = {
      read: () => [next()].find((answer) => answer instanceof Uint8Array),
      write: () => [next()].find((answer) => typeof answer === "number"),
      close: () => {},
    };
    return {
      now: () => Number(next()),
      open: () => (next() === true ? file : undefined),
      whyNotOpened: () => ["To learn why, run it with --check."],
    };
  }

  private note<A extends Answer>(answer: A): A {
    if (this.hasRoomFor(answer)) this.answers.push(answer instanceof Uint8Array ? copyOf(answer) : answer);
    return answer;
  }

  private hasRoomFor(item: Answer | InputPiece): boolean {
    if (!this.isComplete) return false;
    this.bytes += NOTE_BYTES + (item instanceof Uint8Array ? item.length : 0);
    if (!this.isComplete) [this.answers, this.arrivals] = [[], []];
    return this.isComplete;
  }
}

/** A few bytes may be a view of a large buffer, which must not be kept alive. */
const copyOf = (bytes: Uint8Array): Uint8Array => new Uint8Array(bytes);
