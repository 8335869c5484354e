// What a case gives the program and expects of it. Fixed cases and generated ones differ only in where those come from.
import { looseRegisterSlot } from "../isa/registers.js";
import { Complaint } from "../program/complaint.js";
import { requireRoomIn } from "../runner/call.js";
import { isData, isInline, isList, isPointer, isReal, isWords, type Item, type Value } from "../runner/values.js";
import type { Choices } from "./choices.js";
import type { SuiteCode } from "./suite-code.js";
import type { Case, Expected, Given } from "./suite.js";
import { isRecord, shown } from "./rules.js";
import { fieldsInAnswer, readExpected, readGiven } from "./validation.js";

/** Every order is tried, and five arguments have 120. */
const MOST_REORDERED = 5;
/** An answer with one of these is a real or a pointer for the routine to return. */
const RESULT_KINDS = ["float", "double", "argument", "label"];

export interface PosedProblem {
  readonly given: Given;
  readonly expected: Expected;
  /** What `reference` returned, as fields, and whether it was given the arguments one by one. */
  readonly answer?: object | undefined;
  readonly takesArguments: boolean;
}

/** Adds what the suite's solution does to what a problem expects. */
export type Answering = (problem: PosedProblem, seed: bigint) => PosedProblem;

/** Every submission gets the same problems, so each is generated and solved once, by its seed. */
export type Posed = Map<bigint, PosedProblem>;

/** Of values that are known to be valid. In it `{ space }` has become bytes, `{ text }` text, and a float is as a register would hold it. */
export function copyOf<T>(value: T, besideBytes?: (data: object) => object): T;
export function copyOf(value: unknown, besideBytes = (data: object): object => data): unknown {
  if (typeof value !== "object" || value === null) return value === 0 ? 0 : value;
  const copy = (each: unknown): unknown => copyOf(each, besideBytes);
  if (Array.isArray(value)) return value.map(copy);
  if ("bytes" in value && Array.isArray(value.bytes)) return { ...besideBytes(value), bytes: copy(value.bytes) };
  const fields = Object.entries(value).filter(([, each]) => each !== undefined);
  const [name, only] = fields[0] ?? [];
  if (name === "space" && typeof only === "number") return { bytes: Array<number>(only).fill(0) };
  if (name === "text" && typeof only === "string") return only;
  if (name === "float" && typeof only === "number") return { float: Math.fround(only) };
  // The keys of these two are labels or files, and one may be named `space` or `text`.
  return Object.fromEntries(
    fields.map(([key, each]) => [
      key,
      (key === "memory" || key === "files") && isRecord(each) ? mapValues(each, copy) : copy(each),
    ]),
  );
}

const mapValues = (object: object, change: (value: unknown) => unknown): object =>
  Object.fromEntries(Object.entries(object).map(([key, each]) => [key, change(each)]));

/** The suite's own fields beside `bytes`, for `reference` to change. They are cloned together, as one may point into another. */
function cloneOwnFields(data: object): object {
  const fields = Object.entries(data).filter(([key, each]) => key !== "bytes" && typeof each !== "function");
  return { ...data, ...structuredClone(Object.fromEntries(fields)) };
}

export function pose(each: Case, choices: Choices, code: SuiteCode): PosedProblem {
  const drawn = each.generate && code.call("generate", () => each.generate!(choices));
  // One that draws nothing only asks for many runs, each with its own seed.
  if (drawn === undefined && choices.made.length > 0)
    throw new Complaint("`generate` gives nothing", "Does it lack a `return`?");
  const generated = drawn ?? {};
  if (each.call === undefined && Array.isArray(generated) && generated.length > 0)
    throw new Complaint("`generate` gives arguments, but there is no `call`", "For a program, give { input: ... }.");
  const own = readGiven(Array.isArray(generated) ? { args: generated } : generated, "what `generate` gives");
  const { args, registers, memory, input, files } = each;
  const given = copyOf<Given>({ args, registers, memory, input, arguments: each.arguments, files, ...own });
  return solve(each, given, each.call !== undefined && (Array.isArray(generated) || !each.generate), code);
}

export function solve(each: Case, given: Given, takesArguments: boolean, code: SuiteCode): PosedProblem {
  const fixed: Expected = { returns: each.returns, output: each.output, status: each.status, ...each.after };
  if (!each.reference) return { given, expected: comparable(copyOf(fixed), given, each), takesArguments };

  // Like C, the reference has the arguments themselves, and what it leaves in them is what is expected there.
  const copy = copyOf(given, cloneOwnFields);
  const answer = fieldsOf(
    code.call("reference", () =>
      Reflect.apply(each.reference!.bind(each), each, takesArguments ? (copy.args ?? []) : [copy]),
    ),
  );
  // A whole program is not given `args`, which `generate` may make for `reference` alone.
  const left = each.call === undefined ? undefined : copy.args;
  const whole = {
    ...fixed,
    args: left?.map((value, i) => fixed.args?.[i] ?? (typeof value === "string" ? null : value)),
    ...Object.fromEntries(Object.entries(answer ?? {}).filter(([, value]) => value !== undefined)),
  };
  const expected = readExpected(whole, "what `reference` gives");
  return { given, expected: comparable(copyOf(expected), given, each), answer, takesArguments };
}

function fieldsOf(answer: unknown): object | undefined {
  if (answer === undefined || answer === null) return undefined;
  if (typeof answer === "string") return { output: answer };
  if (Array.isArray(answer))
    throw new Complaint(
      "what `reference` gives must not be a list alone",
      "For what $v0 must point to, give { returns: list }. For an argument, change the list that it was given.",
    );
  if (typeof answer !== "object") return { returns: typeof answer === "boolean" ? Number(answer) : answer };
  const fields = fieldsInAnswer(answer);
  const searched = Object.keys(fields).length > 0 ? fields : answer;
  return RESULT_KINDS.some((kind) => kind in searched) ? { returns: answer } : fields;
}

/** Refuses what no program could do, and what would be passed over without being compared. */
function comparable(expected: Expected, given: Given, each: Case): Expected {
  const { args = [] } = given;
  for (const values of [given, expected]) requirePossible(values, args);
  if (each.anyOrder && args.length > MOST_REORDERED)
    throw new Complaint(`\`anyOrder\` is for up to ${MOST_REORDERED} arguments, and there are ${args.length}`);
  if (each.call === undefined && expected.returns !== undefined)
    throw new Complaint(
      `\`reference\` gives ${shown(expected.returns)} for $v0, but there is no \`call\``,
      "For what a program prints, give text.",
    );
  if (each.call === undefined && expected.args?.some((wanted) => wanted !== null))
    throw new Complaint("something is expected of `args`, but there is no `call`");
  expected.args?.forEach((wanted, i) => {
    if (wanted !== null && !canBecome(args[i], wanted))
      throw new Complaint(
        `args[${i}] is ${shown(args[i])} before the call, so it cannot be ${shown(wanted)} after it`,
        "Give one item for each argument, as in `args: [[1, 2, 3], null]`.",
      );
  });
  return expected;
}

function requirePossible({ args, returns, registers = {}, memory = {} }: Expected, given: readonly Value[]): void {
  for (const [name, value] of Object.entries(registers))
    if (isReal(value)) requireRoomIn(looseRegisterSlot(name)!, value);
  const requireTarget = (item: Item | null | undefined): void => {
    if (item === null || item === undefined) return;
    if (isList(item)) item.forEach((each) => typeof each === "object" && requireTarget(each));
    else if (isInline(item)) requireTarget(item.inline);
    else if (isPointer(item) && "argument" in item && !isData(given[item.argument] ?? 0))
      throw new Complaint(`${shown(item)} points into args[${item.argument}], which is not a list, text or bytes`);
  };
  [...(args ?? []), returns, ...Object.values(registers), ...Object.values(memory)].forEach(requireTarget);
}

function canBecome(before: Value | undefined, after: Value): boolean {
  if (before === undefined || isData(before) !== isData(after)) return false;
  return !isWords(before) || !isWords(after) || after.length <= before.length;
}
