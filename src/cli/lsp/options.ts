import type { Command } from "commander";
import type { Settings } from "../../program/settings.js";
import { optionFor, withSettings } from "../options/settings.js";
import { SERVERS } from "../words.js";

export type LspFlags = Settings<"assembling"> & Pick<Settings, "skippedChecks">;

export function defineLsp(command: Command): void {
  withSettings(command.description(SERVERS.lsp), "assembling")
    .addOption(optionFor("skippedChecks", "leave out these checks of lint's, by the names in their findings"))
    .option("--stdio", "speak on standard input and output, as it always does")
    // The protocol's library reads this one from the command line itself.
    .option("--clientProcessId <pid>", "end when this process does");
}
