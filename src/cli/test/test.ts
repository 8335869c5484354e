// `mips-run test`: has each case judged, keeps its files, and tells of it at once.
import path from "node:path";
import { checkOptionsOf } from "../../checks/names.js";
import { OutputTrial, type OutputResult } from "../../grader/output-trial.js";
import { Bench, MAX_STEPS } from "../../grader/trial.js";
import { plural } from "../../program/diagnostic.js";
import { partOf } from "../../program/settings.js";
import { describeFinding, formatFinding, rankedHeading } from "../../report/findings.js";
import { inert, painted, type Palette } from "../../report/text.js";
import { HOST } from "../files/disk.js";
import { isInside } from "../files/paths.js";
import { assembleAndReport, reportJson } from "../options/assembly.js";
import { hostFor } from "../options/execution.js";
import { STATUS } from "../status.js";
import { onEndingSignal, statusFor } from "../terminal/signals.js";
import { paletteFor, write } from "../terminal/streams.js";
import { Destinations } from "../writing/destination.js";
import { claimCaseFiles, makeFolders, noteCases, type CaseFiles } from "./case-files.js";
import { findCases, readExpected, readInput, type TestCase } from "./cases.js";
import type { TestFlags } from "./options.js";

/** How long a case runs between looks for Ctrl-C. */
const SLICE_MILLISECONDS = 50;

type NamedResult = OutputResult & { readonly name: string };

export async function test(names: readonly string[], flags: TestFlags): Promise<number> {
  const assembled = await assembleAndReport(names, flags);
  const cases = findCases(flags);
  noteCases(cases, flags);
  const destinations = new Destinations();
  const files = claimCaseFiles(cases, flags, destinations);
  const json = destinations.report("--json", flags.json, { makesFolders: isInOwnFolder(flags) });
  if (!assembled.program) {
    await reportJson(json, assembled, () => ({ status: STATUS.refused }));
    return STATUS.refused;
  }
  makeFolders(flags);

  const stream = flags.json === "-" ? "stderr" : "stdout";
  const palette = await paletteFor(stream);
  const bench = new Bench(assembled.program, partOf(flags, "running"), (await hostFor(assembled.program)).files);
  const outcomes: NamedResult[] = [];
  const told = new Set<string>();
  let signal: NodeJS.Signals | undefined;
  const stopListening = onEndingSignal((name) => (signal ??= name));
  const isStopped = (): boolean => signal !== undefined;
  for (const [i, each] of cases.entries()) {
    const outcome = await runCase(each, files[i]!, bench, flags, palette, isStopped);
    if (!outcome) break;
    outcomes.push(outcome);
    await write(stream, formatOutcome(outcome, told, palette));
  }
  stopListening();
  bench.reset();

  const failed = outcomes.filter(({ verdict }) => verdict !== "passed").length;
  const updated = outcomes.filter((outcome) => outcome.updated).length;
  const partial = outcomes.length < cases.length;
  const counts = [
    `${outcomes.length - failed} of ${plural(cases.length, "case")} passed`,
    failed > 0 && `${failed} failed`,
    flags.update && `${updated} updated`,
    partial && `${cases.length - outcomes.length} interrupted`,
  ];
  const status = signal ? statusFor(signal) : failed > 0 ? STATUS.failed : STATUS.success;
  const colour = status === STATUS.success ? palette.changed : palette.error;
  await write(stream, `\n${colour(`${counts.filter(Boolean).join(", ")}.`)}\n`);
  const described = outcomes.map((each) => ({
    ...each,
    details: undefined,
    findings: each.findings.map(describeFinding),
  }));
  await reportJson(json, assembled, () => ({
    status,
    partial,
    passed: outcomes.length - failed,
    failed,
    cases: described,
  }));
  return status;
}

/** The report may go in a folder that is yet to be made for the outputs. */
function isInOwnFolder({ json = "", expected, actual, diffs }: TestFlags): boolean {
  return [expected, actual, diffs].some((folder) => folder && isInside(path.dirname(json), folder));
}

async function runCase(
  { name, inputPath, outputName }: TestCase,
  files: CaseFiles,
  bench: Bench,
  flags: TestFlags,
  palette: Palette,
  isStopped: () => boolean,
): Promise<NamedResult | undefined> {
  const expectedPath = path.join(flags.expected, outputName);
  const { trim, encoding } = flags;
  const given = { expectedPath, expected: readExpected(expectedPath), input: readInput(inputPath), trim, encoding };
  const trial = new OutputTrial(bench, given, {
    seed: BigInt(flags.seed ?? 1),
    open: (file, mode) => HOST.open(file, mode),
    maxSteps: flags.maxSteps ?? MAX_STEPS.program,
    deadline: Date.now() + 1000 * flags.timeout,
    arguments: flags.arguments,
    check: checkOptionsOf(flags),
  });
  for (let hasEnded = false; !hasEnded; await new Promise(setImmediate)) {
    if (isStopped()) return undefined;
    hasEnded = trial.run(Date.now() + SLICE_MILLISECONDS);
  }
  const updated = trial.mayUpdate && (await files.update(trial.printed));
  const actualPath = flags.actual === undefined ? `${name} (actual)` : path.join(flags.actual, outputName);
  await files.keepActual(trial.printed);
  await files.keepDifference(trial.isAsExpected || updated ? undefined : () => trial.difference(actualPath));
  return { name, ...trial.result(updated, palette) };
}

/** A finding that an earlier case has `told` of takes one line. */
function formatOutcome(
  { name, verdict, summary, details, findings, leaked, updated }: NamedResult,
  told: Set<string>,
  palette: Palette,
): string {
  const mark = verdict === "passed" ? palette.changed("pass") : palette.error("FAIL");
  const leaks =
    leaked &&
    (leaked.blocks === 0 ? "no leaks" : `${plural(leaked.blocks, "block")} leaked, ${plural(leaked.bytes, "byte")}`);
  const notes = [updated && "updated", leaks].filter(Boolean).join(", ");
  const found = findings.map((finding) => {
    const key = `${finding.code} ${finding.address} ${finding.harmless}`;
    const headingOf = rankedHeading(finding);
    if (told.has(key)) return painted([headingOf(finding)], palette);
    told.add(key);
    return formatFinding(finding, palette, headingOf);
  });
  const heading = `${mark}  ${inert(name)}${summary ? `: ${inert(summary)}` : ""}${notes && palette.faint(` (${notes})`)}`;
  return `${heading}\n${(details + found.join("")).replace(/^(?=.)/gm, "      ")}`;
}
