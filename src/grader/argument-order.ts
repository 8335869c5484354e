// `anyOrder`: finds the order in which a routine takes its arguments or, if it is wrong in all of them, the likeliest.
import { Complaint } from "../program/complaint.js";
import { isData } from "../runner/values.js";
import { Attempt, type CaseContext } from "./attempt.js";
import { Failure } from "./failure.js";
import { Footprints } from "./footprints.js";
import { perform } from "./judging.js";
import { Choices } from "./choices.js";
import { tryOnce } from "./one-case.js";
import type { PosedProblem } from "./posing.js";
import { pointsOf } from "./results.js";

/** The indexes of a case's `args`, in the order in which they are passed. */
export type Order = readonly number[];

interface Sample {
  readonly context: CaseContext;
  readonly seed: bigint;
  readonly problem: PosedProblem;
}

/** An order that alone passes so many inputs is the one, whatever becomes of the rest. */
const CONVINCING = 24;
const WATCHED = { runs: 4, steps: 2000 };
/** A wrong order often makes a loop endless, so an order is scored on short runs. */
const SCORED_STEPS = 100_000;

/** For the cases of one routine. Undefined if there is nothing to choose. */
export function findOrder(contexts: readonly CaseContext[]): Order | undefined {
  const samples = samplesOf(contexts.filter(({ routine }) => routine !== undefined));
  const args = samples[0]?.problem.given.args ?? [];
  if (args.length < 2 || samples.some(({ problem }) => problem.given.args?.length !== args.length)) return undefined;
  const kinds = args.map(isData);
  const orders = ordersOf([...args.keys()]).toSorted(
    (a, b) =>
      swapsIn(a, (i, j) => kinds[i] === kinds[j]) - swapsIn(b, (i, j) => kinds[i] === kinds[j]) ||
      swapsIn(a) - swapsIn(b),
  );

  let left = orders;
  for (const [count, sample] of samples.entries()) {
    if (left.length === 0 || (left.length === 1 && count >= CONVINCING)) break;
    left = left.filter((order) => passes(sample, order));
  }
  return left[0] ?? likeliest(orders, samples, kinds);
}

export function signatureOf({ routine, case: { names } }: CaseContext, order: Order): string {
  return `${routine}(${order.map((index) => names?.[index] ?? `argument ${index + 1}`).join(", ")})`;
}

/** The cases take turns, so that each is among the first. */
function samplesOf(contexts: readonly CaseContext[]): Sample[] {
  return contexts
    .flatMap((context) => {
      const lenient = { ...context, case: { ...context.case, conventions: false, check: false } };
      return Array.from(context.posed, ([seed, problem]) => ({ context: lenient, seed, problem }));
    })
    .toSorted((a, b) => Number(a.seed - b.seed));
}

function ordersOf(indexes: readonly number[]): Order[] {
  if (indexes.length === 0) return [[]];
  return indexes.flatMap((first, i) => ordersOf(indexes.toSpliced(i, 1)).map((rest) => [first, ...rest]));
}

/** How many pairs, of those that count, are the other way round from the suite's. */
function swapsIn(order: Order, counts = (_i: number, _j: number): boolean => true): number {
  return order.flatMap((i, at) => order.slice(at + 1).filter((j) => j < i && counts(i, j))).length;
}

function attemptAt({ context, seed }: Sample, order: Order, mostSteps = Infinity): Attempt {
  const { maxSteps } = context.case;
  const each = mostSteps < (maxSteps ?? Infinity) ? { ...context.case, maxSteps: mostSteps } : context.case;
  return new Attempt({ ...context, case: each, order }, seed, undefined);
}

function passes(sample: Sample, order: Order, mostSteps?: number): boolean {
  const { seed, problem } = sample;
  const outcome = unlessFailing(() => tryOnce(attemptAt(sample, order, mostSteps), Choices.seeded(seed), problem));
  return outcome !== undefined && !(outcome instanceof Failure);
}

/** What is not the order's doing shows again when the case is graded. */
function unlessFailing<T>(action: () => T): T | undefined {
  try {
    return action();
  } catch (thrown) {
    if (thrown instanceof Failure || thrown instanceof Complaint) return undefined;
    throw thrown;
  }
}

/**
 * Where the data goes is told by whether the routine reaches it. The rest go in the order that earns most. Of equals, the
 * suite's stays unless another clearly passes more inputs: a wrong order also passes some, by chance.
 */
function likeliest(orders: readonly Order[], samples: readonly Sample[], kinds: readonly boolean[]): Order {
  const reach = orders.map((order) =>
    samples.slice(0, WATCHED.runs).reduce((sum, each) => sum + reached(each, order), 0),
  );
  const placing = (order: Order): string => order.map((index) => kinds[index]).join();
  const best = placing(orders[reach.indexOf(Math.max(...reach))]!);
  const [usual, ...others] = earningMost(
    orders.filter((order) => placing(order) === best),
    samples,
  );
  const scored = samples.slice(0, CONVINCING);
  const scores = others.map((order) => scoreOf(order, scored, scored.length / 2));
  const top = Math.max(0, ...scores);
  const isClear = top > 0 && top > scoreOf(usual!, scored, 0) + scored.length / 8;
  return isClear ? others[scores.indexOf(top)]! : usual!;
}

/** A routine that is right in only some of its cases has their points, whatever its order. */
function earningMost(orders: readonly Order[], samples: readonly Sample[]): readonly Order[] {
  const cases = [...new Set(samples.map(({ context }) => context))];
  if (cases.length === 1 || orders.length === 1) return orders;
  const earns = (order: Order, each: CaseContext): boolean =>
    samples.every((sample) => sample.context !== each || passes(sample, order));
  const points = orders.map((order) =>
    cases.reduce((sum, each) => sum + (earns(order, each) ? pointsOf(each.case) : 0), 0),
  );
  return orders.filter((_, i) => points[i] === Math.max(...points));
}

/** How many of the samples pass, or 0 as soon as that cannot be more than `toBeat`. */
function scoreOf(order: Order, samples: readonly Sample[], toBeat: number): number {
  let possible = samples.length;
  for (const sample of samples) if (!passes(sample, order, SCORED_STEPS) && --possible <= toBeat) return 0;
  return possible;
}

/**
 * How many of the call's blocks of data the routine loads from or stores to, or nearly. One that looks for its data in
 * the wrong register reaches none, but at least gets as far as trying once its other arguments make sense.
 */
function reached(sample: Sample, order: Order): number {
  const attempt = attemptAt(sample, order, WATCHED.steps);
  const { runner } = sample.context.bench;
  let footprints: Footprints | undefined;
  unlessFailing(() => perform(attempt, sample.problem.given, {}, () => (footprints = new Footprints(runner))));
  return footprints ? footprints.blocksReached.size || Number(footprints.hasStrayed) / (WATCHED.runs + 1) : 0;
}
