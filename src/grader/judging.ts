// A case that is run in one go: a whole program with its input, or one call. Fixed cases and generated ones differ
// only in where the given and the expected come from.
import { looseRegisterSlot, V0 } from "../isa/registers.js";
import type { Call, Value } from "../runner/call.js";
import { decode, type Attempt } from "./attempt.js";
import {
  argumentName,
  compareData,
  compareFiles,
  compareState,
  compareText,
  dataAt,
  guardCall,
  wordsAt,
} from "./comparison.js";
import { Failure } from "./failure.js";
import type { Actual, Case, Expected, Given, Random } from "./suite.js";
import { requireExpected, requireGiven } from "./validation.js";
import { showData } from "./views.js";

const copyOf = <T>(value: T): T => JSON.parse(JSON.stringify(value));

/** What a case gives the program this time, and what it expects of it. */
export type Problem = readonly [Given, Expected];

export function pose(each: Case, random: Random): Problem {
  const generated = each.generate?.(random) ?? {};
  const own: unknown = Array.isArray(generated) ? { args: generated } : generated;
  requireGiven(own, "what `generate` gives");
  const { args, registers, memory, input, files } = each;
  const given: Given = { args, registers, memory, input, arguments: each.arguments, files, ...own };
  const fixed: Expected = { returns: each.returns, output: each.output, status: each.status, ...each.after };
  if (!each.reference) return [given, fixed];

  // Like C, the reference has the arguments themselves, and what it leaves in them is what is expected there.
  const takesArguments = each.call !== undefined && (Array.isArray(generated) || !each.generate);
  const copy = copyOf(given);
  const answer: unknown = Reflect.apply(
    each.reference.bind(each),
    undefined,
    takesArguments ? (copy.args ?? []) : [copy],
  );
  const parts =
    typeof answer === "string"
      ? { output: answer }
      : typeof answer === "object" && !Array.isArray(answer)
        ? answer
        : { returns: typeof answer === "boolean" ? Number(answer) : answer };
  const expected: unknown = {
    ...fixed,
    args: copy.args?.map((value) => (typeof value === "string" ? null : value)),
    ...withoutGaps(parts ?? {}),
  };
  requireExpected(expected, "what `reference` gives");
  return [given, expected];
}

function withoutGaps(record: object): object {
  return Object.fromEntries(Object.entries(record).filter(([, value]) => value !== undefined));
}

/** Throws `Failure`. */
export function judge(attempt: Attempt, [given, expected]: Problem): Actual {
  const { case: each, routine } = attempt.setting;
  const call = routine === undefined ? undefined : callOf(routine, given);
  const trial = attempt.begin(given, call, expected.output);
  const { machine, runner } = trial;
  const blocks = runner.call?.blocks ?? [];
  const checkGuards = call && guardCall(machine, call, blocks, each);
  attempt.type(given.input ?? "");
  trial.feed("end");
  trial.run();
  if (call && runner.ending?.kind === "exit" && runner.ending.by !== "return" && expected.status === undefined)
    throw new Failure(
      "wrong",
      runner.ending.by === "syscall"
        ? "ends the program, and should return"
        : "runs off the end of the code, and should return with `jr $ra`",
    );

  const after = (value: Value, i: number): Value =>
    typeof value === "number" || !blocks[i] ? value : dataAt(machine, blocks[i].start, value);
  const actual: Actual = {
    returns: machine.registers[V0]!,
    args: call?.args.map(after) ?? [],
    output: decode(trial.take("stdout")),
    errors: decode(trial.take("stderr")),
    status: trial.status!,
    words: (label, count) => wordsAt(machine, label, count),
  };
  if (expected.output !== undefined) compareText("output", expected.output, actual.output, each);
  compareState(machine, expected, each);
  expected.args?.forEach((wanted, i) => {
    if (wanted === null || typeof wanted === "number" || !blocks[i]) return;
    compareData(argumentName(each, i), wanted, dataAt(machine, blocks[i].start, wanted), each, call!.args[i], i);
  });
  compareFiles(expected, attempt.files!, each);
  if (expected.status !== undefined && actual.status !== expected.status)
    throw new Failure("wrong", `ends with status ${actual.status}, and should end with ${expected.status}`);
  if (expected.status === undefined) checkGuards?.(expected);

  const complaint = each.verify?.(actual, given);
  if (complaint) throw failureOf(complaint, actual, given, each);
  return actual;
}

function callOf(routine: string, { args = [], registers = {}, memory = {} }: Given): Call {
  const bySlot = Object.entries(registers).map(([name, value]) => [looseRegisterSlot(name)!, value] as const);
  return { routine, args, registers: bySlot, memory: Object.entries(memory) };
}

/** Shown with the first argument that the call changed. */
function failureOf(complaint: string, actual: Actual, { args = [] }: Given, each: Case): Failure {
  const index = args.findIndex((value, i) => JSON.stringify(value) !== JSON.stringify(actual.args[i]));
  if (index < 0) return new Failure("wrong", complaint);
  const states = [
    [`${argumentName(each, index)} before`, args[index]!],
    ["after", actual.args[index]!],
  ] as const;
  return new Failure("wrong", complaint, () => showData(states, each.grid), index);
}
