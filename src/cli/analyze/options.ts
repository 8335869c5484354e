import { InvalidArgumentError, Option, type Command } from "commander";
import type { Radix } from "../../models/cache/address-list.js";
import { withJsonOption } from "../options/assembly.js";
import { withRunningOptions, type RunningFlags } from "../options/execution.js";
import { withModelOptions, type ModelFlags, type ReportFlags } from "../options/models.js";
import { parseCount, parsePositive } from "../options/settings.js";

export interface AnalyzeFlags extends RunningFlags, ModelFlags, ReportFlags {
  readonly addresses?: string;
  readonly words?: true;
  readonly base?: Radix;
  readonly outcomes?: string;
}

/** A list of addresses has no instructions for these to look at. */
const NEED_A_PROGRAM = [
  "pipeline",
  "forwarding",
  "branchStage",
  "icache",
  "predictor",
  "tableSize",
  "profile",
  "window",
  "routine",
  "outcomes",
  "html",
];

const EXAMPLES = `
With no model named, all four run. Repeat a cache or a predictor to compare them. Examples:
  mips-run analyze lab1.asm --pipeline --no-forwarding --routine sum
  mips-run analyze lab1.asm --cache 1024:16:1 --cache 1024:16:4:fifo
  mips-run analyze lab1.asm --predictor 1-bit,2-bit,gshare
  mips-run analyze lab1.asm --html report.html
  mips-run analyze --addresses '3, 180, 43, 2' --words --cache 64:8:1
  mips-run analyze 'lw $2, 20($1); and $4, $2, $5' --pipeline`;

function parseCycles(text: string): number {
  if (/^\d{1,9}(?:\.\d+)?$/.test(text)) return Number(text);
  throw new InvalidArgumentError("It must be a number of cycles, 0 or more.");
}

export function defineAnalyze(command: Command): void {
  withModelOptions(command, "time the run on the five-stage pipeline")
    .description("run with models of the pipeline, caches and branch prediction, and a profile")
    .option("--profile", "count by kind of instruction, routine and line")
    .option("--tlb <entries:ways[:page]>", "a TLB for loads and stores; a page is 4096 bytes by default")
    .optionsGroup("In place of a program:")
    .addOption(
      new Option("--addresses <file>", "a list of addresses for the cache and the TLB, or the list itself").conflicts(
        NEED_A_PROGRAM,
      ),
    )
    .option("--words", "the list has the addresses of words, not of bytes")
    .addOption(new Option("--base <base>", "of the list's addresses that have no 0x or 0b").choices(["2", "10", "16"]))
    .option("--outcomes <list>", "which way a snippet's branches go, in turn: T is taken, and N is not")
    .optionsGroup("The report:")
    .option("--accesses <N>", "list the first N accesses to each cache and the TLB, one by one", parsePositive)
    .option("--window <first-last>", "chart these instructions, counting from 1")
    .option("--routine <label>", "chart the first call of this routine; --window then counts from there")
    .option("--hit-time <cycles>", "of the first level of cache (default: 1)", parseCycles)
    .option("--l2-time <cycles>", "of the second level (default: 10)", parseCycles)
    .option("--miss-penalty <cycles>", "of going to memory (default: 100)", parseCycles)
    .option("--top <N>", "rows in each ranked table (default: 10; 0 for all)", parseCount)
    .option("--html <file>", "also write the report as one page, with diagrams");
  withRunningOptions(withJsonOption(command).optionsGroup("Options:")).addHelpText("after", EXAMPLES);
  command.registeredArguments[0]!.argOptional();
}
