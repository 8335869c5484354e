import type { Command } from "commander";
import type { Settings } from "../../program/settings.js";
import { withAssemblyOptions, withJsonOption, type AssemblyFlags } from "../options/assembly.js";
import { optionFor } from "../options/settings.js";

export type LintFlags = AssemblyFlags & Pick<Settings, "skippedChecks">;

export function defineLint(command: Command): void {
  command
    .description("find mistakes without running, on every way through the program")
    .addOption(optionFor("skippedChecks", "leave out these checks, by the names in their findings"));
  withJsonOption(withAssemblyOptions(command));
}
