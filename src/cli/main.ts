// The `mips-run` command.
import { defineAnalyze } from "./analyze/options.js";
import { defineAsm } from "./asm/options.js";
import { defineDebug } from "./debug/options.js";
import { defineExamples } from "./examples/options.js";
import { defineExplain } from "./explain/options.js";
import { defineGrade } from "./grade/options.js";
import { defineLint } from "./lint/options.js";
import { obey, type Commands } from "./obey.js";
import { defineRun } from "./run/options.js";
import { start } from "./start.js";
import { defineTest } from "./test/options.js";
import { defineWeb } from "./web/options.js";

/** The work is loaded only when it is asked for, so that no command slows the start of another. */
const COMMANDS: Commands = {
  run: [defineRun, async () => (await import("./run/traced.js")).runWithTraces],
  debug: [defineDebug, async () => (await import("./debug/debug.js")).debug],
  asm: [defineAsm, async () => (await import("./asm/asm.js")).asm],
  lint: [defineLint, async () => (await import("./lint/lint.js")).lintSources],
  test: [defineTest, async () => (await import("./test/test.js")).test],
  grade: [defineGrade, async () => (await import("./grade/grade.js")).grade],
  analyze: [defineAnalyze, async () => (await import("./analyze/analyze.js")).analyze],
  explain: [defineExplain, async () => (await import("./explain/explain.js")).explainText],
  web: [defineWeb, async () => (await import("./web/web.js")).workbench],
  examples: [defineExamples, async () => (await import("./examples/examples.js")).examples],
};

start(async (words) => {
  if (words[0] !== "mars") return obey(COMMANDS, words);
  // MARS's command line has rules of its own.
  const { mars } = await import("./mars/mars.js");
  process.exitCode = await mars(words.slice(1));
});
