import type { Command } from "commander";

export function defineAnalyze(command: Command, _programArguments: readonly string[]): void {
  command.description("not built yet");
}
