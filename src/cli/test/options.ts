import type { Command } from "commander";
import { withJsonOption } from "../options/assembly.js";
import { withRunningOptions, type RunningFlags } from "../options/execution.js";
import { timeoutOption, withSettings } from "../options/settings.js";

export interface TestFlags extends RunningFlags {
  readonly inputs: string;
  readonly expected: string;
  readonly actual?: string;
  readonly diffs?: string;
  readonly update?: true;
  readonly trim?: true;
  readonly timeout: number;
}

export function defineTest(command: Command): void {
  command
    .description("run on each file of a folder, and compare with the expected outputs")
    .requiredOption("--inputs <folder>", "a file of input for each case")
    .requiredOption("--expected <folder>", "the output for each case, in a file of the same name")
    .option("--actual <folder>", "write what the program printed here")
    .option("--diffs <folder>", "write the differences here")
    .option("--update", "make the expected outputs what the program prints now")
    .option("--trim", "ignore white space at the ends of lines, and empty lines at the end")
    .addOption(timeoutOption());
  withJsonOption(withRunningOptions(withSettings(command, "checking"), "input"));
}
