// A case that is played: its script types a turn, looks at what the program has done, and chooses the next.
import { decode, type Attempt } from "./attempt.js";
import { compareData, compareText, wordsAt } from "./comparison.js";
import { Failure } from "./failure.js";
import type { Game, Given } from "./suite.js";
import type { Trial } from "./trial.js";
import { requireGiven, SuiteError } from "./validation.js";

export class PlayedGame implements Game {
  errors = "";
  private output = "";

  constructor(private readonly attempt: Attempt) {}

  get hasEnded(): boolean {
    return this.trial.status !== undefined;
  }

  get seed(): number {
    return Number(this.attempt.seed);
  }

  start(given: Pick<Given, "arguments" | "files"> = {}): string {
    requireGiven(given, "what `start` is given");
    const { files, arguments: own } = this.attempt.setting.case;
    this.attempt.begin({ arguments: own, ...given, files: { ...files, ...given.files } });
    return this.turn();
  }

  type(text: string): string {
    if (this.hasEnded) this.fail("has ended, when there is more input for it");
    this.attempt.type(text);
    return this.turn();
  }

  endInput(): string {
    this.trial.feed("end");
    return this.turn();
  }

  words(label: string, count: number): number[] {
    return wordsAt(this.trial.machine, label, count);
  }

  expectOutput(text: string): void {
    compareText("output in its last turn", text, this.output, this.attempt.setting.case);
  }

  expectWords(label: string, words: readonly number[]): void {
    compareData(label, words, this.words(label, words.length), this.attempt.setting.case);
  }

  fail(message: string): never {
    const lines = this.output.split("\n").slice(-16).join("\n").trimEnd();
    throw new Failure("wrong", message, () =>
      lines ? `In its last turn it printed:\n${lines.slice(-2000).replace(/^/gm, "  ")}\n` : "",
    );
  }

  private get trial(): Trial {
    if (this.attempt.trial) return this.attempt.trial;
    throw new SuiteError("`play` must call `start` first");
  }

  private turn(): string {
    const { trial } = this;
    trial.run();
    this.errors = decode(trial.take("stderr"));
    return (this.output = decode(trial.take("stdout")));
  }
}
