import { InvalidArgumentError, Option, type Command } from "commander";
import { withJsonOption } from "../assembly.js";
import { parseCount, withRunningOptions, type RunningFlags } from "../running.js";

export interface AnalyzeFlags extends RunningFlags {
  readonly pipeline?: true;
  readonly forwarding?: boolean;
  readonly branchStage?: string;
  readonly window?: string;
  readonly routine?: string;
  readonly cache?: readonly string[];
  readonly icache?: readonly string[];
  readonly l2?: readonly string[];
  readonly replacement?: string;
  readonly writePolicy?: string;
  readonly writeThrough?: true;
  readonly writeAllocate?: boolean;
  readonly hitTime?: number;
  readonly l2Time?: number;
  readonly missPenalty?: number;
  readonly predictor?: readonly string[];
  readonly tableSize?: string;
  readonly profile?: true;
  readonly top?: number;
  readonly html?: string;
}

const EXAMPLES = `
With no model named, all four run. Examples:
  mips-run analyze lab1.asm --pipeline --no-forwarding --routine sum
  mips-run analyze lab1.asm --cache 1024:16:1 --cache 1024:16:4:fifo
  mips-run analyze lab1.asm --predictor 1-bit,2-bit,gshare
  mips-run analyze lab1.asm --html report.html`;

/** Other names that people try, and the options that they mean. */
const SPELLINGS: Readonly<Record<string, readonly string[]>> = {
  "branch-stage": ["branch", "branches", "branch-resolve", "resolve"],
  cache: ["dcache"],
  l2: ["l2-cache"],
  "table-size": ["predictor-size"],
};

const more = (text: string, earlier: readonly string[] | undefined): string[] => [
  ...(earlier ?? []),
  ...text.split(","),
];

function parseCycles(text: string): number {
  if (/^\d{1,9}(?:\.\d+)?$/.test(text)) return Number(text);
  throw new InvalidArgumentError("It must be a number of cycles, 0 or more.");
}

export function defineAnalyze(command: Command, programArguments: readonly string[]): void {
  command
    .description("run with models of the pipeline, caches and branch prediction, and a profile")
    .optionsGroup("Pipeline:")
    .option("--pipeline", "time the run on the five-stage pipeline")
    .addOption(new Option("--forwarding").hideHelp())
    .option("--no-forwarding", "wait for each value to be written back")
    .option("--branch-stage <stage>", "where branches resolve: ID (the default), EX or MEM")
    .option("--window <first-last>", "chart these instructions, counting from 1")
    .option("--routine <label>", "chart the first call of this routine; --window then counts from there")
    .optionsGroup("Caches (repeat an option to compare):")
    .option("--cache <size:block:ways>", "a data cache, in bytes; ways may be full, and :POLICY may follow", more)
    .option("--icache <size:block:ways>", "an instruction cache", more)
    .option("--l2 <size:block:ways>", "a second level, behind both", more)
    .option("--replacement <policy>", "lru (the default), fifo or random")
    .option("--write-policy <policy>", "write-back (the default) or write-through")
    .addOption(new Option("--write-through").hideHelp())
    .addOption(new Option("--write-allocate").hideHelp())
    .option("--no-write-allocate", "a write that misses goes round the cache")
    .option("--hit-time <cycles>", "of the first level (default: 1)", parseCycles)
    .option("--l2-time <cycles>", "of the second level (default: 10)", parseCycles)
    .option("--miss-penalty <cycles>", "of going to memory (default: 100)", parseCycles)
    .optionsGroup("Branch prediction (repeat to compare):")
    .option("--predictor <kind[:size]>", "not-taken, taken, 1-bit, 2-bit or gshare", more)
    .option("--table-size <entries>", "of each predictor that names none (default: 1024)")
    .optionsGroup("Profile and report:")
    .option("--profile", "count by kind of instruction, routine and line")
    .option("--top <N>", "rows in each ranked table (default: 10; 0 for all)", parseCount)
    .option("--html <file>", "also write the report as one page, with diagrams");
  withRunningOptions(withJsonOption(command).optionsGroup("Running:"))
    .addHelpText("after", EXAMPLES)
    .action(async (names: string[], flags: AnalyzeFlags) => {
      // Loaded late, so that the other commands start no slower.
      const { analyze } = await import("../analysis/analyze.js");
      process.exitCode = await analyze(names, flags, programArguments);
    });
  for (const option of command.options.slice()) {
    for (const spelling of SPELLINGS[option.name()] ?? []) {
      // Its value is parsed and stored as the option's own is.
      const twin = new Option(`--${spelling} <value>`).hideHelp();
      command.addOption(
        Object.assign(twin, { parseArg: option.parseArg, attributeName: () => option.attributeName() }),
      );
    }
  }
}
