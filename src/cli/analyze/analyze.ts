// Runs a program with the models watching, and then reports.
import path from "node:path";
import { Analysis, type AnalysisResult } from "../../models/analysis.js";
import { routineStarts } from "../../models/settings.js";
import { asWritten, type Rewritten } from "../../models/snippet/notation.js";
import { readOutcomes } from "../../models/snippet/outcomes.js";
import { Snippet } from "../../models/snippet/snippet.js";
import { Complaint } from "../../program/complaint.js";
import { analysisBlocks } from "../../report/models/analysis.js";
import { placeNamer } from "../../report/models/blocks.js";
import { analysisPage } from "../../report/models/page.js";
import { snippetNote } from "../../report/models/snippet.js";
import { USUAL_TERMINAL } from "../../report/models/terminal.js";
import { buildRun } from "../../runner/build.js";
import type { Runner } from "../../runner/runner.js";
import { reportJson } from "../options/assembly.js";
import { runOptionsOf } from "../options/execution.js";
import { reading, settingsOf } from "../options/model-settings.js";
import { STATUS } from "../status.js";
import { printBlocks } from "../terminal/blocks.js";
import { runAndExplain } from "../terminal/outcome.js";
import { StandardInput } from "../terminal/standard-input.js";
import { write } from "../terminal/streams.js";
import { Destinations } from "../writing/destination.js";
import { analyzeList } from "./addresses.js";
import type { AnalyzeFlags } from "./options.js";
import { assembleProgramOrSnippet } from "./printed-code.js";

const CUT_SHORT = {
  exit: undefined,
  fault: "The run ended in a fault. This report covers it up to there.",
  limit: "The run reached the step limit. This report covers it up to there.",
  interrupted: "The run was interrupted. This report covers it up to there.",
  "output-closed": "The run was stopped, because its output had nowhere to go. This report covers it up to there.",
};

export function analyze(names: readonly string[], flags: AnalyzeFlags): Promise<number> {
  const { addresses } = flags;
  if (addresses !== undefined && names.length > 0)
    throw new Complaint(
      "--addresses takes the place of a program, so there cannot be both",
      "Put a list that has spaces in quotes. For a program's own table, use --accesses N.",
    );
  if (addresses !== undefined) return analyzeList(addresses, flags);
  if (flags.words ?? flags.base) throw new Complaint(`${flags.words ? "--words" : "--base"} goes with --addresses`);
  if (names.length === 0) throw new Complaint("there is nothing to analyze", "Name a program, or use --addresses.");
  return analyzeProgram(names, flags);
}

async function analyzeProgram(names: readonly string[], flags: AnalyzeFlags): Promise<number> {
  const { routine, outcomes: listed, top = USUAL_TERMINAL.top } = flags;
  const settings = settingsOf(flags);
  const input = new StandardInput(flags.input);
  const outcomes = listed === undefined ? undefined : reading("--outcomes", () => readOutcomes(listed));
  const assembled = await assembleProgramOrSnippet(names, flags);
  const { program, rewritten } = assembled;
  const destinations = new Destinations();
  const [json, html] = [destinations.report("--json", flags.json), destinations.report("--html", flags.html)];
  if (!program) {
    await reportJson(json, assembled, () => ({ outcome: "refused", status: STATUS.refused }));
    return STATUS.refused;
  }

  const from = routine === undefined ? undefined : reading("--routine", () => routineStarts(routine, program));
  const window = { ...settings.window!, from };
  const analysisOf = (runner: Runner): Analysis =>
    new Analysis(runner, { ...settings, window, writtenLines: rewritten?.written });
  const { runner, watcher: analysis } = buildRun(program, await runOptionsOf(program, flags), analysisOf);
  const snippet = Snippet.of(program);
  if (outcomes && !snippet)
    throw new Complaint("--outcomes is only for a snippet", "A snippet has no `main`, data, syscall or handler.");
  if (rewritten ?? outcomes) snippet?.guide(runner.machine, outcomes ?? []);
  snippet?.excuseAddresses(runner.machine);
  // A report for another program to read has standard output to itself.
  const isPiped = json?.isDash || html?.isDash;
  const { report } = await runAndExplain(runner, input, {
    outputTo: isPiped ? "stderr" : undefined,
    isReported: (json ?? html) !== undefined,
  });

  const result = snippet ? withWrittenNames(analysis.result(), rewritten) : analysis.result();
  const ending = CUT_SHORT[report.outcome] ?? (snippet && snippetNote(snippet, rewritten, analysis.sites, !!outcomes));
  const traced = flags.accesses === undefined ? undefined : "table";
  if (!isPiped) {
    await write("stdout", "\n");
    const blocks = [
      ...(ending ? [{ kind: "note", text: ending } as const] : []),
      ...analysisBlocks(result, traced ?? 0),
    ];
    await printBlocks(blocks, { top: top || Infinity, nameOf: placeNamer(program) });
  }
  await reportJson(json, assembled, () => ({
    ...report,
    ...result,
    strayAccesses: snippet?.strayAccesses || undefined,
  }));
  await html?.write(analysisPage(names.map((name) => path.basename(name)).join(", "), program, result, ending, traced));
  return report.status;
}

function withWrittenNames(result: AnalysisResult, rewritten: Rewritten | undefined): AnalysisResult {
  const { pipeline } = result;
  const chart = pipeline?.chart.map((row) => asWritten(row, rewritten)) ?? [];
  return { ...result, pipeline: pipeline && { ...pipeline, chart } };
}
