// Runs a program with the models watching, and then reports.
import path from "node:path";
import { Analysis } from "../../models/analysis.js";
import { analysisBlocks } from "../../report/models/analysis.js";
import { placeNamer } from "../../report/models/blocks.js";
import { analysisPage } from "../../report/models/page.js";
import { USUAL_TERMINAL } from "../../report/models/terminal.js";
import { Runner } from "../../runner/runner.js";
import { assembleAndReport, reportJson } from "../assembly.js";
import type { AnalyzeFlags } from "../commands/analyze.js";
import { writeResult } from "../node/disk.js";
import { StandardInput } from "../node/standard-input.js";
import { write } from "../node/streams.js";
import { runAndExplain } from "../outcome.js";
import { runOptionsOf, withBundled } from "../running.js";
import { STATUS, UsageError } from "../status.js";
import { printBlocks } from "./print.js";
import { addressesOf, settingsOf } from "./settings.js";

const CUT_SHORT = {
  exit: undefined,
  fault: "The run ended in a fault. This report covers it up to there.",
  limit: "The run reached the step limit. This report covers it up to there.",
  interrupted: "The run was interrupted. This report covers it up to there.",
};

export async function analyze(
  names: readonly string[],
  flags: AnalyzeFlags,
  programArguments: readonly string[],
): Promise<number> {
  const { json, html, routine, top = USUAL_TERMINAL.top } = flags;
  if (html !== undefined && html === json) throw new UsageError("--json and --html cannot both go to one place");
  const settings = settingsOf(flags);
  const input = new StandardInput(flags.input);
  const assembled = await assembleAndReport(await withBundled(names), flags);
  const { program } = assembled;
  if (!program) {
    await reportJson(flags, assembled, () => ({ outcome: "refused", status: STATUS.refused }));
    return STATUS.refused;
  }

  const window = { ...settings.window!, from: routine === undefined ? undefined : addressesOf(routine, program) };
  const runner = new Runner(program, runOptionsOf(flags, programArguments));
  const analysis = new Analysis(runner, { ...settings, window });
  runner.machine.tracer = analysis;
  // A report for another program to read has standard output to itself.
  const isPiped = json === "-" || html === "-";
  const { report, isMidLine } = await runAndExplain(runner, input, isPiped ? "stderr" : undefined);

  const result = analysis.result();
  const ending = CUT_SHORT[report.outcome];
  if (!isPiped) {
    await write("stdout", isMidLine ? "\n\n" : "\n");
    const blocks = [...(ending ? [{ kind: "note", text: ending } as const] : []), ...analysisBlocks(result, 0)];
    await printBlocks(blocks, { top: top || Infinity, nameOf: placeNamer(program) });
  }
  await reportJson(flags, assembled, () => ({ ...report, ...result }));
  if (html !== undefined) {
    const page = analysisPage(names.map((name) => path.basename(name)).join(", "), program, result, ending);
    if (html === "-") await write("stdout", page);
    else writeResult(html, page);
  }
  return report.status;
}
