// Sets a debugging run up as a case of a suite was: one call, with its input and files given on the command line.
import { InvalidArgumentError, type Command } from "commander";

export interface StagingFlags {
  readonly call?: string;
  readonly stdin?: string;
  readonly file?: readonly string[];
}

export function withStagingOptions(command: Command): Command {
  return command
    .option("--call <call>", `run one routine alone, such as 'sum([3, 1, 2], 3)'`)
    .option("--stdin <text>", "the program's input, with \\n for a new line")
    .option("--file <NAME=TEXT>", "a file for the program to read; repeatable", addFile);
}

function addFile(text: string, earlier: readonly string[] | undefined): string[] {
  if (text.indexOf("=") > 0) return [...(earlier ?? []), text];
  throw new InvalidArgumentError("Write it like --file 'mines.txt=1\\n2 3'.");
}
