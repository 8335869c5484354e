// A case that is played: its script types a turn, looks at what the program has done, and chooses the next.
import { Complaint } from "../program/complaint.js";
import { grouped } from "../program/diagnostic.js";
import { addressOfData } from "../runner/call.js";
import { deadlineOf, decode, type Attempt } from "./attempt.js";
import type { Breakdown } from "./blame/evidence.js";
import { Choices } from "./choices.js";
import { compareData, compareText, wordsAt } from "./comparison.js";
import { Failure, type Verdict } from "./failure.js";
import { compareFound, findData, wrongDecision } from "./found-data.js";
import { Objections, type SuiteCode } from "./suite-code.js";
import type { Found, Game, Given, Grounds, Random, Shape, Spread } from "./suite.js";
import type { Trial } from "./trial.js";
import { shown } from "./rules.js";
import { NO_WAITING, readStart, requireText, requireWords, UnsoundSuite } from "./validation.js";

/** A game this long is a loop in `play`. The second holds once the case's time is up. */
const MOST_TURNS = { inTime: 200_000, late: 1000 };
const TO_FAIL = "To fail a program, call `game.fail`.";
const NONSENSE = { text: "\ufffd", word: -0x5a5a_5a5a };
const BREAKDOWNS: Partial<Record<Verdict, Breakdown["kind"]>> = {
  fault: "fault",
  "endless-loop": "loop",
  "endless-output": "loop",
  "endless-recursion": "recursion",
};
const FIELDS = "start type endInput output errors hasEnded seed words find expectOutput expectWords fail".split(" ");

/** Those whose `play` has been seen to fail a program. */
const ableToFail = new WeakSet<SuiteCode>();

/** Throws `Failure`. */
export function play(attempt: Attempt, choices: Choices): void {
  const { answer, hasCaught } = playOnce(attempt, choices, false);
  const { code } = attempt.context;
  if (!attempt.trial || (!hasCaught && typeof answer !== "boolean") || ableToFail.has(code)) return;

  // It may have swallowed a failure, or returned its verdict. To find out, it plays again and is shown nonsense.
  let ofNonsense: unknown;
  try {
    ofNonsense = playOnce(attempt, new Choices(choices.made), true).answer;
  } catch {
    ableToFail.add(code);
  }
  if (!ableToFail.has(code)) {
    if (hasCaught)
      throw new Complaint(
        "`play` catches the program's failure, and carries on",
        "Take away the `try`, or throw again what it catches.",
      );
    if (ofNonsense !== answer) throw new UnsoundSuite(`\`play\` gives ${shown(answer)}, which nothing reads`, TO_FAIL);
  }
  // The caller looks at the machine as the true game leaves it.
  playOnce(attempt, new Choices(choices.made), false);
}

function playOnce(attempt: Attempt, random: Random, showsNonsense: boolean): { answer: unknown; hasCaught: boolean } {
  const { case: each, code } = attempt.context;
  const objections = new Objections();
  const game = new PlayedGame(attempt, objections, showsNonsense);
  let answer: unknown;
  try {
    answer = code.call("play", () => each.play!(objections.strict("`game`", game, FIELDS), random));
  } finally {
    game.isOver = true;
    objections.requireNoMisuse();
  }
  // An arrow function may return what the program printed without meaning to. Any other text was meant as a verdict.
  if (typeof answer === "string" && !showsNonsense && !game.transcript.includes(answer) && answer !== game.errors)
    throw new Complaint(`\`play\` gives ${shown(answer)}, which nothing reads`, TO_FAIL);
  return { answer, hasCaught: objections.isAnyOpen };
}

/** Its methods are fields, because `play` reaches them through a proxy that hides the rest. */
class PlayedGame implements Game {
  errors = "";
  output = "";
  transcript = "";
  isOver = false;
  private turns = 0;
  /** The step at which the last turn began. */
  private since = 0;
  private inputHasEnded = false;

  constructor(
    private readonly attempt: Attempt,
    private readonly objections: Objections,
    private readonly showsNonsense: boolean,
  ) {}

  get hasEnded(): boolean {
    return this.about("hasEnded", () => this.trial.status !== undefined);
  }

  get seed(): number {
    this.attempt.hasToldSeed = true;
    return Number(this.attempt.seed);
  }

  readonly start = (given: Pick<Given, "arguments" | "files"> = {}): string =>
    this.turn(() => {
      const start = readStart(given, "what `game.start` is given");
      const { files, arguments: own } = this.attempt.context.case;
      this.attempt.begin({ arguments: own, ...start, files: { ...files, ...start.files } });
      [this.inputHasEnded, this.transcript] = [false, ""];
    });

  readonly type = (text: string | number): string =>
    this.turn(() => {
      if (!Number.isFinite(text)) requireText(text, "what `game.type` is given");
      if (this.inputHasEnded) throw new Complaint("`play` types after `game.endInput`");
      if (this.hasEnded) this.fail("has ended, when there is more input for it");
      this.attempt.type(String(text));
    });

  readonly endInput = (): string =>
    this.turn(() => {
      this.trial.feed("end");
      this.inputHasEnded = true;
    });

  readonly words = (label: string, count: number): number[] => this.about("words", () => this.wordsAt(label, count));

  readonly expectOutput = (text: string): void =>
    this.about(`expectation ${this.turns}`, () => {
      requireText(text, "what `game.expectOutput` is given");
      if (this.trial) compareText("output in its last turn", text, this.output, this.attempt.context.case, this.since);
    });

  readonly find = (shape: Shape): Found[] =>
    this.about("find", () => {
      const found = findData(this.trial.machine, shape);
      return this.showsNonsense ? [] : found;
    });

  readonly expectWords = (place: string | Found, words: readonly number[], spread: Spread = {}): void =>
    this.about(`expectation ${this.turns}`, () => {
      requireWords(ArrayBuffer.isView(words) ? Array.from(words) : words, "what `game.expectWords` expects");
      const { attempt, since, trial } = this;
      const each = attempt.context.case;
      if (typeof place !== "string") return compareFound(place, words, spread, since, each.grid);
      const found = this.wordsAt(place, words.length);
      const address = addressOfData(trial.machine.program, place);
      compareData({ name: place, address, since }, words, found, each);
    });

  readonly fail = (message: string, grounds?: Grounds): never =>
    this.about("fail", () => {
      const lines = this.output.split("\n").slice(-16).join("\n").trimEnd();
      const printed = lines ? `In its last turn it printed:\n${lines.slice(-2000).replace(/^/gm, "  ")}\n` : "";
      const { grid } = this.attempt.context.case;
      throw grounds
        ? wrongDecision(message, printed, grounds, this.since, grid)
        : new Failure("wrong", message, () => printed);
    });

  private get trial(): Trial {
    if (this.attempt.trial) return this.attempt.trial;
    throw new Complaint("`play` must call `start` first");
  }

  private wordsAt(label: string, count: number): number[] {
    const words = wordsAt(this.trial.machine, label, count);
    return this.showsNonsense ? words.fill(NONSENSE.word) : words;
  }

  private about<T>(topic: string, action: () => T): T {
    const { name } = this.attempt.context.case;
    if (this.isOver)
      throw new Complaint(`in the case \`${name}\`: \`game\` is used after \`play\` has returned`, NO_WAITING);
    return this.objections.about(topic, action);
  }

  private runTurn(): void {
    const since = (this.since = this.trial.machine.steps);
    try {
      this.trial.run(Infinity, this.attempt.context.case.turnSteps);
    } catch (thrown) {
      const kind = thrown instanceof Failure && BREAKDOWNS[thrown.verdict];
      if (kind) thrown.facts.evidence = { kind, since };
      throw thrown;
    }
  }

  private turn(prepare: () => void): string {
    const { context } = this.attempt;
    return this.about(`turn ${++this.turns}`, () => {
      this.objections.requireNoMisuse();
      if (this.turns > MOST_TURNS[Date.now() > deadlineOf(context) ? "late" : "inTime"])
        throw new Complaint(
          `\`play\` is still going after ${grouped(this.turns - 1)} turns`,
          "Give its loop a limit, and call `game.fail` there.",
        );
      return context.code.suspended(() => {
        prepare();
        const { trial } = this;
        this.runTurn();
        this.errors = decode(trial.take("stderr"));
        const printed = decode(trial.take("stdout"));
        this.output = this.showsNonsense ? NONSENSE.text : printed;
        this.transcript += this.output;
        return this.output;
      });
    });
  }
}
