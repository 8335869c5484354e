// Works out a suite's problems before any submission is tried, and refuses a case that could not mark rightly.
import { Complaint } from "../program/complaint.js";
import { quote } from "../program/diagnostic.js";
import { partOf } from "../program/settings.js";
import {
  isBytes,
  isData,
  isList,
  isReal,
  isWords,
  precisionOf,
  realOf,
  type Item,
  type Value,
} from "../runner/values.js";
import type { Rehearsed } from "./attempt.js";
import { Choices } from "./choices.js";
import { IGNORED } from "./display/comparison.js";
import { paintedBy, setupOf, type PictureFiles } from "./display/expected.js";
import { requireDriver, type DataFiles } from "./driver.js";
import { pose, solve, type Posed, type PosedProblem } from "./posing.js";
import type { Solution } from "./solution.js";
import type { SuiteCode } from "./suite-code.js";
import { expectsSomething, type Case, type Random } from "./suite.js";
import { itemsOf } from "./views.js";

const RUNS = 100;
const MOST_REMEMBERED = 1000;
const SOLVED_TWICE = 3;
const PROBES = 100;

export const runsOf = (each: Case): number => (each.generate || each.play || each.verifyAll ? (each.runs ?? RUNS) : 1);

/** Throws `Complaint`. */
export function rehearse(
  cases: readonly Case[],
  firstSeed: bigint,
  codeOf: (index: number) => SuiteCode,
  data: DataFiles,
  solution: Solution | undefined,
  pictures: PictureFiles,
): Rehearsed[] {
  for (const each of cases.filter(({ driver }) => driver !== undefined))
    inCase(each, () => (solution ? solution.benchFor(each) : requireDriver(each.driver!, data, partOf(each, "suite"))));
  const all = cases.map((each, i) => {
    const code = codeOf(i);
    return { case: each, code, pictures, posed: inCase(each, () => poseAll(each, firstSeed, code)) };
  });
  for (const one of all) if (one.case.reference && !one.case.play) inCase(one.case, () => requireAnswers(one, all));
  for (const one of all) if (one.case.display !== undefined) inCase(one.case, () => requireDisplay(one));
  if (!solution) return all;
  const compared = all.filter((one) => one.case.compare ?? !expectsSomething(one.case));
  for (const one of compared) inCase(one.case, () => solution.tryOut(one));
  return all.map((one) => (compared.includes(one) ? inCase(one.case, () => answeredBy(solution, one)) : one));
}

function answeredBy(solution: Solution, one: Rehearsed): Rehearsed {
  const answering = solution.answeringFor(one);
  const posed = new Map(Array.from(one.posed, ([seed, problem]) => [seed, answering(problem, seed)]));
  return { ...one, posed, answering };
}

function inCase<T>({ name }: Case, action: () => T): T {
  try {
    return action();
  } catch (error) {
    const { message, hint } = Complaint.from(error);
    throw new Complaint(`in the case ${quote(name)}: ${message}`, hint);
  }
}

function poseAll(each: Case, firstSeed: bigint, code: SuiteCode): Posed {
  const posed: Posed = new Map();
  for (let seed = firstSeed; !each.play && posed.size < Math.min(runsOf(each), MOST_REMEMBERED); seed++) {
    const problem = pose(each, Choices.seeded(seed), code);
    if (posed.size < SOLVED_TWICE && !hasOneAnswer(each, problem, seed, code))
      throw new Complaint(
        "`reference` gives two answers for one input",
        "It must not use Math.random, the time or a variable that outlasts the call.",
      );
    posed.set(seed, problem);
  }
  return posed;
}

function hasOneAnswer(each: Case, problem: PosedProblem, seed: bigint, code: SuiteCode): boolean {
  const solved = unlessThrown(() => solve(each, problem.given, problem.takesArguments, code));
  // `reference` may use up something that `generate` has left for it.
  return isSame(problem, solved) || isSame(problem, pose(each, Choices.seeded(seed), code));
}

/** For a call that `reference` never promised to take. */
function unlessThrown<T>(action: () => T): T | undefined {
  try {
    return action();
  } catch {
    return undefined;
  }
}

function requireDisplay({ case: each, posed, code, pictures }: Rehearsed): void {
  if (typeof each.display === "string") return void pictures.unitsIn(each.display, setupOf(each));
  const paints = ({ given }: PosedProblem): boolean =>
    new Int32Array(paintedBy(each, given, code).pixels).some((unit) => unit !== IGNORED);
  if (![...posed.values()].some(paints))
    throw new Complaint("`display` gives null for every unit, so it would pass every program");
}

/** A `reference` that forgets its `return` would pass every program. */
function requireAnswers(one: Rehearsed, all: readonly Rehearsed[]): void {
  const each = one.case;
  const [first] = one.posed.values();
  // Cases that share a reference vouch for it together, since it may have nothing to say of one case's input.
  const problems = all.flatMap((other) => (sourceOf(other) === sourceOf(one) ? [...other.posed.values()] : []));
  const gap = Object.keys(first!.answer ?? {}).find((field) =>
    problems.every(({ answer = {} }) => Reflect.get(answer, field) === undefined),
  );
  if (gap !== undefined) throw new Complaint(`the ${quote(gap)} that \`reference\` gives is always undefined`);

  if (each.returns !== undefined || each.output !== undefined || each.verify || each.verifyAll || each.compare) return;
  if (problems.some((problem) => problem.answer || changesData(problem)) || changesOtherData(one, first!)) return;
  throw new Complaint(
    "`reference` returns nothing, and changes no array",
    "Does it lack a `return`? To say that an array stays as it is, use `after` in its place.",
  );
}

const sourceOf = (one: Rehearsed): string => String(Reflect.get(one.case, "reference"));
const isSame = (a: unknown, b: unknown): boolean => JSON.stringify(a) === JSON.stringify(b);

function changesData({ given, expected }: PosedProblem): boolean {
  return expected.args?.some((value, i) => value !== null && !isSame(value, given.args?.[i])) ?? false;
}

/** A sort changes nothing in a case that is sorted already, or empty. With other data it shows what it is for. */
function changesOtherData({ case: each, code }: Rehearsed, { given, takesArguments }: PosedProblem): boolean {
  if (!given.args?.some(isData)) return false;
  return Array.from({ length: PROBES }, (_, seed) => Choices.seeded(BigInt(seed))).some((random) => {
    const args = scrambled(given.args!, random);
    return unlessThrown(() => changesData(solve(each, { ...given, args }, takesArguments, code)));
  });
}

function scrambled(args: readonly Value[], random: Random): Value[] {
  const lengths = args.flatMap((value) => (isWords(value) || isBytes(value) ? itemsOf(value).length : []));
  const numbers = [0, ...args.filter((value) => typeof value === "number")];
  const item = (): number => random.pick([random.int(-3, 3), random.int(-300, 300), random.pick(numbers)]);
  const grown = (length: number): number => Math.max(length, 4);
  const inShape = (each: Item): Item => {
    if (typeof each === "number") return each && item();
    if (isReal(each)) return realOf(item(), precisionOf(each));
    return isList(each) ? each.map(inShape) : each;
  };
  return args.map((value) => {
    if (typeof value === "number") return lengths.includes(value) ? grown(value) : random.pick([value, item()]);
    if (!isWords(value) && !isBytes(value)) return isList(value) ? value.map(inShape) : value;
    const items = Array.from({ length: grown(itemsOf(value).length) }, item);
    return "bytes" in value ? { bytes: items } : items;
  });
}
