// Sets a debugging run up as a case of a suite was: one call, with its input and files given on the command line.
import { InvalidArgumentError, Option, type Command } from "commander";
import { addAnother } from "../options/settings.js";

export interface CaseFlags {
  readonly call?: string;
  readonly stdin?: string;
  readonly turn?: readonly string[];
  readonly key?: readonly string[];
  readonly file?: readonly string[];
  readonly asGraded?: true;
  readonly data?: string;
  readonly driver?: string;
  readonly alone?: true;
  readonly student?: string;
  readonly within?: string;
  readonly without?: readonly string[];
}

const graded = (flags: string, help: string): Option =>
  new Option(flags, `as graded, ${help}`).implies({ asGraded: true });

export function withCaseOptions(command: Command): Command {
  return command
    .option("--call <call>", `run one routine alone, such as "sum([3, 1, 2], 3)"`)
    .option("--stdin <text>", "the program's input, with \\n for a new line")
    .addOption(
      new Option("--turn <text>", "input that is given when the program next waits; repeatable")
        .argParser(addAnother)
        .conflicts(["stdin", "input"]),
    )
    .addOption(
      graded("--key <WHEN=KEY>", "a key at a time (250ms=a) or after so many frames (3=a); repeatable").argParser(
        addKey,
      ),
    )
    .option("--file <NAME=TEXT>", "a file for the program to read; repeatable", addFile)
    .option("--as-graded", "use the grader's simulated clock, and read files from the source's folder")
    .addOption(graded("--data <folder>", "with a suite's data"))
    .addOption(graded("--driver <file>", "with this program from the data"))
    .addOption(graded("--alone", "without the files beside the source"))
    .addOption(graded("--student <name>", "one student of a download"))
    .addOption(graded("--within <folder>", "the sources in this folder or zip of the submission"))
    .addOption(graded("--without <file>", "with this source left out; repeatable").argParser(addAnother));
}

function addKey(text: string, earlier: readonly string[] | undefined): string[] {
  const all = addAnother(text, earlier);
  if ([/^\d+ms=./s, /^\d+=./s].some((form) => all.every((each) => form.test(each)))) return all;
  throw new InvalidArgumentError("Write every key like --key 250ms=a, or every key like --key 3=a.");
}

function addFile(text: string, earlier: readonly string[] | undefined): string[] {
  if (text.indexOf("=") > 0) return addAnother(text, earlier);
  throw new InvalidArgumentError('Write it like --file "mines.txt=1\\n2 3".');
}
