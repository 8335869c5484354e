import type { Command } from "commander";
import { withRunningOptions, type RunningFlags } from "../options/execution.js";
import { withModelOptions, type ModelFlags } from "../options/models.js";
import { addAnother, withSettings } from "../options/settings.js";
import { withCaseOptions, type CaseFlags } from "./case-options.js";

export interface DebugFlags extends RunningFlags, CaseFlags, ModelFlags {
  readonly execute?: readonly string[];
}

export function defineDebug(command: Command): void {
  command
    .description("step through a program, forwards and backwards")
    .option("-x, --execute <command>", "run this debugger command, and end after the last; repeatable", addAnother);
  withRunningOptions(withCaseOptions(withSettings(command, "checking")));
  withModelOptions(command, "show the pipeline after every move");
}
