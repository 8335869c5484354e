// Every call of a suite's own function goes through here, so that its mistakes and its time are never a student's.
import { closest, didYouMean } from "../assembler/suggest.js";
import { Complaint } from "../program/complaint.js";
import { listOf, quote } from "../program/diagnostic.js";
import { MissingLabel } from "../runner/call.js";
import { Failure } from "./failure.js";
import type { FunctionName } from "./suite.js";
import { NO_WAITING } from "./validation.js";

/** The thread's side of a case: only something outside it can stop a function that never returns. */
export interface Overseer {
  /** Undefined when the grader's own code is running again. */
  note(running: FunctionName | undefined): void;
  pendingTimers(): number;
}

export const UNWATCHED: Overseer = { note: () => {}, pendingTimers: () => 0 };

export const isSuiteMistake = (thrown: unknown): thrown is Complaint =>
  thrown instanceof Complaint && !(thrown instanceof MissingLabel);

export class SuiteCode {
  /** All the time that the case's functions and its solution have taken. */
  milliseconds = 0;
  private running: FunctionName | undefined;
  private since = 0;

  constructor(private readonly overseer: Overseer) {}

  /** Throws `Complaint`, or what the function let through about the submission: `Failure` or `MissingLabel`. */
  call(name: FunctionName, action: () => unknown): unknown {
    const timers = this.overseer.pendingTimers();
    this.switchTo(name);
    try {
      const answer = action();
      if (answer instanceof Promise) answer.catch(() => {});
      if (typeof Object(answer).then === "function") throw new Complaint(`${quote(name)} gives a promise`, NO_WAITING);
      if (this.overseer.pendingTimers() > timers) throw new Complaint(`${quote(name)} sets a timer`, NO_WAITING);
      return answer;
    } catch (thrown) {
      if (thrown instanceof Failure || thrown instanceof Complaint) throw thrown;
      if (thrown instanceof Error && thrown.name === "AssertionError") {
        const complaint = `fails an assertion: ${thrown.message.trim().replace(/\s+/g, " ")}`;
        if (name === "play") throw new Failure("wrong", complaint);
        if (name === "verify" || name === "verifyAll") return complaint;
      }
      const hint = name === "play" ? "call `game.fail`" : name.startsWith("verify") ? "return what is wrong" : "";
      throw new Complaint(`${quote(name)} throws ${String(thrown)}`, hint ? `To fail a program, ${hint}.` : undefined);
    } finally {
      this.switchTo(undefined);
    }
  }

  /** For the suite's solution, whose time is the suite's too. It has limits of its own, and so is not overseen. */
  timed<T>(action: () => T): T {
    const start = Date.now();
    try {
      return action();
    } finally {
      this.milliseconds += Date.now() - start;
    }
  }

  /** For the program's turn in the middle of `play`. */
  suspended<T>(action: () => T): T {
    const { running } = this;
    this.switchTo(undefined);
    try {
      return action();
    } finally {
      this.switchTo(running);
    }
  }

  private switchTo(name: FunctionName | undefined): void {
    const now = Date.now();
    if (this.running) this.milliseconds += now - this.since;
    [this.running, this.since] = [name, now];
    this.overseer.note(name);
  }
}

/** What `actual` or `game` has thrown into a function, which may have caught it. */
export class Objections {
  private misuse: Complaint | undefined;
  private readonly open = new Set<string>();

  /** A function may try one answer and then another: success on a `topic` settles an earlier failure on it. */
  about<T>(topic: string, action: () => T): T {
    try {
      const result = action();
      this.open.delete(topic);
      return result;
    } catch (thrown) {
      if (isSuiteMistake(thrown)) this.misuse ??= thrown;
      this.open.add(topic);
      throw thrown;
    }
  }

  /** A misspelt field would be `undefined`, which equals no right answer. A function may add fields of its own. */
  strict<T extends object>(what: string, target: T, fields: readonly string[] = Object.keys(target)): T {
    const known = new Set<string | symbol>(fields);
    // Those that are named like the target's private or read-only fields are kept apart.
    const apart = new Map<string | symbol, unknown>();
    const set = (_: T, field: string | symbol, value: unknown): boolean => {
      if (!(field in target)) known.add(field);
      if (!known.has(field) || !Reflect.set(target, field, value)) apart.set(field, value);
      return true;
    };
    const get = (_: T, field: string | symbol): unknown => {
      if (apart.has(field)) return apart.get(field);
      if (typeof field === "symbol" || known.has(field) || field in Object.prototype || PROBED.includes(field))
        return Reflect.get(target, field);
      const hint = didYouMean(closest(field, fields)) ?? `It has ${listOf(fields, "and")}.`;
      throw (this.misuse ??= new Complaint(`${what} has no ${quote(field)}`, hint));
    };
    return new Proxy(target, { get, set });
  }

  requireNoMisuse(): void {
    if (this.misuse) throw this.misuse;
  }

  /** Whether the function has caught a failure that nothing later has settled. */
  get isAnyOpen(): boolean {
    return this.open.size > 0;
  }
}

/** JavaScript itself asks any object for these. */
const PROBED = ["then", "toJSON"];
