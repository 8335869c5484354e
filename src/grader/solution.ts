// The teacher's own MIPS as the reference: what it does with an input is what a submission must do.
import { F0, FLOAT, looseRegisterSlot, V0 } from "../isa/registers.js";
import { Complaint } from "../program/complaint.js";
import { listOf, quote } from "../program/diagnostic.js";
import { placedMessage } from "../report/messages.js";
import { addressOfData, MissingLabel } from "../runner/call.js";
import { isData, realOf, type Value } from "../runner/values.js";
import { Attempt, contextFor, decode, type Rehearsed } from "./attempt.js";
import { builderFor, type Builder } from "./building.js";
import type { DataFiles } from "./driver.js";
import { Failure } from "./failure.js";
import { Footprints, type Fate } from "./footprints.js";
import { asData, perform, type Performance } from "./judging.js";
import type { Answering, PosedProblem } from "./posing.js";
import { showGiven, subjectOf } from "./reproduction.js";
import { SolutionValues } from "./solution-values.js";
import type { Submission } from "./submission.js";
import { COMPARABLE, type Case, type Expected, type Given } from "./suite.js";
import type { Bench } from "./trial.js";

type Result = "v0" | "f0";

/** All that one run of the solution did. */
interface Observation {
  /** Everything but `returns`, and the labels that the case compares. */
  readonly left: Expected;
  readonly labelled: Readonly<Record<string, Value>>;
  /** Each is absent if it cannot be a result. */
  readonly results: Readonly<Partial<Record<Result, Value>>>;
  readonly fates: Readonly<Record<Result, Fate>> | undefined;
  readonly lastSet: Result | undefined;
  /** Whether it printed, wrote a file, exited or changed its data. */
  readonly hasEffect: boolean;
}

/** Its methods throw `Complaint`: whatever is wrong with the solution is wrong with the suite. */
export class Solution {
  private readonly build: Builder;
  private readonly observed = new Map<PosedProblem, Observation>();
  /** By routine, or for the whole program. */
  private readonly history = new Map<string, Observation[]>();

  constructor(
    private readonly files: Submission,
    data: DataFiles,
    private readonly seconds: number,
  ) {
    this.build = builderFor(files.sources, files.includes, data);
  }

  benchFor(each: Case): Bench {
    const { bench, diagnostics } = this.build(each);
    if (bench) return bench;
    const error = diagnostics.find(({ severity }) => severity === "error")!;
    const what = each.driver === undefined ? "the solution" : "the solution, with the driver,";
    throw new Complaint(`${what} does not assemble: ${placedMessage(error)}`, error.hint);
  }

  /** Call it for every case before `answeringFor`, since what a routine returns may show in only some of its runs. */
  tryOut(one: Rehearsed): void {
    for (const [seed, problem] of one.posed) {
      this.observed.set(problem, this.observe(one, problem, seed));
      this.runsOf(one.case).push(this.observed.get(problem)!);
    }
  }

  answeringFor(one: Rehearsed): Answering {
    const { case: each, code } = one;
    const runs = this.runsOf(each);
    const result = resultOf(runs, each.compare?.includes("returns") ?? false);
    if (each.compare?.includes("returns") && !result) throw new Complaint("the solution never sets $v0 or $f0");
    const hasData = runs.some(({ left }) => left.args?.some((value) => value !== null));
    if (!each.compare && !result && !hasData && !runs.some(({ hasEffect }) => hasEffect))
      throw new Complaint(
        `the solution ${each.call === undefined ? "prints" : "returns and prints"} nothing, so any program would pass`,
        'Name the registers or labels that hold its results, as in `compare: ["total"]`.',
      );
    const compares = (field: string): boolean => each.compare?.includes(field) ?? true;
    return (problem, seed) => {
      const { left, labelled, results } =
        this.observed.get(problem) ?? code.timed(() => this.observe(one, problem, seed));
      const all = { ...left, returns: result && results[result] };
      const chosen: Expected = Object.fromEntries(Object.entries(all).filter(([field]) => compares(field)));
      const { expected } = problem;
      const registers = { ...left.registers, ...expected.registers };
      const memory = { ...chosen.memory, ...labelled, ...expected.memory };
      return { ...problem, expected: { ...chosen, ...expected, registers, memory } };
    };
  }

  private runsOf({ call }: Case): Observation[] {
    const key = JSON.stringify(call ?? null);
    if (!this.history.has(key)) this.history.set(key, []);
    return this.history.get(key)!;
  }

  private observe(one: Rehearsed, { given, expected }: PosedProblem, seed: bigint): Observation {
    const context = contextFor(one, this.files, this.benchFor(one.case), this.seconds);
    const { case: each, bench, routine } = context;
    if (each.call !== undefined && routine === undefined)
      throw new Complaint(`the solution has no routine named ${listOf([each.call].flat().map(quote), "or")}`);
    const attempt = new Attempt(context, seed, undefined);
    try {
      let footprints: Footprints | undefined;
      const watch = routine === undefined ? undefined : (): Footprints => (footprints = new Footprints(bench.runner));
      const performance = perform(attempt, given, { status: expected.status }, watch);
      performance.guards?.requireMargins(each);
      return observationOf(attempt, given, performance, footprints);
    } catch (thrown) {
      if (thrown instanceof MissingLabel) throw new Complaint(`the solution has ${thrown.lack}`);
      if (!(thrown instanceof Failure)) throw thrown;
      const { ending } = bench.runner;
      const advice = ending?.kind === "exit" && ending.by === "syscall" ? "If it should, add `mayExit: true`." : "";
      const hint = `${showGiven(attempt, undefined)}${thrown.details()}${advice}`.trimEnd();
      throw new Complaint(`the solution fails: ${subjectOf(attempt)} ${thrown.summary}`, hint || undefined);
    }
  }
}

function observationOf(
  { context, files }: Attempt,
  { args = [], memory = {} }: Given,
  { reader, outcome, hasExited }: Performance,
  footprints: Footprints | undefined,
): Observation {
  const values = new SolutionValues(reader, footprints, args.length);
  const real = realOf(0, footprints?.precision ?? "single");
  const named = context.case.compare?.filter((name) => !COMPARABLE.includes(name)) ?? [];
  const [registers, labelled]: Record<string, Value>[] = [{}, {}];
  for (const name of named) {
    const slot = looseRegisterSlot(name);
    const value =
      slot === undefined
        ? values.labelled(name)
        : values.register(slot, slot < FLOAT ? 0 : slot % 2 ? { float: 0 } : real);
    if (value === undefined)
      throw new Complaint(
        `\`compare\` has ${quote(name)}, but the solution has no data of that name`,
        `It may have ${listOf([...COMPARABLE, "registers", "labels"], "and")}.`,
      );
    (slot === undefined ? labelled! : registers!)[name] = value;
  }
  const stored = Object.entries(memory).map(([place, before]) => {
    return [place, values.data(addressOfData(reader.machine.program, place), asData(before))] as const;
  });
  const written = files!.listWritten().map(({ path }) => [path, decode(files!.contentOf(path)!)] as const);
  const left: Expected = {
    args: args.map((value, i) => (isData(value) ? values.data(reader.call!.blocks[i]!.start, value) : null)),
    registers,
    memory: Object.fromEntries(stored),
    output: outcome.output,
    status: hasExited || !reader.call ? outcome.status : undefined,
    files: Object.fromEntries(written),
  };
  const mayBeResult = (name: Result): boolean => !hasExited && ["left", "read"].includes(footprints?.fates[name] ?? "");
  const before = JSON.stringify([args, Object.values(memory).map(asData)]);
  const changesData = before !== JSON.stringify([outcome.args, stored.map(([, data]) => data)]);
  return {
    left,
    labelled: labelled!,
    results: {
      v0: mayBeResult("v0") ? values.register(V0, 0) : undefined,
      f0: mayBeResult("f0") ? values.register(F0, real) : undefined,
    },
    fates: hasExited ? undefined : footprints?.fates,
    lastSet: footprints?.lastSet,
    hasEffect: outcome.output !== "" || written.length > 0 || outcome.status !== 0 || hasExited || changesData,
  };
}

/**
 * Where a routine's result is, if it has one. One that returns nothing may use $v0 for its own ends, but then it reads
 * whatever it puts there. And one that does nothing else must return something.
 */
function resultOf(runs: readonly Observation[], mustHaveOne: boolean): Result | undefined {
  const mayBeRead = mustHaveOne || !runs.some(({ hasEffect }) => hasEffect);
  for (const fate of mayBeRead ? ["left", "read"] : ["left"]) {
    const [v0, f0] = (["v0", "f0"] as const).map((name) => runs.some(({ fates }) => fates?.[name] === fate));
    if (v0 && f0) return 2 * runs.filter(({ lastSet }) => lastSet === "f0").length > runs.length ? "f0" : "v0";
    if (v0 || f0) return v0 ? "v0" : "f0";
  }
  return undefined;
}
