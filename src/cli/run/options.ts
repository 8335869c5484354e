import type { Command } from "commander";
import { withJsonOption } from "../options/assembly.js";
import { withRunningOptions, type RunningFlags } from "../options/execution.js";
import { parsePositive, withSettings } from "../options/settings.js";

export interface RunFlags extends RunningFlags {
  readonly stats?: true;
  readonly screenshot?: string;
  readonly midi?: string;
  readonly trace?: string;
  readonly compareTrace?: string;
  readonly speed?: number;
}

export function defineRun(command: Command): void {
  withJsonOption(withRunningOptions(withSettings(command, "checking")))
    .description("assemble and run (the default command)")
    .option("--screenshot <file.png>", "write the bitmap display as it is when the run ends")
    .option("--midi <file.mid>", "write the notes that the program plays")
    .option("--speed <N>", "run at most N instructions a second, for a game that is too fast", parsePositive)
    .option("--trace <file>", "list each write to a register or memory, as a test bench does; or NAME.jsonl")
    .option("--compare-trace <file>", "find the first wrong line in what your own CPU's test bench printed")
    .option("--stats", "print the number of instructions, the time and the rate");
}
