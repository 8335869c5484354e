import type { Command } from "commander";

export function defineExplain(command: Command): void {
  command.description("not built yet");
}
