import type { Command } from "commander";

export function defineWeb(command: Command): void {
  command.description("not built yet");
}
