import { expect, test } from "vitest";
import { parseCache } from "../../src/models/cache/settings.js";
import { parsePredictor } from "../../src/models/predictor.js";
import { analysisBlocks } from "../../src/report/models/analysis.js";
import { formatBlocks, USUAL_TERMINAL } from "../../src/report/models/terminal.js";
import { widthOf } from "../../src/report/text.js";
import { analyze } from "./support.js";

test.for([80, 100, 140])("a report fits a terminal of %i columns", (width) => {
  const label = "一个很长的标签_and_then_a_great_deal_more_of_it";
  const source = `li $t0, 3 | ${label}: lw $t1, ($gp) | addi $t0, $t0, -1 | bgt $t0, $t1, ${label}`;
  const result = analyze(
    { "countAdjacentBombs.asm": source },
    {
      pipeline: { forwarding: true, branchStage: "ID" },
      caches: [{ cache: parseCache("64:16:1") }, { cache: parseCache("64:16:2") }],
      predictors: [parsePredictor("1-bit"), parsePredictor("gshare")],
    },
  );
  const lines = formatBlocks(analysisBlocks(result, 0), { ...USUAL_TERMINAL, width }).split("\n");
  expect(lines.filter((line) => widthOf(line) > width)).toEqual([]);
});
