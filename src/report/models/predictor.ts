import type { PredictorResult, PredictorSettings } from "../../models/predictor.js";
import { share } from "../../models/settings.js";
import { grouped, plural } from "../../program/diagnostic.js";
import { lineTable, percent, rate, type ReportBlock } from "./blocks.js";

function nameOf({ kind, tableSize, historyBits }: PredictorSettings): string {
  const table = tableSize > 0 ? `, ${plural(tableSize, "entry", "entries")}` : "";
  return kind + table + (kind === "gshare" ? `, ${plural(historyBits, "bit")} of history` : "");
}

export function predictorBlocks(predictor: PredictorResult, compared: readonly PredictorResult[] = []): ReportBlock[] {
  const { branches, taken, mispredictions, accuracy, byBranch } = predictor;
  const score = `${plural(branches, "branch", "branches")}, ${grouped(taken)} taken: ${plural(mispredictions, "misprediction")}, an accuracy of ${percent(accuracy)}.`;
  const worstFirst = byBranch.toSorted((a, b) => b.mispredictions - a.mispredictions);
  return [
    { kind: "heading", text: "Branch prediction", detail: nameOf(predictor) },
    { kind: "text", text: branches > 0 ? score : "No conditional branch ran." },
    lineTable("Each branch, the most mispredicted first", worstFirst, {
      Runs: (branch) => branch.executed,
      Taken: (branch) => rate(share(branch.taken, branch.executed)),
      Wrong: (branch) => branch.mispredictions,
      Accuracy: (branch) => rate(branch.accuracy),
    }),
    {
      kind: "table",
      headings: ["Predictors compared", "Mispredictions", "Accuracy"],
      rows: (branches > 0 ? compared : []).map((each) => [nameOf(each), each.mispredictions, { bar: each.accuracy }]),
    },
  ];
}
