import { checkOptionsOf } from "../../checks/names.js";
import type { Machine } from "../../machine/machine.js";
import { mayNoteBitmap } from "../../program/bitmap.js";
import { grouped } from "../../program/diagnostic.js";
import { statementAt, type Program } from "../../program/program.js";
import { outsideMacros } from "../../program/source.js";
import { buildRun } from "../../runner/build.js";
import { Notes } from "../../runner/notes.js";
import { assembleAndReport, claimJson, reportJson } from "../options/assembly.js";
import { runOptionsOf, withBundled } from "../options/execution.js";
import { STATUS } from "../status.js";
import type { Audience } from "../terminal/driver.js";
import { runAndExplain, type Finished } from "../terminal/outcome.js";
import { StandardInput } from "../terminal/standard-input.js";
import { write } from "../terminal/streams.js";
import { adviseOnDisplay } from "./display-advice.js";
import type { Media } from "./media.js";
import type { RunFlags } from "./options.js";

/** Something more that watches the run, and has the last word on its report. */
export interface Follower extends Audience {
  /** The program's output then goes to standard error. */
  readonly hasStandardOutput: boolean;
  /** Gives the fields of the report that it adds or changes. */
  finish(report: Finished["report"]): Promise<{ readonly status: number }>;
}

export async function run(
  names: readonly string[],
  flags: RunFlags,
  followerOf?: (machine: Machine) => Follower,
): Promise<number> {
  const input = new StandardInput(flags.input);
  const assembled = await assembleAndReport(await withBundled(names), flags);
  const json = await claimJson(flags);
  if (!assembled.program) {
    await reportJson(json, assembled, () => ({ outcome: "refused", status: STATUS.refused }));
    return STATUS.refused;
  }

  const check = checkOptionsOf(flags);
  const live = check && (await import("../terminal/live-findings.js"));
  const media = await mediaFor(assembled.program, flags, input);
  const plain = await runOptionsOf(assembled.program, flags);
  const options = media?.options(plain) ?? plain;
  const notes = check ? undefined : new Notes();
  const noted = { ...options, host: notes?.noting(options.host) ?? options.host };
  const { runner, watcher: checker } = buildRun(assembled.program, noted, (built) => live?.checkerOf(built, check));
  notes?.noteInputOf(runner.machine);
  const checking = checker && (await live?.showFindingsLive(runner, checker));
  const isReported = (json ?? flags.screenshot ?? flags.midi ?? flags.compareTrace) !== undefined;
  const follower = followerOf?.(runner.machine);
  const outputTo = follower?.hasStandardOutput ? "stderr" : undefined;
  const adviser = options.bitmap === undefined ? adviseOnDisplay(runner) : undefined;
  const audiences = [adviser, media?.audienceOf(runner), follower].filter((each) => each !== undefined);
  const { report, seconds } = await runAndExplain(runner, input, { checking, isReported, audiences, outputTo });
  await adviser?.onEnd();
  await media?.save(runner.machine);
  const hasFaulted = notes && report.outcome === "fault";
  const cause = hasFaulted ? await (await import("./fault-cause.js")).showCause(runner, options, notes) : undefined;
  if (flags.stats) await write("stderr", statistics(report.instructions, seconds));
  const final = { ...report, cause, ...(await follower?.finish(report)) };
  await reportJson(json, assembled, () => final);
  return final.status;
}

async function mediaFor(program: Program, flags: RunFlags, input: StandardInput): Promise<Media | undefined> {
  const sources = sourcesOf(program).filter(mayNoteBitmap);
  if ((flags.bitmap ?? flags.screenshot ?? flags.midi ?? flags.speed ?? sources[0]) === undefined) return undefined;
  return new (await import("./media.js")).Media(program, sources, flags, input);
}

/** The texts of the files with labels, and first that of the file in which the run starts. */
function sourcesOf(program: Program): string[] {
  const spans = [statementAt(program, program.entry), ...program.labels.map(({ span }) => span)];
  return [...new Set(spans.map((span) => span && outsideMacros(span).origin.file))].flatMap((file) => file?.text ?? []);
}

function statistics(steps: number, seconds: number): string {
  const millions = steps / seconds / 1e6;
  const rate = millions >= 100 ? grouped(Math.round(millions)) : millions.toPrecision(3);
  return `${steps} instruction${steps === 1 ? "" : "s"} in ${seconds.toFixed(3)} s: ${rate} million a second\n`;
}
