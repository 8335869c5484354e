// Where one run gets its input: from a file, or else from the page, which is told why whenever it cannot be taken.
import type { Session } from "../../debugger/session.js";
import type { KeypadAction } from "../../machine/devices/device.js";
import type { InputKind } from "../../machine/trap.js";
import { grouped } from "../../program/diagnostic.js";
import { bytesOf } from "../formats/files.js";
import type { ProjectFile } from "../formats/project.js";
import { MOST_HELD, TypedInput } from "./typed-input.js";

/** More than the page shows. */
const LONGEST_UNREAD = 200;

export class InputDesk {
  private readonly typed: TypedInput;
  /** Where the run is as the person knows it. A search or a count takes the machine elsewhere for a while. */
  private present = { isPast: false, hasEnded: false, isAtDialog: false };

  constructor(
    private readonly session: Session,
    private readonly file: ProjectFile | undefined,
  ) {
    this.typed = new TypedInput(session);
  }

  /** Text to show at the console's cursor. */
  get draft(): string {
    const { isPast, isAtDialog } = this.present;
    return isPast || isAtDialog ? "" : this.typed.draft;
  }

  get unread(): string {
    const { isPast, hasEnded } = this.present;
    return isPast || hasEnded ? "" : this.session.history.inbox.answers + this.typed.upcoming(LONGEST_UNREAD);
  }

  notePresent(): void {
    const { machine, frontier, runner } = this.session.history;
    const isPast = machine.steps < frontier;
    this.present = { isPast, hasEnded: runner.ending !== undefined, isAtDialog: !isPast && runner.system.dialogIsOpen };
  }

  type(keys: string, isGoing: boolean): string | undefined {
    const refusal = this.refusalOf(keys);
    if (!refusal) this.typed.type(keys, isGoing);
    return refusal;
  }

  enter(text: string): string | undefined {
    const refusal = this.refusalOf(text);
    if (!refusal) this.typed.enter(text);
    return refusal;
  }

  pressKeypad(action: KeypadAction): string | undefined {
    const refusal = this.refusalOf("");
    if (!refusal) this.session.history.pressKeypad(action);
    return refusal;
  }

  answer(line: string | undefined): void {
    if (!this.present.isAtDialog) return;
    this.present.isAtDialog = false;
    this.typed.answer(line);
  }

  discard(): void {
    this.typed.discard();
    this.session.history.inbox.dropAnswers();
  }

  onEdit(): void {
    this.typed.forgetReading();
  }

  /** Gives a read what it wants, if there is any. Returns whether it gave anything. */
  supply(wants: InputKind): boolean {
    const { session, file } = this;
    if (!file) return !session.history.runner.system.dialogIsOpen && this.typed.supply(wants);
    for (const piece of [bytesOf(file), "end" as const]) session.feed(piece);
    return true;
  }

  private refusalOf(text: string): string | undefined {
    const { isPast, hasEnded, isAtDialog } = this.present;
    if (this.file) return `The program takes its input from ${this.file.path}, as Settings says.`;
    if (this.session.isOutdated) return "The program has been edited. Run it again, and then type.";
    if (hasEnded) return "The program has stopped, so it reads nothing more. Run starts it again.";
    if (isPast) return "This is the past, which has had its input. To type, go to the end of the timeline.";
    if (isAtDialog) return "The program is waiting for an answer to its dialog.";
    if (this.typed.hasRoomFor(text)) return undefined;
    return `That was not typed: at most ${grouped(MOST_HELD)} characters can wait to be read. Settings can name a file as the input.`;
  }
}
